#pragma once

#include "app/commands/file_flags.h"
#include "app/commands/job_flags.h"

namespace faltung {

/// What the commands that take SIGNAL... KERNEL share: one file to another, or many into a folder.
class Batch {
public:
    using Process = std::function<Dataset(const Dataset& signal)>;
    /// Called once, with the kernel, after the output has been checked.
    using Start = std::function<Process(KernelSource)>;

    /// The inputs and the flags for writing. The batch must outlive the parsing.
    void addInputsAndOutput(CLI::App& parser);
    void addReadingFlags(CLI::App& parser);

    /// Returns the exit status.
    int run(const Start& start) const;

private:
    int runIntoFolder(const Start& start) const;

    std::string m_command;
    /// The signals, then the kernel.
    std::vector<std::string> m_inputs;
    std::string m_ending;
    ReadOptions m_signalReading;
    ReadOptions m_kernelReading;
    Output m_output;
};

} // namespace faltung
