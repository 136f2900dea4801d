#include "core/engine/plans/dense_execution.h"

#include <cstring>

namespace faltung {

std::complex<double> loadElement(const std::byte* address, ElementType element) {
    return withScalar(element.precision, [&]<class T>(T) {
        T parts[2] = {0, 0};
        std::memcpy(parts, address, element.bytes());
        return std::complex<double>(parts[0], parts[1]);
    });
}

void storeElement(std::byte* address, ElementType element, std::complex<double> value) {
    withScalar(element.precision, [&]<class T>(T) {
        const T parts[2] = {static_cast<T>(value.real()), static_cast<T>(value.imag())};
        std::memcpy(address, parts, element.bytes());
    });
}

void forEachElement(const Lattice& lattice, const std::function<void(Index, Index)>& visit) {
    const Index count = elementCount(lattice.counts);
    Shape index(lattice.counts.size(), 0);
    Index offset = 0;
    for (Index position = 0; position < count; ++position) {
        visit(position, offset);
        for (std::size_t axis = index.size(); axis-- > 0;) {
            offset += lattice.steps[axis];
            if (++index[axis] < lattice.counts[axis]) {
                break;
            }
            offset -= lattice.steps[axis] * index[axis];
            index[axis] = 0;
        }
    }
}

Array gather(const std::byte* start, ElementType element, const Lattice& lattice) {
    Array values = Array::uninitialized(lattice.counts, Precision::Float64, element.domain);
    const ElementType dense{Precision::Float64, element.domain};
    auto* target = static_cast<std::byte*>(values.mutableData());
    forEachElement(lattice, [&](Index position, Index offset) {
        storeElement(target + position * dense.bytes(), dense,
                     loadElement(start + offset * element.bytes(), element));
    });
    return values;
}

void scatter(const Array& values, std::byte* start, ElementType element, const Lattice& lattice) {
    const ElementType dense{values.precision(), values.domain()};
    const auto* source = static_cast<const std::byte*>(values.data());
    forEachElement(lattice, [&](Index position, Index offset) {
        storeElement(start + offset * element.bytes(), element,
                     loadElement(source + position * dense.bytes(), dense));
    });
}

void executeDensely(const FftPlan& plan, PlanOperand input, PlanOperand output,
                    const DenseTransform& transform) {
    const Index alignment = 2 * bytesOf(plan.precision());
    if (plan.isRefused() || input.offsetBytes % alignment != 0 || output.offsetBytes % alignment != 0) {
        throw PlanRefused("CUFFT_INVALID_VALUE");
    }
    const std::byte* from = input.memory.data() + input.offsetBytes;
    std::byte* to = output.memory.data() + output.offsetBytes;
    const Lattice written = latticeOf(plan, Side::Output, from == to);
    const ElementType element = plan.elementOn(Side::Output);

    Array values = gather(from, plan.elementOn(Side::Input), latticeOf(plan, Side::Input, from == to));
    Array result = Array::uninitialized(written.counts, Precision::Float64, element.domain);
    transform({atPrecision(plan.type, Precision::Float64), plan.n, plan.batch}, values, result);
    scatter(result, to, element, written);
}

} // namespace faltung
