#include "ui/lab/form/field_text.h"

#include <QLocale>
#include <QRegularExpression>

namespace faltung::field_text {
namespace {

template <class Value>
QString listText(const std::vector<Value>& values) {
    QStringList parts;
    for (const Value value : values) {
        parts << toText(value);
    }
    return parts.join(", ");
}

template <class Value>
bool parseList(const QString& text, std::vector<Value>& values) {
    static const QRegularExpression separators(R"([\s,;x×{}()\[\]]+)");
    std::vector<Value> parsed;
    for (const QString& part : text.split(separators, Qt::SkipEmptyParts)) {
        if (!fromText(part, parsed.emplace_back())) {
            return false;
        }
    }
    values = std::move(parsed);
    return true;
}

} // namespace

QString toText(Index value) {
    return QString::number(value);
}

QString toText(double value) {
    return QString::number(value, 'g', QLocale::FloatingPointShortest);
}

QString toText(const std::string& value) {
    return QString::fromStdString(value);
}

QString toText(const Shape& shape) {
    return listText(shape);
}

QString toText(const std::vector<double>& values) {
    return listText(values);
}

bool fromText(const QString& text, Index& value) {
    bool isNumber = false;
    const Index parsed = text.toLongLong(&isNumber);
    value = isNumber ? parsed : value;
    return isNumber;
}

bool fromText(const QString& text, double& value) {
    bool isNumber = false;
    const double parsed = text.toDouble(&isNumber);
    value = isNumber ? parsed : value;
    return isNumber;
}

bool fromText(const QString& text, std::string& value) {
    value = text.trimmed().toStdString();
    return true;
}

bool fromText(const QString& text, Shape& shape) {
    return parseList(text, shape);
}

bool fromText(const QString& text, std::vector<double>& values) {
    return parseList(text, values);
}

} // namespace faltung::field_text
