// Random runs meet most goals. The prover gets the rest, a batch at a time, as properties that say
// "never"; each counterexample is measured, and strikes off all that it meets. Whatever is claimed
// as covered has been measured on a run, never taken from the solver.
#include "core/testgen/suite.h"

#include <string.h>

#include "core/prove/engine.h"
#include "core/simulate/tidy.h"
#include "core/testgen/observe.h"
#include "core/testgen/reduce.h"
#include "core/testgen/wander.h"

enum {
    BATCH = 256,
    SHALLOW_STEPS = 4,
    FRUITLESS_RUNS = 48,
    WANDER_EFFORT = 4000000, // operations of the machine in one run, at most
};

static const double QUICK_SECONDS = 1;

typedef struct {
    uint32_t goal;
    term_t never;
    proof_t proof;
} refutation_t;

typedef struct {
    plan_t *plan;
    prover_t prover; // for the plan's system
    suite_observer_t observer;
    meter_t *meter;
    candidate_list_t candidates;
    size_t open;
    VEC(refutation_t) refuted; // goals that await their conflicts
} generator_t;

void run_list_free(run_list_t *runs) {
    for (size_t i = 0; i < runs->count; i++)
        run_free(runs->items[i]);
    vec_free(runs);
}

// The trace's inputs, from the step -1 and function points of `start`.
static run_t *run_inputs(const system_t *system, const trace_t *start, const trace_t *trace) {
    run_t *run = run_new(system, start);
    const index_list_t *given = run_given(run);
    value_t *values = xcalloc(given->count, sizeof *values);
    for (size_t step = 0; step < trace->length; step++) {
        for (size_t i = 0; i < given->count; i++)
            values[i] = trace_row(trace, (long)step)[given->items[i]];
        run_append(run, values);
    }
    free(values);
    return run;
}

static trace_t *start_of(const system_t *system, const trace_t *trace) {
    trace_t *start = trace_new(system, 0);
    memcpy(trace_row(start, -1), trace_row(trace, -1), start->width * sizeof(value_t));
    vec_copy(&start->points, &trace->points);
    vec_copy(&start->arguments, &trace->arguments);
    return start;
}

run_t *run_exactly(const system_t *system, const trace_t *trace) {
    trace_t *start = start_of(system, trace);
    run_t *run = run_inputs(system, start, trace);
    trace_free(start);
    return run;
}

static void tell(const generator_t *generator) {
    if (generator->observer.progress)
        generator->observer.progress(generator->observer.context, generator->plan);
}

// Takes the run, and keeps it if it meets a goal that is open.
static bool offer(generator_t *generator, run_t *run, bool for_faults) {
    candidate_t candidate = {.run = run};
    if (run_broken_step(run, NULL) == NONE) {
        meter_read(generator->meter, run, &candidate.hits);
        if (for_faults)
            meter_read_faults(generator->meter, &generator->prover, run, &candidate.hits);
    }
    size_t before = generator->open;
    for (size_t i = 0; i < candidate.hits.count; i++) {
        test_goal_t *goal = &generator->plan->goals.items[candidate.hits.items[i].goal];
        generator->open -= goal->status == GOAL_UNKNOWN;
        test_goal_cover(goal, NONE, NONE);
    }
    if (generator->open < before) {
        vec_push(&generator->candidates, candidate);
        return true;
    }
    run_free(run);
    vec_free(&candidate.hits);
    return false;
}

// Every other run goes on from a recent test, which has got somewhere rare.
static trace_t *next_start(const generator_t *generator, size_t attempt) {
    const candidate_list_t *found = &generator->candidates;
    if (attempt % 2 == 0 || !found->count)
        return trace_new(generator->plan->base, 0);
    run_t *run = found->items[found->count - 1 - attempt / 2 % found->count].run;
    return run_trace(run, run_length(run));
}

