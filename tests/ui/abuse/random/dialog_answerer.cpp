#include "tests/ui/abuse/random/dialog_answerer.h"

#include <QAbstractButton>
#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>

namespace faltung::test {

DialogAnswerer::DialogAnswerer(Dice& dice, SampleFiles& files) : m_dice(dice), m_files(files) {
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QObject::connect(&m_timer, &QTimer::timeout, [this] { look(); });
    m_timer.start(5);
}

void DialogAnswerer::look() {
    if (QWidget* popup = QApplication::activePopupWidget()) {
        popup->close();
    }
    auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    if (dialog != nullptr && !dialog->property("isAnswered").toBool()) {
        dialog->setProperty("isAnswered", true);
        // An answer may raise the next question, and a timer does not fire from within its own slot.
        QTimer::singleShot(0, dialog, [this, dialog] { answer(*dialog); });
    }
}

void DialogAnswerer::answer(QDialog& dialog) {
    if (auto* box = qobject_cast<QMessageBox*>(&dialog)) {
        m_dice.oneOf(box->buttons())->click();
        return;
    }
    if (const auto* chooser = qobject_cast<QFileDialog*>(&dialog)) {
        const bool isSaving = chooser->acceptMode() == QFileDialog::AcceptSave;
        dialog.findChild<QLineEdit*>("fileNameEdit")
            ->setText(isSaving ? m_files.anyTarget() : m_files.anyFile());
    }
    if (!m_dice.oneIn(4)) {
        dialog.accept();
    }
    if (dialog.isVisible()) {
        dialog.reject();
    }
}

} // namespace faltung::test
