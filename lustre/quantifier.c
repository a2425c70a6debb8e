// Quantifiers. A variable with finitely many values is tried at each. Any other becomes a free
// witness, which is sound for a `forall` that is to be proved and an `exists` that is assumed.
#include "lustre/flatten.h"

enum { BOUND_SEARCH_DEPTH = 4, MANY_CASES = 256 };

typedef struct {
    const expr_t *expr;
    use_t use;
    bool universal;
    bool refutable; // one witness decides it
} quantifier_t;

static bool names_binder(const expr_t *expr, const binder_t *binder) {
    return expr->kind == EXPR_NAME && name_equal(expr->name, binder->label.name);
}

static const binder_t *find_binder(name_t name, const binder_t *binders) {
    while (binders && !name_equal(name, binders->label.name))
        binders = binders->next;
    return binders;
}

// Is it arithmetic over literals and names, none of them a binder or a part of one?
static bool is_closed(const expr_t *expr, const binder_t *binders, uint32_t depth) {
    if (expr->kind == EXPR_LITERAL)
        return true;
    if (expr->kind == EXPR_NAME) {
        name_t name = expr->name;
        while (name.length && !find_binder(name, binders))
            name = name_shorten(name);
        return !name.length;
    }
    bool plain = expr->kind == EXPR_CHAIN || expr->kind == EXPR_CAST ||
                 (expr->kind == EXPR_UNARY && expr->op == TOKEN_MINUS);
    for (uint32_t i = 0; plain && i < expr->count; i++)
        plain = depth < MANY_CASES && is_closed(expr->args[i], binders, depth + 1);
    return plain;
}

// A search of a quantifier's guard for one bound of one variable.
typedef struct {
    flattener_t *f;
    const quantifier_t *quantifier;
    const binder_t *unbound; // the variables that have no value yet
    bool upper;
    type_t *range;
} search_t;

static void search_guard(const search_t *search, const binder_t *binder, int depth);

// The variable is at most (or at least) `other`.
static void use_bound(const search_t *search, const expr_t *other, bool strict, int depth) {
    const binder_t *next =
        other->kind == EXPR_NAME ? find_binder(other->name, search->unbound) : NULL;
    if (next)
        search_guard(search, next, depth + 1);
    if (!is_closed(other, search->unbound, 0))
        return;
    stream_t bound = evaluate(search->f, other);
    if (stream_is_constant(bound) && bound.shape->type.sort == SORT_INT &&
        shape_is_scalar(bound.shape))
        type_narrow(search->range, search->upper,
                    value_add(bound.terms[0]->payload, !strict         ? 0
                                                       : search->upper ? -1
                                                                       : 1));
}

// Looks through what must be true (`holds`), or false, for the body to matter.
static void search_fact(const search_t *search, const expr_t *fact, bool holds,
                        const binder_t *binder, int depth) {
    token_kind_t op = fact->kind == EXPR_CHAIN || fact->kind == EXPR_UNARY ? fact->op : TOKEN_EOF;
    if (depth > BOUND_SEARCH_DEPTH || !spend(search->f, 1, fact->span))
        return;
    if (op == TOKEN_NOT || op == (holds ? TOKEN_AND : TOKEN_OR) ||
        (op == TOKEN_IMPLIES && !holds)) {
        for (uint32_t i = 0; i < fact->count; i++) {
            bool flips = op == TOKEN_NOT || (op == TOKEN_IMPLIES && i + 1 < fact->count);
            search_fact(search, fact->args[i], holds != flips, binder, depth);
        }
        return;
    }
    bool less = op == TOKEN_LESS || op == TOKEN_AT_MOST;
    bool ordered = less || op == TOKEN_GREATER || op == TOKEN_AT_LEAST;
    bool strict = ordered && (op == TOKEN_LESS || op == TOKEN_GREATER) == holds;
    if (!ordered && op != (holds ? TOKEN_EQUAL : TOKEN_UNEQUAL))
        return;
    for (int side = 0; side < 2; side++) {
        bool below = (less == holds) == (side == 0);
        if (names_binder(fact->args[side], binder) && (!ordered || below == search->upper))
            use_bound(search, fact->args[!side], strict, depth);
    }
}

static void search_guard(const search_t *search, const binder_t *binder, int depth) {
    search_fact(search, search->quantifier->expr->args[0], !search->quantifier->universal, binder,
                depth);
}

