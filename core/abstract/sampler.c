#include "core/abstract/sampler.h"

#include "core/system/random.h"

enum { FRUITLESS_TRIES = 60, MOST_SAMPLES = 512 };

struct sampler {
    const system_t *system;
    term_list_t predicates;
    term_t known;
    slice_t slice;
    machine_t *machine;
    value_list_t samples; // the inputs of the solver's steps, a row each
    size_t sampled;
    size_t step;
    random_t random;
};

sampler_t *sampler_new(const task_t *task, const term_list_t *predicates, term_t known) {
    sampler_t *sampler = xcalloc(1, sizeof *sampler);
    *sampler = (sampler_t){task->system, .known = known, .machine = machine_new(task->system)};
    term_list_t *watched = &sampler->predicates;
    term_list_append(watched, predicates);
    vec_push(watched, known);
    sampler->slice = slice_of(task->system, task->cut, watched->items, watched->count);
    for (size_t i = 0; i < watched->count; i++)
        machine_watch(sampler->machine, watched->items[i]);
    watched->count--;
    return sampler;
}

void sampler_free(sampler_t *sampler) {
    vec_free(&sampler->predicates);
    vec_free(&sampler->samples);
    slice_free(&sampler->slice);
    machine_free(sampler->machine);
    free(sampler);
}

void sampler_aim(sampler_t *sampler, size_t step) {
    sampler->step = step;
}

static void keep_sample(sampler_t *sampler, const value_t *row) {
    const index_list_t *inputs = &sampler->slice.inputs;
    size_t start = sampler->sampled++ % MOST_SAMPLES * inputs->count;
    vec_reserve(&sampler->samples, start + inputs->count);
    for (size_t i = 0; i < inputs->count; i++)
        sampler->samples.items[start + i] = row[inputs->items[i]];
}

// Takes all inputs or about half of them from a sample, and perhaps flips a Boolean. So each input
// stays within its type.
static void vary_inputs(sampler_t *sampler, value_t *row) {
    const index_list_t *inputs = &sampler->slice.inputs;
    random_t *random = &sampler->random;
    size_t samples = sampler->sampled < MOST_SAMPLES ? sampler->sampled : MOST_SAMPLES;
    const value_t *sample = sampler->samples.items + random_below(random, samples) * inputs->count;
    bool whole = random_below(random, 2);
    for (size_t i = 0; i < inputs->count; i++)
        if (whole || random_below(random, 2))
            row[inputs->items[i]] = sample[i];
    uint32_t flipped = inputs->items[random_below(random, inputs->count)];
    if (!whole && sampler->system->variables.items[flipped].type.sort == SORT_BOOL)
        row[flipped] = !row[flipped];
}

static bitset_t *valuation_now(const sampler_t *sampler) {
    bitset_t *holds = bitset_new(sampler->predicates.count);
    for (size_t i = 0; i < sampler->predicates.count; i++)
        if (machine_value(sampler->machine, sampler->predicates.items[i]))
            bitset_add(holds, i);
    return holds;
}

// Of two valuations with one hash, the second is left to the solver.
static void try_inputs(sampler_t *sampler, trace_t *trace, size_t most, bitset_list_t *found) {
    map_t seen = {0};
    for (size_t i = 0; i < found->count; i++)
        map_put(&seen, bitset_hash(found->items[i]) >> 1, true);
    for (unsigned fruitless = 0; fruitless < FRUITLESS_TRIES && found->count < most; fruitless++) {
        vary_inputs(sampler, trace_row(trace, (long)sampler->step));
        if (!machine_step(sampler->machine, trace, sampler->step, sampler->step == 0) ||
            !machine_value(sampler->machine, sampler->known))
            continue;
        bitset_t *holds = valuation_now(sampler);
        uint64_t key = bitset_hash(holds) >> 1;
        if (map_get(&seen, key)) {
            free(holds);
            continue;
        }
        map_put(&seen, key, true);
        vec_push(found, holds);
        fruitless = 0;
    }
    map_free(&seen);
}

void sampler_look(sampler_t *sampler, solver_t *solver, size_t most, bitset_list_t *found) {
    trace_t *trace = sampler->slice.inputs.count ? solver_trace(solver, sampler->step + 1) : NULL;
    if (!trace)
        return;
    keep_sample(sampler, trace_row(trace, (long)sampler->step));
    bool first = solver_holds(solver, term_init(sampler->system->terms));
    if (sampler->step == 0 || machine_step(sampler->machine, trace, 0, first))
        try_inputs(sampler, trace, most, found);
    trace_free(trace);
}
