#include "core/explain/forager.h"

#include <math.h>

#include "core/prove/sinks.h"
#include "core/system/draw.h"
#include "core/system/machine.h"

enum {
    MOST_FAULTS = 3, // at one step
    USUAL_BURST = 24,
    LONGEST_BURST = 1000,
    MOST_KEPT_VALUES = 1 << 22,
    // Big values are never freed, so a forager that has made this many gives up.
    MOST_BIG_VALUES = 50000,
    MOST_EXAMPLES = 64,
    // Besides each variable, this many groups of state variables are watched for new values.
    GROUPS = 24,
    GROUP_SIZE = 4,
    EXACT_BELOW = 32, // larger numbers are new only by their order of size
    SEEN_BITS = 1 << 18,
    STEPS_PER_STOP_CHECK = 8,
};

typedef enum { NEWS_OF_ONE, NEWS_OF_GROUP, NEWS_KINDS } news_t;

// What is chosen at one step besides the inputs.
typedef struct {
    uint32_t count;
    uint32_t variables[MOST_FAULTS];
    value_t values[MOST_FAULTS];
    bool lawless; // the cut assertions are ignored
} faults_t;

// A step of a run. Its inputs, and then its state, follow it in memory.
typedef struct node {
    const struct node *parent; // null at the first step
    uint32_t depth;
    bool faulty; // here or earlier
    faults_t faults;
    value_t values[];
} node_t;

typedef struct {
    VEC(const node_t *) nodes[NEWS_KINDS]; // those to go on from
    arena_t arena;
    size_t values;
    bitset_t *seen;
} pool_t;

struct forager {
    const system_t *system;
    term_t goal;
    const slice_t *slice;
    machine_t *machine;
    uint32_t goal_slot;
    size_t big_values; // that the process held at the start
    random_t random;
    index_list_t watched, groups;
    term_list_t sinks;
    urn_t urn, lawless_urn; // the second does not heed the cut assertions
    value_list_t examples;  // rows of inputs
    pool_t sound, faulty;
    bitset_t *cut, *cut_assertions;
    index_list_t breakable; // the variables of cut equations
    trace_t *step;          // one step of scratch
    value_list_t start;     // the state at step -1
};

static const variable_t *variable_at(const forager_t *forager, uint32_t index) {
    return &forager->system->variables.items[index];
}

static uint64_t below(forager_t *forager, uint64_t bound) {
    return random_below(&forager->random, bound);
}

forager_t *forager_new(const system_t *system, term_t goal, const slice_t *slice) {
    forager_t *forager = xcalloc(1, sizeof *forager);
    *forager = (forager_t){.system = system,
                           .goal = goal,
                           .slice = slice,
                           .machine = machine_new(system),
                           .step = trace_new(system, 1)};
    forager->big_values = value_big_count();
    forager->goal_slot = machine_watch(forager->machine, goal);
    forager->sound.seen = bitset_new(SEEN_BITS);
    forager->faulty.seen = bitset_new(SEEN_BITS);
    forager->step->cut = bitset_new(system->elements.count);
    forager->cut = bitset_new(system->elements.count);
    forager->cut_assertions = bitset_new(system->elements.count);
    forager->urn = urn_new(system, NULL, slice);
    forager->lawless_urn = urn_new(system, NULL, slice);
    BITSET_EACH (index, slice->variables)
        if (variable_at(forager, index)->definition &&
            variable_at(forager, index)->type.sort != SORT_REAL)
            vec_push(&forager->watched, index);
    index_list_t discrete = {0};
    for (size_t i = 0; i < slice->state.count; i++) {
        const type_t *type = &variable_at(forager, slice->state.items[i])->type;
        vec_push(&forager->start, type_default(type));
        vec_push(type->sort == SORT_REAL ? &forager->watched : &discrete, slice->state.items[i]);
    }
    for (size_t i = 0; discrete.count && i < (size_t)GROUPS * GROUP_SIZE; i++)
        vec_push(&forager->groups, discrete.items[below(forager, discrete.count)]);
    vec_free(&discrete);
    sinks_find(system, NULL, slice, goal, &forager->sinks);
    return forager;
}

static void pool_clear(pool_t *pool) {
    for (size_t kind = 0; kind < NEWS_KINDS; kind++)
        vec_free(&pool->nodes[kind]);
    arena_free(&pool->arena);
    pool->values = 0;
    bitset_clear(pool->seen);
}

