// Greedy set cover picks the tests. Then each, the longest first, is dropped or cut short after
// the last step at which it meets a goal that no other does.
#include "core/testgen/reduce.h"

typedef struct {
    plan_t *plan;
    meter_t *meter;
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

static candidate_t prefix_of(const reducer_t *reducer, const candidate_t *test, size_t length) {
    candidate_t prefix = {.run = run_clone(test->run)};
    run_truncate(prefix.run, length);
    meter_read(reducer->meter, prefix.run, &prefix.hits);
    for (size_t i = 0; i < test->hits.count; i++) {
        hit_t hit = test->hits.items[i];
        if (reducer->plan->goals.items[hit.goal].criterion == CRITERION_MUST && hit.step < length)
            vec_push(&prefix.hits, hit);
    }
    return prefix;
}

// The test is not counted. An observable goal may need steps after its own, so this tries longer
// and longer prefixes.
static void shorten(const reducer_t *reducer, candidate_t *test) {
    size_t gain = gain_of(reducer, &test->hits), length = 0;
    for (size_t i = 0; i < test->hits.count; i++)
        if (!reducer->met_by[test->hits.items[i].goal] && test->hits.items[i].step >= length)
            length = test->hits.items[i].step + 1;
    for (size_t least = length; length < run_length(test->run);
         length += 1 + (length - least) / 2) {
        candidate_t prefix = prefix_of(reducer, test, length);
        bool suffices = gain_of(reducer, &prefix.hits) == gain;
        candidate_free(suffices ? test : &prefix);
        if (suffices) {
            *test = prefix;
            return;
        }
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

static void trim(reducer_t *reducer) {
    candidate_list_t *chosen = &reducer->chosen;
    sort_chosen(reducer);
    for (size_t i = chosen->count; i-- > 0;) {
        candidate_t *test = &chosen->items[i];
        count_hits(reducer, &test->hits, -1);
        if (gain_of(reducer, &test->hits)) {
            shorten(reducer, test);
            count_hits(reducer, &test->hits, 1);
        } else {
            candidate_free(test);
            *test = vec_pop(chosen);
        }
    }
    sort_chosen(reducer);
}

run_list_t suite_reduce(plan_t *plan, meter_t *meter, candidate_list_t *candidates) {
    reducer_t reducer = {plan, meter, .met_by = xcalloc(plan->goals.count, sizeof(unsigned))};
    choose_greedily(&reducer, candidates);
    trim(&reducer);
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
