// The trace view: signals down, time across. Only the rows and steps in sight are ever computed.
#include <math.h>
#include <string.h>

#include "tui/features/simulate/simulation.h"
#include "tui/features/trace/state.h"

enum { PLOT_STEPS = 8, LEVELS = 8, NARROW = 2, WIDEST_STEP = 12, PRINTED_WIDTH = 120 };

static size_t at_most(size_t value, size_t limit) {
    return value < limit ? value : limit;
}

static size_t at_least(size_t value, size_t limit) {
    return value > limit ? value : limit;
}

// Everything left of the steps: a mark, the name, and the value with its plot or outlook.
static size_t margin_width(const tracer_t *tracer, size_t width) {
    return 2 + at_most(at_least(tracer->name_width, 4), width * 3 / 10) + 1 + tracer->value_width +
           1;
}

static size_t pane_width(const view_t *view) {
    return view->session->scripted ? at_least(view->width, PRINTED_WIDTH) : view->width;
}

static void lay_out(tracer_t *tracer, size_t width) {
    size_t length = run_length(tracer_run(tracer));
    size_t widest = at_most(at_least(tracer->natural_width, 5), width / (tracer->exact ? 3 : 6));
    tracer->value_width =
        tracer->simulation ? at_most(width * 3 / 10, 44) : widest + 1 + PLOT_STEPS;
    size_t margin = margin_width(tracer, width), room = width > margin ? width - margin : 1;
    size_t digits = (size_t)snprintf(NULL, 0, "%zu", length);
    size_t natural = at_least(tracer->natural_width, digits) + 2;
    size_t most =
        at_least(room / at_least(length, 1),
                 tracer->exact ? 2 * WIDEST_STEP
                               : at_least(at_most(room / 3, WIDEST_STEP + 2), WIDEST_STEP - 3));
    size_t fitting = at_least(at_most(natural, most), 4);
    tracer->step_width =
        tracer->zoom < 0 ? at_least(fitting >> -tracer->zoom, 1) : fitting << tracer->zoom;
    tracer->shown = at_most(at_least(room / tracer->step_width, 1), length);
    size_t slack = tracer->shown / 4;
    if (tracer->step < tracer->first_shown + slack)
        tracer->first_shown = tracer->step - at_most(slack, tracer->step);
    if (tracer->step + slack >= tracer->first_shown + tracer->shown)
        tracer->first_shown = tracer->step + slack + 1 - tracer->shown;
    tracer->first_shown = at_most(tracer->first_shown, length - tracer->shown);
}

static void add_ruler(tracer_t *tracer, line_t *line, size_t margin) {
    size_t width = tracer->step_width, end = tracer->first_shown + tracer->shown;
    size_t cursor = margin + (tracer->step - tracer->first_shown) * width;
    size_t label = (size_t)snprintf(NULL, 0, "%zu", end) + 1;
    size_t every = width >= label ? 1 : 5 * width >= label + 1 ? 5 : 10;
    line_add(line, STYLE_DIM, "  step");
    for (size_t step = tracer->first_shown; step < end; step++) {
        size_t cell = margin + (step - tracer->first_shown) * width;
        if (step == tracer->step) {
            line_pad(line, cell - 1);
            line_format(line, STYLE_STEP, "[%zu]", step);
        } else if (step % every == 0 && line_width(line) <= cell &&
                   (cell > cursor || cell + label <= cursor)) {
            line_pad(line, cell);
            line_format(line, STYLE_DIM, "%zu", step);
        }
    }
}

static void add_title(tracer_t *tracer, line_t *title) {
    run_t *run = tracer_run(tracer);
    uint32_t broken = run_broken_step(run, NULL);
    line_add(title, STYLE_PLAIN, tracer->title);
    if (run_length(run))
        line_format(title, STYLE_PLAIN, ": step %zu of 0..%zu", tracer->step, run_length(run) - 1);
    if (broken != NONE)
        line_format(title, STYLE_ERROR, "  an assertion is broken at step %u", broken);
    else if (tracer->relevance.bearings)
        line_add(title, STYLE_DIM, "  * matters");
    else if (tracer->simulation)
        line_add(title, STYLE_DIM, "  ? may differ");
}

