#include <math.h>

#include "core/family/forecast.h"
#include "core/prove/houdini.h"

enum { INVARIANTS_POOLED = 6, FACTS_POOLED = 2, MOST_POOLED = 1500, DEEPEST = 1000 };
// An attempt may take this long, this share of what its lemmas once cost, and this share of the
// time that reuse has saved so far.
static const double LEAST_SECONDS = 0.2, SHARE_OF_COST = 0.6, SHARE_OF_CREDIT = 0.1;
// Seconds of net waste past which not even a whole invariant is tried.
static const double MOST_DEBT = 0.5;

static const char ENGINE[] = "reuse";

static bool validate(heir_t *heir, const index_list_t *goals, const lemma_list_t *lemmas,
                     unsigned k, lineage_t lineage) {
    if (!goals->count ||
        !task_validate(heir->task, heir->assignment->prover->smt, goals, lemmas, k, ENGINE))
        return false;
    for (size_t i = 0; i < goals->count; i++)
        heir->lineages[goals->items[i]] = lineage;
    return true;
}

static unsigned depth_of(const dossier_t *dossier) {
    return dossier->k < DEEPEST ? dossier->k : DEEPEST;
}

static index_list_t goals_proved_by(const heir_t *heir, const dossier_t *source) {
    index_list_t goals = {0};
    heir_hopeful_goals(heir, &goals);
    size_t kept = 0;
    for (size_t i = 0; i < goals.count; i++) {
        const ruling_t *ruling = dossier_ruling(source, heir_goal(heir, goals.items[i])->name);
        if (ruling && ruling->verdict == VERDICT_VALID)
            goals.items[kept++] = goals.items[i];
    }
    goals.count = kept;
    return goals;
}

static bool repeats_earlier(const lemma_list_t *forms, follow_t follow) {
    for (follow_t earlier = 0; earlier < follow; earlier++) {
        size_t same = 0;
        while (same < forms[follow].count &&
               forms[earlier].items[same].term == forms[follow].items[same].term)
            same++;
        if (same == forms[follow].count)
            return true;
    }
    return false;
}

// The invariant as it was, and with its bounds moved. The way that last worked goes first.
static void try_invariant(heir_t *heir, const dossier_t *source) {
    index_list_t goals = goals_proved_by(heir, source);
    drift_t drift = drift_since(source, &heir->constants);
    map_t seen = {0};
    lemma_list_t forms[FOLLOW_KINDS] = {0};
    dossier_get_lemmas(source, PART_INVARIANT, heir->system, &seen, &forms[FOLLOW_NONE]);
    term_t once = term_const(heir->system->terms, SORT_INT, 1);
    for (follow_t follow = FOLLOW_NEAR; follow < FOLLOW_KINDS; follow++)
        forms[follow] = drift_follow(heir->system, &drift, follow, once, &forms[FOLLOW_NONE]);
    for (unsigned turn = 0; turn < FOLLOW_KINDS; turn++) {
        follow_t follow = (heir->archive->follow + turn) % FOLLOW_KINDS;
        lineage_t lineage = {follow == FOLLOW_NONE ? REUSE_INVARIANT : REUSE_SHIFTED, source};
        if (repeats_earlier(forms, follow) ||
            !validate(heir, &goals, &forms[follow], depth_of(source), lineage))
            continue;
        if (drift.count) {
            heir->archive->follow = follow;
            forecast(heir, &(trend_t){source, &drift, follow, &goals, &forms[FOLLOW_NONE],
                                      depth_of(source)});
        }
        break;
    }
    for (follow_t follow = 0; follow < FOLLOW_KINDS; follow++)
        vec_free(&forms[follow]);
    map_free(&seen);
    vec_free(&drift);
    vec_free(&goals);
}

typedef struct {
    heir_t *heir;
    inductor_t inductor;
    map_t seen;
    lemma_list_t pool; // not yet proved
} sieve_t;

static void drop_proved(lemma_list_t *pool, const lemma_list_t *proved) {
    map_t gone = {0};
    for (size_t i = 0; i < proved->count; i++)
        map_put(&gone, proved->items[i].term->id, true);
    size_t kept = 0;
    for (size_t i = 0; i < pool->count; i++)
        if (!map_get(&gone, pool->items[i].term->id))
            pool->items[kept++] = pool->items[i];
    pool->count = kept;
    map_free(&gone);
}

