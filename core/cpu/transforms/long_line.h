#pragma once

#include "core/cpu/transforms/columns.h"

#include <numbers>

namespace faltung {

/// A real transform of one long axis, from FFTW's transforms of about its square root, which fit the cache
/// and take no time to plan.
///
/// Pairs of samples are read as complex points, and those as a matrix. Its columns are transformed, turned
/// by twiddle factors and laid down as rows; transforming the columns of that leaves the points' spectrum in
/// order. One last pass parts the spectra of the even and the odd samples. The inverse goes back the same
/// way.
template <class T>
class LongLine {
public:
    static bool suits(const Index3& size) {
        const Index length = size[2];
        return size.volume() == length && length >= 1 << 18 && length % 2 == 0 && rowsOf(length / 2) >= 64 &&
               length / 2 / rowsOf(length / 2) <= 1 << 16;
    }

    explicit LongLine(const PlanKey& key)
        : m_key(key), m_points(key.size[2] / 2), m_rows(rowsOf(m_points)), m_width(m_points / m_rows),
          m_first(m_rows, key.isForward), m_second(m_width, key.isForward) {
        const double step = (key.isForward ? -1 : 1) * std::numbers::pi / static_cast<double>(m_points);
        const auto rootOf = [&](Index power) {
            const double angle = step * static_cast<double>(power);
            return Complex<T>{static_cast<T>(std::cos(angle)), static_cast<T>(std::sin(angle))};
        };
        for (Index power = 0; power < 1 << fineBits; ++power) {
            m_fine.push_back(rootOf(power));
        }
        for (Index power = 0; power < 2 * m_points; power += 1 << fineBits) {
            m_coarse.push_back(rootOf(power));
        }
    }

    void run(T* real, Complex<T>* half) const {
        for (Index plane = 0; plane < m_key.planes; ++plane) {
            Complex<T>* points = reinterpret_cast<Complex<T>*>(real) + plane * m_points;
            Complex<T>* bins = half + plane * (m_points + 1);
            m_key.isForward ? forward(points, bins) : inverse(bins, points);
        }
    }

private:
    static constexpr int fineBits = 10;

    /// The largest divisor up to the square root.
    static Index rowsOf(Index points) {
        auto rows = static_cast<Index>(std::sqrt(points));
        while (points % rows != 0) {
            --rows;
        }
        return rows;
    }

    /// A power of the real transform's root of unity, up to its length.
    Complex<T> root(Index power) const {
        return m_coarse[power >> fineBits] * m_fine[power & ((1 << fineBits) - 1)];
    }

    void turn(Index column, const Complex<T>* from, Complex<T>* to) const {
        for (Index row = 0; row < m_rows; ++row) {
            to[row] = from[row] * root(2 * row * column);
        }
    }

    void forward(Complex<T>* points, Complex<T>* bins) const {
        m_first.runFrom(points, m_width, [&](Index column, const Complex<T>* line) {
            turn(column, line, bins + column * m_rows);
        });
        m_second.run(bins, 1, m_rows);
        bins[m_points] = bins[0];
        untangle(bins);
    }

    void inverse(Complex<T>* bins, Complex<T>* points) const {
        bins[0].im = bins[m_points].im = 0;
        untangle(bins);
        m_second.run(bins, 1, m_rows);
        m_first.runInto(points, m_width,
                        [&](Index column, Complex<T>* line) { turn(column, bins + column * m_rows, line); });
    }

    /// Between the points' spectrum and the samples', either way.
    void untangle(Complex<T>* bins) const {
        const T scale = m_key.isForward ? 0.5 : 1;
        const T quarterTurn = m_key.isForward ? -scale : scale;
        parallelFor(m_points / 2 + 1, 1 << 14, [&](Index begin, Index end) {
            for (Index bin = begin; bin < end; ++bin) {
                const Complex<T> a = bins[bin];
                const Complex<T> b = bins[m_points - bin];
                const Complex<T> even = Complex<T>{a.re + b.re, a.im - b.im} * scale;
                const Complex<T> odd = Complex<T>{-(a.im + b.im), a.re - b.re} * quarterTurn * root(bin);
                bins[bin] = {even.re + odd.re, even.im + odd.im};
                bins[m_points - bin] = {even.re - odd.re, odd.im - even.im};
            }
        });
    }

    PlanKey m_key;
    Index m_points;
    Index m_rows;
    Index m_width;
    Columns<T> m_first;
    Columns<T> m_second;
    std::vector<Complex<T>> m_fine;
    std::vector<Complex<T>> m_coarse;
};

} // namespace faltung