static void build(view_t *view) {
    tracer_t *tracer = tracer_of(view->session);
    if (!tracer_run(tracer)) {
        line_add(&view->title, STYLE_PLAIN, "Trace");
        page_format(&view->rows, STYLE_DIM, "No run: use :simulate or :load-trace FILE.");
        return;
    }
    add_title(tracer, &view->title);
    if (!run_length(tracer_run(tracer))) {
        page_format(&view->rows, STYLE_DIM, "No step has been taken.");
        return;
    }
    signals_measure(tracer, tracer->step);
    lay_out(tracer, pane_width(view));
    add_ruler(tracer, page_add(&view->heading, NONE), margin_width(tracer, pane_width(view)));
    view->count = tracer->signals.count;
}

// ---- Rows

typedef struct {
    double low, high;
} scale_t;

static scale_t scale_over(tracer_t *tracer, const signal_t *signal, size_t first, size_t count) {
    scale_t scale = {INFINITY, -INFINITY};
    for (size_t step = first; step < first + count; step++) {
        if (!signal_is_active(tracer, signal, step))
            continue;
        double value = value_to_double(signal_value(tracer, signal, (long)step));
        scale = (scale_t){fmin(scale.low, value), fmax(scale.high, value)};
    }
    return scale;
}

static const char *level(scale_t scale, value_t value) {
    static const char *const bars[LEVELS] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const marks[LEVELS] = {"_", ".", ",", "-", "=", "+", "^", "#"};
    double part = (value_to_double(value) - scale.low) / (scale.high - scale.low);
    size_t index = part > 0 && part <= 1 ? (size_t)(part * (LEVELS - 1) + 0.5) : 0;
    return glyph(bars[index], marks[index]);
}

static bool is_number(const type_t *type) {
    return type->sort != SORT_BOOL && !type->enumeration;
}

static void add_value(tracer_t *tracer, const signal_t *signal, line_t *line) {
    long step = (long)tracer->step;
    bool changed =
        step > 0 && signal_value(tracer, signal, step) != signal_value(tracer, signal, step - 1);
    if (!signal_is_active(tracer, signal, tracer->step)) {
        line_add(line, STYLE_INACTIVE, "off");
        return;
    }
    char *text = signal_text(tracer, signal, step);
    line_add_field(line, changed ? STYLE_CHANGED : STYLE_VALUE, text,
                   tracer->value_width - PLOT_STEPS - 1);
    free(text);
    line_add(line, STYLE_PLAIN, " ");
    type_t type = signal_type(tracer, signal);
    size_t count = at_most(PLOT_STEPS, run_length(tracer_run(tracer)));
    size_t first = at_least(tracer->step + 1, count) - count;
    if (!is_number(&type) || count < 2 || tracer->step_width <= NARROW)
        return;
    scale_t scale = scale_over(tracer, signal, first, count);
    for (size_t at = first; at < first + count; at++)
        line_add(line, STYLE_PLOT,
                 signal_is_active(tracer, signal, at)
                     ? level(scale, signal_value(tracer, signal, (long)at))
                     : " ");
}

// How one cell stands out: by a style, and by a mark for those who see no colours.
typedef struct {
    style_t style;
    const char *mark;
} look_t;

static look_t look_at(tracer_t *tracer, const signal_t *signal, size_t step, style_t usual) {
    if (tracer->simulation && simulation_may_differ(tracer, signal, step))
        return (look_t){STYLE_SYMBOLIC, "?"};
    if (signal->term == tracer->broken && step == tracer->broken_step)
        return (look_t){STYLE_FALSIFIED, "!"};
    uint32_t given = run_given_index(tracer_run(tracer), signal->variable);
    switch (relevance_at(&tracer->relevance, step, given)) {
    case BEARING_RESULT:
        return (look_t){STYLE_INPUT, "*"};
    case BEARING_NONE:
        return (look_t){STYLE_UNNEEDED, ""};
    default:
        return (look_t){usual, ""};
    }
}

