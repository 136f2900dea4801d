#pragma once

#include "core/layout/setup.h"

namespace faltung::layout {

/// The C++ that makes a plan in the handle of its name, on one line. For cufftPlanMany it is a block that
/// also declares the arrays. `wrapper` names a macro to put round the call.
std::string planStatement(const Plan& plan, std::string_view wrapper = {});

} // namespace faltung::layout
