#include "tui/features/simulate/patch.h"

#include "tui/features/trace/run_packet.h"

static void condition_put(packet_t *packet, const system_t *system, condition_t condition) {
    packet_put_text(packet, condition.text);
    packet_put(packet, condition.term != NULL);
    if (condition.term)
        packet_put_term(packet, system, condition.term);
}

static condition_t condition_get(packet_t *packet, receiver_t receiver) {
    const char *text = packet_get_text(packet);
    condition_t condition = {.text = text ? system_text(receiver.system, text) : NULL};
    if (packet_get(packet)) {
        condition.term = packet_get_term(packet, receiver.system);
        circuit_gate(receiver.circuit, condition.term);
    }
    return condition;
}

void directives_put(packet_t *packet, const system_t *system, const directive_list_t *directives) {
    packet_put(packet, directives ? directives->count : 0);
    for (size_t i = 0; directives && i < directives->count; i++) {
        packet_put(packet, directives->items[i].kind);
        packet_put(packet, directives->items[i].variable);
        packet_put_value(packet, directives->items[i].value);
        condition_put(packet, system, directives->items[i].condition);
    }
}

directive_list_t directives_get(packet_t *packet, receiver_t receiver) {
    directive_list_t directives = {0};
    for (size_t count = packet_get(packet); directives.count < count;) {
        directive_t directive = {.kind = (directive_kind_t)packet_get(packet)};
        directive.variable = (uint32_t)packet_get(packet);
        directive.value = packet_get_value(packet);
        directive.condition = condition_get(packet, receiver);
        vec_push(&directives, directive);
    }
    return directives;
}

static bool same_set(const bitset_t *a, const bitset_t *b) {
    return a && b ? bitset_equal(a, b) : a == b;
}

static bool same_note(const note_t *a, const note_t *b) {
    bool same = a->step == b->step && same_set(a->open, b->open) && same_set(a->loose, b->loose) &&
                a->conditions.count == b->conditions.count;
    for (size_t i = 0; same && i < a->conditions.count; i++)
        same = a->conditions.items[i].term == b->conditions.items[i].term;
    return same;
}

void patch_put(packet_t *packet, const scenario_t *old, const scenario_t *fresh) {
    const system_t *system = run_system(fresh->witness);
    packet_put_run_change(packet, old->witness, fresh->witness);
    size_t same = 0;
    while (same < old->notes.count && same < fresh->notes.count &&
           same_note(&old->notes.items[same], &fresh->notes.items[same]))
        same++;
    packet_put(packet, same);
    packet_put(packet, fresh->notes.count);
    for (size_t i = same; i < fresh->notes.count; i++) {
        const note_t *note = &fresh->notes.items[i];
        packet_put(packet, (uint64_t)(note->step + 1));
        packet_put_set(packet, note->open);
        packet_put_set(packet, note->loose);
        packet_put(packet, note->conditions.count);
        for (size_t j = 0; j < note->conditions.count; j++)
            condition_put(packet, system, note->conditions.items[j]);
    }
    packet_put(packet, fresh->pinned);
    packet_put(packet, fresh->random.state);
    directives_put(packet, system, &fresh->rules);
}

bool patch_apply(packet_t *packet, receiver_t receiver, scenario_t *scenario) {
    bool differs = packet_apply_run_change(packet, &scenario->witness);
    size_t same = packet_get(packet), count = packet_get(packet);
    differs |= same != count || same != scenario->notes.count;
    while (scenario->notes.count > same)
        note_free(&vec_pop(&scenario->notes));
    while (scenario->notes.count < count) {
        note_t note = {.step = (long)packet_get(packet) - 1};
        note.open = packet_get_set(packet);
        note.loose = packet_get_set(packet);
        for (size_t left = packet_get(packet); left > 0; left--)
            vec_push(&note.conditions, condition_get(packet, receiver));
        vec_push(&scenario->notes, note);
    }
    scenario->pinned = packet_get(packet);
    scenario->random.state = packet_get(packet);
    vec_free(&scenario->rules);
    scenario->rules = directives_get(packet, receiver);
    return differs;
}

void outlook_put(packet_t *packet, const outlook_t *outlook) {
    packet_put(packet, outlook->count);
    for (size_t i = 0; i < outlook->count; i++)
        packet_put_value(packet, outlook->values[i]);
    packet_put(packet, outlook->complete);
    packet_put(packet, outlook->many);
    packet_put(packet, outlook->low.kind);
    packet_put_value(packet, outlook->low.value);
    packet_put(packet, outlook->high.kind);
    packet_put_value(packet, outlook->high.value);
}

outlook_t outlook_get(packet_t *packet) {
    outlook_t outlook = {.count = packet_get(packet)};
    for (size_t i = 0; i < outlook.count; i++)
        outlook.values[i] = packet_get_value(packet);
    outlook.complete = packet_get(packet);
    outlook.many = packet_get(packet);
    outlook.low.kind = (bound_kind_t)packet_get(packet);
    outlook.low.value = packet_get_value(packet);
    outlook.high.kind = (bound_kind_t)packet_get(packet);
    outlook.high.value = packet_get_value(packet);
    return outlook;
}
