#include "core/simulate/run.h"

#include <string.h>

enum {
    // A value is at most a block away from a checkpoint, so a wide system has short blocks.
    LONG_BLOCK = 64,
    SHORT_BLOCK = 8,
    BLOCK_VALUES = 1 << 17,
    KEPT_STEPS = 384, // computed, in windows: more than the widest screen shows
};

// What the runs of one system and cut have in common.
typedef struct {
    size_t owners;
    const system_t *system;
    machine_t *machine;
    size_t block_steps;
    index_list_t given, given_index, goal_slots;
} basis_t;

typedef struct {
    size_t owners;
    trace_t *trace;
} origin_t;

typedef struct {
    size_t owners;
    bitset_t *changed; // holds every variable that changes at one of these steps
    value_t values[];  // the row before the block, then the given values of each step
} block_t;

// A block with its first `trace.length` steps computed. The trace borrows the start's points.
typedef struct {
    trace_t trace;
    size_t block, used;
} window_t;

struct run {
    basis_t *basis;
    origin_t *start;
    size_t length, clock;
    VEC(block_t *) blocks;
    VEC(window_t) windows;
    index_list_t failing; // by goal
    uint32_t broken_step, broken_constraint;
};

static trace_t *start_from(const system_t *system, size_t width, const trace_t *from,
                           const bitset_t *cut) {
    trace_t *start = trace_new(system, 0);
    start->width = start->values.count = width;
    start->cut = cut && bitset_count(cut) ? bitset_clone(cut) : NULL;
    if (!from)
        return start;
    for (size_t i = 0; i < width && i < from->width; i++)
        trace_row(start, -1)[i] = trace_row(from, -1)[i];
    vec_copy(&start->points, &from->points);
    vec_copy(&start->arguments, &from->arguments);
    return start;
}

static basis_t *basis_new(const system_t *system, const bitset_t *cut) {
    basis_t *basis = xcalloc(1, sizeof *basis);
    *basis = (basis_t){
        .system = system, .machine = machine_new_whole(system), .block_steps = LONG_BLOCK};
    while (basis->block_steps > SHORT_BLOCK &&
           basis->block_steps * system->variables.count > BLOCK_VALUES)
        basis->block_steps /= 2;
    for (uint32_t i = 0; i < system->variables.count; i++) {
        const variable_t *variable = &system->variables.items[i];
        bool given = !variable->definition || bitset_has(cut, variable->element);
        vec_push(&basis->given_index, given ? (uint32_t)basis->given.count : NONE);
        if (given)
            vec_push(&basis->given, i);
    }
    for (size_t i = 0; i < system->goals.count; i++)
        vec_push(&basis->goal_slots, machine_watch(basis->machine, system->goals.items[i].term));
    return basis;
}

// Takes the start.
static run_t *run_on(basis_t *basis, trace_t *start) {
    run_t *run = xcalloc(1, sizeof *run);
    run->basis = basis;
    basis->owners++;
    run->start = xmemdup(&(origin_t){1, start}, sizeof(origin_t));
    run->broken_step = NONE;
    while (run->failing.count < basis->goal_slots.count)
        vec_push(&run->failing, NONE);
    return run;
}

run_t *run_new(const system_t *system, const trace_t *start) {
    const bitset_t *cut = start ? start->cut : NULL;
    return run_on(basis_new(system, cut), start_from(system, system->variables.count, start, cut));
}

run_t *run_anew(const run_t *like, const trace_t *start) {
    const trace_t *old = run_start(like);
    return run_on(like->basis, start_from(run_system(like), old->width, start, old->cut));
}

void run_extend(run_t *run, const trace_t *trace) {
    const index_list_t *given = run_given(run);
    value_t *values = xcalloc(given->count + 1, sizeof *values);
    for (size_t step = 0; step < trace->length; step++) {
        for (size_t i = 0; i < given->count; i++) {
            uint32_t variable = given->items[i];
            values[i] = variable < trace->width
                            ? trace_row(trace, (long)step)[variable]
                            : type_default(&run_system(run)->variables.items[variable].type);
        }
        run_append(run, values);
    }
    free(values);
}

run_t *run_from_trace(const system_t *system, const trace_t *trace) {
    run_t *run = run_new(system, trace);
    run_extend(run, trace);
    return run;
}

