#include "core/data/files.h"
#include "core/engine/convolve.h"
#include "core/engine/restore/restoration.h"
#include "tests/ui/explore/window_test.h"
#include "ui/export/figure.h"
#include "ui/files/file_actions.h"
#include "ui/kit/look/theme.h"
#include "ui/project/project.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QLabel>
#include <QProcess>
#include <QSignalSpy>
#include <QSlider>
#include <QTemporaryDir>
#include <QTimer>
#include <gmock/gmock.h>

namespace faltung::test {
namespace {

using testing::HasSubstr;

class Restoring : public WindowTest {
protected:
    /// Two stars on a sky of 100, with a FITS header.
    void showStars() {
        std::vector<double> sky(80 * 96);
        for (int i = 0; i < std::ssize(sky); ++i) {
            sky[i] = std::normal_distribution(100.0, 1.0)(random);
            for (const auto& [row, column] : {std::pair{30, 40}, {58, 70}}) {
                const int y = i / 96 - row;
                const int x = i % 96 - column;
                sky[i] += 800 * std::exp(-(x * x + y * y) / 8.0);
            }
        }
        app->show({.signal = {Source::of({.values = Array::of({80, 96}, sky, Precision::Float32),
                                          .axes = "yx",
                                          .fitsHeader = {"OBJECT  = 'a double star'"}})},
                   .kernel = {{parseGenerator("gaussian:sigma=2")}}});
    }

    const Deconvolution& settings() { return app->session().scene().deconvolution.value(); }

    void expectTheCommandsNumbers() {
        const Field expected =
            deconvolve(*engine, app->read(Stage::Signal), app->read(Stage::Kernel), {}, settings());
        EXPECT_LE(distance(app->read(Stage::Restored).values, expected.values),
                  1e-6 * norm2(expected.values));
    }

    Path path(const QString& name) const { return folder.filePath(name).toStdString(); }

    QTemporaryDir folder;
};
FALTUNG_ON_EACH_ENGINE(Restoring);

TEST_P(Restoring, TheViewsFollowEverySettingStrokeAndUndo) {
    showStars();
    app->choose("Deconvolution Method", "Wiener");
    EXPECT_EQ(app->tile(residualView).spec.stage, Stage::Residual);
    EXPECT_TRUE(app->tile(residualView).hasPicture());
    expectTheCommandsNumbers();

    auto* slider = app->find<QSlider>("Deconvolution Balance slider");
    slider->setSliderDown(true);
    for (const int position : {10, 40, 90}) {
        slider->setValue(position);
        app->settle();
        expectTheCommandsNumbers();
    }
    slider->setSliderDown(false);
    app->trigger("Undo");
    EXPECT_EQ(settings().balance, Deconvolution().balance);

    app->choose("Deconvolution Method", "Richardson-Lucy");
    for (const char* count : {"40", "3"}) {
        app->type("Deconvolution Iterations value", count);
        expectTheCommandsNumbers();
    }
    app->drag({app->cellPosition(signalView, 10, 10), app->cellPosition(signalView, 20, 12)});
    expectTheCommandsNumbers();
    app->choose("Deconvolution Border", "wrap");
    expectTheCommandsNumbers();
    app->choose("Deconvolution Method", "off");
    EXPECT_EQ(app->tile(residualView).spec.stage, Stage::Product);
    expectTheorem();
}

TEST_P(Restoring, StopKeepsTheResultSoFar) {
    showStars();
    Session& session = app->session();
    session.document().edit(
        "", [](Scene& scene) { scene.deconvolution = {.iterations = Deconvolution::mostIterations}; });
    const auto done = [&] { return session.frame().restoration.value_or(RestorationReport{}).iterations; };
    WindowDriver::waitUntil([&] { return done() > 0; });
    const int first = done();
    WindowDriver::waitUntil([&] { return done() > first; });
    app->click("Stop the deconvolution");
    EXPECT_GT(done(), first);
    EXPECT_EQ(settings().iterations, done());
    EXPECT_LT(done(), Deconvolution::mostIterations);
    expectTheCommandsNumbers();
}

TEST_P(Restoring, AStarBecomesThePsfAndTheFluxIsKept) {
    showStars();
    const Scene before = app->session().scene();
    app->trigger("Cut out a PSF");
    app->drag({app->cellPosition(signalView, 5, 50), app->cellPosition(signalView, 25, 70)});
    EXPECT_THAT(app->banner().toStdString(), HasSubstr("stands out"));
    app->drag({app->cellPosition(signalView, 29, 17), app->cellPosition(signalView, 53, 41)});
    EXPECT_NEAR(norm1(app->read(Stage::Kernel).values), 1, 1e-5);
    EXPECT_GT(app->read(Stage::Restored).at({{0, 58, 70}}), 2000);
    const RestorationReport report = app->session().frame().restoration.value();
    EXPECT_NEAR(report.total.before, norm1(app->read(Stage::Signal).values), 1e-3);
    EXPECT_NEAR(report.total.after / report.total.before, 1, 2e-3);
    EXPECT_NEAR(report.inBox.after / report.inBox.before, 1, 1e-2);
    EXPECT_TRUE(app->find<QLabel>("Deconvolution Flux")->text().contains("→"));
    app->trigger("Undo");
    EXPECT_TRUE(app->session().scene() == before);
}

TEST_P(Restoring, AKernelThatCannotBeUndoneSaysWhyAndTheWindowRecovers) {
    app->show(sceneOf(noiseOf({50}), Array::of({3}, {-1, 2, -1})));
    app->choose("Deconvolution Method", "Richardson-Lucy");
    EXPECT_THAT(app->banner().toStdString(), HasSubstr("negative"));
    EXPECT_FALSE(app->tile(resultView).hasPicture());
    app->choose("Deconvolution Method", "Wiener");
    app->click("Deconvolution Keep the kernel's gain");
    expectTheCommandsNumbers();
}

TEST_P(Restoring, TheResultKeepsItsHeaderAndAProjectItsSettings) {
    showStars();
    Scene scene = app->session().scene();
    scene.deconvolution = {Method::Wiener, 0.25, 7, Surround::Zero, true};
    scene.psfBox = {{{0, 2, 3}}, {{1, 9, 8}}};
    writeProject(path("stars.faltung"), {scene, {}});
    FileActions& files = app->window().explore().files();
    files.open(Role::Signal, folder.filePath("stars.faltung"));
    app->settle();
    EXPECT_TRUE(settings() == scene.deconvolution);
    EXPECT_TRUE(app->session().scene().psfBox == scene.psfBox);

    files.save(resultView, folder.filePath("restored.fits"));
    app->settle();
    const Dataset saved = readFile(path("restored.fits"));
    EXPECT_EQ(distance(saved.values, app->read(Stage::Restored).values), 0);
    EXPECT_THAT(saved.fitsHeader, testing::Contains(HasSubstr("a double star")));
}

class Exporting : public Restoring {
protected:
    void write(const Figure& figure, const QString& name) {
        FigureWriter writer(app->session(), nullptr);
        writer.write(figure, folder.filePath(name));
        app->settle();
    }

