// A suite on disk: a folder with one CSV trace for each test.
#ifndef TUI_FEATURES_TESTS_FOLDER_H
#define TUI_FEATURES_TESTS_FOLDER_H

#include "tui/features/tests/campaign.h"

// Writes the campaigns' tests in place of those that gloss last wrote there. Any other file stays,
// as does a test that was edited since, and the new tests are renamed around it; each name becomes
// that of the file. Returns null, or a message that the caller frees.
char *suite_write(const char *folder, campaign_t *campaigns, size_t count);

#endif
