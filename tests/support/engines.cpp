#include "tests/support/engines.h"

#include "app/backend/backend.h"

#include <QtGlobal>

namespace faltung::test {

void openOrSkip(Backend backend, std::shared_ptr<Engine>& engine) {
    try {
        engine = openEngine(backend);
    } catch (const DeviceError& error) {
        if (qEnvironmentVariableIntValue("FALTUNG_REQUIRE_GPU") == 1) {
            GTEST_FAIL() << error.what();
        }
        GTEST_SKIP() << error.what();
    }
}

} // namespace faltung::test
