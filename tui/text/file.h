// Reading whole files, and writing them so that a failure never damages what was there.
#ifndef TUI_TEXT_FILE_H
#define TUI_TEXT_FILE_H

#include <stdbool.h>
#include <stdio.h>

// The bytes with a NUL after them, for the caller to free; or null with errno set.
// `length` may be null.
char *file_read(const char *path, size_t *length);
// The same, where "-" is standard input.
char *input_read(const char *path, size_t *length);

typedef struct {
    FILE *stream;
    char *path, *temporary;
} output_t;

// Writes go to a file beside `path`, which takes its place on commit. "-" is standard output, and
// a device or pipe is written directly. Each returns false with errno set.
bool output_open(output_t *output, const char *path);
bool output_commit(output_t *output);
void output_discard(output_t *output);

// All of that at once.
bool file_write(const char *path, const void *bytes, size_t length);

// Makes a folder and those above it, if they are not there.
bool folder_make(const char *path);

#endif
