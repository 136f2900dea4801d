#pragma once

#include "ui/instruments/audio/speaker.h"
#include "ui/instruments/instrument_panel.h"

namespace faltung {

/// The sound instrument's panel, playing through `speaker`.
InstrumentPanel* makeSoundPanel(Session& session, std::unique_ptr<Speaker> speaker);

} // namespace faltung
