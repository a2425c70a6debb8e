#include "core/system/term.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { FEW_ARGUMENTS = 16 };

struct terms {
    pthread_mutex_t lock;
    atomic_uint owners;
    atomic_long flags;
    arena_t arena;
    term_t *slots;
    size_t count, capacity;
    term_t truth[2];
};

static term_t *find_slot(const terms_t *terms, const struct term *head, const term_t *args) {
    for (size_t at = head->hash;; at++) {
        term_t *slot = &terms->slots[at & (terms->capacity - 1)];
        term_t held = *slot;
        if (!held ||
            (held->hash == head->hash && held->op == head->op && held->sort == head->sort &&
             held->payload == head->payload && held->count == head->count &&
             (!head->count || memcmp(held->args, args, head->count * sizeof *args) == 0)))
            return slot;
    }
}

static void grow_slots(terms_t *terms) {
    term_t *old = terms->slots;
    size_t old_capacity = terms->capacity;
    terms->capacity = old_capacity ? 4 * old_capacity : 1024;
    terms->slots = xcalloc(terms->capacity, sizeof *terms->slots);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i])
            *find_slot(terms, old[i], old[i]->args) = old[i];
    free(old);
}

static uint8_t own_marks(term_op_t op, const term_t *args) {
    switch (op) {
    case TERM_VAR:
        return TERM_HAS_VAR;
    case TERM_PRE:
        return TERM_HAS_PRE;
    case TERM_INIT:
        return TERM_HAS_INIT;
    case TERM_APPLY:
        return TERM_HAS_APPLY;
    case TERM_MUL:
        return args[0]->op == TERM_CONST ? 0 : TERM_HAS_NONLINEAR;
    case TERM_DIVIDE:
    case TERM_DIV:
    case TERM_MOD:
        return args[1]->op == TERM_CONST ? 0 : TERM_HAS_NONLINEAR;
    default:
        return op == TERM_BIT_AND ? TERM_HAS_NONLINEAR : 0;
    }
}

static term_t intern(terms_t *terms, term_op_t op, sort_t sort, int64_t payload, const term_t *args,
                     size_t count) {
    struct term head = {.op = op, .sort = sort, .count = (uint32_t)count, .payload = payload};
    uint64_t hash = hash_mix(hash_mix(0, (uint64_t)op << 8 | sort), (uint64_t)payload);
    head.has = own_marks(op, args);
    for (size_t i = 0; i < count; i++) {
        hash = hash_mix(hash, args[i]->id);
        head.has |= args[i]->has;
    }
    head.hash = (uint32_t)(hash ^ hash >> 32);

    pthread_mutex_lock(&terms->lock);
    if (2 * terms->count >= terms->capacity)
        grow_slots(terms);
    term_t *slot = find_slot(terms, &head, args);
    if (!*slot) {
        struct term *made = arena_alloc(&terms->arena, sizeof head + count * sizeof *args);
        head.id = (uint32_t)terms->count++;
        *made = head;
        for (size_t i = 0; i < count; i++)
            made->args[i] = args[i];
        *slot = made;
    }
    term_t term = *slot;
    pthread_mutex_unlock(&terms->lock);
    return term;
}

terms_t *terms_new(void) {
    terms_t *terms = xcalloc(1, sizeof *terms);
    pthread_mutex_init(&terms->lock, NULL);
    terms->owners = 1;
    for (int truth = 0; truth < 2; truth++)
        terms->truth[truth] = intern(terms, TERM_CONST, SORT_BOOL, truth, NULL, 0);
    return terms;
}

terms_t *terms_retain(terms_t *terms) {
    terms->owners++;
    return terms;
}

void terms_release(terms_t *terms) {
    if (!terms || --terms->owners)
        return;
    pthread_mutex_destroy(&terms->lock);
    arena_free(&terms->arena);
    free(terms->slots);
    free(terms);
}

value_t term_operate(term_op_t op, int64_t payload, const value_t *args, size_t count) {
    value_t result = op == TERM_AND;
    switch (op) {
    case TERM_AND:
    case TERM_OR:
    case TERM_ADD:
        for (size_t i = 0; i < count; i++)
            result = op == TERM_ADD   ? value_add(result, args[i])
                     : op == TERM_AND ? result & args[i]
                                      : result | args[i];
        return result;
    case TERM_NOT:
        return !args[0];
    case TERM_ITE:
        return args[0] ? args[1] : args[2];
    case TERM_EQ:
        return args[0] == args[1];
    case TERM_LE:
        return value_compare(args[0], args[1]) <= 0;
    case TERM_LT:
        return value_compare(args[0], args[1]) < 0;
    case TERM_MUL:
        return value_multiply(args[0], args[1]);
    case TERM_DIVIDE:
        return value_divide(args[0], args[1]);
    case TERM_DIV:
        return value_div(args[0], args[1]);
    case TERM_MOD:
        return value_mod(args[0], args[1]);
    case TERM_FLOOR:
        return value_floor(args[0]);
    case TERM_BIT_AND:
        return value_bit_and(args[0], args[1], (unsigned)payload);
    default:
        return args[0];
    }
}

