#include "ui/lab/results/finding_card.h"

#include "ui/kit/look/theme.h"
#include "ui/kit/side_panel.h"

#include <QFontDatabase>

namespace faltung {
namespace {

QLabel* makeCitation(const layout::Citation& citation) {
    QString text = QObject::tr("line %1\n− %2")
                       .arg(citation.origin.line)
                       .arg(QString::fromStdString(citation.origin.text));
    if (citation.replacement && !citation.replacement->empty()) {
        text += "\n+ " + QString::fromStdString(*citation.replacement);
    }
    QLabel* label = makeText(text);
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPixelSize(11);
    label->setFont(font);
    return label;
}

} // namespace

QLabel* makeText(const QString& text, QPalette::ColorRole role) {
    QLabel* label = plainLabel(text);
    label->setForegroundRole(role);

    label->setMinimumWidth(40);
    return label;
}

QLabel* makeHeading(const QString& text, const QColor& colour) {
    QLabel* label = makeText(text);
    label->setStyleSheet(QString("font-weight: bold; color: %1;").arg(colour.name()));
    return label;
}

QFrame* makeFindingCard(const layout::Finding& finding, int number) {
    const bool isError = finding.severity == layout::Severity::Error;
    const QColor colour = isError ? theme().error : theme().mutedText;
    const QString kind = QString::fromStdString(finding.kind);
    auto* card = new QFrame;
    card->setObjectName("finding");
    card->setStyleSheet(
        QString("#finding { background: rgba(128, 128, 128, 28); border-left: 3px solid %1; }")
            .arg(colour.name()));
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(10, 6, 8, 8);
    column->setSpacing(5);
    column->addWidget(makeHeading(
        (isError ? QString("%1  %2") : QObject::tr("%1  %2 (note)")).arg(number).arg(kind), colour));
    column->addWidget(makeText(QString::fromStdString(finding.message)));
    if (!finding.fix.empty()) {
        column->addWidget(makeText("→ " + QString::fromStdString(finding.fix)));
    }
    for (const layout::Citation& citation : finding.citations) {
        column->addWidget(makeCitation(citation));
    }
    return card;
}

} // namespace faltung
