#include "app/backend/backend.h"
#include "app/command.h"

#include <QtGlobal>
#include <fmt/format.h>

namespace faltung {

Action declareInfo(CLI::App& /*parser*/) {
    return [] {
        fmt::print("Faltung {}, Qt {}\n", FALTUNG_VERSION, qVersion());
        return 0;
    };
}

} // namespace faltung