static sort_t result_sort(term_op_t op, sort_t given, const term_t *args, size_t count) {
    switch (op) {
    case TERM_NOT:
    case TERM_AND:
    case TERM_OR:
    case TERM_EQ:
    case TERM_LE:
    case TERM_LT:
        return SORT_BOOL;
    case TERM_TO_REAL:
        return SORT_REAL;
    case TERM_FLOOR:
        return SORT_INT;
    default:
        return op == TERM_APPLY || !count ? given : (sort_t)args[count - 1]->sort;
    }
}

// AND, OR and ADD: the constants fold into one, which goes last unless it changes nothing.
static term_t make_chain(terms_t *terms, term_op_t op, sort_t sort, const term_t *args,
                         size_t count) {
    term_t few[FEW_ARGUMENTS];
    term_t *rest = count <= FEW_ARGUMENTS ? few : xcalloc(count, sizeof *rest);
    const value_t neutral = op == TERM_AND;
    value_t folded = neutral;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (args[i]->op == TERM_CONST)
            folded = term_operate(op, 0, (value_t[]){folded, args[i]->payload}, 2);
        else if (op == TERM_ADD || !kept || rest[kept - 1] != args[i])
            rest[kept++] = args[i];
    }
    if (folded != neutral && op != TERM_ADD)
        kept = 0;
    if (folded != neutral || !kept)
        rest[kept++] = term_const(terms, sort, folded);
    term_t result = kept == 1 ? rest[0] : intern(terms, op, sort, 0, rest, kept);
    if (rest != few)
        free(rest);
    return result;
}

static term_t simplify_product(terms_t *terms, term_t a, term_t b) {
    if (a->op != TERM_CONST)
        return b->op == TERM_CONST ? term_binary(terms, TERM_MUL, b, a) : NULL;
    if (a->payload == 0 || a->payload == 1)
        return a->payload ? b : a;
    if (b->op == TERM_MUL && b->args[0]->op == TERM_CONST)
        return term_scale(terms, value_multiply(a->payload, b->args[0]->payload), b->args[1]);
    return NULL;
}

static term_t simplify_choice(terms_t *terms, term_t condition, term_t then, term_t otherwise) {
    if (condition->op == TERM_CONST || then == otherwise)
        return term_is_false(condition) ? otherwise : then;
    if (condition->op != TERM_INIT && then->sort == SORT_BOOL && then->op == TERM_CONST &&
        otherwise->op == TERM_CONST)
        return then->payload ? condition : term_not(terms, condition);
    return NULL;
}

static term_t simplify_equality(terms_t *terms, term_t a, term_t b) {
    if (a == b)
        return terms->truth[true];
    if (a->sort != SORT_BOOL || (a->op != TERM_CONST && b->op != TERM_CONST))
        return NULL;
    return a->op == TERM_CONST ? term_is(terms, b, a->payload) : term_is(terms, a, b->payload);
}

// A simpler equal term, or null. Not all arguments are constant.
static term_t simplify(terms_t *terms, term_op_t op, const term_t *args) {
    switch (op) {
    case TERM_NOT:
        return args[0]->op == TERM_NOT ? args[0]->args[0] : NULL;
    case TERM_ITE:
        return simplify_choice(terms, args[0], args[1], args[2]);
    case TERM_EQ:
        return simplify_equality(terms, args[0], args[1]);
    case TERM_LE:
    case TERM_LT:
        return args[0] == args[1] ? terms->truth[op == TERM_LE] : NULL;
    case TERM_MUL:
        return simplify_product(terms, args[0], args[1]);
    case TERM_DIVIDE:
        if (args[1]->op != TERM_CONST)
            return NULL;
        return term_scale(terms, value_divide(1, args[1]->payload), args[0]);
    case TERM_DIV:
        return args[1]->op == TERM_CONST && args[1]->payload == 1 ? args[0] : NULL;
    case TERM_FLOOR:
        return args[0]->op == TERM_TO_REAL ? args[0]->args[0] : NULL;
    default:
        return NULL;
    }
}

