#include "core/explain/outposts.h"

#include <string.h>

#include "core/smt/least.h"

enum { LEAST_DEPTH = 4, MOST_OUTPOSTS = 96 };

struct outposts {
    const system_t *system;
    term_t goal;
    const slice_t *slice;
    forager_t *forager;
    solver_t *solver;
    size_t finds_read;  // of the forager's
    term_list_t states; // each says what step -1 holds
    index_list_t finds; // that gave them
};

outposts_t *outposts_new(smt_t *smt, const system_t *system, term_t goal, const slice_t *slice,
                         forager_t *forager, const bitset_t *cut, const bitset_t *switched) {
    outposts_t *outposts = xcalloc(1, sizeof *outposts);
    *outposts = (outposts_t){.system = system, .goal = goal, .slice = slice, .forager = forager};
    outposts->solver = solver_new(smt, system, (solver_setup_t){START_ANYWHERE, cut, switched});
    solver_allow_resuming(outposts->solver);
    solver_assert(outposts->solver, term_not(system->terms, term_init(system->terms)));
    return outposts;
}

void outposts_free(outposts_t *outposts) {
    solver_free(outposts->solver);
    vec_free(&outposts->states);
    vec_free(&outposts->finds);
    free(outposts);
}

static term_t state_formula(const outposts_t *outposts, const value_t *values) {
    const index_list_t *state = &outposts->slice->state;
    terms_t *terms = outposts->system->terms;
    term_list_t parts = {0};
    for (size_t i = 0; i < state->count; i++)
        vec_push(&parts,
                 term_is(terms, system_pre_var(outposts->system, state->items[i]), values[i]));
    term_t formula = term_all(terms, parts.items, parts.count);
    vec_free(&parts);
    return formula;
}

static void read_finds(outposts_t *outposts) {
    for (; outposts->finds_read < forager_finds(outposts->forager); outposts->finds_read++) {
        const value_t *values =
            forager_state_before(outposts->forager, outposts->finds_read, LEAST_DEPTH);
        term_t state = values ? state_formula(outposts, values) : NULL;
        if (state && !term_list_has(&outposts->states, state)) {
            vec_push(&outposts->states, state);
            vec_push(&outposts->finds, (uint32_t)outposts->finds_read);
        }
    }
}

// The forager's run to the state in the solver's model, and then the model's steps.
static trace_t *whole_run(outposts_t *outposts, size_t first, unsigned steps) {
    size_t chosen = first;
    while (chosen < outposts->states.count &&
           !solver_holds(outposts->solver, outposts->states.items[chosen]))
        chosen++;
    trace_t *end = chosen < outposts->states.count ? solver_trace(outposts->solver, steps) : NULL;
    if (!end)
        return NULL;
    trace_t *run = forager_run_before(outposts->forager, outposts->finds.items[chosen]);
    size_t joint = run->length;
    trace_resize(run, outposts->system, joint + steps);
    memcpy(trace_row(run, (long)joint), trace_row(end, 0), steps * run->width * sizeof(value_t));
    bitset_assign(run->cut, end->cut);
    trace_free(end);
    return run;
}

trace_t *outposts_search(outposts_t *outposts, const term_list_t *switches, unsigned steps,
                         const stop_t *stop) {
    read_finds(outposts);
    if (!outposts->states.count)
        return NULL;
    terms_t *terms = outposts->system->terms;
    // Later finds are rarer.
    size_t count = outposts->states.count < MOST_OUTPOSTS ? outposts->states.count : MOST_OUTPOSTS;
    size_t first = outposts->states.count - count;
    term_t failure = term_bool(terms, false);
    for (unsigned step = 0; step < steps; step++)
        failure = term_or(terms, failure,
                          term_and(terms, solver_reach(outposts->solver, step),
                                   term_at(terms, term_not(terms, outposts->goal), (int)step)));
    term_t asked[] = {term_any(terms, outposts->states.items + first, count), failure};
    answer_t answer =
        solver_check_both(outposts->solver, &(term_list_t){asked, COUNT(asked), 0}, switches, stop);
    return answer == ANSWER_SAT ? whole_run(outposts, first, steps) : NULL;
}
