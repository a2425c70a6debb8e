// Expressions: the walk itself, logic and choices.
#include "lustre/flatten.h"

static use_t opposite(use_t use) {
    return use == USE_PROVED ? USE_ASSUMED : use == USE_ASSUMED ? USE_PROVED : USE_UNKNOWN;
}

stream_t evaluate_as(flattener_t *f, const expr_t *expr, const shape_t *shape) {
    return stream_expect(f, evaluate(f, expr), shape, expr->span);
}

term_t evaluate_condition(flattener_t *f, const expr_t *expr, use_t use) {
    f->use = use;
    stream_t value = evaluate_as(f, expr, &shape_bool);
    return value.shape ? value.terms[0] : term_init(f->terms);
}

term_t evaluate_claim(flattener_t *f, const expr_t *expr, bool assumed) {
    f->place.assuming = assumed;
    term_t term = evaluate_condition(f, expr, assumed ? USE_ASSUMED : USE_PROVED);
    f->place.assuming = false;
    return term;
}

stream_t evaluate_group(flattener_t *f, const expr_t *expr) {
    stream_t *parts = SCRATCH(f, stream_t, expr->count);
    for (uint32_t i = 0; i < expr->count; i++)
        parts[i] = evaluate(f, expr->args[i]);
    return stream_group(f, parts, expr->count, expr->span);
}

// Each operand of `and` or `or` guards the later ones.
static term_t evaluate_junction(flattener_t *f, const expr_t *chain, use_t use) {
    expr_list_t operands = {0};
    junction_operands(chain, &operands);
    size_t count = operands.count;
    term_t *terms = SCRATCH(f, term_t, count);
    for (size_t i = 0; i < count; i++) {
        terms[i] = evaluate_condition(f, operands.items[i], use);
        guard_push(f, terms[i], chain->op == TOKEN_AND);
    }
    f->guards.count -= count;
    vec_free(&operands);
    return (chain->op == TOKEN_AND ? term_all : term_any)(f->terms, terms, count);
}

// The sites are pairs, grouped to the left, so the inner ones are all opened first.
static term_t evaluate_xor(flattener_t *f, const expr_t *chain) {
    uint32_t *sites = SCRATCH(f, uint32_t, chain->count);
    sites[chain->count - 1] = NONE;
    for (uint32_t i = chain->count - 2; i > 0; i--)
        sites[i] = site_open(
            f, SITE_XOR, (span_t){chain->span.file, chain->span.start, chain->args[i]->span.end});
    term_t result = evaluate_condition(f, chain->args[0], USE_UNKNOWN);
    for (uint32_t i = 1; i < chain->count; i++) {
        term_t next = evaluate_condition(f, chain->args[i], USE_UNKNOWN);
        result = term_not(f->terms, term_eq(f->terms, result, next));
        site_close(f, sites[i], stream_of(f, &shape_bool, result));
    }
    return result;
}

// One link of `a => b => c`, `a -> b -> c` or `if ... else if ...`.
typedef struct {
    uint32_t site;
    term_t condition;
    stream_t value;
    const expr_t *expr;
} link_t;

static stream_t evaluate_branch(flattener_t *f, const expr_t *expr, use_t use) {
    f->use = use;
    return evaluate(f, expr);
}

// Reads a link's condition and value, and leaves the place as it is for the rest of the chain.
static link_t evaluate_link(flattener_t *f, token_kind_t op, expr_t *const *args, use_t use) {
    link_t link = {.expr = args[op == TOKEN_IF || op == TOKEN_WHEN]};
    if (op == TOKEN_IMPLIES) {
        link.condition = evaluate_condition(f, args[0], opposite(use));
        guard_push(f, link.condition, true);
        return link;
    }
    timing_t *outer = f->place.timing;
    link.condition =
        op == TOKEN_ARROW ? timing_first(f, outer) : evaluate_condition(f, args[0], USE_UNKNOWN);
    if (op == TOKEN_WHEN) {
        f->place.timing = timing_within(f, outer, link.condition, NULL);
        f->place.after_start = false; // a branch's first tick is still to come
    }
    guard_push(f, link.condition, true);
    link.value = evaluate_branch(f, link.expr, use);
    f->guards.count--;
    guard_push(f, link.condition, false);
    if (op == TOKEN_WHEN)
        f->place.timing = timing_within(f, outer, term_not(f->terms, link.condition), NULL);
    f->place.after_start |= op == TOKEN_ARROW;
    return link;
}

