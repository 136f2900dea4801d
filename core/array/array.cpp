#include "core/array/array.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"

#include <cstring>
#include <fmt/ranges.h>

namespace faltung {

namespace {

constexpr Index copyGrain = 1 << 18;

template <class From, class To>
void copyScalars(const From* from, To* to, Index count) {
    parallelFor(count, copyGrain,
                [&](Index begin, Index end) { std::copy(from + begin, from + end, to + begin); });
}

} // namespace

Index elementCount(const Shape& shape) {
    constexpr Index limit = Index{1} << 56;
    Index count = 1;
    for (const Index size : shape) {
        if (size < 0 || (size > 0 && count > limit / size)) {
            throw InputError(fmt::format("no array can have the shape {}", formatShape(shape)));
        }
        count *= size;
    }
    return count;
}

std::string formatShape(const Shape& shape) {
    return fmt::format("{}", fmt::join(shape, "×"));
}

Array::Array(Shape shape, Precision precision, Domain domain, std::shared_ptr<void> storage)
    : m_shape(std::move(shape)), m_size(elementCount(m_shape)), m_precision(precision), m_domain(domain),
      m_storage(std::move(storage)) {}

Array Array::uninitialized(Shape shape, Precision precision, Domain domain) {
    Array array(std::move(shape), precision, domain, nullptr);
    array.m_storage = allocateHost(array.bytes());
    return array;
}

Array Array::zeros(Shape shape, Precision precision, Domain domain) {
    Array array = uninitialized(std::move(shape), precision, domain);
    std::memset(array.mutableData(), 0, array.bytes());
    return array;
}

Array Array::of(Shape shape, const std::vector<double>& values, Precision precision) {
    Array array = uninitialized({std::ssize(values)}, Precision::Float64);
    std::ranges::copy(values, array.mutableValues<double>().begin());
    return array.reshaped(std::move(shape)).converted(precision);
}

void* Array::mutableData() {
    if (m_storage.use_count() > 1) {
        auto own = allocateHost(bytes());
        copyScalars(static_cast<const char*>(data()), static_cast<char*>(own.get()), bytes());
        m_storage = std::move(own);
    }
    return m_storage.get();
}

std::vector<double> Array::toVector() const {
    return withScalar(
        m_precision, [&]<class T>(T) { return std::vector<double>(values<T>().begin(), values<T>().end()); });
}

Array Array::converted(Precision precision) const {
    if (precision == m_precision) {
        return *this;
    }
    Array result = uninitialized(m_shape, precision, m_domain);
    if (precision == Precision::Float32) {
        copyScalars(values<double>().data(), result.mutableValues<float>().data(), scalarCount());
    } else {
        copyScalars(values<float>().data(), result.mutableValues<double>().data(), scalarCount());
    }
    return result;
}

Array Array::reshaped(Shape shape) const {
    if (elementCount(shape) != m_size) {
        throw Error(fmt::format("cannot reshape {} to {}", formatShape(m_shape), formatShape(shape)));
    }
    return {std::move(shape), m_precision, m_domain, m_storage};
}

Array Array::transposed(const std::vector<int>& order) const {
    if (std::ranges::is_sorted(order)) {
        return *this;
    }
    const Index width = isComplex() ? 2 : 1;
    Shape shape;
    Shape strides;
    for (const int axis : order) {
        shape.push_back(m_shape.at(axis));
        strides.push_back(width * elementCount(Shape(m_shape.begin() + axis + 1, m_shape.end())));
    }
    Array result = uninitialized(shape, m_precision, m_domain);
    const Index length = greater<Index>(shape.back(), 1);
    withScalar(m_precision, [&]<class T>(T) {
        const T* from = values<T>().data();
        T* to = result.mutableValues<T>().data();
        parallelFor(m_size / length, divideUp(copyGrain, length), [&](Index begin, Index end) {
            for (Index row = begin; row < end; ++row) {
                Index source = 0;
                for (Index axis = rank() - 2, rest = row; axis >= 0; rest /= shape[axis--]) {
                    source += rest % shape[axis] * strides[axis];
                }
                for (Index i = 0; i < length; ++i) {
                    for (Index part = 0; part < width; ++part) {
                        to[(row * length + i) * width + part] = from[source + i * strides.back() + part];
                    }
                }
            }
        });
    });
    return result;
}

Array Array::part(Index first, Shape shape) const {
    if (first < 0 || first + elementCount(shape) > m_size) {
        throw Error("part of an array lies outside it");
    }
    char* start = static_cast<char*>(m_storage.get()) + first * bytesOf(m_precision) * (isComplex() ? 2 : 1);
    return {std::move(shape), m_precision, m_domain, std::shared_ptr<void>(m_storage, start)};
}

void Array::requirePrecision(Precision precision) const {
    if (precision != m_precision) {
        throw Error("an array was read at the wrong precision");
    }
}

} // namespace faltung
