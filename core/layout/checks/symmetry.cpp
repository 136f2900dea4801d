#include "core/layout/checks/inspection.h"

#include <complex>
#include <fmt/ranges.h>
#include <map>

namespace faltung::layout {
namespace {

/// The stored bin that must be this one's conjugate. Only the first column, and the last at even sizes, have
/// one.
std::optional<Shape> storedPartner(const Shape& n, Shape index) {
    if (index.back() != 0 && 2 * index.back() != n.back()) {
        return std::nullopt;
    }
    for (std::size_t axis = 1; axis + 1 < index.size(); ++axis) {
        index[axis] = modulo(-index[axis], n[axis - 1]);
    }
    return index;
}

void checkEdits(Inspection& inspection, const Transform& inverse) {
    const Setup& setup = inspection.setup();
    const Lattice& lattice = inverse.read.lattice;
    std::map<Index, std::complex<double>> added;
    for (const int step : inverse.input.edits) {
        const auto& edit = actionAt<AddToBin>(setup, step);
        added[edit.element] += std::complex(edit.real, edit.imaginary);
    }
    for (const int step : inverse.input.edits) {
        const auto& edit = actionAt<AddToBin>(setup, step);
        const std::vector<Shape> bins = indicesAt(lattice, edit.element);
        const std::optional<Shape> partner =
            bins.empty() ? std::nullopt : storedPartner(inverse.fft.n, bins[0]);
        if (!partner) {
            continue;
        }
        const Index partnerElement = offsetOf(lattice, *partner);
        const std::complex<double> value = added[edit.element];
        const std::complex<double> lacking = std::conj(value) - added[partnerElement];
        if (std::abs(lacking) <= 1e-12 * std::abs(value)) {
            continue;
        }
        const bool isOwnPartner = partnerElement == edit.element;
        const std::string rule =
            isOwnPartner ? "must be real" : "must stay the conjugate of bin " + indexText(lattice, *partner);
        Finding finding{.kind = "non-hermitian",
                        .message = fmt::format(
                            "Step {} adds {}{:+}i to bin {}, which {}. The result of {} is then undefined: "
                            "it may look right at one size and be wrecked at the next.",
                            step + 1, edit.real, edit.imaginary, indexText(lattice, bins[0]), rule,
                            nameOf(inverse.fft.type)),
                        .mark = markElement(inverse.read, bins[0])};
        if (isOwnPartner) {
            finding.fix = "Leave that bin's imaginary part at 0.";
            finding.apply = [step, value](Setup& fixed) {
                actionAt<AddToBin>(fixed, step).imaginary -= value.imag();
            };
        } else {
            finding.fix = fmt::format("Add {}{:+}i to bin {} as well.", lacking.real(), lacking.imag(),
                                      indexText(lattice, *partner));
            finding.apply = [step,
                             twin = AddToBin{edit.target, partnerElement, lacking.real(), lacking.imag()}](
                                Setup& fixed) { insertStep(fixed, step + 1, twin); };
        }
        inspection.report(std::move(finding));
        return;
    }
}

void checkMirror(Inspection& inspection, int step, const Read& read, const StepFlow& flow) {
    const Shape& n = flow.input->meantSize;
    if (!flow.input->isHalfSpectrum || n.back() <= 2 || read.mirror == Mirror::None) {
        return;
    }
    const bool forgetsAxes = (read.mirror == Mirror::LastAxis || read.mirror == Mirror::LastAxisConjugate) &&
                             std::any_of(n.begin(), n.end() - 1, [](Index size) { return size > 2; });
    const bool forgetsConjugate = read.mirror == Mirror::LastAxis || read.mirror == Mirror::AllAxes;
    if (!forgetsAxes && !forgetsConjugate) {
        return;
    }
    Shape missing;
    Shape source;
    std::string rule;
    for (std::size_t axis = 0; axis < n.size(); ++axis) {
        const bool isLast = axis + 1 == n.size();
        missing.push_back(isLast ? n[axis] - 1 : 1 % n[axis]);
        source.push_back(modulo(-missing.back(), n[axis]));
        const char letter = "ijk"[axis];
        rule += isLast ? fmt::format("[{} - {}]", n[axis], letter)
                       : fmt::format("[({0} - {1}) % {0}]", n[axis], letter);
    }
    const Access& access = flow.accesses[0];
    Shape marked = source;
    marked.insert(marked.begin(), 0);
    inspection.report(
        {.kind = "wrong-mirror",
         .message = fmt::format(
             "The missing half of the spectrum is rebuilt without {}{}{}. Bin ({}) is the "
             "conjugate of bin ({}).",
             forgetsAxes ? "mirroring every axis" : "", forgetsAxes && forgetsConjugate ? " or " : "",
             forgetsConjugate ? "conjugating" : "", fmt::join(missing, ", "), fmt::join(source, ", ")),
         .fix = fmt::format("Beyond column {}, take conj(X{}).", n.back() / 2, rule),
         .apply = [step](Setup& setup) { actionAt<Read>(setup, step).mirror = Mirror::Hermitian; },
         .mark = markElement(access, marked)});
}

} // namespace

void checkSymmetry(Inspection& inspection) {
    for (const Transform& transform : inspection.transforms()) {
        if (!transform.fft.isToReal()) {
            continue;
        }
        checkEdits(inspection, transform);
        if (transform.input.lastExec < 0 || transform.input.mayBeChanged) {
            inspection.cannotCheck(fmt::format("whether the values in '{}' are Hermitian, as {} needs",
                                               inspection.bufferName(transform.read),
                                               nameOf(transform.fft.type)));
        }
    }
    inspection.forEach<Read>(
        [&](int step, const Read& read, const StepFlow& flow) { checkMirror(inspection, step, read, flow); });
}

} // namespace faltung::layout
