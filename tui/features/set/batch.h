// `gloss set` and `gloss merge`.
#ifndef TUI_FEATURES_SET_BATCH_H
#define TUI_FEATURES_SET_BATCH_H

#include "tui/shell/options.h"

status_t batch_check(const options_t *options);
status_t batch_merge(const options_t *options);

#endif
