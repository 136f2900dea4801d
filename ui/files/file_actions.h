#pragma once

#include "ui/explore/session.h"
#include "ui/kit/workspace.h"

class QAction;
class QMimeData;

namespace faltung {

/// Brings data into a session by menu, argument, paste or drop, and saves its stages.
class FileActions : public QObject {
    Q_OBJECT

public:
    /// Takes the drops on `host`, and is the parent of the dialogs.
    FileActions(Session& session, QWidget* host);

    QAction* openAction(Role role) const { return m_open.at(static_cast<int>(role)); }
    void fillMenus(const Menus& menus);
    bool confirmClose();

    /// The window's arguments: a signal, then a kernel. Each is a file or a generator.
    void openArguments(const QStringList& arguments);
    /// Returns at once; a failure is a notice of the session's.
    void open(Role role, const QString& path);
    void save(int view, const QString& path);

    bool eventFilter(QObject* watched, QEvent* event) override;

signals:
    void saved(const QString& path);

private:
    void take(Role role, const QMimeData& data);
    void load(Role role, const std::function<Dataset()>& read);
    void report(const std::exception_ptr& failure);

    Session& m_session;
    QWidget* m_host;
    std::array<QAction*, 2> m_open{};
    QAction* m_paste;
    QMenu* m_saveMenu;
    /// Counts each role's loads, so that a slow one does not overwrite a later one.
    std::array<int, 2> m_loads{};
};

} // namespace faltung
