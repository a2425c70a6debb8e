#include "core/family/drift.h"

#include <string.h>

enum { MOST_MOVES = 6, MOST_BOUNDS_GUESSED = 4 };

static bool is_number(term_t term) {
    return term->op == TERM_CONST && term->sort != SORT_BOOL;
}

// Is it a comparison of an enum? Its constant is then a name, and no size.
static bool names_enumerator(const system_t *system, term_t term) {
    for (size_t i = 0; term->op == TERM_EQ && i < term->count; i++) {
        term_t side = term->args[i];
        if ((side->op == TERM_VAR || side->op == TERM_PRE) && is_number(term->args[1 - i]) &&
            system->variables.items[side->payload].type.enumeration)
            return true;
    }
    return false;
}

static int by_size(const void *a, const void *b) {
    return value_compare(((const constant_t *)a)->size, ((const constant_t *)b)->size);
}

// Sorts the list, and sums the uses of equal constants.
static void tally(constant_list_t *list) {
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, by_size);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (kept && list->items[kept - 1].size == list->items[i].size)
            list->items[kept - 1].uses += list->items[i].uses;
        else
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

static void count_use(constant_list_t *list, term_t term) {
    if (term && is_number(term))
        vec_push(list, (constant_t){value_abs(term->payload), 1});
}

constant_list_t constants_of(const system_t *system, const slice_t *slice) {
    constant_list_t list = {0};
    for (size_t i = 0; i < slice->terms.count; i++) {
        term_t term = slice->terms.items[i];
        for (size_t j = 0; j < term->count && !names_enumerator(system, term); j++)
            count_use(&list, term->args[j]);
    }
    BITSET_EACH (index, slice->variables) {
        const variable_t *variable = &system->variables.items[index];
        count_use(&list, variable->definition);
        if (variable->type.has_low)
            vec_push(&list, (constant_t){value_abs(variable->type.low), 1});
        if (variable->type.has_high)
            vec_push(&list, (constant_t){value_abs(variable->type.high), 1});
    }
    tally(&list);
    return list;
}

void constants_write(FILE *out, const constant_list_t *constants) {
    for (size_t i = 0; i < constants->count; i++) {
        char *text = value_text(constants->items[i].size);
        fprintf(out, "%s %ld\n", text, constants->items[i].uses);
        free(text);
    }
}

// The uses that each constant has gained or lost.
static constant_list_t changes_since(const char *text, const constant_list_t *now) {
    constant_list_t changes;
    vec_copy(&changes, now);
    for (value_t size; value_parse(text, strcspn(text, " "), &size);) {
        char *end;
        long uses = strtol(text + strcspn(text, " "), &end, 10);
        if (uses <= 0 || uses > INT32_MAX || *end != '\n')
            break;
        vec_push(&changes, (constant_t){size, -uses});
        text = end + 1;
    }
    tally(&changes);
    return changes;
}

// Takes the nearest constant that gained uses, and better one that gained as many as `lost` lost.
static const constant_t *heir_of(const constant_list_t *changes, const constant_t *lost) {
    const constant_t *heir = NULL;
    value_t nearest = 0;
    for (size_t i = 0; i < changes->count; i++) {
        const constant_t *other = &changes->items[i];
        value_t distance = value_abs(value_subtract(other->size, lost->size));
        int better = heir ? (other->uses == -lost->uses) - (heir->uses == -lost->uses) : 1;
        if (other->uses > 0 && (better > 0 || (!better && value_compare(distance, nearest) < 0))) {
            heir = other;
            nearest = distance;
        }
    }
    return heir;
}

// Would the changes come about if some constants all moved by `by`, perhaps into each other's
// places, as N and N - 1 do? If so, fills the drift.
static bool all_moved_by(const constant_list_t *changes, value_t by, drift_t *drift) {
    constant_list_t rest;
    vec_copy(&rest, changes);
    bool fits = true;
    for (size_t i = 0; i < rest.count && fits; i++) {
        const constant_t *at = &rest.items[value_sign(by) > 0 ? i : rest.count - 1 - i];
        if (!at->uses)
            continue;
        constant_t *to = bsearch(&(constant_t){.size = value_add(at->size, by)}, rest.items,
                                 rest.count, sizeof *rest.items, by_size);
        fits = at->uses < 0 && to && drift->count < MOST_MOVES;
        if (fits) {
            to->uses += at->uses;
            vec_push(drift, (move_t){at->size, by});
        }
    }
    vec_free(&rest);
    drift->count = fits ? drift->count : 0;
    return fits;
}

// Tries the steps from the first constant that lost uses to its neighbours.
static bool find_common_step(const constant_list_t *changes, drift_t *drift) {
    size_t lost = 0;
    while (lost < changes->count && changes->items[lost].uses >= 0)
        lost++;
    for (size_t i = 2; lost < changes->count && i < 2 * MOST_MOVES; i++) {
        size_t other = i % 2 ? lost - i / 2 : lost + i / 2;
        if (other < changes->count &&
            all_moved_by(changes,
                         value_subtract(changes->items[other].size, changes->items[lost].size),
                         drift))
            return true;
    }
    return false;
}

drift_t drift_since(const dossier_t *dossier, const constant_list_t *now) {
    drift_t drift = {0};
    if (!dossier->parts[PART_CONSTANTS])
        return drift;
    constant_list_t changes = changes_since(dossier->parts[PART_CONSTANTS], now);
    bool common = find_common_step(&changes, &drift);
    for (size_t i = 0; !common && i < changes.count && drift.count <= MOST_MOVES; i++) {
        const constant_t *lost = &changes.items[i];
        const constant_t *heir = lost->uses < 0 ? heir_of(&changes, lost) : NULL;
        if (heir)
            vec_push(&drift, (move_t){lost->size, value_subtract(heir->size, lost->size)});
    }
    if (drift.count > MOST_MOVES)
        drift.count = 0;
    vec_free(&changes);
    return drift;
}

