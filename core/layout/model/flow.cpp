#include "core/layout/model/flow.h"

#include "core/layout/fields.h"
#include "core/layout/model/spacing.h"

#include <map>

namespace faltung::layout {
namespace {

Shape withoutUnitAxes(Shape shape) {
    std::erase(shape, 1);
    return shape;
}

/// The lattice's counts for a content as the user means it.
Shape meantCounts(const Content& content) {
    Shape counts = content.meantSize;
    if (content.isHalfSpectrum) {
        counts.back() = counts.back() / 2 + 1;
    }
    counts.insert(counts.begin(), content.meantCount);
    return counts;
}

class Follower {
public:
    explicit Follower(const Setup& setup) : m_setup(setup), m_flow(setup.steps.size()) {}

    Flow run() && {
        for (; m_step < std::ssize(m_flow); ++m_step) {
            std::visit([this](const auto& action) { take(action); }, m_setup.steps[m_step].action);
        }
        return std::move(m_flow);
    }

private:
    using Key = std::pair<std::string_view, Index>;

    static Key keyOf(const Pointer& pointer) { return {pointer.buffer, pointer.offsetBytes}; }

    std::optional<Content> contentAt(const Pointer& pointer) const {
        const auto found = m_contents.find(keyOf(pointer));
        return found == m_contents.end() ? std::nullopt : std::optional(found->second);
    }

    StepFlow& here() { return m_flow[m_step]; }

    Access touch(const Pointer& at, Role role, ElementType element, Lattice lattice) {
        return here().accesses.emplace_back(Access{m_step, bufferIndex(m_setup, at.buffer), at.offsetBytes,
                                                   role, element, std::move(lattice)});
    }

    void touchRun(const Pointer& at, Role role, ElementType element, Index count) {
        if (count > largestSize / element.bytes()) {
            throw InputError("count is too large: no machine holds 2^58 bytes");
        }
        touch(at, role, element, denseLattice({1, count}));
    }

    void moveTo(const Pointer& to, Content content) {
        content.stored.buffer = bufferIndex(m_setup, to.buffer);
        content.stored.offsetBytes = to.offsetBytes;
        m_contents[keyOf(to)] = std::move(content);
    }

    const Exec* nextExecOf(Pointer pointer) const {
        for (int step = m_step + 1; step < std::ssize(m_flow); ++step) {
            const Action& action = m_setup.steps[step].action;
            if (const auto* exec = std::get_if<Exec>(&action); exec && exec->input == pointer) {
                return exec;
            }
            if (const auto* copy = std::get_if<Copy>(&action); copy && copy->from == pointer) {
                pointer = copy->to;
            }
        }
        return nullptr;
    }

    /// The program goes through its signals with several calls, each at its own offset.
    bool isOneOfSeveral(const Exec& exec) const {
        return std::ranges::any_of(m_setup.steps, [&](const Step& step) {
            const auto* other = std::get_if<Exec>(&step.action);
            return other && other->plan == exec.plan && other->input.buffer == exec.input.buffer &&
                   other->input != exec.input;
        });
    }

    /// What the user means a transform to take, before any step has touched it.
    Content meantFor(const Exec& exec, const Shape& shape, std::optional<Index> count) const {
        const FftPlan& fft = planOf(m_setup, exec).fft;
        Content content{.meantSize = shape, .meantCount = fft.batch, .isHalfSpectrum = fft.isToReal()};
        if (shape.empty() || (!m_setup.convolution && shape.size() != fft.n.size() &&
                              withoutUnitAxes(shape) == withoutUnitAxes(fft.n))) {
            content.meantSize = fft.n;
        }
        const Index total = volumeOf(fft.n) * fft.batch;
        if (count && !isOneOfSeveral(exec)) {
            content.meantCount = *count;
        } else if (content.meantSize.size() != fft.n.size() && total % volumeOf(shape) == 0) {
            content.meantCount = total / volumeOf(shape);
        }
        content.mayBeChanged = m_setup.hasUnseenSteps;
        return content;
    }

