#include "core/prove/store.h"

#include <pthread.h>

// Traces only save time, so those past this many values in all are dropped.
enum { MOST_TRACE_VALUES = 1 << 24 };

// Each term is held once.
typedef struct {
    lemma_list_t lemmas;
    map_t held;
} shelf_t;

struct store {
    pthread_mutex_t lock;
    shelf_t facts, hints;
    unsigned k;
    VEC(trace_t *) traces;
    map_t trace_hashes;
    size_t trace_values;
};

store_t *store_new(void) {
    store_t *store = xcalloc(1, sizeof *store);
    pthread_mutex_init(&store->lock, NULL);
    return store;
}

static void shelf_free(shelf_t *shelf) {
    vec_free(&shelf->lemmas);
    map_free(&shelf->held);
}

void store_free(store_t *store) {
    if (!store)
        return;
    shelf_free(&store->facts);
    shelf_free(&store->hints);
    for (size_t i = 0; i < store->traces.count; i++)
        trace_free(store->traces.items[i]);
    vec_free(&store->traces);
    map_free(&store->trace_hashes);
    pthread_mutex_destroy(&store->lock);
    free(store);
}

static bool shelve(shelf_t *shelf, lemma_t lemma) {
    if (term_is_true(lemma.term) || map_get(&shelf->held, lemma.term->id))
        return false;
    map_put(&shelf->held, lemma.term->id, true);
    vec_push(&shelf->lemmas, lemma);
    return true;
}

static void fetch(const shelf_t *shelf, size_t from, lemma_list_t *lemmas) {
    for (size_t i = from; i < shelf->lemmas.count; i++)
        vec_push(lemmas, shelf->lemmas.items[i]);
}

void store_add_facts(store_t *store, const lemma_t *lemmas, size_t count, unsigned k) {
    pthread_mutex_lock(&store->lock);
    for (size_t i = 0; i < count; i++)
        if (shelve(&store->facts, lemmas[i]) && k > store->k)
            store->k = k;
    pthread_mutex_unlock(&store->lock);
}

unsigned store_facts(store_t *store, size_t from, lemma_list_t *facts) {
    pthread_mutex_lock(&store->lock);
    fetch(&store->facts, from, facts);
    unsigned k = store->k;
    pthread_mutex_unlock(&store->lock);
    return k;
}

void store_add_hint(store_t *store, lemma_t hint) {
    pthread_mutex_lock(&store->lock);
    shelve(&store->hints, hint);
    pthread_mutex_unlock(&store->lock);
}

void store_hints(store_t *store, size_t from, lemma_list_t *hints) {
    pthread_mutex_lock(&store->lock);
    fetch(&store->hints, from, hints);
    pthread_mutex_unlock(&store->lock);
}

void store_add_trace(store_t *store, trace_t *trace) {
    uint64_t hash = hash_bytes(trace->values.items, trace->values.count * sizeof(value_t));
    hash = hash_mix(hash, trace->cut ? bitset_hash(trace->cut) : 0) >> 1;
    pthread_mutex_lock(&store->lock);
    bool wanted = !map_get(&store->trace_hashes, hash) &&
                  store->trace_values + trace->values.count <= MOST_TRACE_VALUES;
    if (wanted) {
        store->trace_values += trace->values.count;
        map_put(&store->trace_hashes, hash, true);
        vec_push(&store->traces, trace);
    }
    pthread_mutex_unlock(&store->lock);
    if (!wanted)
        trace_free(trace);
}

const trace_t *store_trace(store_t *store, size_t index) {
    pthread_mutex_lock(&store->lock);
    const trace_t *trace = index < store->traces.count ? store->traces.items[index] : NULL;
    pthread_mutex_unlock(&store->lock);
    return trace;
}

term_t lemmas_together(terms_t *terms, const lemma_list_t *lemmas) {
    term_t *parts = xcalloc(lemmas->count, sizeof *parts);
    for (size_t i = 0; i < lemmas->count; i++)
        parts[i] = lemmas->items[i].term;
    term_t all = term_all(terms, parts, lemmas->count);
    free(parts);
    return all;
}

bool lemmas_have(const lemma_list_t *lemmas, term_t term) {
    for (size_t i = 0; i < lemmas->count; i++)
        if (lemmas->items[i].term == term)
            return true;
    return false;
}
