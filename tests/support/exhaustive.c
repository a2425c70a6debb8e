#include "tests/support/exhaustive.h"

#include <assert.h>

#include "core/system/slice.h"

typedef struct {
    const system_t *system;
    slice_t slice;
    trace_t *trace; // of one step
    // A record a state: whether it precedes the first step, then its variables' values.
    VEC(value_t *) states;
    index_list_t depths;
    name_map_t numbers;
} search_t;

static type_t finite_type(const search_t *search, uint32_t index) {
    const variable_t *variable = &search->system->variables.items[index];
    if (variable->type.sort == SORT_BOOL)
        return (type_t){.low = 0, .high = 1};
    assert(variable->type.sort == SORT_INT && variable->type.has_low && variable->type.has_high);
    assert(variable->type.inherent || !bitset_has(search->trace->cut, variable->element));
    return variable->type;
}

static void first_valuation(const search_t *search, const index_list_t *variables, value_t *row) {
    for (size_t i = 0; i < variables->count; i++)
        row[variables->items[i]] = finite_type(search, variables->items[i]).low;
}

static bool next_valuation(const search_t *search, const index_list_t *variables, value_t *row) {
    for (size_t i = 0; i < variables->count; i++) {
        type_t type = finite_type(search, variables->items[i]);
        if (++row[variables->items[i]] <= type.high)
            return true;
        row[variables->items[i]] = type.low;
    }
    return false;
}

static uint32_t enter_state(search_t *search, const value_t *row, unsigned depth) {
    const index_list_t *variables = &search->slice.state;
    size_t bytes = (variables->count + 1) * sizeof *row;
    value_t *state = xcalloc(1, bytes);
    state[0] = depth == 0;
    for (size_t i = 0; i < variables->count; i++)
        state[i + 1] = row[variables->items[i]];
    uint32_t number = name_map_get(&search->numbers, (const char *)state, bytes);
    if (number != NONE) {
        free(state);
        return number;
    }
    number = (uint32_t)search->states.count;
    name_map_put(&search->numbers, (const char *)state, bytes, number);
    vec_push(&search->states, state);
    vec_push(&search->depths, depth);
    return number;
}

static term_t at_first_step(void *terms, term_t term) {
    return term->op == TERM_INIT ? term_bool(terms, true) : NULL;
}

// Step -1 matters only where an unguarded `pre` reads it, so only those variables are varied.
static void enter_first_states(search_t *search, const term_t *watched, size_t count) {
    const system_t *system = search->system;
    term_list_t roots = {0}, read = {0};
    for (size_t i = 0; i < count; i++)
        vec_push(&roots, watched[i]);
    for (size_t i = 0; i < system->constraints.count; i++)
        if (!bitset_has(search->trace->cut, system->constraints.items[i].element))
            vec_push(&roots, system->constraints.items[i].term);
    BITSET_EACH (index, search->slice.variables) {
        const variable_t *variable = &system->variables.items[index];
        if (variable->definition && !bitset_has(search->trace->cut, variable->element))
            vec_push(&roots, variable->definition);
    }
    map_t seen = {0};
    for (size_t i = 0; i < roots.count; i++)
        term_subterms(
            term_rewrite(system->terms, roots.items[i], at_first_step, system->terms, NULL), &seen,
            &read);
    index_list_t unguarded = {0};
    for (size_t i = 0; i < read.count; i++)
        if (read.items[i]->op == TERM_PRE)
            vec_push(&unguarded, (uint32_t)read.items[i]->payload);

    value_t *before = trace_row(search->trace, -1);
    first_valuation(search, &unguarded, before);
    do
        enter_state(search, before, 0);
    while (next_valuation(search, &unguarded, before));
    map_free(&seen);
    vec_free(&roots);
    vec_free(&read);
    vec_free(&unguarded);
}