    void take(const Write& write) {
        const Exec* exec = nextExecOf(write.to);
        if (!exec) {
            m_contents.erase(keyOf(write.to));
            return;
        }
        const FftPlan& fft = planOf(m_setup, *exec).fft;
        Content content =
            meantFor(*exec, write.paddedTo.empty() ? operandShape(m_setup, write.operand) : write.paddedTo,
                     write.operand == Operand::Signal ? m_setup.data.count : std::nullopt);
        const ElementType element{m_setup.data.precision.value_or(fft.precision()),
                                  fft.elementOn(Side::Input).domain};
        const Lattice planned = latticeOf(fft, Side::Input, exec->isInPlace());
        content.stored = touch(write.to, Role::ProgramWrites, element,
                               resolve(write.spacing, meantCounts(content), planned));
        content.write = m_step;
        here().written = content;
        m_contents[keyOf(write.to)] = std::move(content);
    }

    void take(const Exec& exec) {
        const FftPlan& fft = planOf(m_setup, exec).fft;
        const Access read = touch(exec.input, Role::FftReads, fft.elementOn(Side::Input),
                                  latticeOf(fft, Side::Input, exec.isInPlace()));
        std::optional<Content>& input = here().input = contentAt(exec.input);
        if (!input) {
            // With no Write to say so, the data describes the program's first transform and no other.
            input = m_hasTransformed
                        ? meantFor(exec, {}, {})
                        : meantFor(exec, operandShape(m_setup, Operand::Signal), m_setup.data.count);
            input->stored = read;
            input->stored.element.precision =
                m_hasTransformed ? fft.precision() : m_setup.data.precision.value_or(fft.precision());
        }
        m_hasTransformed = true;

        Content output = *input;
        if (input->lastExec >= 0 &&
            planOf(m_setup, actionAt<Exec>(m_setup, input->lastExec)).fft.n != fft.n &&
            (input->mayBeRearranged || !undoes(m_setup, exec, *input))) {
            output.meantSize = fft.n;
            output.meantCount = fft.batch;
        }
        output.stored = touch(exec.output, Role::FftWrites, fft.elementOn(Side::Output),
                              latticeOf(fft, Side::Output, exec.isInPlace()));
        output.isHalfSpectrum = fft.isFromReal();
        output.lastExec = m_step;
        output.destroyedBy = -1;
        output.edits.clear();
        output.mayBeRearranged = m_setup.hasUnseenSteps;
        ++(isInverse(fft, exec) ? output.inverses : output.forwards);
        output.gain *= isInverse(fft, exec) ? static_cast<double>(volumeOf(fft.n)) : 1;

        if (fft.isToReal() && !exec.isInPlace()) {
            (m_contents[keyOf(exec.input)] = *input).destroyedBy = m_step;
        }
        m_contents[keyOf(exec.output)] = std::move(output);
    }

    void take(const Multiply& multiply) {
        const std::optional<Content>& signal = here().input = contentAt(multiply.signal);
        const std::optional<Content>& kernel = here().kernel = contentAt(multiply.kernel);
        if (!signal) {
            m_contents.erase(keyOf(multiply.output));
            return;
        }
        const ElementType element = signal->stored.element;
        const Index count = multiply.count.value_or(spanOf(signal->stored.lattice));
        touchRun(multiply.signal, Role::ProgramReads, element, count);
        if (kernel) {
            const Index period = kernelPeriod(*signal, *kernel);
            touchRun(multiply.kernel, Role::ProgramReads, element,
                     period < count ? spanOf(kernel->stored.lattice) : count);
        }
        touchRun(multiply.output, Role::ProgramWrites, element, count);

        Content product = *signal;
        product.product = m_step;
        product.division = multiply.divisor == 1 ? product.division : m_step;
        product.destroyedBy = -1;
        product.gain *= (kernel ? kernel->gain : 1) / multiply.divisor;
        product.mayBeChanged = product.mayBeChanged || !kernel || kernel->mayBeChanged;
        moveTo(multiply.output, std::move(product));
    }

