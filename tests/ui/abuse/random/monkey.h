#pragma once

#include "tests/ui/abuse/harness/watchdog.h"
#include "tests/ui/abuse/random/dialog_answerer.h"
#include "tests/ui/support/driver/window_driver.h"

namespace faltung::test {

/// A user who does anything, and waits for nothing. The seed decides the choices, but what there is to choose
/// from also depends on how far the other threads have got.
class Monkey {
public:
    /// Switching engines leads back to `backend`.
    Monkey(Backend backend, unsigned seed);

    WindowDriver& app() { return *m_app; }
    Dice& dice() { return m_dice; }
    SampleFiles& files() { return m_files; }

    void openWindow();
    /// Closes the window as a user does, and destroys it without waiting for its jobs.
    void closeWindow();

    void act();
    /// Stops what would go on for long, and brings forward a workspace that has views.
    void calmDown();
    /// Returns to one small state with no history, in which footprints can be compared.
    void startOver();

    /// The last actions, oldest first.
    std::string recentActions() const;

private:
    void note(const QString& action);
    void passTime();
    bool hasViews();

    void dragOnViews();
    void hoverOrZoom();
    void pressKey();
    void useControl();
    void useMenu();
    void undoOrRedo();
    void replaceArray();
    void openFile();
    void paste();
    void save();
    void deconvolve();
    void resizeWindow();
    void switchWorkspace();
    void switchEngine();

    Backend m_backend;
    Dice m_dice;
    SampleFiles m_files{m_dice};
    DialogAnswerer m_answerer{m_dice, m_files};
    Watchdog m_watchdog;
    QStringList m_recent;
    std::unique_ptr<WindowDriver> m_app;
};

} // namespace faltung::test
