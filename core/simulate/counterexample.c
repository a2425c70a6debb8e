#include "core/simulate/counterexample.h"

#include "core/simulate/cause.h"
#include "core/smt/least.h"

size_t run_input_changes(const run_t *run, size_t length) {
    size_t changes = 0;
    for (size_t step = 1; step < length; step++)
        for (size_t i = 0; i < run_given(run)->count; i++)
            changes += run_given_at(run, step)[i] != run_given_at(run, step - 1)[i];
    return changes;
}

// Holds the runs that first break the goal at their last step.
static solver_t *breaking_solver(smt_t *smt, const run_t *run, term_t goal, size_t length) {
    terms_t *terms = run_system(run)->terms;
    solver_t *solver =
        solver_new(smt, run_system(run), (solver_setup_t){.cut = run_start(run)->cut});
    solver_assert(solver, solver_reach(solver, (unsigned)length - 1));
    for (size_t step = 0; step < length; step++)
        solver_assert(solver, term_at(terms, term_is(terms, goal, step + 1 < length), (int)step));
    return solver;
}

static run_t *replay_model(solver_t *solver, const system_t *system, term_t goal, size_t length) {
    trace_t *trace = solver_trace(solver, length);
    machine_t *machine = machine_new(system);
    run_t *run = trace && machine_replay(machine, trace, goal) == length - 1
                     ? run_from_trace(system, trace)
                     : NULL;
    machine_free(machine);
    trace_free(trace);
    return run;
}

// One formula for each given variable and later step: it keeps its value.
static term_list_t steadiness(const run_t *run, size_t length) {
    const system_t *system = run_system(run);
    term_list_t steady = {0};
    for (size_t i = 0; i < run_given(run)->count; i++) {
        uint32_t variable = run_given(run)->items[i];
        term_t same =
            term_eq(system->terms, system_var(system, variable), system_pre_var(system, variable));
        for (size_t step = 1; step < length; step++)
            vec_push(&steady, term_at(system->terms, same, (int)step));
    }
    return steady;
}

// Gives up disjoint sets of formulas that cannot all hold, until the rest can. Each such set costs
// at least one change. Returns how many there were, or NONE if the solver gave up.
static uint32_t drop_conflicts(solver_t *solver, term_list_t *steady, const stop_t *stop) {
    for (uint32_t conflicts = 0;; conflicts++) {
        answer_t answer = solver_check(solver, steady->items, steady->count, stop);
        if (answer != ANSWER_UNSAT)
            return answer == ANSWER_SAT ? conflicts : NONE;
        size_t kept = 0;
        for (size_t i = 0; i < steady->count; i++)
            if (!solver_needed(solver, steady->items[i]))
                steady->items[kept++] = steady->items[i];
        if (kept == steady->count)
            return NONE;
        steady->count = kept;
    }
}

// Extends a count in unary by one more column: entry i says that more than so many of the first
// i + 1 formulas are false. Z3 is far quicker on this than on a sum.
static void count_further(terms_t *terms, const term_list_t *steady, term_list_t *column) {
    bool first = !column->count;
    term_t above = term_bool(terms, false), fewer = term_bool(terms, first);
    for (size_t i = 0; i < steady->count; i++) {
        above = term_or(terms, above, term_and(terms, fewer, term_not(terms, steady->items[i])));
        if (first) {
            vec_push(column, above);
        } else {
            fewer = column->items[i];
            column->items[i] = above;
        }
    }
}

typedef struct {
    solver_t *solver;
    const system_t *system;
    term_t goal;
    size_t length, changes;
    run_t *best;
} smoother_t;

static bool take_model(smoother_t *smoother) {
    run_t *run = replay_model(smoother->solver, smoother->system, smoother->goal, smoother->length);
    size_t changes = run ? run_input_changes(run, smoother->length) : SIZE_MAX;
    if (changes >= smoother->changes) {
        run_free(run);
        return false;
    }
    run_free(smoother->best);
    smoother->best = run;
    smoother->changes = changes;
    return true;
}

