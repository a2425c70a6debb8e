#include "tui/job/packet.h"

#include <assert.h>
#include <string.h>

#include "core/system/term_text.h"

void packet_free(packet_t *packet) {
    vec_free(&packet->bytes);
    packet->read = 0;
}

static void put_raw(packet_t *packet, const void *bytes, size_t length) {
    vec_reserve(&packet->bytes, packet->bytes.count + length);
    if (length)
        memcpy(packet->bytes.items + packet->bytes.count, bytes, length);
    packet->bytes.count += length;
}

static const char *get_raw(packet_t *packet, size_t length) {
    assert(length <= packet->bytes.count - packet->read);
    packet->read += length;
    return packet->bytes.items + packet->read - length;
}

static ssize_t write_to(void *packet, const char *bytes, size_t length) {
    put_raw(packet, bytes, length);
    return (ssize_t)length;
}

static FILE *opened(FILE *stream) {
    if (!stream)
        abort();
    return stream;
}

FILE *packet_writer(packet_t *packet) {
    return opened(fopencookie(packet, "w", (cookie_io_functions_t){.write = write_to}));
}

FILE *packet_reader(const packet_t *packet) {
    return opened(
        fmemopen(packet->bytes.items + packet->read, packet->bytes.count - packet->read, "r"));
}

void packet_put(packet_t *packet, uint64_t number) {
    put_raw(packet, &number, sizeof number);
}

uint64_t packet_get(packet_t *packet) {
    uint64_t number;
    memcpy(&number, get_raw(packet, sizeof number), sizeof number);
    return number;
}

void packet_put_real(packet_t *packet, double number) {
    put_raw(packet, &number, sizeof number);
}

double packet_get_real(packet_t *packet) {
    double number;
    memcpy(&number, get_raw(packet, sizeof number), sizeof number);
    return number;
}

void packet_put_bytes(packet_t *packet, const void *bytes, size_t length) {
    packet_put(packet, length);
    put_raw(packet, bytes, length);
}

const void *packet_get_bytes(packet_t *packet, size_t *length) {
    *length = packet_get(packet);
    return get_raw(packet, *length);
}

void packet_put_text(packet_t *packet, const char *text) {
    packet_put_bytes(packet, text, text ? strlen(text) + 1 : 0);
}

const char *packet_get_text(packet_t *packet) {
    size_t length;
    const char *text = packet_get_bytes(packet, &length);
    return length ? text : NULL;
}

// A set crosses as its members or as its words, whichever are fewer.
void packet_put_set(packet_t *packet, const bitset_t *set) {
    packet_put(packet, set != NULL);
    if (!set)
        return;
    size_t members = bitset_count(set), words = (set->size + 63) / 64;
    packet_put(packet, set->size);
    packet_put(packet, members);
    if (members >= words) {
        put_raw(packet, set->words, words * sizeof *set->words);
        return;
    }
    BITSET_EACH (member, set)
        packet_put(packet, member);
}

bitset_t *packet_get_set(packet_t *packet) {
    if (!packet_get(packet))
        return NULL;
    bitset_t *set = bitset_new(packet_get(packet));
    size_t members = packet_get(packet), words = (set->size + 63) / 64;
    if (members >= words)
        memcpy(set->words, get_raw(packet, words * sizeof *set->words), words * sizeof *set->words);
    else
        while (members--)
            bitset_add(set, packet_get(packet));
    return set;
}

void packet_put_json(packet_t *packet, const json_t *json) {
    char *text = json ? json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY) : NULL;
    packet_put_text(packet, text);
    free(text);
}

json_t *packet_get_json(packet_t *packet) {
    const char *text = packet_get_text(packet);
    return text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
}

// The word itself, and after a big one its digits.
void packet_put_value(packet_t *packet, value_t value) {
    packet_put(packet, (uint64_t)value);
    if (!value_is_big(value))
        return;
    char *text = value_text(value);
    packet_put_text(packet, text);
    free(text);
}

value_t packet_get_value(packet_t *packet) {
    value_t value = (value_t)packet_get(packet);
    if (value_is_big(value)) {
        const char *text = packet_get_text(packet);
        value_parse(text, strlen(text), &value);
    }
    return value;
}

static void put_values(packet_t *packet, const value_list_t *values) {
    packet_put(packet, values->count);
    for (size_t i = 0; i < values->count; i++)
        packet_put_value(packet, values->items[i]);
}

static value_list_t get_values(packet_t *packet) {
    value_list_t values = {0};
    size_t count = packet_get(packet);
    vec_reserve(&values, count);
    while (values.count < count)
        values.items[values.count++] = packet_get_value(packet);
    return values;
}

