#include "ui/files/dialogs/reading_dialog.h"

#include "ui/files/dialogs/preview.h"
#include "ui/kit/side_panel.h"

#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QListWidget>

namespace faltung {

namespace {

/// Answers any further question in the likeliest way.
Dataset readSomehow(const Reader& read, const ReadOptions& options, const Progress& progress) {
    try {
        return read(options, progress);
    } catch (const AmbiguousInput& next) {
        return readSomehow(read, next.readings().front().options, progress);
    }
}

} // namespace

ReadingDialog::ReadingDialog(const QString& question, std::vector<Reading> readings, const Reader& read,
                             QWidget* parent)
    : QDialog(parent), m_readings(std::move(readings)), m_list(new QListWidget) {
    setWindowTitle(tr("Choose what to read"));
    describe(m_list, tr("Readings"), tr("Choose one to see it"));
    m_list->setWordWrap(true);
    m_list->setSpacing(3);
    m_list->setFixedWidth(230);
    for (const Reading& reading : m_readings) {
        const QString text = QString::fromStdString(reading.description);
        m_list->addItem(text.left(1).toUpper() + text.mid(1));
    }
    auto* preview = new Preview;
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    auto* grid = new QGridLayout(this);
    grid->setSpacing(10);
    grid->addWidget(plainLabel(question), 0, 0, 1, 2);
    grid->addWidget(m_list, 1, 0);
    grid->addWidget(preview, 1, 1);
    grid->addWidget(buttons, 2, 0, 1, 2);
    grid->setRowStretch(1, 1);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_list, &QListWidget::itemDoubleClicked, this, &QDialog::accept);
    connect(m_list, &QListWidget::currentRowChanged, this, [this, preview, read] {
        preview->load([read, chosen = options()](const Progress& progress) {
            return readSomehow(read, chosen, progress);
        });
    });
    m_list->setCurrentRow(0);
    m_list->setFocus();
    resize(720, 440);
}

ReadOptions ReadingDialog::options() const {
    return m_readings.at(std::max(m_list->currentRow(), 0)).options;
}

} // namespace faltung
