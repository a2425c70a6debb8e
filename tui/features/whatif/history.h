// What the user has supposed, for undo and redo.
#ifndef TUI_FEATURES_WHATIF_HISTORY_H
#define TUI_FEATURES_WHATIF_HISTORY_H

#include "tui/session/session.h"

// The cuts and the offered lemmas of one main node, by name, so that they outlive a reload.
typedef struct {
    char *node;
    word_list_t cut, lemmas;
} supposition_t;

typedef VEC(supposition_t) history_t;

supposition_t supposition_of(const subject_t *subject);
// Those of its cut elements that the system has. The caller frees them.
bitset_t *supposition_cut(const supposition_t *supposition, const system_t *system);
void supposition_free(supposition_t *supposition);

// Takes out the latest about a main node. False if there is none.
bool history_take(history_t *history, const char *node, supposition_t *taken);
void history_free(history_t *history);

#endif