static bool leave_state(search_t *search, machine_t *machine, uint32_t state,
                        exhaustive_visitor_t visit, void *context) {
    value_t *before = trace_row(search->trace, -1), *now = trace_row(search->trace, 0);
    exhaustive_step_t step = {before, now, machine, search->depths.items[state], state, 0};
    for (size_t i = 0; i < search->slice.state.count; i++)
        before[search->slice.state.items[i]] = search->states.items[state][i + 1];
    first_valuation(search, &search->slice.inputs, now);
    do {
        if (!machine_step(machine, search->trace, 0, step.step == 0))
            continue;
        step.to = enter_state(search, now, step.step + 1);
        if (!visit(context, &step))
            return false;
    } while (next_valuation(search, &search->slice.inputs, now));
    return true;
}

void exhaustive_visit(const system_t *system, const bitset_t *cut, const term_t *watched,
                      size_t count, exhaustive_visitor_t visit, void *context) {
    search_t search = {.system = system,
                       .slice = slice_of(system, cut, watched, count),
                       .trace = trace_new(system, 1)};
    search.trace->cut = cut ? bitset_clone(cut) : NULL;
    machine_t *machine = machine_new(system);
    for (size_t i = 0; i < count; i++)
        machine_watch(machine, watched[i]);

    enter_first_states(&search, watched, count);
    for (uint32_t state = 0; state < search.states.count; state++)
        if (!leave_state(&search, machine, state, visit, context))
            break;

    machine_free(machine);
    for (size_t i = 0; i < search.states.count; i++)
        free(search.states.items[i]);
    vec_free(&search.states);
    vec_free(&search.depths);
    name_map_free(&search.numbers);
    trace_free(search.trace);
    slice_free(&search.slice);
}

typedef struct {
    term_t goal;
    unsigned length;
} failure_t;

static bool goal_holds(void *context, const exhaustive_step_t *step) {
    failure_t *failure = context;
    if (!machine_value(step->machine, failure->goal))
        failure->length = step->step + 1;
    return !failure->length;
}

unsigned exhaustive_shortest(const system_t *system, const bitset_t *cut, term_t goal) {
    failure_t failure = {goal, 0};
    exhaustive_visit(system, cut, &goal, 1, goal_holds, &failure);
    return failure.length;
}

// The members of `elements` whose places in it are the bits of `mask`.
static bitset_t *pick(const bitset_t *elements, unsigned mask) {
    bitset_t *picked = bitset_new(elements->size);
    BITSET_EACH (element, elements) {
        if (mask & 1)
            bitset_add(picked, element);
        mask >>= 1;
    }
    return picked;
}

// By mask of the cut elements: does the goal fail? Also collects the minimal cut sets.
static bool *try_subsets(const system_t *system, term_t goal, const bitset_t *elements,
                         bitset_list_t *cut_sets) {
    unsigned subsets = 1U << bitset_count(elements);
    bool *fails = xcalloc(subsets, sizeof *fails);
    for (unsigned mask = 0; mask < subsets; mask++) {
        for (unsigned bit = 1; bit <= mask; bit <<= 1)
            fails[mask] |= fails[mask & ~bit];
        if (fails[mask])
            continue;
        bitset_t *cut = pick(elements, mask);
        fails[mask] = exhaustive_shortest(system, cut, goal) > 0;
        if (fails[mask])
            vec_push(cut_sets, cut);
        else
            free(cut);
    }
    return fails;
}

explanation_t exhaustive_explain(const system_t *system, term_t goal, const bitset_t *elements) {
    assert(bitset_count(elements) <= 16);
    explanation_t truth = {.must = bitset_clone(elements),
                           .may = bitset_new(elements->size),
                           .finished = true,
                           .complete = true};
    bool *fails = try_subsets(system, goal, elements, &truth.cut_sets);
    unsigned subsets = 1U << bitset_count(elements);
    for (unsigned mask = 0; mask < subsets; mask++) {
        bool minimal = !fails[mask];
        for (unsigned bit = 1; bit < subsets; bit <<= 1)
            minimal &= (mask & bit) || fails[mask | bit];
        if (!minimal)
            continue;
        bitset_t *core = pick(elements, ~mask);
        bitset_intersect(truth.must, core);
        bitset_unite(truth.may, core);
        vec_push(&truth.cores, core);
    }
    free(fails);
    truth.irrelevant = bitset_minus(elements, truth.may);
    bitset_subtract(truth.may, truth.must);
    bitset_list_sort(&truth.cores);
    bitset_list_sort(&truth.cut_sets);
    return truth;
}
