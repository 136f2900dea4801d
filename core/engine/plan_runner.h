#pragma once

namespace faltung {

/// Executes a user's own plan, exactly as given.
class PlanRunner {
public:
    virtual ~PlanRunner() = default;
};

} // namespace faltung
