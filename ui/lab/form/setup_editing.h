#pragma once

#include "core/layout/setup.h"

#include <QStringList>

/// What the form knows about set-ups beyond their fields.
namespace faltung::setup_editing {

/// The fields that mean nothing in this set-up, and hold nothing.
QStringList hiddenFields(const layout::Setup& setup, const layout::Action& action);
QStringList hiddenFields(const layout::Plan& plan);

/// Makes the steps follow a buffer or a plan that has been renamed.
void followRenaming(const layout::Setup& before, layout::Setup& after);

/// Keeps a plan's planner and arguments in agreement, giving way to whichever was edited.
void reconcilePlanner(const layout::Plan& before, layout::Plan& after);

/// Adds a step before the final reads, aimed at the buffer that was written last.
void addStep(layout::Setup& setup, std::size_t kind);

} // namespace faltung::setup_editing
