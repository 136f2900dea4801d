#include "core/layout/model/memory/lattice.h"
#include "core/layout/source/setup_builder.h"

#include <fmt/format.h>

namespace faltung::layout::source {

namespace {

std::vector<Axis> declaredAxes(const Type& type) {
    std::vector<Axis> axes;
    for (Type part = type; type.extents.size() > 1 && type.bytes() && !part.extents.empty();
         part = part.element()) {
        axes.push_back({part.extents.front(), *part.element().bytes()});
    }
    return axes;
}

} // namespace

void SetupBuilder::noteHostLayout(const Sweep& to) {
    HostLayout& layout = m_hostLayouts[to.memory];
    layout.isObscure = layout.isObscure || !to.offsetBytes;
    if (to.offsetBytes == 0 && to.axes.size() >= layout.axes.size()) {
        layout.axes = to.axes;
    }
}

// A plain copy takes over the layout of the host's array. Failing that, its size is all that shows.
std::vector<Axis> SetupBuilder::layoutWritten(const Transfer& transfer) const {
    const auto host = m_hostLayouts.find(transfer.from.memory);
    if (transfer.to.axes.size() > 1 || transfer.from.offsetBytes != 0) {
        return transfer.to.axes;
    }
    if (host != m_hostLayouts.end() && !host->second.isObscure && !host->second.axes.empty()) {
        const std::vector<Axis>& axes = host->second.axes;
        const bool isWithinCopy = transfer.to.axes.empty() || axes.front().count * axes.front().stepBytes <=
                                                                  transfer.to.axes.front().count;
        if (axes.size() > 1 || isWithinCopy) {
            return axes;
        }
    }
    const auto declared = declaredAxes(m_program.memories[transfer.from.memory].type);
    return declared.empty() ? transfer.to.axes : declared;
}

std::vector<Axis> SetupBuilder::layoutRead(const Transfer& transfer) const {
    if (transfer.from.axes.size() > 1 || transfer.to.offsetBytes != 0) {
        return transfer.from.axes;
    }
    for (const Event& event : later()) {
        const auto* load = std::get_if<Load>(&event.what);
        const auto* next = std::get_if<Transfer>(&event.what);
        if (next != nullptr && next->to.memory == transfer.to.memory) {
            break;
        }
        if (load != nullptr && load->from.memory == transfer.to.memory && load->from.offsetBytes == 0 &&
            load->from.axes.size() > 1) {
            return load->from.axes;
        }
    }
    return transfer.from.axes;
}

void SetupBuilder::checkRealIntoComplex(const Transfer& transfer) {
    const Memory& source = m_program.memories[transfer.from.memory];
    const Transform* transform =
        source.type.kind == Type::Kind::Real ? nextTransformOf(transfer.to.memory) : nullptr;
    if (transform == nullptr || fftOf(*transform).isReal() ||
        source.type.precision() != fftOf(*transform).precision()) {
        return;
    }
    const Index count = volumeOf(fftOf(*transform).n) * fftOf(*transform).batch;
    const Index bytes = count * source.type.scalarBytes;
    if (source.bytes == bytes && transfer.to.axes == std::vector{Axis{bytes, 1}} &&
        transfer.to.offsetBytes == 0 && !isChangedBeforeItsTransform(transfer.to.memory)) {
        m_reading.findings.push_back(
            {.kind = "precision-mismatch",
             .message = fmt::format(
                 "The {} real values of '{}' are copied to where a {} plan reads {} complex ones. "
                 "cuFFT takes them in pairs, and finds the second half unwritten.",
                 count, source.name, nameOf(fftOf(*transform).type), count),
             .fix = "Give each value an imaginary part of 0, or plan a real-to-complex transform.",
             .citations = {{m_program.events[m_event].site.origin}}});
    }
}

bool SetupBuilder::isChangedBeforeItsTransform(int memory) const {
    const auto end = std::ranges::find_if(
        later(), [](const Event& event) { return std::holds_alternative<Transform>(event.what); });
    return std::any_of(later().begin(), end, [memory](const Event& event) {
        const auto* store = std::get_if<Store>(&event.what);
        return !std::holds_alternative<Load>(event.what) && !std::holds_alternative<Rescale>(event.what) &&
               (store == nullptr || store->to.memory == memory);
    });
}

void SetupBuilder::take(const Transfer& transfer) {
    const Memory& source = m_program.memories[transfer.from.memory];
    const bool isFromDevice = m_deviceMemory.contains(transfer.from.memory);
    const bool isToDevice = m_deviceMemory.contains(transfer.to.memory);
    const bool isPlain =
        transfer.to.axes.size() == 1 && transfer.to.offsetBytes >= 0 && transfer.from.offsetBytes >= 0;
    if (isFromDevice && isToDevice && isPlain && m_producers.contains(transfer.from.memory)) {
        m_pendingWrites.erase(transfer.to.memory);
        m_producers.erase(transfer.to.memory);
        addStep(Copy{pointerTo(transfer.from), pointerTo(transfer.to), transfer.to.axes.front().count});
    } else if (isToDevice) {
        checkRealIntoComplex(transfer);
        addWrite(transfer.to, layoutWritten(transfer), source.type.precision());
    } else if (isFromDevice && m_program.memories[transfer.to.memory].isOnDevice) {
        m_reading.mayScaleElsewhere = true;
    } else if (isFromDevice) {
        addRead(transfer.from, layoutRead(transfer), transfer.to.memory);
        m_hostLayouts.erase(transfer.to.memory);
    } else {
        noteHostLayout(transfer.to);
    }
}

} // namespace faltung::layout::source
