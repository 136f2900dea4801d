#pragma once

#include "core/layout/model/memory/lattice.h"

namespace faltung::layout {

enum class Role { ProgramWrites, FftReads, FftWrites, ProgramReads };

/// The elements of one buffer that one step reads or writes.
struct Access {
    int step = 0;
    int buffer = 0;
    Index offsetBytes = 0;
    Role role = Role::ProgramWrites;
    ElementType element;
    /// A loop or a copy that ignores rows has one signal of one axis.
    Lattice lattice;

    bool isWrite() const { return role == Role::ProgramWrites || role == Role::FftWrites; }
    bool isByFft() const { return role == Role::FftReads || role == Role::FftWrites; }
    Index byteOf(const Shape& index) const {
        return offsetBytes + offsetOf(lattice, index) * element.bytes();
    }
    Index endByte() const { return offsetBytes + spanOf(lattice) * element.bytes(); }
};

/// What is known of the array at a pointer. Steps are named by their index, and -1 stands for none.
struct Content {
    /// How it was laid down.
    Access stored;
    /// The real size of one signal and the number of signals, as the user means them.
    Shape meantSize;
    Index meantCount = 1;
    bool isHalfSpectrum = false;

    int write = -1;
    int lastExec = -1;
    int product = -1;
    /// The last loop that divided it.
    int division = -1;
    /// The out-of-place C2R that took it as input.
    int destroyedBy = -1;
    /// The AddToBin steps since the last transform.
    std::vector<int> edits;

    int forwards = 0;
    int inverses = 0;
    /// The factor that scaling loops and unnormalised inverses have put on it.
    double gain = 1;
    /// Unknown code may have rearranged it since it was laid down.
    bool mayBeRearranged = false;
    /// Unknown code may have changed its values at some time.
    bool mayBeChanged = false;

    bool isRoundTrip() const { return forwards > 0 && forwards == inverses; }
};

struct StepFlow {
    /// What the step finds at the pointer that it reads; of a product, at the signal's.
    std::optional<Content> input;
    std::optional<Content> kernel;
    /// What a Write step lays down, if a transform takes it.
    std::optional<Content> written;
    /// Reads come first.
    std::vector<Access> accesses;
};

/// One entry for each step.
using Flow = std::vector<StepFlow>;

/// Follows the arrays through a set-up's steps. Throws InputError for a spacing that no machine could hold.
Flow follow(const Setup& setup);

/// For each buffer, one past the last byte that any step addresses.
Shape addressedBytes(const Setup& setup, const Flow& flow);

/// An operand's shape in memory order, before padding. Empty where it is not known.
Shape operandShape(const Setup& setup, Operand operand);

const Plan& planOf(const Setup& setup, const Exec& exec);

bool isInverse(const FftPlan& plan, const Exec& exec);

/// Whether this transform is meant to undo the one transform that made `input`.
bool undoes(const Setup& setup, const Exec& exec, const Content& input);

/// After how many elements a product starts on the kernel again: each signal of a batch shares it.
Index kernelPeriod(const Content& signal, const Content& kernel);

template <class Kind>
const Kind& actionAt(const Setup& setup, int step) {
    return std::get<Kind>(setup.steps[step].action);
}

template <class Kind>
Kind& actionAt(Setup& setup, int step) {
    return std::get<Kind>(setup.steps[step].action);
}

} // namespace faltung::layout