void forager_free(forager_t *forager) {
    if (!forager)
        return;
    pool_clear(&forager->sound);
    pool_clear(&forager->faulty);
    free(forager->sound.seen);
    free(forager->faulty.seen);
    urn_free(&forager->urn);
    urn_free(&forager->lawless_urn);
    vec_free(&forager->examples);
    vec_free(&forager->watched);
    vec_free(&forager->groups);
    vec_free(&forager->sinks);
    vec_free(&forager->breakable);
    vec_free(&forager->start);
    free(forager->cut);
    free(forager->cut_assertions);
    trace_free(forager->step);
    machine_free(forager->machine);
    free(forager);
}

void forager_learn(forager_t *forager, const trace_t *trace) {
    const index_list_t *inputs = &forager->slice->inputs;
    for (size_t step = 0;
         step < trace->length && forager->examples.count < MOST_EXAMPLES * inputs->count; step++)
        for (size_t i = 0; i < inputs->count; i++)
            vec_push(&forager->examples, trace_row(trace, (long)step)[inputs->items[i]]);
}

// Starts from the step before, an example or no event at all, and changes a few.
static void choose_inputs(forager_t *forager, const urn_t *urn, const node_t *parent,
                          value_t *row) {
    const index_list_t *inputs = &forager->slice->inputs;
    if (!inputs->count)
        return;
    size_t examples = forager->examples.count / inputs->count;
    const value_t *base = parent ? parent->values : NULL;
    if (examples && (!base || below(forager, 4) == 0))
        base = forager->examples.items + below(forager, examples) * inputs->count;
    uint64_t manner = below(forager, 8);
    for (size_t i = 0; i < inputs->count; i++) {
        const type_t *type = &urn->leeway[inputs->items[i]].type;
        value_t value =
            base && (manner > 2 || type->sort != SORT_BOOL) ? base[i] : type_default(type);
        if (manner == 7 && below(forager, 2))
            value = urn_draw_other(urn, &forager->random, type, value);
        urn_set(urn, row, inputs->items[i], value);
    }
    urn_stir(urn, &forager->random, row);
}

// Bends variables away from the values that the step gave them without faults.
static faults_t choose_faults(forager_t *forager, const node_t *parent, const value_t *row) {
    faults_t faults = {.lawless = true};
    if (parent && parent->faults.count && below(forager, 2))
        return parent->faults;
    while (forager->breakable.count && faults.count < MOST_FAULTS &&
           (!faults.count || below(forager, 2))) {
        uint32_t variable = forager->breakable.items[below(forager, forager->breakable.count)];
        type_t type = variable_at(forager, variable)->type;
        type.has_low &= type.inherent;
        type.has_high &= type.inherent;
        faults.variables[faults.count] = variable;
        faults.values[faults.count++] =
            urn_draw_other(&forager->urn, &forager->random, &type, row[variable]);
    }
    return faults;
}

// Computes a step of the trace, whose inputs are in place; false if it breaks a constraint. A fault
// may hit one scalar of a record, so the step is taken once without, to give the others.
static bool take_step(forager_t *forager, trace_t *trace, size_t step, bool first,
                      const faults_t *faults) {
    bitset_clear(trace->cut);
    if (faults->lawless)
        bitset_unite(trace->cut, forager->cut_assertions);
    for (size_t i = 0; i < faults->count; i++) {
        bitset_add(trace->cut, variable_at(forager, faults->variables[i])->element);
        trace_row(trace, (long)step)[faults->variables[i]] = faults->values[i];
    }
    return machine_step(forager->machine, trace, step, first);
}

static uint64_t coarse(value_t value) {
    if (value > -EXACT_BELOW && value < EXACT_BELOW)
        return (uint64_t)value;
    double number = value_to_double(value);
    if (fabs(number) < EXACT_BELOW)
        return (uint64_t)lround(number);
    int size;
    frexp(number, &size);
    return hash_mix((uint64_t)size, value_sign(value) > 0);
}

static bool note_feature(pool_t *pool, uint64_t hash) {
    bool seen = bitset_has(pool->seen, hash % SEEN_BITS);
    bitset_add(pool->seen, hash % SEEN_BITS);
    return !seen;
}

