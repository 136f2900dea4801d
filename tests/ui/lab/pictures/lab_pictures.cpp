// Walks through case C as docs/layout-lab.md does, and saves what the page shows into the given folder.

#include "app/backend/backend.h"
#include "ui/kit/look/theme.h"
#include "ui/lab/gallery.h"
#include "ui/lab/lab_workspace.h"
#include "ui/lab/map/map_canvas.h"
#include "ui/lab/map/map_panel.h"
#include "ui/lab/results/replay_panel.h"

#include <QApplication>
#include <QDir>
#include <QLabel>
#include <QPushButton>
#include <QtTest/QTest>

using namespace faltung;

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    const QDir folder(QApplication::arguments().value(1, "."));
    applyTheme(Theme::dark());
    EngineHost engines(openEngine, Backend::Cpu);
    LabWorkspace lab(engines);
    lab.resize(1366, 740);
    lab.document().replace({}, galleryExamples().at(2));
    lab.show();

    const auto replayShows = [&](const QString& text) {
        const bool isShown =
            QTest::qWaitFor([&] { return lab.findChild<QLabel*>("replaySummary")->text().contains(text); });
        QTest::qWait(50);
        return isShown;
    };
    const auto save = [&](QWidget* widget, const QString& name) {
        return widget->grab().save(folder.filePath("lab-" + name + ".png"));
    };

    bool isDone =
        replayShows("wrong") && save(&lab, "overview") && save(lab.findChild<ReplayPanel*>(), "replay");
    lab.findChild<MapCanvas*>()->reveal(MapPlace{2, 5});
    isDone = isDone && save(lab.findChild<MapPanel*>(), "map");
    lab.findChild<QPushButton*>("Fix read-pitch")->click();
    return isDone && replayShows("as expected") && save(&lab, "fixed") ? 0 : 1;
}
