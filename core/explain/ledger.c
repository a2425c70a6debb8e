#include "core/explain/ledger.h"

#include "core/explain/hitting.h"

// Probes from the set's hash; returns the key that holds the set, or the first free one.
static uint64_t key_for(const set_index_t *index, const bitset_t *set) {
    for (uint64_t key = bitset_hash(set) >> 2;; key++) {
        uint64_t place = map_get(&index->places, key);
        if (!place || bitset_equal(index->list->items[place - 1], set))
            return key;
    }
}

static bool index_has(const set_index_t *index, const bitset_t *set) {
    return map_get(&index->places, key_for(index, set)) != 0;
}

static bool index_add(set_index_t *index, const bitset_t *set) {
    uint64_t key = key_for(index, set);
    if (map_get(&index->places, key))
        return false;
    vec_push(index->list, bitset_clone(set));
    map_put(&index->places, key, index->list->count);
    return true;
}

// Takes `elements`, and publishes those that the class lacks.
static void classify(ledger_t *ledger, bitset_t *elements, element_class_t element_class) {
    explanation_t *result = &ledger->result;
    bitset_t *members = element_class == CLASS_MUST  ? result->must
                        : element_class == CLASS_MAY ? result->may
                                                     : result->irrelevant;
    bitset_subtract(elements, members);
    bitset_unite(members, elements);
    if (ledger->observer->classified && bitset_next(elements, 0) != NONE)
        ledger->observer->classified(ledger->observer->context, elements, element_class);
    free(elements);
}

// In a minimal core, and missing from an adequate set.
static void classify_may(ledger_t *ledger) {
    classify(ledger, bitset_minus(ledger->in_cores, ledger->common), CLASS_MAY);
}

ledger_t *ledger_new(const bitset_t *elements, bitset_t *cone, const explain_observer_t *observer) {
    static const explain_observer_t nobody;
    ledger_t *ledger = xcalloc(1, sizeof *ledger);
    pthread_mutex_init(&ledger->lock, NULL);
    ledger->observer = observer ? observer : &nobody;
    ledger->result = (explanation_t){.must = bitset_new(cone->size),
                                     .may = bitset_new(cone->size),
                                     .irrelevant = bitset_new(cone->size),
                                     .cone = cone};
    ledger->adequate_index.list = &ledger->adequate;
    ledger->core_index.list = &ledger->result.cores;
    ledger->minimal_cut_index.list = &ledger->result.cut_sets;
    ledger->common = bitset_clone(cone);
    ledger->in_cores = bitset_new(cone->size);
    classify(ledger, bitset_minus(elements, cone), CLASS_IRRELEVANT);
    return ledger;
}

explanation_t ledger_close(ledger_t *ledger) {
    explanation_t result = ledger->result;
    bitset_list_sort(&result.cores);
    bitset_list_sort(&result.cut_sets);
    bitset_list_free(&ledger->adequate);
    bitset_list_free(&ledger->cuts);
    map_free(&ledger->adequate_index.places);
    map_free(&ledger->core_index.places);
    map_free(&ledger->minimal_cut_index.places);
    free(ledger->common);
    free(ledger->in_cores);
    pthread_mutex_destroy(&ledger->lock);
    free(ledger);
    return result;
}

void explanation_free(explanation_t *explanation) {
    free(explanation->must);
    free(explanation->may);
    free(explanation->irrelevant);
    free(explanation->cone);
    free(explanation->quick);
    bitset_list_free(&explanation->cores);
    bitset_list_free(&explanation->cut_sets);
    *explanation = (explanation_t){0};
}

void ledger_set_quick(ledger_t *ledger, const bitset_t *core) {
    ledger->result.quick = bitset_clone(core);
    if (ledger->observer->quick_core)
        ledger->observer->quick_core(ledger->observer->context, core);
    ledger_add_adequate(ledger, core);
}

void ledger_add_adequate(ledger_t *ledger, const bitset_t *set) {
    pthread_mutex_lock(&ledger->lock);
    if (index_add(&ledger->adequate_index, set)) {
        bitset_intersect(ledger->common, set);
        classify_may(ledger);
    }
    pthread_mutex_unlock(&ledger->lock);
}

static bool hits_minimally(const bitset_list_t *family, const bitset_t *set) {
    bitset_t *least = bitset_clone(set);
    bool minimal = hitting_narrow(family, least) && bitset_equal(least, set);
    free(least);
    return minimal;
}

