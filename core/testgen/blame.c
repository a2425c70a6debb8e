// One question to a solver of the whole model gives the elements behind a group of goals, and each
// goal's own are then found in a solver of those few alone. Making them minimal costs far more: an
// element stays if a short run meets the goal without it, and goes if the proof stands without it.
#include "core/testgen/blame.h"

#include "core/prove/inductor.h"
#include "core/system/thread.h"

enum { GROUP = 32, WITNESS_STEPS = 4, SIZE_CLASS = 16 };

static const double GOAL_SECONDS = 2;

typedef struct blamer blamer_t;

// Work on a list, a group at a time.
typedef struct {
    void (*treat)(blamer_t *blamer, refutation_t *group, size_t count);
    refutation_t *items;
    size_t count;
    atomic_size_t next; // the first that no thread has taken
} chore_t;

// One thread's.
struct blamer {
    prover_t prover;
    chore_t *chore;
    bitset_t *all;
    inductor_t whole, part;
    uint8_t *steps; // by element: where a run last met a goal without it
    pthread_t thread;
    bool started;
};

static bitset_t *all_but(const bitset_t *elements) {
    bitset_t *others = bitset_new(elements->size);
    bitset_fill(others);
    bitset_subtract(others, elements);
    return others;
}

// Narrows the elements and lemmas to those that the proof uses, if it stands on them.
static bool narrow(inductor_t *inductor, bool brief, term_t never, proof_t *proof,
                   bitset_t *elements, const stop_t *stop) {
    if (brief && proof->k != 1)
        return false;
    bitset_t *used = bitset_new(elements->size);
    inductor_switch_on(inductor, elements);
    proof->brief = brief;
    bool stands = inductor_check(inductor, never, proof, used, stop) == ANSWER_UNSAT;
    if (stands)
        bitset_assign(elements, used);
    free(used);
    return stands;
}

static bool narrow_somehow(inductor_t *inductor, term_t never, proof_t *proof, bitset_t *elements,
                           const stop_t *stop) {
    return narrow(inductor, true, never, proof, elements, stop) ||
           narrow(inductor, false, never, proof, elements, stop);
}

static void open_part(blamer_t *blamer, const bitset_t *elements) {
    bitset_t *others = all_but(elements);
    blamer->part = inductor_new(blamer->prover.smt, blamer->prover.system, others, elements);
    free(others);
}

// ---- Finding conflicts

static proof_t joint_proof(const refutation_t *group, size_t count) {
    proof_t joint = {0};
    map_t seen = {0};
    for (const refutation_t *member = group; member < group + count; member++) {
        joint.k = member->proof.k > joint.k ? member->proof.k : joint.k;
        for (size_t i = 0; i < member->proof.lemmas.count; i++) {
            lemma_t lemma = member->proof.lemmas.items[i];
            if (!map_get(&seen, lemma.term->id))
                vec_push(&joint.lemmas, lemma);
            map_put(&seen, lemma.term->id, true);
        }
    }
    map_free(&seen);
    return joint;
}

// The others' claims are offered as lemmas only where a goal needs them, as a solver uses whatever
// it is offered.
static void find_own(blamer_t *blamer, refutation_t *member, const term_list_t *nevers) {
    stop_t stop = STOP_AFTER(GOAL_SECONDS, blamer->prover.stop);
    bitset_t *elements = member->goal->conflict.elements;
    if (narrow_somehow(&blamer->part, member->never, &member->proof, elements, &stop))
        return;
    for (size_t i = 0; i < nevers->count; i++)
        vec_push(&member->proof.lemmas, (lemma_t){nevers->items[i], "property"});
    narrow_somehow(&blamer->part, member->never, &member->proof, elements, &stop);
}

static void find_conflicts(blamer_t *blamer, refutation_t *group, size_t count) {
    const prover_t *prover = &blamer->prover;
    term_list_t nevers = {0};
    for (size_t i = 0; i < count; i++)
        vec_push(&nevers, group[i].never);
    term_t never = term_all(prover->system->terms, nevers.items, count);
    proof_t joint = joint_proof(group, count);
    bitset_t *elements = bitset_clone(blamer->all);
    bool stands = narrow_somehow(&blamer->whole, never, &joint, elements, prover->stop);
    open_part(blamer, elements);
    for (refutation_t *member = group; stands && member < group + count; member++) {
        member->goal->conflict.elements = bitset_clone(elements);
        proof_free(&member->proof);
        member->proof = proof_clone(&joint);
        if (!stop_due(prover->stop))
            find_own(blamer, member, &nevers);
        member->size = bitset_count(member->goal->conflict.elements);
        member->goal->conflict.minimal = member->size == 0;
    }
    inductor_free(&blamer->part);
    proof_free(&joint);
    vec_free(&nevers);
    free(elements);
}

// ---- Making them minimal

static bool is_met(inductor_t *inductor, const refutation_t *refutation, unsigned step,
                   const stop_t *stop) {
    inductor_switch_on(inductor, refutation->goal->conflict.elements);
    return inductor_refute(inductor, START_INITIAL, NULL, refutation->never, step, stop) ==
           ANSWER_SAT;
}

