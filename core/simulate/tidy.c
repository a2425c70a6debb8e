#include "core/simulate/tidy.h"

// Each trial replays the run. Past this many, what is left is kept, which is always right.
enum { TRIAL_LIMIT = 256 };

static term_t at_first_step(void *terms, term_t term) {
    if (term->op == TERM_INIT)
        return term_bool(terms, true);
    return term->has & TERM_HAS_INIT ? NULL : term;
}

// The variables that the first step reads under `pre`.
static bitset_t *read_at_first_step(const system_t *system, size_t width) {
    term_list_t roots = {0}, order = {0};
    for (size_t i = 0; i < width; i++)
        if (system->variables.items[i].definition)
            vec_push(&roots, system->variables.items[i].definition);
    for (size_t i = 0; i < system->constraints.count; i++)
        vec_push(&roots, system->constraints.items[i].term);
    for (size_t i = 0; i < system->goals.count; i++)
        vec_push(&roots, system->goals.items[i].term);
    map_t done = {0}, seen = {0};
    for (size_t i = 0; i < roots.count; i++)
        term_subterms(
            term_rewrite(system->terms, roots.items[i], at_first_step, system->terms, &done), &seen,
            &order);
    bitset_t *read = bitset_new(width);
    for (size_t i = 0; i < order.count; i++)
        if (order.items[i]->op == TERM_PRE)
            bitset_add(read, (size_t)order.items[i]->payload);
    map_free(&done);
    map_free(&seen);
    vec_free(&roots);
    vec_free(&order);
    return read;
}

// A value of the start that is not the default.
typedef struct {
    value_t *place, value, plain;
} oddity_t;

typedef struct {
    run_t *run;
    trace_t *start;
    VEC(oddity_t) oddities;
    unsigned trials;
} tidier_t;

// A call whose clock is off has no values to speak of.
static bool same_named_values(const system_t *system, const machine_t *clocks, size_t width,
                              const value_t *a, const value_t *b) {
    for (size_t i = 0; i < width; i++) {
        const variable_t *variable = &system->variables.items[i];
        if (a[i] != b[i] && variable->role != ROLE_INTERNAL &&
            (!variable->call || machine_value(clocks, system->calls.items[variable->call].clock)))
            return false;
    }
    return true;
}

static bool replays_alike(run_t *run, const trace_t *start) {
    const system_t *system = run_system(run);
    run_t *other = run_anew(run, start);
    machine_t *clocks = machine_new_reader(system);
    for (size_t i = 1; i < system->calls.count; i++)
        machine_watch(clocks, system->calls.items[i].clock);
    bool alike = true;
    for (size_t step = 0; alike && step < run_length(run); step++) {
        const value_t *row = run_append(other, run_given_at(run, step));
        alike = same_named_values(system, clocks, start->width, row, run_read(run, clocks, step));
    }
    machine_free(clocks);
    alike = alike && run_broken_step(run, NULL) == run_broken_step(other, NULL);
    for (uint32_t goal = 0; alike && goal < system->goals.count; goal++)
        alike = run_failing_step(run, goal) == run_failing_step(other, goal);
    run_free(other);
    return alike;
}

// Resets all of these if that changes nothing, else tries each half.
static void reset_oddities(tidier_t *tidier, const oddity_t *oddities, size_t count) {
    if (!count || tidier->trials++ >= TRIAL_LIMIT)
        return;
    for (size_t i = 0; i < count; i++)
        *oddities[i].place = oddities[i].plain;
    if (replays_alike(tidier->run, tidier->start))
        return;
    for (size_t i = 0; i < count; i++)
        *oddities[i].place = oddities[i].value;
    if (count > 1) {
        reset_oddities(tidier, oddities, count / 2);
        reset_oddities(tidier, oddities + count / 2, count - count / 2);
    }
}

trace_t *run_tidy_start(run_t *run, tidiness_t tidiness) {
    const system_t *system = run_system(run);
    trace_t *start = trace_clone(run_start(run));
    tidier_t tidier = {.run = run, .start = start};
    bitset_t *read = read_at_first_step(system, start->width);
    for (size_t i = 0; i < start->width; i++) {
        value_t *place = trace_row(start, -1) + i;
        value_t plain = type_default(&system->variables.items[i].type);
        if (!bitset_has(read, i))
            *place = plain;
        else if (*place != plain)
            vec_push(&tidier.oddities, (oddity_t){place, *place, plain});
    }
    for (size_t i = 0; i < start->points.count; i++) {
        value_t *place = &start->points.items[i].result;
        if (*place)
            vec_push(&tidier.oddities, (oddity_t){place, *place, 0});
    }
    if (tidiness == TIDY_INEFFECTIVE)
        reset_oddities(&tidier, tidier.oddities.items, tidier.oddities.count);
    size_t kept = 0;
    for (size_t i = 0; i < start->points.count; i++)
        if (start->points.items[i].result)
            start->points.items[kept++] = start->points.items[i];
    start->points.count = kept;
    vec_free(&tidier.oddities);
    free(read);
    return start;
}
