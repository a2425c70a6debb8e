// A dossier: what was learnt about one system, tied to it by names alone, so that it can serve
// another system or a later run. docs/model-sets.md describes its form as a file.
#ifndef CORE_FAMILY_DOSSIER_H
#define CORE_FAMILY_DOSSIER_H

#include <stdio.h>

#include "core/family/digest.h"
#include "core/prove/prove.h"

enum { DOSSIER_VERSION = 1 };

typedef enum {
    PART_LABEL,     // of the model
    PART_NODE,      // the system's name
    PART_INVARIANT, // lemmas that prove the valid goals together, as terms_write writes them
    PART_FACTS,     // other lemmas that were proved, likewise
    PART_FRAMES,    // PDR's lemmas, likewise; those that most frames hold come first
    PART_TRACES,    // counterexamples, as trace_write writes them
    PART_CONSTANTS, // as constants_write writes them
    PART_CORES,     // the store that the search for cores left, as store_save writes it
    PART_COUNT,
} part_t;

typedef struct {
    char *name;
    digest_t slice;
    verdict_t verdict;
    unsigned steps; // of its shortest counterexample
} ruling_t;

typedef struct dossier dossier_t;
typedef VEC(dossier_t *) forecast_list_t;

struct dossier {
    char *parts[PART_COUNT]; // each may be null but the label and the node
    VEC(ruling_t) rulings;   // for the goals that were settled
    name_map_t names;        // of the rulings
    unsigned k;              // of the invariant
    double cost;             // about how many seconds it takes to learn all this from nothing

    // Never in a file.
    forecast_list_t forecasts; // of systems that may come, which were proved along with this one
    bool is_forecast;          // then the label is that of the model that made it
};

dossier_t *dossier_new(const char *label, const char *node);
void dossier_free(dossier_t *dossier);
// Copies the name.
void dossier_add_ruling(dossier_t *dossier, const char *name, ruling_t ruling);
// Null if there is none.
const ruling_t *dossier_ruling(const dossier_t *dossier, const char *name);
size_t dossier_bytes(const dossier_t *dossier);

// Streams to close with fclose. What is written replaces the part, and `length` must last until
// then. Reading gives null where the part is missing.
FILE *dossier_write_part(dossier_t *dossier, part_t part, size_t *length);
FILE *dossier_read_part(const dossier_t *dossier, part_t part);

void dossier_put_lemmas(dossier_t *dossier, part_t part, const system_t *system,
                        const lemma_list_t *lemmas);
// Appends the lemmas that fit the system and that `seen` lacks, and marks them there by id.
void dossier_get_lemmas(const dossier_t *dossier, part_t part, const system_t *system, map_t *seen,
                        lemma_list_t *lemmas);
// Appends the lemma on the same terms.
void lemmas_add_unseen(lemma_list_t *lemmas, map_t *seen, lemma_t lemma);
// The origin of lemmas that come from a dossier.
extern const char ORIGIN_REUSED[];

// Its invariant and traces, as store_load reads them. The caller frees the text.
char *dossier_as_store(const dossier_t *dossier);

// The file's text, which the caller frees.
char *dossier_encode(const dossier_t *dossier);
// Null unless the text is whole, and of this version.
dossier_t *dossier_decode(const char *text);

#endif
