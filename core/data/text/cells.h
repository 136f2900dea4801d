#pragma once

#include "core/data/file_options.h"

#include <complex>

namespace faltung::text {

using Number = std::complex<double>;

std::string_view trimmed(std::string_view text);

/// Without the spaces and quotes around it.
std::string_view unquoted(std::string_view cell);

/// With ASCII's capitals in lower case.
std::string lowered(std::string_view text);

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words);

/// Shortened for a message.
std::string excerpt(std::string_view text);

/// Nothing for a cell that is not a number. An empty cell, NA and their kin are NaN. Knows grouped
/// thousands, fractions, True and False, C's 1.5f, Fortran's 1D3, and 1+2j or 1+2i.
std::optional<Number> parseNumber(std::string_view cell, DecimalMark mark = DecimalMark::Point);

/// With either decimal mark, for where the table's is not known yet.
std::optional<Number> parseAnyNumber(std::string_view cell);

/// Such as a spreadsheet's #N/A or #DIV/0!, which is a gap and not a comment.
bool startsWithErrorCell(std::string_view text);

/// Whether the cell spells an imaginary part, even one of zero.
bool isImaginary(std::string_view cell);

char signOf(Delimiter delimiter);

/// Replaces `cells` with those of the line. A delimiter between double quotes does not count.
void splitLine(std::string_view line, Delimiter delimiter, std::vector<std::string_view>& cells);

/// Collects the numbers of a text, which are real until one of them is not.
class Numbers {
public:
    void append(Number value, bool isComplex);
    Index size() const { return std::ssize(m_real); }
    Number at(Index i) const { return {m_real[i], m_isComplex ? m_imaginary[i] : 0}; }
    void removeLast();

    /// An array whose element i is number `source(i)`.
    template <class Source>
    Array gather(const Shape& shape, Source source) const {
        Array array =
            Array::uninitialized(shape, Precision::Float64, m_isComplex ? Domain::Complex : Domain::Real);
        double* to = array.mutableValues<double>().data();
        for (Index i = 0; i < array.size(); ++i) {
            const Number value = at(source(i));
            *to++ = value.real();
            if (m_isComplex) {
                *to++ = value.imag();
            }
        }
        return array;
    }

private:
    std::vector<double> m_real;
    std::vector<double> m_imaginary;
    bool m_isComplex = false;
};

/// Throws AmbiguousInput. Each reading's flag is given without the options' prefix.
[[noreturn]] void failAsAmbiguous(std::string_view question, std::vector<Reading> readings);

/// `options` with one field set.
template <class Value>
ReadOptions with(ReadOptions options, std::optional<Value> ReadOptions::* field, Value value) {
    options.*field = value;
    return options;
}

} // namespace faltung::text
