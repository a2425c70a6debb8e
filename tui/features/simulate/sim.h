// `gloss sim`: runs trace files, judges the properties on them and compares their outputs.
#ifndef TUI_FEATURES_SIMULATE_SIM_H
#define TUI_FEATURES_SIMULATE_SIM_H

#include "tui/shell/options.h"

status_t sim_run(const options_t *options);

#endif