static void wander_about(generator_t *generator) {
    static const size_t lengths[] = {4, 4, 8, 16, 8, 32, 16, 128, 8, 16, 512};
    const plan_t *plan = generator->plan;
    term_list_t open = {0};
    for (size_t i = 0; i < plan->goals.count; i++)
        if (plan->goals.items[i].status == GOAL_UNKNOWN &&
            plan->goals.items[i].criterion != CRITERION_MUST)
            vec_push(&open, plan->goals.items[i].term);
    if (!open.count || stop_due(generator->prover.stop)) {
        vec_free(&open);
        return;
    }
    slice_t slice = slice_of(plan->system, NULL, open.items, open.count);
    wander_t *wander = wander_new(plan->base, &slice);
    machine_t *machine = machine_new(plan->base);
    for (size_t i = 0; i < slice.state.count; i++)
        if (slice.state.items[i] < plan->base->variables.count)
            machine_watch(machine, system_var(plan->base, slice.state.items[i]));
    size_t affordable =
        lengths[0] + WANDER_EFFORT / (slice.terms.count + plan->base->variables.count);
    for (size_t attempt = 0, fruitless = 0;
         fruitless < FRUITLESS_RUNS && generator->open && !stop_due(generator->prover.stop);
         attempt++) {
        trace_t *trace = next_start(generator, attempt);
        size_t steps = lengths[attempt % COUNT(lengths)], before = trace->length;
        while (trace->length < before + steps && trace->length < affordable &&
               wander_step(wander, machine, trace))
            continue;
        bool fruitful =
            trace->length > before && offer(generator, run_exactly(plan->base, trace), false);
        fruitless = fruitful ? 0 : fruitless + 1;
        trace_free(trace);
        wander_shuffle(wander);
    }
    machine_free(machine);
    wander_free(wander);
    slice_free(&slice);
    vec_free(&open);
    tell(generator);
}

// A test is plainer the less it depends on values before the first step. All of them are kept only
// for a goal about an operand that was folded away, as in `pre x = pre x`.
static void offer_counterexample(generator_t *generator, const test_goal_t *goal,
                                 const trace_t *trace) {
    const system_t *base = generator->plan->base;
    bool for_faults = goal->criterion == CRITERION_MUST;
    if (goal->status == GOAL_UNKNOWN)
        offer(generator, run_inputs(base, NULL, trace), for_faults);
    if (goal->status != GOAL_UNKNOWN)
        return;
    run_t *exact = run_exactly(base, trace);
    trace_t *start = run_tidy_start(exact, TIDY_UNREAD);
    offer(generator, run_inputs(base, start, trace), for_faults);
    trace_free(start);
    if (goal->status == GOAL_UNKNOWN)
        offer(generator, exact, for_faults);
    else
        run_free(exact);
}

// Finds the conflicts of the goals that this prover has refuted.
static void explain_refuted(generator_t *generator, const prover_t *prover) {
    test_goal_t *goals = generator->plan->goals.items;
    map_t explained = {0}; // the id of a term, to its goal plus one
    for (size_t i = 0; i < generator->refuted.count; i++) {
        refutation_t *refuted = &generator->refuted.items[i];
        test_goal_t *goal = &goals[refuted->goal];
        uint64_t twin = map_get(&explained, refuted->never->id);
        goal->conflict = twin ? goals[twin - 1].conflict
                              : conflict_of(prover, refuted->never, &refuted->proof, QUICK_SECONDS);
        if (twin)
            goal->conflict.elements = bitset_clone(goal->conflict.elements);
        map_put(&explained, refuted->never->id, refuted->goal + 1U);
        proof_free(&refuted->proof);
    }
    generator->refuted.count = 0;
    map_free(&explained);
    tell(generator);
}

// Takes the results.
static void harvest(generator_t *generator, const index_list_t *batch, const term_t *nevers,
                    result_t *results) {
    test_goal_t *goals = generator->plan->goals.items;
    size_t longest = 0;
    for (size_t i = 0; i < batch->count; i++)
        if (results[i].trace && results[i].trace->length > longest)
            longest = results[i].trace->length;
    // The longest first, as they meet the most.
    for (size_t length = longest; length > 0; length--)
        for (size_t i = 0; i < batch->count; i++)
            if (results[i].trace && results[i].trace->length == length)
                offer_counterexample(generator, &goals[batch->items[i]], results[i].trace);
    for (size_t i = 0; i < batch->count; i++) {
        test_goal_t *goal = &goals[batch->items[i]];
        if (results[i].verdict == VERDICT_VALID && goal->status == GOAL_UNKNOWN) {
            goal->status = GOAL_UNREACHABLE;
            generator->open--;
            vec_push(&generator->refuted,
                     (refutation_t){batch->items[i], nevers[i], proof_clone(&results[i].proof)});
        }
        result_free(&results[i]);
    }
    tell(generator);
}

