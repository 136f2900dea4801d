#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace faltung::test {

/// Aborts the program when one step takes minutes, which no check on the GUI thread could do for a hang.
class Watchdog {
public:
    Watchdog();

    /// Starts the clock anew. The name is printed should this step hang.
    void beginStep(std::string name);

private:
    void watch(const std::stop_token& stop);

    std::mutex m_mutex;
    std::condition_variable_any m_pause;
    std::string m_step;
    long m_stepCount = 0;
    std::jthread m_thread;
};

} // namespace faltung::test
