#include "core/explain/probe.h"

#include "core/explain/forager.h"
#include "core/prove/houdini.h"
#include "core/prove/roster.h"

enum {
    // The shared unrolling looks as deep as counterexamples have been, up to a limit, and after the
    // old lemmas a little further.
    LONGEST_USUAL = 5,
    DEPTH_MARGIN = 2,
    DEEPEST = LONGEST_USUAL + DEPTH_MARGIN,
    ALWAYS_AFFORDABLE = 3,
    MOST_OLD_LEMMAS = 100, // more would slow every look; the engines still get them
    MOST_TRIALS = 24,
};

static const double LOOK_SECONDS = 0.3, LOOK_SECONDS_PER_TERM = 2e-4,
                    FORAGE_SECONDS_PER_TERM = 2e-6;
// In a trial: one turn of the engines, and the forager's time for each second of theirs.
static const double TURN_SECONDS = 0.01, FORAGE_SHARE = 0.3;

// The engines at work on one subset.
typedef struct {
    bitset_t *cut;
    prover_t prover;
    result_t result;
    roster_t roster;
} trial_t;

struct probe {
    inquiry_t *inquiry;
    const system_t *system;
    const stop_t *stop;
    smt_t *smt;
    breaker_t *breaker;
    bitset_t *fixed; // elements with no switch, which every subset holds
    inductor_t inductor;
    proof_t proof;       // the last that worked
    unsigned greatest_k; // of them all
    unsigned longest;    // counterexample
    unsigned affordable; // steps, beyond which the shared unrolling has proved too slow
    forager_t *forager;
    bitset_list_t clearing[DEEPEST]; // by step: sets under which the goal cannot fail there
    VEC(trial_t *) trials;
    lemma_list_t lemmas; // the inquiry's, as last fetched
    map_t looked;        // an open subset's hash to how many of them there were, plus one
};

static const bitset_t *cone_of(const probe_t *probe) {
    return probe->inquiry->ledger->result.cone;
}

static double look_seconds(const probe_t *probe) {
    return LOOK_SECONDS + LOOK_SECONDS_PER_TERM * (double)probe->inquiry->slice.terms.count;
}

static void make_inductor(probe_t *probe) {
    bitset_t *switched = bitset_minus(cone_of(probe), probe->fixed);
    probe->inductor = inductor_new(probe->smt, probe->system, NULL, switched);

    free(switched);
}

static void share_lemmas(probe_t *probe) {
    for (size_t i = 0; i < probe->proof.lemmas.count; i++) {
        store_add_hint(probe->inquiry->lemmas, probe->proof.lemmas.items[i]);
        store_add_hint(probe->inquiry->prover->store, probe->proof.lemmas.items[i]);
    }
}

probe_t *probe_new(inquiry_t *inquiry, smt_t *smt, const proof_t *proof) {
    probe_t *probe = xcalloc(1, sizeof *probe);
    *probe = (probe_t){.inquiry = inquiry,
                       .system = inquiry->prover->system,
                       .stop = inquiry->prover->stop,
                       .smt = smt,
                       .affordable = DEEPEST};
    probe->breaker = breaker_new(probe->system, inquiry->goal, &inquiry->slice, inquiry->ledger);
    probe->forager = forager_new(probe->system, inquiry->goal, &inquiry->slice);
    probe->fixed = bitset_new(cone_of(probe)->size);
    probe->proof = proof_clone(proof);
    probe->greatest_k = proof->k;
    // Until it is checked here, a joint proof holds lemmas that this goal has no use for.
    if (proof->unused)
        share_lemmas(probe);
    make_inductor(probe);
    return probe;
}

static void trial_free(trial_t *trial) {
    roster_free(&trial->roster);
    task_free(trial->roster.task);
    store_free(trial->prover.store);
    result_free(&trial->result);
    free(trial->cut);
    free(trial);
}

