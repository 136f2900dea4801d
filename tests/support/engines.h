#pragma once

#include "core/engine/engine.h"

#include <gtest/gtest.h>

namespace faltung::test {

/// Sets `engine`. Where there is none it skips the test with the reason, or fails it under
/// FALTUNG_REQUIRE_GPU=1. Call it from SetUp, so that the test's body is then left out.
void openOrSkip(Backend backend, std::shared_ptr<Engine>& engine);

/// A fixture for suites that run on both engines: `using MySuite = OnEachEngine;`, TEST_P, and
/// FALTUNG_ON_EACH_ENGINE(MySuite).
class OnEachEngine : public testing::TestWithParam<Backend> {
protected:
    void SetUp() override { openOrSkip(GetParam(), engine); }

    std::shared_ptr<Engine> engine;
};

#define FALTUNG_ON_EACH_ENGINE(Suite)                                                                        \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(Backend::Cpu, Backend::Cuda),                          \
                             [](const auto& each) { return nameOf(each.param); })

} // namespace faltung::test
