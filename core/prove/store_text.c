#include "core/prove/store_text.h"

#include "core/system/term_text.h"

void store_save(FILE *out, store_t *store, const system_t *system) {
    lemma_list_t lemmas = {0};
    store_facts(store, 0, &lemmas);
    store_hints(store, 0, &lemmas);
    term_list_t terms = {0};
    for (size_t i = 0; i < lemmas.count; i++)
        vec_push(&terms, lemmas.items[i].term);
    terms_write(out, system, terms.items, terms.count);
    const trace_t *trace;
    for (size_t i = 0; (trace = store_trace(store, i)); i++)
        trace_write(out, system, trace);
    vec_free(&terms);
    vec_free(&lemmas);
}

void store_load(FILE *in, store_t *store, const system_t *system) {
    term_list_t terms = {0};
    bool whole = terms_read(in, system, &terms);
    for (size_t i = 0; i < terms.count; i++)
        if (terms.items[i] && terms.items[i]->sort == SORT_BOOL)
            store_add_hint(store, (lemma_t){terms.items[i], "reused"});
    for (trace_t *trace; whole && (trace = trace_read(in, system));)
        store_add_trace(store, trace);
    vec_free(&terms);
}