void probe_free(probe_t *probe) {
    while (probe->trials.count)
        trial_free(vec_pop(&probe->trials));
    vec_free(&probe->trials);
    vec_free(&probe->lemmas);
    map_free(&probe->looked);
    for (size_t step = 0; step < DEEPEST; step++)
        bitset_list_free(&probe->clearing[step]);
    inductor_free(&probe->inductor);
    breaker_free(probe->breaker);
    forager_free(probe->forager);
    proof_free(&probe->proof);
    free(probe->fixed);
    free(probe);
}

void probe_fix_must(probe_t *probe) {
    bitset_t *must = ledger_must(probe->inquiry->ledger);
    if (!bitset_equal(must, probe->fixed)) {
        bitset_assign(probe->fixed, must);
        inductor_free(&probe->inductor);
        make_inductor(probe);
    }
    free(must);
}

static void switch_on(probe_t *probe, const bitset_t *set) {
    bitset_t *switched = bitset_minus(set, probe->fixed);
    inductor_switch_on(&probe->inductor, switched);
    free(switched);
}

// Checks a proof on the switches that are on. If it stands, it becomes the probe's, and `set` the
// elements that it used.
static bool adopt_proof(probe_t *probe, const proof_t *offered, bitset_t *set) {
    proof_t proof = proof_clone(offered);
    bitset_t *used = bitset_clone(probe->fixed);
    bool stands = inductor_check(&probe->inductor, probe->inquiry->goal, &proof, used,
                                 probe->stop) == ANSWER_UNSAT;
    if (stands) {
        bitset_assign(set, used);
        proof_free(&probe->proof);
        probe->proof = proof_clone(&proof);
        probe->greatest_k = proof.k > probe->greatest_k ? proof.k : probe->greatest_k;
        share_lemmas(probe);
    }
    proof_free(&proof);
    free(used);
    return stands;
}

bool probe_read_core(probe_t *probe, bitset_t *kept) {
    switch_on(probe, kept);
    return adopt_proof(probe, &probe->proof, kept);
}

// Takes the trace, which may be null. If it replays, `cut` becomes its cut set.
static bool adopt_trace(probe_t *probe, trace_t *trace, bitset_t *cut) {
    if (!trace || !breaker_shrink(probe->breaker, trace)) {
        trace_free(trace);
        return false;
    }
    bitset_assign(cut, trace->cut);

    if (ledger_add_cut(probe->inquiry->ledger, trace->cut)) {
        if (ledger_certify_cut(probe->inquiry->ledger, trace->cut))
            breaker_rotate(probe->breaker, trace, probe->stop);
        store_add_trace(probe->inquiry->prover->store, trace);
    } else {
        trace_free(trace);
    }
    return true;
}

// The same, for a trace from a solver.
static bool adopt_solved(probe_t *probe, trace_t *trace, bitset_t *cut) {
    if (trace && trace->length > probe->longest)
        probe->longest = (unsigned)trace->length;
    if (trace)
        forager_learn(probe->forager, trace);
    return adopt_trace(probe, trace, cut);
}

static bool forage(probe_t *probe, const bitset_t *cut, bitset_t *set, double seconds) {
    return adopt_trace(probe,
                       forager_search(probe->forager, cut, &STOP_AFTER(seconds, probe->stop)), set);
}

static void offer_as_hints(store_t *from, store_t *to, const slice_t *slice, size_t most) {
    lemma_list_t lemmas = {0};
    store_hints(from, 0, &lemmas);
    for (size_t i = 0; lemmas.count <= most && i < lemmas.count; i++)
        if (slice_covers(slice, lemmas.items[i].term))
            store_add_hint(to, lemmas.items[i]);
    vec_free(&lemmas);
}

void probe_replay_store(probe_t *probe) {
    store_t *store = probe->inquiry->prover->store;
    offer_as_hints(store, probe->inquiry->lemmas, &probe->inquiry->slice, MOST_OLD_LEMMAS);
    bitset_t *cut = bitset_new(cone_of(probe)->size);
    size_t count = 0;
    while (store_trace(store, count))
        count++;
    for (size_t i = 0; i < count && !stop_due(probe->stop); i++) {
        const trace_t *trace = store_trace(store, i);
        if (trace->cut && trace->width == probe->system->variables.count &&
            trace->cut->size == cut->size && bitset_meets(trace->cut, cone_of(probe)) &&
            !ledger_knows_cut(probe->inquiry->ledger, trace->cut))
            adopt_trace(probe, trace_clone(trace), cut);
    }
    free(cut);
}

