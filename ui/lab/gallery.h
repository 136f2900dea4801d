#pragma once

#include "core/layout/setup.h"

#include <QListWidget>

namespace faltung {

/// The set-ups under resources/gallery: the five lettered cases, then one for each other kind of mistake.
std::vector<layout::Setup> galleryExamples();

/// Lists the examples. One click opens one.
class Gallery : public QListWidget {
    Q_OBJECT

public:
    explicit Gallery(QWidget* parent = nullptr);

signals:
    void chosen(const faltung::layout::Setup& setup);
};

} // namespace faltung
