#pragma once

#include "core/array/array.h"

#include <QString>

#include <optional>

/// Fields as they are typed. Each `fromText` leaves the value alone, and returns false, for text that is not
/// one.
namespace faltung::field_text {

QString toText(Index value);
QString toText(double value);
QString toText(const std::string& value);
QString toText(const Shape& shape);
QString toText(const std::vector<double>& values);

bool fromText(const QString& text, Index& value);
bool fromText(const QString& text, double& value);
bool fromText(const QString& text, std::string& value);
/// Takes "4, 5", "{4, 5}", "4 5" and "4x5".
bool fromText(const QString& text, Shape& shape);
bool fromText(const QString& text, std::vector<double>& values);

template <class Value>
QString toText(const std::optional<Value>& value) {
    return value ? toText(*value) : QString();
}

template <class Value>
bool fromText(const QString& text, std::optional<Value>& value) {
    if (text.trimmed().isEmpty() || text.trimmed().compare("NULL", Qt::CaseInsensitive) == 0) {
        value.reset();
        return true;
    }
    Value parsed{};
    if (!fromText(text, parsed)) {
        return false;
    }
    value = std::move(parsed);
    return true;
}

} // namespace faltung::field_text
