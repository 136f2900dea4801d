#pragma once

#include "core/base/index.h"
#include "core/base/names.h"

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace faltung {

/// Slowest axis first.
using Shape = std::vector<Index>;

enum class Precision { Float32, Float64 };
enum class Domain { Real, Complex };

template <>
struct NamesOf<Precision> {
    static constexpr std::array names{"f32", "f64"};
};

template <class T>
constexpr Precision precisionOf = sizeof(T) == sizeof(float) ? Precision::Float32 : Precision::Float64;

constexpr Index bytesOf(Precision precision) {
    return precision == Precision::Float32 ? 4 : 8;
}

/// Calls `function` with a float or a double, so that a generic lambda learns the type.
template <class Function>
decltype(auto) withScalar(Precision precision, Function&& function) {
    if (precision == Precision::Float32) {
        return function(float{});
    }
    return function(double{});
}

/// Throws InputError for a negative size, or a count too large for any machine.
Index elementCount(const Shape& shape);

/// Such as "480×640".
std::string formatShape(const Shape& shape);

/// A dense row-major array on the host. Copies share their memory until one is written to, so an
/// array is cheap to hand to another thread.
class Array {
public:
    Array() = default;
    /// Wraps memory that `storage` keeps alive.
    Array(Shape shape, Precision precision, Domain domain, std::shared_ptr<void> storage);

    static Array uninitialized(Shape shape, Precision precision, Domain domain = Domain::Real);
    static Array zeros(Shape shape, Precision precision, Domain domain = Domain::Real);
    static Array of(Shape shape, const std::vector<double>& values, Precision precision = Precision::Float64);

    bool isNull() const { return !m_storage; }
    const Shape& shape() const { return m_shape; }
    int rank() const { return static_cast<int>(m_shape.size()); }
    Precision precision() const { return m_precision; }
    Domain domain() const { return m_domain; }
    bool isComplex() const { return m_domain == Domain::Complex; }
    /// Elements; a complex value counts once.
    Index size() const { return m_size; }
    Index scalarCount() const { return isComplex() ? 2 * m_size : m_size; }
    Index bytes() const { return scalarCount() * bytesOf(m_precision); }

    const void* data() const { return m_storage.get(); }
    /// Copies the memory first if it is shared.
    void* mutableData();

    /// The scalars; complex values are interleaved. T must match the precision.
    template <class T>
    std::span<const T> values() const {
        requirePrecision(precisionOf<T>);
        return {static_cast<const T*>(data()), static_cast<std::size_t>(scalarCount())};
    }

    template <class T>
    std::span<T> mutableValues() {
        requirePrecision(precisionOf<T>);
        return {static_cast<T*>(mutableData()), static_cast<std::size_t>(scalarCount())};
    }

    /// The scalar at a flat offset, at either precision.
    double at(Index offset) const {
        return m_precision == Precision::Float32 ? static_cast<const float*>(data())[offset]
                                                 : static_cast<const double*>(data())[offset];
    }

    std::vector<double> toVector() const;
    Array converted(Precision precision) const;
    Array reshaped(Shape shape) const;
    /// Axis i of the result is axis order[i] of this array.
    Array transposed(const std::vector<int>& order) const;
    /// The elements from `first` on, as an array of `shape` that shares this memory.
    Array part(Index first, Shape shape) const;

private:
    void requirePrecision(Precision precision) const;

    Shape m_shape;
    Index m_size = 0;
    Precision m_precision = Precision::Float32;
    Domain m_domain = Domain::Real;
    std::shared_ptr<void> m_storage;
};

} // namespace faltung
