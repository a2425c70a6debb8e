#include "core/family/dossier.h"

#include <math.h>
#include <string.h>

#include "core/system/term_text.h"

const char ORIGIN_REUSED[] = "reused";

static const char *const part_words[PART_COUNT] = {"label",  "node",   "invariant", "facts",
                                                   "frames", "traces", "constants", "cores"};

dossier_t *dossier_new(const char *label, const char *node) {
    dossier_t *dossier = xcalloc(1, sizeof *dossier);
    dossier->parts[PART_LABEL] = xstrdup(label);
    dossier->parts[PART_NODE] = xstrdup(node);
    return dossier;
}

void dossier_free(dossier_t *dossier) {
    if (!dossier)
        return;
    for (size_t i = 0; i < PART_COUNT; i++)
        free(dossier->parts[i]);
    for (size_t i = 0; i < dossier->rulings.count; i++)
        free(dossier->rulings.items[i].name);
    for (size_t i = 0; i < dossier->forecasts.count; i++)
        dossier_free(dossier->forecasts.items[i]);
    vec_free(&dossier->forecasts);
    vec_free(&dossier->rulings);
    name_map_free(&dossier->names);
    free(dossier);
}

void dossier_add_ruling(dossier_t *dossier, const char *name, ruling_t ruling) {
    ruling.name = xstrdup(name);
    name_map_put(&dossier->names, ruling.name, strlen(name), (uint32_t)dossier->rulings.count);
    vec_push(&dossier->rulings, ruling);
}

const ruling_t *dossier_ruling(const dossier_t *dossier, const char *name) {
    uint32_t index = name_map_get(&dossier->names, name, strlen(name));
    return index == NONE ? NULL : &dossier->rulings.items[index];
}

size_t dossier_bytes(const dossier_t *dossier) {
    enum { FIXED = 1024, PER_RULING = 256 };
    size_t bytes = FIXED + PER_RULING * dossier->rulings.count;
    for (size_t i = 0; i < PART_COUNT; i++)
        bytes += dossier->parts[i] ? strlen(dossier->parts[i]) : 0;
    return bytes;
}

static FILE *write_to_memory(char **text, size_t *length) {
    FILE *out = open_memstream(text, length);
    if (!out)
        abort();
    return out;
}

FILE *dossier_write_part(dossier_t *dossier, part_t part, size_t *length) {
    free(dossier->parts[part]);
    return write_to_memory(&dossier->parts[part], length);
}

FILE *dossier_read_part(const dossier_t *dossier, part_t part) {
    char *text = dossier->parts[part];
    return text && *text ? fmemopen(text, strlen(text), "r") : NULL;
}

void dossier_put_lemmas(dossier_t *dossier, part_t part, const system_t *system,
                        const lemma_list_t *lemmas) {
    term_list_t terms = {0};
    for (size_t i = 0; i < lemmas->count; i++)
        vec_push(&terms, lemmas->items[i].term);
    size_t length;
    FILE *out = dossier_write_part(dossier, part, &length);
    terms_write(out, system, terms.items, terms.count);
    fclose(out);
    vec_free(&terms);
}

void lemmas_add_unseen(lemma_list_t *lemmas, map_t *seen, lemma_t lemma) {
    if (lemma.term->op == TERM_CONST || map_get(seen, lemma.term->id))
        return;
    map_put(seen, lemma.term->id, true);
    vec_push(lemmas, lemma);
}

void dossier_get_lemmas(const dossier_t *dossier, part_t part, const system_t *system, map_t *seen,
                        lemma_list_t *lemmas) {
    FILE *in = dossier_read_part(dossier, part);
    if (!in)
        return;
    term_list_t terms = {0};
    terms_read(in, system, &terms);
    fclose(in);
    for (size_t i = 0; i < terms.count; i++)
        if (terms.items[i] && terms.items[i]->sort == SORT_BOOL)
            lemmas_add_unseen(lemmas, seen, (lemma_t){terms.items[i], ORIGIN_REUSED});
    vec_free(&terms);
}