run_t *run_widen(const run_t *run, const system_t *system) {
    run_t *wider = run_new(system, run_start(run));
    run_follow(wider, run, run->length);
    return wider;
}

run_t *run_moved(const run_t *run, const system_t *system, const trace_t *start) {
    run_t *moved = run_clone(run), *fresh = run_new(system, start);
    moved->basis = fresh->basis;
    moved->start = fresh->start;
    fresh->basis = run->basis;
    fresh->start = run->start;
    run_free(fresh);
    return moved;
}

run_t *run_clone(const run_t *run) {
    run_t *clone = xmemdup(run, sizeof *run);
    memset(&clone->windows, 0, sizeof clone->windows);
    vec_copy(&clone->blocks, &run->blocks);
    vec_copy(&clone->failing, &run->failing);
    clone->basis->owners++;
    clone->start->owners++;
    for (size_t i = 0; i < clone->blocks.count; i++)
        clone->blocks.items[i]->owners++;
    return clone;
}

static void release_block(block_t *block) {
    if (--block->owners)
        return;
    free(block->changed);
    free(block);
}

static void release_basis(basis_t *basis) {
    if (--basis->owners)
        return;
    machine_free(basis->machine);
    vec_free(&basis->given);
    vec_free(&basis->given_index);
    vec_free(&basis->goal_slots);
    free(basis);
}

static void release_origin(origin_t *start) {
    if (--start->owners)
        return;
    trace_free(start->trace);
    free(start);
}

void run_free(run_t *run) {
    if (!run)
        return;
    for (size_t i = 0; i < run->blocks.count; i++)
        release_block(run->blocks.items[i]);
    for (size_t i = 0; i < run->windows.count; i++)
        vec_free(&run->windows.items[i].trace.values);
    vec_free(&run->windows);
    vec_free(&run->blocks);
    vec_free(&run->failing);
    release_basis(run->basis);
    release_origin(run->start);
    free(run);
}

void run_list_free(run_list_t *runs) {
    for (size_t i = 0; i < runs->count; i++)
        run_free(runs->items[i]);
    vec_free(runs);
}

const system_t *run_system(const run_t *run) {
    return run->basis->system;
}

size_t run_length(const run_t *run) {
    return run->length;
}

const trace_t *run_start(const run_t *run) {
    return run->start->trace;
}

const index_list_t *run_given(const run_t *run) {
    return &run->basis->given;
}

type_t given_type(const variable_t *variable) {
    type_t type = variable->type;
    if (variable->definition && !type.inherent)
        type.has_low = type.has_high = false;
    return type;
}

uint32_t run_given_index(const run_t *run, uint32_t variable) {
    const index_list_t *index = &run->basis->given_index;
    return variable < index->count ? index->items[variable] : NONE;
}

static value_t *given_values(const run_t *run, size_t step) {
    return run->blocks.items[step / run->basis->block_steps]->values + run->start->trace->width +
           step % run->basis->block_steps * run->basis->given.count;
}

const value_t *run_given_at(const run_t *run, size_t step) {
    return given_values(run, step);
}

// The window on a block: one that is open already, else a new one or the one longest unused.
static trace_t *window_on(run_t *run, size_t block) {
    window_t *window = NULL;
    for (size_t i = 0; i < run->windows.count; i++) {
        window_t *other = &run->windows.items[i];
        if (other->used && other->block == block) {
            other->used = ++run->clock;
            return &other->trace;
        }
        if (!window || other->used < window->used)
            window = other;
    }
    if (!window || (window->used && run->windows.count * run->basis->block_steps < KEPT_STEPS)) {
        vec_push(&run->windows, (window_t){0});
        window = &vec_last(&run->windows);
    }
    value_list_t values = window->trace.values;
    *window = (window_t){*run->start->trace, block, ++run->clock};
    vec_reserve(&values, (run->basis->block_steps + 1) * window->trace.width);
    window->trace.values = values;
    memcpy(values.items, run->blocks.items[block]->values, window->trace.width * sizeof(value_t));
    return &window->trace;
}

