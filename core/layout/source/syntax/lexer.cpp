#include "core/layout/source/syntax/lexer.h"

#include "core/base/error.h"

#include <algorithm>
#include <array>

namespace faltung::layout::source {

namespace {

constexpr std::size_t longestText = 2 << 20;

constexpr auto longPunctuation = std::to_array<std::string_view>(
    {"<<<", ">>>", "<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==",
     "!=",  "&&",  "||",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "::", "##"});

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isWordPart(char c) {
    return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// The length of the comment, joined line or space that `rest` starts with, or 0.
std::size_t blankLength(std::string_view rest) {
    if (rest.starts_with("//") || rest.starts_with("```")) {
        return std::min(rest.find_first_of("\r\n"), rest.size());
    }
    if (rest.starts_with("/*")) {
        return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    }
    if (rest.front() == '\\') {
        const std::size_t end = std::min(rest.find_first_not_of(" \t\r", 1), rest.size());
        return rest.substr(end).starts_with('\n') ? end + 1 : end;
    }
    const auto byte = static_cast<unsigned char>(rest.front());
    return byte <= ' ' || byte > '~' ? 1 : 0;
}

std::size_t numberLength(std::string_view rest) {
    const bool isHex = rest.starts_with("0x") || rest.starts_with("0X");
    std::size_t length = 1;
    for (; length < rest.size(); ++length) {
        const char c = rest[length];
        const bool isExponentSign = (c == '+' || c == '-') && !isHex && (rest[length - 1] | ' ') == 'e';
        if (!isWordPart(c) && c != '.' && c != '\'' && !isExponentSign) {
            break;
        }
    }
    return length;
}

/// A quote that is not closed, as in a line of prose, ends with its line.
std::size_t quoteLength(std::string_view rest) {
    std::size_t length = 1;
    while (length < rest.size() && rest[length] != '\n' && rest[length] != '\r') {
        if (rest[length] == rest.front()) {
            return length + 1;
        }
        length += rest[length] == '\\' ? 2 : 1;
    }
    return std::min(length, rest.size());
}

std::pair<Token::Kind, std::size_t> classify(std::string_view rest) {
    if (isDigit(rest.front()) || (rest.size() > 1 && rest.front() == '.' && isDigit(rest[1]))) {
        return {Token::Kind::Number, numberLength(rest.substr(0, longestWord))};
    }
    if (isWordPart(rest.front())) {
        const std::string_view word = rest.substr(0, longestWord);
        return {Token::Kind::Name, std::ranges::find_if_not(word, isWordPart) - word.begin()};
    }
    if (rest.front() == '"' || rest.front() == '\'') {
        return {Token::Kind::Text, quoteLength(rest)};
    }
    const auto match =
        std::ranges::find_if(longPunctuation, [&](auto mark) { return rest.starts_with(mark); });
    return {Token::Kind::Punctuation, match == longPunctuation.end() ? 1 : match->size()};
}

/// Visual Studio formats a kernel launch as `<< <grid, block >> >`.
bool joinsLaunchBracket(Token& previous, const Token& next) {
    if (!(previous.is("<<") && next.is("<")) && !(previous.is(">>") && next.is(">"))) {
        return false;
    }
    previous.text = next.is("<") ? "<<<" : ">>>";
    previous.span.end = next.span.end;
    return true;
}

} // namespace

void requireReadable(std::string_view text) {
    if (text.size() > longestText) {
        throw InputError("the code is longer than 2 MB; paste only the part that uses cuFFT");
    }
    if (text.find('\0') != std::string_view::npos) {
        throw InputError("this is not UTF-8 text: it holds zero bytes, as UTF-16 and binary files do");
    }
}

Tokens tokenize(std::string_view text) {
    Tokens tokens;
    int line = 1;
    bool startsLine = true;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest = text.substr(at);
        std::size_t length = blankLength(rest);
        const bool isLoneReturn = rest.front() == '\r' && !rest.starts_with("\r\n");
        if (length > 0) {
            startsLine = startsLine || rest.front() == '\n' || rest.front() == '\r';
        } else {
            const auto [kind, size] = classify(rest);
            length = size;
            const Token token{kind, rest.substr(0, size), {Index(at), Index(at + size)}, line, startsLine};
            if (tokens.empty() || !joinsLaunchBracket(tokens.back(), token)) {
                tokens.push_back(token);
            }
            startsLine = false;
        }
        line += static_cast<int>(std::ranges::count(rest.substr(0, length), '\n')) + (isLoneReturn ? 1 : 0);
        at += length;
    }
    return tokens;
}

bool isLayoutCall(std::string_view name) {
    constexpr std::array<std::string_view, 7> prefixes{
        "cufftPlan", "cufftMakePlan", "cufftExec", "cufftXt", "cufftSetCompat", "cudaMalloc", "cudaMemcpy"};
    return name.starts_with("cu") &&
           std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

} // namespace faltung::layout::source
