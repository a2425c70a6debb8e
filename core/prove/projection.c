#include "core/prove/projection.h"

// Can the relation be solved for the atom without leaving its sort?
static bool solvable(const relation_t *relation, term_t atom) {
    value_t factor = linear_factor(relation->form, atom);
    return factor && (atom->sort == SORT_REAL || factor == 1 || factor == -1);
}

// The relation that says most about the atom from the side of `sign`: an equation, else the
// tightest bound. Null if that cannot be solved for it.
static const relation_t *tightest(const relation_list_t *relations, term_t atom, int sign) {
    const relation_t *best = NULL;
    value_t best_room = 0;
    for (size_t i = 0; i < relations->count; i++) {
        const relation_t *relation = &relations->items[i];
        value_t factor = linear_factor(relation->form, atom);
        if (relation->op == TERM_EQ && solvable(relation, atom))
            return relation;
        if (!factor || (relation->op != TERM_EQ && value_sign(factor) != sign))
            continue;
        value_t room = value_abs(value_divide(relation->slack, factor));
        int order = best ? value_compare(room, best_room) : -1;
        if (order < 0 || (order == 0 && relation->op == TERM_LT)) {
            best = relation;
            best_room = room;
        }
    }
    return best && solvable(best, atom) ? best : NULL;
}

static bool bounded_on_both_sides(const relation_list_t *relations, term_t atom) {
    bool below = false, above = false;
    for (size_t i = 0; i < relations->count; i++) {
        int sign = value_sign(linear_factor(relations->items[i].form, atom));
        bool equation = sign && relations->items[i].op == TERM_EQ;
        below |= sign < 0 || equation;
        above |= sign > 0 || equation;
    }
    return below && above;
}

// Puts the atom at the pivot's bound, or just inside a strict one.
static relation_t resolve(arena_t *arena, relation_t relation, relation_t pivot, term_t atom) {
    value_t ratio =
        value_divide(linear_factor(relation.form, atom), linear_factor(pivot.form, atom));
    relation.form = linear_mix(arena, 1, relation.form, value_negate(ratio), pivot.form);
    relation.slack = value_subtract(relation.slack, value_multiply(ratio, pivot.slack));
    if (pivot.op == TERM_LT)
        relation.op = value_sign(ratio) < 0 ? TERM_LT : TERM_LE;
    return relation;
}

void project(arena_t *arena, relation_list_t *relations, term_t atom, value_t value) {
    bool bounded = bounded_on_both_sides(relations, atom);
    const relation_t *found = bounded ? tightest(relations, atom, -1) : NULL;
    found = bounded && !found ? tightest(relations, atom, 1) : found;
    relation_t pivot = found ? *found : (relation_t){linear_atom(arena, atom), TERM_EQ, 0};
    if (!found)
        pivot.form.constant = value_negate(value);
    size_t kept = 0;
    for (size_t i = 0; i < relations->count; i++) {
        relation_t relation = relations->items[i];
        bool mentions = linear_factor(relation.form, atom) != 0;
        if (mentions && bounded)
            relation = resolve(arena, relation, pivot, atom);
        if (relation.form.count && (bounded || !mentions))
            relations->items[kept++] = relation;
    }
    relations->count = kept;
}
