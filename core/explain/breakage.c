#include "core/explain/breakage.h"

#include "core/prove/engine.h"

trace_t *breakage_recall(const system_t *system, store_t *store, term_t goal, const bitset_t *cut) {
    machine_t *machine = machine_new(system);
    trace_t *best = NULL;
    const trace_t *stored;
    for (size_t i = 0; !(best && best->length == 1) && (stored = store_trace(store, i)); i++) {
        if (stored->width != system->variables.count || !stored->cut ||
            stored->cut->size != cut->size || !bitset_meets(stored->cut, cut))
            continue;
        // A replay fills in the variables that are cut now but were not then.
        trace_t *trace = trace_clone(stored);
        if (!bitset_within(cut, trace->cut))
            machine_replay(machine, trace, goal);
        bitset_assign(trace->cut, cut);
        uint32_t step = machine_replay(machine, trace, goal);
        if (step == NONE || (best && best->length <= step + 1)) {
            trace_free(trace);
            continue;
        }
        trace_resize(trace, system, step + 1);
        trace_free(best);
        best = trace;
    }
    machine_free(machine);
    return best;
}

trace_t *breakage_shortest(const prover_t *prover, term_t goal, const bitset_t *cut,
                           const trace_t *known) {
    result_t result;
    task_t *task = task_new(prover, cut, &goal, 1, NULL, &result);
    void *bmc = bmc_engine.start(task, prover->smt);
    while (!stop_due(&task->stop)) {
        if (known && known->length == result.cleared + 1 &&
            task_falsify(task, trace_clone(known), "replay"))
            break;
        if (bmc_engine.advance(bmc, &task->stop) == ENGINE_DONE)
            break;
    }
    bmc_engine.finish(bmc);
    task_free(task);
    return result.trace;
}