// Houdini over the pool and the goals. What survives without a goal is kept only at k = 1, since
// a deeper fact would deepen every later proof.
static void sift(sieve_t *sieve, unsigned k, reuse_t reuse) {
    heir_t *heir = sieve->heir;
    task_t *task = heir->task;
    index_list_t goals = {0};
    heir_hopeful_goals(heir, &goals);
    lemma_list_t candidates = {0};
    for (size_t i = 0; i < goals.count; i++)
        vec_push(&candidates, (lemma_t){task->goals[goals.items[i]], "property"});
    for (size_t i = 0; i < sieve->pool.count; i++)
        vec_push(&candidates, sieve->pool.items[i]);
    inductor_take_facts(&sieve->inductor, task->store);
    if (goals.count && houdini(&sieve->inductor, &candidates, k, &task->stop)) {
        size_t kept = 0;
        for (size_t i = 0; i < goals.count; i++)
            if (lemmas_have(&candidates, task->goals[goals.items[i]]))
                goals.items[kept++] = goals.items[i];
        goals.count = kept;
        if (validate(heir, &goals, &candidates, k, (lineage_t){reuse, heir->mentor}) ||
            (!kept && k == 1)) {
            store_add_facts(task->store, candidates.items, candidates.count, k);
            drop_proved(&sieve->pool, &candidates);
        }
    }
    vec_free(&candidates);
    vec_free(&goals);
}

static void pool_part(sieve_t *sieve, part_t part, size_t most) {
    dossier_list_t sources = heir_sources(sieve->heir, part, most);
    for (size_t i = 0; i < sources.count && sieve->pool.count < MOST_POOLED; i++)
        dossier_get_lemmas(sources.items[i], part, sieve->heir->system, &sieve->seen, &sieve->pool);
    if (sources.count && !sieve->heir->mentor)
        sieve->heir->mentor = sources.items[0];
    vec_free(&sources);
}

// Adds guesses at what the mentor's broken lemmas have become. False if there are none.
static bool pool_guesses(sieve_t *sieve) {
    heir_t *heir = sieve->heir;
    drift_t drift = drift_since(heir->mentor, &heir->constants);
    map_t seen = {0};
    lemma_list_t old = {0};
    if (drift.count)
        dossier_get_lemmas(heir->mentor, PART_INVARIANT, heir->system, &seen, &old);
    size_t before = sieve->pool.count;
    for (size_t i = 0; i < old.count && sieve->pool.count < before + MOST_POOLED; i++)
        drift_guess(heir->system, &drift, old.items[i].term, &sieve->seen, &sieve->pool);
    vec_free(&old);
    map_free(&seen);
    vec_free(&drift);
    return sieve->pool.count > before;
}

static void sift_old_lemmas(heir_t *heir) {
    sieve_t sieve = {.heir = heir};
    pool_part(&sieve, PART_INVARIANT, INVARIANTS_POOLED);
    pool_part(&sieve, PART_FACTS, FACTS_POOLED);
    if (sieve.pool.count) {
        sieve.inductor = inductor_new(heir->assignment->prover->smt, heir->system, NULL, NULL);
        sift(&sieve, 1, REUSE_LEMMAS);
        vec_copy(&heir->broken, &sieve.pool);
        bool guessed = heir->broken.count && pool_guesses(&sieve);
        if (guessed)
            sift(&sieve, 1, REUSE_SHIFTED);
        if (depth_of(heir->mentor) > 1 && sieve.pool.count)
            sift(&sieve, depth_of(heir->mentor), guessed ? REUSE_SHIFTED : REUSE_LEMMAS);
        inductor_free(&sieve.inductor);
    }
    vec_free(&sieve.pool);
    map_free(&sieve.seen);
}

static bool has_hope(const heir_t *heir) {
    index_list_t goals = {0};
    heir_hopeful_goals(heir, &goals);
    bool some = goals.count > 0;
    vec_free(&goals);
    return some && !stop_due(&heir->task->stop);
}

void inherit_old_lemmas(heir_t *heir) {
    dossier_list_t sources = heir_sources(heir, PART_INVARIANT, INVARIANTS_POOLED);
    double cost = 0;
    for (size_t i = 0; i < sources.count; i++)
        cost = fmax(cost, sources.items[i]->cost);
    double credit = heir->own ? fmax(heir->archive->credit, 0) : heir->archive->credit;
    double seconds = LEAST_SECONDS + SHARE_OF_COST * cost + SHARE_OF_CREDIT * fmax(credit, 0);
    if (sources.count && has_hope(heir) && credit > -MOST_DEBT) {
        // The model's own proof is worth any wait, if the model has not changed.
        if (sources.items[0] != heir->own || !heir_is_unchanged(heir))
            heir->task->stop.deadline = clock_seconds() + seconds;
        try_invariant(heir, sources.items[0]);
    }
    heir->task->stop.deadline = clock_seconds() + seconds;
    if (has_hope(heir) && credit >= 0)
        sift_old_lemmas(heir);
    heir->task->stop.deadline = 0;
    vec_free(&sources);
}
