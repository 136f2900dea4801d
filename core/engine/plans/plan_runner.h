#pragma once

#include "core/engine/plans/fft_plan.h"

#include <cstddef>
#include <span>

namespace faltung {

/// The library would not make or execute a plan. The message is its error code, such as CUFFT_INVALID_VALUE.
class PlanRefused : public Error {
public:
    using Error::Error;
};

/// A pointer into host memory that stands for a device allocation. The start of `memory` counts as aligned.
struct PlanOperand {
    std::span<std::byte> memory;
    Index offsetBytes = 0;
};

/// Executes a user's own plan, exactly as given. For use by one thread at a time.
class PlanRunner {
public:
    virtual ~PlanRunner() = default;

    /// Such as "cuFFT 12.0".
    virtual std::string library() const = 0;

    /// Waits for the transform, and leaves in both memories whatever the library left there. The two are
    /// the same memory or do not touch, and the caller makes them hold all that the plan addresses.
    /// `direction` matters for C2C and Z2Z alone. Throws PlanRefused, DeviceError or OutOfMemory.
    virtual void execute(const FftPlan& plan, Direction direction, PlanOperand input, PlanOperand output) = 0;
};

} // namespace faltung
