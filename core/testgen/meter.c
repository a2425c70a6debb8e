#include "core/testgen/meter.h"

#include <string.h>

#include "core/system/slice.h"

// Goals that are read in one pass over a run.
typedef struct {
    machine_t *machine;
    index_list_t goals, slots;
} pass_t;

struct meter {
    const plan_t *plan;
    pass_t forward, backward; // promises are about the next step, so they are read from the end
    index_list_t evidence;    // slots, by promise
    trace_t *blank;           // one step, with default values
    uint32_t *first;          // by goal
};

meter_t *meter_new(const plan_t *plan) {
    meter_t *meter = xcalloc(1, sizeof *meter);
    meter->plan = plan;
    meter->forward.machine = machine_new(plan->system);
    meter->backward.machine = machine_new(plan->system);
    for (uint32_t i = 0; i < plan->goals.count; i++) {
        const test_goal_t *goal = &plan->goals.items[i];
        if (goal->criterion == CRITERION_MUST)
            continue;
        pass_t *pass = goal->criterion == CRITERION_OMCDC ? &meter->backward : &meter->forward;
        vec_push(&pass->goals, i);
        vec_push(&pass->slots, machine_watch(pass->machine, goal->term));
    }
    for (size_t i = 0; i < plan->promises.count; i++)
        vec_push(&meter->evidence,
                 machine_watch(meter->backward.machine, plan->promises.items[i].evidence));
    meter->blank = trace_new(plan->system, 1);
    meter->first = xcalloc(plan->goals.count, sizeof *meter->first);
    return meter;
}

static void pass_free(pass_t *pass) {
    machine_free(pass->machine);
    vec_free(&pass->goals);
    vec_free(&pass->slots);
}

void meter_free(meter_t *meter) {
    pass_free(&meter->forward);
    pass_free(&meter->backward);
    vec_free(&meter->evidence);
    trace_free(meter->blank);
    free(meter->first);
    free(meter);
}

static size_t admitted_length(const run_t *run) {
    uint32_t broken = run_broken_step(run, NULL);
    return broken == NONE ? run_length(run) : broken;
}

// A window holds two steps of the extended system.
static trace_t *new_window(const meter_t *meter, const run_t *run) {
    trace_t *window = trace_clone(meter->blank);
    const trace_t *start = run_start(run);
    vec_free(&window->points);
    vec_free(&window->arguments);
    vec_copy(&window->points, &start->points);
    vec_copy(&window->arguments, &start->arguments);
    return window;
}

static void load_row(const meter_t *meter, value_t *row, run_t *run, long step) {
    memcpy(row, run_row(run, step), meter->plan->base->variables.count * sizeof *row);
}

static void read_step(meter_t *meter, const pass_t *pass, trace_t *window, size_t step) {
    machine_step(pass->machine, window, 0, step == 0);
    for (size_t i = 0; i < pass->goals.count; i++) {
        uint32_t *first = &meter->first[pass->goals.items[i]];
        if (step < *first && machine_slot_value(pass->machine, pass->slots.items[i]))
            *first = (uint32_t)step;
    }
}

static void read_forward(meter_t *meter, run_t *run, size_t length) {
    trace_t *window = new_window(meter, run);
    value_t *before = trace_row(window, -1), *now = trace_row(window, 0);
    load_row(meter, before, run, -1);
    for (size_t step = 0; step < length; step++) {
        load_row(meter, now, run, (long)step);
        read_step(meter, &meter->forward, window, step);
        memcpy(before, now, window->width * sizeof *now);
    }
    trace_free(window);
}

static void read_backward(meter_t *meter, run_t *run, size_t length) {
    const plan_t *plan = meter->plan;
    trace_t *window = new_window(meter, run);
    value_t *before = trace_row(window, -1), *now = trace_row(window, 0);
    for (size_t step = length; step-- > 0;) {
        load_row(meter, now, run, (long)step);
        load_row(meter, before, run, (long)step - 1);
        read_step(meter, &meter->backward, window, step);
        for (size_t i = 0; i < plan->promises.count; i++)
            now[plan->promises.items[i].variable] =
                machine_slot_value(meter->backward.machine, meter->evidence.items[i]);
    }
    trace_free(window);
}

