// How runs cross from a job, without being computed again on the screen's time.
#ifndef TUI_FEATURES_TRACE_RUN_PACKET_H
#define TUI_FEATURES_TRACE_RUN_PACKET_H

#include "core/simulate/run.h"
#include "tui/job/packet.h"

void packet_put_run(packet_t *packet, const run_t *run);
// `like` is null, or a run of the system with the same cut.
run_t *packet_get_run(packet_t *packet, const system_t *system, const run_t *like);

// What turns `old` into `fresh`.
void packet_put_run_change(packet_t *packet, const run_t *old, const run_t *fresh);
// Changes or replaces the receiver's copy of the old one. Returns whether there was a difference.
bool packet_apply_run_change(packet_t *packet, run_t **run);

#endif
