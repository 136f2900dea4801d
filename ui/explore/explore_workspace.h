#pragma once

#include "ui/explore/session.h"
#include "ui/kit/workspace.h"

namespace faltung {

class Banner;
class FileActions;
class SidePanel;
class ToolBar;

/// The convolution theorem, live: sources on the left, six views, and the inspector on the right.
class ExploreWorkspace : public Workspace {
    Q_OBJECT

public:
    explicit ExploreWorkspace(EngineHost& engines, QWidget* parent = nullptr);
    ~ExploreWorkspace() override;

    QString title() const override { return tr("Explore"); }
    QUndoStack* undoStack() override { return m_session.document().undoStack(); }
    void fillMenus(const Menus& menus) override;
    bool confirmClose() override;

    Session& session() { return m_session; }
    FileActions& files() { return *m_files; }

private:
    QWidget* makeCentre();
    void refresh();

    Session m_session;
    FileActions* m_files;
    QWidget* m_body = nullptr;
    SidePanel* m_sources = nullptr;
    SidePanel* m_inspector = nullptr;
    ToolBar* m_tools = nullptr;
    Banner* m_banner = nullptr;
    /// The frame's problem, while the banner shows it.
    QString m_problem;
    QList<QAction*> m_editActions;
    QList<QAction*> m_viewActions;
};

} // namespace faltung
