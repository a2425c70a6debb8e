// Greedy set cover picks the tests. Then each, the longest first, loses the steps that it can do
// without: those that no goal needs, or only goals that another test meets too.
#include "core/testgen/reduce.h"

// Steps times variables and goals, in all the trials that leave out steps.
enum { THINNING_EFFORT = 30000000 };

typedef struct {
    plan_t *plan;
    meter_t *meter;
    const stop_t *stop;
    candidate_list_t chosen;
    unsigned *met_by; // how many of them meet each goal
} reducer_t;

static void count_hits(reducer_t *reducer, const hit_list_t *hits, int change) {
    for (size_t i = 0; i < hits->count; i++)
        reducer->met_by[hits->items[i].goal] += change;
}

// How many of the goals no test that is counted meets.
static size_t gain_of(const reducer_t *reducer, const hit_list_t *hits) {
    size_t gain = 0;
    for (size_t i = 0; i < hits->count; i++)
        gain += !reducer->met_by[hits->items[i].goal];
    return gain;
}

static void candidate_free(candidate_t *candidate) {
    run_free(candidate->run);
    vec_free(&candidate->hits);
}

static void choose_greedily(reducer_t *reducer, candidate_list_t *candidates) {
    // Gains only fall, so an old one that is no better than the best need not be counted again.
    size_t *gains = xcalloc(candidates->count, sizeof *gains);
    for (size_t i = 0; i < candidates->count; i++)
        gains[i] = SIZE_MAX;
    for (;;) {
        size_t best = 0, most = 0;
        for (size_t i = 0; i < candidates->count; i++) {
            if (gains[i] > most)
                gains[i] = gain_of(reducer, &candidates->items[i].hits);
            if (gains[i] > most)
                most = gains[best = i];
        }
        if (!most)
            break;
        vec_push(&reducer->chosen, candidates->items[best]);
        count_hits(reducer, &candidates->items[best].hits, 1);
        candidates->items[best] = (candidate_t){0};
    }
    for (size_t i = 0; i < candidates->count; i++)
        if (candidates->items[i].run)
            candidate_free(&candidates->items[i]);
    vec_free(candidates);
    free(gains);
}

// The test without its steps [from, to). It meets nothing if it breaks a constraint.
static candidate_t without(const reducer_t *reducer, const candidate_t *test, size_t from,
                           size_t to) {
    candidate_t rest = {.run = run_clone(test->run)};
    run_truncate(rest.run, from);
    for (size_t step = to; step < run_length(test->run); step++)
        run_append(rest.run, run_given_at(test->run, step));
    if (run_broken_step(rest.run, NULL) != NONE)
        return rest;
    meter_read(reducer->meter, rest.run, &rest.hits);
    for (size_t i = 0; i < test->hits.count; i++) {
        hit_t hit = test->hits.items[i];
        if (reducer->plan->goals.items[hit.goal].criterion == CRITERION_MUST && hit.step < from)
            vec_push(&rest.hits, hit);
    }
    return rest;
}

// Leaves out the steps unless that loses a goal. The test is not counted.
static bool try_without(reducer_t *reducer, candidate_t *test, size_t from, size_t to) {
    candidate_t rest = without(reducer, test, from, to);
    count_hits(reducer, &rest.hits, 1);
    bool suffices = gain_of(reducer, &test->hits) == 0;
    count_hits(reducer, &rest.hits, -1);
    candidate_free(suffices ? test : &rest);
    if (suffices)
        *test = rest;
    return suffices;
}

// An observable goal may need steps after its own, so this tries longer and longer prefixes.
static void cut_short(reducer_t *reducer, candidate_t *test) {
    size_t least = 0, whole = run_length(test->run);
    for (size_t i = 0; i < test->hits.count; i++)
        if (!reducer->met_by[test->hits.items[i].goal] && test->hits.items[i].step >= least)
            least = test->hits.items[i].step + 1;
    for (size_t length = least; length < whole && !try_without(reducer, test, length, whole);)
        length += 1 + (length - least) / 2;
}

// Random runs are mostly idle steps. This tries ever smaller pieces, as delta debugging does.
static void thin(reducer_t *reducer, candidate_t *test, size_t effort) {
    for (size_t piece = run_length(test->run) / 2; piece > 0; piece /= 2)
        for (size_t from = 0; from + piece < run_length(test->run);) {
            size_t cost = run_length(test->run) *
                          (reducer->plan->system->variables.count + reducer->plan->goals.count);
            if (cost > effort || stop_due(reducer->stop))
                return;
            effort -= cost;
            if (!try_without(reducer, test, from, from + piece))
                from += piece;
        }
}

static int by_length(const void *a, const void *b) {
    size_t left = run_length(((const candidate_t *)a)->run);
    size_t right = run_length(((const candidate_t *)b)->run);
    return (left > right) - (left < right);
}

static void sort_chosen(reducer_t *reducer) {
    if (reducer->chosen.count)
        qsort(reducer->chosen.items, reducer->chosen.count, sizeof(candidate_t), by_length);
}

static void trim(reducer_t *reducer, bool shortens) {
    candidate_list_t *chosen = &reducer->chosen;
    sort_chosen(reducer);
    for (size_t i = chosen->count; i-- > 0;) {
        candidate_t *test = &chosen->items[i];
        count_hits(reducer, &test->hits, -1);
        if (gain_of(reducer, &test->hits)) {
            if (shortens) {
                cut_short(reducer, test);
                thin(reducer, test, THINNING_EFFORT / chosen->count);
            }
            count_hits(reducer, &test->hits, 1);
        } else {
            candidate_free(test);
            *test = vec_pop(chosen);
        }
    }
    sort_chosen(reducer);
}

run_list_t suite_reduce(plan_t *plan, meter_t *meter, candidate_list_t *candidates,
                        const stop_t *stop) {
    reducer_t reducer = {plan, meter, stop, .met_by = xcalloc(plan->goals.count, sizeof(unsigned))};
    choose_greedily(&reducer, candidates);
    trim(&reducer, true);
    trim(&reducer, false); // a thinned test may have come to meet another's goals
    for (size_t i = 0; i < plan->goals.count; i++)
        if (plan->goals.items[i].status == GOAL_COVERED)
            plan->goals.items[i].status = GOAL_UNKNOWN;
    run_list_t tests = {0};
    for (uint32_t i = 0; i < reducer.chosen.count; i++) {
        hit_list_t *hits = &reducer.chosen.items[i].hits;
        for (size_t j = 0; j < hits->count; j++)
            test_goal_cover(&plan->goals.items[hits->items[j].goal], i, hits->items[j].step);
        vec_push(&tests, reducer.chosen.items[i].run);
        vec_free(hits);
    }
    vec_free(&reducer.chosen);
    free(reducer.met_by);
    return tests;
}