char *dossier_as_store(const dossier_t *dossier) {
    const char *lemmas = dossier->parts[PART_INVARIANT], *traces = dossier->parts[PART_TRACES];
    return xformat("%s%s", lemmas ? lemmas : "terms 0 0\n", traces ? traces : "");
}

// ---- As a file: a head line with a checksum, then sections of "WORD LENGTH\nBYTES\n"

static char *head_of(const char *body) {
    digest_t sum = digest_of_bytes(body, strlen(body));
    return xformat("gloss-cache %d %s\n", DOSSIER_VERSION, digest_text(&sum).digits);
}

// Takes the text.
static void put_section(FILE *out, const char *word, char *text) {
    fprintf(out, "%s %zu\n%s\n", word, strlen(text), text);
    free(text);
}

char *dossier_encode(const dossier_t *dossier) {
    char *body;
    size_t length;
    FILE *out = write_to_memory(&body, &length);
    put_section(out, "k", xformat("%u", dossier->k));
    put_section(out, "microseconds", xformat("%ld", lround(dossier->cost * 1e6)));
    for (size_t i = 0; i < dossier->rulings.count; i++) {
        const ruling_t *ruling = &dossier->rulings.items[i];
        put_section(
            out, ruling->verdict == VERDICT_VALID ? "valid" : "falsified",
            xformat("%s %u %s", digest_text(&ruling->slice).digits, ruling->steps, ruling->name));
    }
    for (size_t i = 0; i < PART_COUNT; i++)
        if (dossier->parts[i])
            put_section(out, part_words[i], xstrdup(dossier->parts[i]));
    fclose(out);
    char *head = head_of(body), *text = xformat("%s%s", head, body);
    free(head);
    free(body);
    return text;
}

static void take_ruling(dossier_t *dossier, verdict_t verdict, const char *text) {
    ruling_t ruling = {.verdict = verdict};
    if (!digest_parse(text, &ruling.slice))
        return;
    char *end;
    ruling.steps = (unsigned)strtoul(text + DIGEST_DIGITS, &end, 10);
    if (*end == ' ' && (verdict == VERDICT_VALID || ruling.steps > 0))
        dossier_add_ruling(dossier, end + 1, ruling);
}

// A section of an unknown kind is passed over.
static void take_section(dossier_t *dossier, const char *word, const char *text) {
    if (strcmp(word, "k") == 0)
        dossier->k = (unsigned)strtoul(text, NULL, 10);
    else if (strcmp(word, "microseconds") == 0)
        dossier->cost = (double)strtoul(text, NULL, 10) * 1e-6;
    else if (strcmp(word, "valid") == 0)
        take_ruling(dossier, VERDICT_VALID, text);
    else if (strcmp(word, "falsified") == 0)
        take_ruling(dossier, VERDICT_FALSIFIED, text);
    for (size_t i = 0; i < PART_COUNT; i++) {
        if (strcmp(word, part_words[i]) == 0) {
            free(dossier->parts[i]);
            dossier->parts[i] = xstrdup(text);
        }
    }
}

// Cuts the body up as it goes.
static bool take_sections(dossier_t *dossier, char *body) {
    for (const char *end = body + strlen(body); body < end;) {
        const char *word = strsep(&body, " ");
        size_t length = body ? strtoul(body, &body, 10) : 0;
        if (!body || *body++ != '\n' || length >= (size_t)(end - body))
            return false;
        body[length] = '\0';
        take_section(dossier, word, body);
        body += length + 1;
    }
    return true;
}

dossier_t *dossier_decode(const char *text) {
    const char *line_end = strchr(text, '\n');
    if (!line_end)
        return NULL;
    char *body = xstrdup(line_end + 1), *head = head_of(body);
    dossier_t *dossier = dossier_new("", "");
    if (strncmp(text, head, strlen(head)) != 0 || !take_sections(dossier, body)) {
        dossier_free(dossier);
        dossier = NULL;
    }
    free(head);
    free(body);
    return dossier;
}
