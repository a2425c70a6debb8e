// Each element of the quick core is cut alone, which gives MUST. Then the minimal hitting sets of
// the known cut sets are examined: one that is adequate is a minimal core as it stands, and one
// that is not gives a new cut set. A subset that stays open gets twice the time in the next round,
// so that it holds up no other colour.
#include "core/explain/rounds.h"

#include <math.h>
#include <string.h>

#include "core/explain/hitting.h"
#include "core/system/thread.h"

// Most explanations end before a second Z3 context could pay for itself.
static const double SOLO_SECONDS = 0.03, LEAST_TRIAL_SECONDS = 0.03;

enum { NARROWINGS = 8, CREDIT_ROUNDS = 4, FUTILE_ROUNDS = 8 };

typedef enum { STAGE_RETRY, STAGE_MUST, STAGE_CORES, STAGE_OVER } stage_t;

// A least set whose cut was not settled, and the probe whose engines can go on with it.
typedef struct {
    bitset_t *cut;
    const probe_t *probe;
} suspect_t;

typedef VEC(suspect_t) suspect_list_t;

typedef struct {
    inquiry_t *inquiry;
    const proof_t *proof;
    explain_mode_t mode;
    double started;

    pthread_mutex_t lock;
    pthread_cond_t idle, over;
    VEC(pthread_t) threads;

    unsigned working; // threads that hold a subset
    stage_t stage;
    double seconds;   // for the engines on one subset in this round
    bool pending;     // a subset of this round may be settled by more time
    bool open;        // a subset of this stage was not settled
    bitset_t *handed; // the MUST candidates given out in this stage
    hitting_t *hitting;
    size_t cuts_told, cuts_at_start;
    // Of this round. The walk takes them for cut sets, or it would go through all the subsets below
    // them, one more cut set at a time.
    suspect_list_t suspects;
    suspect_list_t retries; // the last round's
    size_t suspects_told;
    VEC(const bitset_t *) tried; // the cuts that engines are at work on
    double credit;               // seconds that have settled subsets, less those that have not
    double futile;               // the latter, in this round
} search_t;

static bitset_t *cone_of(const search_t *search) {
    return search->inquiry->ledger->result.cone;
}

static void tell_cuts(search_t *search) {
    for (const bitset_t *cut; (cut = ledger_cut(search->inquiry->ledger, search->cuts_told));
         search->cuts_told++)
        hitting_add(search->hitting, cut);
    while (search->suspects_told < search->suspects.count)
        hitting_add(search->hitting, search->suspects.items[search->suspects_told++].cut);
}

static void suspects_free(suspect_list_t *suspects) {
    while (suspects->count)
        free(vec_pop(suspects).cut);
    vec_free(suspects);
}

static void begin_stage(search_t *search, stage_t stage) {
    search->stage = stage;
    bitset_clear(search->handed);
    for (size_t i = 0; i < search->suspects.count; i++)
        if (bitset_count(search->suspects.items[i].cut) == 1)
            bitset_unite(search->handed, search->suspects.items[i].cut);
    if (stage != STAGE_CORES)
        return;
    hitting_free(search->hitting);
    search->hitting = hitting_new(cone_of(search)->size);
    search->cuts_told = search->suspects_told = 0;
    tell_cuts(search);
    search->cuts_at_start = search->cuts_told;
}

// Ends the search if more time would settle nothing.
static void next_round(search_t *search) {
    search->seconds *= 2;
    search->futile = 0;
    suspects_free(&search->retries);
    search->retries = search->suspects;
    search->suspects = (suspect_list_t){0};
    begin_stage(search, search->pending ? STAGE_RETRY : STAGE_OVER);
    search->pending = search->open = false;
}

static void end_walk(search_t *search) {
    ledger_t *ledger = search->inquiry->ledger;
    if (!search->pending && ledger_cut(ledger, search->cuts_at_start)) {
        // The walk may have passed sets that the new cut sets make minimal.
        search->open = false;
        suspects_free(&search->suspects);
        begin_stage(search, STAGE_CORES);
        return;
    }
    if (!search->open)
        ledger_complete(ledger);
    next_round(search);
}

// No thread holds a subset, and the stage has none left.
static void end_stage(search_t *search) {
    ledger_t *ledger = search->inquiry->ledger;
    if (stop_due(search->inquiry->prover->stop) || search->mode == EXPLAIN_MINIMAL) {
        search->stage = STAGE_OVER;
    } else if (search->stage == STAGE_RETRY) {
        begin_stage(search, STAGE_MUST);
    } else if (search->stage == STAGE_CORES) {
        end_walk(search);
    } else if (search->mode == EXPLAIN_ALL) {
        begin_stage(search, STAGE_CORES);
    } else {
        ledger->result.finished = !search->open;
        next_round(search);
    }
}

