#include "ui/explore/explore_workspace.h"

#include "ui/explore/panels/display_section.h"
#include "ui/explore/panels/inspector.h"
#include "ui/explore/panels/options_section.h"
#include "ui/explore/panels/source_section.h"
#include "ui/explore/tools/canvas_input.h"
#include "ui/explore/tools/tool_bar.h"
#include "ui/explore/tools/view_actions.h"
#include "ui/explore/views/canvas.h"
#include "ui/files/file_actions.h"
#include "ui/kit/banner.h"
#include "ui/kit/engine_host.h"
#include "ui/kit/number_text.h"

#include <QLabel>
#include <QMenu>
#include <QSplitter>

namespace faltung {

namespace {

QString statusOf(Session& session) {
    const Frame& frame = session.frame();
    const EngineHost& engines = session.engines();
    const EngineInfo engine = engines.engine()->info();
    QStringList parts{QString::fromStdString(engine.library + " on " + engine.device)};
    if (engines.isStarting() || !engines.reason().isEmpty()) {
        parts.front() += " (" + (engines.isStarting() ? "starting CUDA" : engines.reason()) + ')';
    }
    parts << session.canvas()->displayPath();
    if (frame.serial > 0 && frame.problem.isEmpty()) {
        parts << "FFT " + shapeText(frame.geometry.signal.resized(frame.geometry.fftSize).spaceShape())
              << numberText(frame.updateMilliseconds, 2) + " ms";
    }
    return parts.join("  ·  ");
}

} // namespace

ExploreWorkspace::ExploreWorkspace(EngineHost& engines, QWidget* parent)
    : Workspace(parent), m_session(engines), m_files(new FileActions(m_session, this)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    if (const QString problem = openGlProblem(); !problem.isEmpty()) {
        QLabel* message =
            plainLabel(tr("The views need OpenGL 3.3, and %1.\n\nUpdate the graphics driver, or install "
                          "Mesa, which draws without "
                          "a card.\nThe layout lab and the commands work as they are: see faltung --help.")
                           .arg(problem));
        message->setAlignment(Qt::AlignCenter);
        layout->addWidget(m_body = message);
        return;
    }
    QWidget* centre = makeCentre();
    m_sources = new SidePanel;
    for (const Role role : {Role::Signal, Role::Kernel}) {
        auto* section = new SourceSection(m_session, role, m_files->openAction(role));
        m_sources->addSection(section);
        m_editActions << section->editActions();
    }
    m_sources->addSection(new OptionsSection(m_session));
    m_inspector = new SidePanel;
    m_inspector->addSection(new DisplaySection(m_session));
    m_inspector->addSection(new Inspector(m_session));

    auto* splitter = new QSplitter;
    splitter->setHandleWidth(1);
    splitter->addWidget(m_sources);
    splitter->addWidget(centre);
    splitter->addWidget(m_inspector);
    splitter->setStretchFactor(1, 1);
    layout->addWidget(m_body = splitter);

    m_viewActions = makeViewActions(m_session, this);
    for (const auto& [panel, text, key] :
         {std::tuple{m_sources, tr("&Sources"), "F9"}, {m_inspector, tr("I&nspector"), "F10"}}) {
        auto* action = new QAction(text, this);
        action->setShortcut({key});
        action->setCheckable(true);
        action->setChecked(true);
        connect(action, &QAction::toggled, panel, &QWidget::setVisible);
        m_viewActions << action;
    }
    connect(&m_session, &Session::changed, this, &ExploreWorkspace::refresh);
    connect(&m_session, &Session::notice, m_banner, &Banner::setMessage);
    setFocusProxy(m_session.canvas());
}

ExploreWorkspace::~ExploreWorkspace() {
    // These refer to the session, which as a member would go before them.
    delete m_files;
    delete m_body;
}

QWidget* ExploreWorkspace::makeCentre() {
    auto* canvas = new Canvas(m_session.views());
    m_session.attach(canvas);
    m_tools = new ToolBar(m_session.document(), m_session.views());
    m_banner = new Banner;
    auto* input = new CanvasInput(*canvas, m_session.views());
    input->setTool(m_tools->activeTool());
    connect(m_tools, &ToolBar::toolChanged, input, &CanvasInput::setTool);

    auto* centre = new QWidget;
    auto* column = new QVBoxLayout(centre);
    column->setContentsMargins({});
    column->setSpacing(0);
    // The canvas is the first child, so that it and its input go before the tools do.
    canvas->setParent(centre);
    column->addWidget(m_tools);
    column->addWidget(m_banner);
    column->addWidget(canvas, 1);
    return centre;
}

void ExploreWorkspace::fillMenus(const Menus& menus) {
    if (m_session.canvas() == nullptr) {
        return;
    }
    m_files->fillMenus(menus);
    menus.edit->addSeparator();
    menus.edit->addActions(m_editActions);
    menus.edit->addSeparator();
    menus.edit->addActions(m_tools->toolActions());
    menus.view->addActions(m_viewActions);
    refresh();
}

bool ExploreWorkspace::confirmClose() {
    return m_files->confirmClose();
}

void ExploreWorkspace::refresh() {
    const Frame& frame = m_session.frame();
    if (frame.problem != m_problem) {
        m_problem = frame.problem;
        m_banner->setMessage(m_problem.isEmpty() ? QString() : tr("No result: %1.").arg(m_problem));
    }
    emit statusChanged(statusOf(m_session));
    emit hintChanged(describeProbe(frame, m_session.settings()));
}

} // namespace faltung
