#pragma once

#include "core/base/progress.h"
#include "core/data/dataset.h"
#include "core/data/file_options.h"

#include <QDialog>

class QListWidget;

namespace faltung {

/// Reads one file or one pasted text, on any thread.
using Reader = std::function<Dataset(const ReadOptions&, const Progress&)>;

/// Lets the user choose among the readings of a file by looking at each.
class ReadingDialog : public QDialog {
    Q_OBJECT

public:
    ReadingDialog(const QString& question, std::vector<Reading> readings, const Reader& read,
                  QWidget* parent);

    ReadOptions options() const;

private:
    std::vector<Reading> m_readings;
    QListWidget* m_list;
};

} // namespace faltung
