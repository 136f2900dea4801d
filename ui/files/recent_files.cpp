#include "ui/files/recent_files.h"

#include <QFileInfo>
#include <QSettings>

namespace faltung {

namespace {

/// Each entry is "signal:" or "kernel:", and then the path.
constexpr const char* settingsKey = "files/recent";
constexpr qsizetype mostEntries = 10;

} // namespace

RecentFiles::RecentFiles(QWidget* parent) : QMenu(tr("Open &recent"), parent) {
    // Another window may have added to the list.
    connect(this, &QMenu::aboutToShow, this, &RecentFiles::refill);
}

void RecentFiles::add(Role role, const QString& path) {
    const QString entry = (role == Role::Signal ? "signal:" : "kernel:") + QFileInfo(path).absoluteFilePath();
    QStringList entries = QSettings().value(settingsKey).toStringList();
    entries.removeAll(entry);
    entries.prepend(entry);
    QSettings().setValue(settingsKey, entries.mid(0, mostEntries));
}

void RecentFiles::refill() {
    clear();
    for (const QString& entry : QSettings().value(settingsKey).toStringList()) {
        const Role role = entry.startsWith("kernel:") ? Role::Kernel : Role::Signal;
        const QFileInfo file(entry.section(':', 1));
        const QString name = role == Role::Kernel ? tr("%1 (kernel)").arg(file.fileName()) : file.fileName();
        const QString text =
            QString(name + "    –  " + fontMetrics().elidedText(file.path(), Qt::ElideMiddle, 260))
                .replace('&', "&&");
        addAction(text, this, [this, role, file] { emit chosen(role, file.filePath()); });
    }
    if (isEmpty()) {
        addAction(tr("Files that you open will be listed here"))->setEnabled(false);
        return;
    }
    addSeparator();
    addAction(tr("&Clear the list"), this, [] { QSettings().remove(settingsKey); });
}

} // namespace faltung
