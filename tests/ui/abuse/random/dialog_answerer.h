#pragma once

#include "tests/ui/abuse/random/sample_files.h"

#include <QTimer>

class QDialog;

namespace faltung::test {

/// Gives a random answer to each modal dialog and closes each pop-up, whenever one comes. A file dialog never
/// leaves the folder of the samples.
class DialogAnswerer {
public:
    DialogAnswerer(Dice& dice, SampleFiles& files);

private:
    void look();
    void answer(QDialog& dialog);

    Dice& m_dice;
    SampleFiles& m_files;
    QTimer m_timer;
};

} // namespace faltung::test