void packet_put_trace(packet_t *packet, const trace_t *trace) {
    packet_put(packet, trace != NULL);
    if (!trace)
        return;
    packet_put(packet, trace->length);
    packet_put(packet, trace->width);
    put_values(packet, &trace->values);
    packet_put_set(packet, trace->cut);
    put_values(packet, &trace->arguments);
    packet_put(packet, trace->points.count);
    for (size_t i = 0; i < trace->points.count; i++) {
        const point_t *point = &trace->points.items[i];
        packet_put(packet, point->function);
        packet_put(packet, point->first_argument);
        packet_put(packet, point->arity);
        packet_put_value(packet, point->result);
    }
}

trace_t *packet_get_trace(packet_t *packet) {
    if (!packet_get(packet))
        return NULL;
    trace_t *trace = xcalloc(1, sizeof *trace);
    trace->length = packet_get(packet);
    trace->width = packet_get(packet);
    trace->values = get_values(packet);
    trace->cut = packet_get_set(packet);
    trace->arguments = get_values(packet);
    for (size_t left = packet_get(packet); left > 0; left--) {
        point_t point;
        point.function = (uint32_t)packet_get(packet);
        point.first_argument = (uint32_t)packet_get(packet);
        point.arity = (uint32_t)packet_get(packet);
        point.result = packet_get_value(packet);
        vec_push(&trace->points, point);
    }
    return trace;
}

static void put_terms(packet_t *packet, const system_t *system, const term_t *terms, size_t count) {
    packet_t text = {0};
    if (count) {
        FILE *stream = packet_writer(&text);
        terms_write(stream, system, terms, count);
        fclose(stream);
    }
    packet_put_bytes(packet, text.bytes.items, text.bytes.count);
    packet_free(&text);
}

static term_list_t get_terms(packet_t *packet, const system_t *system) {
    packet_t text = {0};
    text.bytes.items = (char *)packet_get_bytes(packet, &text.bytes.count);
    term_list_t terms = {0};
    if (text.bytes.count) {
        FILE *stream = packet_reader(&text);
        terms_read(stream, system, &terms);
        fclose(stream);
    }
    return terms;
}

void packet_put_term(packet_t *packet, const system_t *system, term_t term) {
    put_terms(packet, system, &term, term != NULL);
}

term_t packet_get_term(packet_t *packet, const system_t *system) {
    term_list_t terms = get_terms(packet, system);
    term_t term = terms.count ? terms.items[0] : NULL;
    vec_free(&terms);
    return term;
}

// The names of engines and origins are string constants, and a fork keeps every address.
static void put_constant(packet_t *packet, const char *constant) {
    packet_put(packet, (uintptr_t)constant);
}

static const char *get_constant(packet_t *packet) {
    return (const char *)(uintptr_t)packet_get(packet);
}

void packet_put_lemmas(packet_t *packet, const system_t *system, const lemma_list_t *lemmas) {
    term_t *terms = xcalloc(lemmas->count, sizeof *terms);
    for (size_t i = 0; i < lemmas->count; i++)
        terms[i] = lemmas->items[i].term;
    put_terms(packet, system, terms, lemmas->count);
    free(terms);
    packet_put(packet, lemmas->count);
    for (size_t i = 0; i < lemmas->count; i++)
        put_constant(packet, lemmas->items[i].origin);
}

lemma_list_t packet_get_lemmas(packet_t *packet, const system_t *system) {
    lemma_list_t lemmas = {0};
    term_list_t terms = get_terms(packet, system);
    for (size_t i = 0, count = packet_get(packet); i < count; i++) {
        lemma_t lemma = {i < terms.count ? terms.items[i] : NULL, get_constant(packet)};
        if (lemma.term)
            vec_push(&lemmas, lemma);
    }
    vec_free(&terms);
    return lemmas;
}

void packet_put_result(packet_t *packet, const system_t *system, const result_t *result) {
    packet_put(packet, result->verdict);
    put_constant(packet, result->engine);
    packet_put_real(packet, result->seconds);
    packet_put(packet, result->cleared);
    packet_put(packet, result->proof.k);
    packet_put_lemmas(packet, system, &result->proof.lemmas);
    packet_put_trace(packet, result->trace);
}

result_t packet_get_result(packet_t *packet, const system_t *system) {
    result_t result = {.verdict = (verdict_t)packet_get(packet)};
    result.engine = get_constant(packet);
    result.seconds = packet_get_real(packet);
    result.cleared = (unsigned)packet_get(packet);
    result.proof.k = (unsigned)packet_get(packet);
    result.proof.lemmas = packet_get_lemmas(packet, system);
    result.trace = packet_get_trace(packet);
    return result;
}
