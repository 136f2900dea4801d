#include "app/backend/backend.h"
#include "core/data/files.h"
#include "core/layout/setup_file.h"
#include "tests/core/layout/fixtures/setups.h"
#include "tests/ui/support/driver/window_driver.h"
#include "ui/kit/banner.h"
#include "ui/lab/gallery.h"
#include "ui/lab/lab_workspace.h"
#include "ui/lab/map/map_canvas.h"
#include "ui/lab/results/array_view.h"
#include "ui/lab/results/replay_panel.h"

#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QTemporaryDir>
#include <QtTest/QTest>
#include <gmock/gmock.h>

namespace faltung {
namespace {

using testing::HasSubstr;

class Lab : public testing::Test {
protected:
    Lab() {
        lab.resize(1366, 720);
        lab.show();
        show(test::example("c-"));
    }

    template <class Widget>
    Widget* find(const QString& name = {}) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        auto* widget = lab.findChild<Widget*>(name);
        if (!widget) {
            throw Error("there is no " + name.toStdString());
        }
        return widget;
    }

    const layout::Setup& setup() { return lab.document().setup(); }
    void show(const layout::Setup& other) { lab.document().replace("Open", other); }
    std::string text(const QString& label) { return find<QLabel>(label)->text().toStdString(); }
    void click(const QString& button) { QTest::mouseClick(find<QAbstractButton>(button), Qt::LeftButton); }

    void type(const QString& field, const QString& keys) {
        auto* edit = find<QLineEdit>(field);
        edit->selectAll();
        QTest::keyClicks(edit, keys);
    }

    bool replayComesTo(const std::string& summary) {
        return QTest::qWaitFor([&] { return text("replaySummary").find(summary) != std::string::npos; },
                               30000);
    }

