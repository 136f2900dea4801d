#pragma once

// How a thread of the card reads its samples of a block and writes its results. Indices have 32 bits, and
// nothing divides per sample: addressing would otherwise cost more than the transform.

#include "core/engine/blocks/blocking.h"
#include "core/engine/blocks/butterfly.h"

namespace faltung::card {

/// Divides numbers that are not negative, by multiplying.
class Divisor {
public:
    Divisor() = default;
    explicit Divisor(Index value) : m_value(static_cast<int>(value)) {
        while (Index{1} << m_shift < value) {
            ++m_shift;
        }
        m_factor = static_cast<unsigned>((((Index{1} << m_shift) - value) << 32) / value + 1);
    }

    FALTUNG_HD int value() const { return m_value; }

    /// Leaves the quotient in `number`.
    FALTUNG_HD int takeRemainder(int& number) const {
        const auto whole = static_cast<unsigned>(number);
        number = static_cast<int>((static_cast<unsigned>(std::uint64_t{whole} * m_factor >> 32) + whole) >>
                                  m_shift);
        return static_cast<int>(whole) - number * m_value;
    }

private:
    int m_value = 1;
    int m_shift = 0;
    unsigned m_factor = 0;
};

/// The border rule beyond one end, where it is still a straight line: up to one length away.
struct Ramp {
    int base = 0;
    int slope = 0;
};

struct Axis {
    Divisor size;
    Divisor count;
    int step = 1;
    int before = 0;
    int end = 1;
    int inputLength = 1;
    int inputStride = 0;
    int outputLength = 1;
    int outputStride = 0;
    Ramp below;
    Ramp above;

    FALTUNG_HD bool holds(int index) const {
        return static_cast<unsigned>(index) < static_cast<unsigned>(inputLength);
    }

    /// The input sample that stands at `index`, or one that the input does not hold.
    FALTUNG_HD int continued(int index) const {
        if (index < 0) {
            return below.base + below.slope * index;
        }
        return index < inputLength ? index : index < end ? above.base + above.slope * index : -1;
    }
};

/// A position. The slowest axis of any rank is z, and the fastest of ranks 2 and 3 is x.
struct Place {
    int z = 0;
    int y = 0;
    int x = 0;
};

/// One block of one frame and channel.
struct Job {
    Place origin;
    int channel = 0;
    int frame = 0;
};

/// A Blocking as the kernels read it. Each thread owns samples that lie `spacing` apart in the flat block.
struct BlockLayout {
    BlockLayout() = default;
    BlockLayout(const Blocking& blocking, Index spacing);

    /// Whether the indices fit, and the border stays within its ramps.
    static bool canHold(const Blocking& blocking);

    FALTUNG_HD Job jobAt(int number) const {
        Job job;
        job.channel = channels.takeRemainder(number);
        job.origin.x = x.count.takeRemainder(number) * x.step;
        job.origin.y = y.count.takeRemainder(number) * y.step;
        job.origin.z = z.count.takeRemainder(number) * z.step;
        job.frame = number;
        return job;
    }

    FALTUNG_HD Place placeOf(int sample) const {
        Place place;
        place.x = x.size.takeRemainder(sample);
        place.y = y.size.takeRemainder(sample);
        place.z = sample;
        return place;
    }

    template <bool hasY>
    FALTUNG_HD void advance(Place& place) const {
        place.x += stride.x;
        place.z += stride.z;
        int carry = place.x >= x.size.value() ? 1 : 0;
        place.x -= carry * x.size.value();
        if constexpr (hasY) {
            place.y += stride.y + carry;
            carry = place.y >= y.size.value() ? 1 : 0;
            place.y -= carry * y.size.value();
        }
        place.z += carry;
    }

    /// Whether a thread's samples differ in z alone.
    FALTUNG_HD bool isStraight() const { return stride.x == 0 && stride.y == 0; }

    Axis z;
    Axis y;
    Axis x;
    Place stride;
    Divisor channels;
    /// 0 where one input channel feeds all.
    int inputChannelStride = 0;
    int inputFrameStride = 0;
    int outputFrameStride = 0;
    bool hasBorder = false;
    bool hasY = false;
};

/// A thread's `n` points as the 2n samples that they are: first the real parts, then the imaginary ones.
template <int n, class T>
FALTUNG_HD T& sampleOf(Complex<T> (&points)[n], int m) {
    return m < n ? points[m].re : points[m - n].im;
}

template <class T>
struct BlockAccess {
    BlockLayout layout;
    const T* input = nullptr;
    T* output = nullptr;
    /// Set to 1 on meeting a gap.
    int* gapFlag = nullptr;

    /// Reads the points that start at `first`, with zeros for gaps.
    template <bool isAlwaysStraight, int n>
    FALTUNG_HD void read(const Job& job, int first, Complex<T> (&points)[n]) const {
        const T* plane =
            input + (job.frame * layout.inputFrameStride + job.channel * layout.inputChannelStride);
        const Place corner{job.origin.z - layout.z.before, job.origin.y - layout.y.before,
                           job.origin.x - layout.x.before};
        const Place place = layout.placeOf(first);
        if (isAlwaysStraight || layout.isStraight()) {
            readStraight(plane, {corner.z + place.z, corner.y + place.y, corner.x + place.x}, points);
        } else if (layout.hasBorder) {
            layout.hasY ? readWinding<true, true>(plane, corner, place, points)
                        : readWinding<true, false>(plane, corner, place, points);
        } else {
            layout.hasY ? readWinding<false, true>(plane, corner, place, points)
                        : readWinding<false, false>(plane, corner, place, points);
        }
        clearGaps(points);
    }

