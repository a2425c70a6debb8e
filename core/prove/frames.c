#include "core/prove/frames.h"

#include "core/prove/preimage.h"
#include "core/smt/least.h"

enum { QUERIES_PER_SOLVER = 400 };

bool literal_is_bound(term_t literal) {
    return (literal->op == TERM_LE || literal->op == TERM_LT) && literal->args[1]->op == TERM_CONST;
}

static bool literal_implies(term_t strong, term_t weak) {
    if (strong == weak)
        return true;
    if (!literal_is_bound(strong) || !literal_is_bound(weak) || strong->args[0] != weak->args[0])
        return false;
    int order = value_compare(strong->args[1]->payload, weak->args[1]->payload);
    return order < 0 || (order == 0 && weak->op == TERM_LE);
}

bool cube_covers(const cube_t *wide, const cube_t *narrow) {
    for (size_t i = 0; i < wide->count; i++) {
        size_t j = 0;
        while (j < narrow->count && !literal_implies(narrow->items[j], wide->items[i]))
            j++;
        if (j == narrow->count)
            return false;
    }
    return true;
}

static terms_t *terms_of(const frames_t *frames) {
    return frames->task->system->terms;
}

static term_t clause_of(const frames_t *frames, const cube_t *cube) {
    return term_not(terms_of(frames), term_all(terms_of(frames), cube->items, cube->count));
}

// Assumed, it brings in the lemmas of this level and above; level 0 is the first step alone.
static term_t level_flag(frames_t *frames, unsigned level) {
    terms_t *terms = terms_of(frames);
    while (frames->level_flags.count <= level) {
        term_t flag = frames->level_flags.count ? term_fresh_flag(terms) : term_init(terms);
        if (frames->level_flags.count > 1)
            solver_assert(frames->solver,
                          term_implies(terms, vec_last(&frames->level_flags), flag));
        vec_push(&frames->level_flags, flag);
    }
    return frames->level_flags.items[level];
}

static void assert_lemma(frames_t *frames, const blocked_t *lemma) {
    term_t flag = level_flag(frames, lemma->level);
    solver_assert(frames->solver, term_implies(terms_of(frames), flag,
                                               term_held_before(terms_of(frames),
                                                                clause_of(frames, &lemma->cube))));
}

static void make_solver(frames_t *frames) {
    solver_free(frames->solver);
    frames->solver = solver_new(frames->smt, frames->task->system,
                                (solver_setup_t){START_ANYWHERE, frames->task->cut, NULL});
    frames->level_flags.count = frames->facts.count = frames->queries = 0;
    solver_assert(frames->solver, solver_reach(frames->solver, 0));

    for (size_t i = 0; i < frames->lemmas.count; i++)
        assert_lemma(frames, &frames->lemmas.items[i]);
}

frames_t frames_new(task_t *task, smt_t *smt, term_t goal) {
    return (frames_t){.task = task,
                      .smt = smt,
                      .goal = goal,
                      .slice = slice_of(task->system, task->cut, &goal, 1),
                      .machine = machine_new(task->system)};
}

void frames_free(frames_t *frames) {
    for (size_t i = 0; i < frames->lemmas.count; i++)
        vec_free(&frames->lemmas.items[i].cube);
    vec_free(&frames->lemmas);
    vec_free(&frames->level_flags);
    vec_free(&frames->facts);
    solver_free(frames->solver);
    machine_free(frames->machine);
    slice_free(&frames->slice);
}

void frames_refresh(frames_t *frames) {
    if (!frames->solver || frames->queries > QUERIES_PER_SOLVER + frames->lemmas.count)
        make_solver(frames);
    task_tell_facts(frames->task, &frames->slice, frames->solver, &frames->facts);
}

