#pragma once

#include "core/base/error.h"
#include "core/base/index.h"

namespace faltung::layout::source {

/// Bounds the work that one text can cause: macros and calls multiply, so its length alone does not.
class Budget {
public:
    void spend(Index steps = 1) {
        m_left -= steps;
        if (m_left < 0) {
            throw InputError("the code takes too many steps to read; paste only the part that uses cuFFT");
        }
    }

    /// Counts one level of recursion for as long as it lives.
    class Level {
    public:
        explicit Level(Budget& budget) : m_budget(budget) {
            budget.spend();
            if (budget.m_depth >= deepest) {
                throw InputError("the code nests brackets, macros or calls too deeply to read");
            }
            ++budget.m_depth;
        }
        ~Level() { --m_budget.m_depth; }
        Level(const Level&) = delete;
        Level& operator=(const Level&) = delete;

    private:
        Budget& m_budget;
    };

private:
    static constexpr int deepest = 200;

    Index m_left = 3'000'000;
    int m_depth = 0;
};

} // namespace faltung::layout::source