// False if the element must stay in the conflict, or may have to.
static bool drop(blamer_t *blamer, refutation_t *refutation, uint32_t element, const stop_t *stop) {
    conflict_t *conflict = &refutation->goal->conflict;
    inductor_t *part = &blamer->part;
    unsigned likeliest = blamer->steps[element];
    if (is_met(part, refutation, likeliest, stop))
        return false;
    if (narrow(part, true, refutation->never, &refutation->proof, conflict->elements, stop))
        return true;
    for (unsigned step = 0; step < WITNESS_STEPS; step++)
        if (step != likeliest && is_met(part, refutation, step, stop)) {
            blamer->steps[element] = (uint8_t)step;
            return false;
        }
    bool stands =
        narrow(part, false, refutation->never, &refutation->proof, conflict->elements, stop);
    conflict->minimal &= stands;
    return stands;
}

static void shrink_conflicts(blamer_t *blamer, refutation_t *group, size_t count) {
    bitset_t *elements = bitset_new(blamer->all->size);
    for (size_t i = 0; i < count; i++)
        bitset_unite(elements, group[i].goal->conflict.elements);
    open_part(blamer, elements);
    for (size_t i = 0; i < count && !stop_due(blamer->prover.stop); i++) {
        stop_t stop = STOP_AFTER(GOAL_SECONDS, blamer->prover.stop);
        conflict_t *conflict = &group[i].goal->conflict;
        conflict->minimal = true;
        BITSET_EACH (element, conflict->elements) {
            bitset_remove(conflict->elements, element);
            if (!drop(blamer, &group[i], element, &stop))
                bitset_add(conflict->elements, element);
        }
    }
    inductor_free(&blamer->part);
    free(elements);
}

// Sets the engines on the conflicts that short runs and the old proof have left in doubt.
static void shrink_thoroughly(const prover_t *prover, refutation_list_t *refutations) {
    for (size_t i = 0; i < refutations->count && !stop_due(prover->stop); i++) {
        const refutation_t *refutation = &refutations->items[i];
        conflict_t *conflict = &refutation->goal->conflict;
        if (conflict->minimal)
            continue;
        bitset_t *others = all_but(conflict->elements);
        system_t *part = system_clone(prover->system);
        system_cut(part, others);
        prover_t own = {part, prover->smt, store_new(), prover->stop, .jobs = 1};
        conflict_t found = conflict_of(&own, refutation->never, &refutation->proof, GOAL_SECONDS);
        free(found.minimal ? conflict->elements : found.elements);
        if (found.minimal)
            *conflict = found;
        store_free(own.store);
        system_free(part);
        free(others);
    }
}

// ---- Sharing the work

static void work(blamer_t *blamer) {
    const prover_t *prover = &blamer->prover;
    chore_t *chore = blamer->chore;
    blamer->all = system_choose_elements(prover->system, ELEMENTS_ALL);
    blamer->whole = inductor_new(prover->smt, prover->system, NULL, blamer->all);
    blamer->steps = xcalloc(prover->system->elements.count, 1);
    for (size_t first;
         (first = atomic_fetch_add(&chore->next, GROUP)) < chore->count && !stop_due(prover->stop);)
        chore->treat(blamer, chore->items + first,
                     chore->count - first < GROUP ? chore->count - first : GROUP);
    inductor_free(&blamer->whole);
    free(blamer->steps);
    free(blamer->all);
}

static void *work_apart(void *argument) {
    blamer_t *blamer = argument;
    blamer->prover.smt = smt_borrow();
    work(blamer);
    smt_give_back(blamer->prover.smt);
    return NULL;
}

static void share(const prover_t *prover, chore_t *chore) {
    size_t worthwhile = chore->count / GROUP / 2 + 1, threads = thread_count(prover->jobs);
    threads = threads < worthwhile ? threads : worthwhile;
    blamer_t *blamers = xcalloc(threads, sizeof *blamers);
    for (size_t i = 0; i < threads; i++) {
        blamers[i] = (blamer_t){*prover, .chore = chore};
        if (i > 0)
            blamers[i].started =
                thread_start(&blamers[i].thread, THREAD_DEEP_STACK, work_apart, &blamers[i]);
    }
    work(blamers);
    for (size_t i = 0; i < threads; i++)
        if (blamers[i].started)
            pthread_join(blamers[i].thread, NULL);
    free(blamers);
}

// Small conflicts first, as they are the cheapest and the likeliest to be read. Those of like size
// stay in the order of the source.
static int by_size(const void *left, const void *right) {
    const refutation_t *a = left, *b = right;
    if (a->size / SIZE_CLASS != b->size / SIZE_CLASS)
        return a->size < b->size ? -1 : 1;
    return (a->goal > b->goal) - (a->goal < b->goal);
}

void blame(const prover_t *prover, refutation_list_t *refutations, double patience) {
    share(prover, &(chore_t){find_conflicts, refutations->items, .count = refutations->count});
    refutation_list_t found = {0};
    for (size_t i = 0; i < refutations->count; i++)
        if (refutations->items[i].size)
            vec_push(&found, refutations->items[i]);
        else
            proof_free(&refutations->items[i].proof);
    vec_free(refutations);
    if (!found.count)
        return;
    qsort(found.items, found.count, sizeof *found.items, by_size);
    stop_t stop = STOP_AFTER(patience, prover->stop);
    prover_t timed = *prover;
    timed.stop = &stop;
    share(&timed, &(chore_t){shrink_conflicts, found.items, .count = found.count});
    shrink_thoroughly(&timed, &found);
    for (size_t i = 0; i < found.count; i++)
        proof_free(&found.items[i].proof);
    vec_free(&found);
}
