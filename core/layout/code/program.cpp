#include "core/layout/code/program.h"

#include "core/layout/check.h"
#include "core/layout/code/source_text.h"
#include "core/layout/code/statements.h"
#include "core/layout/model/edits.h"
#include "core/layout/model/readout.h"
#include "core/layout/model/words.h"
#include "core/layout/replay/signals.h"
#include "snippets/cuda.h"
#include "snippets/layout.h"

#include <fmt/ranges.h>

namespace faltung::layout {
namespace {

/// Longer lists of values would bury the program, which then uses the pattern.
constexpr std::size_t mostListedValues = 4096;

std::vector<std::string> loopVariables(std::size_t axes) {
    std::vector<std::string> names(axes);
    for (std::size_t axis = 0; axis < axes; ++axis) {
        names[axis] = axisVariable(axis);
    }
    return names;
}

class ProgramWriter {
public:
    explicit ProgramWriter(const Setup& setup) : m_setup(setup), m_flow(follow(setup)) {}

    std::string write() {
        m_main.open("int main(int argc, char**)");
        m_main.comment("With any argument, every value is printed.");
        m_main.line("const Index mostPrinted = argc > 1 ? 1LL << 62 : 64;");
        allocate();
        for (m_step = 0; m_step < std::ssize(m_flow); ++m_step) {
            m_main.line("");
            m_main.comment(fmt::format("{}. {}", m_step + 1, stepText(m_setup, m_step)));
            if (!here().accesses.empty()) {
                std::visit([this](const auto& action) { take(action); }, m_setup.steps[m_step].action);
            }
        }
        release();
        m_main.line("return 0;");
        m_main.close();
        return fmt::format("{}{}\n{}", snippets::cuda::preamble, fmt::join(m_snippets, ""), m_main.text());
    }

private:
    const StepFlow& here() const { return m_flow[m_step]; }

    void use(const char* snippet) {
        if (std::ranges::count(m_snippets, snippet) == 0) {
            m_snippets.push_back(snippet);
        }
    }

    std::string address(const Access& access) const {
        const std::string& name = m_setup.buffers[access.buffer].name;
        return access.offsetBytes == 0 ? name : fmt::format("{} + {}", name, access.offsetBytes);
    }

    std::string typed(const Access& access, std::optional<Domain> domain = {}) const {
        return fmt::format("reinterpret_cast<{}*>({})",
                           typeName({access.element.precision, domain.value_or(access.element.domain)}),
                           address(access));
    }

    void allocate() {
        const Shape needed = addressedBytes(m_setup, m_flow);
        m_main.line("");
        for (std::size_t i = 0; i < needed.size(); ++i) {
            const Buffer& buffer = m_setup.buffers[i];
            m_main.line("char* {};", buffer.name);
            m_main.line("CHECK(cudaMalloc(&{}, {}));", buffer.name, buffer.bytes.value_or(needed[i]));
        }
        for (const Plan& plan : m_setup.plans) {
            m_main.line("cufftHandle {};", plan.name);
            m_main.line("{}", planStatement(plan, "CHECK"));
        }
    }

    void release() {
        m_main.line("");
        for (const Plan& plan : m_setup.plans) {
            m_main.line("CHECK(cufftDestroy({}));", plan.name);
        }
        for (const Buffer& buffer : m_setup.buffers) {
            m_main.line("CHECK(cudaFree({}));", buffer.name);
        }
    }

