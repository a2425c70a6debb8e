// The paper tags each condition and follows the tags forward, which costs a copy of the model per
// goal. Here observability flows backward from the outputs, once for all goals. Through a delay it
// depends on the future, so it is promised now and checked a step later.
#include "core/testgen/observe.h"

void operands_unmasked(terms_t *terms, term_op_t op, const term_t *operands, size_t count,
                       term_list_t *unmasked) {
    unmasked->count = 0;
    if (op == TERM_ITE) {
        vec_push(unmasked, term_not(terms, term_eq(terms, operands[1], operands[2])));
        vec_push(unmasked, operands[0]);
        vec_push(unmasked, term_not(terms, operands[0]));
        return;
    }
    bool chain = op == TERM_AND || op == TERM_OR;
    term_t others = term_bool(terms, true);
    for (size_t i = 0; i < count; i++) {
        vec_push(unmasked, others);
        if (chain && i + 1 < count)
            others = term_and(terms, others, term_is(terms, operands[i], op == TERM_AND));
    }
    others = term_bool(terms, true);
    for (size_t i = count; chain && i-- > 1;) {
        others = term_and(terms, term_is(terms, operands[i], op == TERM_AND), others);
        unmasked->items[i - 1] = term_and(terms, unmasked->items[i - 1], others);
    }
}

promise_t *plan_add_promise(plan_t *plan) {
    uint32_t variable =
        system_add_internal(plan->system, "~promise", (type_t){.sort = SORT_BOOL}, NULL);
    vec_push(&plan->promises, (promise_t){.variable = variable});
    return &vec_last(&plan->promises);
}

static term_t observed_at(const map_t *observed, term_t term) {
    return (term_t)(uintptr_t)map_get(observed, term->id);
}

static void observe_also(terms_t *terms, map_t *observed, term_t term, term_t when) {
    term_t before = observed_at(observed, term);
    map_put(observed, term->id, (uintptr_t)(before ? term_or(terms, before, when) : when));
}

// A model without outputs is watched through its goals.
static void list_outputs(const system_t *system, term_list_t *outputs) {
    for (uint32_t i = 0; i < system->variables.count; i++)
        if (system->variables.items[i].call == 0 && system->variables.items[i].role == ROLE_OUTPUT)
            vec_push(outputs, system_var(system, i));
    for (size_t i = outputs->count ? system->goals.count : 0; i < system->goals.count; i++)
        vec_push(outputs, system->goals.items[i].term);
}

map_t observe_terms(plan_t *plan) {
    system_t *system = plan->system;
    terms_t *terms = system->terms;
    const uint32_t count = (uint32_t)plan->base->variables.count;
    map_t observed = {0}, seen = {0};
    term_list_t order = {0}, scratch = {0};
    list_outputs(plan->base, &scratch);
    for (size_t i = 0; i < scratch.count; i++) {
        term_subterms(scratch.items[i], &seen, &order);
        observe_also(terms, &observed, scratch.items[i], term_bool(terms, true));
    }
    // A variable stands for each one's observability until that is known, so the order of the
    // definitions does not matter.
    uint32_t *proxies = xcalloc(count, sizeof *proxies);
    for (uint32_t i = 0; i < count; i++) {
        term_t definition = system->variables.items[i].definition;
        observe_also(terms, &observed, system_var(system, i), term_bool(terms, false));
        if (!definition)
            continue;
        proxies[i] = system_add_internal(system, "~observed", (type_t){.sort = SORT_BOOL}, NULL);
        term_subterms(definition, &seen, &order);
        observe_also(terms, &observed, definition, system_var(system, proxies[i]));
    }
    for (size_t i = order.count; i-- > 0;) {
        term_t term = order.items[i], when = observed_at(&observed, term);
        operands_unmasked(terms, term->op, term->args, term->count, &scratch);
        for (size_t j = 0; j < term->count; j++)
            observe_also(terms, &observed, term->args[j], term_and(terms, when, scratch.items[j]));
        if (term->op != TERM_PRE || !system->variables.items[term->payload].definition)
            continue;
        promise_t *promise = plan_add_promise(plan);
        promise->evidence = when;
        observe_also(terms, &observed, system_var(system, (uint32_t)term->payload),
                     system_var(system, promise->variable));
    }
    for (uint32_t i = 0; i < count; i++)
        if (system->variables.items[i].definition)
            system->variables.items[proxies[i]].definition =
                observed_at(&observed, system_var(system, i));
    free(proxies);
    vec_free(&order);
    vec_free(&scratch);
    map_free(&seen);
    return observed;
}

term_t promises_settled(const plan_t *plan, system_t *system) {
    terms_t *terms = system->terms;
    term_list_t kept = {0}, quiet = {0};
    for (size_t i = 0; i < plan->promises.count; i++) {
        promise_t promise = plan->promises.items[i];
        vec_push(&kept,
                 term_implies(terms, system_pre_var(system, promise.variable), promise.evidence));
        vec_push(&quiet, term_not(terms, system_var(system, promise.variable)));
    }
    term_t honest = system_so_far(
        system, term_or(terms, term_init(terms), term_all(terms, kept.items, kept.count)));
    term_t settled = term_and(terms, honest, term_all(terms, quiet.items, quiet.count));
    vec_free(&kept);
    vec_free(&quiet);
    return settled;
}
