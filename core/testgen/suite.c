// Random runs meet most goals, and the scout settles most others. The prover gets the rest, a batch
// at a time, as properties that say "never". Each run that is found is measured, and strikes off
// all that it meets: nothing is claimed as covered on a solver's word.
#include "core/testgen/suite.h"

#include "core/simulate/tidy.h"
#include "core/testgen/blame.h"
#include "core/testgen/observe.h"
#include "core/testgen/reduce.h"
#include "core/testgen/scout.h"
#include "core/testgen/wander.h"

enum {
    BATCH = 256,
    SHALLOW_STEPS = 4, // the scout goes further only while that meets goals
    FRUITLESS_RUNS = 48,
    LEAST_YIELD = 100,       // a fruitful run meets one in so many of the open goals
    WANDER_EFFORT = 4000000, // operations of the machine in one run, at most
};

static const unsigned EVERY = ~0U, OBSERVABLE = 1U << CRITERION_OMCDC,
                      FAULTS = 1U << CRITERION_MUST;
static const double QUICK_SECONDS = 1, SEARCH_SHARE = 0.85;

typedef struct {
    plan_t *plan;
    prover_t prover; // for the plan's system
    suite_observer_t observer;
    meter_t *meter;
    candidate_list_t candidates;
    size_t open;
    run_t *blank;              // of no steps
    refutation_list_t refuted; // goals that await their conflicts
} generator_t;

// The trace's inputs, from the step -1 and function points of `start`, which may be null.
static run_t *run_inputs(const generator_t *generator, const trace_t *start, const trace_t *trace) {
    run_t *run = run_anew(generator->blank, start);
    run_extend(run, trace);
    return run;
}

static void tell(const generator_t *generator) {
    if (generator->observer.progress)
        generator->observer.progress(generator->observer.context, generator->plan);
}

// Takes the run, and keeps it if it meets a goal that is open.
static void offer(generator_t *generator, run_t *run, bool for_faults) {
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
        candidate.run = run_clone(run); // without the steps that it keeps computed
        vec_push(&generator->candidates, candidate);
        tell(generator);
    } else {
        vec_free(&candidate.hits);
    }
    run_free(run);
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
        size_t open_before = generator->open;
        if (trace->length > before)
            offer(generator, run_inputs(generator, trace, trace), false);
        fruitless = open_before - generator->open > open_before / LEAST_YIELD ? 0 : fruitless + 1;
        trace_free(trace);
        wander_shuffle(wander);
    }
    machine_free(machine);
    wander_free(wander);
    slice_free(&slice);
    vec_free(&open);
}

static bool any_open(const generator_t *generator, const index_list_t *goals, unsigned criteria) {
    for (size_t i = 0; i < goals->count; i++) {
        const test_goal_t *goal = &generator->plan->goals.items[goals->items[i]];
        if (goal->status == GOAL_UNKNOWN && criteria >> goal->criterion & 1)
            return true;
    }
    return false;
}

// A test is plainer the less it depends on values before the first step. All of them are kept only
// for a goal about an operand that was folded away, as in `pre x = pre x`.
static void offer_solution(void *context, const index_list_t *goals, const trace_t *trace) {
    generator_t *generator = context;
    bool for_faults = any_open(generator, goals, FAULTS);
    if (any_open(generator, goals, EVERY))
        offer(generator, run_inputs(generator, NULL, trace), for_faults);
    if (!any_open(generator, goals, EVERY))
        return;
    run_t *exact = run_inputs(generator, trace, trace);
    trace_t *start = run_tidy_start(exact, TIDY_UNREAD);
    offer(generator, run_inputs(generator, start, trace), for_faults);
    trace_free(start);
    if (any_open(generator, goals, EVERY))
        offer(generator, exact, for_faults);
    else
        run_free(exact);
}

// Takes the proof.
static void refute(generator_t *generator, uint32_t index, term_t never, proof_t proof) {
    test_goal_t *goal = &generator->plan->goals.items[index];
    goal->status = GOAL_UNREACHABLE;
    generator->open--;
    vec_push(&generator->refuted, (refutation_t){goal, never, .proof = proof});
}

static void scout_about(generator_t *generator, double patience) {
    const plan_t *plan = generator->plan;
    if (!generator->open)
        return;
    scout_t *scout = scout_new(plan, &generator->prover, patience);
    scout_observer_t observer = {offer_solution, generator};
    // A second step meets most of the goals that only some state allows.
    scout_deepen(scout, observer);
    scout_deepen(scout, observer);
    proof_t proof;
    index_list_t refuted = scout_refute(scout, &proof);
    for (size_t i = 0; i < refuted.count; i++)
        refute(generator, refuted.items[i],
               term_not(plan->system->terms, plan->goals.items[refuted.items[i]].term),
               proof_clone(&proof));
    proof_free(&proof);
    vec_free(&refuted);
    tell(generator);
    for (size_t steps = 2, before = 0; steps < SHALLOW_STEPS || generator->open < before; steps++) {
        before = generator->open;
        scout_deepen(scout, observer);
    }
    scout_free(scout);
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
                offer_solution(generator, &(index_list_t){&batch->items[i], 1, 1},
                               results[i].trace);
    for (size_t i = 0; i < batch->count; i++) {
        if (results[i].verdict == VERDICT_VALID && goals[batch->items[i]].status == GOAL_UNKNOWN)
            refute(generator, batch->items[i], nevers[i], proof_clone(&results[i].proof));
        result_free(&results[i]);
    }
    tell(generator);
}

// This takes promises on trust. That is enough to refute most observable goals that cannot be met,
// and it is all that the other goals need.
static void attempt_plainly(generator_t *generator, const index_list_t *batch, double patience) {
    term_t nevers[BATCH];
    result_t results[BATCH];
    const plan_t *plan = generator->plan;
    for (size_t i = 0; i < batch->count; i++)
        nevers[i] = term_not(plan->system->terms, plan->goals.items[batch->items[i]].term);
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
    // These proofs are about the clone, and cannot wait with the others.
    refutation_list_t waiting = generator->refuted;
    generator->refuted = (refutation_list_t){0};
    harvest(generator, batch, nevers, results);
    blame(&prover, &generator->refuted, patience);
    generator->refuted = waiting;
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
    generator_t generator = {plan,
                             prover_extend(prover, plan->system),
                             observer,
                             meter_new(plan),
                             .open = plan->goals.count,
                             .blank = run_new(plan->base, NULL)};
    // The rest of the time is for reducing the suite and for the conflicts.
    stop_t stop = stop_share(SEARCH_SHARE, prover->stop);
    generator.prover.stop = &stop;
    wander_about(&generator);
    scout_about(&generator, patience);
    for (int round = 0; round < 2; round++) {
        double seconds = round ? patience : QUICK_SECONDS;
        wander_about(&generator);
        sweep(&generator, round ? ~FAULTS & ~OBSERVABLE : ~FAULTS, attempt_plainly, seconds);
        sweep(&generator, FAULTS, attempt_plainly, seconds);
        sweep(&generator, OBSERVABLE, attempt_observably, seconds);
    }
    generator.prover.stop = prover->stop;
    stop = stop_share(0.5, prover->stop);
    run_list_t tests = suite_reduce(plan, generator.meter, &generator.candidates, &stop);
    blame(&generator.prover, &generator.refuted, patience);
    run_free(generator.blank);
    meter_free(generator.meter);
    store_free(generator.prover.store);
    return tests;
}
