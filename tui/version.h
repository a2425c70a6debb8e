#ifndef TUI_VERSION_H
#define TUI_VERSION_H

#define GLOSS_VERSION "0.1.0"

#endif
