#include "ui/lab/gallery.h"

#include "core/layout/check.h"
#include "core/layout/setup_json.h"

#include <QDir>
#include <QPainter>
#include <QStyledItemDelegate>

namespace faltung {
namespace {

constexpr int kindsRole = Qt::UserRole;

/// The title, over the kinds of mistake that the example shows.
class ExampleDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return {100, 2 * option.fontMetrics.height() + 12};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        if (option.state.testAnyFlags(QStyle::State_Selected | QStyle::State_MouseOver)) {
            QColor wash = option.palette.color(QPalette::Highlight);
            wash.setAlpha(option.state.testFlag(QStyle::State_Selected) ? 80 : 30);
            painter->fillRect(option.rect, wash);
        }
        const QRect area = option.rect.adjusted(10, 5, -8, -5);
        const auto draw = [&](int role, QPalette::ColorRole colour, Qt::Alignment alignment) {
            painter->setPen(option.palette.color(colour));
            painter->drawText(
                area, static_cast<int>(alignment),
                option.fontMetrics.elidedText(index.data(role).toString(), Qt::ElideRight, area.width()));
        };
        draw(Qt::DisplayRole, QPalette::Text, Qt::AlignTop);
        draw(kindsRole, QPalette::PlaceholderText, Qt::AlignBottom);
    }
};

} // namespace

std::vector<layout::Setup> galleryExamples() {
    const QDir folder(":/gallery");
    QStringList names =
        folder.entryList({"?-*.json"}, QDir::Files, QDir::Name) + folder.entryList(QDir::Files, QDir::Name);
    names.removeDuplicates();
    std::vector<layout::Setup> examples;
    for (const QString& name : names) {
        QFile file(folder.filePath(name));
        if (file.open(QIODevice::ReadOnly)) {
            examples.push_back(layout::setupFromJson(file.readAll().toStdString()));
        }
    }
    return examples;
}

Gallery::Gallery(QWidget* parent) : QListWidget(parent) {
    setAccessibleName(tr("Gallery"));
    setFrameShape(QFrame::NoFrame);
    setMouseTracking(true);
    setItemDelegate(new ExampleDelegate(this));
    const std::vector<layout::Setup> examples = galleryExamples();
    for (const layout::Setup& example : examples) {
        QStringList kinds;
        for (const layout::Finding& finding : layout::check(example).findings) {
            if (finding.severity == layout::Severity::Error) {
                kinds << QString::fromStdString(finding.kind);
            }
        }
        auto* item = new QListWidgetItem(QString::fromStdString(example.title), this);
        item->setData(kindsRole, kinds.join(", "));
        item->setToolTip("<p>" + QString::fromStdString(example.description).toHtmlEscaped());
    }
    const auto open = [this, examples](const QListWidgetItem* item) { emit chosen(examples[row(item)]); };
    connect(this, &QListWidget::itemClicked, this, open);
    connect(this, &QListWidget::itemActivated, this, open);
}

} // namespace faltung