// Asks for ever fewer changes among the formulas, with `kept` assumed. True once there is no such
// run, or none could have fewer than `floor`.
static bool descend(smoother_t *smoother, const term_list_t *steady, const term_list_t *kept,
                    size_t floor, const stop_t *stop) {
    terms_t *terms = smoother->system->terms;
    term_list_t column = {0}, more_than = {0};
    while (more_than.count < smoother->changes && steady->count && smoother->changes > floor &&
           !stop_due(stop)) {
        count_further(terms, steady, &column);
        vec_push(&more_than, vec_last(&column));
    }
    answer_t answer = ANSWER_SAT;
    while (smoother->changes > floor && answer == ANSWER_SAT) {
        if (more_than.count < smoother->changes)
            break;
        term_t fewer = term_not(terms, more_than.items[smoother->changes - 1]);
        answer = solver_check_both(smoother->solver, kept, &(term_list_t){&fewer, 1, 1}, stop);
        if (answer == ANSWER_SAT && !take_model(smoother))
            answer = ANSWER_UNKNOWN;
    }
    vec_free(&column);
    vec_free(&more_than);
    return smoother->changes <= floor || answer == ANSWER_UNSAT;
}

run_t *counterexample_smooth(smt_t *smt, run_t *run, term_t goal, size_t length, const stop_t *stop,
                             bool *least) {
    smoother_t smoother = {breaking_solver(smt, run, goal, length),
                           run_system(run),
                           goal,
                           length,
                           run_input_changes(run, length),
                           NULL};
    term_list_t steady = steadiness(run, length), kept = steadiness(run, length), given_up = {0};
    uint32_t floor = drop_conflicts(smoother.solver, &kept, stop);
    *least = false;
    if (floor != NONE) {
        take_model(&smoother);
        for (size_t i = 0, next = 0; i < steady.count; i++) {
            if (next < kept.count && kept.items[next] == steady.items[i])
                next++;
            else
                vec_push(&given_up, steady.items[i]);
        }
        // First among the few that were in conflict, which is quick and often reaches the floor.
        descend(&smoother, &given_up, &kept, floor, stop);
        *least = descend(&smoother, &steady, NULL, floor, stop);
    }
    vec_free(&steady);
    vec_free(&kept);
    vec_free(&given_up);
    solver_free(smoother.solver);
    return smoother.best;
}

// From the most wanted kind of difference to the least.
enum { BY_REASON, BY_TELLING_VALUE, BY_ANY_VALUE, DIFFERENCE_KINDS };

static void add_differences(circuit_t *circuit, run_t *run, term_t goal, size_t length,
                            term_list_t *differences) {
    const system_t *system = run_system(run);
    terms_t *terms = system->terms;
    relevance_t relevance = relevance_of(circuit, run, goal, length - 1);
    term_list_t same[DIFFERENCE_KINDS] = {0};
    term_list_append(&same[BY_REASON], &relevance.reasons);
    for (size_t step = 0; step < length; step++)
        for (uint32_t i = 0; i < system->variables.count; i++) {
            const variable_t *variable = &system->variables.items[i];
            uint32_t given = run_given_index(run, i);
            if (given == NONE && (variable->call || variable->role == ROLE_INTERNAL))
                continue;
            value_t value = run_row(run, (long)step)[i];
            term_t is = term_at(terms, term_is(terms, system_var(system, i), value), (int)step);
            vec_push(&same[BY_ANY_VALUE], is);
            if (relevance_at(&relevance, step, given) == BEARING_RESULT)
                vec_push(&same[BY_TELLING_VALUE], is);
        }
    for (size_t kind = 0; kind < DIFFERENCE_KINDS; kind++) {
        vec_push(&differences[kind],
                 term_not(terms, term_all(terms, same[kind].items, same[kind].count)));
        vec_free(&same[kind]);
    }
    relevance_free(&relevance);
}

run_t *counterexample_different(smt_t *smt, run_t *const *known, size_t count, term_t goal,
                                size_t length, const stop_t *stop, difference_t *difference) {
    circuit_t *circuit = circuit_new(known[0]);
    term_list_t differences[DIFFERENCE_KINDS] = {0};
    for (size_t i = 0; i < count; i++)
        add_differences(circuit, known[i], goal, length, differences);
    solver_t *solver = breaking_solver(smt, known[0], goal, length);
    answer_t answer = ANSWER_UNSAT;
    size_t kind = 0;
    for (; kind < DIFFERENCE_KINDS && answer == ANSWER_UNSAT; kind++)
        answer = solver_check_both(solver, &differences[kind], &differences[BY_ANY_VALUE], stop);
    run_t *run = answer == ANSWER_SAT ? replay_model(solver, circuit->system, goal, length) : NULL;
    *difference = answer == ANSWER_UNSAT  ? DIFFERENT_NONE
                  : !run                  ? DIFFERENT_UNKNOWN
                  : kind == BY_REASON + 1 ? DIFFERENT_REASON
                                          : DIFFERENT_VALUES;
    for (kind = 0; kind < DIFFERENCE_KINDS; kind++)
        vec_free(&differences[kind]);
    solver_free(solver);
    circuit_free(circuit);
    return run;
}