static bool is_cleared(const probe_t *probe, const bitset_t *set, unsigned step) {
    const bitset_list_t *clearing = &probe->clearing[step];
    for (size_t i = 0; i < clearing->count; i++)
        if (bitset_within(clearing->items[i], set))
            return true;
    return false;
}

static bool break_between(probe_t *probe, bitset_t *set, unsigned first, unsigned end) {
    inductor_t *inductor = &probe->inductor;
    for (unsigned step = first; step < end && step < probe->affordable; step++) {
        if (is_cleared(probe, set, step))
            continue;
        double started = clock_seconds();
        answer_t answer =
            inductor_refute(inductor, START_INITIAL, NULL, probe->inquiry->goal, step, probe->stop);
        if (clock_seconds() - started > look_seconds(probe) / 4 && step >= ALWAYS_AFFORDABLE)
            probe->affordable = step;
        if (answer == ANSWER_SAT)
            return adopt_solved(probe, solver_trace(inductor->base, step + 1), set);
        if (answer == ANSWER_UNKNOWN)
            break;
        bitset_t *used = bitset_clone(probe->fixed);
        inductor_note_switches(inductor, inductor->base, used);
        vec_push(&probe->clearing[step], used);
    }
    return false;
}

// Houdini over every lemma that has served so far.
static bool prove_from_old_lemmas(probe_t *probe, bitset_t *set) {
    term_t goal = probe->inquiry->goal;
    proof_t proof = {.k = probe->greatest_k ? probe->greatest_k : 1};
    vec_copy(&proof.lemmas, &probe->lemmas);
    bool untried = proof.k != probe->proof.k || proof.lemmas.count > 0;
    bool proved = untried && houdini_base(&probe->inductor, &proof.lemmas, proof.k, probe->stop);
    vec_push(&proof.lemmas, (lemma_t){goal, "property"});
    proved = proved && houdini_step(&probe->inductor, &proof.lemmas, proof.k, goal, probe->stop) &&
             proof.lemmas.count && adopt_proof(probe, &proof, set);
    proof_free(&proof);
    return proved;
}

static finding_t look(probe_t *probe, const bitset_t *cut, bitset_t *set,
                      expectation_t expectation) {
    unsigned usual = probe->longest > probe->greatest_k ? probe->longest : probe->greatest_k + 1;
    usual = usual < LONGEST_USUAL ? usual : LONGEST_USUAL;
    if (expectation == EXPECT_ADEQUATE && adopt_proof(probe, &probe->proof, set))
        return FINDING_ADEQUATE;
    if (break_between(probe, set, 0, usual))
        return FINDING_BROKEN;
    if ((expectation == EXPECT_BROKEN && adopt_proof(probe, &probe->proof, set)) ||
        prove_from_old_lemmas(probe, set))
        return FINDING_ADEQUATE;
    bool broken = forage(probe, cut, set,
                         FORAGE_SECONDS_PER_TERM * (double)probe->inquiry->slice.terms.count) ||
                  break_between(probe, set, usual, usual + DEPTH_MARGIN);
    return broken ? FINDING_BROKEN : FINDING_PENDING;
}

// One stuck query must not hold the thread, and a second look is worth it only with new lemmas.
static finding_t look_briefly(probe_t *probe, const bitset_t *cut, bitset_t *set,
                              expectation_t expectation, double seconds) {
    store_hints(probe->inquiry->lemmas, probe->lemmas.count, &probe->lemmas);
    uint64_t key = bitset_hash(set) >> 1;
    if (map_get(&probe->looked, key) == probe->lemmas.count + 1)
        return FINDING_PENDING;
    const stop_t *outer = probe->stop;
    stop_t stop = STOP_AFTER(seconds + look_seconds(probe), outer);
    probe->stop = &stop;
    finding_t finding = look(probe, cut, set, expectation);
    probe->stop = outer;
    if (finding == FINDING_PENDING && !stop_due(&stop))
        map_put(&probe->looked, key, probe->lemmas.count + 1);
    return finding;
}