// Which argument of a comparison is its constant, or NONE.
static uint32_t bound_place(term_t term) {
    if (term->op != TERM_LE && term->op != TERM_LT && term->op != TERM_EQ)
        return NONE;
    return is_number(term->args[1]) ? 1 : is_number(term->args[0]) ? 0 : NONE;
}

// Moves the number away from 0, `times` times. Null if it would not be of its sort.
static term_t moved(terms_t *terms, term_t number, value_t by, term_t times) {
    if (number->sort == SORT_INT && !value_is_integer(by))
        return NULL;
    times = number->sort == SORT_INT ? times : term_unary(terms, TERM_TO_REAL, times);
    by = value_sign(number->payload) < 0 ? value_negate(by) : by;
    return term_add(terms, number, term_scale(terms, by, times));
}

static term_t with_bound_moved(terms_t *terms, term_t comparison, value_t by, term_t times) {
    term_t args[] = {comparison->args[0], comparison->args[1]};
    term_t *bound = &args[bound_place(comparison) == 1];
    *bound = moved(terms, *bound, by, times);
    return *bound ? term_binary(terms, comparison->op, args[0], args[1]) : NULL;
}

typedef struct {
    const system_t *system;
    const drift_t *drift;
    term_t times;
    follow_t follow;
} mover_t;

static term_t follow_nearest(void *context, term_t term) {
    const mover_t *mover = context;
    uint32_t place = bound_place(term);
    if (place == NONE || names_enumerator(mover->system, term))
        return NULL;
    value_t size = value_abs(term->args[place]->payload), least = 0;
    const move_t *nearest = NULL;
    for (size_t i = 0; i < mover->drift->count; i++) {
        value_t distance = value_abs(value_subtract(mover->drift->items[i].from, size));
        if (!nearest || value_compare(distance, least) < 0) {
            nearest = &mover->drift->items[i];
            least = distance;
        }
    }
    // Bounds of 0 and 1 mostly speak of signs, whatever the constants are.
    bool follows = least == 0 || (value_compare(size, 1) > 0 &&
                                  (mover->follow == FOLLOW_ALL || value_compare(least, 1) <= 0));
    return nearest && follows
               ? with_bound_moved(mover->system->terms, term, nearest->by, mover->times)
               : NULL;
}

static lemma_t follow_lemma(mover_t mover, term_t lemma) {
    if (mover.follow != FOLLOW_NONE)
        lemma = term_rewrite(mover.system->terms, lemma, follow_nearest, &mover, NULL);
    return (lemma_t){lemma, ORIGIN_REUSED};
}

lemma_list_t drift_follow(const system_t *system, const drift_t *drift, follow_t follow,
                          term_t times, const lemma_list_t *lemmas) {
    lemma_list_t followers = {0};
    for (size_t i = 0; i < lemmas->count; i++)
        vec_push(&followers,
                 follow_lemma((mover_t){system, drift, times, follow}, lemmas->items[i].term));
    return followers;
}

static term_t move_on(void *context, term_t term) {
    const mover_t *mover = context;
    if (names_enumerator(mover->system, term))
        return term;
    for (size_t i = 0; is_number(term) && i < mover->drift->count; i++) {
        const move_t *move = &mover->drift->items[i];
        if (value_abs(term->payload) == value_add(move->from, move->by))
            return moved(mover->system->terms, term, move->by, mover->times);
    }
    return NULL;
}

term_t drift_on(const system_t *system, const drift_t *drift, term_t times, term_t term,
                map_t *done) {
    return term_rewrite(system->terms, term, move_on, &(mover_t){system, drift, .times = times},
                        done);
}

// Moves one comparison of the lemma by each drift, its opposite and its double.
static void guess_bound(terms_t *terms, const drift_t *drift, term_t lemma, term_t comparison,
                        map_t *seen, lemma_list_t *guesses) {
    static const value_t factors[] = {1, -1, 2};
    for (size_t i = 0; i < drift->count * COUNT(factors); i++) {
        term_t times = term_const(terms, SORT_INT, factors[i % COUNT(factors)]);
        term_t bound =
            with_bound_moved(terms, comparison, drift->items[i / COUNT(factors)].by, times);
        term_t guess = term_replace(terms, lemma, comparison, bound, NULL);
        lemmas_add_unseen(guesses, seen, (lemma_t){guess, ORIGIN_REUSED});
    }
}

void drift_guess(const system_t *system, const drift_t *drift, term_t lemma, map_t *seen,
                 lemma_list_t *guesses) {
    term_t once = term_const(system->terms, SORT_INT, 1);
    for (follow_t follow = FOLLOW_NEAR; follow < FOLLOW_KINDS; follow++)
        lemmas_add_unseen(guesses, seen,
                          follow_lemma((mover_t){system, drift, once, follow}, lemma));
    map_t met = {0};
    term_list_t parts = {0};
    term_subterms(lemma, &met, &parts);
    for (size_t i = 0, bounds = 0; i < parts.count && bounds < MOST_BOUNDS_GUESSED; i++) {
        if (bound_place(parts.items[i]) == NONE || names_enumerator(system, parts.items[i]))
            continue;
        bounds++;
        guess_bound(system->terms, drift, lemma, parts.items[i], seen, guesses);
    }
    map_free(&met);
    vec_free(&parts);
}