// The probe's own come first. Any that has been settled meanwhile is dropped.
static bitset_t *next_retry(search_t *search, const probe_t *probe) {
    ledger_t *ledger = search->inquiry->ledger;
    suspect_list_t *retries = &search->retries;
    while (retries->count) {
        size_t place = 0;
        while (place + 1 < retries->count && retries->items[place].probe != probe)
            place++;
        bitset_t *cut = retries->items[place].cut;
        memmove(retries->items + place, retries->items + place + 1,
                (--retries->count - place) * sizeof *retries->items);
        if (ledger_narrow(ledger, cut) && !ledger_knows_cut(ledger, cut))
            return cut;
        free(cut);
    }
    return NULL;
}

static bitset_t *next_lone_cut(search_t *search) {
    bitset_t *set = ledger_must_candidates(search->inquiry->ledger);
    bitset_subtract(set, search->handed);
    uint32_t element = bitset_next(set, 0);
    if (element == NONE) {
        free(set);
        return NULL;
    }
    bitset_add(search->handed, element);
    bitset_clear(set);
    bitset_add(set, element);
    return set;
}

// A walk among many suspects can be very long, and more time for the first of them does more good.
static bitset_t *next_hitting_set(search_t *search) {
    if (search->futile > FUTILE_ROUNDS * search->seconds)
        return NULL;
    tell_cuts(search);
    const stop_t *stop = search->inquiry->prover->stop;
    const bitset_t *set;
    while ((set = hitting_next(search->hitting, stop)) &&
           ledger_claim_core(search->inquiry->ledger, set, !search->suspects.count))
        continue;
    return set ? bitset_clone(set) : NULL;
}

// The next subset to examine, or null once the search is over. The caller holds the lock.
static bitset_t *take_subset(search_t *search, const probe_t *probe) {
    while (search->stage != STAGE_OVER) {
        bitset_t *set = stop_due(search->inquiry->prover->stop) ? NULL
                        : search->stage == STAGE_RETRY          ? next_retry(search, probe)
                        : search->stage == STAGE_MUST           ? next_lone_cut(search)
                                                                : next_hitting_set(search);
        if (set)
            return set;
        if (search->working)
            pthread_cond_wait(&search->idle, &search->lock);
        else
            end_stage(search);
    }
    pthread_cond_broadcast(&search->idle);
    pthread_cond_signal(&search->over);
    return NULL;
}

// How long the engines may have for a cut: 0 if another thread's are at it. One hard subset's lemma
// or trace often settles many others, so the first in a round get the most time; but for as long as
// time has paid, all get plenty.
static double begin_trial(search_t *search, const bitset_t *cut) {
    pthread_mutex_lock(&search->lock);
    double seconds = fmax(search->seconds / (1 + (double)search->suspects.count),
                          fmin(search->credit, CREDIT_ROUNDS * search->seconds));
    for (size_t i = 0; i < search->tried.count; i++)
        if (bitset_equal(search->tried.items[i], cut))
            seconds = 0;
    vec_push(&search->tried, cut);
    pthread_mutex_unlock(&search->lock);
    return seconds < LEAST_TRIAL_SECONDS ? 0 : seconds;
}

static void end_trial(search_t *search, const probe_t *probe, const bitset_t *cut,
                      finding_t finding, double seconds) {
    pthread_mutex_lock(&search->lock);
    size_t place = 0;
    while (search->tried.items[place] != cut)
        place++;
    search->tried.items[place] = search->tried.items[--search->tried.count];
    search->credit = fmax(0, search->credit + (finding_is_open(finding) ? -seconds : seconds));
    if (finding_is_open(finding)) {
        vec_push(&search->suspects, (suspect_t){bitset_clone(cut), probe});
        search->futile += finding == FINDING_PENDING ? seconds : 0;
        search->open = true;
        search->pending |= finding == FINDING_PENDING;
    }
    pthread_mutex_unlock(&search->lock);
}

// Examines the elements outside `cut`, and suspects the cut if that stays open.
static finding_t examine_cut(search_t *search, probe_t *probe, const bitset_t *cut,
                             expectation_t expectation) {
    double started = clock_seconds();
    bitset_t *set = bitset_minus(cone_of(search), cut);
    finding_t finding = probe_examine(probe, set, expectation, begin_trial(search, cut));
    free(set);
    end_trial(search, probe, cut, finding, clock_seconds() - started);
    return finding;
}

// Moves about half of the rest of `whole` into `part`; false if there was none.
static bool widen(bitset_t *part, const bitset_t *whole) {
    size_t missing = 0;
    BITSET_EACH (element, whole)
        if (!bitset_has(part, element) && missing++ % 2 == 0)
            bitset_add(part, element);
    return missing > 0;
}

// Looks inside `cut` for a minimal cut set, by asking about the largest subsets that hold no known
// adequate set. These are close to the whole model, where old lemmas hold and proofs are easy.
// There can be very many of them, so after a few it cuts ever more, unless `cut` is known to break.
static void tighten(search_t *search, probe_t *probe, const bitset_t *cut, bool breaks) {
    ledger_t *ledger = search->inquiry->ledger;
    bitset_t *part = bitset_clone(cut);
    finding_t finding = FINDING_ADEQUATE;
    for (int tries = 0; finding == FINDING_ADEQUATE; tries++) {
        if (tries < NARROWINGS)
            bitset_assign(part, cut);
        if (tries < NARROWINGS ? !ledger_narrow(ledger, part) : breaks || !widen(part, cut))
            break;
        finding = ledger_knows_cut(ledger, part) ? FINDING_BROKEN
                                                 : examine_cut(search, probe, part, EXPECT_EITHER);
    }
    if (finding == FINDING_BROKEN)
        ledger_certify_cut(ledger, part);
    free(part);
}

