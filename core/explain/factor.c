// What all sets share is taken out. The rest is a product of independent parts, where there are
// any. A part is a choice between groups of sets that share nothing or, failing that, between the
// sets with and without its commonest member. A large tangle that a few such splits do not undo is
// left as a plain list: it would not read better, and costs the most time.
#include "core/explain/factor.h"

#include <assert.h>

#include "core/system/map.h"

enum { SPLITS = 4, FEW_SETS = 16 };

static factors_t *factor_with(const bitset_list_t *sets, unsigned splits);

// A family seen by member: for each, which of the sets hold it.
typedef struct {
    index_list_t members;
    bitset_list_t holders;
    index_list_t counts;
} columns_t;

static columns_t columns_of(const bitset_list_t *sets) {
    assert(sets->count > 0);
    columns_t columns = {0};
    uint32_t *places = xcalloc(sets->items[0]->size + 1, sizeof *places);
    for (size_t i = 0; i < sets->count; i++) {
        BITSET_EACH (member, sets->items[i]) {
            if (!places[member]) {
                vec_push(&columns.members, member);
                vec_push(&columns.holders, bitset_new(sets->count));
                vec_push(&columns.counts, 0);
                places[member] = (uint32_t)columns.members.count;
            }
            bitset_add(columns.holders.items[places[member] - 1], i);
            columns.counts.items[places[member] - 1]++;
        }
    }
    free(places);
    assert(columns.members.count > 0);
    return columns;
}

static void columns_free(columns_t *columns) {
    vec_free(&columns->members);
    bitset_list_free(&columns->holders);
    vec_free(&columns->counts);
}

typedef bool (*relation_t)(const columns_t *columns, size_t a, size_t b, bitset_t *scratch);

static bool occur_together(const columns_t *columns, size_t a, size_t b, bitset_t *scratch) {
    (void)scratch;
    return bitset_meets(columns->holders.items[a], columns->holders.items[b]);
}

static bool correlated(const columns_t *columns, size_t a, size_t b, bitset_t *both) {
    size_t if_independent = (size_t)columns->counts.items[a] * columns->counts.items[b];
    if (if_independent % both->size)
        return true;
    bitset_assign(both, columns->holders.items[a]);
    bitset_intersect(both, columns->holders.items[b]);
    return bitset_count(both) * both->size != if_independent;
}

// The members, in the groups that the relation connects.
static bitset_list_t connect(const bitset_list_t *sets, const columns_t *columns,
                             relation_t related) {
    bitset_list_t groups = {0};
    bitset_t *left = bitset_new(columns->members.count), *scratch = bitset_new(sets->count);
    index_list_t open = {0};
    bitset_fill(left);
    BITSET_EACH (start, left) {
        vec_push(&groups, bitset_new(sets->items[0]->size));
        vec_push(&open, start);
        bitset_remove(left, start);
        while (open.count) {
            uint32_t column = vec_pop(&open);
            bitset_add(vec_last(&groups), columns->members.items[column]);
            BITSET_EACH (other, left) {
                if (related(columns, column, other, scratch)) {
                    bitset_remove(left, other);
                    vec_push(&open, other);
                }
            }
        }
    }
    vec_free(&open);
    free(left);
    free(scratch);
    return groups;
}

// The distinct parts of the sets that lie inside, or else outside, `members`.
static bitset_list_t project(const bitset_list_t *sets, const bitset_t *members, bool inside) {
    bitset_list_t parts = {0};
    name_map_t seen = {0};
    size_t bytes = (members->size + 63) / 64 * sizeof *members->words;
    for (size_t i = 0; i < sets->count; i++) {
        bitset_t *part = bitset_clone(sets->items[i]);
        (inside ? bitset_intersect : bitset_subtract)(part, members);
        if (name_map_get(&seen, (const char *)part->words, bytes) != NONE) {
            free(part);
            continue;
        }
        name_map_put(&seen, (const char *)part->words, bytes, 0);
        vec_push(&parts, part);
    }
    name_map_free(&seen);
    return parts;
}

