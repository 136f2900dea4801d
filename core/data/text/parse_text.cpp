#include "core/data/files.h"
#include "core/data/io/note.h"
#include "core/data/text/cells.h"
#include "core/data/text/readers.h"

namespace faltung {

namespace {

constexpr auto npos = std::string_view::npos;

/// Replaces the minus signs and spaces that word processors and web pages use, and drops a BOM.
std::string withPlainSigns(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 5> signs{
        {{"\u2212", "-"}, {"\u2013", "-"}, {"\u00A0", " "}, {"\u202F", " "}, {"\uFEFF", ""}}};
    std::string plain;
    plain.reserve(text.size());
    while (!text.empty()) {
        // East Asian keyboards type full-width twins of ASCII's signs and digits, U+FF01 to U+FF3F.
        if (text.size() >= 3 && text.starts_with("\xEF\xBC")) {
            plain += static_cast<char>((text[2] & 0x3F) + ' ');
            text.remove_prefix(3);
            continue;
        }
        const auto sign =
            std::ranges::find_if(signs, [&](const auto& s) { return text.starts_with(s.first); });
        plain += sign == signs.end() ? text.substr(0, 1) : sign->second;
        text.remove_prefix(sign == signs.end() ? 1 : sign->first.size());
    }
    return plain;
}

/// A # or % straight after a digit belongs to its cell, as in 1.#INF or 5%.
std::size_t commentStart(std::string_view line) {
    bool isInQuotes = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char sign = line[at];
        isInQuotes = isInQuotes != (sign == '"');
        if (isInQuotes || (sign != '#' && sign != '%' && sign != '/' && sign != '`')) {
            continue;
        }
        const std::string_view rest = line.substr(at);
        const bool startsWord = at == 0 || std::string_view(" \t,;]").find(line[at - 1]) != npos;
        const bool isMark = (sign == '#' && !text::startsWithErrorCell(rest)) || sign == '%';
        if ((startsWord && isMark) || rest.starts_with("//") || rest.starts_with("```")) {
            return at;
        }
    }
    return npos;
}

/// A spreadsheet saves an empty row as its delimiters, but a gap in a single column as a pair of quotes.
bool isEmptyRow(std::string_view line) {
    return line.find_first_not_of(" \t,;\"\x1A") == npos && line != R"("")";
}

struct Lines {
    std::vector<text::Line> content;
    std::string_view lastLeadingComment;
};

Lines splitLines(std::string_view text) {
    Lines lines;
    for (Index number = 1; !text.empty(); ++number) {
        const auto end =
            std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
        const std::string_view whole = text.substr(0, end);
        text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), std::ssize(text)));
        const std::size_t comment = commentStart(whole);
        const std::string_view line = whole.substr(0, comment);
        if (!isEmptyRow(line)) {
            lines.content.push_back({line, number});
        } else if (comment != npos && lines.content.empty()) {
            lines.lastLeadingComment = whole.substr(comment + 1);
        }
    }
    return lines;
}

Dataset readAsTable(Lines lines, const ReadOptions& options, const Progress& progress) {
    const std::vector<std::string> rewritten = text::withoutWordColumns(lines.content, options);
    for (std::size_t at = 0; at < rewritten.size(); ++at) {
        lines.content[at].text = rewritten[at];
    }
    const text::Table table = text::readTable(lines.content, lines.lastLeadingComment, options, progress);
    const bool isOurs = lines.lastLeadingComment.starts_with(" faltung ") && !options.hasTimeColumn;
    Dataset data = isOurs ? text::squeezed(table.values) : text::interpretTable(table, options);
    applyNote(lines.lastLeadingComment, data);
    return data;
}

} // namespace

Dataset parseText(std::string_view text, const ReadOptions& options, const Progress& progress) {
    std::string plain;
    if (std::ranges::any_of(text, [](unsigned char c) { return c >= 0x80; })) {
        plain = withPlainSigns(text);
        text = plain;
    }
    Lines lines = splitLines(text);
    std::optional<Dataset> data = text::readBrackets(lines.content, options);
    if (!data) {
        data = readAsTable(std::move(lines), options, progress);
    }
    data->name = "Pasted numbers";
    return *data;
}

} // namespace faltung
