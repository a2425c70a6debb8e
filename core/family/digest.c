#include "core/family/digest.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <string.h>

// Past this many goals times terms, the goals share the digest of their joint slice.
enum { MOST_SLICED_TERMS = 1 << 21 };

// Terms are spelt out by structure and name, never by id or index, which differ between systems.
typedef struct {
    const system_t *system;
    bool shallow; // stops at the variables that the user named
    struct sha256_ctx hash;
    map_t seen, numbers;
    term_list_t terms;
    size_t spelt;
    map_t variables; // to their numbers plus one
    index_list_t undefined;
} speller_t;

digest_t digest_of_bytes(const void *bytes, size_t length) {
    struct sha256_ctx hash;
    digest_t digest;
    sha256_init(&hash);
    sha256_update(&hash, length, bytes);
    sha256_digest(&hash, sizeof digest.bytes, digest.bytes);
    return digest;
}

bool digest_equal(const digest_t *a, const digest_t *b) {
    return memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

uint64_t digest_key(const digest_t *digest) {
    uint64_t key;
    memcpy(&key, digest->bytes, sizeof key);
    return key >> 1;
}

digest_text_t digest_text(const digest_t *digest) {
    digest_text_t text = {0};
    base16_encode_update(text.digits, sizeof digest->bytes, digest->bytes);
    return text;
}

bool digest_parse(const char *text, digest_t *digest) {
    struct base16_decode_ctx decoder;
    size_t length = sizeof digest->bytes;
    base16_decode_init(&decoder);
    return strspn(text, "0123456789abcdef") >= DIGEST_DIGITS &&
           base16_decode_update(&decoder, &length, digest->bytes, DIGEST_DIGITS, text);
}

static void spell_number(speller_t *speller, uint64_t number) {
    uint8_t bytes[10];
    size_t length = 0;
    for (; number >= 0x80; number >>= 7)
        bytes[length++] = (uint8_t)(number | 0x80);
    bytes[length++] = (uint8_t)number;
    sha256_update(&speller->hash, length, bytes);
}

static void spell_text(speller_t *speller, const char *text) {
    sha256_update(&speller->hash, strlen(text) + 1, (const uint8_t *)text);
}

static void spell_value(speller_t *speller, value_t value) {
    spell_number(speller, value_is_small(value));
    if (value_is_small(value)) {
        spell_number(speller, (uint64_t)value);
        return;
    }
    char *text = value_text(value);
    spell_text(speller, text);
    free(text);
}

static void spell_variable(speller_t *speller, uint32_t index) {
    uint64_t number = map_get(&speller->variables, index);
    spell_number(speller, number);
    if (number)
        return;
    map_put(&speller->variables, index, speller->variables.count + 1);
    const variable_t *variable = &speller->system->variables.items[index];
    bool named = variable->role != ROLE_INTERNAL;
    spell_text(speller, named ? variable->name : "");
    if (!named || !speller->shallow)
        vec_push(&speller->undefined, index);
}

static void spell_node(speller_t *speller, term_t term) {
    spell_number(speller, 1 + (term->op << 2 | term->sort));
    spell_number(speller, term->count);
    for (size_t i = 0; i < term->count; i++)
        spell_number(speller, map_get(&speller->numbers, term->args[i]->id));
    if (term->op == TERM_VAR || term->op == TERM_PRE)
        spell_variable(speller, (uint32_t)term->payload);
    else if (term->op == TERM_APPLY)
        spell_text(speller, speller->system->functions.items[term->payload].name);
    else
        spell_value(speller, term->payload);
}

// Spells the parts that are new, a 0, and the term's number. The term may be null.
static void spell_term(speller_t *speller, term_t term) {
    if (term)
        term_subterms(term, &speller->seen, &speller->terms);
    while (speller->spelt < speller->terms.count) {
        term_t part = speller->terms.items[speller->spelt++];
        spell_node(speller, part);
        map_put(&speller->numbers, part->id, speller->spelt);
    }
    spell_number(speller, 0);
    spell_number(speller, term ? map_get(&speller->numbers, term->id) : 0);
}

static void spell_definition(speller_t *speller, const variable_t *variable) {
    const type_t *type = &variable->type;
    spell_number(speller,
                 type->sort << 3 | type->inherent << 2 | type->has_low << 1 | type->has_high);
    spell_value(speller, type->has_low ? type->low : 0);
    spell_value(speller, type->has_high ? type->high : 0);
    spell_term(speller, variable->definition);
}

static speller_t speller_new(const system_t *system, bool shallow) {
    speller_t speller = {system, .shallow = shallow};
    sha256_init(&speller.hash);
    return speller;
}

// Spells the definitions that are still owed, and frees the speller.
static digest_t speller_finish(speller_t *speller) {
    for (size_t i = 0; i < speller->undefined.count; i++)
        spell_definition(speller, &speller->system->variables.items[speller->undefined.items[i]]);
    digest_t digest;
    sha256_digest(&speller->hash, sizeof digest.bytes, digest.bytes);
    map_free(&speller->seen);
    map_free(&speller->numbers);
    map_free(&speller->variables);
    vec_free(&speller->terms);
    vec_free(&speller->undefined);
    return digest;
}

// Every constraint counts, because any can end a run.
static digest_t digest_slice(const system_t *system, const term_t *goals, size_t count,
                             size_t *size) {
    speller_t speller = speller_new(system, false);
    spell_number(&speller, count);
    spell_number(&speller, system->constraints.count);
    for (size_t i = 0; i < count; i++)
        spell_term(&speller, goals[i]);
    for (size_t i = 0; i < system->constraints.count; i++)
        spell_term(&speller, system->constraints.items[i].term);
    digest_t digest = speller_finish(&speller);
    *size = speller.spelt;
    return digest;
}

void digest_slices(const system_t *system, const term_t *goals, size_t count, digest_t *digests) {
    size_t size;
    struct {
        digest_t slice;
        uint64_t goal;
    } joint = {digest_slice(system, goals, count, &size), 0};
    bool apart = count * size <= MOST_SLICED_TERMS;
    for (; joint.goal < count; joint.goal++)
        digests[joint.goal] = count == 1 ? joint.slice
                              : apart    ? digest_slice(system, &goals[joint.goal], 1, &size)
                                         : digest_of_bytes(&joint, sizeof joint);
}

// Chains the digest of one more of an element's parts to those of the earlier ones.
static void chain_part(digest_t *whole, const system_t *system, const variable_t *variable,
                       term_t constraint) {
    speller_t speller = speller_new(system, true);
    sha256_update(&speller.hash, sizeof whole->bytes, whole->bytes);
    if (variable)
        spell_definition(&speller, variable);
    spell_term(&speller, constraint);
    *whole = speller_finish(&speller);
}

digest_t *digest_elements(const system_t *system) {
    digest_t *digests = xcalloc(system->elements.count, sizeof *digests);
    for (size_t i = 0; i < system->variables.count; i++) {
        const variable_t *variable = &system->variables.items[i];
        if (variable->element != NONE)
            chain_part(&digests[variable->element], system, variable, NULL);
    }
    for (size_t i = 0; i < system->constraints.count; i++) {
        const constraint_t *constraint = &system->constraints.items[i];
        if (constraint->element != NONE)
            chain_part(&digests[constraint->element], system, NULL, constraint->term);
    }
    return digests;
}

digest_t digest_goal(const system_t *system, const goal_t *goal) {
    digest_t digest = {0};
    chain_part(&digest, system, NULL, goal->term);
    return digest;
}
