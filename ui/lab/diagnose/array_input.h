#pragma once

#include "core/data/file_options.h"

#include <QWidget>

class QComboBox;
class QLineEdit;

namespace faltung {

/// Where an array comes from: a file, a raw dump with its type, shape and offset, or typed numbers.
class ArrayInput : public QWidget {
    Q_OBJECT

public:
    /// A copy of the fields, to load on another thread.
    struct Request {
        std::string text;
        ReadOptions options;

        /// A path or a generator, and not a list of numbers.
        bool namesSource() const;
    };

    explicit ArrayInput(const QString& name, QWidget* parent = nullptr);

    void setText(const QString& text);
    bool isEmpty() const;
    /// Throws InputError for a shape that is none.
    Request request() const;

    /// Shows the fields that answer what loading has asked, if it has. Returns what to tell the user.
    QString askAbout(const std::exception_ptr& failure);

signals:
    void changed();

private:
    QLineEdit* m_text;
    QWidget* m_rawRow;
    QComboBox* m_type;
    QLineEdit* m_shape;
    QLineEdit* m_offset;
    QComboBox* m_readingChoice;
    std::vector<Reading> m_readings;
    /// The answers so far to the questions of an ambiguous file.
    ReadOptions m_options;
};

} // namespace faltung
