#pragma once

#include <QFrame>

class QLabel;

namespace faltung {

/// A strip that tells of a problem without stopping the user. It is hidden while it has nothing to say.
class Banner : public QFrame {
    Q_OBJECT

public:
    explicit Banner(QWidget* parent = nullptr);

    /// Plain text. An empty message hides the banner.
    void setMessage(const QString& message);
    QString message() const;

private:
    QLabel* m_label;
};

} // namespace faltung
