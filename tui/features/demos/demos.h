// Where the demos and the tutorial are.
#ifndef TUI_FEATURES_DEMOS_DEMOS_H
#define TUI_FEATURES_DEMOS_DEMOS_H

// The path of a file in the demos' folder, which is found from the program's own place, so that
// an installation can be moved. The caller frees it.
char *demos_path(const char *name);

#endif
