// What every subcommand needs: to load a model, wait for its jobs, and print.
// The program checks for a failed write to standard output when it ends.
#ifndef TUI_SHELL_SHELL_H
#define TUI_SHELL_SHELL_H

#include <jansson.h>

#include "tui/shell/options.h"
#include "tui/text/line.h"

// Writes "gloss: error: ..." to standard error, and returns STATUS_ERROR.
__attribute__((format(printf, 1, 2))) status_t shell_fail(const char *format, ...);
__attribute__((format(printf, 1, 2))) void shell_warn(const char *format, ...);

// Writes the model's diagnostics to standard error. Returns false if it failed, or if --property
// names nothing in it.
bool shell_diagnose(const options_t *options, const model_t *model);
// Loads and diagnoses; null on failure, which under --json still prints the file's line.
model_t *shell_load(const options_t *options, const char *path);

// Delivers events until no job is busy. Ctrl-C stops the jobs, which keeps what they have settled.
// If standard error is a terminal, a line there shows `progress`, or the job's title for null.
void shell_wait(void (*progress)(void *context, line_t *line), void *context);
// Was Ctrl-C pressed, or has standard output failed? Then start no more work.
bool shell_interrupted(void);

// On a terminal these use the theme's colours and wrap at its width; elsewhere they are plain.
void shell_print(const line_t *line);
// Prints the page and frees it.
void shell_print_page(page_t *page);
// Prints one line of JSON, and releases the value.
void shell_print_json(json_t *json);
// Lines go to standard error, each as a warning. Frees the page.
void shell_warn_page(page_t *page);

// ---- For main

void shell_begin(const options_t *options);
// Flushes the output; a failure changes the status.
status_t shell_end(status_t status);
void shell_print_help(const options_t *options);

#endif
