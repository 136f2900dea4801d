#pragma once

#include "core/base/error.h"

#include <array>
#include <string>
#include <string_view>

namespace faltung {

/// Specialise with `static constexpr std::array names{...}`, in the order of the enumerators. The
/// command line, saved files and the window all spell a choice this way.
template <class Enum>
struct NamesOf;

template <class Enum>
std::string nameOf(Enum value) {
    return NamesOf<Enum>::names.at(static_cast<std::size_t>(value));
}

/// Throws InputError, which names `what` and the valid choices.
template <class Enum>
Enum fromName(std::string_view name, std::string_view what) {
    std::string choices;
    for (std::size_t i = 0; i < NamesOf<Enum>::names.size(); ++i) {
        if (name == NamesOf<Enum>::names[i]) {
            return static_cast<Enum>(i);
        }
        choices += (i == 0 ? "" : ", ") + std::string(NamesOf<Enum>::names[i]);
    }
    throw InputError(std::string(what) + " must be one of " + choices + ", not '" + std::string(name) + "'");
}

} // namespace faltung
