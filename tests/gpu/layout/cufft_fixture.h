#pragma once

#include "core/engine/plans/plan_runner.h"
#include "tests/support/engines.h"

namespace faltung::test {

class Cufft : public testing::Test {
protected:
    void SetUp() override { openOrSkip(Backend::Cuda, m_engine); }

    std::unique_ptr<PlanRunner> makeRunner() const { return m_engine->makePlanRunner(); }

private:
    std::shared_ptr<Engine> m_engine;
};

} // namespace faltung::test
