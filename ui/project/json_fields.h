#pragma once

#include "core/base/names.h"

#include <QJsonArray>
#include <QJsonObject>

#include <cmath>
#include <memory>
#include <optional>

namespace faltung::json {

/// Reads or writes the members of a struct. One list of them serves both ways: overload
/// `void list(Fields&, Struct&)` in this namespace. A member that a file lacks keeps its default.
class Fields {
public:
    Fields() = default;
    explicit Fields(QJsonObject object) : m_object(std::move(object)), m_isReading(true) {}

    template <class T>
    void operator()(const char* key, T& member);

    const QJsonObject& object() const { return m_object; }

private:
    QJsonObject m_object;
    bool m_isReading = false;
};

inline void require(bool isValid, const char* key) {
    if (!isValid) {
        throw InputError(std::string("the value of '") + key + "' is not valid");
    }
}

template <class T>
concept Optional = requires(T value) { value.has_value(); };
template <class T>
concept Shared = requires(T value) { value.use_count(); };
template <class T>
concept Sequence = requires(T value) { value.front(); };

template <class T>
QJsonValue write(const T& value) {
    if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, QString>) {
        return value;
    } else if constexpr (std::is_integral_v<T>) {
        return static_cast<qint64>(value);
    } else if constexpr (std::is_floating_point_v<T>) {
        return std::isfinite(value) ? QJsonValue(value) : QJsonValue(QString::number(value));
    } else if constexpr (std::is_enum_v<T>) {
        return write(nameOf(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
        return QString::fromStdString(value);
    } else if constexpr (Optional<T> || Shared<T>) {
        return value ? write(*value) : QJsonValue();
    } else if constexpr (Sequence<T>) {
        QJsonArray array;
        for (const auto& element : value) {
            array.append(write(element));
        }
        return array;
    } else {
        Fields fields;
        T copy = value;
        list(fields, copy);
        return fields.object();
    }
}

template <class T>
void read(const QJsonValue& json, T& value, const char* key) {
    if constexpr (std::is_same_v<T, bool>) {
        require(json.isBool(), key);
        value = json.toBool();
    } else if constexpr (std::is_integral_v<T>) {
        require(json.toInteger(0) == json.toInteger(1) && std::in_range<T>(json.toInteger()), key);
        value = static_cast<T>(json.toInteger());
    } else if constexpr (std::is_floating_point_v<T>) {
        bool isNumber = json.isDouble();
        value = isNumber ? json.toDouble() : json.toString().toDouble(&isNumber);
        require(isNumber, key);
    } else if constexpr (std::is_enum_v<T>) {
        value = fromName<T>(json.toString().toStdString(), key);
    } else if constexpr (std::is_same_v<T, QString>) {
        require(json.isString(), key);
        value = json.toString();
    } else if constexpr (std::is_same_v<T, std::string>) {
        require(json.isString(), key);
        value = json.toString().toStdString();
    } else if constexpr (Optional<T>) {
        value.reset();
        if (!json.isNull()) {
            read(json, value.emplace(), key);
        }
    } else if constexpr (Shared<T>) {
        auto made = std::make_shared<std::remove_const_t<typename T::element_type>>();
        read(json, *made, key);
        value = std::move(made);
    } else if constexpr (Sequence<T>) {
        const QJsonArray array = json.toArray();
        if constexpr (requires { value.resize(0); }) {
            value.resize(array.size());
        }
        require(json.isArray() && array.size() == std::ssize(value), key);
        for (qsizetype i = 0; i < array.size(); ++i) {
            read(array[i], value[i], key);
        }
    } else {
        require(json.isObject(), key);
        Fields fields(json.toObject());
        list(fields, value);
    }
}

template <class T>
void Fields::operator()(const char* key, T& member) {
    if (!m_isReading) {
        m_object.insert(key, write(member));
    } else if (m_object.contains(key)) {
        read(m_object.value(key), member, key);
    }
}

} // namespace faltung::json