static site_kind_t link_site(token_kind_t op) {
    return op == TOKEN_IMPLIES ? SITE_IMPLIES : op == TOKEN_ARROW ? SITE_ARROW : SITE_IF;
}

// The chains that group to the right: down the links in one loop, and back up in another.
static stream_t evaluate_links(flattener_t *f, const expr_t *expr, use_t use) {
    token_kind_t op = expr->op;
    if (op == TOKEN_ARROW && f->place.constant)
        return fail(f, expr->span, "expected a constant, but '->' changes over time");
    uint32_t stride = expr->kind == EXPR_IF ? 2 : 1, count = (expr->count - 1) / stride;
    link_t *links = SCRATCH(f, link_t, count);
    timing_t *timing = f->place.timing;
    bool after_start = f->place.after_start;
    for (uint32_t i = 0; i < count; i++) {
        expr_t *const *args = expr->args + (size_t)i * stride;
        span_t rest = {expr->span.file, args[0]->span.start, expr->span.end};
        uint32_t site = i ? site_open(f, link_site(op), rest) : NONE;
        links[i] = evaluate_link(f, op, args, use);
        links[i].site = site;
    }
    const expr_t *last = expr->args[expr->count - 1];
    stream_t result = op == TOKEN_IMPLIES
                          ? stream_of(f, &shape_bool, evaluate_condition(f, last, use))
                          : evaluate_branch(f, last, use);
    for (const link_t *link = links + count; link-- > links; last = link->expr) {
        if (op == TOKEN_IMPLIES) {
            result =
                stream_of(f, &shape_bool, term_implies(f->terms, link->condition, result.terms[0]));
        } else {
            result = stream_agree(f, link->value, link->expr->span, result, last->span);
            result = stream_choose(f, link->condition, link->value, result, expr->span);
        }
        site_close(f, link->site, result);
    }
    f->guards.count -= count;
    f->place.timing = timing;
    f->place.after_start = after_start;
    return result;
}

static site_kind_t site_kind(const expr_t *expr) {
    static const uint8_t by_operator[TOKEN_KINDS] = {[TOKEN_NOT] = SITE_NOT,
                                                     [TOKEN_AND] = SITE_AND,
                                                     [TOKEN_OR] = SITE_OR,
                                                     [TOKEN_XOR] = SITE_XOR,
                                                     [TOKEN_IMPLIES] = SITE_IMPLIES,
                                                     [TOKEN_ARROW] = SITE_ARROW,
                                                     [TOKEN_PRE] = SITE_PRE,
                                                     [TOKEN_EQUAL] = SITE_COMPARE,
                                                     [TOKEN_UNEQUAL] = SITE_COMPARE,
                                                     [TOKEN_LESS] = SITE_COMPARE,
                                                     [TOKEN_AT_MOST] = SITE_COMPARE,
                                                     [TOKEN_GREATER] = SITE_COMPARE,
                                                     [TOKEN_AT_LEAST] = SITE_COMPARE,
                                                     [TOKEN_LAST] = SITE_OTHER,
                                                     [TOKEN_INT] = SITE_OTHER,
                                                     [TOKEN_REAL] = SITE_OTHER,
                                                     [TOKEN_FLOOR] = SITE_OTHER};
    switch (expr->kind) {
    case EXPR_LITERAL:
        return SITE_CONSTANT;
    case EXPR_NAME:
    case EXPR_MODE:
        return SITE_VARIABLE;
    case EXPR_UNARY:
    case EXPR_CHAIN:
        return by_operator[expr->op] ? by_operator[expr->op] : SITE_ARITHMETIC;
    case EXPR_IF:
        return SITE_IF;
    case EXPR_CALL:
        return SITE_CALL;
    default:
        return SITE_OTHER;
    }
}

