// How scenarios and what goes with them cross to the worker and back.
#ifndef TUI_FEATURES_SIMULATE_PATCH_H
#define TUI_FEATURES_SIMULATE_PATCH_H

#include "core/simulate/outlook.h"
#include "tui/job/packet.h"

// The receiver's system keeps the texts of conditions, and its circuit gains their terms.
typedef struct {
    system_t *system;
    circuit_t *circuit;
} receiver_t;

// What turns `old` into `fresh`.
void patch_put(packet_t *packet, const scenario_t *old, const scenario_t *fresh);
// Changes the receiver's copy of the old one. Returns whether there was any difference.
bool patch_apply(packet_t *packet, receiver_t receiver, scenario_t *scenario);

// `directives` may be null.
void directives_put(packet_t *packet, const system_t *system, const directive_list_t *directives);
directive_list_t directives_get(packet_t *packet, receiver_t receiver);

void outlook_put(packet_t *packet, const outlook_t *outlook);
outlook_t outlook_get(packet_t *packet);

#endif
