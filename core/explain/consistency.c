// A dead end is a reachable state for which all inputs fail: a forall-exists question. A seeker
// proposes a reachable state outside the regions known to be viable, and a responder either finds
// inputs for it, which give a new region, or shows that it is dead. When the regions hold in every
// reachable state there is no dead end.
#include "core/explain/consistency.h"

#include "core/explain/consistency_region.h"
#include "core/smt/least.h"
#include "core/system/machine.h"
#include "core/system/slice.h"

// Up to this depth one incremental solver proposes the states; beyond it the portfolio does.
enum { SHALLOW_STEPS = 3, LONGEST_HORIZON = 1024 };

// The elements without which `fixed` could hold together with the constraints up to `step`.
static conflict_t least_conflict(const prover_t *prover, start_t start, unsigned step,
                                 const term_list_t *fixed) {
    const system_t *system = prover->system;
    slice_t slice = slice_of(system, NULL, NULL, 0);
    solver_t *solver =
        solver_new(prover->smt, system, (solver_setup_t){start, .switched = slice.elements});
    solver_assert(solver, solver_reach(solver, step));
    term_list_t switches = {0};
    BITSET_EACH (element, slice.elements)
        vec_push(&switches, term_switch(system->terms, element));
    conflict_t conflict = {bitset_new(system->elements.count),
                           solver_least(solver, fixed, &switches, prover->stop) == ANSWER_UNSAT};
    for (size_t i = 0; i < switches.count; i++)
        bitset_add(conflict.elements, (size_t)switches.items[i]->payload);
    vec_free(&switches);
    solver_free(solver);
    slice_free(&slice);
    return conflict;
}

answer_t consistency_horizon(const prover_t *prover, unsigned steps, finding_list_t *findings) {
    solver_t *solver =
        solver_new(prover->smt, prover->system, (solver_setup_t){.start = START_INITIAL});
    unsigned possible = 0, impossible = NONE;
    answer_t answer = ANSWER_SAT;
    while (answer != ANSWER_UNKNOWN && possible < steps && possible + 1 < impossible) {
        unsigned length = impossible != NONE ? (possible + impossible) / 2 : 2 * possible + 1;
        length = length < steps ? length : steps;
        term_t reach = solver_reach(solver, length - 1);
        answer = solver_check(solver, &reach, 1, prover->stop);
        if (answer != ANSWER_UNKNOWN)
            *(answer == ANSWER_SAT ? &possible : &impossible) = length;
    }
    solver_free(solver);
    if (impossible == NONE)
        return answer;
    vec_push(findings,
             (finding_t){.kind = impossible == 1 ? FINDING_NO_RUN : FINDING_FINITE,
                         .goal = NONE,
                         .site = NONE,
                         .steps = impossible - 1,
                         .conflict = least_conflict(prover, START_INITIAL, impossible - 1, NULL)});
    return ANSWER_UNSAT;
}

typedef struct {
    const prover_t *prover;
    slice_t slice; // of the constraints
    term_t condition, viable;
    term_list_t regions;
    term_list_t state; // pins the responder's step -1 to the state last proposed
    solver_t *seeker, *responder;
    machine_t *machine;
    unsigned cleared; // every run of this many steps or fewer can go on
} search_t;

// Finds a shortest run that ends outside the viable regions.
static answer_t propose(search_t *search, trace_t **run) {
    const prover_t *prover = search->prover;
    terms_t *terms = prover->system->terms;
    for (; search->cleared < SHALLOW_STEPS; search->cleared++) {
        term_t query[] = {solver_reach(search->seeker, search->cleared),
                          term_at(terms, term_not(terms, search->viable), (int)search->cleared)};
        answer_t answer = solver_check(search->seeker, query, COUNT(query), prover->stop);
        if (answer == ANSWER_UNSAT)
            continue;
        *run = answer == ANSWER_SAT ? solver_trace(search->seeker, search->cleared + 1) : NULL;
        for (size_t step = 0; *run && step < (*run)->length; step++)
            machine_step(search->machine, *run, step, step == 0);
        return *run ? ANSWER_SAT : ANSWER_UNKNOWN;
    }
    result_t result = {0};
    prove(prover, &search->viable, 1, NULL, &result);
    verdict_t verdict = result.verdict;
    *run = result.trace;
    result.trace = NULL;
    result_free(&result);
    return verdict == VERDICT_VALID ? ANSWER_UNSAT : *run ? ANSWER_SAT : ANSWER_UNKNOWN;
}

