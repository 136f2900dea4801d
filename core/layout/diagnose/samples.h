#pragma once

#include "core/array/array.h"

#include <complex>

namespace faltung::layout::diagnosis {

using Complex = std::complex<double>;

/// Within a factor of √2 of the modulus, far quicker, and safe from overflow.
inline double magnitude(Complex value) {
    return std::abs(value.real()) + std::abs(value.imag());
}

inline bool isFinite(Complex value) {
    return std::isfinite(value.real()) && std::isfinite(value.imag());
}

/// What memory that nobody wrote usually holds.
inline bool isBlank(Complex value) {
    return value == 0.0 || !isFinite(value);
}

/// An array of any type read as complex values on three axes. Further leading axes join the first.
class Samples {
public:
    explicit Samples(Array array);

    const Array& array() const { return m_array; }
    const Index3& size() const { return m_size; }
    Index count() const { return m_array.size(); }
    int rank() const { return std::min(m_array.rank(), 3); }

    Complex operator[](Index offset) const {
        return m_array.isComplex() ? Complex(m_array.at(2 * offset), m_array.at(2 * offset + 1))
                                   : Complex(m_array.at(offset));
    }
    Complex at(const Index3& position) const { return (*this)[m_size.offsetOf(position)]; }
    bool contains(const Index3& position) const;

    /// The greatest finite magnitude.
    double peak() const { return m_peak; }
    /// The mean distance of the finite values from their mean.
    double spread() const { return m_spread; }
    /// The offsets of the few greatest values, the greatest first.
    const std::vector<Index>& strongest() const { return m_strongest; }

private:
    Array m_array;
    Index3 m_size;
    double m_peak = 0;
    double m_spread = 0;
    std::vector<Index> m_strongest;
};

/// A float64 array of the shape and domain whose element i is `valueAt(i)`.
template <class Function>
Array tabulate(const Shape& shape, Domain domain, const Function& valueAt) {
    Array array = Array::uninitialized(shape, Precision::Float64, domain);
    const auto values = array.mutableValues<double>();
    for (Index i = 0; i < array.size(); ++i) {
        const Complex value = valueAt(i);
        if (domain == Domain::Complex) {
            values[2 * i] = value.real();
            values[2 * i + 1] = value.imag();
        } else {
            values[i] = value.real();
        }
    }
    return array;
}

/// The same bytes as a flat array of another type. Bytes that make no whole element are left out.
Array reinterpreted(const Array& array, Precision precision, Domain domain);

/// The last `rank` entries.
inline Shape lastAxes(const Index3& index, int rank) {
    return {index.at + 3 - rank, index.at + 3};
}

/// Such as "(1, 3)", or "3" at rank 1.
std::string formatPosition(const Index3& position, int rank);

} // namespace faltung::layout::diagnosis
