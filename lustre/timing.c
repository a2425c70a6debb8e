// Time: `pre`, and expressions that run on a clock of their own.
//
// A clocked expression is computed at every step, and only its memory heeds the clock: `pre`
// reads a variable that keeps its value between ticks, and `->` asks whether there has been one.
#include "lustre/flatten.h"

static uint64_t pair_key(term_t a, term_t b) {
    return (uint64_t)a->id << 32 | b->id;
}

timing_t *timing_within(flattener_t *f, timing_t *outer, term_t clock, term_t reset) {
    timing_t *timing = SCRATCH(f, timing_t, 1);
    timing->clock = clock ? term_and(f->terms, outer->clock, clock) : outer->clock;
    timing->reset = reset
                        ? term_or(f->terms, outer->reset, term_and(f->terms, timing->clock, reset))
                        : outer->reset;
    return timing;
}

term_t timing_first(flattener_t *f, timing_t *timing) {
    if (timing->first)
        return timing->first;
    terms_t *terms = f->terms;
    term_t fresh = term_init(terms);
    uint32_t ticked = NONE;
    if (!term_is_true(timing->clock)) {
        ticked = system_add_internal(f->system, "~ticked", shape_bool.type, NULL);
        fresh = term_ite(terms, fresh, term_bool(terms, true),
                         term_not(terms, system_pre_var(f->system, ticked)));
    }
    timing->first = term_or(terms, timing->reset, fresh);
    if (ticked != NONE)
        f->system->variables.items[ticked].definition =
            term_or(terms, timing->clock, term_not(terms, timing->first));
    map_put(&f->firsts, timing->first->id, 1);
    return timing->first;
}

// Reads a new variable that holds what the term was at the last tick.
static term_t read_held(flattener_t *f, term_t term, const char *stem, type_t type) {
    term_t clock = f->place.timing->clock;
    uint64_t known = map_get(&f->held_terms, pair_key(term, clock));
    if (!known) {
        uint32_t held = system_add_internal(f->system, stem, type, NULL);
        f->system->variables.items[held].definition =
            term_ite(f->terms, clock, term, system_pre_var(f->system, held));
        map_put(&f->held_terms, pair_key(term, clock), known = held + 1U);
    }
    return system_pre_var(f->system, (uint32_t)known - 1);
}

static term_t delay_on_clock(void *flattener, term_t term) {
    flattener_t *f = flattener;
    if (!(term->has & TERM_HAS_VAR))
        return term;
    if (term->op != TERM_VAR)
        return NULL;
    uint32_t index = (uint32_t)term->payload;
    variable_t variable = f->system->variables.items[index];
    if (variable.role != ROLE_INTERNAL && variable.call < f->system->calls.count &&
        f->system->calls.items[variable.call].clock == f->place.timing->clock) {
        map_put(&f->held_variables, index, 1);
        return system_pre_var(f->system, index);
    }
    char *stem = xformat("%s~held", variable.name);
    term_t held = read_held(f, term, stem, variable.type);
    free(stem);
    return held;
}

void hold_variables(flattener_t *f) {
    system_t *system = f->system;
    for (uint32_t i = 0; f->held_variables.count && i < system->variables.count; i++) {
        if (!map_get(&f->held_variables, i))
            continue;
        variable_t variable = system->variables.items[i];
        term_t value = variable.definition;
        if (!value)
            value =
                system_var(system, system_add_internal(system, variable.name, variable.type, NULL));
        system->variables.items[i].definition = term_ite(
            f->terms, system->calls.items[variable.call].clock, value, system_pre_var(system, i));
    }
}

stream_t stream_delay(flattener_t *f, stream_t value) {
    if (!value.shape)
        return NO_STREAM;
    term_t *terms = SCRATCH(f, term_t, value.shape->width);
    for (uint32_t i = 0; i < value.shape->width; i++) {
        const type_t *type = &shape_scalar(value.shape, i, NULL)->type;
        term_t term = value.terms[i];
        if (term_is_true(f->place.timing->clock))
            terms[i] = term->op == TERM_VAR ? system_pre_var(f->system, (uint32_t)term->payload)
                                            : system_pre(f->system, term, type);
        else if (term->has & TERM_HAS_MEMORY)
            terms[i] = read_held(f, term, "~held", type_without_subrange(type));
        else
            terms[i] = term_rewrite(f->terms, term, delay_on_clock, f, NULL);
    }
    return (stream_t){value.shape, terms};
}

static term_t forget_at_restart(void *flattener, term_t term) {
    flattener_t *f = flattener;
    if (term->op != TERM_PRE)
        return NULL;
    uint64_t key = pair_key(term, f->place.timing->reset);
    if (!map_get(&f->restart_values, key)) {
        type_t type = f->system->variables.items[term->payload].type;
        map_put(&f->restart_values, key,
                system_add_internal(f->system, "~afresh", type, NULL) + 1U);
    }
    term_t arbitrary = system_var(f->system, (uint32_t)map_get(&f->restart_values, key) - 1);
    return term_ite(f->terms, timing_first(f, f->place.timing), arbitrary, term);
}

stream_t stream_delay_bare(flattener_t *f, stream_t value) {
    value = stream_delay(f, value);
    if (!value.shape || term_is_false(f->place.timing->reset))
        return value;
    term_t *terms = SCRATCH(f, term_t, value.shape->width);
    for (uint32_t i = 0; i < value.shape->width; i++)
        terms[i] = term_rewrite(f->terms, value.terms[i], forget_at_restart, f, NULL);
    return (stream_t){value.shape, terms};
}