// Takes `cut`, the complement of `set`.
static trial_t *trial_new(probe_t *probe, const bitset_t *set, bitset_t *cut) {
    static const engine_t *const engines[] = {&pdr_engine, &invariant_engine, &bmc_engine,
                                              &induction_engine};
    // The shallow steps have been searched already.
    static const double head_starts[] = {0, 0.003, 0.01, 0.01};
    trial_t *trial = xcalloc(1, sizeof *trial);
    trial->cut = cut;
    trial->prover = *probe->inquiry->prover;
    trial->prover.store = store_new();
    task_t *task = task_new(&trial->prover, cut, &probe->inquiry->goal, 1, NULL, &trial->result);
    task->tentative = true;
    offer_as_hints(probe->inquiry->prover->store, trial->prover.store, &task->slice, SIZE_MAX);
    for (unsigned step = 0; step < DEEPEST && is_cleared(probe, set, step); step++)
        task_clear(task, 0, step + 1);
    trial->roster = (roster_t){.task = task, .smt = probe->smt};
    for (size_t i = 0; i < COUNT(engines); i++)
        roster_add(&trial->roster, engines[i], head_starts[i]);
    return trial;
}

// Removes from the probe, and returns, the trial that has this cut.
static trial_t *resume_trial(probe_t *probe, const bitset_t *cut) {
    for (size_t i = 0; i < probe->trials.count; i++) {
        trial_t *trial = probe->trials.items[i];
        if (bitset_equal(trial->cut, cut)) {
            probe->trials.items[i] = vec_last(&probe->trials);
            probe->trials.count--;
            return trial;
        }
    }
    return NULL;
}

// The engines and the forager take turns.
static finding_t run_trial(probe_t *probe, trial_t *trial, bitset_t *set, double seconds) {
    const result_t *result = &trial->result;
    double until = clock_seconds() + seconds;
    while (!stop_due(probe->stop) && clock_seconds() < until) {
        double started = clock_seconds();
        progress_t progress = roster_run(&trial->roster, started + TURN_SECONDS);
        if (result->verdict == VERDICT_VALID && adopt_proof(probe, &result->proof, set))
            return FINDING_ADEQUATE;
        if (result->verdict == VERDICT_FALSIFIED &&
            adopt_solved(probe, trace_clone(result->trace), set))
            return FINDING_BROKEN;
        if (result->verdict != VERDICT_UNKNOWN || progress != ENGINE_WORKING)
            return stop_due(probe->stop) ? FINDING_PENDING : FINDING_HOPELESS;
        if (forage(probe, trial->cut, set, (clock_seconds() - started) * FORAGE_SHARE))
            return FINDING_BROKEN;
    }
    return FINDING_PENDING;
}

finding_t probe_examine(probe_t *probe, bitset_t *set, expectation_t expectation, double seconds) {
    switch_on(probe, set);
    bitset_t *cut = bitset_minus(cone_of(probe), set);
    finding_t finding = look_briefly(probe, cut, set, expectation, seconds);
    if (finding == FINDING_PENDING && seconds > 0 && !stop_due(probe->stop)) {
        trial_t *trial = resume_trial(probe, cut);
        trial = trial ? trial : trial_new(probe, set, bitset_clone(cut));
        finding = run_trial(probe, trial, set, seconds);
        if (finding == FINDING_PENDING && probe->trials.count < MOST_TRIALS)
            vec_push(&probe->trials, trial);
        else
            trial_free(trial);
    }
    if (finding == FINDING_ADEQUATE)
        ledger_add_adequate(probe->inquiry->ledger, set);
    free(cut);
    return finding;
}
