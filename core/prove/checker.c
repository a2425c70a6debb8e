// Each conjunct after the goal excludes one cube of states from which a step breaks an earlier
// conjunct. The cubes are exact given Q, so a conjunct of round r that fails at the first step
// means a counterexample of r + 1 steps, and none shorter.
#include "core/prove/checker.h"

#include "core/prove/literals.h"
#include "core/smt/least.h"

checker_t *checker_new(task_t *task, smt_t *smt, uint32_t goal) {
    checker_t *checker = xcalloc(1, sizeof *checker);
    *checker = (checker_t){.task = task, .smt = smt, .goal = goal, .failing = NONE};
    checker->base = solver_new(smt, task->system, (solver_setup_t){START_INITIAL, task->cut, NULL});
    checker->step =
        solver_new(smt, task->system, (solver_setup_t){START_ANYWHERE, task->cut, NULL});
    vec_push(&checker->conjuncts, task->goals[goal]);
    solver_assert(checker->step, task->goals[goal]);
    solver_assert(checker->step, solver_reach(checker->step, 0));
    return checker;
}

void checker_free(checker_t *checker) {
    if (!checker)
        return;
    solver_free(checker->base);
    solver_free(checker->step);
    vec_free(&checker->conjuncts);
    vec_free(&checker->lemmas);
    vec_free(&checker->found);
    free(checker);
}

static void take_facts(checker_t *checker) {
    terms_t *terms = checker->task->system->terms;
    lemma_list_t facts = {0};
    store_facts(checker->task->store, checker->facts_taken, &facts);
    checker->facts_taken += facts.count;
    for (size_t i = 0; i < facts.count; i++) {
        term_t fact = facts.items[i].term;
        if (fact == checker->conjuncts.items[0])
            continue;
        vec_push(&checker->lemmas, facts.items[i]);
        solver_assert(checker->step, fact);
        solver_assert(checker->step,
                      term_implies(terms, solver_reach(checker->step, 1), term_at(terms, fact, 1)));
    }
    vec_free(&facts);
}

static term_t newest_together(const checker_t *checker) {
    return term_all(checker->task->system->terms, checker->conjuncts.items + checker->newest,
                    checker->conjuncts.count - checker->newest);
}

static void give_up(checker_t *checker, const stop_t *stop) {
    if (!stop_due(stop))
        checker->status = CHECKER_GAVE_UP;
}

// Asks whether a run from the start can make the claim false at the step.
static answer_t break_at(checker_t *checker, term_t claim, unsigned step, const stop_t *stop) {
    terms_t *terms = checker->task->system->terms;
    term_t query[] = {solver_reach(checker->base, step),
                      term_not(terms, term_at(terms, claim, (int)step))};
    return solver_check(checker->base, query, COUNT(query), stop);
}

static void find_counterexample(checker_t *checker, const stop_t *stop) {
    task_t *task = checker->task;
    checker->failing = (uint32_t)checker->newest;
    while (checker->failing + 1 < checker->conjuncts.count &&
           solver_holds(checker->base, checker->conjuncts.items[checker->failing]))
        checker->failing++;
    if (break_at(checker, checker->conjuncts.items[0], checker->round, stop) == ANSWER_SAT)
        task_falsify(task, solver_trace(checker->base, checker->round + 1), checker_engine.name);
    if (task_is_open(task, checker->goal))
        give_up(checker, stop);
    else
        checker->status = CHECKER_FAILS;
}

bool checker_start_round(checker_t *checker, const stop_t *stop) {
    take_facts(checker);
    answer_t answer = break_at(checker, newest_together(checker), 0, stop);
    if (answer == ANSWER_UNSAT)
        task_clear(checker->task, checker->goal, checker->round + 1);
    else if (answer == ANSWER_SAT)
        find_counterexample(checker, stop);
    else
        give_up(checker, stop);
    return answer == ANSWER_UNSAT;
}

// Keeps of the cube's literals only those that the rest, with Q, do not imply.
static void shorten(checker_t *checker, term_list_t *cube, const stop_t *stop) {
    terms_t *terms = checker->task->system->terms;
    vec_push(&checker->found, term_not(terms, term_all(terms, cube->items, cube->count)));
    solver_least(checker->step, &checker->found, cube, stop);
    checker->found.count--;
}

