// Z3 gives each nested `if` of numbers an unknown of its own, and sends each equation through its
// congruence closure as well as its simplex. Both are slow on the chains of `if` that fill these
// models. So a variable gets one unknown, bounded on both sides by whichever branch is taken.
#include "core/smt/encoding.h"

encoding_t encoding_new(const system_t *system, const bitset_t *cut, const bitset_t *switched) {
    return (encoding_t){.system = system,
                        .cut = cut ? bitset_clone(cut) : NULL,
                        .switched = switched ? bitset_clone(switched) : NULL};
}

void encoding_free(encoding_t *encoding) {
    free(encoding->cut);
    free(encoding->switched);
    map_free(&encoding->stand_ins);
}

static const variable_t *variable_of(const encoding_t *encoding, term_t term) {
    return &encoding->system->variables.items[term->payload];
}

term_t encoding_own(const encoding_t *encoding, term_t variable) {
    return term_make(encoding->system->terms, TERM_OWN, variable->sort, variable->payload, NULL, 0);
}

// Null if it is free or cut.
static term_t kept_definition(const encoding_t *encoding, term_t term) {
    const variable_t *variable = variable_of(encoding, term);
    return bitset_has(encoding->cut, variable->element) ? NULL : variable->definition;
}

// Null if it has none.
static term_t switch_of(const encoding_t *encoding, term_t term) {
    uint32_t element = variable_of(encoding, term)->element;
    return bitset_has(encoding->switched, element) ? term_switch(encoding->system->terms, element)
                                                   : NULL;
}

static term_t equation_stand_in(terms_t *terms, term_t left, term_t right) {
    if (left->op == TERM_ITE && right->op == TERM_OWN)
        return term_ite(terms, left->args[0], term_eq(terms, left->args[1], right),
                        term_eq(terms, left->args[2], right));
    return term_and(terms, term_le(terms, left, right), term_le(terms, right, left));
}

term_t encoding_stand_in(encoding_t *encoding, term_t term, int step, bool plainly) {
    bool equation = term->op == TERM_EQ && term->args[0]->sort != SORT_BOOL && !plainly;
    if (term->op != TERM_VAR && !equation)
        return NULL;
    term_t definition = equation || step < 0 ? NULL : kept_definition(encoding, term);
    if (definition && (plainly || !switch_of(encoding, term)))
        return definition;
    term_t stand_in = (term_t)(uintptr_t)map_get(&encoding->stand_ins, term->id);
    if (!stand_in) {
        stand_in = equation
                       ? equation_stand_in(encoding->system->terms, term->args[0], term->args[1])
                       : encoding_own(encoding, term);
        map_put(&encoding->stand_ins, term->id, (uintptr_t)stand_in);
    }
    return stand_in;
}

term_t encoding_of_own(encoding_t *encoding, term_t own, int step) {
    terms_t *terms = encoding->system->terms;
    const variable_t *variable = variable_of(encoding, own);
    term_t bounds = type_contains(terms, &variable->type, own);
    term_t always =
        variable->type.inherent || !variable->definition ? bounds : term_bool(terms, true);
    if (!kept_definition(encoding, own))
        return always;
    term_t if_kept = step < 0 ? term_implies(terms, term_at(terms, term_init(terms), 1), bounds)
                              : term_eq(terms, variable->definition, own);
    term_t on = switch_of(encoding, own);
    return term_and(terms, always, on ? term_implies(terms, on, if_kept) : if_kept);
}
