// The run in the source pane: values beside the equations, and the branches that are taken.
#include <string.h>

#include "core/explain/sites.h"
#include "tui/features/simulate/simulation.h"
#include "tui/features/trace/state.h"

enum { MOST_VALUES = 8 };

static bool starts_on(const source_line_t *line, span_t span) {
    return span.end > span.start && span.file == line->span.file &&
           span.start >= line->span.start && span.start <= line->span.end;
}

static void add_value(tracer_t *tracer, source_line_t *line, const signal_t *signal,
                      const char *name) {
    long step = (long)tracer->step;
    bool changed =
        step > 0 && signal_value(tracer, signal, step) != signal_value(tracer, signal, step - 1);
    bool differs = tracer->simulation && simulation_may_differ(tracer, signal, tracer->step);
    style_t style = !signal_is_active(tracer, signal, tracer->step) ? STYLE_INACTIVE
                    : differs                                       ? STYLE_SYMBOLIC
                    : changed                                       ? STYLE_CHANGED
                                                                    : STYLE_VALUE;
    char *text = style == STYLE_INACTIVE ? xstrdup("off") : signal_text(tracer, signal, step);
    line_format(&line->beside, style, "  %s%s%s%s", name, *name ? " = " : "= ", text,
                differs ? "?" : "");
    free(text);
}

static int compare_places(const system_t *system, uint32_t variable, uint32_t call, span_t span) {
    span_t place = variable_place(system, variable);
    const uint32_t left[] = {system->variables.items[variable].call, place.file, place.start};
    const uint32_t right[] = {call, span.file, span.start};
    for (size_t i = 0; i < COUNT(left); i++)
        if (left[i] != right[i])
            return left[i] < right[i] ? -1 : 1;
    return 0;
}

static int by_place(const void *left, const void *right, void *context) {
    const system_t *system = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order =
        compare_places(system, a, system->variables.items[b].call, variable_place(system, b));
    return order ? order : (a > b) - (a < b);
}

// Where in `placed` the line's variables start.
static size_t first_placed(tracer_t *tracer, const source_line_t *line) {
    system_t *system = tracer->system;
    index_list_t *placed = &tracer->placed;
    if (!placed->items) {
        vec_reserve(placed, system->variables.count);
        for (uint32_t i = 0; i < system->variables.count; i++) {
            span_t place = variable_place(system, i);
            if (system->variables.items[i].role != ROLE_INTERNAL && place.end > place.start)
                vec_push(placed, i);
        }
        qsort_r(placed->items, placed->count, sizeof *placed->items, by_place, system);
    }
    size_t low = 0;
    for (size_t high = placed->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (compare_places(system, placed->items[middle], line->call, line->span) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// An input has its value where it is declared, any other variable at its equation.
static void add_variables(tracer_t *tracer, source_line_t *line) {
    const system_t *system = tracer->system;
    size_t prefix = strlen(system->calls.items[line->call].prefix);
    index_list_t found = {0};
    for (size_t i = first_placed(tracer, line);
         i < tracer->placed.count && found.count <= MOST_VALUES; i++) {
        uint32_t variable = tracer->placed.items[i];
        if (system->variables.items[variable].call != line->call ||
            !starts_on(line, variable_place(system, variable)))
            break;
        vec_push(&found, variable);
    }
    for (size_t i = 0; i < found.count && i < MOST_VALUES; i++) {
        signal_t signal = signal_of_variable(tracer, found.items[i]);
        bool alone = found.count == 1 && system->variables.items[signal.variable].element != NONE;
        add_value(tracer, line, &signal,
                  alone ? "" : signal.name + (strlen(signal.name) > prefix ? prefix : 0));
    }
    if (found.count > MOST_VALUES)
        line_add(&line->beside, STYLE_DIM, glyph("  …", "  ..."));
    vec_free(&found);
}

static value_t value_now(tracer_t *tracer, term_t term) {
    machine_t *reader = machine_new_reader(tracer->system);
    uint32_t slot = machine_watch(reader, term);
    run_read(tracer_run(tracer), reader, tracer->step);
    value_t value = machine_slot_value(reader, slot);
    machine_free(reader);
    return value;
}

static void add_truths(tracer_t *tracer, source_line_t *line) {
    const system_t *system = tracer->system;
    for (size_t i = 0; i < line->goals.count; i++) {
        uint32_t index = line->goals.items[i];
        const goal_t *goal = index < system->goals.count ? &system->goals.items[index] : NULL;
        if (goal && starts_on(line, goal->span) && !value_now(tracer, goal->term))
            line_format(&line->beside, goal->witness ? STYLE_VALID : STYLE_FALSIFIED, "  %s here",
                        goal->witness ? "reached" : "fails");
    }
    for (size_t i = 0; line->elements.count && i < system->constraints.count; i++) {
        const constraint_t *constraint = &system->constraints.items[i];
        if (constraint->element != NONE &&
            starts_on(line, system->elements.items[constraint->element].span) &&
            system->elements.items[constraint->element].call == line->call &&
            !value_now(tracer, constraint->term))
            line_add(&line->beside, STYLE_FALSIFIED, "  false here");
    }
}

// Under `pre`, a choice is made at another step than the one that is shown.
static bool is_delayed(const system_t *system, uint32_t site) {
    for (; site != NONE; site = system->sites.items[site].parent)
        if (system->sites.items[site].kind == SITE_PRE)
            return true;
    return false;
}

static bool within(span_t inner, span_t outer) {
    return inner.file == outer.file && inner.start >= outer.start && inner.end <= outer.end;
}

static void paint_branches(tracer_t *tracer, source_line_t *line) {
    const system_t *system = tracer->system;
    index_list_t sites = {0};
    span_list_t skipped = {0};
    source_sites(tracer->session, line, &sites);
    for (size_t i = 0; i < sites.count; i++) {
        uint32_t index = sites.items[i];
        const site_t *site = &system->sites.items[index];
        bool live =
            (site->kind == SITE_IF || site->kind == SITE_ARROW) && !is_delayed(system, index);
        for (size_t j = 0; live && j < skipped.count; j++)
            live = !within(site->span, skipped.items[j]);
        if (!live)
            continue;
        bool choice = site->kind == SITE_IF;
        term_t first =
            choice ? system->sites.items[site->first_child].term : site_arrow_first(system, index);
        if (!first)
            continue;
        bool takes_first = value_now(tracer, first);
        const site_t *taken =
            &system->sites.items[site_child(system, index, choice + !takes_first)];
        span_t other = system->sites.items[site_child(system, index, choice + takes_first)].span;
        if (choice && taken->kind != SITE_IF)
            source_paint(line, taken->span, STYLE_TAKEN);
        source_paint(line, other, STYLE_INACTIVE);
        vec_push(&skipped, other);
    }
    vec_free(&sites);
    vec_free(&skipped);
}

void trace_decorate(session_t *session, source_line_t *line) {
    tracer_t *tracer = tracer_of(session);
    if (line->call == NONE || !tracer_applies(session) ||
        !view_visible(view_find(session, &trace_view)) || !tracer_fits_source(tracer))
        return;
    size_t before = line->beside.text.count;
    add_variables(tracer, line);
    add_truths(tracer, line);
    const char *prefix = tracer->system->calls.items[line->call].prefix;
    if (line->together && *prefix && line->beside.text.count > before)
        line_format(&line->beside, STYLE_DIM, "  in %.*s", (int)strlen(prefix) - 1, prefix);
    paint_branches(tracer, line);
}
