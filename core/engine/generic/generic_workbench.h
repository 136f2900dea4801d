#pragma once

#include "core/engine/generic/pictures/photographer.h"
#include "core/engine/generic/spot_check.h"

namespace faltung {

template <class Device, class T>
class GenericWorkbench final : public Workbench {
public:
    void setSignal(const Field& signal) override { m_stages.setInput(Stage::Signal, signal); }
    void setKernel(const Field& kernel) override { m_stages.setInput(Stage::Kernel, kernel); }
    void setExtra(const Field& field) override { m_stages.setInput(Stage::Extra, field); }
    void setRestoration(const Field& restored, const Field& residual) override {
        m_stages.setInput(Stage::Restored, restored);
        m_stages.setInput(Stage::Residual, residual);
    }
    void setGeometry(const Geometry& geometry) override { m_stages.setGeometry(geometry); }
    void setWindow(const CosineWindow& window) override { m_stages.setWindow(window); }
    void patchSignal(const Field& patch, const Index3& first) override { m_stages.patchSignal(patch, first); }
    void settle() override { m_stages.settle(); }

    Picture picture(const PictureRequest& request, const Picture& previous, bool needsHost) override {
        return m_photographer.picture(request, previous, needsHost);
    }

    Field read(Stage stage, const Region& cells, const SpectrumLayout& layout) override {
        return m_photographer.read(stage, cells, layout);
    }

    std::optional<double> sampledError(int points) override { return spotCheck(m_device, m_stages, points); }

    WorkbenchStatistics finish() override {
        m_device.finish();
        WorkbenchStatistics statistics{.runs = m_stages.runs(),
                                       .residentBytes =
                                           m_stages.bytes() + m_photographer.bytes() + m_device.workBytes(),
                                       .downloadedBytes = m_device.downloadedBytes()};
        for (int step = 0; step < stepCount; ++step) {
            statistics.milliseconds[step] = statistics.runs[step] > 0 ? m_device.milliseconds(step) : 0;
        }
        return statistics;
    }

private:
    Device m_device;
    Stages<Device, T> m_stages{m_device};
    Photographer<Device, T> m_photographer{m_device, m_stages};
};

} // namespace faltung
