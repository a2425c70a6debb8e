#include "core/explain/probe.h"

#include <math.h>

#include "core/explain/outposts.h"
#include "core/explain/precedents.h"
#include "core/explain/ranking.h"
#include "core/explain/trial.h"
#include "core/prove/houdini.h"

enum {
    // The bounded search looks as deep as counterexamples have been, up to a limit, and as a last
    // means a little further.
    SHALLOW = 3,
    LONGEST_USUAL = 5,
    DEPTH_MARGIN = 2,
    DEEPEST = LONGEST_USUAL + DEPTH_MARGIN,
    OUTPOST_STEPS = 3,
    PRECEDENTS_TRIED = 3,
    MOST_OLD_LEMMAS = 100, // more would slow every look; the engines still get them
    MANY_SWITCHES = 1000,
    MEANS = 9,
};

static const double LOOK_SECONDS = 0.3, LOOK_SECONDS_PER_TERM = 2e-4, QUERY_SECONDS_PER_TERM = 2e-6;
// In a trial: one turn of the engines, and each search's time for each second of theirs.
static const double TURN_SECONDS = 0.01, LEAST_SEARCH_SHARE = 0.1, MOST_SEARCH_SHARE = 0.6;

// A query pays for every step that its solver has unrolled, so long ones keep apart.
typedef enum { FOR_BRIEF_PROOFS, FOR_PROOFS, FOR_DEEP_STEPS, INDUCTORS } inductor_use_t;

struct probe {
    inquiry_t *inquiry;
    const system_t *system;
    const stop_t *stop;
    smt_t *smt;
    bitset_t *cut;             // the complement of the subset in hand
    bitset_t *fixed, *dropped; // elements with no switch: every subset holds them, or none does
    inductor_t inductors[INDUCTORS];
    breaker_t *breaker;
    forager_t *forager;
    outposts_t *outposts;
    precedents_t precedents;
    trial_list_t trials;
    rank_t ranks[EXPECTATIONS][MEANS];
    unsigned engine_wins, search_wins; // in trials
    bool any_brief;                    // of the precedents
    unsigned greatest_k;               // of them
    unsigned longest;                  // counterexample

    bitset_list_t clearing[DEEPEST]; // by step: sets under which the goal cannot fail there
    lemma_list_t lemmas;             // the inquiry's, as last fetched
    map_t looked; // an open subset's hash to how many of them there were, plus one
};

static const bitset_t *cone_of(const probe_t *probe) {
    return probe->inquiry->ledger->result.cone;
}

static double look_seconds(const probe_t *probe) {
    return LOOK_SECONDS + LOOK_SECONDS_PER_TERM * (double)probe->inquiry->slice.terms.count;
}

static double query_seconds(const probe_t *probe) {
    return QUERY_SECONDS_PER_TERM * (double)probe->inquiry->slice.terms.count;
}

static void make_solvers(probe_t *probe) {
    bitset_t *switched = bitset_minus(cone_of(probe), probe->fixed);
    bitset_subtract(switched, probe->dropped);
    for (size_t i = 0; i < INDUCTORS; i++)
        probe->inductors[i] = inductor_new(probe->smt, probe->system, probe->dropped, switched);
    probe->outposts =
        outposts_new(probe->smt, probe->system, probe->inquiry->goal, &probe->inquiry->slice,
                     probe->forager, probe->dropped, switched);
    free(switched);
}

static void free_solvers(probe_t *probe) {
    for (size_t i = 0; i < INDUCTORS; i++)
        inductor_free(&probe->inductors[i]);
    outposts_free(probe->outposts);
}

static void share_lemmas(probe_t *probe, const proof_t *proof) {
    for (size_t i = 0; i < proof->lemmas.count; i++) {
        store_add_hint(probe->inquiry->lemmas, proof->lemmas.items[i]);
        store_add_hint(probe->inquiry->prover->store, proof->lemmas.items[i]);
    }
}

probe_t *probe_new(inquiry_t *inquiry, smt_t *smt, const proof_t *proof) {
    probe_t *probe = xcalloc(1, sizeof *probe);
    *probe = (probe_t){.inquiry = inquiry,
                       .system = inquiry->prover->system,
                       .stop = inquiry->prover->stop,
                       .smt = smt};
    probe->breaker = breaker_new(probe->system, inquiry->goal, &inquiry->slice, inquiry->ledger);
    probe->forager = forager_new(probe->system, inquiry->goal, &inquiry->slice);
    probe->fixed = bitset_new(cone_of(probe)->size);
    probe->dropped = bitset_new(cone_of(probe)->size);
    probe->cut = bitset_new(cone_of(probe)->size);
    precedents_add(&probe->precedents, proof, cone_of(probe));
    probe->greatest_k = proof->k;
    probe->any_brief = proof->brief;
    // Until it is checked here, a joint proof holds lemmas that this goal has no use for.
    if (proof->unused)
        share_lemmas(probe, proof);
    make_solvers(probe);
    return probe;
}