    /// Declares `signals`, the dense real array of a Write step.
    void makeSignals(const Write& write, const Lattice& dense) {
        OperandValues operand = operandOf(m_setup, write, signalShape(dense));
        Shape counts = operand.shape;
        counts.insert(counts.begin(), dense.counts[0]);
        std::vector<std::string> index = loopVariables(counts.size());
        const std::string flat =
            offsetExpression({index.begin() + 1, index.end()}, denseLattice(operand.shape).steps);
        std::string value = "values[i]";
        if (operand.values.empty() || operand.values.size() > mostListedValues) {
            value = patternExpression(operand.pattern, operand.shape);
        } else {
            m_main.line("const double values[] = {{{:#}}};", fmt::join(operand.values, ", "));
        }
        for (std::size_t axis = 1; axis < index.size() && write.shift.size() == operand.shape.size();
             ++axis) {
            use(snippets::cuda::wrap);
            index[axis] =
                fmt::format("wrap({} + {}, {})", index[axis], write.shift[axis - 1], dense.counts[axis]);
        }

        m_main.line("std::vector<double> signals({});", volumeOf(dense.counts));
        m_main.openLoops(counts);
        m_main.line("[[maybe_unused]] const Index i = {};", flat);
        m_main.line("signals[{}] = {};", offsetExpression(index, dense.steps),
                    write.operand == Operand::Signal && counts[0] > 1 ? fmt::format("(b + 1) * ({})", value)
                                                                      : value);
        m_main.close(counts.size());
    }

    void take(const Write& write) {
        const Access& access = here().accesses[0];
        const Content& content = *here().written;
        const Shape& counts = access.lattice.counts;
        Shape realCounts = content.meantSize;
        realCounts.insert(realCounts.begin(), counts[0]);
        const std::vector<std::string> index = loopVariables(counts.size());
        const std::string to = offsetExpression(index, access.lattice.steps);
        const std::string from = offsetExpression(index, denseLattice(counts).steps);

        m_main.open("");
        makeSignals(write, denseLattice(realCounts));
        if (content.isHalfSpectrum) {
            use(snippets::layout::halfSpectrum);
            m_main.line("const auto bins = halfSpectrum(signals, {}, {});", braces(content.meantSize),
                        counts[0]);
        }
        m_main.line("std::vector<{}> host({});", typeName(access.element), spanOf(access.lattice));
        m_main.openLoops(counts);
        if (content.isHalfSpectrum) {
            m_main.line("host[{}].x = bins[{}].x;", to, from);
            m_main.line("host[{}].y = bins[{}].y;", to, from);
        } else {
            m_main.line("host[{}]{} = signals[{}];", to, access.element.isComplex() ? ".x" : "", from);
        }
        m_main.close(counts.size());
        m_main.line(
            "CHECK(cudaMemcpy({}, host.data(), host.size() * sizeof host[0], cudaMemcpyHostToDevice));",
            address(access));
        m_main.close();
    }

    void take(const Exec& exec) {
        const FftPlan& fft = planOf(m_setup, exec).fft;
        const char* direction = exec.direction == Direction::Forward ? ", CUFFT_FORWARD" : ", CUFFT_INVERSE";
        m_main.line("CHECK(cufftExec{}({}, {},", nameOf(fft.type), exec.plan, typed(here().accesses[0]));
        m_main.line("                   {}{}));", typed(here().accesses[1]), fft.isReal() ? "" : direction);
    }

    void take(const Multiply& multiply) {
        const std::vector<Access>& accesses = here().accesses;
        if (!here().kernel || !accesses[0].element.isComplex()) {
            m_main.comment("The factors are not both spectra that this program has made.");
            return;
        }
        use(snippets::layout::multiply);
        const Index count = spanOf(accesses[0].lattice);
        m_main.line("multiply<<<256, 256>>>({}, {},", typed(accesses[0]), typed(accesses[1]));
        m_main.line("                       {}, {}, {}, {}, {}, {:#});", typed(accesses[2]), count,
                    spanOf(accesses[1].lattice), std::min(count, kernelPeriod(*here().input, *here().kernel)),
                    multiply.conjugateKernel, multiply.divisor);
        m_main.line("CHECK(cudaGetLastError());");
    }

    void take(const Scale& scale) {
        const Access& run = here().accesses[0];
        use(snippets::layout::divide);
        m_main.line("divide<<<256, 256>>>({}, {}{}, {:#});", typed(run, Domain::Real),
                    run.element.isComplex() ? "2 * " : "", fmt::format("Index({})", spanOf(run.lattice)),
                    scale.divisor);
        m_main.line("CHECK(cudaGetLastError());");
    }

