#pragma once

#include <QApplication>
#include <QFileDialog>
#include <QTimer>

namespace faltung::test {

/// While it lives, types `path` into each file dialog that comes up, and accepts.
class FileDialogAnswer {
public:
    explicit FileDialogAnswer(const QString& path) {
        QObject::connect(&m_timer, &QTimer::timeout, [path] {
            if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
                dialog->findChild<QWidget*>("fileNameEdit")->setProperty("text", path);
                static_cast<QDialog*>(dialog)->accept();
            }
        });
        m_timer.start(10);
    }

private:
    QTimer m_timer;
};

} // namespace faltung::test