// These take promises on trust. That is enough to refute most observable goals that cannot be met,
// and it is all that the other goals need.
static void list_nevers(const plan_t *plan, const index_list_t *batch, term_t *nevers) {
    for (size_t i = 0; i < batch->count; i++)
        nevers[i] = term_not(plan->system->terms, plan->goals.items[batch->items[i]].term);
}

static void stop_when_deep(void *stop, size_t goal, const result_t *result) {
    (void)goal;
    if (result->cleared >= SHALLOW_STEPS && result->verdict == VERDICT_UNKNOWN)
        ((stop_t *)stop)->requested = true;
}

// Short tests come first, so that no time goes into trying to refute their goals.
static void attempt_shallowly(generator_t *generator, const index_list_t *batch, double patience) {
    static const engine_t *const engines[] = {&bmc_engine, NULL};
    term_t nevers[BATCH];
    result_t results[BATCH] = {0};
    list_nevers(generator->plan, batch, nevers);
    stop_t stop = STOP_AFTER(patience, generator->prover.stop);
    prover_t prover = generator->prover;
    prover.stop = &stop;
    prover.engines = engines;
    prove(&prover, nevers, batch->count, &(prove_observer_t){stop_when_deep, &stop}, results);
    harvest(generator, batch, nevers, results);
}

static void attempt_plainly(generator_t *generator, const index_list_t *batch, double patience) {
    term_t nevers[BATCH];
    result_t results[BATCH];
    list_nevers(generator->plan, batch, nevers);
    prove_patiently(&generator->prover, nevers, batch->count, patience, results);
    harvest(generator, batch, nevers, results);
}

// Asks for runs that meet a goal and then keep all their promises.
static void attempt_observably(generator_t *generator, const index_list_t *batch, double patience) {
    const plan_t *plan = generator->plan;
    system_t *system = system_clone(plan->system);
    terms_t *terms = system->terms;
    term_t settled = promises_settled(plan, system), nevers[BATCH];
    for (size_t i = 0; i < batch->count; i++) {
        term_t unmet = term_not(terms, plan->goals.items[batch->items[i]].term);
        nevers[i] = term_implies(terms, settled, system_so_far(system, unmet));
    }
    prover_t prover = prover_extend(&generator->prover, system);
    result_t results[BATCH];
    prove_patiently(&prover, nevers, batch->count, patience, results);
    harvest(generator, batch, nevers, results);
    explain_refuted(generator, &prover);
    store_free(prover.store);
    system_free(system);
}

typedef void (*attempt_t)(generator_t *generator, const index_list_t *batch, double patience);

// Tries the open goals of the criteria, given as bits. The batches share the patience.
static void sweep(generator_t *generator, unsigned criteria, attempt_t attempt, double patience) {
    const test_goal_list_t *goals = &generator->plan->goals;
    size_t batches = generator->open / BATCH + 1;
    double share = patience / (double)batches;
    index_list_t batch = {0};
    for (uint32_t next = 0; next < goals->count && !stop_due(generator->prover.stop);) {
        for (batch.count = 0; next < goals->count && batch.count < BATCH; next++)
            if (goals->items[next].status == GOAL_UNKNOWN &&
                (criteria >> goals->items[next].criterion & 1))
                vec_push(&batch, next);
        if (batch.count)
            attempt(generator, &batch, share > QUICK_SECONDS ? share : QUICK_SECONDS);
    }
    vec_free(&batch);
}

run_list_t suite_generate(plan_t *plan, const prover_t *prover, double patience,
                          suite_observer_t observer) {
    const unsigned observable = 1U << CRITERION_OMCDC, faults = 1U << CRITERION_MUST;
    generator_t generator = {plan, prover_extend(prover, plan->system), observer, meter_new(plan),
                             .open = plan->goals.count};
    wander_about(&generator);
    sweep(&generator, ~0U, attempt_shallowly, patience);
    for (int round = 0; round < 2; round++) {
        double seconds = round ? patience : QUICK_SECONDS;
        wander_about(&generator);
        sweep(&generator, round ? ~faults & ~observable : ~faults, attempt_plainly, seconds);
        sweep(&generator, faults, attempt_plainly, seconds);
        explain_refuted(&generator, &generator.prover);
        sweep(&generator, observable, attempt_observably, seconds);
    }
    run_list_t tests = suite_reduce(plan, generator.meter, &generator.candidates, prover->stop);
    meter_free(generator.meter);
    vec_free(&generator.refuted);
    store_free(generator.prover.store);
    return tests;
}
