#include "core/prove/task.h"

#include "core/system/reduce.h"

task_t *task_new(const prover_t *prover, const bitset_t *cut, const term_t *goals, size_t count,
                 const prove_observer_t *observer, result_t *results) {
    task_t *task = xcalloc(1, sizeof *task);
    task->written = prover->system;
    if (prover->elements && prover->elements->size == prover->system->elements.count)
        task->elements = prover->elements;
    task->reduced = cut ? NULL : system_reduce(prover->system, NULL);
    task->system = task->reduced ? task->reduced : task->written;
    task->cut = cut;
    task->goals = goals;
    task->count = task->open = count;
    task->store = prover->store;
    task->advisor = cut ? NULL : prover->advisor;
    task->slice = slice_of(task->system, cut, goals, count);
    task->stop.parent = prover->stop;
    task->stop.requested = count == 0;
    pthread_mutex_init(&task->lock, NULL);
    task->results = results;
    task->observer = observer;
    task->started = clock_seconds();
    for (size_t i = 0; i < count; i++)
        results[i] = (result_t){0};
    return task;
}

void task_free(task_t *task) {
    slice_free(&task->slice);
    machine_free(task->machine);
    machine_free(task->filler);
    system_free(task->reduced);
    pthread_mutex_destroy(&task->lock);
    free(task);
}

void result_free(result_t *result) {
    proof_free(&result->proof);
    trace_free(result->trace);
    result->trace = NULL;
}

bool task_is_open(task_t *task, size_t goal) {
    pthread_mutex_lock(&task->lock);
    bool open = task->results[goal].verdict == VERDICT_UNKNOWN;
    pthread_mutex_unlock(&task->lock);
    return open;
}

void task_open_goals(task_t *task, index_list_t *goals) {
    goals->count = 0;
    pthread_mutex_lock(&task->lock);
    for (uint32_t i = 0; i < task->count; i++)
        if (task->results[i].verdict == VERDICT_UNKNOWN)
            vec_push(goals, i);
    pthread_mutex_unlock(&task->lock);
}

unsigned task_cleared(task_t *task, size_t goal) {
    pthread_mutex_lock(&task->lock);
    unsigned cleared = task->results[goal].cleared;
    pthread_mutex_unlock(&task->lock);
    return cleared;
}

void task_tell_facts(task_t *task, const slice_t *slice, solver_t *solver, lemma_list_t *told) {
    size_t known = told->count;
    store_facts(task->store, known, told);
    for (size_t i = known; i < told->count; i++)
        if (slice_covers(slice, told->items[i].term))
            solver_assert(solver, term_held_before(task->system->terms, told->items[i].term));
}

static void announce(task_t *task, size_t goal) {
    task->results[goal].seconds = clock_seconds() - task->started;
    if (task->observer && task->observer->changed)
        task->observer->changed(task->observer->context, goal, &task->results[goal]);
}

static void settle(task_t *task, size_t goal, verdict_t verdict, const char *engine) {
    task->results[goal].verdict = verdict;
    task->results[goal].engine = engine;
    announce(task, goal);
    if (--task->open == 0)
        task->stop.requested = true;
}

void task_clear(task_t *task, size_t goal, unsigned steps) {
    pthread_mutex_lock(&task->lock);
    result_t *result = &task->results[goal];
    if (result->verdict == VERDICT_UNKNOWN && steps > result->cleared) {
        result->cleared = steps;
        announce(task, goal);
    }
    pthread_mutex_unlock(&task->lock);
}

// Falsifies the open goals that are false at the step that the machine has just computed.
static size_t falsify_at(task_t *task, const trace_t *trace, size_t step, const char *engine) {
    size_t falsified = 0;
    for (size_t i = 0; i < task->count; i++) {
        result_t *result = &task->results[i];
        if (result->verdict != VERDICT_UNKNOWN || (result->cleared != step && !task->tentative) ||
            machine_value(task->machine, task->goals[i]))
            continue;
        result->trace = trace_clone(trace);
        trace_resize(result->trace, task->system, step + 1);
        if (!falsified++ && !task->cut)
            store_add_trace(task->store, trace_clone(result->trace));
        settle(task, i, VERDICT_FALSIFIED, engine);
    }
    return falsified;
}

