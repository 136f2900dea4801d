#pragma once

#include "core/data/dataset.h"
#include "core/data/file_options.h"
#include "core/engine/engine.h"
#include "core/generators/generator.h"

#include <variant>

namespace faltung {

/// A file's kernel, or a generator, which takes its rank from each signal.
using KernelSource = std::variant<Dataset, GeneratorSpec>;

/// Reads a command's KERNEL argument. A file that exists wins over a generator of the same name.
KernelSource loadKernel(const std::string& argument, const ReadOptions& options);

/// Reads a command's SIGNAL argument, which may be a generator too.
Dataset loadSignal(const std::string& argument, const ReadOptions& options);

/// What the user asked for. Whatever is unset follows the signal.
struct JobOptions {
    /// Its mode is replaced by the one below.
    Options options;
    std::optional<Mode> mode;
    std::optional<Precision> precision;
    std::string axes;
};

/// A signal and a kernel as an engine takes them, both at the working precision.
struct Operands {
    std::string axes;
    Field signal;
    Field kernel;
    Options options;
};

Operands operandsOf(const Dataset& signal, const KernelSource& kernel, const JobOptions& job);

/// Convolves one signal after another, and keeps the plans and the kernel's spectrum while it can.
class ConvolutionJob {
public:
    ConvolutionJob(KernelSource kernel, JobOptions options);

    /// The engine must outlive the job.
    Dataset run(Engine& engine, const Dataset& signal, const Progress& progress = ignoreProgress);

private:
    bool canReuse(const Engine& engine, const Geometry& geometry, const Field& kernel) const;

    KernelSource m_source;
    JobOptions m_options;
    const Engine* m_engine = nullptr;
    Geometry m_geometry;
    Field m_kernel;
    std::unique_ptr<Convolver> m_convolver;
};

} // namespace faltung