    void take(const AddToBin& edit) {
        const Access& bin = here().accesses[0];
        use(snippets::layout::add);
        m_main.line("add<<<1, 1>>>({}, {:#});", typed(bin, Domain::Real), edit.real);
        if (bin.element.isComplex()) {
            m_main.line("add<<<1, 1>>>({} + 1, {:#});", typed(bin, Domain::Real), edit.imaginary);
        }
        m_main.line("CHECK(cudaGetLastError());");
    }

    void take(const Copy& copy) {
        const Access& from = here().accesses[0];
        m_main.line("CHECK(cudaMemcpy({}, {}, {}, cudaMemcpyDeviceToDevice));", address(here().accesses[1]),
                    address(from), copy.bytes.value_or(from.endByte() - from.offsetBytes));
    }

    /// Declares `value`, the result at the loops' position.
    void fetchValue(const Access& access, const Readout& readout) {
        const Lattice& lattice = access.lattice;
        std::vector<std::string> index = loopVariables(lattice.counts.size());
        std::vector<std::string> mirrored = index;
        for (std::size_t axis = 1; axis < index.size(); ++axis) {
            const Index period = readout.period[axis - 1];
            if (readout.first[axis - 1] != 0 || readout.shape[axis - 1] > period) {
                use(snippets::cuda::wrap);
                index[axis] = fmt::format("wrap({} + {}, {})", index[axis], readout.first[axis - 1], period);
            }
            if (readout.mirrorsAllAxes() || axis + 1 == index.size()) {
                mirrored[axis] = fmt::format("({0} - {1}) % {0}", period, mirrored[axis]);
            }
        }
        if (readout.mirror == Mirror::None) {
            m_main.line("const auto value = host[{}];", offsetExpression(index, lattice.steps));
            return;
        }
        m_main.line("const bool isStored = {} < {};", index.back(), lattice.counts.back());
        m_main.line("auto value = host[isStored ? {} : {}];", offsetExpression(index, lattice.steps),
                    offsetExpression(mirrored, lattice.steps));
        if (readout.conjugates()) {
            m_main.line("value.y = isStored ? value.y : -value.y;");
        }
    }

    void take(const Read& read) {
        const Access& access = here().accesses[0];
        const Readout readout = readoutOf(m_setup, read, here());
        Shape counts = readout.shape;
        counts.insert(counts.begin(), access.lattice.counts[0]);
        const std::vector<std::string> index = loopVariables(counts.size());
        const bool isComplex = access.element.isComplex();

        m_main.open("");
        m_main.line("std::vector<{}> host({});", typeName(access.element), spanOf(access.lattice));
        m_main.line(
            "CHECK(cudaMemcpy(host.data(), {}, host.size() * sizeof host[0], cudaMemcpyDeviceToHost));",
            address(access));
        m_main.line("Index printed = 0;");
        m_main.openLoops(counts);
        fetchValue(access, readout);
        m_main.open("if (printed++ < mostPrinted)");
        const char* number = access.element.precision == Precision::Float32 ? " %.9g" : " %.17g";
        m_main.line(R"(std::printf("[{}]{}{}\n", {}, {});)",
                    fmt::join(std::vector<const char*>(counts.size(), "%lld"), ", "), number,
                    isComplex ? number : "", fmt::join(index, ", "),
                    isComplex ? "value.x, value.y" : "value");
        m_main.close(counts.size() + 2);
    }

    void take(const Opaque& /*opaque*/) {}

    const Setup& m_setup;
    Flow m_flow;
    SourceText m_main;
    std::vector<const char*> m_snippets;
    int m_step = 0;
};

} // namespace

std::string generateProgram(const Setup& setup) {
    SourceText heading;
    if (!setup.title.empty()) {
        heading.comment(setup.title);
    }
    heading.comment("Build and run: nvcc -std=c++17 program.cu -lcufft -o program && ./program");
    for (const Finding& finding : check(setup).findings) {
        if (finding.severity == Severity::Error) {
            heading.comment(fmt::format("This program has a mistake ({}). {}", finding.kind, finding.fix));
        }
    }
    return heading.text() + ProgramWriter(withSafeNames(completed(setup))).write();
}

} // namespace faltung::layout
