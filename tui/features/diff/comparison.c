#include "tui/features/diff/comparison.h"

#include <string.h>

#include "core/family/digest.h"

// `partners` gives each new item's old one, or NONE.
static pair_list_t line_up(const index_list_t *partners, size_t old_count) {
    bitset_t *kept = bitset_new(old_count);
    for (size_t i = 0; i < partners->count; i++)
        if (partners->items[i] != NONE)
            bitset_add(kept, partners->items[i]);
    pair_list_t pairs = {0};
    for (uint32_t i = 0, older = 0; i <= partners->count; i++) {
        for (; older < old_count && !bitset_has(kept, older); older++)
            vec_push(&pairs, (pair_t){.index = {older, NONE}});
        if (i == partners->count)
            break;
        vec_push(&pairs, (pair_t){.index = {partners->items[i], i}});
        older = partners->items[i] == NONE ? (uint32_t)old_count : partners->items[i] + 1;
    }
    free(kept);
    return pairs;
}

static const system_t *system_of(const node_pair_t *node, unsigned side) {
    static const system_t empty;
    return node->subjects[side] ? node->subjects[side]->system : &empty;
}

static bool goal_is_edited(const node_pair_t *node, pair_t goal) {
    if (goal.index[OLD] == NONE || goal.index[NEW] == NONE)
        return false;
    digest_t older = digest_goal(system_of(node, OLD), pair_goal(node, goal, OLD));
    digest_t newer = digest_goal(system_of(node, NEW), pair_goal(node, goal, NEW));
    return !digest_equal(&older, &newer);
}

static void pair_goals(node_pair_t *node) {
    const system_t *older = system_of(node, OLD), *newer = system_of(node, NEW);
    index_list_t partners = {0};
    for (size_t i = 0; i < newer->goals.count; i++)
        vec_push(&partners, system_find_goal(older, newer->goals.items[i].name));
    node->goals = line_up(&partners, older->goals.count);
    size_t kept = 0;
    for (size_t i = 0; i < node->goals.count; i++) {
        pair_t goal = node->goals.items[i];
        const outcome_t *outcome = pair_outcome(node, goal, goal.index[NEW] == NONE ? OLD : NEW);
        goal.edited = goal_is_edited(node, goal);
        if (outcome && outcome->wanted)
            node->goals.items[kept++] = goal;
    }
    node->goals.count = kept;
    vec_free(&partners);
}

static bool is_statement(const element_t *element) {
    return element->kind != ELEMENT_EQUATION;
}

// An equation goes by its variable's name. An assertion's name may say only where it stands, so it
// goes first by what it means.
static index_list_t element_partners(const system_t *older, const system_t *newer,
                                     digest_t *const *digests) {
    map_t meanings = {0};
    for (size_t i = older->elements.count; i-- > 0;)
        if (is_statement(&older->elements.items[i]))
            map_put(&meanings, digest_key(&digests[OLD][i]), i + 1);
    index_list_t partners = {0};
    bitset_t *taken = bitset_new(older->elements.count);
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < newer->elements.count; i++) {
            const element_t *element = &newer->elements.items[i];
            if (!pass)
                vec_push(&partners, NONE);
            uint32_t partner = pass ? system_find_element(older, element->name)
                               : is_statement(element)
                                   ? (uint32_t)map_get(&meanings, digest_key(&digests[NEW][i])) - 1
                                   : NONE;
            if (partner != NONE && partners.items[i] == NONE && !bitset_has(taken, partner)) {
                partners.items[i] = partner;
                bitset_add(taken, partner);
            }
        }
    }
    free(taken);
    map_free(&meanings);
    return partners;
}

static void pair_elements(node_pair_t *node) {
    const system_t *older = system_of(node, OLD), *newer = system_of(node, NEW);
    digest_t *digests[SIDES] = {digest_elements(older), digest_elements(newer)};
    index_list_t partners = element_partners(older, newer, digests);
    node->elements = line_up(&partners, older->elements.count);
    for (size_t i = 0; i < node->elements.count; i++) {
        pair_t *pair = &node->elements.items[i];
        pair->edited =
            pair->index[OLD] != NONE && pair->index[NEW] != NONE &&
            !digest_equal(&digests[OLD][pair->index[OLD]], &digests[NEW][pair->index[NEW]]);
    }
    vec_free(&partners);
    free(digests[OLD]);
    free(digests[NEW]);
}

