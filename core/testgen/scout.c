#include "core/testgen/scout.h"

#include "core/prove/houdini.h"
#include "core/smt/least.h"
#include "core/system/machine.h"
#include "core/system/random.h"
#include "core/system/reduce.h"
#include "core/system/slice.h"

enum {
    LARGEST_PACK = 128,
    FIRST_PASSES = 2, // hard packs that a sieve may pass over, and one more for so many solved:
    SOLVED_PER_PASS = 32,
};

// A question may take this long, and so many times as long as the constraints alone. Those that
// are harder are better asked singly, by the engines.
static const double QUESTION_SECONDS = 1, QUESTION_FACTOR = 8;

struct scout {
    const plan_t *plan;
    const prover_t *prover;
    double patience;
    system_t *reduced;
    const system_t *system; // that, or else the plan's
    machine_t *filler;      // computes the inputs that it has solved for, and `steady`
    lemma_list_t steady;    // the values of Boolean memories that no run so far has contradicted
    solver_t *solver;       // of the runs from the start
    unsigned steps;
    bool gave_up;
};

// Sorts the open goals into those that can hold at one step of a solver and those that cannot.
typedef struct {
    const scout_t *scout;
    solver_t *solver;
    const stop_t *stop;
    int step;
    double seconds;
    index_list_t queue, pack, impossible;
    size_t next, size;     // in the queue, and of the next pack
    size_t solved, passed; // packs
    term_list_t asked;     // by place in the pack
} sieve_t;

static void guess_steady(scout_t *scout) {
    const system_t *system = scout->system;
    term_list_t roots = {0};
    for (size_t i = 0; i < scout->plan->goals.count; i++)
        vec_push(&roots, scout->plan->goals.items[i].term);
    slice_t slice = slice_of(system, NULL, roots.items, roots.count);
    for (size_t i = 0; i < slice.state.count; i++) {
        term_t memory = system_var(system, slice.state.items[i]);
        for (int value = 0; memory->sort == SORT_BOOL && value < 2; value++) {
            vec_push(&scout->steady, (lemma_t){term_is(system->terms, memory, value), "bound"});
            machine_watch(scout->filler, vec_last(&scout->steady).term);
        }
    }
    slice_free(&slice);
    vec_free(&roots);
}

scout_t *scout_new(const plan_t *plan, const prover_t *prover, double patience) {
    scout_t *scout = xcalloc(1, sizeof *scout);
    *scout = (scout_t){plan, prover, patience, .reduced = system_reduce(plan->system, NULL)};
    scout->system = scout->reduced ? scout->reduced : plan->system;
    scout->filler = machine_new(scout->system);
    for (uint32_t i = 0; i < plan->base->variables.count; i++)
        if (!plan->base->variables.items[i].definition)
            machine_watch(scout->filler, system_var(scout->system, i));
    guess_steady(scout);
    scout->solver = solver_new(prover->smt, scout->system, (solver_setup_t){0});
    return scout;
}

void scout_free(scout_t *scout) {
    solver_free(scout->solver);
    machine_free(scout->filler);
    vec_free(&scout->steady);
    system_free(scout->reduced);
    free(scout);
}

static bool is_open(const scout_t *scout, uint32_t goal) {
    return scout->plan->goals.items[goal].status == GOAL_UNKNOWN;
}

static term_t question(const sieve_t *sieve, uint32_t goal) {
    const plan_t *plan = sieve->scout->plan;
    return term_at(plan->system->terms, plan->goals.items[goal].term, sieve->step);
}

// Neighbours in the source tend to exclude each other, so the queue is shuffled.
static sieve_t sieve_new(const scout_t *scout, solver_t *solver, unsigned step,
                         const stop_t *stop) {
    sieve_t sieve = {scout, solver, stop, (int)step, .size = LARGEST_PACK};
    random_t random = {0};
    for (uint32_t goal = 0; goal < scout->plan->goals.count; goal++) {
        if (!is_open(scout, goal))
            continue;
        vec_push(&sieve.queue, goal);
        uint32_t *other = &sieve.queue.items[random_below(&random, sieve.queue.count)];
        vec_last(&sieve.queue) = *other;
        *other = goal;
    }
    if (!sieve.queue.count)
        return sieve;
    double started = clock_seconds();
    solver_assert(solver, solver_reach(solver, step));
    answer_t answer = solver_check(solver, NULL, 0, &STOP_AFTER(scout->patience, stop));
    if (answer != ANSWER_UNKNOWN)
        sieve.seconds = QUESTION_SECONDS + QUESTION_FACTOR * (clock_seconds() - started);
    return sieve;
}

static void sieve_free(sieve_t *sieve) {
    vec_free(&sieve->queue);
    vec_free(&sieve->pack);
    vec_free(&sieve->impossible);
    vec_free(&sieve->asked);
}

// After ANSWER_UNSAT. Of goals that exclude each other the first stays, and the others wait.
static void thin_pack(sieve_t *sieve) {
    size_t kept = 0, seen = 0;
    bool alone = true;
    term_t first = NULL;
    for (size_t i = 0; i < sieve->pack.count; i++)
        if (solver_needed(sieve->solver, sieve->asked.items[i])) {
            first = first ? first : sieve->asked.items[i];
            alone &= first == sieve->asked.items[i];
        }
    for (size_t i = 0; i < sieve->pack.count; i++) {
        uint32_t goal = sieve->pack.items[i];
        bool blamed = !first || solver_needed(sieve->solver, sieve->asked.items[i]);
        if (blamed && alone) {
            vec_push(&sieve->impossible, goal);
        } else if (blamed && seen++) {
            vec_push(&sieve->queue, goal);
        } else {
            sieve->asked.items[kept] = sieve->asked.items[i];
            sieve->pack.items[kept++] = goal;
        }
    }
    sieve->pack.count = sieve->asked.count = kept;
}

