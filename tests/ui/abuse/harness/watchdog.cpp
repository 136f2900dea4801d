#include "tests/ui/abuse/harness/watchdog.h"

#include <fmt/format.h>

namespace faltung::test {

Watchdog::Watchdog() : m_thread([this](const std::stop_token& stop) { watch(stop); }) {}

void Watchdog::beginStep(std::string name) {
    const std::scoped_lock lock(m_mutex);
    m_step = std::move(name);
    ++m_stepCount;
}

void Watchdog::watch(const std::stop_token& stop) {
    constexpr std::chrono::minutes patience(5);
    std::unique_lock lock(m_mutex);
    while (!stop.stop_requested()) {
        const long count = m_stepCount;
        m_pause.wait_for(lock, stop, patience, [] { return false; });
        if (m_stepCount == count && !stop.stop_requested()) {
            fmt::print(stderr, "The window hangs in step {}: {}\n", count, m_step);
            std::abort();
        }
    }
}

} // namespace faltung::test