    EngineHost engines{openEngine, Backend::Cpu};
    LabWorkspace lab{engines};
    QTemporaryDir folder;
};

TEST_F(Lab, OneClickFixesAndUndoBringsTheMistakeBack) {
    EXPECT_EQ(text("headline"), "2 mistakes");
    ASSERT_TRUE(replayComesTo("(24 NaN)"));
    EXPECT_EQ(find<ArrayView>("Got")->textAt(3), "NaN");

    click("Fix read-pitch");
    EXPECT_EQ(text("headline"), "No mistake found");
    EXPECT_EQ(find<QLineEdit>("plans.0.onembed")->text(), "4, 3");
    EXPECT_TRUE(replayComesTo("All 96 values are as expected"));

    lab.undoStack()->undo();
    EXPECT_EQ(setup(), test::example("c-"));
    EXPECT_EQ(find<QLineEdit>("plans.0.onembed")->text(), "4, 4");
}

TEST_F(Lab, TypingInOneFieldIsOneUndoStep) {
    const int steps = lab.undoStack()->count();
    type("plans.0.onembed", "{4, 3}");
    EXPECT_EQ(find<QLineEdit>("plans.0.onembed")->text(), "{4, 3}");
    type("plans.0.odist", "12");
    EXPECT_EQ(text("headline"), "No mistake found");
    EXPECT_EQ(lab.undoStack()->count(), steps + 2);
}

TEST_F(Lab, BadEntriesAreNamedAndNotSaved) {
    type("plans.0.batch", "x");
    EXPECT_EQ(setup().plans[0].fft.batch, 8);
    type("plans.0.batch", "0");
    EXPECT_THAT(lab.document().problem().toStdString(), HasSubstr("batch must be at least 1"));
    EXPECT_EQ(text("headline"), "The set-up cannot be checked");
    EXPECT_FALSE(lab.save(folder.filePath("setup.json")));
    EXPECT_FALSE(lab.grab().isNull());
}

TEST_F(Lab, StepsFollowARenamedBufferEvenPastAnotherName) {
    type("buffers.1.name", "d_in2");
    EXPECT_EQ(layout::actionAt<layout::Exec>(setup(), 1), (layout::Exec{"plan", {"d_in"}, {"d_in2"}}));
}

TEST_F(Lab, StepsCanBeAddedMovedAndRemoved) {
    show(test::example("missing-scale"));
    find<QAction>("add.scale")->trigger();
    type("steps.3.divisor", "4");
    EXPECT_EQ(text("headline"), "No mistake found");
    click("steps.4.Move the step up");
    EXPECT_EQ(text("headline"), "1 mistake");
    click("steps.4.Remove the step");
    EXPECT_EQ(setup(), test::example("missing-scale"));
}

TEST_F(Lab, TheMapLinksElementsAndBytesBothWays) {
    auto* canvas = find<MapCanvas>();
    QTest::mouseClick(canvas, Qt::RightButton, {}, canvas->boxOf({3, 4}).center().toPoint());
    EXPECT_THAT(text("readout"),
                HasSubstr("At byte 64 of d_out, you read back element (1, 1) of signal 0, where (1, 0)"));

    QTest::keyClick(canvas, Qt::Key_Up);
    type("goTo", "7, 3, 2");
    EXPECT_THAT(text("readout"),
                HasSubstr("7 * 16 + (3 * 4 + 2) * 1 = element 126, at byte 126 * 16 = 2016"));
    type("goTo", "byte 48");
    EXPECT_THAT(text("readout"), HasSubstr("padding"));
    click("Show buffer-too-small");
    EXPECT_THAT(text("readout"), HasSubstr("At byte 1536 of d_out, past its end"));
}

TEST_F(Lab, AHugeSetupIsMappedAndItsReplayRefused) {
    show(test::singleTransform({TransformType::R2C, {8192, 8192}, 64}));
    type("goTo", "63, 8191, 8191");
    EXPECT_THAT(text("readout"), HasSubstr("At byte 17179869180 "));
    auto* canvas = find<MapCanvas>();
    EXPECT_TRUE(QRectF(canvas->rect()).contains(canvas->boxOf(*canvas->place())));
    EXPECT_FALSE(lab.grab().isNull());
    ASSERT_TRUE(replayComesTo("Press Run"));
    click("run");
    EXPECT_TRUE(replayComesTo("too large to replay"));
}

TEST_F(Lab, EachExampleOpensWithAClickAndIsCuredWithAnother) {
    auto* gallery = find<Gallery>();
    ASSERT_EQ(gallery->count(), std::ssize(test::galleryNames()));
    for (int row = 0; row < gallery->count(); ++row) {
        emit gallery->itemClicked(gallery->item(row));
        ASSERT_EQ(setup().title, gallery->item(row)->text().toStdString());
        click("Fix " + QString::fromStdString(lab.document().verdict().findings.at(0).kind));
        EXPECT_EQ(text("headline"), "No mistake found") << setup().title;
    }
}

TEST_F(Lab, ReplaysOnTheUsersData) {
    show(test::example("missing-scale"));
    const QString path = folder.filePath("mine.npy");
    writeFile(path.toStdU16String(), {Array::of({4}, {1, -2, 3, 10})});
    find<ReplayPanel>()->useData(path);
    EXPECT_TRUE(QTest::qWaitFor([&] { return find<ArrayView>("Got")->textAt(3) == "40"; }, 30000));

    show(test::example("c-"));
    ASSERT_TRUE(replayComesTo("NaN"));
    find<ReplayPanel>()->useData(path);
    EXPECT_TRUE(replayComesTo("the data's shape is 4×4"));
}

TEST_F(Lab, SavesOpensAndCopiesCode) {
    click("fixAll");
    const layout::Setup fixed = setup();
    const QString path = folder.filePath("setup.json");
    ASSERT_TRUE(lab.save(path));
    EXPECT_TRUE(lab.confirmClose());
    find<QAction>("Copy as code")->trigger();
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("onembed[] = {4, 3}"));

    find<QAction>("New")->trigger();
    EXPECT_EQ(text("headline"), "No mistake found");
    lab.open(path);
    EXPECT_EQ(setup(), fixed);
    lab.open(folder.filePath("absent.json"));
    EXPECT_THAT(lab.findChild<Banner*>({}, Qt::FindDirectChildrenOnly)->message().toStdString(),
                HasSubstr("absent.json"));
    EXPECT_EQ(setup(), fixed);
}

TEST_F(Lab, ASetupOnTheCommandLineOpensInTheLab) {
    const QString path = folder.filePath("setup.json");
    ASSERT_TRUE(lab.save(path));
    test::WindowDriver driver;
    driver.window().openArguments({path});
    auto* opened = driver.window().findChild<LabWorkspace*>();
    EXPECT_TRUE(opened->isVisible());
    EXPECT_EQ(opened->document().setup(), layout::readSetup(path.toStdU16String()));

    // Undo reaches the document from inside a field.
    opened->document().applyAllFixes();
    auto* field = opened->findChild<QLineEdit*>("plans.0.odist");
    field->setFocus();
    QTest::keySequence(field, QKeySequence::Undo);
    EXPECT_EQ(field->text(), "16");
}

} // namespace
} // namespace faltung