// ANSWER_SAT with a model that meets the whole pack, or ANSWER_UNSAT once the queue is empty.
static answer_t sieve_next(sieve_t *sieve) {
    sieve->pack.count = sieve->asked.count = 0;
    size_t waiting = 0;
    for (;;) {
        while (sieve->pack.count + waiting < sieve->size && sieve->next < sieve->queue.count) {
            uint32_t goal = sieve->queue.items[sieve->next++];
            if (!is_open(sieve->scout, goal))
                continue;
            vec_push(&sieve->pack, goal);
            vec_push(&sieve->asked, question(sieve, goal));
        }
        if (!sieve->pack.count && waiting) {
            waiting = 0;
            continue;
        }
        if (!sieve->pack.count)
            return ANSWER_UNSAT;
        answer_t answer = solver_check_both(sieve->solver, &sieve->asked, NULL,
                                            &STOP_AFTER(sieve->seconds, sieve->stop));
        if (answer == ANSWER_UNKNOWN && sieve->seconds > 0 && !stop_due(sieve->stop) &&
            sieve->passed++ < FIRST_PASSES + sieve->solved / SOLVED_PER_PASS) {
            sieve->pack.count = sieve->asked.count = waiting = 0;
            continue;
        }
        if (answer != ANSWER_UNSAT) {
            sieve->solved++;
            sieve->size =
                2 * sieve->pack.count < LARGEST_PACK ? 2 * sieve->pack.count : LARGEST_PACK;
            return answer;
        }
        size_t queued = sieve->queue.count;
        thin_pack(sieve);
        waiting += sieve->queue.count - queued;
    }
}

static void fill(scout_t *scout, trace_t *trace) {
    lemma_list_t *steady = &scout->steady;
    for (size_t step = 0; step < trace->length; step++) {
        machine_step(scout->filler, trace, step, step == 0);
        for (size_t i = steady->count; i-- > 0;)
            if (!machine_value(scout->filler, steady->items[i].term))
                steady->items[i] = steady->items[--steady->count];
    }
}

void scout_deepen(scout_t *scout, scout_observer_t observer) {
    if (scout->gave_up)
        return;
    sieve_t sieve = sieve_new(scout, scout->solver, scout->steps++, scout->prover->stop);
    answer_t answer;
    while ((answer = sieve_next(&sieve)) == ANSWER_SAT) {
        trace_t *trace = solver_trace(scout->solver, scout->steps);
        if (!trace)
            continue;
        fill(scout, trace);
        observer.found(observer.context, &sieve.pack, trace);
        trace_free(trace);
    }
    sieve_free(&sieve);
    scout->gave_up = answer == ANSWER_UNKNOWN;
}

static void drop_those_met(sieve_t *sieve) {
    size_t kept = 0;
    for (size_t i = sieve->next; i < sieve->queue.count; i++)
        if (!solver_holds(sieve->solver, question(sieve, sieve->queue.items[i])))
            sieve->queue.items[kept++] = sieve->queue.items[i];
    sieve->queue.count = kept;
    sieve->next = 0;
}

// Leaves in `steady` what is proved.
static void prove_steady(scout_t *scout) {
    const prover_t *prover = scout->prover;
    inductor_t inductor = inductor_new(prover->smt, scout->system, NULL, NULL);
    if (!houdini_briefly(&inductor, &scout->steady, NULL,
                         &STOP_AFTER(scout->patience, prover->stop)))
        scout->steady.count = 0;
    inductor_free(&inductor);
}

index_list_t scout_refute(scout_t *scout, proof_t *proof) {
    const prover_t *prover = scout->prover;
    const test_goal_list_t *goals = &scout->plan->goals;
    terms_t *terms = scout->system->terms;
    solver_t *solver =
        solver_new(prover->smt, scout->system, (solver_setup_t){.start = START_ANYWHERE});
    prove_steady(scout);
    solver_assert(solver, term_held_before(terms, lemmas_together(terms, &scout->steady)));
    // What it finds counts only if there is time left to check it.
    stop_t stop = stop_share(0.75, prover->stop);
    sieve_t sieve = sieve_new(scout, solver, 0, &stop);
    while (sieve_next(&sieve) == ANSWER_SAT)
        drop_those_met(&sieve);
    bitset_t *impossible = bitset_new(goals->count);
    for (size_t i = 0; i < sieve.impossible.count; i++)
        bitset_add(impossible, sieve.impossible.items[i]);
    sieve_free(&sieve);
    solver_free(solver);
    index_list_t refuted = {0};
    term_list_t met = {0};
    BITSET_EACH (goal, impossible) {
        vec_push(&refuted, goal);
        vec_push(&met, goals->items[goal].term);
    }
    term_t never = term_not(terms, term_any(terms, met.items, met.count));
    *proof = (proof_t){.k = 1};
    vec_copy(&proof->lemmas, &scout->steady);
    if (refuted.count && proof_check(prover->smt, scout->system, NULL, never, proof, NULL,
                                     prover->stop) != ANSWER_UNSAT)
        refuted.count = 0;
    vec_free(&met);
    free(impossible);
    return refuted;
}