    /// Writes those of the points that are outputs.
    template <bool isAlwaysStraight, int n>
    FALTUNG_HD void write(const Job& job, int first, Complex<T> (&points)[n]) const {
        T* corner = output + (job.frame * layout.outputFrameStride + job.channel + outputOffset(job.origin));
        const Place kept{lesser(layout.z.step, layout.z.outputLength - job.origin.z),
                         lesser(layout.y.step, layout.y.outputLength - job.origin.y),
                         lesser(layout.x.step, layout.x.outputLength - job.origin.x)};
        const Place place = layout.placeOf(first);
        if (isAlwaysStraight || layout.isStraight()) {
            writeStraight(corner, kept, place, points);
        } else if (layout.hasY) {
            writeWinding<true>(corner, kept, place, points);
        } else {
            writeWinding<false>(corner, kept, place, points);
        }
    }

private:
    FALTUNG_HD int outputOffset(const Place& at) const {
        return at.z * layout.z.outputStride + at.y * layout.y.outputStride + at.x * layout.x.outputStride;
    }

    template <int n>
    FALTUNG_HD void readStraight(const T* plane, const Place& at, Complex<T> (&points)[n]) const {
        const int y = layout.y.continued(at.y);
        const int x = layout.x.continued(at.x);
        const bool isHeld = layout.y.holds(y) && layout.x.holds(x);
        const T* line = plane + (isHeld ? y * layout.y.inputStride + x * layout.x.inputStride : 0);
        if (at.z >= 0 && layout.z.holds(at.z + (2 * n - 1) * layout.stride.z)) {
            const T* start = line + at.z * layout.z.inputStride;
            const int jump = layout.stride.z * layout.z.inputStride;
            FALTUNG_UNROLL
            for (int m = 0; m < 2 * n; ++m) {
                sampleOf(points, m) = isHeld ? start[Index{m} * jump] : T{0};
            }
            return;
        }
        FALTUNG_UNROLL
        for (int m = 0; m < 2 * n; ++m) {
            const int z = layout.z.continued(at.z + m * layout.stride.z);
            sampleOf(points, m) = isHeld && layout.z.holds(z) ? line[z * layout.z.inputStride] : T{0};
        }
    }

    template <bool hasBorder, bool hasY, int n>
    FALTUNG_HD void readWinding(const T* plane, const Place& corner, Place place,
                                Complex<T> (&points)[n]) const {
        FALTUNG_UNROLL
        for (int m = 0; m < 2 * n; ++m) {
            Place at{corner.z + place.z, hasY ? corner.y + place.y : 0, corner.x + place.x};
            if constexpr (hasBorder) {
                at = {layout.z.continued(at.z), hasY ? layout.y.continued(at.y) : 0,
                      layout.x.continued(at.x)};
            }
            const bool isHeld =
                layout.z.holds(at.z) && (!hasY || layout.y.holds(at.y)) && layout.x.holds(at.x);
            sampleOf(points, m) = isHeld ? plane[at.z * layout.z.inputStride + at.y * layout.y.inputStride +
                                                 at.x * layout.x.inputStride]
                                         : T{0};
            layout.advance<hasY>(place);
        }
    }

    template <int n>
    FALTUNG_HD void writeStraight(T* corner, const Place& kept, const Place& at,
                                  Complex<T> (&points)[n]) const {
        if (at.z >= kept.z || at.y >= kept.y || at.x >= kept.x) {
            return;
        }
        T* start = corner + outputOffset(at);
        const Index jump = Index{layout.stride.z} * layout.z.outputStride;
        const int count = (kept.z - at.z - 1) / layout.stride.z + 1;
        FALTUNG_UNROLL
        for (int m = 0; m < 2 * n; ++m) {
            if (m < count) {
                start[m * jump] = sampleOf(points, m);
            }
        }
    }

    template <bool hasY, int n>
    FALTUNG_HD void writeWinding(T* corner, const Place& kept, Place at, Complex<T> (&points)[n]) const {
        FALTUNG_UNROLL
        for (int m = 0; m < 2 * n; ++m) {
            if (at.z < kept.z && (!hasY || at.y < kept.y) && at.x < kept.x) {
                corner[outputOffset({at.z, hasY ? at.y : 0, at.x})] = sampleOf(points, m);
            }
            layout.advance<hasY>(at);
        }
    }

    /// A sum is finite only if all its terms are, which spares testing each.
    template <int n>
    FALTUNG_HD void clearGaps(Complex<T> (&points)[n]) const {
        Complex<T> sum = points[0];
        FALTUNG_UNROLL
        for (int m = 1; m < n; ++m) {
            sum = fft::plus(sum, points[m]);
        }
        if (isGap(sum.re + sum.im)) {
            *gapFlag = 1;
            FALTUNG_UNROLL
            for (int m = 0; m < 2 * n; ++m) {
                sampleOf(points, m) = isGap(sampleOf(points, m)) ? T{0} : sampleOf(points, m);
            }
        }
    }
};

} // namespace faltung::card
