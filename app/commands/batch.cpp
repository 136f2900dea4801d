#include "app/commands/batch.h"

#include "core/data/files.h"
#include "core/data/job/output_names.h"

#include <fmt/ranges.h>

namespace faltung {

void Batch::addInputsAndOutput(CLI::App& parser) {
    m_command = parser.get_name();
    parser
        .add_option("INPUTS", m_inputs,
                    "One or more signals, then the kernel: a file, or a generator such as gaussian:sigma=3")
        ->required()
        ->type_name("SIGNAL... KERNEL");
    addOutputFlags(parser, m_output);
    parser.add_option("--format", m_ending, "The format of the files in an output folder")
        ->type_name("ENDING")
        ->group("Writing");
}

void Batch::addReadingFlags(CLI::App& parser) {
    addReadFlags(parser, m_signalReading, "--", "Reading the signal");
    addReadFlags(parser, m_kernelReading, "--kernel-", "Reading the kernel");
}

/// Goes on past a bad file. The exit status is that of the worst failure.
int Batch::runIntoFolder(const Start& start) const {
    const Path folder = m_output.path;
    if (!is_directory(folder) && (folder == "-" || exists(folder) || hasWritableEnding(folder))) {
        throw InputError(
            fmt::format("with several signals, -o names a folder, which {} is not", folder.string()));
    }
    const std::string ending = m_ending.substr(m_ending.starts_with('.') ? 1 : 0);
    if (!ending.empty() &&
        (ending.find_first_of("./\\") != std::string::npos || !hasWritableEnding("out." + ending))) {
        throw InputError(fmt::format("--format takes an ending such as npy, tif or wav, not '{}'", ending));
    }
    const std::vector<Path> signalPaths(m_inputs.begin(), m_inputs.end() - 1);
    const std::vector<Path> outputs = outputsInFolder(signalPaths, m_inputs.back(), folder, ending);
    const Process process = start(loadKernel(m_inputs.back(), m_kernelReading));
    create_directories(folder);

    int status = 0;
    std::vector<std::string> failed;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        const std::string& input = m_inputs[i];
        std::string outcome = "-> " + outputs[i].string();
        try {
            const Output output{outputs[i].string(), m_output.options};
            output.write(process(loadSignal(input, m_signalReading)));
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

int Batch::run(const Start& start) const {
    if (m_inputs.size() < 2) {
        throw InputError(m_command + " takes a signal and a kernel, such as: photo.png gaussian:sigma=3");
    }
    const std::string& out = m_output.path;
    if (m_inputs.size() > 2 || out.ends_with('/') || (out != "-" && std::filesystem::is_directory(out))) {
        return runIntoFolder(start);
    }
    if (!m_ending.empty()) {
        throw InputError("--format is for an output folder; the ending of a file picks its format");
    }
    m_output.check({m_inputs[0], m_inputs[1]});
    const Process process = start(loadKernel(m_inputs[1], m_kernelReading));
    m_output.write(process(loadSignal(m_inputs[0], m_signalReading)));
    return 0;
}

} // namespace faltung
