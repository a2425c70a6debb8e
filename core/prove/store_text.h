// A store as text, to pass to another process, an edit, a variant or a later run.
#ifndef CORE_PROVE_STORE_TEXT_H
#define CORE_PROVE_STORE_TEXT_H

#include <stdio.h>

#include "core/prove/store.h"

// Writes its facts, hints and traces.
void store_save(FILE *out, store_t *store, const system_t *system);

// Adds what store_save wrote, for any system, as hints and traces: whatever of it fits this one.
// Damaged text can cost time, but never change an answer.
void store_load(FILE *in, store_t *store, const system_t *system);

#endif
