// Drives the real window with seeded random actions, without waiting between them. FALTUNG_ACTIONS sets how
// many.

#include "core/cpu/cpu_engine.h"
#include "core/engine/convolve.h"
#include "core/engine/restore/restoration.h"
#include "core/scene/composer.h"
#include "tests/ui/explore/window_test.h"

#include <QComboBox>
#include <QCoreApplication>
#include <QPointer>
#include <QTest>

namespace faltung::test {

namespace {

class RandomActions : public WindowTest {
protected:
    int pick(Index count) { return static_cast<int>(between(0, count - 1, random)); }
    QPoint anywhere() { return {pick(app->canvas().width()), pick(app->canvas().height())}; }

    void drag() {
        const QPoint start = anywhere();
        const auto button =
            std::array{Qt::LeftButton, Qt::LeftButton, Qt::RightButton, Qt::MiddleButton}.at(pick(4));
        app->mouse(QEvent::MouseButtonPress, start, button);
        for (int moves = pick(4); moves > 0; --moves) {
            app->mouse(QEvent::MouseMove, start + (anywhere() - start) / 4);
            if (pick(12) == 0) {
                load();
            }
        }
        app->mouse(QEvent::MouseButtonRelease, start, button);
    }

    void load() {
        Shape shape(1 + pick(3));
        std::ranges::generate(shape, [&] { return 1 + pick(shape.size() == 3 ? 9 : 70); });
        Array values = noiseOf(shape);
        values.mutableValues<float>()[0] = pick(6) == 0 ? NAN : 1;
        const auto role = static_cast<Role>(pick(4) == 0);
        app->session().document().edit("Load", [&](Scene& scene) {
            scene.replaceSource(role, Source::of({.values = values, .name = "noise"}));
        });
    }

    void chooseSomething() {
        const QList<QComboBox*> boxes = app->window().explore().findChildren<QComboBox*>();
        QComboBox* box = boxes[pick(boxes.size())];
        if (box->isVisible() && box->isEnabled() && box->count() > 0) {
            box->setCurrentIndex(pick(box->count()));
            emit box->activated(box->currentIndex());
        }
    }

    void pressKey() {
        const QStringList keys =
            QString("B E L R C S O H U 1 2 3 4 5 6 M = = - 0 Left Ctrl+Z Ctrl+Z Ctrl+Y F9").split(' ');
        QTest::keySequence(app->window().windowHandle(), keys[pick(keys.size())]);
    }

    void act() {
        const int choice = pick(40);
        if (choice < 12) {
            drag();
        } else if (choice < 23) {
            pressKey();
        } else if (choice < 33) {
            chooseSomething();
        } else if (choice < 36) {
            app->mouse(QEvent::MouseMove, anywhere());
        } else if (choice < 38) {
            load();
        } else if (choice < 39) {
            app->window().resize(1000 + pick(400), 600 + pick(200));
        } else {
            app->window().showWorkspace("Layout lab");
            app->session().engines().select(pick(2) == 0 ? Backend::Cpu : GetParam());
            app->window().showWorkspace("Explore");
        }
        if (pick(3) == 0) {
            QCoreApplication::processEvents();
        }
    }

    void expectConvolution(const Field& signal, const Field& kernel, const Options& options) {
        const Field fresh = convolve(*makeCpuEngine(), signal.converted(Precision::Float64), kernel, options);
        // Interpolating with a kernel of both signs divides by almost nothing here and there.
        const double slack = options.nanRule == NanRule::Interpolate ? 1e4 : 1;
        EXPECT_LE(distance(app->read(Stage::Result).values, fresh.values),
                  slack * errorBound(signal, kernel));
    }

    /// Returns whether there was a result to compare.
    bool expectFreshResult() {
        app->settle();
        const Scene& scene = app->session().scene();
        const Frame& frame = app->session().frame();
        EXPECT_FALSE(frame.hasEngineFailed) << frame.problem.toStdString();
        if (!frame.problem.isEmpty()) {
            return false;
        }
        Composer composer;
        composer.updateSignal(scene);
        composer.updateKernel(scene);
        const Field signal = composer.signal().frame(
            std::min(app->session().settings().frame, composer.signal().extent.frames - 1));
        if (scene.deconvolution) {
            const Field fresh = deconvolve(*app->session().engines().engine(), signal, composer.kernel(),
                                           composer.fitted(scene.options), *scene.deconvolution);
            EXPECT_LE(distance(app->read(Stage::Restored).values, fresh.values), 1e-5 * norm2(fresh.values));
        } else {
            expectConvolution(signal, composer.kernel(), composer.fitted(scene.options));
        }

        const QImage shown = app->canvas().grabFramebuffer();
        app->canvas().redecorate();
        EXPECT_EQ(app->canvas().grabFramebuffer(), shown) << "a view was stale";
        return true;
    }
};

TEST_P(RandomActions, LeaveTheResultOfAFreshComputation) {
    constexpr int burst = 25;
    const int bursts = std::max(qEnvironmentVariableIntValue("FALTUNG_ACTIONS"), 500) / burst;
    int compared = 0;
    app->show(sceneOf(noiseOf({40, 50}), noiseOf({5, 4})));
    for (int i = 0; i < bursts && !HasFailure(); ++i) {
        SCOPED_TRACE(testing::Message() << "burst " << i);
        for (int action = 0; action < burst; ++action) {
            act();
        }
        compared += expectFreshResult() ? 1 : 0;
        if (!app->session().frame().problem.isEmpty()) {
            app->show(sceneOf(noiseOf({40, 50}), noiseOf({5, 4})));
        }
    }
    EXPECT_GT(compared, bursts / 3);
}

TEST_P(RandomActions, TheWindowCanGoInMidJob) {
    app->session().document().reset(
        {.signal = {{parseGenerator("noise:shape=1500x1500")}}, .kernel = {{parseGenerator("disk")}}});
    const QPointer<Canvas> canvas = &app->canvas();
    app.reset();
    QCoreApplication::processEvents();
    EXPECT_TRUE(canvas.isNull());
}

FALTUNG_ON_EACH_ENGINE(RandomActions);

} // namespace

} // namespace faltung::test
