#include "app/commands/file_flags.h"
#include "app/commands/job_flags.h"
#include "core/data/files.h"
#include "core/data/job/output_names.h"

#include <fmt/format.h>

namespace faltung {

namespace {

struct Arguments {
    /// The signals, then the kernel.
    std::vector<std::string> inputs;
    std::string ending;
    JobOptions job;
    EngineChoice engine;
    ReadOptions signalReading;
    ReadOptions kernelReading;
    Output output;
};

void convolveOne(Arguments& arguments, ConvolutionJob& job, const std::string& input, const Output& output) {
    const Dataset signal = loadSignal(input, arguments.signalReading);
    const Options& options = arguments.job.options;
    const Workload workload{.bytes = signal.values.bytes(),
                            .isWhole = options.algorithm == Algorithm::Whole || !options.fftSize.empty()};
    output.write(arguments.engine.run(workload, [&](Engine& engine) { return job.run(engine, signal); }));
}

/// Goes on past a bad file. The exit status is that of the worst failure.
int convolveIntoFolder(Arguments& arguments) {
    const Path folder = arguments.output.path;
    if (!is_directory(folder) && (folder == "-" || exists(folder) || hasWritableEnding(folder))) {
        throw InputError(
            fmt::format("with several signals, -o names a folder, which {} is not", folder.string()));
    }
    const std::string ending = arguments.ending.substr(arguments.ending.starts_with('.') ? 1 : 0);
    if (!ending.empty() &&
        (ending.find_first_of("./\\") != std::string::npos || !hasWritableEnding("out." + ending))) {
        throw InputError(fmt::format("--format takes an ending such as npy, tif or wav, not '{}'", ending));
    }
    const std::vector<Path> signalPaths(arguments.inputs.begin(), arguments.inputs.end() - 1);
    const std::vector<Path> outputs = outputsInFolder(signalPaths, arguments.inputs.back(), folder, ending);
    ConvolutionJob job(loadKernel(arguments.inputs.back(), arguments.kernelReading), arguments.job);
    create_directories(folder);

    int status = 0;
    std::vector<std::string> failed;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        const std::string& input = arguments.inputs[i];
        std::string outcome = "-> " + outputs[i].string();
        try {
            convolveOne(arguments, job, input, {outputs[i].string(), arguments.output.options});
        } catch (const std::exception& error) {
            outcome = fmt::format("failed: {}", error.what());
            status = std::max(status, dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 3);
            failed.push_back(input);
        }
        fmt::print(stderr, "[{}/{}] {} {}\n", i + 1, outputs.size(), input, outcome);
    }
    if (!failed.empty()) {
        fmt::print(stderr, "faltung: {} of {} failed: {}\n", failed.size(), outputs.size(),
                   fmt::join(failed, ", "));
    }
    return status;
}

int run(Arguments& arguments) {
    if (arguments.inputs.size() < 2) {
        throw InputError("convolve takes a signal and a kernel, such as: photo.png gaussian:sigma=3");
    }
    const std::string& out = arguments.output.path;
    if (arguments.inputs.size() > 2 || out.ends_with('/') ||
        (out != "-" && std::filesystem::is_directory(out))) {
        return convolveIntoFolder(arguments);
    }
    if (!arguments.ending.empty()) {
        throw InputError("--format is for an output folder; the ending of a file picks its format");
    }
    arguments.output.check({arguments.inputs[0], arguments.inputs[1]});
    ConvolutionJob job(loadKernel(arguments.inputs[1], arguments.kernelReading), arguments.job);
    convolveOne(arguments, job, arguments.inputs[0], arguments.output);
    return 0;
}

} // namespace

Action declareConvolve(CLI::App& parser) {
    const auto arguments = std::make_shared<Arguments>();
    parser
        .add_option("INPUTS", arguments->inputs,
                    "One or more signals, then the kernel: a file, or a generator such as gaussian:sigma=3")
        ->required()
        ->type_name("SIGNAL... KERNEL");
    addOutputFlags(parser, arguments->output);
    parser.add_option("--format", arguments->ending, "The format of the files in an output folder")
        ->type_name("ENDING")
        ->group("Writing");
    addConvolutionFlags(parser, arguments->job);
    addSignalFlags(parser, arguments->job);
    arguments->engine.addFlag(parser);
    addReadFlags(parser, arguments->signalReading, "--", "Reading the signal");
    addReadFlags(parser, arguments->kernelReading, "--kernel-", "Reading the kernel");
    return [arguments] { return run(*arguments); };
}

} // namespace faltung
