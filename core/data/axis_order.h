#pragma once

#include <string_view>
#include <vector>

namespace faltung {

/// The order for `transposed` that sorts axes by their letters' places in `groups`, such as {"t", "zyx",
/// "c"}. Axes of one group keep their order.
inline std::vector<int> axisOrder(std::string_view axes, std::initializer_list<std::string_view> groups) {
    std::vector<int> order;
    for (const std::string_view group : groups) {
        for (int axis = 0; axis < std::ssize(axes); ++axis) {
            if (group.find(axes[axis]) != std::string_view::npos) {
                order.push_back(axis);
            }
        }
    }
    return order;
}

} // namespace faltung