// Takes the option. One that is itself no more than a choice adds its own options.
static void add_option(choice_t *choice, factors_t *option) {
    if (option->choices.count == 1 && bitset_next(option->common, 0) == NONE) {
        choice_t *inner = &option->choices.items[0];
        for (size_t i = 0; i < inner->count; i++)
            add_option(choice, inner->items[i]);
        inner->count = 0;
        factors_free(option);
        return;
    }
    vec_push(choice, option);
    size_t at = choice->count - 1;
    for (; at && choice->items[at - 1]->count < option->count; at--)
        choice->items[at] = choice->items[at - 1];
    choice->items[at] = option;
}

static void add_those(choice_t *choice, const bitset_list_t *sets, const bitset_t *members,
                      bool meeting, unsigned splits) {
    bitset_list_t those = {0};
    for (size_t i = 0; i < sets->count; i++)
        if (bitset_meets(sets->items[i], members) == meeting)
            vec_push(&those, sets->items[i]);
    add_option(choice, factor_with(&those, splits));
    vec_free(&those);
}

static void split(choice_t *choice, const bitset_list_t *sets, const columns_t *columns,
                  unsigned splits) {
    size_t commonest = 0;
    for (size_t i = 0; i < columns->counts.count; i++)
        if (columns->counts.items[i] > columns->counts.items[commonest])
            commonest = i;
    bitset_t *member = bitset_new(sets->items[0]->size);
    bitset_add(member, columns->members.items[commonest]);
    add_those(choice, sets, member, true, splits);
    add_those(choice, sets, member, false, splits);
    free(member);
}

// For two or more sets, with no member common to all.
static choice_t choose(const bitset_list_t *sets, unsigned splits) {
    choice_t choice = {0};
    columns_t columns = columns_of(sets);
    bitset_list_t groups = connect(sets, &columns, occur_together);
    if (groups.count > 1)
        for (size_t i = 0; i < groups.count; i++)
            add_those(&choice, sets, groups.items[i], true, splits);
    else if (splits < SPLITS || sets->count <= FEW_SETS)
        split(&choice, sets, &columns, splits + 1);
    else
        for (size_t i = 0; i < sets->count; i++)
            vec_push(&choice, factor(&(bitset_list_t){sets->items + i, 1, 1}));
    bitset_list_free(&groups);
    columns_free(&columns);
    return choice;
}

// Members that are independent in pairs need not be so together, so each group is checked: it is
// a factor if every part inside it goes with every part outside.
static void add_choices(factors_t *factors, bitset_list_t *rest, unsigned splits) {
    columns_t columns = columns_of(rest);
    bitset_list_t groups = connect(rest, &columns, correlated);
    for (size_t i = 0; groups.count > 1 && i < groups.count; i++) {
        bitset_list_t inside = project(rest, groups.items[i], true);
        bitset_list_t outside = project(rest, groups.items[i], false);
        if (inside.count * outside.count == rest->count) {
            vec_push(&factors->choices, choose(&inside, splits));
            bitset_list_t whole = *rest;
            *rest = outside;
            outside = whole;
        }
        bitset_list_free(&inside);
        bitset_list_free(&outside);
    }
    if (rest->count > 1)
        vec_push(&factors->choices, choose(rest, splits));
    bitset_list_free(&groups);
    columns_free(&columns);
}

static factors_t *factor_with(const bitset_list_t *sets, unsigned splits) {
    assert(sets->count > 0);
    factors_t *factors = xcalloc(1, sizeof *factors);
    factors->count = sets->count;
    factors->common = bitset_clone(sets->items[0]);
    if (sets->count == 1)
        return factors;
    for (size_t i = 1; i < sets->count; i++)
        bitset_intersect(factors->common, sets->items[i]);
    bitset_list_t rest = project(sets, factors->common, false);
    add_choices(factors, &rest, splits);
    bitset_list_free(&rest);
    return factors;
}

factors_t *factor(const bitset_list_t *sets) {
    return factor_with(sets, 0);
}

void factors_free(factors_t *factors) {
    if (!factors)
        return;
    for (size_t i = 0; i < factors->choices.count; i++) {
        choice_t *choice = &factors->choices.items[i];
        for (size_t j = 0; j < choice->count; j++)
            factors_free(choice->items[j]);
        vec_free(choice);
    }
    vec_free(&factors->choices);
    free(factors->common);
    free(factors);
}
