#pragma once

#include "core/generators/generator.h"

#include <QMenu>

namespace faltung {

/// The files that were last opened, in the user's settings, each with the role that it had.
class RecentFiles : public QMenu {
    Q_OBJECT

public:
    explicit RecentFiles(QWidget* parent);

    void add(Role role, const QString& path);

signals:
    void chosen(faltung::Role role, const QString& path);

private:
    void refill();
};

} // namespace faltung