// Computes the step's block as far as the step. `holds` is set if any step had to be computed.
static trace_t *compute(run_t *run, size_t step, bool *holds) {
    size_t first = step - step % run->basis->block_steps;
    trace_t *window = window_on(run, step / run->basis->block_steps);
    const index_list_t *given = &run->basis->given;
    for (; first + window->length <= step; window->length++) {
        size_t at = first + window->length;
        value_t *row = trace_row(window, (long)window->length);
        const value_t *values = given_values(run, at);
        for (size_t i = 0; i < given->count; i++)
            row[given->items[i]] = values[i];
        *holds = machine_step(run->basis->machine, window, window->length, at == 0);
    }
    return window;
}

const value_t *run_row(run_t *run, long step) {
    if (step < 0)
        return trace_row(run->start->trace, -1);
    bool holds;
    return trace_row(compute(run, (size_t)step, &holds), step % (long)run->basis->block_steps);
}

const value_t *run_read(run_t *run, machine_t *reader, size_t step) {
    bool holds;
    trace_t *window = compute(run, step, &holds);
    machine_step(reader, window, step % run->basis->block_steps, step == 0);
    return trace_row(window, (long)(step % run->basis->block_steps));
}

static size_t block_values(const run_t *run, size_t steps) {
    return run->start->trace->width + steps * run->basis->given.count;
}

static size_t block_bytes(const run_t *run) {
    return sizeof(block_t) + block_values(run, run->basis->block_steps) * sizeof(value_t);
}

static block_t *new_block(const run_t *run) {
    block_t *block = xcalloc(1, block_bytes(run));
    block->owners = 1;
    block->changed = bitset_new(run->start->trace->width);
    return block;
}

// The block that takes the next step, which no other run shares.
static block_t *last_block(run_t *run) {
    if (run->length % run->basis->block_steps == 0) {
        block_t *block = new_block(run);
        memcpy(block->values, run_row(run, (long)run->length - 1),
               block_values(run, 0) * sizeof(value_t));
        vec_push(&run->blocks, block);
    } else if (vec_last(&run->blocks)->owners > 1) {
        block_t *copy = xmemdup(vec_last(&run->blocks), block_bytes(run));
        vec_last(&run->blocks)->owners--;
        copy->owners = 1;
        copy->changed = bitset_clone(copy->changed);
        vec_last(&run->blocks) = copy;
    }
    return vec_last(&run->blocks);
}

static uint32_t broken_constraint(const basis_t *basis, const bitset_t *cut) {
    const constraint_t *constraints = basis->system->constraints.items;
    uint32_t i = 0;
    while (machine_value(basis->machine, constraints[i].term) ||
           bitset_has(cut, constraints[i].element))
        i++;
    return i;
}

static void judge_step(run_t *run, uint32_t step, bool holds) {
    const basis_t *basis = run->basis;
    if (!holds && run->broken_step == NONE) {
        run->broken_step = step;
        run->broken_constraint = broken_constraint(basis, run->start->trace->cut);
    }
    for (size_t i = 0; i < run->failing.count && run->broken_step == NONE; i++)
        if (!machine_slot_value(basis->machine, basis->goal_slots.items[i]) &&
            run->failing.items[i] == NONE)
            run->failing.items[i] = step;
}

static void note_changes(bitset_t *changed, const value_t *row) {
    const value_t *before = row - changed->size;
    for (size_t first = 0; first < changed->size; first += 64) {
        size_t count = changed->size - first < 64 ? changed->size - first : 64;
        uint64_t word = 0;
        for (size_t i = 0; i < count; i++)
            word |= (uint64_t)(row[first + i] != before[first + i]) << i;
        changed->words[first / 64] |= word;
    }
}

const value_t *run_append(run_t *run, const value_t *given) {
    block_t *block = last_block(run);
    size_t step = run->length++;
    memmove(given_values(run, step), given, run->basis->given.count * sizeof *given);
    bool holds = true;
    const value_t *row =
        trace_row(compute(run, step, &holds), (long)(step % run->basis->block_steps));
    judge_step(run, (uint32_t)step, holds);
    note_changes(block->changed, row);
    return row;
}

void run_follow(run_t *run, const run_t *other, size_t length) {
    while (run->length < length)
        run_append(run, run_given_at(other, run->length));
}

