#pragma once

#include "core/data/file_options.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QLineEdit;

namespace faltung {

class Preview;

/// Asks for the layout of a file without a header, and shows what each answer makes of it.
class RawDialog : public QDialog {
    Q_OBJECT

public:
    RawDialog(const QString& path, QWidget* parent);

    /// Has no shape while the one typed makes no sense.
    RawLayout rawLayout() const;

private:
    void refresh();

    QString m_path;
    Index m_fileBytes;
    QComboBox* m_type;
    QLineEdit* m_shape;
    QDoubleSpinBox* m_offset;
    QCheckBox* m_isBigEndian;
    QCheckBox* m_isFortranOrder;
    QLabel* m_verdict;
    Preview* m_preview;
    QPushButton* m_open;
};

} // namespace faltung
