#include "core/system/memory.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_CHUNK = 1 << 12, LARGEST_CHUNK = 1 << 20 };

struct arena_chunk {
    struct arena_chunk *next;
    alignas(8) char bytes[];
};

static void *present(void *block) {
    if (!block)
        abort();
    return block;
}

void *xcalloc(size_t count, size_t size) {
    return present(calloc(count ? count : 1, size ? size : 1));
}

void *xrealloc(void *block, size_t count, size_t size) {
    return present(reallocarray(block, count ? count : 1, size ? size : 1));
}

void *xmemdup(const void *block, size_t bytes) {
    void *copy = xrealloc(NULL, bytes, 1);
    return bytes ? memcpy(copy, block, bytes) : copy;
}

char *xstrdup(const char *text) {
    return present(strdup(text));
}

char *xformat(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return present(length < 0 ? NULL : text);
}

void *vec_grow(void *items, size_t *capacity, size_t needed, size_t size) {
    size_t doubled = *capacity ? 2 * *capacity : 8;
    *capacity = doubled > needed ? doubled : needed;
    return xrealloc(items, *capacity, size);
}

void *arena_alloc(arena_t *arena, size_t bytes) {
    bytes = (bytes + 7) & ~(size_t)7;
    if (!arena->chunks || arena->used + bytes > arena->size) {
        size_t size = arena->size < LARGEST_CHUNK ? 2 * arena->size + FIRST_CHUNK : LARGEST_CHUNK;
        arena->size = size > bytes ? size : bytes;
        struct arena_chunk *chunk = xcalloc(1, sizeof *chunk + arena->size);
        chunk->next = arena->chunks;
        arena->chunks = chunk;
        arena->used = 0;
    }
    arena->used += bytes;
    return arena->chunks->bytes + arena->used - bytes;
}

char *arena_text(arena_t *arena, const char *text, size_t length) {
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

void arena_free(arena_t *arena) {
    while (arena->chunks) {
        struct arena_chunk *next = arena->chunks->next;
        free(arena->chunks);
        arena->chunks = next;
    }
    *arena = (arena_t){0};
}
