#pragma once

#include "tests/ui/support/driver/window_driver.h"

#include <QTemporaryDir>
#include <QTimer>
#include <gmock/gmock.h>

#include <deque>

class QDialog;

namespace faltung::test {

/// A window, a scratch folder, and a user who answers the modal dialogs that the test expects.
class FileFixture : public testing::Test {
    /// Outlives the window.
    QTemporaryDir m_folder;

protected:
    FileFixture();
    ~FileFixture() override;

    QString pathOf(const QString& name) const { return m_folder.filePath(name); }
    QString writeBytes(const QString& name, const QByteArray& bytes) const;

    // Each of these answers the next dialog. One that nobody expects fails the test.
    void onDialog(std::function<void(QDialog&)> answer) { m_answers.push_back(std::move(answer)); }
    void onQuestion(const QString& button);
    void onFileDialog(const QString& path);
    /// Waits for all the expected dialogs, and then settles.
    void finish();

    void paste(const QString& text);
    void drawOnSignal();
    std::vector<double> valuesOf(Stage stage) { return driver.read(stage).values.toVector(); }

    WindowDriver driver;

private:
    void answerDialog();

    std::deque<std::function<void(QDialog&)>> m_answers;
    QTimer m_watch;
};

} // namespace faltung::test
