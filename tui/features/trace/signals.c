// The rows of the trace view: which there are, in what order, and their values.
#include <string.h>

#include "tui/features/trace/state.h"
#include "tui/text/number.h"

enum { SAMPLE_STEPS = 16, SAMPLE_SIGNALS = 200 };

// In the order shown.
typedef enum {
    RANK_PINNED,
    RANK_TELLING_INPUT,
    RANK_INPUT,
    RANK_OUTPUT,
    RANK_LOCAL,
    RANK_CALLED,
    RANK_HIDDEN,
} rank_t;

uint32_t word_list_find(const word_list_t *words, const char *word) {
    for (uint32_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return i;
    return NONE;
}

span_t variable_place(const system_t *system, uint32_t variable) {
    const variable_t *found = &system->variables.items[variable];
    return found->element == NONE ? found->span : system->elements.items[found->element].name_span;
}

signal_t signal_of_variable(const tracer_t *tracer, uint32_t variable) {
    const char *name = tracer->system->variables.items[variable].name;
    return (signal_t){name, system_var(tracer->system, variable), variable,
                      .pinned = word_list_find(&tracer->pinned, name) != NONE};
}

static bool ever_matters(const relevance_t *relevance, uint32_t index) {
    for (size_t step = relevance->first; relevance->bearings && step <= relevance->last; step++)
        if (relevance_at(relevance, step, index) == BEARING_RESULT)
            return true;
    return false;
}

static rank_t rank_of(const tracer_t *tracer, uint32_t index) {
    const variable_t *variable = &tracer->system->variables.items[index];
    uint32_t given = run_given_index(tracer_run(tracer), index);
    if (word_list_find(&tracer->pinned, variable->name) != NONE)
        return RANK_PINNED;
    if (word_list_find(&tracer->hidden, variable->name) != NONE ||
        (variable->role == ROLE_INTERNAL && given == NONE) ||
        system_var(tracer->system, index) == tracer->broken)
        return RANK_HIDDEN;
    if (given != NONE)
        return ever_matters(&tracer->relevance, given) ? RANK_TELLING_INPUT : RANK_INPUT;
    return variable->call ? RANK_CALLED : variable->role == ROLE_OUTPUT ? RANK_OUTPUT : RANK_LOCAL;
}

static void add_broken(tracer_t *tracer) {
    const system_t *system = tracer->system;
    signal_t signal = {"(goal)", tracer->broken, .variable = NONE};
    for (size_t i = system->goals.count; i-- > 0;)
        if (system->goals.items[i].term == tracer->broken)
            signal.name = system->goals.items[i].name;
    if (tracer->broken->op == TERM_VAR)
        signal = signal_of_variable(tracer, (uint32_t)tracer->broken->payload);
    if (!signal.pinned && word_list_find(&tracer->hidden, signal.name) == NONE)
        vec_push(&tracer->signals, signal);
}

static void make_reader(tracer_t *tracer) {
    machine_free(tracer->reader);
    tracer->reader = machine_new_reader(tracer->system);
    for (size_t i = 0; i < tracer->signals.count; i++)
        if (tracer->signals.items[i].variable == NONE)
            machine_watch(tracer->reader, tracer->signals.items[i].term);
}

void signals_measure(tracer_t *tracer, size_t step) {
    for (size_t i = 0; i < tracer->signals.count && i < SAMPLE_SIGNALS; i++) {
        const signal_t *signal = &tracer->signals.items[i];
        char *text =
            signal->term->sort == SORT_BOOL ? NULL : signal_text(tracer, signal, (long)step);
        if (text && text_width(text) > tracer->natural_width)
            tracer->natural_width = text_width(text);
        free(text);
    }
}

// The widths start from a sample, so that the columns seldom move while the user steps.
static void measure(tracer_t *tracer) {
    size_t length = run_length(tracer_run(tracer));
    tracer->name_width = tracer->natural_width = 1;
    for (size_t i = 0; i < tracer->signals.count; i++) {
        const char *name = tracer->signals.items[i].name;
        if (strlen(name) > tracer->name_width && text_width(name) > tracer->name_width)
            tracer->name_width = text_width(name);
    }
    for (size_t step = length > SAMPLE_STEPS ? length - SAMPLE_STEPS : 0; step < length; step++)
        signals_measure(tracer, step);
}

void signals_list(tracer_t *tracer) {
    size_t width = run_start(tracer_run(tracer))->width;
    uint8_t *ranks = xcalloc(width + 1, 1);
    for (uint32_t i = 0; i < width; i++)
        ranks[i] = rank_of(tracer, i);
    tracer->signals.count = 0;
    if (tracer->broken)
        add_broken(tracer);
    for (size_t i = 0; i < tracer->watches.count; i++)
        vec_push(&tracer->signals, tracer->watches.items[i]);
    for (rank_t rank = RANK_PINNED; rank < RANK_HIDDEN; rank++)
        for (uint32_t i = 0; i < width; i++)
            if (ranks[i] == rank)
                vec_push(&tracer->signals, signal_of_variable(tracer, i));
    free(ranks);
    make_reader(tracer);
    measure(tracer);
}

const signal_t *signal_named(tracer_t *tracer, const char *name) {
    const view_t *view = view_find(tracer->session, &trace_view);
    if (!*name && view && view->cursor < tracer->signals.count)
        return &tracer->signals.items[view->cursor];
    for (size_t i = 0; i < tracer->signals.count; i++)
        if (strcmp(tracer->signals.items[i].name, name) == 0)
            return &tracer->signals.items[i];
    session_fail(tracer->session, "the trace shows no signal '%s'", name);
    return NULL;
}

type_t signal_type(const tracer_t *tracer, const signal_t *signal) {
    if (signal->variable != NONE)
        return tracer->system->variables.items[signal->variable].type;
    return (type_t){.sort = signal->term->sort, .enumeration = signal->enumeration};
}

value_t signal_value(tracer_t *tracer, const signal_t *signal, long step) {
    if (signal->variable != NONE)
        return run_row(tracer_run(tracer), step)[signal->variable];
    uint32_t slot = machine_watch(tracer->reader, signal->term);
    run_read(tracer_run(tracer), tracer->reader, (size_t)step);
    return machine_slot_value(tracer->reader, slot);
}

signal_t signal_clock(const tracer_t *tracer, const signal_t *signal) {
    const system_t *system = tracer->system;
    uint32_t call = signal->variable == NONE ? 0 : system->variables.items[signal->variable].call;
    term_t clock = call ? system->calls.items[call].clock : NULL;
    if (!clock || term_is_true(clock))
        return (signal_t){.variable = NONE};
    return (signal_t){.term = clock,
                      .variable = clock->op == TERM_VAR ? (uint32_t)clock->payload : NONE};
}

bool signal_is_active(tracer_t *tracer, const signal_t *signal, size_t step) {
    signal_t clock = signal_clock(tracer, signal);
    return !clock.term || signal_value(tracer, &clock, (long)step);
}

char *signal_text(tracer_t *tracer, const signal_t *signal, long step) {
    type_t type = signal_type(tracer, signal);
    return (tracer->exact ? type_value_text : number_short)(&type,
                                                            signal_value(tracer, signal, step));
}
