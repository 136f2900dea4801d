#include "core/layout/setup.h"

namespace faltung::layout {
namespace {

template <class Named>
int indexOf(const std::vector<Named>& items, std::string_view name) {
    const auto found = std::ranges::find(items, name, &Named::name);
    return found == items.end() ? -1 : static_cast<int>(found - items.begin());
}

} // namespace

int bufferIndex(const Setup& setup, std::string_view name) {
    return indexOf(setup.buffers, name);
}

int planIndex(const Setup& setup, std::string_view name) {
    return indexOf(setup.plans, name);
}

} // namespace faltung::layout
