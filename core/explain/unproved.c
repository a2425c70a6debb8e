#include "core/explain/unproved.h"

#include "core/smt/least.h"
#include "core/system/machine.h"

answer_t bounded_core(const prover_t *prover, term_t goal, unsigned steps, bitset_t *elements) {
    terms_t *terms = prover->system->terms;
    solver_t *solver =
        solver_new(prover->smt, prover->system, (solver_setup_t){START_INITIAL, NULL, elements});
    term_list_t failures = {0}, switches = {0};
    for (unsigned step = 0; step < steps; step++) {
        term_t fails = term_at(terms, term_not(terms, goal), (int)step);
        vec_push(&failures, term_and(terms, solver_reach(solver, step), fails));
    }
    solver_assert(solver, term_any(terms, failures.items, failures.count));
    BITSET_EACH (element, elements)
        vec_push(&switches, term_switch(terms, element));
    answer_t answer = solver_least(solver, NULL, &switches, prover->stop);
    if (answer == ANSWER_UNSAT) {
        bitset_clear(elements);
        for (size_t i = 0; i < switches.count; i++)
            bitset_add(elements, (size_t)switches.items[i]->payload);
    }
    vec_free(&failures);
    vec_free(&switches);
    solver_free(solver);
    return answer;
}

static term_t never_first(void *terms, term_t term) {
    if (!(term->has & TERM_HAS_INIT))
        return term;
    return term->op == TERM_INIT ? term_bool(terms, false) : NULL;
}

// A term of the system, as it reads in system_from_anywhere.
static term_t term_after_start(const system_t *system, term_t term) {
    return term ? term_rewrite(system->terms, term, never_first, system->terms, NULL) : NULL;
}

system_t *system_from_anywhere(const system_t *system) {
    system_t *clone = system_clone(system);
    for (size_t i = 0; i < clone->variables.count; i++) {
        variable_t *variable = &clone->variables.items[i];
        variable->definition = term_after_start(system, variable->definition);
        // Only an obligation, once the run is under way.
        if (variable->definition && !variable->type.inherent)
            variable->type.has_low = variable->type.has_high = false;
    }
    for (size_t i = 0; i < clone->constraints.count; i++)
        clone->constraints.items[i].term =
            term_after_start(system, clone->constraints.items[i].term);
    for (size_t i = 0; i < clone->goals.count; i++)
        clone->goals.items[i].term = term_after_start(system, clone->goals.items[i].term);
    for (size_t i = 0; i < clone->calls.count; i++)
        clone->calls.items[i].clock = term_after_start(system, clone->calls.items[i].clock);
    for (size_t i = 0; i < clone->sites.count; i++)
        clone->sites.items[i].term = term_after_start(system, clone->sites.items[i].term);
    return clone;
}

answer_t induction_counterexample(const prover_t *prover, term_t goal, const lemma_list_t *known,
                                  trace_t **trace) {
    system_t *system = system_from_anywhere(prover->system);
    terms_t *terms = system->terms;
    solver_t *solver = solver_new(prover->smt, system, (solver_setup_t){.start = START_INITIAL});
    goal = term_after_start(system, goal);
    term_t invariant = term_after_start(system, lemmas_together(terms, known));
    term_t assumptions[] = {solver_reach(solver, 1), term_and(terms, invariant, goal),
                            term_at(terms, term_and(terms, invariant, term_not(terms, goal)), 1)};
    answer_t answer = solver_check(solver, assumptions, COUNT(assumptions), prover->stop);
    *trace = answer == ANSWER_SAT ? solver_trace(solver, 2) : NULL;
    machine_t *machine = machine_new_whole(system);
    if (answer == ANSWER_SAT && (!*trace || machine_replay(machine, *trace, goal) != 1)) {
        trace_free(*trace);
        *trace = NULL;
        answer = ANSWER_UNKNOWN;
    }
    machine_free(machine);
    solver_free(solver);
    system_free(system);
    return answer;
}