stream_t evaluate_pre(flattener_t *f, const expr_t *expr) {
    if (f->place.constant)
        return fail(f, expr->span, "expected a constant, but 'pre' changes over time");
    if (f->place.timeless)
        return unsupported(f, expr->span, "'pre' under an assumed 'exists' without bounds");
    bool after_start = f->place.after_start;
    f->place.after_start = false;
    // The operand is computed a step before the conditions around it are known.
    guard_barrier(f);
    stream_t value = evaluate(f, expr->args[0]);
    size_t variables = f->system->variables.count;
    value = (after_start ? stream_delay : stream_delay_bare)(f, value);
    spend(f, (f->system->variables.count - variables) * VARIABLE_COST, expr->span);
    f->guards.count--;
    f->place.after_start = after_start;
    if (!after_start && value.shape && !guard_is_dead(f))
        vec_push(&f->bare_pres, (bare_pre_t){.span = expr->span, .value = value});
    return value;
}

// Between ticks a clocked call gives what it gave last, and before the first tick its defaults.
static stream_t hold_result(flattener_t *f, stream_t value, term_t clock, stream_t defaults,
                            const expr_t *call) {
    char *stem = xformat("%s%.*s~result", f->place.scope->prefix, NAME(call->name));
    stream_t held = fresh_variables(f, stem, value.shape, call->span);
    free(stem);
    for (uint32_t i = 0; held.shape && i < held.shape->width; i++) {
        uint32_t index = (uint32_t)held.terms[i]->payload;
        term_t before = system_pre_var(f->system, index), idle = before;
        if (defaults.shape)
            idle = term_ite(f->terms, timing_first(f, f->place.timing), defaults.terms[i], before);
        term_t result = term_ite(f->terms, clock, value.terms[i], idle);
        f->system->variables.items[index].definition =
            term_ite(f->terms, f->place.timing->clock, result, before);
    }
    return held;
}

static stream_t call_on_clock(flattener_t *f, const expr_t *call, term_t clock, term_t reset) {
    uint32_t site = site_open(f, SITE_CALL, call->span);
    guard_push(f, clock ? clock : term_bool(f->terms, true), true);
    stream_t value = evaluate_call(f, call, timing_within(f, f->place.timing, clock, reset));
    f->guards.count--;
    site_close(f, site, value);
    return value;
}

// What has a value only at the ticks of a clock must be merged at just those.
static void check_merged(flattener_t *f, term_t clock, span_t span) {
    if (clock != f->place.merged)
        fail(f, span, "this is not the clock of this branch of 'merge'");
}

stream_t evaluate_sample(flattener_t *f, const expr_t *expr) {
    const expr_t *clock = expr->args[1];
    if (!f->place.merged)
        return fail(f, clock->span, "unsupported feature: 'when' outside a branch of 'merge'");
    stream_t value = evaluate(f, expr->args[0]);
    check_merged(f, evaluate_condition(f, clock, USE_UNKNOWN), clock->span);
    return value;
}

stream_t evaluate_clocked(flattener_t *f, const expr_t *expr) {
    const expr_t *call = expr->args[0], *given = expr->args[3];
    term_t clock = expr->args[1] ? evaluate_condition(f, expr->args[1], USE_UNKNOWN) : NULL;
    term_t reset = expr->args[2] ? evaluate_condition(f, expr->args[2], USE_UNKNOWN) : NULL;
    if (clock && !given && f->place.merged)
        check_merged(f, clock, expr->args[1]->span);
    stream_t value = call_on_clock(f, call, clock, reset);
    stream_t defaults = given ? evaluate_group(f, given) : NO_STREAM;
    if (given && !stream_expect(f, defaults, value.shape, given->span).shape)
        return NO_STREAM;
    return clock && value.shape ? hold_result(f, value, clock, defaults, call) : value;
}

// A branch that is a call runs only where it is taken.
stream_t evaluate_merge(flattener_t *f, const expr_t *expr) {
    stream_t clock = evaluate(f, expr->args[0]), result = NO_STREAM;
    if (!clock.shape)
        return NO_STREAM;
    if (clock.shape->kind != SHAPE_BOOL && clock.shape->kind != SHAPE_ENUM)
        return fail(f, expr->args[0]->span, "the clock of 'merge' must be a bool or an enum");
    uint32_t cases = clock.shape->kind == SHAPE_BOOL ? 2 : clock.shape->type.enumeration->count;
    if (expr->count != 1 + 2 * cases)
        return fail(f, expr->span, "this 'merge' needs a branch for each of %u cases", cases);
    bool *seen = SCRATCH(f, bool, cases);
    for (uint32_t i = 1; i < expr->count; i += 2) {
        const expr_t *label = expr->args[i], *branch = expr->args[i + 1];
        stream_t key = stream_expect(f, evaluate_constant(f, label), clock.shape, label->span);
        if (!key.shape)
            return NO_STREAM;
        if (!stream_is_constant(key) || seen[key.terms[0]->payload])
            return fail(f, label->span, "expected a case that no other branch has");
        seen[key.terms[0]->payload] = true;
        term_t taken = stream_equal(f, clock, key), outer = f->place.merged;
        f->place.merged = taken;
        guard_push(f, taken, true);
        stream_t value =
            branch->kind == EXPR_CALL ? call_on_clock(f, branch, taken, NULL) : evaluate(f, branch);
        f->guards.count--;
        f->place.merged = outer;
        value = i == 1 ? value : stream_expect(f, value, result.shape, branch->span);
        result = i == 1 ? value : stream_choose(f, taken, value, result, expr->span);
    }
    return result;
}
