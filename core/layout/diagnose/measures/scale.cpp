#include "core/layout/diagnose/measures/scale.h"

#include <fmt/format.h>

namespace faltung::layout::diagnosis {

namespace {

/// No sensible program pads an axis to more than this many times its length.
constexpr Index greatestPadding = 4;

/// The real sizes of all the transforms that can give an array of this shape, the whole one first.
std::vector<Shape> transformSizes(const Samples& expected) {
    const Shape& shape = expected.array().shape();
    std::vector<Shape> sizes;
    for (Index length = std::ssize(shape); length > 0; --length) {
        for (Index first = std::ssize(shape) - length; first >= 0; --first) {
            sizes.emplace_back(shape.begin() + first, shape.begin() + first + length);
            if (expected.array().isComplex() && first + length == std::ssize(shape)) {
                Shape real = sizes.back();
                for (const Index odd : {0, 1}) {
                    real.back() = 2 * (shape.back() - 1) + odd;
                    sizes.push_back(real);
                }
            }
        }
    }
    return sizes;
}

std::string describeSize(const Shape& size) {
    return size.size() == 1 ? formatShape(size)
                            : fmt::format("{} = {}", elementCount(size), formatShape(size));
}

void addMisplacedScales(const Shape& size, std::vector<KnownScale>& scales) {
    const Index count = elementCount(size);
    const auto n = static_cast<double>(count);
    const std::string name = describeSize(size);
    const Index bins = count / size.back() * (size.back() / 2 + 1);
    scales.push_back({1 / n, fmt::format("1/N, where N is {}: it was divided once too often", name),
                      fmt::format("Remove one division by {}.", count)});
    scales.push_back({n * n, fmt::format("N², where N is {}: it was multiplied by N, not divided", name),
                      fmt::format("Divide by {} after each round trip.", count)});
    scales.push_back({std::sqrt(n), fmt::format("√N, where N is {}: one 1/√N is missing", name),
                      fmt::format("Divide by {} in all, or by its root in each direction.", count)});
    scales.push_back({1 / std::sqrt(n), fmt::format("1/√N, where N is {}: one 1/√N too many", name),
                      fmt::format("Leave the forward transforms unscaled, and divide by {} once.", count)});
    scales.push_back({n / static_cast<double>(bins),
                      fmt::format("{}/{}: it was divided by the number of bins", count, bins),
                      fmt::format("Divide by the real size, {}.", name)});
}

bool isSmooth(Index number) {
    for (const Index prime : {2, 3, 5, 7}) {
        while (number % prime == 0) {
            number /= prime;
        }
    }
    return number == 1;
}

/// Whether `product` splits into one padded length for each axis from `axis` on.
bool isPaddedVolume(Index product, const Index3& size, int axis) {
    const Index longest = size[axis] == 1 ? 1 : greatestPadding * size[axis];
    if (axis == 2) {
        return product >= size[axis] && product <= longest;
    }
    for (Index length = size[axis]; length <= longest; ++length) {
        if (product % length == 0 && isPaddedVolume(product / length, size, axis + 1)) {
            return true;
        }
    }
    return false;
}

} // namespace

KnownScale unnormalised(const Shape& size) {
    return {
        static_cast<double>(elementCount(size)),
        fmt::format("{}, the size of the transform: cuFFT does not normalise", describeSize(size)),
        fmt::format("Divide by {} once, in the product or after the inverse transform.", elementCount(size))};
}

std::vector<KnownScale> knownScales(const Samples& expected) {
    std::vector<Shape> sizes = transformSizes(expected);
    std::erase_if(sizes, [](const Shape& size) { return elementCount(size) < 2; });
    std::vector<KnownScale> scales;
    std::ranges::transform(sizes, std::back_inserter(scales), unnormalised);
    for (const Shape& size : sizes) {
        // The root or the reciprocal of one short axis would turn up by chance.
        if (std::ssize(size) >= expected.rank()) {
            addMisplacedScales(size, scales);
        }
    }
    return scales;
}

std::optional<KnownScale> paddedScale(double factor, const Samples& expected) {
    // Rounding blurs a factor by this much, so that a large one is always near some whole number. Only
    // the lengths that FFTs favour are still rare enough there to mean something.
    constexpr double blur = 1e-6;
    constexpr double greatestTellingWhole = 2e4;
    if (factor < 2 || factor >= 1e12) {
        return std::nullopt;
    }
    for (auto whole = static_cast<Index>(std::ceil(factor * (1 - blur)));
         static_cast<double>(whole) <= factor * (1 + blur); ++whole) {
        if ((factor < greatestTellingWhole || isSmooth(whole)) && isPaddedVolume(whole, expected.size(), 0)) {
            KnownScale scale = unnormalised({whole});
            scale.description = fmt::format("{}, the size of a transform that {} was padded to: cuFFT does "
                                            "not normalise",
                                            whole, formatShape(expected.array().shape()));
            return scale;
        }
    }
    return std::nullopt;
}

Finding scaleFinding(const KnownScale& scale) {
    return {.kind = "missing-scale",
            .message = fmt::format("The values are the right ones times {}.", scale.description),
            .fix = scale.fix};
}

} // namespace faltung::layout::diagnosis
