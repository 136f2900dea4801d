#include "core/layout/model/memory/memory_map.h"

#include <fmt/format.h>

namespace faltung::layout {
namespace {

std::string titleOf(const Action& action, const Access& access) {
    if (access.isByFft()) {
        return access.isWrite() ? "cuFFT writes" : "cuFFT reads";
    }
    if (std::holds_alternative<Write>(action)) {
        return "You write";
    }
    if (std::holds_alternative<Read>(action)) {
        return "You read back";
    }
    if (std::holds_alternative<Copy>(action)) {
        return access.isWrite() ? "Your copy writes" : "Your copy reads";
    }
    if (std::holds_alternative<Multiply>(action)) {
        return access.isWrite() ? "Your product writes" : "Your product reads";
    }
    return "Your code changes";
}

bool isPadding(const Lane& lane, Index offset, bool isInPlace) {
    Lattice rows = lane.access.lattice;
    const std::size_t last = rows.counts.size() - 1;
    if (rows.steps[last] != 1 || (last == 1 && !isInPlace)) {
        return false;
    }
    rows.counts[last] = rows.steps[last - 1];
    return rows.counts[last] > 0 && !indicesAt(rows, offset).empty();
}

} // namespace

MemoryMap::MemoryMap(Setup setup) : m_setup(std::move(setup)) {
    for (const Buffer& buffer : m_setup.buffers) {
        m_extents.push_back(buffer.isUpperBound ? 1 : buffer.bytes.value_or(1));
    }
    for (const StepFlow& flow : follow(m_setup)) {
        for (const Access& access : flow.accesses) {
            const Action& action = m_setup.steps[access.step].action;
            const auto* exec = std::get_if<Exec>(&action);
            Lane lane{access, std::nullopt, titleOf(action, access)};
            if (exec) {
                lane.embedding = planOf(m_setup, *exec).fft.on(access.isWrite() ? Side::Output : Side::Input);
            }
            const bool readsArray = !access.isWrite() && (exec || std::holds_alternative<Read>(action));
            if (readsArray && flow.input->stored.step != access.step && !flow.input->mayBeRearranged) {
                lane.source = flow.input->stored;
            }
            m_extents[access.buffer] = std::max(m_extents[access.buffer], access.endByte());
            m_lanes.push_back(std::move(lane));
        }
    }
}

bool MemoryMap::isWritten(const Access& read, Index byte) const {
    return std::ranges::any_of(m_lanes, [&](const Lane& lane) {
        const Access& earlier = lane.access;
        return earlier.isWrite() && earlier.buffer == read.buffer && earlier.step < read.step &&
               byte >= earlier.offsetBytes &&
               !indicesAt(earlier.lattice, (byte - earlier.offsetBytes) / earlier.element.bytes()).empty();
    });
}

Cell MemoryMap::cellAt(const Lane& lane, Index offset) const {
    const Access& access = lane.access;
    const Index byte = access.offsetBytes + offset * access.element.bytes();
    const std::optional<Index>& allocated = m_setup.buffers[access.buffer].bytes;
    Cell cell{.indices = indicesAt(access.lattice, offset, 2),
              .isPastEnd = allocated && byte + access.element.bytes() > *allocated};
    if (cell.indices.empty()) {
        const auto* exec = std::get_if<Exec>(&m_setup.steps[access.step].action);
        cell.kind = isPadding(lane, offset, exec && exec->isInPlace()) ? CellKind::Padding : CellKind::Gap;
        return cell;
    }
    cell.kind = cell.indices.size() > 1 ? CellKind::Collision : CellKind::Data;
    if (cell.kind == CellKind::Data && lane.source) {
        const Access& source = *lane.source;
        const std::vector<Shape> written =
            indicesAt(source.lattice, (byte - source.offsetBytes) / source.element.bytes());
        if (written.empty()) {
            cell.kind = isWritten(access, byte) ? CellKind::Misread : CellKind::Unwritten;
        } else if (source.element != access.element ||
                   (written[0] != cell.indices[0] && written[0].size() == cell.indices[0].size())) {
            cell.kind = CellKind::Misread;
            cell.writtenAs = written[0];
        }
    }
    return cell;
}

std::array<std::string, 2> addressFormula(const Lane& lane, const Shape& index) {
    const Access& access = lane.access;
    const Shape& steps = access.lattice.steps;
    const std::size_t rank = index.size() - 1;
    const auto letter = [&](std::size_t axis) { return "xyz"[axis - 1]; };
    std::string symbols;
    std::string numbers;
    if (lane.embedding && lane.embedding->embed) {
        const auto [embed, stride, dist] = argumentNames(access.isWrite() ? Side::Output : Side::Input);
        symbols = "x";
        numbers = std::to_string(index[1]);
        for (std::size_t axis = 2; axis <= rank; ++axis) {
            symbols = fmt::format("({} * {}[{}] + {})", symbols, embed, axis - 1, letter(axis));
            numbers = fmt::format("({} * {} + {})", numbers, (*lane.embedding->embed)[axis - 1], index[axis]);
        }
        symbols = fmt::format("b * {} + {} * {}", dist, symbols, stride);
        numbers = fmt::format("{} * {} + {} * {}", index[0], steps[0], numbers, steps[rank]);
    } else {
        constexpr std::array fromInside{"stride", "pitch", "planePitch"};
        symbols = "b * dist";
        numbers = fmt::format("{} * {}", index[0], steps[0]);
        for (std::size_t axis = 1; axis <= rank; ++axis) {
            symbols += fmt::format(" + {} * {}", letter(axis), fromInside.at(rank - axis));
            numbers += fmt::format(" + {} * {}", index[axis], steps[axis]);
        }
    }
    const std::string start = access.offsetBytes == 0 ? "" : fmt::format("{} + ", access.offsetBytes);
    return {symbols, fmt::format("{0} = element {1}, at byte {2}{1} * {3} = {4}", numbers,
                                 offsetOf(access.lattice, index), start, access.element.bytes(),
                                 access.byteOf(index))};
}

} // namespace faltung::layout