term_t term_make(terms_t *terms, term_op_t op, sort_t sort, int64_t payload, const term_t *args,
                 size_t count) {
    sort = result_sort(op, sort, args, count);
    if (op == TERM_AND || op == TERM_OR || op == TERM_ADD)
        return make_chain(terms, op, sort, args, count);
    if (op == TERM_AT && (!payload || args[0]->op == TERM_CONST))
        return args[0];
    if (op > TERM_AT && op != TERM_APPLY) {
        value_t values[3] = {0};
        size_t known = 0;
        for (; known < count && args[known]->op == TERM_CONST; known++)
            values[known] = args[known]->payload;
        if (known == count)
            return term_const(terms, sort, term_operate(op, payload, values, count));
        term_t simpler = simplify(terms, op, args);
        if (simpler)
            return simpler;
    }
    return intern(terms, op, sort, payload, args, count);
}

term_t term_const(terms_t *terms, sort_t sort, value_t value) {
    return sort == SORT_BOOL ? terms->truth[value != 0]
                             : intern(terms, TERM_CONST, sort, value, NULL, 0);
}

term_t term_bool(terms_t *terms, bool truth) {
    return terms->truth[truth];
}

term_t term_init(terms_t *terms) {
    return intern(terms, TERM_INIT, SORT_BOOL, 0, NULL, 0);
}

term_t term_switch(terms_t *terms, uint32_t element) {
    return intern(terms, TERM_SWITCH, SORT_BOOL, element, NULL, 0);
}

term_t term_fresh_flag(terms_t *terms) {
    // Negative, to stay clear of the flags that callers number themselves.
    return intern(terms, TERM_FLAG, SORT_BOOL, --terms->flags, NULL, 0);
}

term_t term_at(terms_t *terms, term_t term, int step) {
    return term_make(terms, TERM_AT, term->sort, step, &term, 1);
}

term_t term_held_before(terms_t *terms, term_t formula) {
    if (formula->has & TERM_HAS_MEMORY)
        return term_bool(terms, true);
    return term_or(terms, term_init(terms), term_at(terms, formula, -1));
}

term_t term_unary(terms_t *terms, term_op_t op, term_t a) {
    return term_make(terms, op, a->sort, 0, &a, 1);
}

term_t term_binary(terms_t *terms, term_op_t op, term_t a, term_t b) {
    return term_make(terms, op, a->sort, 0, (term_t[]){a, b}, 2);
}

term_t term_not(terms_t *terms, term_t a) {
    return term_unary(terms, TERM_NOT, a);
}

term_t term_and(terms_t *terms, term_t a, term_t b) {
    return term_binary(terms, TERM_AND, a, b);
}

term_t term_or(terms_t *terms, term_t a, term_t b) {
    return term_binary(terms, TERM_OR, a, b);
}

term_t term_all(terms_t *terms, const term_t *args, size_t count) {
    return make_chain(terms, TERM_AND, SORT_BOOL, args, count);
}

term_t term_any(terms_t *terms, const term_t *args, size_t count) {
    return make_chain(terms, TERM_OR, SORT_BOOL, args, count);
}

term_t term_implies(terms_t *terms, term_t a, term_t b) {
    return term_or(terms, term_not(terms, a), b);
}

term_t term_ite(terms_t *terms, term_t condition, term_t then, term_t otherwise) {
    return term_make(terms, TERM_ITE, then->sort, 0, (term_t[]){condition, then, otherwise}, 3);
}

term_t term_eq(terms_t *terms, term_t a, term_t b) {
    return term_binary(terms, TERM_EQ, a, b);
}

term_t term_is(terms_t *terms, term_t a, value_t value) {
    if (a->sort == SORT_BOOL)
        return value ? a : term_not(terms, a);
    return term_eq(terms, a, term_const(terms, a->sort, value));
}

term_t term_le(terms_t *terms, term_t a, term_t b) {
    return term_binary(terms, TERM_LE, a, b);
}

term_t term_lt(terms_t *terms, term_t a, term_t b) {
    return term_binary(terms, TERM_LT, a, b);
}

term_t term_add(terms_t *terms, term_t a, term_t b) {
    return term_binary(terms, TERM_ADD, a, b);
}

term_t term_scale(terms_t *terms, value_t factor, term_t a) {
    return term_binary(terms, TERM_MUL, term_const(terms, a->sort, factor), a);
}

term_t term_subtract(terms_t *terms, term_t a, term_t b) {
    return term_add(terms, a, term_scale(terms, -1, b));
}

void term_list_append(term_list_t *list, const term_list_t *more) {
    for (size_t i = 0; more && i < more->count; i++)
        vec_push(list, more->items[i]);
}

bool term_list_has(const term_list_t *list, term_t term) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == term)
            return true;
    return false;
}