// Excludes the states like that of the solver's model. False if that makes no progress.
static bool exclude_model(checker_t *checker, const stop_t *stop) {
    const task_t *task = checker->task;
    terms_t *terms = task->system->terms;
    term_list_t cube = {0};
    bool made = cube_before(checker->step, task, term_not(terms, newest_together(checker)), &cube);
    if (made) {
        shorten(checker, &cube, stop);
        cube_tidy(task->system, &cube);
        term_t clause = term_not(terms, term_all(terms, cube.items, cube.count));
        made = !term_list_has(&checker->found, clause);
        if (made)
            vec_push(&checker->found, clause);
    }
    vec_free(&cube);
    return made;
}

// A later clause often covers earlier ones.
static void drop_implied(checker_t *checker, const stop_t *stop) {
    terms_t *terms = checker->task->system->terms;
    term_list_t *found = &checker->found, negated = {0};
    vec_push(&negated, term_not(terms, term_all(terms, found->items, found->count)));
    solver_least(checker->step, &negated, found, stop);
    vec_free(&negated);
}

static void validate(checker_t *checker) {
    task_t *task = checker->task;
    lemma_list_t lemmas = {0};
    index_list_t goals = {0};
    vec_push(&goals, checker->goal);
    for (size_t i = 1; i < checker->conjuncts.count; i++)
        vec_push(&lemmas, (lemma_t){checker->conjuncts.items[i], "precondition"});
    if (task_validate(task, checker->smt, &goals, &lemmas, 1, checker_engine.name))
        checker->status = CHECKER_INDUCTIVE;
    else
        give_up(checker, &task->stop);
    vec_free(&lemmas);
    vec_free(&goals);
}

static void end_round(checker_t *checker, const stop_t *stop) {
    drop_implied(checker, stop);
    checker->newest = checker->conjuncts.count;
    for (size_t i = 0; i < checker->found.count; i++) {
        vec_push(&checker->conjuncts, checker->found.items[i]);
        solver_assert(checker->step, checker->found.items[i]);
    }
    checker->found.count = 0;
    checker->round++;
}

void checker_strengthen(checker_t *checker, const stop_t *stop) {
    terms_t *terms = checker->task->system->terms;
    // The second step is only assumed: a state that has none is still a state.
    term_t broken[] = {solver_reach(checker->step, 1),
                       term_not(terms, term_at(terms, newest_together(checker), 1))};
    const term_list_t query = {.items = broken, .count = COUNT(broken)};
    answer_t answer;
    while ((answer = solver_check_both(checker->step, &checker->found, &query, stop)) ==
           ANSWER_SAT) {
        if (checker->conjuncts.count + checker->found.count >= CHECKER_MAX_CONJUNCTS) {
            checker->status = CHECKER_TOO_LARGE;
            return;
        }
        if (!exclude_model(checker, stop))
            break;
    }
    if (answer != ANSWER_UNSAT)
        give_up(checker, stop);
    else if (checker->found.count)
        end_round(checker, stop);
    else
        validate(checker);
}

// ---- As an engine: the open goals take turns, a round each.

typedef struct {
    task_t *task;
    smt_t *smt;
    checker_t **checkers; // by goal; null until its first turn
    size_t turn;
} checkers_t;

static void *checkers_start(task_t *task, smt_t *smt) {
    checkers_t *all = xcalloc(1, sizeof *all);
    *all = (checkers_t){task, smt, xcalloc(task->count, sizeof *all->checkers), 0};
    return all;
}

static progress_t checkers_advance(void *state, const stop_t *stop) {
    checkers_t *all = state;
    for (size_t tried = 0; tried < all->task->count; tried++) {
        uint32_t goal = (uint32_t)(all->turn++ % all->task->count);
        checker_t **checker = &all->checkers[goal];
        if (!task_is_open(all->task, goal) || (*checker && (*checker)->status != CHECKER_WORKING))
            continue;
        if (!*checker)
            *checker = checker_new(all->task, all->smt, goal);
        if (checker_start_round(*checker, stop))
            checker_strengthen(*checker, stop);
        return ENGINE_WORKING;
    }
    return ENGINE_DONE;
}

static void checkers_finish(void *state) {
    checkers_t *all = state;
    for (size_t i = 0; i < all->task->count; i++)
        checker_free(all->checkers[i]);
    free(all->checkers);
    free(all);
}

const engine_t checker_engine = {"checker", checkers_start, checkers_advance, checkers_finish};