void probe_free(probe_t *probe) {
    trials_free(&probe->trials);
    vec_free(&probe->lemmas);
    map_free(&probe->looked);
    for (size_t step = 0; step < DEEPEST; step++)
        bitset_list_free(&probe->clearing[step]);
    free_solvers(probe);
    breaker_free(probe->breaker);
    forager_free(probe->forager);
    precedents_free(&probe->precedents);
    free(probe->cut);
    free(probe->fixed);
    free(probe->dropped);
    free(probe);
}

// Takes `elements`.
static void fix(probe_t *probe, bitset_t *elements) {
    if (!bitset_equal(elements, probe->fixed)) {
        bitset_assign(probe->fixed, elements);
        free_solvers(probe);
        make_solvers(probe);
    }
    free(elements);
}

void probe_fix_must(probe_t *probe) {
    fix(probe, ledger_must(probe->inquiry->ledger));
}

// Proofs then say less, which only a large saving is worth.
void probe_fix_outside_quick(probe_t *probe) {
    const bitset_t *quick = probe->inquiry->ledger->result.quick;
    if (bitset_count_outside(cone_of(probe), quick) >= MANY_SWITCHES)
        fix(probe, bitset_minus(cone_of(probe), quick));
}

void probe_drop_outside_quick(probe_t *probe) {
    bitset_assign(probe->dropped, cone_of(probe));
    bitset_subtract(probe->dropped, probe->inquiry->ledger->result.quick);
    free_solvers(probe);
    make_solvers(probe);
}

static void switch_on(probe_t *probe, const bitset_t *set) {
    if (!bitset_within(probe->fixed, set))
        fix(probe, bitset_new(set->size));
    bitset_t *switched = bitset_minus(set, probe->fixed);
    for (size_t i = 0; i < INDUCTORS; i++)
        inductor_switch_on(&probe->inductors[i], switched);
    free(switched);
}

// Checks a proof on the switches that are on. If it stands, it becomes a precedent, and `set` the
// elements that it used.
static bool adopt_proof(probe_t *probe, const proof_t *offered, bitset_t *set) {
    proof_t proof = proof_clone(offered);
    bitset_t *used = bitset_clone(probe->fixed);
    inductor_t *inductor = &probe->inductors[proof.brief ? FOR_BRIEF_PROOFS : FOR_PROOFS];
    bool stands =
        inductor_check(inductor, probe->inquiry->goal, &proof, used, probe->stop) == ANSWER_UNSAT;
    if (stands) {
        bitset_assign(set, used);
        precedents_add(&probe->precedents, &proof, used);
        probe->greatest_k = proof.k > probe->greatest_k ? proof.k : probe->greatest_k;
        probe->any_brief |= proof.brief;
        share_lemmas(probe, &proof);
    }
    proof_free(&proof);
    free(used);
    return stands;
}

// The same, for a proof from the engines.
static bool adopt_found(probe_t *probe, const proof_t *found, bitset_t *set) {
    proof_t brief = *found;
    brief.brief = true;
    return (proof_may_be_brief(found) && adopt_proof(probe, &brief, set)) ||
           adopt_proof(probe, found, set);
}

