#include "app/backend/backend.h"

#include "core/cpu/cpu_engine.h"
#include "core/engine/module.h"

#include <QCoreApplication>
#include <QDir>
#include <QLibrary>

namespace faltung {

namespace {

/// The module stays loaded: what it made may outlive the engine.
std::shared_ptr<Engine> openCudaEngine() {
    const QDir folder(moduleFolder());
    const QStringList files = folder.entryList({"*faltung_cuda.*"}, QDir::Files);
    if (files.isEmpty()) {
        throw DeviceError("the CUDA module is not installed");
    }
    QLibrary module(folder.filePath(files.first()));
    if (!module.load()) {
        throw DeviceError("the CUDA module could not be loaded: " + module.errorString().toStdString());
    }
    const auto factory =
        reinterpret_cast<ModuleFactory>(module.resolve(QT_STRINGIFY(FALTUNG_MODULE_FACTORY)));
    if (factory == nullptr) {
        throw DeviceError("the CUDA module belongs to another version of Faltung");
    }
    return std::shared_ptr<Engine>(factory());
}

} // namespace

std::filesystem::path moduleFolder() {
    return QDir(QCoreApplication::applicationDirPath()).filesystemAbsolutePath();
}

std::shared_ptr<Engine> openEngine(Backend backend) {
    try {
        return backend == Backend::Cpu ? makeCpuEngine() : openCudaEngine();
    } catch (const Error& error) {
        if (backend == Backend::Cuda) {
            throw DeviceError(std::string("CUDA is not available: ") + error.what());
        }
        return makeCpuEngine();
    }
}

} // namespace faltung