void run_truncate(run_t *run, size_t length) {
    if (length >= run->length)
        return;
    run->length = length;
    while (run->blocks.count * run->basis->block_steps >= length + run->basis->block_steps)
        release_block(vec_pop(&run->blocks));
    for (size_t i = 0; i < run->windows.count; i++) {
        window_t *window = &run->windows.items[i];
        size_t first = window->block * run->basis->block_steps;
        if (first >= length)
            window->used = 0;
        else if (first + window->trace.length > length)
            window->trace.length = length - first;
    }
    for (size_t i = 0; i < run->failing.count; i++)
        if (run->failing.items[i] >= length)
            run->failing.items[i] = NONE;
    if (run->broken_step >= length)
        run->broken_step = NONE;
}

// ---- Between processes

static size_t steps_in(const run_t *run, size_t block) {
    size_t left = run->length - block * run->basis->block_steps;
    return left < run->basis->block_steps ? left : run->basis->block_steps;
}

size_t run_common_length(const run_t *a, const run_t *b) {
    size_t same = 0, most = a->length < b->length ? a->length : b->length,
           steps = a->basis->block_steps;
    if (a->start != b->start)
        return 0;
    while (same + steps <= most && a->blocks.items[same / steps] == b->blocks.items[same / steps])
        same += steps;
    while (same < most && memcmp(given_values(a, same), given_values(b, same),
                                 a->basis->given.count * sizeof(value_t)) == 0)
        same++;
    return same;
}

void run_pack(const run_t *run, size_t from, value_sink_t sink) {
    size_t first = from / run->basis->block_steps;
    sink.put(sink.context, (value_t)first);
    sink.put(sink.context, (value_t)run->length);
    sink.put(sink.context, run->broken_step);
    sink.put(sink.context, run->broken_constraint);
    for (size_t i = 0; i < run->failing.count; i++)
        sink.put(sink.context, run->failing.items[i]);
    for (size_t i = first; i < run->blocks.count; i++) {
        const block_t *block = run->blocks.items[i];
        for (size_t j = 0, count = block_values(run, steps_in(run, i)); j < count; j++)
            sink.put(sink.context, block->values[j]);
        BITSET_EACH (variable, block->changed)
            sink.put(sink.context, variable);
        sink.put(sink.context, NONE);
    }
}

void run_unpack(run_t *run, value_source_t source) {
    run_truncate(run, (size_t)source.get(source.context) * run->basis->block_steps);
    run->length = (size_t)source.get(source.context);
    run->broken_step = (uint32_t)source.get(source.context);
    run->broken_constraint = (uint32_t)source.get(source.context);
    for (size_t i = 0; i < run->failing.count; i++)
        run->failing.items[i] = (uint32_t)source.get(source.context);
    while (run->blocks.count * run->basis->block_steps < run->length) {
        block_t *block = new_block(run);
        for (size_t j = 0, count = block_values(run, steps_in(run, run->blocks.count)); j < count;
             j++)
            block->values[j] = source.get(source.context);
        for (value_t variable; (variable = source.get(source.context)) != NONE;)
            bitset_add(block->changed, (size_t)variable);
        vec_push(&run->blocks, block);
    }
}

// ---- Reading

trace_t *run_trace(run_t *run, size_t length) {
    trace_t *trace = trace_clone(run->start->trace);
    vec_reserve(&trace->values, (length + 1) * trace->width);
    trace->values.count = (length + 1) * trace->width;
    trace->length = length;
    for (long step = 0; step < (long)length; step++)
        memcpy(trace_row(trace, step), run_row(run, step), trace->width * sizeof(value_t));
    return trace;
}

uint32_t run_broken_step(const run_t *run, uint32_t *constraint) {
    if (constraint)
        *constraint = run->broken_constraint;
    return run->broken_step;
}

uint32_t run_failing_step(const run_t *run, uint32_t goal) {
    return run->failing.items[goal];
}

uint32_t run_next_change(run_t *run, uint32_t variable, size_t step, int direction) {
    long stride = direction < 0 ? -1 : 1;
    for (long at = (long)step + stride; at > 0 && at < (long)run->length; at += stride) {
        if (!bitset_has(run->blocks.items[(size_t)at / run->basis->block_steps]->changed, variable))
            continue;
        const value_t *value = run_row(run, at) + variable;
        if (*value != *(value - run->start->trace->width))
            return (uint32_t)at;
    }
    return NONE;
}
