// What the simulator shows: outlooks in the trace view, and a pane about the current step.
#include <string.h>

#include "core/simulate/formula.h"
#include "tui/features/simulate/simulation.h"
#include "tui/text/number.h"

enum { LONGEST_FORMULA = 240 };

// Null unless something is known of the variable at this step.
static const outlook_t *outlook_at(const tracer_t *tracer, uint32_t variable, size_t step) {
    const simulation_t *simulation = tracer->simulation;
    bool known = simulation->surveyed == step && simulation->outlooks[variable].count;
    return known ? &simulation->outlooks[variable] : NULL;
}

static bool is_forced(const tracer_t *tracer, uint32_t variable, long step) {
    if (!scenario_is_loose(tracer->simulation->scenario, step, variable))
        return true;
    const outlook_t *outlook = step < 0 ? NULL : outlook_at(tracer, variable, (size_t)step);
    return outlook && outlook->complete && outlook->count == 1;
}

bool simulation_may_differ(const tracer_t *tracer, const signal_t *signal, size_t step) {
    if (signal->variable != NONE)
        return !is_forced(tracer, signal->variable, (long)step);
    map_t seen = {0};
    term_list_t parts = {0};
    term_subterms(signal->term, &seen, &parts);
    bool differs = signal->term->has & TERM_HAS_APPLY && tracer->simulation->scenario->notes.count;
    for (size_t i = 0; i < parts.count; i++) {
        term_t part = parts.items[i];
        if (part->op == TERM_VAR || part->op == TERM_PRE)
            differs |=
                !is_forced(tracer, (uint32_t)part->payload, (long)step - (part->op == TERM_PRE));
    }
    map_free(&seen);
    vec_free(&parts);
    return differs;
}

static void add_number(const tracer_t *tracer, line_t *line, const type_t *type, value_t value) {
    char *text = (tracer->exact ? type_value_text : number_short)(type, value);
    line_add(line, STYLE_SYMBOLIC, text);
    free(text);
}

static void add_bound(const tracer_t *tracer, line_t *line, const type_t *type, bound_t bound,
                      bool high) {
    if (bound.kind == BOUND_UNKNOWN) {
        line_add(line, STYLE_DIM, "?");
    } else if (bound.kind == BOUND_FAR) {
        line_add(line, STYLE_SYMBOLIC, high ? "can pass 10^30" : "can pass -10^30");
    } else {
        line_format(line, STYLE_SYMBOLIC, "%c%s ", high ? '<' : '>',
                    bound.kind == BOUND_REACHED ? "=" : "");
        add_number(tracer, line, type, bound.value);
    }
}

static bool is_far(bound_t bound) {
    return bound.kind == BOUND_FAR || bound.kind == BOUND_NONE;
}

// A side that is proved to have no bound is left out.
static void add_range(const tracer_t *tracer, line_t *line, const type_t *type,
                      const outlook_t *outlook) {
    bound_t low = outlook->low, high = outlook->high;
    if (low.kind == BOUND_NONE && high.kind == BOUND_NONE) {
        line_add(line, STYLE_SYMBOLIC, "unbounded");
    } else if (is_far(low) && is_far(high)) {
        line_format(line, STYLE_SYMBOLIC, "can pass %s10^30", glyph("±", "+/-"));
    } else if (low.kind == BOUND_REACHED && high.kind == BOUND_REACHED) {
        add_number(tracer, line, type, low.value);
        line_add(line, STYLE_SYMBOLIC, " .. ");
        add_number(tracer, line, type, high.value);
    } else {
        if (low.kind != BOUND_NONE)
            add_bound(tracer, line, type, low, false);
        if (low.kind != BOUND_NONE && high.kind != BOUND_NONE)
            line_add(line, STYLE_SYMBOLIC, ", ");
        if (high.kind != BOUND_NONE)
            add_bound(tracer, line, type, high, true);
    }
}