// Can the run go on? If so, the viable regions grow to hold its last state.
static answer_t respond(search_t *search, const trace_t *run) {
    const system_t *system = search->prover->system;
    const value_t *last = trace_row(run, (long)run->length - 1);
    search->state.count = 0;
    vec_push(&search->state, term_not(system->terms, term_init(system->terms)));
    for (size_t i = 0; i < search->slice.state.count; i++) {
        uint32_t variable = search->slice.state.items[i];
        vec_push(&search->state,
                 term_is(system->terms, system_pre_var(system, variable), last[variable]));
    }
    answer_t answer =
        solver_check_both(search->responder, &search->state, NULL, search->prover->stop);
    if (answer != ANSWER_SAT)
        return answer;
    trace_t *step = solver_trace(search->responder, 1);
    term_t region =
        step ? viable_region(system, search->condition, step, search->prover->stop) : NULL;
    trace_free(step);
    // A region comes twice where only another uninterpreted function would let the run go on.
    if (!region || term_list_has(&search->regions, region))
        return ANSWER_UNKNOWN;
    vec_push(&search->regions, region);
    search->viable = term_or(system->terms, search->viable, region);
    return ANSWER_SAT;
}

// ANSWER_SAT fills the finding.
static answer_t find_dead_end(const prover_t *prover, finding_t *finding) {
    const system_t *system = prover->system;
    search_t search = {
        .prover = prover,
        .slice = slice_of(system, NULL, NULL, 0),
        .condition = step_condition(system),
        .viable = term_bool(system->terms, false),
        .seeker = solver_new(prover->smt, system, (solver_setup_t){.start = START_INITIAL}),
        .responder = solver_new(prover->smt, system, (solver_setup_t){.start = START_ANYWHERE}),
        .machine = machine_new_whole(system),
    };
    solver_assert(search.responder, solver_reach(search.responder, 0));
    answer_t proposed, response = ANSWER_SAT;
    trace_t *run = NULL;
    while ((proposed = propose(&search, &run)) == ANSWER_SAT &&
           (response = respond(&search, run)) == ANSWER_SAT)
        trace_free(run);
    if (response == ANSWER_UNSAT)
        *finding = (finding_t){
            FINDING_DEAD_END,      NONE, NONE,
            (unsigned)run->length, run,  least_conflict(prover, START_ANYWHERE, 0, &search.state)};
    else if (response == ANSWER_UNKNOWN)
        trace_free(run);
    machine_free(search.machine);
    solver_free(search.seeker);
    solver_free(search.responder);
    vec_free(&search.state);
    vec_free(&search.regions);
    slice_free(&search.slice);
    return response == ANSWER_UNKNOWN ? ANSWER_UNKNOWN : proposed;
}

// Constraints that remember nothing let any step be taken again.
static bool steps_repeat(const system_t *system) {
    slice_t slice = slice_of(system, NULL, NULL, 0);
    bool memoryless = !(slice.has & TERM_HAS_MEMORY);
    slice_free(&slice);
    return memoryless;
}

bool consistency_check(const prover_t *prover, double patience, finding_list_t *findings) {
    if (!prover->system->constraints.count)
        return true;
    stop_t stop = STOP_AFTER(patience, prover->stop);
    prover_t timed = *prover;
    timed.stop = &stop;
    answer_t starts = consistency_horizon(&timed, 1, findings);
    if (starts != ANSWER_SAT)
        return starts == ANSWER_UNSAT;
    if (steps_repeat(prover->system))
        return true;
    finding_t dead_end = {0};
    answer_t found = find_dead_end(&timed, &dead_end);
    if (found == ANSWER_UNSAT)
        return true;

    // With a dead end in hand, learning that all runs end is not worth a long wait.
    stop.deadline = clock_seconds() + (found == ANSWER_SAT ? patience / 10 : patience / 2);
    unsigned steps = found == ANSWER_SAT ? 4 * dead_end.steps + 32 : LONGEST_HORIZON;
    bool finite = consistency_horizon(&timed, steps, findings) == ANSWER_UNSAT;
    if (found == ANSWER_SAT && !finite) {
        vec_push(findings, dead_end);
    } else if (found == ANSWER_SAT) {
        vec_last(findings).trace = dead_end.trace;
        free(dead_end.conflict.elements);
    }
    return finite || found == ANSWER_SAT;
}