static void examine_hitting_set(search_t *search, probe_t *probe, const bitset_t *set) {
    probe_fix_must(probe);
    bitset_t *found = bitset_clone(set), *cut = bitset_minus(cone_of(search), set);
    finding_t finding = probe_examine(probe, found, EXPECT_ADEQUATE, 0);
    if (finding != FINDING_ADEQUATE)
        tighten(search, probe, finding == FINDING_BROKEN ? found : cut, finding == FINDING_BROKEN);
    free(found);
    free(cut);
}

static void *work_apart(void *argument);

static void start_thread(search_t *search, void *(*routine)(void *)) {
    pthread_t thread;
    if (thread_start(&thread, THREAD_DEEP_STACK, routine, search))
        vec_push(&search->threads, thread);
}

// Waits to see whether the search lasts, and then brings in the other threads.
static void *stand_by(void *argument) {
    search_t *search = argument;
    double until = search->started + SOLO_SECONDS;
    struct timespec time = {(time_t)until, (long)(fmod(until, 1) * 1e9)};
    pthread_mutex_lock(&search->lock);
    while (search->stage != STAGE_OVER && clock_seconds() < until)
        pthread_cond_clockwait(&search->over, &search->lock, CLOCK_MONOTONIC, &time);
    bool lasts = search->stage != STAGE_OVER;
    for (unsigned i = 2; lasts && i < thread_count(search->inquiry->prover->jobs); i++)
        start_thread(search, work_apart);
    pthread_mutex_unlock(&search->lock);
    return lasts ? work_apart(search) : NULL;
}

static void work(search_t *search, probe_t *probe) {
    probe_fix_outside_quick(probe);
    pthread_mutex_lock(&search->lock);
    for (bitset_t *set; (set = take_subset(search, probe));) {
        stage_t stage = search->stage;
        search->working++;
        pthread_cond_broadcast(&search->idle);
        pthread_mutex_unlock(&search->lock);
        if (stage == STAGE_CORES)
            examine_hitting_set(search, probe, set);
        else
            examine_cut(search, probe, set, stage == STAGE_MUST ? EXPECT_BROKEN : EXPECT_EITHER);
        pthread_mutex_lock(&search->lock);
        search->working--;
        if (stage == STAGE_CORES)
            ledger_claim_core(search->inquiry->ledger, set, !search->suspects.count);
        free(set);
    }
    pthread_mutex_unlock(&search->lock);
}

static void *work_apart(void *argument) {
    search_t *search = argument;
    smt_t *smt = smt_borrow();
    probe_t *probe = probe_new(search->inquiry, smt, search->proof);
    work(search, probe);
    probe_free(probe);
    smt_give_back(smt);
    return NULL;
}

static void work_together(search_t *search, probe_t *probe) {
    pthread_mutex_lock(&search->lock);
    if (thread_count(search->inquiry->prover->jobs) > 1)
        start_thread(search, stand_by);
    pthread_mutex_unlock(&search->lock);
    work(search, probe);
    for (size_t i = 0; i < search->threads.count; i++)
        pthread_join(search->threads.items[i], NULL);
}

// After an edit the old traces mostly give every cut set again, and the old cores only need
// checking.
static void confirm_old_cores(search_t *search, probe_t *probe) {
    ledger_t *ledger = search->inquiry->ledger;
    begin_stage(search, STAGE_CORES);
    probe_fix_must(probe);
    bool adequate = true;
    for (bitset_t *set; adequate && (set = next_hitting_set(search)); free(set)) {
        adequate = probe_examine(probe, set, EXPECT_ADEQUATE, 0) == FINDING_ADEQUATE;
        if (adequate)
            ledger_claim_core(ledger, set, false);
    }
    begin_stage(search, STAGE_MUST);
}

void rounds_run(inquiry_t *inquiry, probe_t *probe, const proof_t *proof, explain_mode_t mode) {
    search_t search = {
        .inquiry = inquiry,
        .proof = proof,
        .mode = mode,
        .started = clock_seconds(),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .idle = PTHREAD_COND_INITIALIZER,
        .over = PTHREAD_COND_INITIALIZER,
        .stage = STAGE_MUST,
        .seconds = mode == EXPLAIN_MINIMAL ? 0 : FIRST_TRIAL_SECONDS,
        .handed = bitset_new(inquiry->ledger->result.cone->size),
    };
    if (mode == EXPLAIN_ALL && ledger_cut(inquiry->ledger, 0))
        confirm_old_cores(&search, probe);
    work_together(&search, probe);
    hitting_free(search.hitting);
    free(search.handed);
    suspects_free(&search.suspects);
    suspects_free(&search.retries);
    vec_free(&search.threads);
    vec_free(&search.tried);
}
