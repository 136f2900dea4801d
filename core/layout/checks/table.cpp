#include "core/base/linked.h"
#include "core/layout/checks/inspection.h"

namespace faltung::layout {

using Check = void(Inspection&);

/// Causes come before their consequences, which is also the order in which fixes are applied.
constexpr std::array checks{
    FALTUNG_LINKED(Check, checkPlans),       FALTUNG_LINKED(Check, checkShapes),
    FALTUNG_LINKED(Check, checkPrecision),   FALTUNG_LINKED(Check, checkOverlap),
    FALTUNG_LINKED(Check, checkSpacing),     FALTUNG_LINKED(Check, checkAlignment),
    FALTUNG_LINKED(Check, checkConvolution), FALTUNG_LINKED(Check, checkSymmetry),
    FALTUNG_LINKED(Check, checkLifetimes),   FALTUNG_LINKED(Check, checkLoops),
    FALTUNG_LINKED(Check, checkBufferSizes),
};

void runChecks(Inspection& inspection) {
    for (Check* check : checks) {
        check(inspection);
    }
}

} // namespace faltung::layout
