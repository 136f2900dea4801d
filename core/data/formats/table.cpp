#include "core/base/linked.h"
#include "core/data/formats/format.h"

namespace faltung {

const std::vector<Format>& formats() {
    using Describe = Format();
    static const std::vector<Format> table{
        FALTUNG_LINKED(Describe, npyFormat)(),
        FALTUNG_LINKED(Describe, pngFormat)(),
        FALTUNG_LINKED(Describe, jpegFormat)(),
        FALTUNG_LINKED(Describe, bmpFormat)(),
        FALTUNG_LINKED(Describe, tiffFormat)(),
        FALTUNG_LINKED(Describe, fitsFormat)(),
        FALTUNG_LINKED(Describe, wavFormat)(),
        FALTUNG_LINKED(Describe, flacFormat)(),
        FALTUNG_LINKED(Describe, aiffFormat)(),
        FALTUNG_LINKED(Describe, oggFormat)(),
        textFormat(),
        rawFormat(),
    };
    return table;
}

} // namespace faltung
