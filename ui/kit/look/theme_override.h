#pragma once

#include "ui/kit/look/theme.h"

namespace faltung {

/// While it lives, `theme()` gives other colours, for painting into a file. No widget hears of it, so the
/// event loop must not run meanwhile.
class ThemeOverride {
public:
    explicit ThemeOverride(const Theme& chosen);
    ~ThemeOverride();
    ThemeOverride(const ThemeOverride&) = delete;
    ThemeOverride& operator=(const ThemeOverride&) = delete;

private:
    Theme m_before;
};

} // namespace faltung
