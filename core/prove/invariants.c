// The invariant generator. It starts from the guess "no state", asks for a step that leaves the
// guess, and weakens the guess to fit, until it is inductive (Reps, Sagiv and Yorsh, VMCAI 2004).
// Simulating on from each such step spares most of the queries. Cheaper shapes go first.
#include "core/prove/invariants.h"

#include "core/prove/domain.h"
#include "core/prove/roster.h"
#include "core/prove/sinks.h"
#include "core/system/draw.h"

enum { FRUITLESS_STEPS = 40, QUERIES_PER_SOLVER = 60 };

typedef struct {
    task_t *task;
    smt_t *smt;
    shapes_t shapes;
    domain_t *domain;
    lemma_list_t guess, facts;
    solver_t *solver;
    size_t queries;
    term_t last_flag; // of the query before
    machine_t *machine;
    value_list_t inputs; // of each step that the solver gave, a row of the slice's inputs
    term_list_t sinks;
    random_t random;
    urn_t urn;
} generator_t;

static void *generator_start(task_t *task, smt_t *smt) {
    generator_t *generator = xcalloc(1, sizeof *generator);
    *generator = (generator_t){task, smt, .machine = machine_new(task->system)};
    generator->urn = urn_new(task->system, task->cut, &task->slice);
    BITSET_EACH (variable, task->slice.variables)
        machine_watch(generator->machine, system_var(task->system, variable));
    if (task->count == 1)
        sinks_find(task->system, task->cut, &task->slice, task->goals[0], &generator->sinks);
    return generator;
}

static void generator_finish(void *state) {
    generator_t *generator = state;
    domain_free(generator->domain);
    solver_free(generator->solver);
    machine_free(generator->machine);
    vec_free(&generator->guess);
    vec_free(&generator->facts);
    vec_free(&generator->inputs);
    vec_free(&generator->sinks);
    urn_free(&generator->urn);
    free(generator);
}

// Takes the inputs of one of the solver's steps, and changes a few. The solver's own inputs are the
// likeliest to respect what the model assumes.
static void choose_inputs(generator_t *generator, value_t *row) {
    const index_list_t *inputs = &generator->task->slice.inputs;
    if (!inputs->count)
        return;
    random_t *random = &generator->random;
    const value_t *sample =
        generator->inputs.items +
        random_below(random, generator->inputs.count / inputs->count) * inputs->count;
    for (size_t i = 0; i < inputs->count; i++)
        row[inputs->items[i]] = sample[i];
    if (random_below(random, 2))
        urn_stir(&generator->urn, random, row);
}

// Any inductive guess that holds a state holds its successors too.
static void wander(generator_t *generator, trace_t *trace) {
    value_t *before = trace_row(trace, -1), *now = trace_row(trace, 0);
    const index_list_t *state = &generator->task->slice.state;
    bool moved = true;
    for (unsigned fruitless = 0; fruitless < FRUITLESS_STEPS; fruitless++) {
        for (size_t i = 0; moved && i < state->count; i++) {
            if (value_is_big(now[state->items[i]]))
                return;
            before[state->items[i]] = now[state->items[i]];
        }
        choose_inputs(generator, now);
        moved = machine_step(generator->machine, trace, 0, false) &&
                !sinks_hold(&generator->sinks, now);
        if (moved && domain_join(generator->domain, now))
            fruitless = 0;
    }
}

// False if the solver's step does not replay.
static bool weaken(generator_t *generator) {
    const task_t *task = generator->task;
    trace_t *trace = solver_trace(generator->solver, 1);
    bool first = solver_holds(generator->solver, term_init(task->system->terms));
    bool weakened = trace && machine_step(generator->machine, trace, 0, first) &&
                    domain_join(generator->domain, trace_row(trace, 0));
    if (weakened) {
        for (size_t i = 0; i < task->slice.inputs.count; i++)
            vec_push(&generator->inputs, trace_row(trace, 0)[task->slice.inputs.items[i]]);
        wander(generator, trace);
    }
    trace_free(trace);
    return weakened;
}

static void refresh_solver(generator_t *generator) {
    const task_t *task = generator->task;
    if (!generator->solver || ++generator->queries % QUERIES_PER_SOLVER == 0) {
        solver_free(generator->solver);
        generator->solver = solver_new(generator->smt, task->system,
                                       (solver_setup_t){START_ANYWHERE, task->cut, NULL});
        solver_assert(generator->solver, solver_reach(generator->solver, 0));
        generator->facts.count = 0;
    }
    task_tell_facts(generator->task, &task->slice, generator->solver, &generator->facts);
}

static answer_t leave_guess(generator_t *generator, const stop_t *stop) {
    terms_t *terms = generator->task->system->terms;
    refresh_solver(generator);
    domain_lemmas(generator->domain, &generator->guess);
    term_t guess = lemmas_together(terms, &generator->guess);
    term_t escape = term_and(terms, term_held_before(terms, guess), term_not(terms, guess));
    term_t flag = term_fresh_flag(terms);
    solver_assert(generator->solver, term_implies(terms, flag, escape));
    if (generator->last_flag)
        solver_assert(generator->solver, term_not(terms, generator->last_flag));
    generator->last_flag = flag;
    return solver_check(generator->solver, &flag, 1, stop);
}

// The facts often imply a lone goal as they stand, and the other engines may be busy for long.
static void try_goal(generator_t *generator, const stop_t *stop) {
    task_t *task = generator->task;
    if (task->count != 1)
        return;
    refresh_solver(generator);
    term_t failure = term_not(task->system->terms, task->goals[0]);
    if (solver_check(generator->solver, &failure, 1, stop) == ANSWER_UNSAT)
        task_validate(task, generator->smt, &(index_list_t){&(uint32_t){0}, 1, 0}, NULL, 1,
                      invariant_engine.name);
}

static progress_t generator_advance(void *state, const stop_t *stop) {
    generator_t *generator = state;
    task_t *task = generator->task;
    while (!generator->domain && generator->shapes < SHAPES_COUNT)
        generator->domain =
            domain_new(task->system, &task->slice, &generator->sinks, generator->shapes++);
    if (!generator->domain)
        return ENGINE_DONE;
    answer_t answer = leave_guess(generator, stop);
    if (answer == ANSWER_SAT ? weaken(generator) : answer == ANSWER_UNKNOWN && stop_due(stop))
        return ENGINE_WORKING;
    if (answer == ANSWER_UNSAT) {
        store_add_facts(task->store, generator->guess.items, generator->guess.count, 1);
        try_goal(generator, stop);
    }
    domain_free(generator->domain);
    generator->domain = NULL;
    return ENGINE_WORKING;
}

const engine_t invariant_engine = {"invariants", generator_start, generator_advance,
                                   generator_finish};

bool invariants_generate(const prover_t *prover, const term_list_t *about) {
    const system_t *system = prover->system;
    // With several goals the generator reads only their slice, so any terms can stand in for them.
    term_list_t roots = {0};
    vec_push(&roots, term_bool(system->terms, false));
    term_list_append(&roots, about);
    result_t *results = xcalloc(roots.count, sizeof *results);
    roster_t roster = {.task = task_new(prover, NULL, roots.items, roots.count, NULL, results),
                       .smt = prover->smt};
    roster_add(&roster, &invariant_engine, 0);
    bool ended = roster_run(&roster, 0) == ENGINE_DONE;
    roster_free(&roster);
    task_free(roster.task);
    free(results);
    vec_free(&roots);
    return ended;
}
