// The question goes to the prover as a system of its own. That starts where the scenario's state is
// last forced, and a counter holds it to the scenario's steps from there on.
#include "core/simulate/reach.h"

#include "core/explain/explain.h"

typedef struct {
    scenario_t *scenario;
    system_t *system;
    size_t start; // the scenario's step that is its first
    term_t counter;
    map_t rewritten;
} sequel_t;

static term_t resume(void *context, term_t term) {
    sequel_t *sequel = context;
    terms_t *terms = sequel->system->terms;
    long before = (long)sequel->start - 1;
    if (!(term->has & TERM_HAS_MEMORY))
        return term;
    if (term->op == TERM_INIT)
        return sequel->start ? term_bool(terms, false) : term;
    if (term->op != TERM_PRE)
        return NULL;
    if (scenario_is_loose(sequel->scenario, before, (uint32_t)term->payload))
        return term;
    value_t value = run_row(sequel->scenario->witness, before)[term->payload];
    return term_ite(terms, term_init(terms), term_const(terms, term->sort, value), term);
}

static term_t resumed(sequel_t *sequel, term_t term) {
    return term_rewrite(sequel->system->terms, term, resume, sequel, &sequel->rewritten);
}

// The counter stops at the scenario's length, so that step stands for all later ones too.
static term_t is_step(const sequel_t *sequel, size_t step) {
    return term_is(sequel->system->terms, sequel->counter, (value_t)(step - sequel->start));
}

static void add_counter(sequel_t *sequel) {
    system_t *system = sequel->system;
    terms_t *terms = system->terms;
    value_t last = (value_t)(scenario_length(sequel->scenario) - sequel->start);
    sequel->counter = term_const(terms, SORT_INT, 0);
    if (!last)
        return;
    type_t type = {
        .sort = SORT_INT, .has_low = true, .has_high = true, .inherent = true, .high = last};
    uint32_t counter = system_add_internal(system, "~step", type, NULL);
    term_t before = system_pre_var(system, counter);
    term_t next = term_ite(terms, term_is(terms, before, last), before,
                           term_add(terms, before, term_const(terms, SORT_INT, 1)));
    system->variables.items[counter].definition =
        term_ite(terms, term_init(terms), sequel->counter, next);
    sequel->counter = system_var(system, counter);
}

static void require(sequel_t *sequel, size_t step, term_t term) {
    term_t holds =
        term_implies(sequel->system->terms, is_step(sequel, step), resumed(sequel, term));
    vec_push(&sequel->system->constraints, (constraint_t){holds, NONE});
}

static void require_step(sequel_t *sequel, const scenario_t *scenario, size_t step) {
    const system_t *system = sequel->system;
    const index_list_t *given = run_given(scenario->witness);
    const note_t *note = scenario_note(scenario, (long)step);
    for (size_t i = 0; i < given->count; i++)
        if (!scenario_is_open(scenario, (long)step, given->items[i]))
            require(sequel, step,
                    term_is(system->terms, system_var(system, given->items[i]),
                            run_given_at(scenario->witness, step)[i]));
    for (size_t i = 0; note && i < note->conditions.count; i++)
        require(sequel, step, note->conditions.items[i].term);
}

// What the rules make of a new step, as a note and as formulas.
static note_t ruled_step(const scenario_t *scenario, term_list_t *formulas) {
    const system_t *system = run_system(scenario->witness);
    note_t note = {.open = bitset_new(system->variables.count)};
    for (size_t i = 0; i < run_given(scenario->witness)->count; i++)
        bitset_add(note.open, run_given(scenario->witness)->items[i]);
    for (size_t i = 0; i < scenario->rules.count; i++) {
        const directive_t *rule = &scenario->rules.items[i];
        if (rule->kind == DIRECT_FIX) {
            bitset_remove(note.open, rule->variable);
            vec_push(formulas,
                     term_is(system->terms, system_var(system, rule->variable), rule->value));
        } else if (rule->kind == DIRECT_CONDITION) {
            vec_push(&note.conditions, rule->condition);
            vec_push(formulas, rule->condition.term);
        }
    }
    return note;
}