static stream_t evaluate_operator(flattener_t *f, const expr_t *expr, site_kind_t kind, use_t use) {
    switch (kind) {
    case SITE_NOT:
        return stream_of(f, &shape_bool,
                         term_not(f->terms, evaluate_condition(f, expr->args[0], opposite(use))));
    case SITE_AND:
    case SITE_OR:
        return stream_of(f, &shape_bool, evaluate_junction(f, expr, use));
    case SITE_XOR:
        return stream_of(f, &shape_bool, evaluate_xor(f, expr));
    case SITE_IMPLIES:
    case SITE_ARROW:
    case SITE_IF:
        return evaluate_links(f, expr, use);
    case SITE_PRE:
        return evaluate_pre(f, expr);
    case SITE_COMPARE:
        return evaluate_comparison(f, expr);
    default:
        return expr->kind == EXPR_CHAIN ? evaluate_arithmetic(f, expr)
               : expr->op == TOKEN_LAST ? evaluate_last(f, expr)
                                        : evaluate_numeric_unary(f, expr);
    }
}

static stream_t evaluate_literal(flattener_t *f, const expr_t *expr) {
    const shape_t *shape = expr->op == TOKEN_BOOL  ? &shape_bool
                           : expr->op == TOKEN_INT ? &shape_int
                                                   : &shape_real;
    return stream_of(f, shape, term_const(f->terms, shape->type.sort, expr->value));
}

static stream_t evaluate_ascription(flattener_t *f, const expr_t *expr) {
    const shape_t *shape = resolve_type(f, expr->type);
    stream_t value = evaluate_as(f, expr->args[0], shape);
    require_range(f, value, shape, expr->span);
    return value;
}

static stream_t evaluate_kind(flattener_t *f, const expr_t *expr, site_kind_t kind, use_t use) {
    switch (expr->kind) {
    case EXPR_LITERAL:
        return evaluate_literal(f, expr);
    case EXPR_NAME:
        return read_name(f, expr);
    case EXPR_MODE:
        return read_mode(f, expr);
    case EXPR_UNARY:
    case EXPR_CHAIN:
    case EXPR_IF:
        return evaluate_operator(f, expr, kind, use);
    case EXPR_CAST:
        return evaluate_word_cast(f, expr);
    case EXPR_BITS:
        return evaluate_bits(f, expr);
    case EXPR_ASCRIBE:
        return evaluate_ascription(f, expr);
    case EXPR_GROUP:
        return evaluate_group(f, expr);
    case EXPR_SAMPLE:
        return evaluate_sample(f, expr);
    case EXPR_CALL:
        return evaluate_call(f, expr, f->place.timing);
    case EXPR_CLOCKED:
        return evaluate_clocked(f, expr);
    case EXPR_MERGE:
        return evaluate_merge(f, expr);
    case EXPR_QUANTIFIER:
        return evaluate_quantifier(f, expr, use);
    default:
        return evaluate_aggregate(f, expr);
    }
}

stream_t evaluate(flattener_t *f, const expr_t *expr) {
    use_t use = f->use;
    f->use = USE_UNKNOWN;
    if (f->growth > LIMIT_GROWTH || !enter(f, expr->span))
        return NO_STREAM;
    site_kind_t kind = site_kind(expr);
    uint32_t site = site_open(f, kind, expr->span);
    stream_t value = evaluate_kind(f, expr, kind, use);
    // Reading a large variable costs nothing until something is done with all of it.
    bool copies = value.shape && expr->kind != EXPR_NAME && value.shape->width;
    if (!spend(f, copies ? value.shape->width : 1, expr->span))
        value = NO_STREAM;
    if (site != NONE && kind == SITE_VARIABLE && value.shape && value.terms[0]->op == TERM_CONST)
        f->system->sites.items[site].kind = SITE_CONSTANT;
    site_close(f, site, value);
    f->depth--;
    return value;
}
