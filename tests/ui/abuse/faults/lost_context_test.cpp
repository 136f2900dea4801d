#include "tests/support/engines.h"
#include "tests/ui/abuse/harness/freshness.h"
#include "tests/ui/abuse/harness/graphics_reset.h"
#include "tests/ui/abuse/harness/unsaved_work.h"

#include <QGuiApplication>
#include <QOpenGLContext>
#include <QPointer>
#include <QScreen>

namespace faltung::test {

namespace {

class LostContext : public OnEachEngine {
protected:
    void SetUp() override {
        if (QGuiApplication::platformName() != "xcb") {
            GTEST_SKIP() << "the fault is injected through GLX";
        }
        OnEachEngine::SetUp();
    }
};

/// The canvas as the display shows it, which takes a texture that the window's own context can read.
QImage onScreen(WindowDriver& app) {
    const QRect box(app.canvas().mapTo(&app.window(), QPoint()), app.canvas().size());
    return app.window().screen()->grabWindow(app.window().winId()).copy(box).toImage();
}

TEST_P(LostContext, IsReplacedAndTheViewsComeBack) {
    UnsavedWork work(GetParam());
    const QImage before = onScreen(work.app);
    const bool hadInterop = work.app.canvas().hasInterop();
    const QPointer<QOpenGLContext> old = work.app.canvas().context();

    loseAllContexts();
    work.app.canvas().redecorate();
    WindowDriver::waitUntil([&] { return old.isNull() && work.app.window().isActiveWindow(); });
    work.app.settle();

    EXPECT_TRUE(onScreen(work.app) == before);
    EXPECT_EQ(work.app.canvas().hasInterop(), hadInterop);
    work.draw();
    work.app.settle();
    EXPECT_FALSE(onScreen(work.app) == before);
    work.app.window().showWorkspace("Learn");
    EXPECT_TRUE(expectNothingStale(work.app));
    work.app.window().showWorkspace("Explore");
    work.expectIntact();
}

TEST_P(LostContext, IsReplacedBehindTheLabAndInMidJob) {
    UnsavedWork work(GetParam());
    work.deconvolve(Deconvolution::mostIterations);
    work.app.window().showWorkspace("Layout lab");
    const QPointer<QOpenGLContext> old = work.app.canvas().context();
    loseAllContexts();
    WindowDriver::waitUntil([&] { return old.isNull() && work.app.window().isActiveWindow(); });
    work.deconvolve(2);
    work.app.window().showWorkspace("Explore");
    work.app.settle();
    EXPECT_EQ(onScreen(work.app).pixel(200, 150), work.app.colourAt({200, 150}).rgb());
    work.expectIntact();
}

FALTUNG_ON_EACH_ENGINE(LostContext);

} // namespace

} // namespace faltung::test