static void build_sequel(sequel_t *sequel, const circuit_t *circuit, const term_list_t *ruled) {
    system_t *system = sequel->system;
    size_t length = scenario_length(sequel->scenario);
    if (circuit->cut)
        system_cut(system, circuit->cut);
    for (size_t i = 0; i < system->variables.count; i++)
        if (system->variables.items[i].definition)
            system->variables.items[i].definition =
                resumed(sequel, system->variables.items[i].definition);
    for (size_t i = 0; i < system->constraints.count; i++)
        system->constraints.items[i].term = resumed(sequel, system->constraints.items[i].term);
    system->goals.count = system->sites.count = 0;
    map_clear(&system->delays);
    add_counter(sequel);
    for (size_t step = sequel->start; step < length; step++)
        require_step(sequel, sequel->scenario, step);
    for (size_t i = 0; i < ruled->count; i++)
        require(sequel, length, ruled->items[i]);
    term_list_t points = {0};
    scenario_point_formulas(sequel->scenario, &points);
    for (size_t i = 0; i < points.count; i++)
        vec_push(&system->constraints, (constraint_t){points.items[i], NONE});
    vec_free(&points);
}

// The prover's run becomes the witness, first of the old steps and then of each new one.
static void follow(const sequel_t *sequel, circuit_t *circuit, trace_t *found, const note_t *ruled,
                   condition_t condition) {
    scenario_t *scenario = sequel->scenario;
    size_t length = scenario_length(scenario);
    run_t *whole = scenario_rebased(scenario, sequel->start, found);
    run_free(scenario->witness);
    scenario->witness = run_clone(whole);
    run_truncate(scenario->witness, length);
    for (size_t step = length; step < run_length(whole); step++) {
        note_t note = {.step = (long)step, .open = bitset_clone(ruled->open)};
        vec_copy(&note.conditions, &ruled->conditions);
        if (step + 1 == run_length(whole))
            vec_push(&note.conditions, condition);
        vec_push(&scenario->notes, note);
        run_follow(scenario->witness, whole, step + 1);
        scenario_propagate(scenario, circuit);
    }
    run_free(whole);
}

static void find_core(const prover_t *prover, const circuit_t *circuit, term_t goal,
                      const proof_t *proof, reach_t *reach) {
    bitset_t *elements = system_choose_elements(prover->system, ELEMENTS_ALL);
    if (circuit->cut)
        bitset_subtract(elements, circuit->cut);
    explanation_t explanation = explain(prover, goal, proof, elements, EXPLAIN_MINIMAL, NULL);
    reach->minimal = explanation.cores.count > 0;
    const bitset_t *core = reach->minimal ? explanation.cores.items[0] : explanation.quick;
    reach->core = core ? bitset_clone(core) : NULL;
    explanation_free(&explanation);
    free(elements);
}

reach_t scenario_reach(scenario_t *scenario, circuit_t *circuit, condition_t condition,
                       const prover_t *prover) {
    size_t length = scenario_length(scenario);
    term_list_t formulas = {0};
    note_t ruled = ruled_step(scenario, &formulas);
    circuit_gate(circuit, condition.term);
    for (size_t i = 0; i < formulas.count; i++)
        circuit_gate(circuit, formulas.items[i]);
    sequel_t sequel = {.scenario = scenario,
                       .system = system_clone(circuit->system),
                       .start = scenario_independent_from(scenario, circuit, length)};
    build_sequel(&sequel, circuit, &formulas);
    terms_t *terms = sequel.system->terms;
    term_t goal = term_not(
        terms, term_and(terms, is_step(&sequel, length), resumed(&sequel, condition.term)));

    prover_t own = {.system = sequel.system,
                    .smt = prover->smt,
                    .store = store_new(),
                    .stop = prover->stop,
                    .jobs = prover->jobs};
    result_t result = {0};
    prove(&own, &goal, 1, NULL, &result);
    size_t old_steps = length - sequel.start;
    reach_t reach = {.steps = result.cleared > old_steps ? result.cleared - old_steps : 0};
    if (result.verdict == VERDICT_FALSIFIED) {
        follow(&sequel, circuit, result.trace, &ruled, condition);
        reach = (reach_t){.kind = REACH_FOUND, .steps = scenario_length(scenario) - length};
    } else if (result.verdict == VERDICT_VALID) {
        reach.kind = REACH_NEVER;
        find_core(&own, circuit, goal, &result.proof, &reach);
    }
    result_free(&result);
    store_free(own.store);
    system_free(sequel.system);
    map_free(&sequel.rewritten);
    vec_free(&formulas);
    vec_free(&ruled.conditions);
    free(ruled.open);
    return reach;
}
