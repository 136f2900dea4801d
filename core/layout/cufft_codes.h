#pragma once

#include "core/layout/setup.h"

/// cuFFT's own names and numbers, for reading source text and traces where there is no cufft.h.
namespace faltung::layout {

/// From the value of a cufftType.
inline std::optional<TransformType> typeFromCode(Index code) {
    constexpr std::array<Index, 6> codes{0x2a, 0x2c, 0x29, 0x6a, 0x6c, 0x69};
    const auto found = std::ranges::find(codes, code);
    return found == codes.end() ? std::nullopt
                                : std::optional(static_cast<TransformType>(found - codes.begin()));
}

/// From the two cudaDataType values of cufftXtMakePlanMany. None for half precision.
inline std::optional<TransformType> typeFromDataTypes(Index input, Index output) {
    constexpr std::array<std::pair<Index, Index>, 6> pairs{{{0, 4}, {4, 0}, {4, 4}, {1, 5}, {5, 1}, {5, 5}}};
    const auto found = std::ranges::find(pairs, std::pair(input, output));
    return found == pairs.end() ? std::nullopt
                                : std::optional(static_cast<TransformType>(found - pairs.begin()));
}

/// From a cufftType alone, or from two cudaDataType values.
inline std::optional<TransformType> typeFromCodes(const Shape& codes) {
    if (codes.size() == 2) {
        return typeFromDataTypes(codes[0], codes[1]);
    }
    return codes.size() == 1 ? typeFromCode(codes[0]) : std::nullopt;
}

/// The planner that a function such as cufftMakePlanMany64 is a form of.
inline std::optional<Planner> plannerNamed(std::string_view function) {
    constexpr std::array<std::string_view, 4> forms{"Plan1d", "Plan2d", "Plan3d", "PlanMany"};
    const auto found = std::ranges::find_if(forms, [function](std::string_view form) {
        return function.starts_with("cufft") && function.find(form) != std::string_view::npos;
    });
    return found == forms.end() ? std::nullopt : std::optional(static_cast<Planner>(found - forms.begin()));
}

} // namespace faltung::layout
