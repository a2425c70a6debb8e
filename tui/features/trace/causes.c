// "Why this value?": a tree of causes, from one value back to the inputs.
#include <string.h>

#include "tui/features/trace/state.h"

enum { FIRST_ROWS = 60, PRINTED_ROWS = 400, DEEPEST_INDENT = 12 };

static bool is_leaf(const tracer_t *tracer, const reason_t *reason) {
    return reason->step < 0 || run_given_index(tracer_run(tracer), reason->signal.variable) != NONE;
}

static uint64_t key_of(uint32_t variable, long step) {
    return (uint64_t)(step + 1) << 32 | variable;
}

static void expand(tracer_t *tracer, size_t row) {
    reason_t parent = tracer->reasons.items[row];
    tracer->reasons.items[row].expanded = true;
    if (is_leaf(tracer, &parent))
        return;
    cause_list_t causes = causes_of(tracer_circuit(tracer), tracer_run(tracer), parent.signal.term,
                                    (size_t)parent.step);
    size_t count = tracer->reasons.count;
    vec_reserve(&tracer->reasons, count + causes.count);
    reason_t *reasons = tracer->reasons.items, *children = reasons + row + 1;
    map_t listed = {0};
    for (size_t i = 0; i < count; i++)
        map_put(&listed, key_of(reasons[i].signal.variable, reasons[i].step), true);
    memmove(children + causes.count, children, (count - row - 1) * sizeof *children);
    tracer->reasons.count += causes.count;
    for (size_t i = 0; i < causes.count; i++) {
        cause_t cause = causes.items[i];
        children[i] =
            (reason_t){signal_of_variable(tracer, cause.variable), cause.step, parent.depth + 1,
                       .repeated = map_get(&listed, key_of(cause.variable, cause.step))};
    }
    map_free(&listed);
    vec_free(&causes);
}

static void collapse(tracer_t *tracer, size_t row) {
    reason_t *reasons = tracer->reasons.items;
    size_t end = row + 1;
    while (end < tracer->reasons.count && reasons[end].depth > reasons[row].depth)
        end++;
    memmove(reasons + row + 1, reasons + end, (tracer->reasons.count - end) * sizeof *reasons);
    tracer->reasons.count -= end - row - 1;
    reasons[row].expanded = false;
}

// Level by level, so that what is cut off is the most remote.
static void expand_first_rows(tracer_t *tracer, size_t limit) {
    bool grew = true;
    for (size_t depth = 0; grew; depth++) {
        grew = false;
        for (size_t row = 0; row < tracer->reasons.count && tracer->reasons.count < limit; row++) {
            const reason_t *reason = &tracer->reasons.items[row];
            if (reason->depth == depth && !reason->repeated) {
                expand(tracer, row);
                grew = true;
            }
        }
    }
}

bool trace_cause(session_t *session, const char *name) {
    tracer_t *tracer = tracer_of(session);
    const signal_t *signal = tracer_needed(session) ? signal_named(tracer, name) : NULL;
    if (!signal)
        return false;
    tracer->reasons.count = 0;
    vec_push(&tracer->reasons, (reason_t){.signal = *signal, .step = (long)tracer->step});
    expand_first_rows(tracer, session->scripted ? PRINTED_ROWS : FIRST_ROWS);
    view_select(view_focus(session, &causes_view), 0);
    return true;
}

static const char *remark(const tracer_t *tracer, size_t row) {
    const reason_t *reason = &tracer->reasons.items[row];
    if (reason->step < 0)
        return "before the start";
    if (is_leaf(tracer, reason)) {
        const variable_t *variable = &tracer->system->variables.items[reason->signal.variable];
        return variable->definition ? "cut" : variable->role == ROLE_INPUT ? "input" : "free";
    }
    if (!reason->expanded)
        return reason->repeated ? "as elsewhere" : glyph("…", "...");
    return row + 1 < tracer->reasons.count && reason[1].depth > reason->depth ? "" : "constant";
}

static void build(view_t *view) {
    tracer_t *tracer = tracer_of(view->session);
    line_add(&view->title, STYLE_PLAIN, "Why this value");
    if (!tracer->reasons.count)
        page_format(&view->rows, STYLE_DIM, "Press Enter on a signal of the trace.");
    for (size_t row = 0; row < tracer->reasons.count; row++) {
        const reason_t *reason = &tracer->reasons.items[row];
        line_t *line = page_add(&view->rows, (uint32_t)row);
        bool deep = reason->depth > DEEPEST_INDENT;
        if (deep)
            line_format(line, STYLE_DIM, "%zu", reason->depth);
        line_pad(line, deep ? DEEPEST_INDENT : reason->depth);
        line_add(line, is_leaf(tracer, reason) ? STYLE_INPUT : STYLE_PLAIN, reason->signal.name);
        line_format(line, STYLE_DIM, "@%ld", reason->step);
        char *text = signal_text(tracer, &reason->signal, reason->step);
        line_format(line, STYLE_VALUE, " = %s", text);
        free(text);
        if (*remark(tracer, row))
            line_format(line, STYLE_DIM, "  %s", remark(tracer, row));
    }
}

// The trace and the source follow the cursor.
static void moved(view_t *view, size_t row) {
    tracer_t *tracer = tracer_of(view->session);
    if (row >= tracer->reasons.count)
        return;
    const reason_t *reason = &tracer->reasons.items[row];
    tracer_go_to(tracer, reason->step);
    view_t *trace = view_find(view->session, &trace_view);
    for (size_t i = 0; trace && i < tracer->signals.count; i++)
        if (tracer->signals.items[i].term == reason->signal.term)
            view_select(trace, i);
    uint32_t variable = reason->signal.variable;
    if (variable != NONE)
        tracer_point_at(tracer, variable_place(tracer->system, variable),
                        tracer->system->variables.items[variable].call);
    session_refresh(view->session);
}

static void enter(view_t *view, size_t row) {
    tracer_t *tracer = tracer_of(view->session);
    if (row < tracer->reasons.count)
        (tracer->reasons.items[row].expanded ? collapse : expand)(tracer, row);
}

const view_class_t causes_view = {
    .name = "causes", .pane = PANE_DETAIL, .build = build, .moved = moved, .enter = enter};
