#include "core/data/text/cells.h"

#include <QString>
#include <fast_float/fast_float.h>
#include <fmt/ranges.h>
#include <limits>

namespace faltung::text {

namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::size_t longestNumber = 400;

std::optional<double> parsePlain(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    double value = 0;
    const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// Removes the marks between groups of three digits. False if they do not stand between such groups.
bool removeGrouping(std::string& text, char mark) {
    const std::size_t first = text.find(mark);
    if (first == npos) {
        return true;
    }
    const std::size_t start = text.find_first_not_of("+-");
    if (first == start || first > start + 3 || text[start] == '0' ||
        text.find_first_not_of("0123456789", start) != first) {
        return false;
    }
    for (std::size_t at = first; at < text.size() && text[at] == mark; at += 3) {
        text.erase(at, 1);
        if (std::min(text.find_first_not_of("0123456789", at), text.size()) != at + 3) {
            return false;
        }
    }
    return text.find(mark) == npos;
}

/// `text` is in lower case.
std::optional<double> parseReal(std::string text, DecimalMark mark) {
    if (!removeGrouping(text, mark == DecimalMark::Point ? ',' : '.')) {
        return {};
    }
    std::ranges::replace(text, ',', '.');
    std::ranges::replace(text, 'd', 'e');
    if (text.ends_with('f') && !text.ends_with("inf")) {
        text.pop_back();
    }
    // A fraction with a leading zero is more likely a date.
    if (const std::size_t slash = text.find('/'); slash != npos && (slash == 1 || !text.starts_with('0'))) {
        const auto above = parsePlain(text.substr(0, slash));
        const auto below = parsePlain(text.substr(slash + 1));
        return above && below && *below != 0 ? std::optional(*above / *below) : std::nullopt;
    }
    return parsePlain(text);
}

std::optional<Number> parseComplex(std::string text, DecimalMark mark) {
    std::erase_if(text, [](char c) { return c == '(' || c == ')' || c == ' '; });
    text.pop_back();
    std::size_t sign = text.find_last_of("+-");
    if (sign != npos && sign > 0 && text[sign - 1] == 'e') {
        sign = text.find_last_of("+-", sign - 1);
    }
    const bool hasReal = sign != npos && sign > 0;
    const auto real = hasReal ? parseReal(text.substr(0, sign), mark) : 0.0;
    const auto imaginary = parseReal(text.substr(hasReal ? sign : 0), mark);
    return real && imaginary ? std::optional(Number(*real, *imaginary)) : std::nullopt;
}

} // namespace

std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t");
    return first == npos ? std::string_view() : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

std::string_view unquoted(std::string_view cell) {
    cell = trimmed(cell);
    const bool isQuoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
    return isQuoted ? trimmed(cell.substr(1, cell.size() - 2)) : cell;
}

std::string lowered(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
    return lower;
}

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

std::string excerpt(std::string_view text) {
    constexpr Index longest = 30;
    QString shown = QString::fromStdString(std::string(text.substr(0, 4 * longest + 1)));
    std::ranges::replace_if(shown, [](QChar c) { return !c.isPrint(); }, QChar(' '));
    return (shown.size() > longest ? shown.left(longest) + "…" : shown).toStdString();
}

bool startsWithErrorCell(std::string_view text) {
    constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NV"};
    return std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); });
}

bool isImaginary(std::string_view cell) {
    const std::size_t last = cell.find_last_not_of(" \t\")");
    return last != npos && std::string_view("ijIJ").find(cell[last]) != npos;
}

std::optional<Number> parseNumber(std::string_view cell, DecimalMark mark) {
    cell = unquoted(cell);
    if (mark == DecimalMark::Point || cell.find('.') == npos) {
        if (const auto plain = parsePlain(cell)) {
            return *plain;
        }
    }
    if (cell.size() > longestNumber) {
        return {};
    }
    const std::string text = lowered(cell);
    if (isAmong(text, {"", "na", "n/a", "<na>", "null", "none", "np.nan", "--"}) ||
        startsWithErrorCell(cell)) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    if (text == "true" || text == "false") {
        return text == "true" ? 1 : 0;
    }
    if (isImaginary(text)) {
        return parseComplex(text, mark);
    }
    return parseReal(text, mark);
}

std::optional<Number> parseAnyNumber(std::string_view cell) {
    const std::optional<Number> number = parseNumber(cell);
    return number ? number : parseNumber(cell, DecimalMark::Comma);
}

char signOf(Delimiter delimiter) {
    return std::string_view(",;\t ").at(static_cast<std::size_t>(delimiter));
}

void splitLine(std::string_view line, Delimiter delimiter, std::vector<std::string_view>& cells) {
    const bool isBlank = delimiter == Delimiter::Space;
    const char separator = signOf(delimiter);
    cells.clear();
    bool isInQuotes = false;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= line.size(); ++at) {
        if (at == line.size() || (!isInQuotes && (line[at] == separator || (isBlank && line[at] == '\t')))) {
            if (!isBlank || at > start) {
                cells.push_back(line.substr(start, at - start));
            }
            start = at + 1;
        } else if (line[at] == '"') {
            isInQuotes = !isInQuotes;
        }
    }
}

void Numbers::append(Number value, bool isComplex) {
    m_isComplex = m_isComplex || isComplex;
    if (m_isComplex) {
        m_imaginary.resize(m_real.size());
        m_imaginary.push_back(value.imag());
    }
    m_real.push_back(value.real());
}

void Numbers::removeLast() {
    m_real.pop_back();
    m_imaginary.resize(m_isComplex ? m_real.size() : 0);
}

void failAsAmbiguous(std::string_view question, std::vector<Reading> readings) {
    std::vector<std::string> choices;
    for (Reading& reading : readings) {
        reading.flag.insert(0, reading.options.flagPrefix);
        choices.push_back(fmt::format("{} for {}", reading.flag, reading.description));
    }
    throw AmbiguousInput(fmt::format("{}. Give {}", question, fmt::join(choices, ", or ")),
                         std::string(question), std::move(readings));
}

} // namespace faltung::text
