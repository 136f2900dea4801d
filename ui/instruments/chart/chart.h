#pragma once

#include <QWidget>

#include <memory>

namespace faltung {

struct Observation;

/// Draws the panels of an observation.
class Chart : public QWidget {
public:
    explicit Chart(QWidget* parent = nullptr);

    /// Null for nothing.
    void setObservation(std::shared_ptr<const Observation> observation);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::shared_ptr<const Observation> m_observation;
};

} // namespace faltung
