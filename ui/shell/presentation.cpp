#include "ui/shell/presentation.h"

#include "ui/kit/look/theme.h"

#include <QAction>
#include <QScreen>
#include <QWidget>

namespace faltung {

QAction* makePresentationAction(QWidget* window) {
    auto* action = new QAction(QObject::tr("&Presentation mode"), window);
    action->setShortcut({"F5"});
    action->setCheckable(true);
    QObject::connect(action, &QAction::toggled, window, [window](bool isOn) {
        // Type takes the same share of the wall, whatever the projector's resolution.
        Theme chosen = theme();
        chosen.magnification = isOn ? std::clamp(window->screen()->size().height() / 560.0, 1.3, 2.5) : 1;
        applyTheme(chosen);
        window->setWindowState(window->windowState().setFlag(Qt::WindowFullScreen, isOn));
    });
    return action;
}

} // namespace faltung
