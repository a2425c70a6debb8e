// Verification conditions by case. A case is one way through the `if`s that decide a conjunct.
#include "core/prove/checker.h"

#include "core/prove/literals.h"
#include "core/smt/least.h"

enum {
    MAX_CASES = 16,           // of one conjunct; the rest make one more
    MAX_BRANCHES = 8,         // in one case
    MAX_SPLIT_CONJUNCTS = 16, // in one round; the others are left whole
    CASE_TERMS = 60000,       // cases times terms of the cone, as each case costs a few queries
};

typedef struct {
    const checker_t *checker;
    const system_t *system;
    solver_t *solver;
    const stop_t *stop;
    term_list_t lemmas; // each at both steps
} splitter_t;

// What a conjunct reads at the later step of the solver's model.
typedef struct {
    term_list_t branches, state, inputs;
} reading_t;

static term_t later(const splitter_t *splitter, term_t term) {
    return term_at(splitter->system->terms, term, 1);
}

static term_t definition_of(const splitter_t *splitter, term_t variable) {
    const variable_t *declared = &splitter->system->variables.items[variable->payload];
    return bitset_has(splitter->checker->task->cut, declared->element) ? NULL
                                                                       : declared->definition;
}

static term_t take_branch(const splitter_t *splitter, term_t choice, term_list_t *branches) {
    term_t condition = choice->args[0];
    bool taken = solver_holds(splitter->solver, later(splitter, condition));
    bool room = branches->count < MAX_BRANCHES, parts = taken && condition->op == TERM_AND;
    for (uint32_t i = 0; i < (parts ? condition->count : 1); i++) {
        term_t branch =
            parts ? condition->args[i] : term_is(splitter->system->terms, condition, taken);
        if (condition->op != TERM_INIT && room && !term_list_has(branches, branch))
            vec_push(branches, branch);
    }
    return choice->args[taken ? 1 : 2];
}

// Follows the branches that the model takes, and with `into_conditions` their conditions too.
static reading_t read_conjunct(const splitter_t *splitter, term_t conjunct, bool into_conditions) {
    reading_t reading = {0};
    term_list_t stack = {0};
    map_t seen = {0};
    vec_push(&stack, conjunct);
    while (stack.count) {
        term_t term = vec_pop(&stack);
        if (map_get(&seen, term->id))
            continue;
        map_put(&seen, term->id, true);
        if (term->op == TERM_PRE) {
            vec_push(&reading.state, system_var(splitter->system, (uint32_t)term->payload));
        } else if (term->op == TERM_VAR) {
            term_t definition = definition_of(splitter, term);
            term_list_t *list = definition ? &stack : &reading.inputs;
            vec_push(list, definition ? definition : term);
        } else if (term->op == TERM_ITE) {
            term_t branch = take_branch(splitter, term, &reading.branches);
            vec_push(&stack, branch);
            if (into_conditions)
                vec_push(&stack, term->args[0]);
        } else {
            for (uint32_t i = term->count; i-- > 0;)
                vec_push(&stack, term->args[i]);
        }
    }
    vec_free(&stack);
    map_free(&seen);
    return reading;
}

static void reading_free(reading_t *reading) {
    vec_free(&reading->branches);
    vec_free(&reading->state);
    vec_free(&reading->inputs);
}

static int by_variable(const void *a, const void *b) {
    int64_t left = (*(const term_t *)a)->payload, right = (*(const term_t *)b)->payload;
    return (left > right) - (left < right);
}

static void add_values(const splitter_t *splitter, term_list_t *variables, int step,
                       term_list_t *values) {
    terms_t *terms = splitter->system->terms;
    if (variables->count)
        qsort(variables->items, variables->count, sizeof *variables->items, by_variable);
    for (size_t i = 0; i < variables->count; i++) {
        value_t value;
        if (solver_value(splitter->solver, term_at(terms, variables->items[i], step), &value))
            vec_push(values, term_is(terms, variables->items[i], value));
    }
}

static void describe_breach(const splitter_t *splitter, condition_t *condition) {
    reading_t reading =
        read_conjunct(splitter, splitter->checker->conjuncts.items[condition->conjunct], true);
    add_values(splitter, &reading.state, 0, &condition->state);
    add_values(splitter, &reading.inputs, 1, &condition->inputs);
    reading_free(&reading);
}

