#include "ui/shell/graphics_watch.h"

#include <QApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLWidget>
#include <QPointer>
#include <QTimer>

namespace faltung {

namespace {

/// The window's own context is out of reach, but is lost together with those of its OpenGL widgets.
bool hasLostGraphics(const QWidget& window) {
    auto* widget = window.findChild<QOpenGLWidget*>();
    if (widget == nullptr) {
        return false;
    }
    if (widget->context() == nullptr) {
        // One that has never been shown makes its context for this.
        widget->grabFramebuffer();
    }
    // Only this asks the driver.
    widget->makeCurrent();
    return widget->context() != nullptr && !widget->context()->isValid();
}

/// Qt makes the native window and all contexts anew for widgets that move to another window.
void renewGraphics(QWidget& window) {
    const Qt::WindowFlags flags = window.windowFlags();
    const QByteArray geometry = window.saveGeometry();
    const QPointer<QWidget> focus = window.focusWidget();
    // Qt goes on using a lost context as the current one, even once it is deleted.
    QOffscreenSurface surface;
    surface.create();
    QOpenGLContext standIn;
    if (!standIn.create() || !standIn.makeCurrent(&surface)) {
        // The driver is not back yet.
        return;
    }
    QWidget stopover;
    window.setParent(&stopover);
    window.setParent(nullptr, flags);
    window.restoreGeometry(geometry);
    window.show();
    window.activateWindow();
    if (focus) {
        focus->setFocus();
    }
}

} // namespace

void watchForLostGraphics(QWidget& window) {
    auto* timer = new QTimer(&window);
    QObject::connect(timer, &QTimer::timeout, &window, [&window] {
        // A dialog is painted without OpenGL, and would lose its place over the window.
        if (window.isVisible() && QApplication::activeModalWidget() == nullptr && hasLostGraphics(window)) {
            renewGraphics(window);
        }
    });
    timer->start(1000);
}

} // namespace faltung