bool ledger_claim_core(ledger_t *ledger, const bitset_t *set, bool minimal) {
    pthread_mutex_lock(&ledger->lock);
    bool adequate = index_has(&ledger->adequate_index, set);
    if (adequate && !index_has(&ledger->core_index, set) &&
        (minimal || hits_minimally(&ledger->cuts, set)) && index_add(&ledger->core_index, set)) {
        if (ledger->observer->core)
            ledger->observer->core(ledger->observer->context, set);
        bitset_unite(ledger->in_cores, set);
        classify_may(ledger);
    }
    pthread_mutex_unlock(&ledger->lock);
    return adequate;
}

// Every member of a minimal cut set is in some minimal core.
static void certify(ledger_t *ledger, const bitset_t *cut) {
    if (!index_add(&ledger->minimal_cut_index, cut))
        return;
    if (ledger->observer->cut_set)
        ledger->observer->cut_set(ledger->observer->context, cut);
    classify(ledger, bitset_clone(cut), bitset_count(cut) == 1 ? CLASS_MUST : CLASS_MAY);
}

bool ledger_certify_cut(ledger_t *ledger, const bitset_t *cut) {
    pthread_mutex_lock(&ledger->lock);
    bool minimal = hits_minimally(&ledger->adequate, cut);
    if (minimal)
        certify(ledger, cut);
    pthread_mutex_unlock(&ledger->lock);
    return minimal;
}

// Does the set hold one of the cut sets from number `from` on?
static bool holds_cut(const ledger_t *ledger, const bitset_t *set, size_t from) {
    if (from == 0 && bitset_meets(set, ledger->result.must))
        return true;
    for (size_t i = from; i < ledger->cuts.count; i++)
        if (bitset_within(ledger->cuts.items[i], set))
            return true;
    return false;
}

bool ledger_knows_cut(ledger_t *ledger, const bitset_t *cut) {
    pthread_mutex_lock(&ledger->lock);
    bool known = holds_cut(ledger, cut, 0);
    pthread_mutex_unlock(&ledger->lock);
    return known;
}

bool ledger_add_cut(ledger_t *ledger, const bitset_t *cut) {
    pthread_mutex_lock(&ledger->lock);
    bool added = !holds_cut(ledger, cut, 0);
    if (added)
        vec_push(&ledger->cuts, bitset_clone(cut));
    if (added && bitset_count(cut) == 1)
        certify(ledger, cut);
    pthread_mutex_unlock(&ledger->lock);
    return added;
}

void ledger_complete(ledger_t *ledger) {
    pthread_mutex_lock(&ledger->lock);
    for (size_t i = 0; i < ledger->cuts.count; i++) {
        const bitset_t *cut = ledger->cuts.items[i];
        if (!index_has(&ledger->minimal_cut_index, cut) && !holds_cut(ledger, cut, i + 1))
            certify(ledger, cut);
    }
    classify(ledger, bitset_minus(ledger->result.cone, ledger->in_cores), CLASS_IRRELEVANT);
    ledger->result.complete = ledger->result.finished = true;
    pthread_mutex_unlock(&ledger->lock);
}

const bitset_t *ledger_cut(ledger_t *ledger, size_t index) {
    pthread_mutex_lock(&ledger->lock);
    const bitset_t *cut = index < ledger->cuts.count ? ledger->cuts.items[index] : NULL;
    pthread_mutex_unlock(&ledger->lock);
    return cut;
}

bitset_t *ledger_must(ledger_t *ledger) {
    pthread_mutex_lock(&ledger->lock);
    bitset_t *must = bitset_clone(ledger->result.must);
    pthread_mutex_unlock(&ledger->lock);
    return must;
}

bitset_t *ledger_must_candidates(ledger_t *ledger) {
    pthread_mutex_lock(&ledger->lock);
    bitset_t *candidates = bitset_minus(ledger->common, ledger->result.must);
    pthread_mutex_unlock(&ledger->lock);
    return candidates;
}

bool ledger_needs(ledger_t *ledger, const bitset_t *set, uint32_t element) {
    bitset_t *without = bitset_minus(ledger->result.cone, set);
    bitset_add(without, element);
    bool needed = ledger_knows_cut(ledger, without);
    free(without);
    return needed;
}

bool ledger_narrow(ledger_t *ledger, bitset_t *cut) {
    pthread_mutex_lock(&ledger->lock);
    bool meets_all = hitting_narrow(&ledger->adequate, cut);
    pthread_mutex_unlock(&ledger->lock);
    return meets_all;
}