static type_t find_range(flattener_t *f, const quantifier_t *quantifier, const binder_t *binder,
                         const shape_t *shape) {
    type_t range = shape->type;
    if (shape->kind == SHAPE_BOOL)
        return (type_t){.has_low = true, .has_high = true, .high = 1};
    if (shape->kind != SHAPE_INT && shape->kind != SHAPE_MACHINE)
        return range;
    // The bounds are only looked at here, and owe nothing.
    guard_push(f, term_bool(f->terms, false), true);
    for (int upper = 0; upper < 2; upper++)
        search_guard(&(search_t){f, quantifier, binder, upper, &range}, binder, 0);
    f->guards.count--;
    return range;
}

static stream_t bind_from(flattener_t *f, const quantifier_t *quantifier, const binder_t *binder);

static stream_t bind_to(flattener_t *f, const quantifier_t *quantifier, const binder_t *binder,
                        stream_t value) {
    if (!enter(f, binder->label.span))
        return NO_STREAM;
    bound_t bound = {binder->label.name, value, f->place.bound};
    f->place.bound = &bound;
    stream_t result = bind_from(f, quantifier, binder->next);
    f->place.bound = bound.next;
    f->depth--;
    return result;
}

// A goal fails for some value exactly if it fails for one that never changes, and that one can be
// read under `pre`. An assumption needs a new witness at each step.
static stream_t bind_witness(flattener_t *f, const quantifier_t *quantifier, const binder_t *binder,
                             const shape_t *shape) {
    char *stem = xformat("%s%.*s", f->place.scope->prefix, NAME(binder->label.name));
    stream_t witness = fresh_variables(f, stem, shape, binder->label.span);
    free(stem);
    bool timeless = f->place.timeless;
    if (f->place.assuming)
        f->place.timeless = true;
    else
        keep_constant(f, witness);
    stream_t result = bind_to(f, quantifier, binder, witness);
    f->place.timeless = timeless;
    return result;
}

static stream_t bind_from(flattener_t *f, const quantifier_t *quantifier, const binder_t *binder) {
    if (!binder) {
        f->use = quantifier->use;
        return evaluate_as(f, quantifier->expr->args[0], &shape_bool);
    }
    const shape_t *shape = resolve_type(f, binder->type);
    if (!shape)
        return NO_STREAM;
    type_t range = find_range(f, quantifier, binder, shape);
    uint32_t cases = type_count(&range, LIMIT_SCALARS);
    if (quantifier->refutable && cases > (f->place.assuming ? LIMIT_SCALARS : MANY_CASES))
        return bind_witness(f, quantifier, binder, shape);
    if (cases > LIMIT_SCALARS)
        return unsupported(f, binder->label.span,
                           "a quantifier over unboundedly many values, other than a 'forall' to "
                           "be proved or an assumed 'exists'");
    term_t *terms = SCRATCH(f, term_t, cases);
    for (uint32_t i = 0; i < cases; i++) {
        term_t value = term_const(f->terms, shape->type.sort, value_add(range.low, i));
        stream_t one = bind_to(f, quantifier, binder, stream_of(f, shape, value));
        if (!one.shape)
            return NO_STREAM;
        terms[i] = one.terms[0];
    }
    return stream_of(f, &shape_bool,
                     (quantifier->universal ? term_all : term_any)(f->terms, terms, cases));
}

// `any { x: T | p }` is a free value of which p is assumed.
static stream_t evaluate_any(flattener_t *f, const expr_t *expr) {
    const binder_t *binder = expr->binders;
    if (!f->place.instance || f->place.constant || binder->next)
        return fail(f, expr->span, "'any' chooses one variable, inside a node");
    const shape_t *shape = resolve_type(f, binder->type);
    if (!shape)
        return NO_STREAM;
    stream_t chosen = fresh_variables(f, "~any", shape, binder->label.span);
    stream_t fact = bind_to(f, &(quantifier_t){.expr = expr}, binder, chosen);
    if (!fact.shape)
        return NO_STREAM;
    term_t assumed = term_implies(f->terms, f->place.timing->clock, fact.terms[0]);
    vec_push(&f->system->constraints, (constraint_t){assumed, NONE});
    return chosen;
}

stream_t evaluate_quantifier(flattener_t *f, const expr_t *expr, use_t use) {
    bool universal = expr->op == TOKEN_FORALL, quiet = f->place.quiet;
    quantifier_t quantifier = {expr, use, universal, use == (universal ? USE_PROVED : USE_ASSUMED)};
    f->place.quiet = true;
    stream_t result =
        expr->op == TOKEN_ANY ? evaluate_any(f, expr) : bind_from(f, &quantifier, expr->binders);
    f->place.quiet = quiet;
    return result;
}
