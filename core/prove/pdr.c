// Property-directed reachability (Bradley, VMCAI 2011; Een, Mishchenko and Brayton, FMCAD 2011).
// frames.c holds the lemmas, preimage.c finds predecessors and generalise.c widens what is blocked.
// Obligations are never moved to a later level, so a counterexample is a shortest one. Each goal
// has its own search, and the searches take turns.
#include "core/prove/engine.h"
#include "core/prove/generalise.h"

static const double FIRST_TURN_SECONDS = 0.02;

// A cube from which the obligation below it on the stack is reached in one step.
typedef struct {
    cube_t cube;
    term_list_t choices; // the Boolean inputs of that step
} obligation_t;

typedef struct {
    uint32_t goal;
    frames_t frames;
    generaliser_t generaliser;
    unsigned top;         // the goal is being shown for this many steps
    unsigned propagating; // the level whose lemmas are being moved up, or 0
    VEC(obligation_t) stack;
} search_t;

typedef struct {
    task_t *task;
    smt_t *smt;
    search_t **searches; // by goal
    bitset_t *abandoned;
    size_t current;
    double spent, turn; // on the current search, and how long it may have
} pdr_t;

static void pop_obligation(search_t *search) {
    obligation_t done = vec_pop(&search->stack);
    vec_free(&done.cube);
    vec_free(&done.choices);
}

static void search_free(search_t *search) {
    if (!search)
        return;
    while (search->stack.count)
        pop_obligation(search);
    vec_free(&search->stack);
    const advisor_t *advisor = search->frames.task->advisor;
    if (advisor)
        advisor->retire(advisor->context, &search->frames);
    frames_free(&search->frames);
    generaliser_free(&search->generaliser);
    free(search);
}

// The stack, read from its top, is a way from the first step to the failure. A bounded query along
// it gives the values.
static progress_t realise(search_t *search, const stop_t *stop) {
    task_t *task = search->frames.task;
    terms_t *terms = task->system->terms;
    size_t length = search->stack.count;
    solver_t *solver = solver_new(search->frames.smt, task->system,
                                  (solver_setup_t){START_INITIAL, task->cut, NULL});
    solver_assert(solver, solver_reach(solver, (unsigned)length - 1));
    for (size_t step = 0; step < length; step++) {
        const obligation_t *at = &search->stack.items[length - 1 - step];
        solver_assert(solver,
                      term_at(terms, term_all(terms, at->cube.items, at->cube.count), (int)step));
        solver_assert(solver, term_at(terms, term_all(terms, at->choices.items, at->choices.count),
                                      (int)step + 1));
    }
    answer_t answer = solver_check(solver, NULL, 0, stop);
    if (answer == ANSWER_SAT)
        task_falsify(task, solver_trace(solver, length), pdr_engine.name);
    solver_free(solver);
    return answer == ANSWER_UNKNOWN && stop_due(stop) ? ENGINE_WORKING : ENGINE_DONE;
}

static void learn(search_t *search, const cube_t *whole, cube_t *cube, unsigned level,
                  const stop_t *stop) {
    generalise(&search->generaliser, &search->frames, whole, cube, level, stop);
    while (level < search->top &&
           frames_enter(&search->frames, cube, level + 1, stop) == ANSWER_UNSAT)
        level++;
    frames_block(&search->frames, cube, level);
}

static progress_t discharge(search_t *search, const stop_t *stop) {
    frames_t *frames = &search->frames;
    unsigned level = search->top + 1 - (unsigned)search->stack.count;
    cube_t *cube = &vec_last(&search->stack).cube;
    generaliser_order(&search->generaliser, cube);
    const advisor_t *advisor = frames->task->advisor;
    if (advisor)
        advisor->advise(advisor->context, frames, cube, level, search->top, stop);
    bool known = frames_exclude(frames, cube, level);
    cube_t part;
    vec_copy(&part, cube);
    answer_t answer = known ? ANSWER_UNSAT : frames_enter(frames, &part, level, stop);
    if (answer == ANSWER_UNSAT && !known)
        learn(search, cube, &part, level, stop);
    vec_free(&part);
    if (answer == ANSWER_UNKNOWN)
        return stop_due(stop) ? ENGINE_WORKING : ENGINE_DONE;
    if (answer == ANSWER_UNSAT) {

        pop_obligation(search);
        return ENGINE_WORKING;
    }
    bool first;
    obligation_t earlier = {0};
    if (!frames_step_back(frames, cube, &first, &earlier.cube, &earlier.choices))
        return ENGINE_DONE;
    if (first)
        return realise(search, stop);
    vec_push(&search->stack, earlier);
    return ENGINE_WORKING;
}