static void add_outlook(tracer_t *tracer, const signal_t *signal, line_t *line) {
    const outlook_t *outlook = outlook_at(tracer, signal->variable, tracer->step);
    type_t type = signal_type(tracer, signal);
    if (!outlook || (outlook->count == 1 && !outlook->many)) {
        const simulation_t *simulation = tracer->simulation;
        line_add(line, STYLE_DIM,
                 simulation->surveying || simulation->pending ? glyph("…", "...") : "not known");
    } else if (!outlook->complete &&
               (outlook->low.kind > BOUND_NONE || outlook->high.kind > BOUND_NONE ||
                (outlook->low.kind && outlook->high.kind))) {
        add_range(tracer, line, &type, outlook);
    } else {
        for (size_t i = 0; i < outlook->count; i++) {
            line_add(line, STYLE_SYMBOLIC, i ? ", " : "{");
            add_number(tracer, line, &type, outlook->values[i]);
        }
        line_add(line, STYLE_SYMBOLIC,
                 outlook->complete ? "}"
                 : outlook->many   ? ", and more}"
                                   : ", ?}");
    }
}

// Null for a given variable, and where it is too long. The caller frees it.
static char *formula_text(tracer_t *tracer, uint32_t variable) {
    scenario_t *scenario = tracer->simulation->scenario;
    if (run_given_index(scenario->witness, variable) != NONE)
        return NULL;
    system_t *system;
    term_t term = scenario_formula(scenario, tracer->step, variable, &system);
    char *text = term ? lustre_term_text(system, term) : NULL;
    system_free(system);
    if (text && strlen(text) <= LONGEST_FORMULA)
        return text;
    free(text);
    return NULL;
}

static void add_knowledge(tracer_t *tracer, const signal_t *signal, line_t *line) {
    const scenario_t *scenario = tracer->simulation->scenario;
    if (!signal_is_active(tracer, signal, tracer->step)) {
        signal_t clock = signal_clock(tracer, signal);
        line_add(line, STYLE_INACTIVE,
                 simulation_may_differ(tracer, &clock, tracer->step) ? "off in the witness"
                                                                     : "off");
        return;
    }
    bool given = run_given_index(scenario->witness, signal->variable) != NONE;
    bool differs = simulation_may_differ(tracer, signal, tracer->step);
    if (differs && signal->variable != NONE) {
        add_outlook(tracer, signal, line);
        return;
    }
    char *text = signal_text(tracer, signal, (long)tracer->step);
    line_add(line, differs ? STYLE_SYMBOLIC : STYLE_VALUE, text);
    free(text);
    bool fixed = given && !scenario_is_open(scenario, (long)tracer->step, signal->variable);
    line_add(line, STYLE_DIM, differs ? " in the witness" : fixed ? " fixed" : " forced");
}

void simulation_describe(tracer_t *tracer, const signal_t *signal, line_t *line, size_t width) {
    line_t whole = {0};
    add_knowledge(tracer, signal, &whole);
    bool loose = signal->variable != NONE && signal_is_active(tracer, signal, tracer->step) &&
                 !is_forced(tracer, signal->variable, (long)tracer->step);
    char *formula = loose ? formula_text(tracer, signal->variable) : NULL;
    if (formula && line_width(&whole) + 4 + text_width(formula) <= width)
        line_format(&whole, STYLE_DIM, "  = %s", formula);
    if (line_width(&whole) <= width)
        line_append(line, &whole);
    else
        line_add_field(line, STYLE_SYMBOLIC, line_text(&whole), width);
    free(formula);
    line_free(&whole);
}

// ---- The pane

static void add_selected(tracer_t *tracer, page_t *rows) {
    const view_t *trace = view_find(tracer->session, &trace_view);
    if (!trace || trace->cursor >= tracer->signals.count)
        return;
    const signal_t *signal = &tracer->signals.items[trace->cursor];
    add_knowledge(tracer, signal, page_format(rows, STYLE_STRONG, "%s: ", signal->name));
    if (signal->variable == NONE || is_forced(tracer, signal->variable, (long)tracer->step))
        return;
    char *formula = formula_text(tracer, signal->variable);
    if (formula)
        line_add_lustre(page_format(rows, STYLE_DIM, "  = "), formula);
    free(formula);
}