// NEWS_KINDS if there is none.
static news_t news_in(forager_t *forager, pool_t *pool, const value_t *row) {
    news_t news = NEWS_KINDS;
    uint64_t hash = 0;
    for (size_t i = 0; i < forager->groups.count; i++) {
        hash = hash_mix(i % GROUP_SIZE ? hash : hash_mix(0, i + 1),
                        coarse(row[forager->groups.items[i]]));
        if (i % GROUP_SIZE == GROUP_SIZE - 1 && note_feature(pool, hash))
            news = NEWS_OF_GROUP;
    }
    for (size_t i = 0; i < forager->watched.count; i++)
        if (note_feature(pool, hash_mix(i << 32, coarse(row[forager->watched.items[i]]))))
            news = NEWS_OF_ONE;
    return news;
}

static const node_t *keep_step(forager_t *forager, pool_t *pool, const node_t *parent,
                               const faults_t *faults) {
    const index_list_t *inputs = &forager->slice->inputs, *state = &forager->slice->state;
    const value_t *row = trace_row(forager->step, 0);
    node_t *node =
        arena_alloc(&pool->arena, sizeof *node + (inputs->count + state->count) * sizeof(value_t));
    *node = (node_t){parent, parent ? parent->depth + 1 : 0, pool == &forager->faulty, *faults};
    for (size_t i = 0; i < inputs->count; i++)
        node->values[i] = row[inputs->items[i]];
    for (size_t i = 0; i < state->count; i++)
        node->values[inputs->count + i] = row[state->items[i]];
    pool->values += sizeof *node / sizeof(value_t) + inputs->count + state->count;
    return node;
}

static trace_t *trace_to(forager_t *forager, const node_t *last) {
    const index_list_t *inputs = &forager->slice->inputs;
    trace_t *trace = trace_new(forager->system, last->depth + 1);
    trace->cut = bitset_new(forager->cut->size);
    bitset_t *ever_cut = bitset_new(forager->cut->size);
    const node_t **path = xcalloc(trace->length, sizeof *path);
    for (const node_t *node = last; node; node = node->parent)
        path[node->depth] = node;
    for (size_t step = 0; step < trace->length; step++) {
        for (size_t i = 0; i < inputs->count; i++)
            trace_row(trace, (long)step)[inputs->items[i]] = path[step]->values[i];
        take_step(forager, trace, step, step == 0, &(faults_t){0});
        take_step(forager, trace, step, step == 0, &path[step]->faults);
        bitset_unite(ever_cut, trace->cut);
    }
    free(path);
    free(trace->cut);
    trace->cut = ever_cut;
    return trace;
}

// Later nodes are rarer, so they are drawn more often. Null starts a new run.
static const node_t *choose_node(forager_t *forager, bool sound) {
    const pool_t *pool = sound || below(forager, 2) ? &forager->sound : &forager->faulty;
    size_t kind = below(forager, NEWS_KINDS), count = pool->nodes[kind].count;
    uint64_t first = below(forager, count + 1), second = below(forager, count + 1);
    uint64_t place = first > second ? first : second;
    return place && below(forager, 16) ? pool->nodes[kind].items[place - 1] : NULL;
}

static bool enter_state(forager_t *forager, const node_t *node) {
    const slice_t *slice = forager->slice;
    const value_t *state = node ? node->values + slice->inputs.count : forager->start.items;
    for (size_t i = 0; i < slice->state.count; i++) {
        if (value_is_big(state[i]))
            return false;
        trace_row(forager->step, -1)[slice->state.items[i]] = state[i];
    }
    return true;
}

static bool stands_still(const forager_t *forager) {
    const index_list_t *state = &forager->slice->state;
    const value_t *row = trace_row(forager->step, 0), *before = trace_row(forager->step, -1);
    for (size_t i = 0; i < state->count; i++)
        if (row[state->items[i]] != before[state->items[i]])
            return false;
    return true;
}

// Timers can take hundreds of steps. Each doubling is half as likely, and so costs the same.
static uint64_t burst_length(forager_t *forager) {
    uint64_t length = USUAL_BURST;
    while (length < LONGEST_BURST && below(forager, 2))
        length *= 2;
    return length;
}

