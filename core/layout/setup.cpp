#include "core/layout/fields.h"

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

std::vector<Pointer*> pointersOf(Action& action) {
    std::vector<Pointer*> pointers;
    visitFields(action, [&]<class Value>(const Label&, Value& value) {
        if constexpr (std::is_same_v<Value, Pointer>) {
            pointers.push_back(&value);
        }
    });
    return pointers;
}

Shape inMemoryOrder(const Data& data, Shape shape) {
    if (data.order == Order::Fortran) {
        std::ranges::reverse(shape);
    }
    return shape;
}

} // namespace faltung::layout
