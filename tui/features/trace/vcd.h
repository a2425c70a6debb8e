// Value change dumps, for waveform viewers.
#ifndef TUI_FEATURES_TRACE_VCD_H
#define TUI_FEATURES_TRACE_VCD_H

#include <stdio.h>

#include "core/simulate/run.h"

// Every named variable, in a scope for each call; a step is one unit of time.
void vcd_write(FILE *stream, run_t *run);

#endif