static void add_cell(tracer_t *tracer, const signal_t *signal, size_t step, scale_t scale,
                     line_t *line) {
    size_t width = tracer->step_width;
    type_t type = signal_type(tracer, signal);
    value_t value = signal_value(tracer, signal, (long)step);
    if (!signal_is_active(tracer, signal, step)) {
        line_add_field(line, STYLE_INACTIVE, glyph("·", "."), width);
    } else if (type.sort == SORT_BOOL || (is_number(&type) && width <= NARROW)) {
        look_t look = look_at(tracer, signal, step,
                              type.sort != SORT_BOOL ? STYLE_PLOT
                              : value                ? STYLE_WAVE_HIGH
                                                     : STYLE_WAVE_LOW);
        const char *wave = type.sort != SORT_BOOL ? level(scale, value)
                           : value                ? glyph("▔", "^")
                                                  : glyph("▁", "_");
        // In a single cell only the failure's mark is worth more than the value.
        size_t marked = width > 1 || *look.mark != '!';
        for (size_t i = 0; i < width; i++)
            line_add(line, look.style, i == marked && *look.mark ? look.mark : wave);
    } else {
        look_t look = look_at(tracer, signal, step, STYLE_PLAIN);
        char *text = signal_text(tracer, signal, (long)step);
        if (width <= NARROW) {
            line_format(line, look.style, "%-*.*s", (int)width, (int)width, text);
        } else {
            size_t used = at_most(text_width(text), width - 1 - strlen(look.mark));
            line_add_field(line, look.style, text, used);
            line_add_field(line, look.style, look.mark, width - used);
        }
        free(text);
    }
}

// The end of a long name tells more than its start.
static void add_name(line_t *line, style_t style, const signal_t *signal, size_t width) {
    size_t length = strlen(signal->name);
    if (signal->variable == NONE || length <= width || width < 2) {
        line_add_field(line, style, signal->name, width);
        return;
    }
    line_add(line, style, glyph("…", "<"));
    line_add(line, style, signal->name + length - (width - 1));
}

static void draw(view_t *view, size_t row, line_t *line) {
    tracer_t *tracer = tracer_of(view->session);
    const signal_t *signal = &tracer->signals.items[row];
    size_t margin = margin_width(tracer, pane_width(view));
    bool given = run_given_index(tracer_run(tracer), signal->variable) != NONE;
    line_add(line, STYLE_DIM,
             signal->pinned             ? "+ "
             : signal->variable == NONE ? "= "
             : given                    ? "> "
                                        : "  ");
    add_name(line, given ? STYLE_INPUT : STYLE_PLAIN, signal, margin - tracer->value_width - 4);
    line_add(line, STYLE_PLAIN, " ");
    if (tracer->simulation)
        simulation_describe(tracer, signal, line, tracer->value_width);
    else
        add_value(tracer, signal, line);
    line_pad(line, margin);
    scale_t scale = {0, 0};
    if (tracer->step_width <= NARROW)
        scale = scale_over(tracer, signal, tracer->first_shown, tracer->shown);
    for (size_t step = tracer->first_shown; step < tracer->first_shown + tracer->shown; step++) {
        size_t from = line->text.count;
        add_cell(tracer, signal, step, scale, line);
        if (step == tracer->step)
            line_paint(line, from, line->text.count, STYLE_STEP);
    }
    // In full, for search and filter to find.
    if (text_width(signal->name) > margin - tracer->value_width - 4) {
        line_pad(line, pane_width(view));
        line_format(line, STYLE_DIM, " %s", signal->name);
    }
}

static void moved(view_t *view, size_t row) {
    (void)row;
    tracer_t *tracer = tracer_of(view->session);
    if (!tracer->simulation)
        return;
    simulation_clear_obstacle(tracer->simulation);
    session_refresh(view->session);
}

static bool sideways(view_t *view, int direction) {
    tracer_t *tracer = tracer_of(view->session);
    if (tracer_run(tracer))
        tracer_go_to(tracer, (long)tracer->step + direction);
    return true;
}

static void enter(view_t *view, size_t row) {
    if (row < tracer_of(view->session)->signals.count)
        trace_cause(view->session, "");
}

static void clicked(view_t *view, size_t row, size_t cell) {
    (void)row;
    tracer_t *tracer = tracer_of(view->session);
    size_t margin = margin_width(tracer, pane_width(view));
    if (tracer_applies(view->session) && cell >= margin)
        tracer_go_to(tracer, (long)(tracer->first_shown + (cell - margin) / tracer->step_width));
}

static void closed(view_t *view) {
    tracer_t *tracer = tracer_of(view->session);
    if (tracer->followed != NONE)
        tracer->dismissed = tracer->followed + 1;
    view_close(view_find(view->session, &causes_view));
    view_close(view_find(view->session, &simulator_view));
}

const view_class_t trace_view = {.name = "trace",
                                 .pane = PANE_BOTTOM,
                                 .build = build,
                                 .draw = draw,
                                 .moved = moved,
                                 .enter = enter,
                                 .clicked = clicked,
                                 .closed = closed,
                                 .sideways = sideways};
