#include "core/explain/hitting.h"

enum { MOVES_PER_STOP_CHECK = 256 };

typedef struct {
    uint32_t first, count; // in `members`
    uint32_t hits;         // how many of them are chosen
    uint32_t hitters;      // their exclusive or, which is the one itself when there is one
} edge_t;

// A branching on an edge that nothing hit. Its options are barred below it until their turn has
// passed, so that no set is reached twice.
typedef struct {
    uint32_t first, next; // in `options`; the one before `next` is chosen
} branch_t;

struct hitting {
    VEC(edge_t) edges;
    index_list_t members;
    index_list_t *edges_of; // by member
    uint32_t *critical;     // by member: the edges that it alone hits
    size_t redundant;       // chosen members with no such edge
    bitset_t *chosen, *barred;
    VEC(branch_t) branches;
    index_list_t options;
    bool given, ended; // `chosen` has been given out; the walk is over
};

hitting_t *hitting_new(size_t size) {
    hitting_t *hitting = xcalloc(1, sizeof *hitting);
    hitting->edges_of = xcalloc(size, sizeof *hitting->edges_of);
    hitting->critical = xcalloc(size, sizeof *hitting->critical);
    hitting->chosen = bitset_new(size);
    hitting->barred = bitset_new(size);
    return hitting;
}

void hitting_free(hitting_t *hitting) {
    if (!hitting)
        return;
    for (size_t i = 0; i < hitting->chosen->size; i++)
        vec_free(&hitting->edges_of[i]);
    free(hitting->edges_of);
    free(hitting->critical);
    free(hitting->chosen);
    free(hitting->barred);
    vec_free(&hitting->edges);
    vec_free(&hitting->members);
    vec_free(&hitting->branches);
    vec_free(&hitting->options);
    free(hitting);
}

// Counts the edge for or against its sole hitter, if it has one.
static void credit(hitting_t *hitting, const edge_t *edge, int change) {
    if (edge->hits != 1)
        return;
    uint32_t *critical = &hitting->critical[edge->hitters];
    hitting->redundant -= *critical == 0;
    *critical += (uint32_t)change;
    hitting->redundant += *critical == 0;
}

void hitting_add(hitting_t *hitting, const bitset_t *set) {
    edge_t edge = {.first = (uint32_t)hitting->members.count};
    BITSET_EACH (member, set) {
        vec_push(&hitting->members, member);
        vec_push(&hitting->edges_of[member], (uint32_t)hitting->edges.count);
        edge.count++;
        if (bitset_has(hitting->chosen, member)) {
            edge.hits++;
            edge.hitters ^= member;
        }
    }
    credit(hitting, &edge, 1);
    vec_push(&hitting->edges, edge);
}

// Chooses the member if `change` is 1, and takes it back if -1.
static void toggle(hitting_t *hitting, uint32_t member, int change) {
    (change > 0 ? bitset_add : bitset_remove)(hitting->chosen, member);
    hitting->redundant += (size_t)change;
    const index_list_t *edges = &hitting->edges_of[member];
    for (size_t i = 0; i < edges->count; i++) {
        edge_t *edge = &hitting->edges.items[edges->items[i]];
        credit(hitting, edge, -1);
        edge->hits += (uint32_t)change;
        edge->hitters ^= member;
        credit(hitting, edge, 1);
    }
}

// The edge that nothing hits with the fewest options, or null.
static const edge_t *narrowest_miss(const hitting_t *hitting) {
    const edge_t *best = NULL;
    uint32_t fewest = NONE;
    for (size_t i = 0; i < hitting->edges.count && fewest > 1; i++) {
        const edge_t *edge = &hitting->edges.items[i];
        if (edge->hits)
            continue;
        uint32_t options = 0;
        for (uint32_t j = 0; j < edge->count; j++)
            options += !bitset_has(hitting->barred, hitting->members.items[edge->first + j]);
        if (options < fewest) {
            best = edge;
            fewest = options;
        }
    }
    return best;
}

static void branch_on(hitting_t *hitting, const edge_t *edge) {
    uint32_t first = (uint32_t)hitting->options.count;
    vec_push(&hitting->branches, (branch_t){first, first});
    for (uint32_t i = 0; i < edge->count; i++) {
        uint32_t member = hitting->members.items[edge->first + i];
        if (!bitset_has(hitting->barred, member)) {
            bitset_add(hitting->barred, member);
            vec_push(&hitting->options, member);
        }
    }
}

// Takes the deepest branching's next option, leaving those that have none.
static void move_on(hitting_t *hitting) {
    while (hitting->branches.count) {
        branch_t *branch = &vec_last(&hitting->branches);
        if (branch->next > branch->first) {
            uint32_t last = hitting->options.items[branch->next - 1];
            toggle(hitting, last, -1);
            bitset_remove(hitting->barred, last);
        }
        if (branch->next == hitting->options.count) {
            hitting->options.count = vec_pop(&hitting->branches).first;
            continue;
        }
        toggle(hitting, hitting->options.items[branch->next++], 1);
        if (!hitting->redundant)
            return;
    }
    hitting->ended = true;
}

const bitset_t *hitting_next(hitting_t *hitting, const stop_t *stop) {
    for (unsigned moves = 1; !hitting->ended; moves++) {
        if (moves % MOVES_PER_STOP_CHECK == 0 && stop_due(stop))
            break;
        const edge_t *missed = narrowest_miss(hitting);
        if (!missed && !hitting->given) {
            hitting->given = true;
            return hitting->chosen;
        }
        if (missed)
            branch_on(hitting, missed);
        hitting->given = false;
        move_on(hitting);
    }
    return NULL;
}

bool hitting_narrow(const bitset_list_t *family, bitset_t *set) {
    for (size_t i = 0; i < family->count; i++)
        if (!bitset_meets(family->items[i], set))
            return false;
    BITSET_EACH (member, set) {
        bitset_remove(set, member);
        for (size_t i = 0; i < family->count && !bitset_has(set, member); i++)
            if (bitset_has(family->items[i], member) && !bitset_meets(family->items[i], set))
                bitset_add(set, member);
    }
    return true;
}
