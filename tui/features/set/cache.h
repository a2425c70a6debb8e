// --cache: a folder with one dossier for each main node of each member.
#ifndef TUI_FEATURES_SET_CACHE_H
#define TUI_FEATURES_SET_CACHE_H

#include "core/family/dossier.h"
#include "tui/shell/options.h"

// Null if there is no cache, no entry, or none that is whole.
dossier_t *cache_load(const options_t *options, const char *label, const char *node);
// Replaces the entry in one step. False, with errno set, if that fails.
bool cache_save(const options_t *options, const dossier_t *dossier);

#endif