// Lemmas come into it only where Q alone is not enough.
static void decide(const splitter_t *splitter, term_t guard, condition_t *condition) {
    const checker_t *checker = splitter->checker;
    term_list_t query = {0}, used;
    vec_push(&query, guard);
    vec_push(&query, term_not(splitter->system->terms,
                              later(splitter, checker->conjuncts.items[condition->conjunct])));
    vec_copy(&used, &checker->conjuncts);
    condition->broken = solver_least(splitter->solver, &query, &used, splitter->stop);
    if (condition->broken == ANSWER_SAT && splitter->lemmas.count) {
        for (size_t i = 0; i < splitter->lemmas.count; i++)
            vec_push(&used, splitter->lemmas.items[i]);
        condition->broken = solver_least(splitter->solver, &query, &used, splitter->stop);
    }
    if (condition->broken == ANSWER_SAT)
        describe_breach(splitter, condition);
    for (uint32_t i = 0; condition->broken == ANSWER_UNSAT && i < checker->conjuncts.count; i++)
        if (term_list_has(&used, checker->conjuncts.items[i]))
            vec_push(&condition->conjuncts, i);
    for (size_t i = 0; condition->broken == ANSWER_UNSAT && i < splitter->lemmas.count; i++)
        if (term_list_has(&used, splitter->lemmas.items[i]))
            vec_push(&condition->lemmas, checker->lemmas.items[i]);
    vec_free(&query);
    vec_free(&used);
}

// The cases come from the model alone, so that one which Q or a lemma rules out is shown as such.
static void split_conjunct(const splitter_t *splitter, uint32_t conjunct, size_t max_cases,
                           condition_list_t *conditions) {
    terms_t *terms = splitter->system->terms;
    term_t others = term_bool(terms, true);
    for (size_t cases = 0; !term_is_false(others); cases++) {
        answer_t more = solver_check(splitter->solver, &others, 1, splitter->stop);
        if (more == ANSWER_UNSAT && cases)
            return;
        condition_t condition = {.conjunct = conjunct};
        term_t guard = others;
        if (more == ANSWER_SAT && cases < max_cases) {
            reading_t reading =
                read_conjunct(splitter, splitter->checker->conjuncts.items[conjunct], false);
            cube_tidy(splitter->system, &reading.branches);
            condition.branches = term_all(terms, reading.branches.items, reading.branches.count);
            guard = later(splitter, condition.branches);
            reading_free(&reading);
        } else if (!cases) {
            condition.branches = others;
        }
        decide(splitter, guard, &condition);
        vec_push(conditions, condition);
        others = guard == others ? term_bool(terms, false)
                                 : term_and(terms, others, term_not(terms, guard));
    }
}

condition_list_t checker_conditions(const checker_t *checker, const stop_t *stop) {
    const task_t *task = checker->task;
    splitter_t splitter = {.checker = checker, .system = task->system, .stop = stop};
    splitter.solver =
        solver_new(checker->smt, task->system, (solver_setup_t){START_ANYWHERE, task->cut, NULL});
    solver_assert(splitter.solver, solver_reach(splitter.solver, 1));
    for (size_t i = 0; i < checker->lemmas.count; i++) {
        term_t lemma = checker->lemmas.items[i].term;
        term_t both = term_and(task->system->terms, lemma, later(&splitter, lemma));
        vec_push(&splitter.lemmas, both);
    }
    size_t affordable = CASE_TERMS / (task->slice.terms.count + 1);
    size_t cases = affordable < MAX_CASES ? affordable : MAX_CASES;
    condition_list_t conditions = {0};
    for (size_t i = checker->newest; i < checker->conjuncts.count; i++)
        split_conjunct(&splitter, (uint32_t)i,
                       i - checker->newest < MAX_SPLIT_CONJUNCTS ? cases : 0, &conditions);
    vec_free(&splitter.lemmas);
    solver_free(splitter.solver);
    return conditions;
}

void conditions_free(condition_list_t *conditions) {
    for (size_t i = 0; i < conditions->count; i++) {
        condition_t *condition = &conditions->items[i];
        vec_free(&condition->conjuncts);
        vec_free(&condition->lemmas);
        vec_free(&condition->state);
        vec_free(&condition->inputs);
    }
    vec_free(conditions);
}
