// Packets: the bytes that cross between gloss and its jobs. Get things in the order they were put.
// All zeroes is the empty packet.
#ifndef TUI_JOB_PACKET_H
#define TUI_JOB_PACKET_H

#include <jansson.h>
#include <stdio.h>

#include "core/prove/prove.h"

typedef struct {
    VEC(char) bytes;
    size_t read;
} packet_t;

void packet_free(packet_t *packet);

// Streams that append to a packet, and that read the rest of one, which must not be empty.
FILE *packet_writer(packet_t *packet);
FILE *packet_reader(const packet_t *packet);

// Any integer, value of an enum, or NONE.
void packet_put(packet_t *packet, uint64_t number);
uint64_t packet_get(packet_t *packet);
void packet_put_real(packet_t *packet, double number);
double packet_get_real(packet_t *packet);

// What these two get stays the packet's. A text may be null.
void packet_put_bytes(packet_t *packet, const void *bytes, size_t length);
const void *packet_get_bytes(packet_t *packet, size_t *length);
void packet_put_text(packet_t *packet, const char *text);
const char *packet_get_text(packet_t *packet);

// What the others get is the caller's. A null set, trace or JSON value crosses as null.
void packet_put_set(packet_t *packet, const bitset_t *set);
bitset_t *packet_get_set(packet_t *packet);
void packet_put_json(packet_t *packet, const json_t *json);
json_t *packet_get_json(packet_t *packet);
// A large value_t means nothing in another process, so values need these.
void packet_put_value(packet_t *packet, value_t value);
value_t packet_get_value(packet_t *packet);
void packet_put_trace(packet_t *packet, const trace_t *trace);
trace_t *packet_get_trace(packet_t *packet);

// Terms cross by the names of their variables. One that names a variable which the receiver's
// system lacks arrives as null, and such a lemma is left out of its list.
void packet_put_term(packet_t *packet, const system_t *system, term_t term);
term_t packet_get_term(packet_t *packet, const system_t *system);
void packet_put_lemmas(packet_t *packet, const system_t *system, const lemma_list_t *lemmas);
lemma_list_t packet_get_lemmas(packet_t *packet, const system_t *system);
void packet_put_result(packet_t *packet, const system_t *system, const result_t *result);
result_t packet_get_result(packet_t *packet, const system_t *system);

#endif
