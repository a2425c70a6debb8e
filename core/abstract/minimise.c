// Bisimulation by partition refinement (Kanellakis and Smolka): each block in turn splits every
// block into the states that have an edge into it and those that have none.
#include "core/abstract/graph.h"

typedef struct {
    index_list_t members;
    size_t marked; // how many members have an edge into the splitter
    bool waiting;  // to be a splitter
} block_t;

typedef struct {
    index_list_t *predecessors; // by state
    uint32_t *block_of;
    bitset_t *marked;
    VEC(block_t) blocks;
    index_list_t waiting;
} partition_t;

static void schedule(partition_t *partition, uint32_t block) {
    if (!partition->blocks.items[block].waiting)
        vec_push(&partition->waiting, block);
    partition->blocks.items[block].waiting = true;
}

static void split_block(partition_t *partition, uint32_t block) {
    uint32_t fresh = (uint32_t)partition->blocks.count;
    index_list_t *members = &partition->blocks.items[block].members, moved = {0};
    size_t kept = 0;
    for (size_t i = 0; i < members->count; i++) {
        uint32_t state = members->items[i];
        if (bitset_has(partition->marked, state)) {
            vec_push(&moved, state);
            partition->block_of[state] = fresh;
        } else {
            members->items[kept++] = state;
        }
    }
    members->count = kept;
    vec_push(&partition->blocks, (block_t){.members = moved});
    schedule(partition, block);
    schedule(partition, fresh);
}

// Splits each block that holds both marked and unmarked states, and clears the marks.
static void split_marked(partition_t *partition) {
    index_list_t touched = {0};
    BITSET_EACH (state, partition->marked)
        if (!partition->blocks.items[partition->block_of[state]].marked++)
            vec_push(&touched, partition->block_of[state]);
    for (size_t i = 0; i < touched.count; i++) {
        block_t *block = &partition->blocks.items[touched.items[i]];
        bool mixed = block->marked < block->members.count;
        block->marked = 0;
        if (mixed)
            split_block(partition, touched.items[i]);
    }
    vec_free(&touched);
    bitset_clear(partition->marked);
}

typedef enum { LABEL_HOLDS, LABEL_FAILS, LABEL_BREAKS } label_t;

static void split_by_label(partition_t *partition, const graph_t *graph, label_t label,
                           size_t index) {
    for (size_t i = 0; i < graph->states.count; i++) {
        const graph_state_t *state = &graph->states.items[i];
        const bitset_t *sets[] = {state->holds, state->fails, state->breaks};
        if (bitset_has(sets[label], index))
            bitset_add(partition->marked, i);
    }
    split_marked(partition);
}

static partition_t first_partition(const graph_t *graph, const predicate_list_t *predicates) {
    size_t count = graph->states.count;
    partition_t partition = {.predecessors = xcalloc(count, sizeof(index_list_t)),
                             .block_of = xcalloc(count, sizeof(uint32_t)),
                             .marked = bitset_new(count)};
    block_t all = {0};
    for (uint32_t state = 0; state < count; state++) {
        const index_list_t *successors = &graph->states.items[state].successors;
        for (size_t i = 0; i < successors->count; i++)
            vec_push(&partition.predecessors[successors->items[i]], state);
        vec_push(&all.members, state);
    }
    vec_push(&partition.blocks, all);
    bitset_add(partition.marked, 0);
    split_marked(&partition);
    for (size_t i = 0; i < predicates->count; i++) {
        if (predicates->items[i].observed) {
            split_by_label(&partition, graph, LABEL_HOLDS, i);
            split_by_label(&partition, graph, LABEL_FAILS, i);
        }
    }
    for (size_t goal = 0; goal < graph->states.items[0].breaks->size; goal++)
        split_by_label(&partition, graph, LABEL_BREAKS, goal);
    return partition;
}

static void stabilise(partition_t *partition) {
    while (partition->waiting.count) {
        block_t *splitter = &partition->blocks.items[vec_pop(&partition->waiting)];
        splitter->waiting = false;
        for (size_t i = 0; i < splitter->members.count; i++) {
            const index_list_t *sources = &partition->predecessors[splitter->members.items[i]];
            for (size_t j = 0; j < sources->count; j++)
                bitset_add(partition->marked, sources->items[j]);
        }
        split_marked(partition);
    }
}

// Numbers the blocks by their first member, which keeps the order breadth first.
static void number_classes(const partition_t *partition, size_t count, index_list_t *classes) {
    uint32_t *numbers = xcalloc(partition->blocks.count, sizeof *numbers), used = 0;
    classes->count = 0;
    for (size_t state = 0; state < count; state++) {
        uint32_t *number = &numbers[partition->block_of[state]];
        *number = *number ? *number : ++used;
        vec_push(classes, *number - 1);
    }
    free(numbers);
}

static graph_state_t class_of_first_member(const graph_state_t *state,
                                           const index_list_t *classes) {
    graph_state_t merged = {.holds = bitset_clone(state->holds),
                            .fails = bitset_clone(state->fails),
                            .breaks = bitset_clone(state->breaks),
                            .parent = state->parent == NONE ? NONE : classes->items[state->parent],
                            .depth = state->depth};
    bitset_t *targets = bitset_new(classes->count);
    for (size_t i = 0; i < state->successors.count; i++)
        bitset_add(targets, classes->items[state->successors.items[i]]);
    BITSET_EACH (target, targets)
        vec_push(&merged.successors, target);
    free(targets);
    return merged;
}

graph_t graph_minimise(const graph_t *graph, const predicate_list_t *predicates,
                       index_list_t *classes) {
    partition_t partition = first_partition(graph, predicates);
    stabilise(&partition);
    number_classes(&partition, graph->states.count, classes);

    graph_t quotient = {0};
    for (size_t i = 0; i < graph->states.count; i++) {
        const graph_state_t *state = &graph->states.items[i];
        if (classes->items[i] >= quotient.states.count)
            vec_push(&quotient.states, class_of_first_member(state, classes));
        bitset_intersect(quotient.states.items[classes->items[i]].holds, state->holds);
        bitset_intersect(quotient.states.items[classes->items[i]].fails, state->fails);
        vec_free(&partition.predecessors[i]);
    }
    quotient.explored = quotient.states.count;

    for (size_t i = 0; i < partition.blocks.count; i++)
        vec_free(&partition.blocks.items[i].members);
    vec_free(&partition.blocks);
    vec_free(&partition.waiting);
    free(partition.predecessors);
    free(partition.block_of);
    free(partition.marked);
    return quotient;
}
