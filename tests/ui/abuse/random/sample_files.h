#pragma once

#include "tests/ui/abuse/random/dice.h"

#include <QTemporaryDir>

namespace faltung::test {

/// A scratch folder of small files to open: each format and rank, and some that are ambiguous or damaged.
class SampleFiles {
public:
    explicit SampleFiles(Dice& dice);

    /// Arrays, and a project that may have been saved by now.
    QString anyData();
    /// Those, or a set-up, a lesson or source code.
    QString anyFile();
    /// One of a few names, so that saving fills no disk.
    QString anyTarget();
    QString pathOf(const QString& name) const { return m_folder.filePath(name); }

private:
    void addBytes(const QString& name, const QByteArray& bytes);

    Dice& m_dice;
    QTemporaryDir m_folder;
    QStringList m_data;
    QStringList m_others;
};

} // namespace faltung::test