static void add_node(comparison_t *comparison, subject_t *older, subject_t *newer) {
    node_pair_t node = {.subjects = {older, newer}};
    pair_goals(&node);
    pair_elements(&node);
    vec_push(&comparison->nodes, node);
}

comparison_t comparison_new(model_t *older, model_t *newer, const options_t *options) {
    analysis_t *before = analysis_new(older, options), *after = analysis_new(newer, options);
    before->explains = after->explains = true;
    comparison_t comparison = {{older, newer}, .analyses = {before, after}};
    // A lone main node may have been renamed.
    if (before->subjects.count == 1 && after->subjects.count == 1) {
        add_node(&comparison, before->subjects.items, after->subjects.items);
        return comparison;
    }
    for (size_t i = 0; i < after->subjects.count; i++) {
        subject_t *subject = &after->subjects.items[i];
        add_node(&comparison, analysis_find_subject(before, subject->system->name), subject);
    }
    for (size_t i = 0; i < before->subjects.count; i++)
        if (!analysis_find_subject(after, before->subjects.items[i].system->name))
            add_node(&comparison, &before->subjects.items[i], NULL);
    return comparison;
}

void comparison_free(comparison_t *comparison) {
    for (size_t i = 0; i < comparison->nodes.count; i++) {
        vec_free(&comparison->nodes.items[i].goals);
        vec_free(&comparison->nodes.items[i].elements);
    }
    vec_free(&comparison->nodes);
    for (unsigned side = OLD; side < SIDES && comparison->models[side]; side++) {
        analysis_free(comparison->analyses[side]);
        model_free(comparison->models[side]);
    }
}

const goal_t *pair_goal(const node_pair_t *node, pair_t goal, unsigned side) {
    return goal.index[side] == NONE ? NULL : &system_of(node, side)->goals.items[goal.index[side]];
}

const outcome_t *pair_outcome(const node_pair_t *node, pair_t goal, unsigned side) {
    const subject_t *subject = node->subjects[side];
    return subject && goal.index[side] != NONE ? &subject->outcomes.items[goal.index[side]] : NULL;
}

const char *pair_goal_name(const node_pair_t *node, pair_t goal) {
    return pair_goal(node, goal, goal.index[NEW] == NONE ? OLD : NEW)->name;
}

const char *pair_element_name(const node_pair_t *node, pair_t element) {
    unsigned side = element.index[NEW] == NONE ? OLD : NEW;
    return system_of(node, side)->elements.items[element.index[side]].name;
}

bool pair_class(const node_pair_t *node, pair_t goal, pair_t element, unsigned side,
                element_class_t *element_class) {
    const outcome_t *outcome = pair_outcome(node, goal, side);
    if (!outcome || !outcome->explanation.must ||
        !bitset_has(node->subjects[side]->elements, element.index[side]))
        return false;
    *element_class = outcome_class(outcome, element.index[side]);
    return true;
}

bool pair_class_changed(const node_pair_t *node, pair_t goal, pair_t element) {
    element_class_t older, newer;
    return pair_class(node, goal, element, OLD, &older) &&
           pair_class(node, goal, element, NEW, &newer) && older != newer &&
           older != CLASS_UNDECIDED && newer != CLASS_UNDECIDED;
}

bool pair_verdict_changed(const node_pair_t *node, pair_t goal) {
    const outcome_t *older = pair_outcome(node, goal, OLD), *newer = pair_outcome(node, goal, NEW);
    return !older || !newer || older->result.verdict != newer->result.verdict;
}

bool pair_verdicts_differ(const node_pair_t *node, pair_t goal) {
    const outcome_t *older = pair_outcome(node, goal, OLD), *newer = pair_outcome(node, goal, NEW);
    return older && newer && older->result.verdict != VERDICT_UNKNOWN &&
           newer->result.verdict != VERDICT_UNKNOWN && pair_verdict_changed(node, goal);
}

void line_add_side_verdict(line_t *line, const node_pair_t *node, pair_t pair, unsigned side) {
    const outcome_t *outcome = pair_outcome(node, pair, side);
    if (!outcome) {
        line_add(line, STYLE_DIM, "absent");
        return;
    }
    const goal_t *goal = pair_goal(node, pair, side);
    verdict_t verdict = outcome->result.verdict;
    line_add(line, verdict_style(goal, verdict), verdict_word(goal, verdict));
    if (verdict == VERDICT_VALID)
        return;
    line_add(line, STYLE_PLAIN, " (");
    line_add_evidence(line, &outcome->result);
    line_add(line, STYLE_PLAIN, ")");
}
