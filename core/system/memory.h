// Allocation that never returns null, growable arrays and arenas.
#ifndef CORE_SYSTEM_MEMORY_H
#define CORE_SYSTEM_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// The index that stands for "no variable", "no element" and so on.
#define NONE UINT32_MAX

#define COUNT(array) (sizeof(array) / sizeof *(array))

// These abort when memory runs out; the process that started the analysis reports it.
__attribute__((malloc, returns_nonnull)) void *xcalloc(size_t count, size_t size);
__attribute__((returns_nonnull)) void *xrealloc(void *block, size_t count, size_t size);
__attribute__((malloc, returns_nonnull)) void *xmemdup(const void *block, size_t bytes);
__attribute__((malloc, returns_nonnull)) char *xstrdup(const char *text);
__attribute__((malloc, returns_nonnull, format(printf, 1, 2))) char *xformat(const char *format,
                                                                             ...);

// A growable array; all zeroes is the empty one.
#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

typedef VEC(uint32_t) index_list_t;

__attribute__((returns_nonnull)) void *vec_grow(void *items, size_t *capacity, size_t needed,
                                                size_t size);

#define vec_reserve(vec, needed)                                                                   \
    ((needed) > (vec)->capacity || !(vec)->items                                                   \
         ? (void)((vec)->items =                                                                   \
                      vec_grow((vec)->items, &(vec)->capacity, (needed), sizeof *(vec)->items))    \
         : (void)0)
// The item's expression must not itself change this vector.
#define vec_push(vec, ...)                                                                         \
    (vec_reserve(vec, (vec)->count + 1), (vec)->items[(vec)->count] = (__VA_ARGS__),               \
     (void)(vec)->count++)
#define vec_pop(vec) ((vec)->items[--(vec)->count])
#define vec_last(vec) ((vec)->items[(vec)->count - 1])
#define vec_free(vec) (free((vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)
// Makes `to`, which holds nothing, a shallow copy of `from`.
#define vec_copy(to, from)                                                                         \
    ((to)->items = xmemdup((from)->items, (from)->count * sizeof *(from)->items),                  \
     (to)->count = (to)->capacity = (from)->count)

// Many small zeroed blocks that are freed together; all zeroes is the empty arena.
typedef struct {
    struct arena_chunk *chunks;
    size_t used, size;
} arena_t;

__attribute__((returns_nonnull)) void *arena_alloc(arena_t *arena, size_t bytes);
char *arena_text(arena_t *arena, const char *text, size_t length);
void arena_free(arena_t *arena);

#endif