void meter_read(meter_t *meter, run_t *run, hit_list_t *hits) {
    const size_t count = meter->plan->goals.count;
    for (size_t i = 0; i < count; i++)
        meter->first[i] = NONE;
    if (meter->forward.goals.count)
        read_forward(meter, run, admitted_length(run));
    if (meter->backward.goals.count)
        read_backward(meter, run, admitted_length(run));
    for (uint32_t i = 0; i < count; i++)
        if (meter->first[i] != NONE)
            vec_push(hits, (hit_t){i, meter->first[i]});
}

// Holds the base system's variables that `shown` depends on to their values in the run.
static void pin_run(const plan_t *plan, solver_t *solver, term_t shown, run_t *run, size_t length) {
    terms_t *terms = plan->system->terms;
    slice_t slice = slice_of(plan->system, NULL, &shown, 1);
    for (long step = -1; step < (long)length; step++) {
        const index_list_t *given = step < 0 ? &slice.state : &slice.inputs;
        const value_t *row = run_row(run, step);
        for (size_t i = 0; i < given->count; i++) {
            uint32_t variable = given->items[i];
            if (variable >= plan->base->variables.count)
                continue;
            term_t read = term_at(terms, system_var(plan->system, variable), (int)step);
            solver_assert(solver, term_is(terms, read, row[variable]));
        }
    }
    slice_free(&slice);
}

// Each model shows one fault, which is then ruled out.
static bool enumerate_faults(const plan_t *plan, const prover_t *prover, solver_t *solver,
                             const term_list_t *moments, hit_list_t *hits) {
    terms_t *terms = plan->system->terms;
    solver_assert(solver, term_any(terms, moments->items, moments->count));
    answer_t answer;
    value_t element;
    while ((answer = solver_check(solver, NULL, 0, prover->stop)) == ANSWER_SAT &&
           solver_value(solver, plan->fault, &element)) {
        hit_t hit = {0};
        while (plan->goals.items[hit.goal].criterion != CRITERION_MUST ||
               plan->goals.items[hit.goal].element != element)
            hit.goal++;
        while (hit.step + 1 < moments->count && !solver_holds(solver, moments->items[hit.step]))
            hit.step++;
        vec_push(hits, hit);
        solver_assert(solver, term_not(terms, term_is(terms, plan->fault, element)));
    }
    return answer == ANSWER_UNSAT;
}

bool meter_read_faults(const meter_t *meter, const prover_t *prover, run_t *run, hit_list_t *hits) {
    const plan_t *plan = meter->plan;
    terms_t *terms = plan->system->terms;
    term_list_t open = {0}, moments = {0};
    for (size_t i = 0; i < plan->goals.count; i++)
        if (plan->goals.items[i].criterion == CRITERION_MUST &&
            plan->goals.items[i].status == GOAL_UNKNOWN)
            vec_push(&open, plan->goals.items[i].term);
    size_t length = admitted_length(run) < FAULT_STEPS ? admitted_length(run) : FAULT_STEPS;
    bool measured = true;
    if (open.count && length) {
        term_t shown = term_any(terms, open.items, open.count);
        for (size_t step = 0; step < length; step++)
            vec_push(&moments, term_at(terms, shown, (int)step));
        solver_t *solver =
            solver_new(prover->smt, plan->system, (solver_setup_t){.start = START_INITIAL});
        pin_run(plan, solver, shown, run, length);
        measured = enumerate_faults(plan, prover, solver, &moments, hits);
        solver_free(solver);
    }
    vec_free(&open);
    vec_free(&moments);
    return measured;
}

bool plan_measure(plan_t *plan, const prover_t *prover, run_t *const *runs, size_t count) {
    meter_t *meter = meter_new(plan);
    hit_list_t hits = {0};
    bool measured = true;
    for (uint32_t test = 0; test < count; test++) {
        hits.count = 0;
        meter_read(meter, runs[test], &hits);
        measured &= meter_read_faults(meter, prover, runs[test], &hits);
        for (size_t i = 0; i < hits.count; i++)
            test_goal_cover(&plan->goals.items[hits.items[i].goal], test, hits.items[i].step);
    }
    vec_free(&hits);
    meter_free(meter);
    return measured;
}
