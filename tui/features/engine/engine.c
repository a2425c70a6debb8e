// --engine: which engines prove and falsify.
#include "core/abstract/abstraction.h"
#include "core/prove/checker.h"
#include "tui/feature.h"

#define ENGINE_NAMES "bmc|induction|invariants|pdr|checker|abstraction"
enum { BMC, INDUCTION, INVARIANTS, ENGINE_COUNT = 6 };

static void choose_engines(worker_t *worker) {
    static const engine_t *const all[ENGINE_COUNT] = {&bmc_engine,       &induction_engine,
                                                      &invariant_engine, &pdr_engine,
                                                      &checker_engine,   &abstraction_engine};
    static const engine_t *chosen[ENGINE_COUNT + 1];
    bool wanted[ENGINE_COUNT] = {false};
    const char *name;
    size_t count = 0;
    for (size_t i = 0; (name = option_nth(worker->analysis->options, "engine", i)); i++)
        wanted[word_place(ENGINE_NAMES, name)] = true;
    // Invariants alone settle nothing, and induction has no base of its own.
    for (size_t i = 0; i < ENGINE_COUNT; i++)
        count += wanted[i];
    wanted[INDUCTION] |= wanted[INVARIANTS] && count == 1;
    wanted[BMC] |= wanted[INDUCTION];
    count = 0;
    for (size_t i = 0; i < ENGINE_COUNT; i++)
        if (wanted[i])
            chosen[count++] = all[i];
    if (count)
        worker->prover.engines = chosen;
}

static const option_t options[] = {
    {"engine", ENGINE_NAMES, "check explain screen",
     "Use only this engine; repeat it for several. Induction brings bmc for its base"},
    {0},
};

const feature_t engine_feature = {.options = options, .prepare = choose_engines};
