// The core that the user has chosen to look at, and the operands that it does not need.
#ifndef TUI_FEATURES_CORES_CHOICE_H
#define TUI_FEATURES_CORES_CHOICE_H

#include "tui/feature.h"

// Sets rather than numbers, because the cores are sorted again as more are found.
typedef struct {
    session_t *session;
    bitset_t *core;       // or null
    bitset_t *base;       // the core that it is compared with, or null
    index_list_t members; // of `core`, in order
    bool reveal;          // the list's cursor is to go to the core

    job_t *job;
    bool weighing;      // has been started for this core
    bitset_t *unneeded; // sites; null until some answer has come
    bool least;         // no further operand could go

    page_t factored;
    size_t factored_count; // of the cores that the page is about
} choice_state_t;

extern const feature_t cores_feature;
extern const view_class_t cores_view, operands_view;

choice_state_t *choice_state(session_t *session);

// The selected goal's, if it is being explained; else null.
const explanation_t *session_explanation(const session_t *session);
// The same for commands: where it is null, they have failed with the reason.
const explanation_t *require_explanation(session_t *session);

// A minimal one, else the proof's own, else null.
const bitset_t *smallest_known_core(const session_t *session);
// The chosen core, else the smallest. Where there is none, the command has failed with the reason.
const bitset_t *require_core(session_t *session);
// Its place among the minimal cores, or NONE.
uint32_t core_place(const session_t *session, const bitset_t *core);
// Adds "core 2", or "the proof's core" for one that is not known to be minimal.
void line_add_core(line_t *line, style_t style, const session_t *session, const bitset_t *core);

// Null chooses none.
void choose_core(session_t *session, const bitset_t *core);
// For the views of the chosen core: closing the last of them chooses none.
void core_view_closed(view_t *view);
// Starts to look inside the chosen core's equations, unless that has been done.
void weigh_operands(session_t *session);

#endif
