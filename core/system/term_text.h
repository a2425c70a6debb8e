// Terms and traces as lines of text, tied to a system by names alone. This is how they pass to
// another process, to an edit of the model or to a later run. Reading survives any bytes.
#ifndef CORE_SYSTEM_TERM_TEXT_H
#define CORE_SYSTEM_TERM_TEXT_H

#include <stdio.h>

#include "core/system/trace.h"

// The terms hold no switch, flag or TERM_AT.
void terms_write(FILE *out, const system_t *system, const term_t *terms, size_t count);

// Appends the terms that one terms_write wrote, with null for each that names a variable or
// function which this system lacks, or has with another sort. False if the text is damaged.
bool terms_read(FILE *in, const system_t *system, term_list_t *terms);

// Writes what a replay needs: step -1, the free and cut variables, the cut and the function points.
void trace_write(FILE *out, const system_t *system, const trace_t *trace);

// Whatever this system lacks is left out, and what the text lacks has its default. Null at the end
// of the text, or if it is damaged.
trace_t *trace_read(FILE *in, const system_t *system);

#endif