// One step, or a burst of like ones, from a kept state. Returns the step that breaks the goal, if
// any.
static const node_t *venture(forager_t *forager) {
    bool sound = below(forager, 2);
    const node_t *node = choose_node(forager, sound);
    value_t *row = trace_row(forager->step, 0);
    // A fault shows best at a step where something rare happens, so take such a step again.
    bool again = !sound && node && below(forager, 3) == 0;
    bool injects = again || (!sound && below(forager, 2));
    for (size_t i = 0; again && i < forager->slice->inputs.count; i++)
        row[forager->slice->inputs.items[i]] = node->values[i];
    if (again)
        node = node->parent;
    else
        choose_inputs(forager, injects ? &forager->lawless_urn : &forager->urn, node, row);
    faults_t faults = {0};
    bool burst = below(forager, sound ? 2 : 8) == 0;
    for (uint64_t steps = !burst  ? 1 + below(forager, 3)
                          : sound ? burst_length(forager)
                                  : 1 + below(forager, burst_length(forager));
         steps-- && enter_state(forager, node);) {
        bool allowed = take_step(forager, forager->step, 0, !node, &(faults_t){0});
        if (injects) {
            faults = faults.lawless ? faults : choose_faults(forager, node, row);
            allowed = take_step(forager, forager->step, 0, !node, &faults);
        }
        pool_t *pool = injects || (node && node->faulty) ? &forager->faulty : &forager->sound;
        bool breaks = allowed && !machine_slot_value(forager->machine, forager->goal_slot);
        if (!allowed || (!breaks && sinks_hold(&forager->sinks, row)) ||
            (pool->values > MOST_KEPT_VALUES && !breaks))
            return NULL;
        news_t news = news_in(forager, pool, row);
        if (news != NEWS_KINDS || breaks || steps)
            node = keep_step(forager, pool, node, &faults);
        if (breaks)
            return node;
        if (news != NEWS_KINDS)
            vec_push(&pool->nodes[news], node);
        if (burst && stands_still(forager))
            return NULL;
        if (!burst && steps) {
            injects = false;
            faults = (faults_t){0};
            choose_inputs(forager, &forager->urn, node, row);
        }
    }
    return NULL;
}

static void aim(forager_t *forager, const bitset_t *cut) {
    const system_t *system = forager->system;
    pool_clear(&forager->faulty);
    bitset_assign(forager->faulty.seen, forager->sound.seen);
    bitset_assign(forager->cut, cut);
    forager->breakable.count = 0;
    BITSET_EACH (index, forager->slice->variables)
        if (variable_at(forager, index)->definition &&
            bitset_has(cut, variable_at(forager, index)->element))
            vec_push(&forager->breakable, index);
    bitset_clear(forager->cut_assertions);
    for (size_t i = 0; i < system->constraints.count; i++)
        if (bitset_has(cut, system->constraints.items[i].element))
            bitset_add(forager->cut_assertions, system->constraints.items[i].element);
    urn_free(&forager->lawless_urn);
    forager->lawless_urn = urn_new(system, forager->cut_assertions, forager->slice);
}

static bool may_go_on(const forager_t *forager, const stop_t *stop) {
    return !stop_due(stop) && value_big_count() - forager->big_values < MOST_BIG_VALUES;
}

trace_t *forager_search(forager_t *forager, const bitset_t *cut, const stop_t *stop) {
    if (!bitset_equal(cut, forager->cut))
        aim(forager, cut);
    const node_t *failure = NULL;
    value_allow_rounding(true);
    for (unsigned ventures = 0;
         !failure && (ventures % STEPS_PER_STOP_CHECK || may_go_on(forager, stop)); ventures++) {
        if (forager->faulty.values > MOST_KEPT_VALUES)
            pool_clear(&forager->faulty);
        failure = venture(forager);
    }
    value_allow_rounding(false);
    return failure ? trace_to(forager, failure) : NULL;
}

size_t forager_finds(const forager_t *forager) {
    return forager->sound.nodes[NEWS_OF_ONE].count;
}

const value_t *forager_state_before(const forager_t *forager, size_t find, unsigned depth) {
    const node_t *node = forager->sound.nodes[NEWS_OF_ONE].items[find];
    return node->depth < depth ? NULL : node->parent->values + forager->slice->inputs.count;
}

trace_t *forager_run_before(forager_t *forager, size_t find) {
    return trace_to(forager, forager->sound.nodes[NEWS_OF_ONE].items[find]->parent);
}
