// Inside core/smt: which assumptions a conclusion rests on, as sets that are joined in constant
// time.
#ifndef CORE_SMT_REASONS_H
#define CORE_SMT_REASONS_H

#include "core/system/map.h"

// 0 rests on no assumption.
typedef uint32_t reason_t;

typedef struct {
    reason_t left, right; // with `left` 0, `right` is an assumed gate
} reason_entry_t;

typedef VEC(reason_entry_t) reasons_t;

static inline reason_t reasons_assume(reasons_t *reasons, uint32_t gate) {
    vec_push(reasons, (reason_entry_t){0, gate});
    return (reason_t)reasons->count;
}

static inline reason_t reasons_join(reasons_t *reasons, reason_t a, reason_t b) {
    if (!a || !b || a == b)
        return a ? a : b;
    vec_push(reasons, (reason_entry_t){a, b});
    return (reason_t)reasons->count;
}

// Marks the assumed gates behind the reason.
void reasons_list(const reasons_t *reasons, reason_t reason, map_t *gates);

#endif
