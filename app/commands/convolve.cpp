#include "app/commands/batch.h"

namespace faltung {

namespace {

struct Arguments {
    Batch batch;
    JobOptions job;
    EngineChoice engine;
};

int run(Arguments& arguments) {
    return arguments.batch.run([&](KernelSource kernel) {
        const auto job = std::make_shared<ConvolutionJob>(std::move(kernel), arguments.job);
        return [&arguments, job](const Dataset& signal) {
            const Options& options = arguments.job.options;
            const Workload workload{.bytes = signal.values.bytes(),
                                    .isWhole =
                                        options.algorithm == Algorithm::Whole || !options.fftSize.empty()};
            return arguments.engine.run(workload, [&](Engine& engine) { return job->run(engine, signal); });
        };
    });
}

} // namespace

Action declareConvolve(CLI::App& parser) {
    const auto arguments = std::make_shared<Arguments>();
    arguments->batch.addInputsAndOutput(parser);
    addConvolutionFlags(parser, arguments->job);
    addSignalFlags(parser, arguments->job);
    arguments->engine.addFlag(parser);
    arguments->batch.addReadingFlags(parser);
    return [arguments] { return run(*arguments); };
}

} // namespace faltung
