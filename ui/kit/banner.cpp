#include "ui/kit/banner.h"

#include "ui/kit/look/theme.h"
#include "ui/kit/side_panel.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace faltung {

Banner::Banner(QWidget* parent) : QFrame(parent), m_label(plainLabel()) {
    setObjectName("banner");
    auto* dismiss = new QToolButton;
    dismiss->setIcon(themedIcon("close"));
    describe(dismiss, tr("Dismiss"), tr("Hide this message"));
    connect(dismiss, &QToolButton::clicked, this, [this] { setMessage({}); });
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 4, 4, 4);
    layout->addWidget(m_label, 1);
    layout->addWidget(dismiss);
    hide();
}

void Banner::setMessage(const QString& message) {
    m_label->setText(message);
    setVisible(!message.isEmpty());
}

QString Banner::message() const {
    return m_label->text();
}

} // namespace faltung
