// What commands can ask of the terminal. screen_run itself is declared with the session.
#ifndef TUI_SCREEN_SCREEN_H
#define TUI_SCREEN_SCREEN_H

#include "tui/session/session.h"

// Runs a program on the terminal while jobs go on. Returns its wait status, or -1 with errno set.
int screen_run_program(const char *const *arguments);
void screen_suspend(void);
void screen_repaint(void);
// Should a file that changes be read again?
bool screen_reloads(void);

#endif
