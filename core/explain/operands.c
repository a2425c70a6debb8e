// In a copy of the system that is cut down to the core, each operand is an element. A minimal core
// over those elements is then the operands that are needed.
#include "core/explain/operands.h"

#include "core/explain/explain.h"
#include "core/explain/loosen.h"
#include "core/explain/reprove.h"

typedef struct {
    loosened_t loose;
    bitset_t *followed; // the operands, by element, whose cut frees all that they bear on
    const operands_observer_t *observer;
} scales_t;

static bool lies_below(const system_t *system, uint32_t site, const bitset_t *sites) {
    do
        site = system->sites.items[site].parent;
    while (site != NONE && !bitset_has(sites, site));
    return site != NONE;
}

// A quantifier or an index repeats an operand: one site for each value.
static uint64_t copies_key(const site_t *site) {
    return hash_mix(hash_mix(hash_mix(site->call, site->span.file), site->span.start),
                    site->span.end) >>
           1;
}

static void tell_unneeded(void *context, const bitset_t *needed) {
    const scales_t *scales = context;
    const loosened_t *loose = &scales->loose;
    const system_t *system = loose->system;
    bitset_t *spare = bitset_new(system->sites.count), *unneeded = bitset_clone(spare);
    map_t kept = {0};
    for (size_t i = loose->sites.count; i--;) { // parents first
        size_t element = loose->first_operand + i;
        uint32_t site = loose->sites.items[i];
        if ((bitset_has(scales->followed, element) && !bitset_has(needed, element)) ||
            lies_below(system, site, spare))
            bitset_add(spare, site);
        else
            map_put(&kept, copies_key(&system->sites.items[site]), true);
    }
    for (size_t i = loose->sites.count; i--;) {
        uint32_t site = loose->sites.items[i];
        if (!map_get(&kept, copies_key(&system->sites.items[site])) &&
            !lies_below(system, site, unneeded))
            bitset_add(unneeded, site);
    }
    scales->observer->unneeded(scales->observer->context, unneeded);
    map_free(&kept);
    free(unneeded);
    free(spare);
}

static bool weigh(scales_t *scales, const prover_t *prover, term_t goal, const proof_t *proof) {
    explain_observer_t observer = {.quick_core = tell_unneeded, .context = scales};
    explanation_t explanation =
        explain(prover, goal, proof, scales->followed, EXPLAIN_MINIMAL, &observer);
    bool minimal = explanation.cores.count > 0;
    if (minimal)
        tell_unneeded(scales, explanation.cores.items[0]);
    explanation_free(&explanation);
    return minimal;
}

static bool span_within(span_t inner, span_t outer) {
    return inner.file == outer.file && outer.start <= inner.start && inner.end <= outer.end;
}

// An obligation has its own copy of the conditions that guard it, in its statement and in those
// that call it. Loosening would not reach that copy, so these statements stay whole.
static void spare_guards(const system_t *system, const goal_t *goal, bitset_t *core) {
    span_t span = goal->span;
    for (uint32_t call = goal->call; call != NONE; call = system->calls.items[call].parent) {
        BITSET_EACH (index, core) {
            const element_t *element = &system->elements.items[index];
            if (element->call == call && element->site != NONE &&
                span_within(span, system->sites.items[element->site].span))
                bitset_remove(core, index);
        }
        span = system->calls.items[call].span;
    }
}

bool operands_unneeded(const prover_t *prover, const goal_t *goal, const result_t *valid,
                       const bitset_t *elements, const bitset_t *core,
                       const operands_observer_t *observer) {
    bitset_t *cut = bitset_minus(elements, core), *opened = bitset_clone(core);
    if (goal->site == NONE)
        spare_guards(prover->system, goal, opened);
    scales_t scales = {loosen(prover->system, cut, opened), .observer = observer};
    const loosened_t *loose = &scales.loose;
    scales.followed = bitset_new(loose->system->elements.count);
    for (size_t i = 0; i < loose->sites.count; i++)
        if (loosened_follows(loose, loose->sites.items[i]))
            bitset_add(scales.followed, loose->first_operand + i);

    prover_t own = prover_for_copy(prover, loose->system);
    result_t result = reprove(&own, goal->term, valid);
    bool minimal =
        result.verdict == VERDICT_VALID && weigh(&scales, &own, goal->term, &result.proof);
    result_free(&result);
    store_free(own.store);
    free(scales.followed);
    loosened_free(&scales.loose);
    free(opened);
    free(cut);
    return minimal;
}