size_t task_falsify(task_t *task, trace_t *trace, const char *engine) {
    if (!trace)
        return 0;
    free(trace->cut);
    trace->cut = task->cut ? bitset_clone(task->cut) : NULL;
    pthread_mutex_lock(&task->lock);
    if (!task->machine) {
        task->machine = machine_new_whole(task->written);
        task->filler = task->reduced ? machine_new_whole(task->reduced) : NULL;
        for (size_t i = 0; i < task->count; i++)
            machine_watch(task->machine, task->goals[i]);
    }
    size_t falsified = 0;
    bool sound = trace_well_typed(task->written, trace, -1);
    for (size_t step = 0; sound && step < trace->length; step++) {
        if (task->filler)
            machine_step(task->filler, trace, step, step == 0);
        sound = machine_step(task->machine, trace, step, step == 0) &&
                trace_well_typed(task->written, trace, (long)step);
        if (sound)
            falsified += falsify_at(task, trace, step, engine);
    }
    pthread_mutex_unlock(&task->lock);
    trace_free(trace);
    return falsified;
}

// The proof of one of several goals that were proved as one: the others become its lemmas.
static proof_t share_of(const proof_t *joint, const lemma_list_t *claims, term_t goal) {
    proof_t proof = proof_clone(joint);
    for (size_t i = 0; i < claims->count; i++)
        if (claims->items[i].term != goal)
            vec_push(&proof.lemmas, claims->items[i]);
    return proof;
}

// A joint proof's elements would say little about each of its goals.
static bool recheck(task_t *task, smt_t *smt, term_t claim, bool alone, proof_t *proof) {
    if (!alone || !task->elements)
        return proof_check(smt, task->system, task->cut, claim, proof, NULL, &task->stop) ==
               ANSWER_UNSAT;
    system_t *reduced = task->reduced ? system_reduce(task->written, task->elements) : NULL;
    const system_t *system = reduced ? reduced : task->written;
    slice_t slice = slice_of(system, task->cut, &claim, 1);
    bitset_t *used = bitset_clone(task->elements);
    bitset_intersect(used, slice.elements);
    bool stands =
        proof_check(smt, system, task->cut, claim, proof, used, &task->stop) == ANSWER_UNSAT;
    // Lemmas about other goals may rest on elements that had no switch.
    if (stands && slice_covers(&slice, lemmas_together(system->terms, &proof->lemmas)))
        proof->unused = bitset_minus(task->elements, used);
    free(used);
    slice_free(&slice);
    system_free(reduced);
    return stands;
}

bool task_validate(task_t *task, smt_t *smt, const index_list_t *goals, const lemma_list_t *lemmas,
                   unsigned k, const char *engine) {
    lemma_list_t claims = {0};
    for (size_t i = 0; i < goals->count; i++)
        vec_push(&claims, (lemma_t){task->goals[goals->items[i]], "property"});
    term_t claim = lemmas_together(task->system->terms, &claims);
    proof_t proof = {0};
    unsigned facts_k = store_facts(task->store, 0, &proof.lemmas);
    for (size_t i = 0; lemmas && i < lemmas->count; i++)
        if (!lemmas_have(&proof.lemmas, lemmas->items[i].term) &&
            !lemmas_have(&claims, lemmas->items[i].term))
            vec_push(&proof.lemmas, lemmas->items[i]);
    proof.k = k > facts_k ? k : facts_k;
    bool valid = task->tentative || recheck(task, smt, claim, goals->count == 1, &proof);
    if (valid) {
        proof_t whole = share_of(&proof, &claims, NULL);
        store_add_facts(task->store, whole.lemmas.items, whole.lemmas.count, proof.k);
        proof_free(&whole);
        pthread_mutex_lock(&task->lock);
        for (size_t i = 0; i < goals->count; i++) {
            size_t goal = goals->items[i];
            if (task->results[goal].verdict != VERDICT_UNKNOWN)
                continue;
            task->results[goal].proof = share_of(&proof, &claims, task->goals[goal]);
            settle(task, goal, VERDICT_VALID, engine);
        }
        pthread_mutex_unlock(&task->lock);
    }
    proof_free(&proof);
    vec_free(&claims);
    return valid;
}
