#pragma once

#include <QMap>
#include <QPlainTextEdit>

namespace faltung {

/// A text box for code, with line numbers and with marks on the lines that something is said about.
class CodeEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    enum class Mark { NotUnderstood, Mistake };

    explicit CodeEditor(QWidget* parent = nullptr);

    /// By line, counted from 1.
    void setMarks(QMap<int, Mark> marks);
    void goToLine(int line);

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void followTheme();
    void placeGutter();
    void paintGutter();

    QWidget* m_gutter;
    QMap<int, Mark> m_marks;
};

} // namespace faltung
