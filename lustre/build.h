// From a parsed program to its systems.
#ifndef LUSTRE_BUILD_H
#define LUSTRE_BUILD_H

#include "lustre/syntax.h"

// Checks the whole program, and adds a system for each main node. Errors go to its report.
void build_systems(model_t *model, const load_options_t *options);

#endif
