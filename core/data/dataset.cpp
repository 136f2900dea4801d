#include "core/data/dataset.h"

#include "core/data/axis_order.h"

namespace faltung {

Dataset toDataset(const Field& field, std::string name) {
    return {.values = field.values,
            .axes = spaceLetters(field.extent.rank) + (field.extent.channels > 1 ? "c" : ""),
            .name = std::move(name)};
}

AxisScale scaleOf(const Dataset& data, int axis) {
    return axis < std::ssize(data.scales) ? data.scales[axis] : AxisScale{};
}

double sampleRateOf(const Dataset& data) {
    const AxisScale scale = scaleOf(data, 0);
    return scale.unit == "s" && scale.step > 0 ? 1 / scale.step : 0;
}

std::string spaceLetters(int rank) {
    const int space = std::min(rank, 3);
    return std::string(rank - space, 't') + std::string("zyx").substr(3 - space);
}

std::string likelyAxes(const Dataset& data) {
    if (!data.axes.empty()) {
        return data.axes;
    }
    const int rank = data.values.rank();
    const bool hasChannels = rank > 1 && data.values.shape().back() >= 2 && data.values.shape().back() <= 4;
    return hasChannels ? spaceLetters(rank - 1) + 'c' : spaceLetters(rank);
}

Dataset transposed(Dataset data, const std::vector<int>& order) {
    const auto permute = [&](auto& perAxis) {
        const auto before = perAxis;
        for (std::size_t axis = 0; axis < before.size(); ++axis) {
            perAxis[axis] = before[order.at(axis)];
        }
    };
    data.values = data.values.transposed(order);
    permute(data.axes);
    permute(data.scales);
    return data;
}

Dataset withChannelsLast(Dataset data) {
    if (data.axes.empty()) {
        return data;
    }
    const std::vector<int> order = axisOrder(data.axes, {"tzyx", "c"});
    return transposed(std::move(data), order);
}

} // namespace faltung
