// Terms: formulas about one step of a run. Equal terms are shared, so equality is ==.
// A table may be used from several threads, and its terms live as long as it does.
#ifndef CORE_SYSTEM_TERM_H
#define CORE_SYSTEM_TERM_H

#include "core/system/map.h"
#include "core/system/value.h"

typedef enum { SORT_BOOL, SORT_INT, SORT_REAL } sort_t;

// The digests in users' caches hold these numbers.
typedef enum {
    TERM_CONST,  // payload: the value
    TERM_VAR,    // payload: a variable, read at this step
    TERM_PRE,    // payload: a variable, read one step earlier
    TERM_INIT,   // true at the first step only
    TERM_SWITCH, // payload: an element; true where a solver keeps it
    TERM_FLAG,   // payload: any number; a solver's own unknown, the same at every step
    TERM_AT = 7, // payload: how many steps later its argument is read; for solvers only
    TERM_NOT,
    TERM_AND, // any number of arguments, as have OR and ADD
    TERM_OR,
    TERM_ITE,
    TERM_EQ, // of any sort
    TERM_LE,
    TERM_LT,
    TERM_ADD,
    TERM_MUL,    // a constant factor comes first
    TERM_DIVIDE, // of reals. For a divisor that may be zero see system_divide
    TERM_DIV,
    TERM_MOD,
    TERM_TO_REAL,
    TERM_FLOOR,
    TERM_BIT_AND, // payload: the width; see value_bit_and
    TERM_APPLY,   // payload: an uninterpreted function of the system
} term_op_t;

// What occurs anywhere in a term.
enum {
    TERM_HAS_VAR = 1,
    TERM_HAS_PRE = 2,
    TERM_HAS_INIT = 4,
    TERM_HAS_APPLY = 8,
    TERM_HAS_NONLINEAR = 16,
    TERM_HAS_MEMORY = TERM_HAS_PRE | TERM_HAS_INIT,
};

typedef const struct term *term_t;
struct term {
    uint32_t id; // dense from 0, and greater than the ids of the arguments
    uint8_t op;  // term_op_t
    uint8_t sort;
    uint8_t has;
    uint32_t count;
    uint32_t hash;
    int64_t payload;
    term_t args[];
};

typedef VEC(term_t) term_list_t;
typedef struct terms terms_t;

terms_t *terms_new(void);
// Shares the table: each owner calls terms_release.
terms_t *terms_retain(terms_t *terms);
void terms_release(terms_t *terms);

// The one constructor. It folds constants and trivial cases, but never looks through a
// variable, flattens or reorders. `sort` is read only for leaves, empty sums and TERM_APPLY.
term_t term_make(terms_t *terms, term_op_t op, sort_t sort, int64_t payload, const term_t *args,
                 size_t count);

term_t term_const(terms_t *terms, sort_t sort, value_t value);
term_t term_bool(terms_t *terms, bool truth);
term_t term_init(terms_t *terms);
term_t term_switch(terms_t *terms, uint32_t element);
// A Boolean flag that no other call returns.
term_t term_fresh_flag(terms_t *terms);
term_t term_at(terms_t *terms, term_t term, int step);
// For solvers: the formula held at the step before, if there was one. A formula with memory says
// nothing there, and gives true.
term_t term_held_before(terms_t *terms, term_t formula);
term_t term_unary(terms_t *terms, term_op_t op, term_t a);
term_t term_binary(terms_t *terms, term_op_t op, term_t a, term_t b);
term_t term_not(terms_t *terms, term_t a);
term_t term_and(terms_t *terms, term_t a, term_t b);
term_t term_or(terms_t *terms, term_t a, term_t b);
term_t term_all(terms_t *terms, const term_t *args, size_t count);
term_t term_any(terms_t *terms, const term_t *args, size_t count);
term_t term_implies(terms_t *terms, term_t a, term_t b);
term_t term_ite(terms_t *terms, term_t condition, term_t then, term_t otherwise);
term_t term_eq(terms_t *terms, term_t a, term_t b);
// `a` has the given value.
term_t term_is(terms_t *terms, term_t a, value_t value);
term_t term_le(terms_t *terms, term_t a, term_t b);
term_t term_lt(terms_t *terms, term_t a, term_t b);
term_t term_add(terms_t *terms, term_t a, term_t b);
term_t term_scale(terms_t *terms, value_t factor, term_t a);
term_t term_subtract(terms_t *terms, term_t a, term_t b);

static inline bool term_is_true(term_t term) {
    return term->op == TERM_CONST && term->sort == SORT_BOOL && term->payload;
}

static inline bool term_is_false(term_t term) {
    return term->op == TERM_CONST && term->sort == SORT_BOOL && !term->payload;
}

// What an operator from TERM_NOT to TERM_BIT_AND gives on values.
value_t term_operate(term_op_t op, int64_t payload, const value_t *args, size_t count);

// `more` may be null.
void term_list_append(term_list_t *list, const term_list_t *more);
bool term_list_has(const term_list_t *list, term_t term);

// Appends to `order` each subterm of `root` that `seen` lacks, arguments first, and marks it
// there by id. Like all walks over terms it uses no recursion: depth is no danger.
void term_subterms(term_t root, map_t *seen, term_list_t *order);

// Gives the term that replaces `term`, or null to keep it and rewrite its arguments.
typedef term_t (*term_replacer_t)(void *context, term_t term);

// Rebuilds `root` in the table `into`, which may be another than its own. `done`, which may be
// null, remembers the results by id across calls that replace alike.
term_t term_rewrite(terms_t *into, term_t root, term_replacer_t replace, void *context,
                    map_t *done);
// The same where one term replaces one other.
term_t term_replace(terms_t *into, term_t root, term_t from, term_t to, map_t *done);

#endif
