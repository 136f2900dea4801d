#include "core/generators/shading.h"

#include <fmt/format.h>

namespace faltung {

namespace {

/// Under convolution the response is positive where the signal rises, as scipy.ndimage.sobel's is.
Field sobel(const GeneratorSpec& spec, int rank) {
    const double fromLast = spec["direction"];
    if (fromLast >= rank) {
        throw InputError(
            fmt::format("direction {} needs more than the signal's {} space axes", fromLast, rank));
    }
    return kernelOf(kernelExtent(rank, 3, 3), [&](const Point& at) {
        double weight = 1;
        int axis = 0;
        for (const double offset : {at.x, at.y, at.z}) {
            weight *= axis == fromLast ? 0 - offset : axis < rank ? 2 - std::abs(offset) : 1;
            ++axis;
        }
        return weight;
    });
}

double laplacianAt(const Point& at, int rank) {
    return at.radius() == 0 ? -2 * rank : at.radius() == 1 ? 1 : 0;
}

Field laplacian(const GeneratorSpec& /*spec*/, int rank) {
    return kernelOf(kernelExtent(rank, 3, 3), [&](const Point& at) { return laplacianAt(at, rank); });
}

Field sharpen(const GeneratorSpec& spec, int rank) {
    const double amount = spec["amount"];
    return kernelOf(kernelExtent(rank, 3, 3), [&](const Point& at) {
        return (at.radius() == 0 ? 1 : 0) - amount * laplacianAt(at, rank);
    });
}

Field differenceOfGaussians(const GeneratorSpec& spec, int rank) {
    const double narrow = spec["sigma"];
    const double wide = narrow * spec["ratio"];
    const Extent extent = kernelExtent(rank, 3, gaussianSide(greater(narrow, wide)));
    const auto blur = [&](double sigma) {
        return withUnitSum(kernelOf(extent, [&](const Point& at) { return bell(at.radius(), sigma); }));
    };
    Field kernel = blur(narrow);
    const std::span<double> values = kernel.values.mutableValues<double>();
    std::ranges::transform(values, blur(wide).values.values<double>(), values.begin(), std::minus{});
    return kernel;
}

} // namespace

std::vector<Generator> detailKernels() {
    using enum Parameter::Kind;
    return {
        {"sobel", "Sobel", Role::Kernel, {{"direction", "Along (0: x)", 0, 0, 2, Whole}}, sobel},
        {"laplacian", "Laplacian", Role::Kernel, {}, laplacian},
        {"dog",
         "Difference of Gaussians",
         Role::Kernel,
         {{"sigma", "Sigma", 2, 0.3, 32, Logarithmic}, {"ratio", "Ratio", 1.6, 1.05, 8, Logarithmic}},
         differenceOfGaussians},
        {"sharpen", "Sharpen", Role::Kernel, {{"amount", "Amount", 1, 0, 5}}, sharpen},
    };
}

} // namespace faltung
