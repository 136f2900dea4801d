#include "core/generators/shading.h"

namespace faltung {

namespace {

Field box(const GeneratorSpec& spec, int rank) {
    return withUnitSum(kernelOf(kernelExtent(rank, 3, spec["size"]), [](const Point&) { return 1; }));
}

Field gaussian(const GeneratorSpec& spec, int rank) {
    const double sigma = spec["sigma"];
    const double side = spec["size"] > 0 ? spec["size"] : gaussianSide(sigma);
    return withUnitSum(
        kernelOf(kernelExtent(rank, 3, side), [&](const Point& at) { return bell(at.radius(), sigma); }));
}

Field disk(const GeneratorSpec& spec, int rank) {
    const double radius = spec["radius"];
    return withUnitSum(kernelOf(kernelExtent(rank, 3, 2 * std::ceil(radius - 0.5) + 1),
                                [&](const Point& at) { return coverage(radius - at.radius()); }));
}

Field motion(const GeneratorSpec& spec, int rank) {
    const double reach = spec["length"] / 2;
    const double angle = spec["angle"];
    return withUnitSum(kernelOf(kernelExtent(rank, 2, 2 * std::ceil(reach - 0.5) + 1), [&](const Point& at) {
        const double aside = rank == 1 ? 0 : std::abs(at.along(angle + 90, rank));
        return coverage(reach - std::abs(at.along(angle, rank))) * coverage(0.5 - aside);
    }));
}

/// Windows lacks POSIX's function, and macOS the standard's.
double besselJ1(double x) {
#ifdef _WIN32
    return std::cyl_bessel_j(1, x);
#else
    return j1(x);
#endif
}

/// The image of a point through a round aperture. `radius` is that of the first dark ring.
Field airy(const GeneratorSpec& spec, int rank) {
    constexpr double firstZero = 3.8317059702075125;
    const double radius = spec["radius"];
    return withUnitSum(kernelOf(kernelExtent(rank, 3, 2 * std::ceil(4 * radius) + 1), [&](const Point& at) {
        const double u = firstZero * at.radius() / radius;
        return u == 0 ? 1 : std::pow(2 * besselJ1(u) / u, 2);
    }));
}

} // namespace

std::vector<Generator> blurKernels() {
    using enum Parameter::Kind;
    return {
        {"box", "Box", Role::Kernel, {{"size", "Size", 9, 1, 127, Whole}}, box},
        {"gaussian",
         "Gaussian",
         Role::Kernel,
         {{"sigma", "Sigma", 3, 0.3, 64, Logarithmic}, {"size", "Size (0: fit)", 0, 0, 255, Whole}},
         gaussian},
        {"disk", "Disk", Role::Kernel, {{"radius", "Radius", 6, 0.5, 64, Logarithmic}}, disk},
        {"motion",
         "Motion",
         Role::Kernel,
         {{"length", "Length", 21, 1, 255, Logarithmic}, {"angle", "Angle", 30, -90, 90}},
         motion},
        {"airy", "Airy", Role::Kernel, {{"radius", "Radius", 4, 1, 32, Logarithmic}}, airy},
    };
}

} // namespace faltung
