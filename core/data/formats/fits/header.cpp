#include "core/data/formats/fits/header.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

namespace faltung {

namespace {

constexpr std::size_t cardLength = 80;
constexpr std::size_t valueColumn = 10;

/// The card with `shift` added to its number, and its comment kept.
std::string shifted(const std::string& card, double shift) {
    const std::size_t slash = std::min(card.find('/'), card.size());
    const std::size_t start = std::min(card.find_first_not_of(" +", valueColumn), slash);
    std::string number = card.substr(start, slash - start);
    std::ranges::replace(number, 'D', 'E');
    double value = 0;
    fast_float::from_chars(number.data(), number.data() + number.size(), value);
    std::string text = fmt::format("{:#}", value + shift);
    std::ranges::replace(text, 'e', 'E');
    return fmt::format("{:8}= {:>20} {}", keywordOf(card), text, card.substr(slash)).substr(0, cardLength);
}

} // namespace

std::string keywordOf(const std::string& card) {
    return card.substr(0, card.find_first_of(" ="));
}

bool describesStorage(const std::string& card) {
    constexpr std::array keywords{"SIMPLE",  "XTENSION", "BITPIX",  "EXTEND",   "NEXTEND",  "PCOUNT",
                                  "GCOUNT",  "INHERIT",  "BSCALE",  "BZERO",    "BLANK",    "DATAMIN",
                                  "DATAMAX", "CHECKSUM", "DATASUM", "ZHECKSUM", "ZDATASUM", "ZBLANK",
                                  "END",     "FALTAXES", "FALTALPH"};
    const std::string keyword = keywordOf(card);
    // CFITSIO starts every file with two lines on the format.
    const bool isBoilerplate =
        card.starts_with("COMMENT   FITS (Flexible Image") || card.starts_with("COMMENT   and Astrophysics'");
    return isBoilerplate || keyword.starts_with("NAXIS") || std::ranges::count(keywords, keyword) > 0;
}

int fitsAxisOf(const Dataset& data, int axis) {
    const bool hasChannels = data.axes.ends_with('c');
    const int rank = data.values.rank();
    return hasChannels && axis == rank - 1 ? rank : rank - axis - (hasChannels ? 1 : 0);
}

void moveReferencePixel(std::vector<std::string>& cards, int fitsAxis, double shift) {
    if (shift == 0) {
        return;
    }
    const std::string reference = fmt::format("CRPIX{}", fitsAxis);
    bool hasReference = false;
    bool hasCoordinates = false;
    for (std::string& card : cards) {
        const std::string keyword = keywordOf(card);
        hasReference = hasReference || keyword == reference;
        hasCoordinates = hasCoordinates || keyword == fmt::format("CRVAL{}", fitsAxis);
        // A letter after CRPIXn marks an alternative system, and LTVn is IRAF's detector offset.
        if (keyword.starts_with(reference) || keyword == fmt::format("LTV{}", fitsAxis)) {
            card = shifted(card, shift);
        } else if (keyword == fmt::format("CNPIX{}", fitsAxis)) {
            // A plate solution counts from the corner of the cut-out.
            card = shifted(card, -shift);
        }
    }
    if (hasCoordinates && !hasReference) {
        cards.push_back(shifted(fmt::format("{:8}= 0", reference), shift));
    }
}

} // namespace faltung
