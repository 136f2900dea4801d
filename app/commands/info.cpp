#include "app/backend/backend.h"
#include "app/command.h"

#include <QCoreApplication>
#include <QProcess>
#include <fmt/format.h>

namespace faltung {

namespace {

/// Asks another process, because one that fails to reach a display cannot go on.
std::string displayPath() {
    QProcess probe;
    probe.start(QCoreApplication::applicationFilePath(), {"--probe-display"});
    const bool hasAnswered =
        probe.waitForFinished() && probe.exitStatus() == QProcess::NormalExit && probe.exitCode() == 0;
    return hasAnswered ? probe.readAllStandardOutput().toStdString() : "none, because there is no display";
}

std::string describeEngine(Backend backend) {
    try {
        const EngineInfo info = openEngine(backend)->info();
        return fmt::format("{}; {}", info.device, info.details);
    } catch (const DeviceError& error) {
        return error.what();
    }
}

} // namespace

Action declareInfo(CLI::App& /*parser*/) {
    return [] {
        fmt::print("Faltung {}, Qt {}\n", FALTUNG_VERSION, qVersion());
        fmt::print("cpu:           {}\n", describeEngine(Backend::Cpu));
        fmt::print("cuda:          {}\n", describeEngine(Backend::Cuda));
        fmt::print("display path:  {}\n", displayPath());
        return 0;
    };
}

} // namespace faltung
