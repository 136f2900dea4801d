#include "ui/explore/model/view_settings.h"

namespace faltung {

Stage ViewSettings::stageOf(int view) const {
    if (view == resultView && comparison != Comparison::None) {
        return comparison == Comparison::Difference ? Stage::Difference : Stage::Result;
    }
    if (view < firstSpectrumView && showsPadding) {
        return std::array{Stage::PaddedSignal, Stage::PaddedKernel, Stage::PaddedResult}.at(view);
    }
    return static_cast<Stage>(view);
}

void ViewSettings::setViewport(int view, const Viewport& viewport) {
    const auto groupOf = [](int one) {
        return one == resultView ? signalView : std::min(one, firstSpectrumView);
    };
    for (int other = 0; other < viewCount; ++other) {
        if (other == view || (linksViews && groupOf(other) == groupOf(view))) {
            viewports.at(other) = viewport;
        }
    }
}

void ViewModel::edit(const std::function<void(ViewSettings&)>& change) {
    const ViewSettings before = m_settings;
    change(m_settings);
    if (m_settings != before) {
        emit changed();
    }
}

} // namespace faltung