bool probe_read_core(probe_t *probe, bitset_t *kept) {
    switch_on(probe, kept);
    return adopt_proof(probe, &probe->precedents.items[0].proof, kept);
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

static bool forage(probe_t *probe, bitset_t *set, double seconds) {
    return adopt_trace(
        probe, forager_search(probe->forager, probe->cut, &STOP_AFTER(seconds, probe->stop)), set);
}

static bool search_outposts(probe_t *probe, bitset_t *set, unsigned steps, const stop_t *stop) {
    return adopt_trace(
        probe, outposts_search(probe->outposts, &probe->inductors[0].given, steps, stop), set);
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
    for (unsigned step = first; step < end; step++) {
        inductor_t *inductor = &probe->inductors[step < SHALLOW ? FOR_PROOFS : FOR_DEEP_STEPS];
        if (is_cleared(probe, set, step))
            continue;
        answer_t answer =
            inductor_refute(inductor, START_INITIAL, NULL, probe->inquiry->goal, step, probe->stop);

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

static unsigned usual_depth(const probe_t *probe) {
    unsigned usual = probe->longest > probe->greatest_k ? probe->longest : probe->greatest_k + 1;
    return usual < LONGEST_USUAL ? usual : LONGEST_USUAL;
}

static bool break_at_once(probe_t *probe, bitset_t *set) {
    return break_between(probe, set, 0,
                         usual_depth(probe) < SHALLOW ? usual_depth(probe) : SHALLOW);
}

static bool break_soon(probe_t *probe, bitset_t *set) {
    return break_between(probe, set, SHALLOW, usual_depth(probe));
}

static bool break_later(probe_t *probe, bitset_t *set) {
    return break_between(probe, set, usual_depth(probe), usual_depth(probe) + DEPTH_MARGIN);
}

static bool break_by_foraging(probe_t *probe, bitset_t *set) {
    return forage(probe, set, query_seconds(probe));
}

static bool break_near_outposts(probe_t *probe, bitset_t *set) {
    return search_outposts(probe, set, OUTPOST_STEPS, probe->stop);
}

static bool prove_by_nearest(probe_t *probe, bitset_t *set) {
    return adopt_proof(probe, &probe->precedents.items[0].proof, set);
}

static bool prove_by_next_nearest(probe_t *probe, bitset_t *set) {
    for (size_t i = 1; i < probe->precedents.count && i < PRECEDENTS_TRIED; i++)
        if (adopt_proof(probe, &probe->precedents.items[i].proof, set))
            return true;
    return false;
}

// Houdini over every lemma that has served so far.
static bool prove_from_old_lemmas(probe_t *probe, bitset_t *set) {
    term_t goal = probe->inquiry->goal;
    inductor_t *inductor = &probe->inductors[FOR_PROOFS];
    proof_t proof = {.k = probe->greatest_k ? probe->greatest_k : 1};
    vec_copy(&proof.lemmas, &probe->lemmas);
    bool untried = proof.k != probe->precedents.items[0].proof.k || proof.lemmas.count > 0;
    bool proved = untried && houdini_base(inductor, &proof.lemmas, proof.k, probe->stop);
    vec_push(&proof.lemmas, (lemma_t){goal, "property"});
    proved = proved && houdini_step(inductor, &proof.lemmas, proof.k, goal, probe->stop) &&
             proof.lemmas.count && adopt_proof(probe, &proof, set);
    proof_free(&proof);
    return proved;
}

static bool prove_briefly_from_old_lemmas(probe_t *probe, bitset_t *set) {
    term_t goal = probe->inquiry->goal;
    proof_t proof = {.k = 1, .brief = true};
    vec_copy(&proof.lemmas, &probe->lemmas);
    vec_push(&proof.lemmas, (lemma_t){goal, "property"});
    bool proved =
        probe->any_brief &&
        houdini_briefly(&probe->inductors[FOR_BRIEF_PROOFS], &proof.lemmas, goal, probe->stop) &&
        proof.lemmas.count && adopt_proof(probe, &proof, set);
    proof_free(&proof);
    return proved;
}

static const struct {
    bool (*attempt)(probe_t *probe, bitset_t *set);
    finding_t finding;
    double guess[EXPECTATIONS]; // what a success costs, in queries
} means[MEANS] = {
    {break_at_once, FINDING_BROKEN, {1, 8, 4}},
    {prove_by_nearest, FINDING_ADEQUATE, {4, 1, 4}},
    {prove_by_next_nearest, FINDING_ADEQUATE, {12, 12, 12}},
    {break_soon, FINDING_BROKEN, {3, 14, 14}},
    {prove_briefly_from_old_lemmas, FINDING_ADEQUATE, {16, 16, 16}},
    {prove_from_old_lemmas, FINDING_ADEQUATE, {24, 24, 24}},
    {break_by_foraging, FINDING_BROKEN, {32, 32, 32}},
    {break_later, FINDING_BROKEN, {48, 48, 48}},
    {break_near_outposts, FINDING_BROKEN, {64, 64, 64}},
};

// Tries each means once, first those whose successes have come cheapest.
static finding_t look(probe_t *probe, bitset_t *set, expectation_t expectation) {
    precedents_rank(&probe->precedents, set);
    rank_t *ranks = probe->ranks[expectation];
    for (size_t i = 0; i < MEANS; i++)
        ranks[i].guess = means[i].guess[expectation] * query_seconds(probe);
    ranking_begin(ranks, MEANS);
    for (size_t best; (best = ranking_next(ranks, MEANS)) < MEANS;) {
        // A trial searches too, and more patiently.
        if (best && means[best].finding == FINDING_BROKEN &&
            rank_price(&ranks[best]) > look_seconds(probe) / 2)
            continue;
        double started = clock_seconds();
        bool settled = means[best].attempt(probe, set);
        rank_note(&ranks[best], clock_seconds() - started, settled);
        if (settled)
            return means[best].finding;
    }
    return FINDING_PENDING;
}

// One stuck query must not hold the thread, and a second look is worth it only with new lemmas.
static finding_t look_briefly(probe_t *probe, bitset_t *set, expectation_t expectation,
                              double seconds) {
    store_hints(probe->inquiry->lemmas, probe->lemmas.count, &probe->lemmas);
    uint64_t key = bitset_hash(set) >> 1;
    if (map_get(&probe->looked, key) == probe->lemmas.count + 1)
        return FINDING_PENDING;
    const stop_t *outer = probe->stop;
    stop_t stop = STOP_AFTER(seconds + look_seconds(probe), outer);
    probe->stop = &stop;
    finding_t finding = look(probe, set, expectation);
    probe->stop = outer;
    if (finding == FINDING_PENDING && !stop_due(&stop))
        map_put(&probe->looked, key, probe->lemmas.count + 1);
    return finding;
}

// The engines, the forager and the search from its outposts take turns. The searches get more time
// the more trials they have won.
static finding_t run_trial(probe_t *probe, trial_t *trial, bitset_t *set, double seconds) {
    const result_t *result = &trial->result;
    stop_t stop = STOP_AFTER(seconds, probe->stop);
    double share = fmax(LEAST_SEARCH_SHARE, MOST_SEARCH_SHARE * (probe->search_wins + 1) /
                                                (probe->search_wins + probe->engine_wins + 2));
    double credit = 0; // seconds that the search from outposts is owed
    for (unsigned searches = 0; !stop_due(&stop);) {
        double started = clock_seconds();
        progress_t progress = roster_run(&trial->roster, started + TURN_SECONDS);
        probe->engine_wins += result->verdict != VERDICT_UNKNOWN;
        if (result->verdict == VERDICT_VALID && adopt_found(probe, &result->proof, set))
            return FINDING_ADEQUATE;
        if (result->verdict == VERDICT_FALSIFIED &&
            adopt_solved(probe, trace_clone(result->trace), set))
            return FINDING_BROKEN;
        if (result->verdict != VERDICT_UNKNOWN || progress != ENGINE_WORKING)
            return stop_due(probe->stop) ? FINDING_PENDING : FINDING_HOPELESS;
        double turn = (clock_seconds() - started) * share;
        bool broken = forage(probe, set, turn);
        credit += turn;
        if (!broken && credit > TURN_SECONDS) {
            started = clock_seconds();
            stop_t pause = STOP_AFTER(3 * credit, &stop);
            broken = search_outposts(probe, set, OUTPOST_STEPS + searches % 3, &pause);
            searches += !stop_due(&pause);
            credit -= clock_seconds() - started;
        }
        if (broken) {
            probe->search_wins++;
            return FINDING_BROKEN;
        }
    }
    return FINDING_PENDING;
}

static finding_t try_engines(probe_t *probe, bitset_t *set, double seconds) {
    unsigned cleared = 0;
    while (cleared < DEEPEST && is_cleared(probe, set, cleared))
        cleared++;
    trial_t *trial = trials_take(&probe->trials, probe->cut);
    if (!trial)
        trial = trial_new(probe->inquiry->prover, probe->smt, &probe->inquiry->goal, probe->cut,
                          cleared);
    finding_t finding = run_trial(probe, trial, set, seconds);
    if (finding == FINDING_PENDING)
        trials_keep(&probe->trials, trial);
    else
        trial_free(trial);
    return finding;
}

finding_t probe_examine(probe_t *probe, bitset_t *set, expectation_t expectation, double seconds) {
    switch_on(probe, set);
    bitset_assign(probe->cut, cone_of(probe));
    bitset_subtract(probe->cut, set);
    finding_t finding = look_briefly(probe, set, expectation, seconds);
    if (finding == FINDING_PENDING && seconds > 0 && !stop_due(probe->stop))
        finding = try_engines(probe, set, seconds);
    if (finding == FINDING_ADEQUATE)
        ledger_add_adequate(probe->inquiry->ledger, set);
    return finding;
}
