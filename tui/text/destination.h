// Places that a result must not be written to.
#ifndef TUI_TEXT_DESTINATION_H
#define TUI_TEXT_DESTINATION_H

#include "lustre/lustre.h"

enum {
    DESTINATION_LUSTRE = 1,    // what is written is itself a model
    DESTINATION_ON_SCREEN = 2, // standard output is taken
};

// Null, or what the path is, to follow "PATH is ".
const char *destination_refusal(const model_t *model, const char *path, unsigned flags);

#endif
