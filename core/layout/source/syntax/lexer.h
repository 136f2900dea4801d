#pragma once

#include "core/base/index.h"

#include <string_view>
#include <vector>

namespace faltung::layout::source {

/// Bytes of the source text.
struct Span {
    Index begin = 0;
    Index end = 0;
};

/// A longer word is cut in pieces, so that comparing or copying a token takes a bounded time.
constexpr std::size_t longestWord = 256;

struct Token {
    enum class Kind { Name, Number, Text, Punctuation, End };

    Kind kind = Kind::End;
    std::string_view text;
    /// Where it was written. What a macro's body brings lies where the macro was used.
    Span span;
    int line = 0;
    bool startsLine = false;
    /// From the body of a macro with parameters, so that editing `span` would change more than it.
    bool isFromMacro = false;

    bool is(std::string_view spelling) const { return text == spelling; }
    bool isName() const { return kind == Kind::Name; }
};

using Tokens = std::vector<Token>;

/// Throws InputError for what is too long, or is no text.
void requireReadable(std::string_view text);

/// Splits C or CUDA text, and never fails. Comments are dropped, and so is what a web page adds to code:
/// fences, and characters beyond ASCII. The tokens point into `text`.
Tokens tokenize(std::string_view text);

/// Whether the name is that of a call that plans, transforms, allocates or copies.
bool isLayoutCall(std::string_view name);

} // namespace faltung::layout::source