    /// Runs the clipboard's text, and returns its result.
    Array runCopiedScript() {
        QProcess python;
        python.setWorkingDirectory(folder.path());
        python.start("python3", {"-c", QApplication::clipboard()->text() + "np.save('y.npy', y)"});
        EXPECT_TRUE(python.waitForFinished(-1));
        EXPECT_EQ(python.exitCode(), 0) << python.readAllStandardError().toStdString();
        return readFile(path("y.npy")).values;
    }
};
FALTUNG_ON_EACH_ENGINE(Exporting);

TEST_P(Exporting, AFigureIsSampledAtItsOwnSize) {
    // The window has too few pixels for these stripes, and the figure enough.
    std::vector<double> stripes(400 * 800);
    std::ranges::generate(stripes, [next = 0]() mutable { return next++ % 2; });
    app->show(sceneOf(Array::of({400, 800}, stripes, Precision::Float32), Array::of({1, 1}, {1})));
    const Theme before = theme();
    const QColor onView = app->colourAt(app->cellPosition(signalView, 400, 200));
    write({signalView, {2100, 1900}}, "one.png");
    const QImage figure(folder.filePath("one.png"));
    ASSERT_EQ(figure.size(), QSize(2100, 1900));
    EXPECT_EQ(figure.pixelColor(0, 0), Qt::white);
    int blackStripes = 0;
    for (int x = 1; x < figure.width(); ++x) {
        blackStripes += qGray(figure.pixel(x, 880)) < 8 && qGray(figure.pixel(x - 1, 880)) > 247 ? 1 : 0;
    }
    EXPECT_NEAR(blackStripes, 400, 3);
    EXPECT_EQ(theme().card, before.card);
    app->canvas().redecorate();
    EXPECT_EQ(app->colourAt(app->cellPosition(signalView, 400, 200)), onView);
}

TEST_P(Exporting, APdfHoldsTextAndAPictureOfEachView) {
    write({.size = {1500, 900}}, "all.pdf");
    QFile file(folder.filePath("all.pdf"));
    ASSERT_TRUE(file.open(QIODevice::ReadOnly));
    const QByteArray pdf = file.readAll();
    EXPECT_TRUE(pdf.contains("/MediaBox [0 0 360"));
    EXPECT_TRUE(pdf.contains("/Type /Font"));
    EXPECT_GE(pdf.count("/Subtype /Image"), viewCount);
    write({}, "missing/all.png");
    EXPECT_THAT(app->banner().toStdString(), HasSubstr("No figure was saved"));
}

TEST_P(Exporting, TheCopiedScriptGivesTheNumbersOnView) {
    app->show(sceneOf(noiseOf({12, 14}), noiseOf({3, 4})));
    app->choose("Convolution Border", "mirror");
    app->drag({app->cellPosition(signalView, 2, 2), app->cellPosition(signalView, 8, 5)});
    app->trigger("Copy as a SciPy script");
    EXPECT_LE(distance(runCopiedScript(), app->read(Stage::Result).values), 1e-4);
    app->trigger("Copy as a cuFFT program");
    EXPECT_TRUE(QApplication::clipboard()->text().contains("signalSize{1, 12, 14}"));
}

TEST_P(Exporting, ALargeSignalIsSavedForTheScriptToLoad) {
    showStars();
    app->choose("Deconvolution Method", "Richardson-Lucy");
    QTimer answerer;
    QObject::connect(&answerer, &QTimer::timeout, [&] {
        if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
            dialog->findChild<QWidget*>("fileNameEdit")->setProperty("text", folder.filePath("stars.npy"));
            static_cast<QDialog*>(dialog)->accept();
        }
    });
    answerer.start(10);
    app->trigger("Copy as a SciPy script");
    WindowDriver::waitUntil([] { return QApplication::clipboard()->text().contains("stars.npy"); });
    const Array onView = app->read(Stage::Restored).values;
    EXPECT_LE(distance(runCopiedScript(), onView), 1e-4 * norm2(onView));
}

} // namespace
} // namespace faltung::test