answer_t frames_enter(frames_t *frames, cube_t *cube, unsigned level, const stop_t *stop) {
    term_t context[] = {level_flag(frames, level - 1),
                        term_held_before(terms_of(frames), clause_of(frames, cube))};
    term_list_t fixed = {context, level > 1 ? 2 : 1, 0};
    frames->queries++;
    answer_t answer = solver_check_both(frames->solver, &fixed, cube, stop);
    if (answer == ANSWER_UNSAT)
        solver_keep_needed(frames->solver, cube);
    return answer;
}

bool frames_step_back(frames_t *frames, const cube_t *cube, bool *first, cube_t *predecessor,
                      term_list_t *choices) {
    *first = solver_holds(frames->solver, term_init(terms_of(frames)));
    if (*first)
        return true;
    trace_t *trace = solver_trace(frames->solver, 1);
    for (size_t i = 0; i < cube->count; i++)
        machine_watch(frames->machine, cube->items[i]);
    bool replayed = trace && machine_step(frames->machine, trace, 0, false);
    for (size_t i = 0; replayed && i < cube->count; i++)
        replayed = machine_value(frames->machine, cube->items[i]);
    if (replayed)
        preimage(frames->task->system, frames->task->cut, frames->machine, cube, predecessor,
                 choices);
    trace_free(trace);
    return replayed;
}

bool frames_exclude(const frames_t *frames, const cube_t *cube, unsigned level) {
    for (size_t i = 0; i < frames->lemmas.count; i++)
        if (frames->lemmas.items[i].level >= level &&
            cube_covers(&frames->lemmas.items[i].cube, cube))
            return true;
    return false;
}

void frames_block(frames_t *frames, const cube_t *cube, unsigned level) {
    blocked_t added = {.level = level};
    vec_copy(&added.cube, cube);
    size_t kept = 0;
    for (size_t i = 0; i < frames->lemmas.count; i++) {
        blocked_t *lemma = &frames->lemmas.items[i];
        if (lemma->level <= level && cube_covers(&added.cube, &lemma->cube))
            vec_free(&lemma->cube);
        else
            frames->lemmas.items[kept++] = *lemma;
    }
    frames->lemmas.count = kept;
    vec_push(&frames->lemmas, added);
    assert_lemma(frames, &added);
}

static blocked_t *next_untried(frames_t *frames, unsigned level) {
    for (size_t i = 0; i < frames->lemmas.count; i++)
        if (frames->lemmas.items[i].level == level &&
            frames->lemmas.items[i].tried != frames->round)
            return &frames->lemmas.items[i];
    return NULL;
}

answer_t frames_propagate(frames_t *frames, unsigned level, const stop_t *stop) {
    cube_t cube = {0};
    answer_t answer = ANSWER_SAT;
    for (blocked_t *lemma; answer != ANSWER_UNKNOWN && (lemma = next_untried(frames, level));) {
        cube.count = 0;
        term_list_append(&cube, &lemma->cube);
        frames->queries++;
        term_list_t fixed = {&(term_t){level_flag(frames, level)}, 1, 0};
        answer = solver_check_both(frames->solver, &fixed, &cube, stop);
        if (answer == ANSWER_SAT)
            lemma->tried = frames->round;
        if (answer == ANSWER_UNSAT) {
            solver_keep_needed(frames->solver, &cube);
            frames_block(frames, &cube, level + 1);
        }
    }
    vec_free(&cube);
    if (answer == ANSWER_UNKNOWN)
        return answer;
    for (size_t i = 0; i < frames->lemmas.count; i++)
        if (frames->lemmas.items[i].level == level)
            return ANSWER_SAT;
    return ANSWER_UNSAT;
}

void frames_lemmas_above(const frames_t *frames, unsigned level, lemma_list_t *lemmas) {
    for (size_t i = 0; i < frames->lemmas.count; i++)
        if (frames->lemmas.items[i].level > level)
            vec_push(lemmas, (lemma_t){clause_of(frames, &frames->lemmas.items[i].cube), "pdr"});
}
