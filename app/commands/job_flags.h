#pragma once

#include "app/command.h"
#include "core/data/job/convolution_job.h"

namespace faltung {

/// --axes and --precision.
void addSignalFlags(CLI::App& parser, JobOptions& job);

/// --mode, --boundary, --origin, --correlate, --fft-size, --nan and --algorithm.
void addConvolutionFlags(CLI::App& parser, JobOptions& job);

/// The engine that --backend asks for, opened when it is first needed.
class EngineChoice {
public:
    void addFlag(CLI::App& parser);

    /// Under --backend auto, work that fails on the card is done again on the CPU, with a note.
    Dataset run(const std::function<Dataset(Engine&)>& work);

private:
    Backend m_backend = Backend::Auto;
    std::shared_ptr<Engine> m_engine;
    std::shared_ptr<Engine> m_fallback;
};

} // namespace faltung
