#pragma once

#include "core/layout/setup.h"

/// The one list of each part's fields. The JSON format, the range checks and the form are all made from it:
/// `visitFields(part, visit)` calls `visit(label, member)` for each field in turn.
namespace faltung::layout {

struct Label {
    const char* key;
    const char* help;
    /// The least value of a whole number, or of each entry of a shape.
    Index least = 1;
};

/// Sizes, offsets and spans up to this are accepted. It leaves a fix room to enlarge them in 64 bits.
inline constexpr Index largestSize = Index{1} << 58;

/// In the order of Action's alternatives.
inline constexpr std::array actionNames{"write",    "exec", "multiply", "scale",
                                        "addToBin", "copy", "read",     "opaque"};

/// An action of the alternative with this index, with its default values.
template <std::size_t Alternative = 0>
Action makeAction(std::size_t index) {
    if constexpr (Alternative + 1 < std::variant_size_v<Action>) {
        if (index != Alternative) {
            return makeAction<Alternative + 1>(index);
        }
    }
    return Action(std::in_place_index<Alternative>);
}

void visitFields(Data& data, auto&& visit) {
    visit({"shape", "One signal as you mean it: the real one, for C2R too"}, data.shape);
    visit({"order", "C: the last index runs fastest. F: the first does, as in Fortran and MATLAB"},
          data.order);
    visit({"precision", "The type of your samples"}, data.precision);
    visit({"count", "How many separate signals there are"}, data.count);
    visit({"pattern", "The signal for the replay, where no values are given"}, data.pattern);
    visit({"values", "One signal for the replay, in memory order"}, data.values);
}

void visitFields(Convolution& convolution, auto&& visit) {
    visit({"kernelShape", "The kernel before any padding"}, convolution.kernelShape);
    visit({"mode", "Circular, or one of the modes of scipy.signal.convolve"}, convolution.mode);
    visit({"correlate", "You mean a correlation"}, convolution.correlate);
    visit({"kernelValues", "The kernel for the replay, in memory order"}, convolution.kernelValues);
}

void visitFields(Buffer& buffer, auto&& visit) {
    visit({"name", "What the steps call this buffer"}, buffer.name);
    visit({"bytes", "What you asked cudaMalloc for"}, buffer.bytes);
    visit({"pooled", "The size is a pool's block: the array itself may be smaller"}, buffer.isUpperBound);
}

void visitFields(Plan& plan, auto&& visit) {
    FftPlan& fft = plan.fft;
    visit({"name", "What the steps call this plan"}, plan.name);
    visit({"planner", "The call that makes the plan"}, plan.planner);
    visit({"type", "R, C: single precision. D, Z: double precision"}, fft.type);
    visit({"n", "The real size of one transform, slowest axis first"}, fft.n);
    visit({"batch", "How many transforms one call does"}, fft.batch);
    visit({"inembed", "The array that each input lies in, or NULL", 0}, fft.input.embed);
    visit({"istride", "Input elements from one sample to the next", 0}, fft.input.stride);
    visit({"idist", "Input elements from one signal to the next", 0}, fft.input.dist);
    visit({"onembed", "The array that each output lies in, or NULL", 0}, fft.output.embed);
    visit({"ostride", "Output elements from one sample to the next", 0}, fft.output.stride);
    visit({"odist", "Output elements from one signal to the next", 0}, fft.output.dist);
}

void visitFields(Spacing& spacing, auto&& visit) {
    visit({"pitch", "Elements from one row to the next, as your code counts them"}, spacing.pitch);
    visit({"dist", "Elements from one signal to the next, as your code counts them"}, spacing.dist);
    visit({"stride", "Elements from one sample of a row to the next"}, spacing.stride);
    visit({"planePitch", "At rank 3, elements from one plane to the next"}, spacing.planePitch);
}

void visitFields(Write& write, auto&& visit) {
    visit({"to", "The buffer that you fill, and the offset in bytes"}, write.to);
    visit({"operand", "What you write"}, write.operand);
    visitFields(write.spacing, visit);
    visit({"paddedTo", "The shape that you first pad it to with zeros"}, write.paddedTo);
    visit({"shift", "Sample k goes to k + shift, wrapped round", -largestSize}, write.shift);
}

void visitFields(Exec& exec, auto&& visit) {
    visit({"plan", "The plan that cufftExec runs"}, exec.plan);
    visit({"idata", "The input buffer, and the offset in bytes"}, exec.input);
    visit({"odata", "The output buffer, and the offset in bytes. In place if it equals idata"}, exec.output);
    visit({"direction", "For C2C and Z2Z"}, exec.direction);
}

void visitFields(Multiply& multiply, auto&& visit) {
    visit({"signal", "The signal's spectrum"}, multiply.signal);
    visit({"kernel", "The kernel's spectrum"}, multiply.kernel);
    visit({"to", "Where the product goes"}, multiply.output);
    visit({"count", "How many elements the loop covers"}, multiply.count);
    visit({"conjugate", "The loop conjugates the kernel's spectrum"}, multiply.conjugateKernel);
    visit({"divisor", "The loop also divides by this"}, multiply.divisor);
}

void visitFields(Scale& scale, auto&& visit) {
    visit({"target", "The buffer that is scaled"}, scale.target);
    visit({"count", "How many elements the loop covers"}, scale.count);
    visit({"divisor", "Each element is divided by this"}, scale.divisor);
}

void visitFields(AddToBin& edit, auto&& visit) {
    visit({"target", "The spectrum that is edited"}, edit.target);
    visit({"element", "The bin's offset in elements", 0}, edit.element);
    visit({"real", "Added to its real part"}, edit.real);
    visit({"imaginary", "Added to its imaginary part"}, edit.imaginary);
}

void visitFields(Copy& copy, auto&& visit) {
    visit({"from", "The source, and the offset in bytes"}, copy.from);
    visit({"to", "The destination, and the offset in bytes"}, copy.to);
    visit({"bytes", "How much is copied"}, copy.bytes);
}

void visitFields(Read& read, auto&& visit) {
    visit({"from", "The buffer that you read back, and the offset in bytes"}, read.from);
    visitFields(read.spacing, visit);
    visit({"mirror", "How you rebuild the half of the spectrum that R2C leaves out"}, read.mirror);
    visit({"first", "Of a convolution: where you read output 0", -largestSize}, read.first);
}

void visitFields(Opaque& opaque, auto&& visit) {
    visit({"target", "The buffer that your code may change"}, opaque.target);
    visit({"name", "What that code is called"}, opaque.name);
}

void visitFields(Action& action, auto&& visit) {
    std::visit([&](auto& alternative) { visitFields(alternative, visit); }, action);
}

} // namespace faltung::layout
