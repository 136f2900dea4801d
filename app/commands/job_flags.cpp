#include "app/commands/job_flags.h"

#include "app/backend/backend.h"
#include "app/commands/file_flags.h"

#include <fmt/format.h>

namespace faltung {

void addSignalFlags(CLI::App& parser, JobOptions& job) {
    parser
        .add_option("--axes", job.axes, "A letter per axis: z, y, x for space, t for frames, c for channels")
        ->type_name("LETTERS");
    addChoice<Precision>(parser, "--precision", job.precision, "The precision of the transforms", true);
}

void addOriginFlag(CLI::App& parser, Options& options) {
    const auto setOrigin = [&options](const std::string& text) {
        const bool isNamed = text == "scipy" || text == "matlab";
        options.originRule = isNamed ? fromName<OriginRule>(text, "--origin") : OriginRule::Custom;
        options.origin = isNamed ? Shape() : parseSizes(text, "--origin, unless scipy or matlab,");
    };
    parser
        .add_option_function<std::string>("--origin", setOrigin,
                                          "The kernel's sample that lies over the output")
        ->type_name("scipy|matlab|I,J");
}

void addConvolutionFlags(CLI::App& parser, JobOptions& job) {
    Options& options = job.options;
    const auto setFftSize = [&options](const std::string& text) {
        options.fftSize = parseSizes(text, "--fft-size");
    };
    addChoice<Mode>(parser, "--mode", job.mode,
                    "The size of the result; same by default, and full for sound");
    addChoice<Boundary>(parser, "--boundary", options.boundary, "How the signal continues past its edges");
    addOriginFlag(parser, options);
    parser.add_flag("--correlate", options.correlate, "Correlate instead");
    parser
        .add_option_function<std::string>("--fft-size", setFftSize,
                                          "Force one transform of this size, which may alias")
        ->type_name("R,C");
    addChoice<NanRule>(parser, "--nan", options.nanRule, "What becomes of gaps in the signal");
    addChoice<Algorithm>(parser, "--algorithm", options.algorithm,
                         "whole forces one plain R2C, product and C2R");
}

void EngineChoice::addFlag(CLI::App& parser) {
    addChoice<Backend>(parser, "--backend", m_backend, "cuda fails where auto would fall back to the CPU");
}

Engine& EngineChoice::open(Backend backend) {
    std::shared_ptr<Engine>& engine = m_engines[backend];
    if (!engine) {
        engine = openEngine(backend);
    }
    return *engine;
}

Dataset EngineChoice::run(const Workload& workload, const std::function<Dataset(Engine&)>& work) {
    Engine& engine = open(backendFor(workload, m_backend));
    try {
        return work(engine);
    } catch (const InputError&) {
        throw;
    } catch (const Error& error) {
        if (m_backend != Backend::Auto || engine.info().backend == Backend::Cpu) {
            throw;
        }
        fmt::print(stderr, "faltung: {}; going on with the CPU\n", error.what());
    }
    return work(open(Backend::Cpu));
}

} // namespace faltung