static void add_failures(tracer_t *tracer, page_t *rows) {
    for (uint32_t i = 0; i < tracer->system->goals.count; i++) {
        const goal_t *goal = &tracer->system->goals.items[i];
        uint32_t step = run_failing_step(tracer_run(tracer), i);
        if (step != NONE && !goal->witness)
            page_format(rows, STYLE_FALSIFIED, "%s fails at step %u of the witness", goal->name,
                        step);
    }
}

static bool lacks_cuts(const tracer_t *tracer) {
    const bitset_t *cut = run_start(tracer_run(tracer))->cut;
    bool lacks = false;
    if (tracer_fits_source(tracer) && tracer->session->subject->cut)
        BITSET_EACH (element, tracer->session->subject->cut)
            lacks |= !bitset_has(cut, element);
    return lacks;
}

static void build(view_t *view) {
    tracer_t *tracer = tracer_of(view->session);
    const simulation_t *simulation = tracer->simulation;
    line_add(&view->title, STYLE_PLAIN, "Simulator");
    if (!simulation) {
        page_format(&view->rows, STYLE_DIM, "Start one with :simulate.");
        return;
    }
    for (size_t i = 0; i < simulation->obstacle.count; i++) {
        line_t *line = page_add(&view->rows, simulation->obstacle.items[i].tag);
        line_append(line, &simulation->obstacle.items[i].line);
        line->gutter = i ? 4 : 0;
    }
    if (tracer_applies(view->session) && !simulation->obstacle.count)
        add_selected(tracer, &view->rows);
    const note_t *note = scenario_note(simulation->scenario, (long)tracer->step);
    for (size_t i = 0; note && i < note->conditions.count; i++)
        line_add_lustre(page_format(&view->rows, STYLE_DIM, "at step %zu: ", tracer->step),
                        note->conditions.items[i].text);
    const directive_t *rules = simulation->scenario->rules.items;
    // A rule about a record is one for each of its parts.
    for (size_t i = 0; i < simulation->scenario->rules.count; i++)
        if (i == 0 || strcmp(rules[i].condition.text, rules[i - 1].condition.text) != 0)
            line_add_lustre(page_format(&view->rows, STYLE_DIM, "always: "),
                            rules[i].condition.text);
    for (size_t i = 0; i < simulation->senseless.count; i++)
        line_add_lustre(page_format(&view->rows, STYLE_WARNING, "left out since the edit: "),
                        simulation->senseless.items[i].text);
    add_failures(tracer, &view->rows);
    if (lacks_cuts(tracer))
        page_format(&view->rows, STYLE_WARNING, "Later cuts take effect with :simulate start.");
}

static void moved(view_t *view, size_t row) {
    (void)row;
    tracer_t *tracer = tracer_of(view->session);
    const system_t *system = tracer->system;
    uint32_t element = view_tag(view);
    if (element != NONE)
        tracer_point_at(tracer, system->elements.items[element].span,
                        system->elements.items[element].call);
}

const view_class_t simulator_view = {
    .name = "simulator", .pane = PANE_DETAIL, .wraps = true, .build = build, .moved = moved};

void simulation_decorate(session_t *session, source_line_t *line) {
    const tracer_t *tracer = tracer_of(session);
    if (!tracer->simulation || !tracer->simulation->lit || line->call == NONE ||
        !tracer_fits_source(tracer))
        return;
    BITSET_EACH (index, tracer->simulation->lit) {
        const element_t *element = &tracer->system->elements.items[index];
        if ((element->call != line->call && !line->together) ||
            element->span.file != line->span.file || element->span.start > line->span.end ||
            element->span.end <= line->span.start)
            continue;
        source_paint(line, element->span, STYLE_CONFLICT);
        line_clear(&line->mark);
        line_add(&line->mark, STYLE_CONFLICT, "STOP");
    }
}
