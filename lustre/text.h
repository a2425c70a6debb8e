// Pieces of a source text, and texts under construction.
#ifndef LUSTRE_TEXT_H
#define LUSTRE_TEXT_H

#include <string.h>

#include "core/system/memory.h"

// Bytes of a source text.
typedef struct {
    const char *text;
    uint32_t length;
} name_t;

// The arguments of "%.*s".
#define NAME(name) (int)(name).length, (name).text

static inline bool name_equal(name_t a, name_t b) {
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static inline name_t name_of(const char *text) {
    return (name_t){text, (uint32_t)strlen(text)};
}

// The name without its last `.field` or `[3]`; empty if it has none.
name_t name_shorten(name_t name);

// Is it a later byte of a UTF-8 character?
static inline bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

typedef VEC(char) text_t;

__attribute__((format(printf, 2, 3))) void text_add(text_t *text, const char *format, ...);

#endif