    void take(const Scale& scale) {
        here().input = contentAt(scale.target);
        if (here().input) {
            Content& content = m_contents[keyOf(scale.target)];
            touchRun(scale.target, Role::ProgramReads, content.stored.element,
                     scale.count.value_or(spanOf(content.stored.lattice)));
            content.gain /= scale.divisor;
            content.division = m_step;
        }
    }

    void take(const AddToBin& edit) {
        here().input = contentAt(edit.target);
        if (here().input) {
            Content& content = m_contents[keyOf(edit.target)];
            const ElementType element = content.stored.element;
            const Pointer bin{edit.target.buffer, edit.target.offsetBytes + edit.element * element.bytes()};
            touchRun(bin, Role::ProgramReads, element, 1);
            content.edits.push_back(m_step);
        }
    }

    void take(const Copy& copy) {
        const std::optional<Content>& source = here().input = contentAt(copy.from);
        const ElementType element = source ? source->stored.element : ElementType{};
        if (source || copy.bytes) {
            const Index count =
                copy.bytes ? divideUp(*copy.bytes, element.bytes()) : spanOf(source->stored.lattice);
            touchRun(copy.from, Role::ProgramReads, element, count);
            touchRun(copy.to, Role::ProgramWrites, element, count);
        }
        if (source) {
            Content copied = *source;
            copied.destroyedBy = -1;
            moveTo(copy.to, std::move(copied));
        } else {
            m_contents.erase(keyOf(copy.to));
        }
    }

    void take(const Read& read) {
        if (const std::optional<Content>& content = here().input = contentAt(read.from)) {
            touch(read.from, Role::ProgramReads, content->stored.element,
                  resolve(read.spacing, meantCounts(*content), content->stored.lattice));
        }
    }

    void take(const Opaque& opaque) {
        for (auto& [key, content] : m_contents) {
            if (key.first == opaque.target.buffer) {
                content.mayBeRearranged = content.mayBeChanged = true;
                content.destroyedBy = -1;
                content.edits.clear();
            }
        }
    }

    const Setup& m_setup;
    Flow m_flow;
    std::map<Key, Content> m_contents;
    int m_step = 0;
    bool m_hasTransformed = false;
};

} // namespace

Flow follow(const Setup& setup) {
    return Follower(setup).run();
}

Shape addressedBytes(const Setup& setup, const Flow& flow) {
    Shape bytes(setup.buffers.size(), 0);
    for (const StepFlow& step : flow) {
        for (const Access& access : step.accesses) {
            bytes[access.buffer] = std::max(bytes[access.buffer], access.endByte());
        }
    }
    return bytes;
}

Shape operandShape(const Setup& setup, Operand operand) {
    if (operand == Operand::Signal) {
        return inMemoryOrder(setup.data, setup.data.shape);
    }
    return setup.convolution ? inMemoryOrder(setup.data, setup.convolution->kernelShape) : Shape{};
}

const Plan& planOf(const Setup& setup, const Exec& exec) {
    return setup.plans[planIndex(setup, exec.plan)];
}

bool isInverse(const FftPlan& plan, const Exec& exec) {
    return plan.isReal() ? plan.isToReal() : exec.direction == Direction::Inverse;
}

bool undoes(const Setup& setup, const Exec& exec, const Content& input) {
    const FftPlan& fft = planOf(setup, exec).fft;
    return input.forwards == 1 && input.inverses == 0 && isInverse(fft, exec) &&
           fft.isToReal() == input.isHalfSpectrum;
}

Index kernelPeriod(const Content& signal, const Content& kernel) {
    const Lattice& signals = signal.stored.lattice;
    const bool isShared = signals.counts[0] > 1 && kernel.stored.lattice.counts[0] == 1;
    return isShared ? std::max<Index>(signals.steps[0], 1) : largestSize;
}

} // namespace faltung::layout
