#include "core/generators/shading.h"

namespace faltung {

namespace {

using std::numbers::pi;

/// A wave under a Gaussian that sums to 1.
Field gabor(const GeneratorSpec& spec, int rank) {
    const double sigma = spec["sigma"];
    const double wavenumber = 2 * pi / spec["wavelength"];
    const double angle = spec["angle"];
    const double phase = spec["phase"] * pi / 180;
    const double area = std::pow(sigma * std::sqrt(2 * pi), rank);
    return kernelOf(kernelExtent(rank, 3, gaussianSide(sigma)), [&](const Point& at) {
        return bell(at.radius(), sigma) * std::cos(wavenumber * at.along(angle, rank) + phase) / area;
    });
}

/// A low-pass filter on each axis under a Hamming window, as scipy.signal.firwin designs it.
Field sinc(const GeneratorSpec& spec, int rank) {
    const double cutoff = spec["cutoff"];
    const double side = spec["size"];
    const auto tap = [&](double offset) {
        const double u = 2 * pi * cutoff * offset;
        return offset == 0 ? 1 : std::sin(u) / u * (0.54 + 0.46 * std::cos(2 * pi * offset / (side - 1)));
    };
    return withUnitSum(kernelOf(kernelExtent(rank, 3, side),
                                [&](const Point& at) { return tap(at.z) * tap(at.y) * tap(at.x); }));
}

/// The signal itself, then ever weaker copies along x.
Field echo(const GeneratorSpec& spec, int rank) {
    const double delay = spec["delay"];
    const double decay = spec["decay"];
    return shadeField<double>(kernelExtent(rank, 1, delay * spec["echoes"] + 1), {0, 0, 0},
                              [&](const Point& at, double* out) {
                                  *out = std::fmod(at.x, delay) == 0 ? std::pow(decay, at.x / delay) : 0;
                              });
}

} // namespace

std::vector<Generator> waveKernels() {
    using enum Parameter::Kind;
    return {
        {"gabor",
         "Gabor",
         Role::Kernel,
         {{"sigma", "Sigma", 4, 0.5, 32, Logarithmic},
          {"wavelength", "Wavelength", 9, 2, 128, Logarithmic},
          {"angle", "Angle", 0, -90, 90},
          {"phase", "Phase", 0, -180, 180}},
         gabor},
        {"sinc",
         "Windowed sinc",
         Role::Kernel,
         {{"cutoff", "Cut-off", 0.1, 0.002, 0.5, Logarithmic}, {"size", "Size", 41, 1, 511, Whole}},
         sinc},
        {"echo",
         "Echo",
         Role::Kernel,
         {{"delay", "Delay", 24, 1, 512, Whole},
          {"decay", "Decay", 0.5, -1, 1},
          {"echoes", "Echoes", 3, 1, 16, Whole}},
         echo},
    };
}

} // namespace faltung
