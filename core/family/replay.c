#include "core/family/heir.h"
#include "core/system/term_text.h"

enum { MOST_SOURCES = 12 };

typedef struct {
    heir_t *heir;
    machine_t *machine;
    index_list_t open;
    size_t *shortest; // by goal: the length of the best trace so far, or 0
} replayer_t;

// A variant often fails in the same way, but later: the last inputs are held for as long again.
static void prolong(trace_t *trace, const system_t *system) {
    size_t length = trace->length;
    trace_resize(trace, system, 2 * length);
    for (size_t step = length; step < trace->length; step++)
        for (size_t i = 0; i < trace->width; i++)
            trace_row(trace, (long)step)[i] = trace_row(trace, (long)length - 1)[i];
}

// Notes the goals that the step just computed breaks sooner than any trace before.
static bool breaks_sooner(replayer_t *replayer, size_t length, const dossier_t *source) {
    heir_t *heir = replayer->heir;
    bool sooner = false;
    for (size_t i = 0; i < replayer->open.count; i++) {
        uint32_t goal = replayer->open.items[i];
        if ((replayer->shortest[goal] && replayer->shortest[goal] <= length) ||
            machine_value(replayer->machine, heir->task->goals[goal]))
            continue;
        replayer->shortest[goal] = length;
        bitset_add(heir->doomed, goal);
        heir->lineages[goal] = (lineage_t){REUSE_TRACE, source};
        sooner = true;
    }
    return sooner;
}

static void replay(replayer_t *replayer, trace_t *trace, const dossier_t *source) {
    const system_t *system = replayer->heir->system;
    task_t *task = replayer->heir->task;
    if (trace->cut || !trace->length || !trace_well_typed(system, trace, -1))
        return;
    prolong(trace, system);
    for (size_t step = 0; step < trace->length && !stop_due(&task->stop); step++) {
        if (!trace_well_typed(system, trace, (long)step) ||
            !machine_step(replayer->machine, trace, step, step == 0))
            return;
        if (!breaks_sooner(replayer, step + 1, source))
            continue;
        trace_t *prefix = trace_clone(trace);
        trace_resize(prefix, system, step + 1);
        task_falsify(task, trace_clone(prefix), "replay");
        store_add_trace(task->store, prefix);
    }
}

void replay_old_traces(heir_t *heir) {
    replayer_t replayer = {.heir = heir};
    heir_hopeful_goals(heir, &replayer.open);
    dossier_list_t sources = heir_sources(heir, PART_TRACES, MOST_SOURCES);
    if (sources.count && replayer.open.count) {
        replayer.machine = machine_new(heir->system);
        replayer.shortest = xcalloc(heir->task->count, sizeof *replayer.shortest);
        for (size_t i = 0; i < replayer.open.count; i++)
            machine_watch(replayer.machine, heir->task->goals[replayer.open.items[i]]);
    }
    for (size_t i = 0; replayer.machine && i < sources.count && !stop_due(&heir->task->stop); i++) {
        FILE *in = dossier_read_part(sources.items[i], PART_TRACES);
        for (trace_t *trace; in && (trace = trace_read(in, heir->system)); trace_free(trace))
            replay(&replayer, trace, sources.items[i]);
        if (in)
            fclose(in);
    }
    machine_free(replayer.machine);
    free(replayer.shortest);
    vec_free(&replayer.open);
    vec_free(&sources);
}
