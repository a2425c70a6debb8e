// Plays a tour on the screen: the session's hooks watch what the learner does.
#ifndef TUI_FEATURES_TUTORIAL_PLAYER_H
#define TUI_FEATURES_TUTORIAL_PLAYER_H

#include "tui/feature.h"
#include "tui/features/tutorial/tour.h"

// The first session holds this.
typedef struct {
    tour_t tour;
    session_t *contents; // lists the lessons; null unless a tour is open
    session_t *stage;    // shows the lesson's model; null between lessons
    size_t at;           // the next cue
} player_t;

extern const feature_t tutorial_feature;

player_t *player_of(session_t *session);
// Null unless a lesson is under way.
const cue_t *player_cue(const player_t *player);
bool cue_is_stop(const cue_t *cue);
// The first cue of the lesson under way.
size_t player_lesson(const player_t *player);
// The argument, if the cue expects this command; else null.
const char *cue_argument(const cue_t *cue, const command_t *command);
bool player_awaits(const player_t *player, cue_kind_t kind);
void player_begin(player_t *player, size_t at);
// Does what the next cue asks for, whether of the tour or of the learner.
bool player_perform(player_t *player);
// The end of a lesson is a pause too.
bool player_paused(const player_t *player);

// ---- For feature_t

// The tour's own commands wait for the solver, as a script's do.
void player_tick(session_t *session);
void player_ran(session_t *session, const command_t *command, const char *argument);
void player_changed(session_t *session, unsigned changes);
bool player_key(session_t *session, const char *pressed);

// ---- In views.c

extern const view_class_t banner_view, lessons_view;

#endif
