// Writes the model reduced to a core, with the lemmas that prove it there.
#ifndef TUI_FEATURES_WHATIF_EXPORT_H
#define TUI_FEATURES_WHATIF_EXPORT_H

#include "tui/feature.h"

// All zeroes while none is under way.
typedef struct {
    session_t *session;
    job_t *job;
    char *path;
    bitset_t *cut;
    char *text;   // without lemmas, until the job has found them
    line_t about; // what was written, for the message
} export_t;

// The file is written when the lemmas are found, or else without them. Takes `cut`, which is all
// that lies outside `core`. Fails on the path of one of the model's sources.
bool export_start(export_t *export, session_t *session, const char *path, const bitset_t *core,
                  bitset_t *cut);
// Writes the file now, if one is waiting.
void export_finish(export_t *export);

#endif
