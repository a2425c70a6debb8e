// Tours: scripts that also talk to a learner and wait for their keys. See docs/tours.md.
#ifndef TUI_FEATURES_TUTORIAL_TOUR_H
#define TUI_FEATURES_TUTORIAL_TOUR_H

#include "core/system/memory.h"

typedef enum {
    CUE_LESSON, // the text is its title
    CUE_MODEL,  // the text is the path, as from the working folder
    CUE_SAY,
    CUE_EXPECT, // the text is a command that the learner is to give
    CUE_PAUSE,
    CUE_RUN, // the text is a command that the tour gives
} cue_kind_t;

typedef struct {
    cue_kind_t kind;
    unsigned line;
    char *text;
} cue_t;

// The first cue is a lesson, and a model follows each lesson.
typedef VEC(cue_t) tour_t;

// These fill an empty tour, or leave it empty and return a message for the caller to free.
// Models are looked for beside `path`.
char *tour_read(tour_t *tour, const char *path);
char *tour_parse(tour_t *tour, const char *path, const char *text);
void tour_free(tour_t *tour);

// The script that does all that the tour and its learner do, line for line. The caller frees it.
char *tour_script(const tour_t *tour);

#endif
