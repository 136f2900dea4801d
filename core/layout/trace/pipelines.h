#pragma once

#include "core/layout/trace/trace.h"

namespace faltung::layout::trace {

/// Calls that work on data of one size, such as the three transforms of a convolution. Each is checked
/// as a set-up of its own.
struct Pipeline {
    /// Places in `Trace::calls`. Each of these has a plan.
    std::vector<std::size_t> calls;
};

/// What a trace cannot know and the user can. Whatever is empty stays unchecked.
struct Intent {
    /// Of one signal, in memory order.
    Shape shape;
    std::optional<Index> count;
    Spacing written;
    Spacing read;
};

std::vector<Pipeline> pipelinesOf(const Trace& trace);

/// Has passed `validate`, which throws InputError for an impossible intent.
Setup setupOf(const Trace& trace, const Pipeline& pipeline, const Intent& intent = {});

} // namespace faltung::layout::trace
