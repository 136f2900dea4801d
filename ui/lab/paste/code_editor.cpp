#include "ui/lab/paste/code_editor.h"

#include "ui/kit/look/theme.h"

#include <QPainter>
#include <QTextBlock>

namespace faltung {

namespace {

QColor colourOf(CodeEditor::Mark mark) {
    return mark == CodeEditor::Mark::Mistake ? theme().error : theme().warning;
}

} // namespace

CodeEditor::CodeEditor(QWidget* parent) : QPlainTextEdit(parent), m_gutter(new QWidget(this)) {
    followTheme();
    setTabChangesFocus(true);
    setLineWrapMode(NoWrap);
    m_gutter->installEventFilter(this);
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::placeGutter);
    connect(this, &QPlainTextEdit::updateRequest, m_gutter, qOverload<>(&QWidget::update));
}

void CodeEditor::setMarks(QMap<int, Mark> marks) {
    m_marks = std::move(marks);
    QList<QTextEdit::ExtraSelection> tints;
    for (auto mark = m_marks.cbegin(); mark != m_marks.cend(); ++mark) {
        QTextEdit::ExtraSelection tint{QTextCursor(document()->findBlockByNumber(mark.key() - 1)), {}};
        tint.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        QColor colour = colourOf(mark.value());
        colour.setAlpha(48);
        tint.format.setBackground(colour);
        tints << tint;
    }
    setExtraSelections(tints);
    m_gutter->update();
}

void CodeEditor::goToLine(int line) {
    setTextCursor(QTextCursor(document()->findBlockByNumber(line - 1)));
    centerCursor();
    setFocus();
}

void CodeEditor::followTheme() {
    setFont(theme().codeFont());
    setTabStopDistance(4 * fontMetrics().horizontalAdvance(' '));
    setMarks(m_marks);
    placeGutter();
}

void CodeEditor::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::StyleChange) {
        QMetaObject::invokeMethod(this, &CodeEditor::followTheme, Qt::QueuedConnection);
    }
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    placeGutter();
}

bool CodeEditor::eventFilter(QObject* watched, QEvent* event) {
    if (watched == m_gutter && event->type() == QEvent::Paint) {
        paintGutter();
        return true;
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

void CodeEditor::placeGutter() {
    const int width = fontMetrics().horizontalAdvance(QString(" ! %1").arg(blockCount(), 2));
    setViewportMargins(width, 0, 0, 0);
    m_gutter->setGeometry(contentsRect().left(), viewport()->y(), width, viewport()->height());
}

void CodeEditor::paintGutter() {
    QPainter painter(m_gutter);
    painter.setFont(font());
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const double top = blockBoundingGeometry(block).translated(contentOffset()).top();
        if (top > m_gutter->height()) {
            break;
        }
        const QRectF box(2, top, m_gutter->width() - 5, fontMetrics().height());
        const int line = block.blockNumber() + 1;
        painter.setPen(m_marks.contains(line) ? colourOf(m_marks[line]) : theme().mutedText);
        painter.drawText(box, Qt::AlignRight, QString::number(line));
        if (m_marks.contains(line)) {
            painter.drawText(box, Qt::AlignLeft, m_marks[line] == Mark::Mistake ? "!" : "?");
        }
    }
}

} // namespace faltung