static progress_t propagate(search_t *search, const stop_t *stop) {
    frames_t *frames = &search->frames;
    unsigned level = search->propagating;
    answer_t answer = frames_propagate(frames, level, stop);
    if (answer == ANSWER_UNKNOWN)
        return stop_due(stop) ? ENGINE_WORKING : ENGINE_DONE;
    if (answer == ANSWER_UNSAT) {
        lemma_list_t lemmas = {0};
        frames_lemmas_above(frames, level, &lemmas);
        task_validate(frames->task, frames->smt, &(index_list_t){&search->goal, 1, 0}, &lemmas, 1,
                      pdr_engine.name);
        vec_free(&lemmas);
        return ENGINE_DONE;
    }
    search->propagating = level < search->top ? level + 1 : 0;
    return ENGINE_WORKING;
}

static progress_t search_advance(search_t *search, const stop_t *stop) {
    frames_t *frames = &search->frames;
    frames_refresh(frames);
    if (search->propagating)
        return propagate(search, stop);
    if (!search->stack.count) {
        obligation_t failure = {0};
        vec_push(&failure.cube, term_not(frames->task->system->terms, frames->goal));
        vec_push(&search->stack, failure);
        search->top++;
    }
    progress_t progress = discharge(search, stop);
    if (!search->stack.count) {
        task_clear(frames->task, search->goal, search->top);
        search->propagating = 1;
        frames->round++;
    }
    return progress;
}

static void *pdr_start(task_t *task, smt_t *smt) {
    pdr_t *pdr = xcalloc(1, sizeof *pdr);
    *pdr = (pdr_t){task, smt, xcalloc(task->count, sizeof *pdr->searches), bitset_new(task->count),
                   .turn = FIRST_TURN_SECONDS};
    return pdr;
}

static void pdr_finish(void *state) {
    pdr_t *pdr = state;
    for (size_t i = 0; i < pdr->task->count; i++)
        search_free(pdr->searches[i]);
    free(pdr->searches);
    free(pdr->abandoned);
    free(pdr);
}

static void pass_turn(pdr_t *pdr) {
    pdr->spent = 0;
    if (++pdr->current == pdr->task->count) {
        pdr->current = 0;
        pdr->turn += pdr->turn < 1 ? pdr->turn : 0;
    }
}

static search_t *current_search(pdr_t *pdr) {
    if (pdr->spent > pdr->turn)
        pass_turn(pdr);
    for (size_t passed = 0; passed < pdr->task->count; passed++, pass_turn(pdr)) {
        search_t **search = &pdr->searches[pdr->current];
        if (bitset_has(pdr->abandoned, pdr->current) || !task_is_open(pdr->task, pdr->current)) {
            search_free(*search);
            *search = NULL;
            continue;
        }
        if (!*search) {
            *search = xcalloc(1, sizeof **search);
            (*search)->goal = (uint32_t)pdr->current;
            (*search)->frames = frames_new(pdr->task, pdr->smt, pdr->task->goals[pdr->current]);
        }
        return *search;
    }
    return NULL;
}

static progress_t pdr_advance(void *state, const stop_t *stop) {
    pdr_t *pdr = state;
    search_t *search = current_search(pdr);
    if (!search)
        return ENGINE_DONE;
    double started = clock_seconds();
    if (search_advance(search, stop) == ENGINE_DONE)
        bitset_add(pdr->abandoned, search->goal);
    pdr->spent += clock_seconds() - started;
    return ENGINE_WORKING;
}

const engine_t pdr_engine = {"pdr", pdr_start, pdr_advance, pdr_finish};
