// The minimal cores: factored, and then one to a row.
#include <string.h>

#include "core/explain/factor.h"
#include "tui/features/cores/choice.h"
#include "tui/features/cores/listing.h"

enum { INDENT = 2, LEVELS = 3, ROWS_A_CHOICE = 12 };

static line_t *indented(page_t *page, size_t depth) {
    line_t *line = page_add(page, NONE);
    line_pad(line, depth * INDENT);
    line->gutter = (depth + 1) * INDENT;
    return line;
}

// Is each option a single element?
static bool is_plain(const choice_t *choice) {
    for (size_t i = 0; i < choice->count; i++)
        if (choice->items[i]->choices.count || bitset_count(choice->items[i]->common) != 1)
            return false;
    return true;
}

static void unite_options(const choice_t *choice, bitset_t *members) {
    for (size_t i = 0; i < choice->count; i++) {
        bitset_unite(members, choice->items[i]->common);
        for (size_t j = 0; j < choice->items[i]->choices.count; j++)
            unite_options(&choice->items[i]->choices.items[j], members);
    }
}

static void add_summary(line_t *line, const system_t *system, const choice_t *choice) {
    bitset_t *members = bitset_new(system->elements.count);
    size_t count = 0;
    unite_options(choice, members);
    for (size_t i = 0; i < choice->count; i++)
        count += choice->items[i]->count;
    line_add(line, STYLE_PLAIN, " ");
    if (!is_plain(choice))
        line_format(line, STYLE_PLAIN, "%zu combinations of ", count);
    line_add_names(line, STYLE_MAY, system, members, is_plain(choice) ? "or" : "and", SIZE_MAX);
    free(members);
}

// The rows that the choice takes when it is spelt out `levels` deep.
static size_t rows_of(const choice_t *choice, size_t levels) {
    size_t rows = 1;
    for (size_t i = 0; levels && !is_plain(choice) && i < choice->count; i++) {
        rows += bitset_next(choice->items[i]->common, 0) != NONE;
        for (size_t j = 0; j < choice->items[i]->choices.count; j++)
            rows += rows_of(&choice->items[i]->choices.items[j], levels - 1);
    }
    return rows;
}

// `line` is the page's last, and holds what comes before the first choice. A tangle is spelt out
// only as deep as stays readable.
static void add_choices(page_t *page, line_t *line, const system_t *system,
                        const factors_t *factors, size_t depth, size_t most_levels) {
    for (size_t i = 0; i < factors->choices.count; i++) {
        const choice_t *choice = &factors->choices.items[i];
        size_t levels = most_levels;
        while (rows_of(choice, levels) > ROWS_A_CHOICE)
            levels--;
        if (i || bitset_count(factors->common)) {
            line = indented(page, depth);
            line_add(line, STYLE_PLAIN, "and ");
        }
        line_add(line, STYLE_PLAIN, "one of");
        if (!levels || is_plain(choice)) {
            add_summary(line, system, choice);
            continue;
        }
        for (size_t j = 0; j < choice->count; j++) {
            line = indented(page, depth + 1);
            line_add(line, STYLE_DIM, glyph("• ", "* "));
            line_add_elements(line, STYLE_MAY, system, choice->items[j]->common);
            add_choices(page, line, system, choice->items[j], depth + 2, levels - 1);
        }
    }
}

// While cores stream in, the page is remade only as their number grows by a fraction.
static void refactor(choice_state_t *state, const explanation_t *explanation) {
    size_t count = explanation->cores.count, shown = state->factored_count;
    bool streaming = state->session->analysis->job && !explanation->finished;
    if (count == shown || (streaming && count < shown + shown / 8))
        return;
    page_free(&state->factored);
    state->factored_count = count;
    factors_t *factors = factor(&explanation->cores);
    size_t common = bitset_count(factors->common);
    line_t *line = indented(&state->factored, 0);
    if (common > 1)
        line_format(line, STYLE_PLAIN, "These %zu: ", common);
    else if (!common && count == 1)
        line_add(line, STYLE_PLAIN, "None of the elements is needed.");
    line_add_elements(line, explanation->complete ? STYLE_MUST : STYLE_PLAIN,
                      state->session->system, factors->common);
    add_choices(&state->factored, line, state->session->system, factors, 0, LEVELS);
    factors_free(factors);
}

static void add_only_in(page_t *page, const session_t *session, const bitset_t *core,
                        const bitset_t *other, style_t style) {
    bitset_t *only = bitset_minus(core, other);
    line_t *line = page_add(page, NONE);
    line_add(line, style, style == STYLE_ADDED ? "+ only in " : "- only in ");
    line_add_core(line, style, session, core);
    line_add(line, STYLE_PLAIN, bitset_count(only) ? ": " : ": nothing");
    line_add_elements(line, STYLE_PLAIN, session->system, only);
    free(only);
}

static void add_title(line_t *title, const session_t *session, const explanation_t *explanation) {
    line_add_count(title, STYLE_TITLE, explanation->cores.count, "minimal core");
    line_format(title, STYLE_TITLE, " of %s%s", session->system->goals.items[session->goal].name,
                explanation->complete ? "" : " so far");
}

static void build(view_t *view) {
    session_t *session = view->session;
    choice_state_t *state = choice_state(session);
    const explanation_t *explanation = session_explanation(session);
    if (!explanation) {
        line_add(&view->title, STYLE_TITLE, "Cores");
        page_format(&view->heading, STYLE_DIM, "Only a valid property has cores.");
        return;
    }
    add_title(&view->title, session, explanation);
    if (!explanation->cores.count && explanation->quick) {
        page_free(&state->factored);
        line_t *line = indented(&state->factored, 0);
        line_add(line, STYLE_PLAIN, "The proof's core, maybe not minimal: ");
        line_add_elements(line, STYLE_PLAIN, session->system, explanation->quick);
    }
    if (state->base && !bitset_equal(state->base, state->core)) {
        add_only_in(&view->heading, session, state->base, state->core, STYLE_REMOVED);
        add_only_in(&view->heading, session, state->core, state->base, STYLE_ADDED);
    }
    if (explanation->cores.count)
        refactor(state, explanation);
    view->count = state->factored.count + explanation->cores.count;
    uint32_t place = core_place(session, state->core);
    if (place != NONE && (state->reveal || view->cursor >= state->factored.count))
        view_select(view, state->factored.count + place);
    state->reveal = false;
}

static void add_difference(line_t *line, const system_t *system, const bitset_t *core,
                           const bitset_t *other, const char *sign, style_t style) {
    BITSET_EACH (element, core)
        if (!bitset_has(other, element))
            line_format(line, style, " %s%s", sign, system->elements.items[element].name);
}

// Leaves room to say how many more there are.
static size_t names_that_fit(const view_t *view, const line_t *line, const bitset_t *set) {
    size_t count = 0, width = line_width(line) + strlen(" and 999 more");
    BITSET_EACH (element, set) {
        width += strlen(view->session->system->elements.items[element].name) + 2;
        if (count && width > view->width)
            break;
        count++;
    }
    return count;
}

static void draw(view_t *view, size_t row, line_t *line) {
    const choice_state_t *state = choice_state(view->session);
    const explanation_t *explanation = session_explanation(view->session);
    const system_t *system = view->session->system;
    if (row < state->factored.count) {
        line_append(line, &state->factored.items[row].line);
        line->gutter = state->factored.items[row].line.gutter;
        return;
    }
    size_t place = row - state->factored.count;
    const bitset_t *core = explanation->cores.items[place];
    bool chosen = state->core && bitset_equal(core, state->core);
    line_format(line, STYLE_STRONG, "%s %3zu  ", chosen ? glyph("●", "*") : " ", place + 1);
    line->gutter = line_width(line);
    line_add_count(line, STYLE_DIM, bitset_count(core), "element");
    if (state->base && bitset_equal(core, state->base)) {
        line_add(line, STYLE_DIM, ", compared with the others");
    } else if (state->base) {
        add_difference(line, system, state->base, core, "-", STYLE_REMOVED);
        add_difference(line, system, core, state->base, "+", STYLE_ADDED);
    } else if (!bitset_within(core, explanation->must)) {
        bitset_t *own = bitset_minus(core, explanation->must);
        line_add(line, STYLE_DIM, ", with ");
        size_t limit = chosen || view->whole ? SIZE_MAX : names_that_fit(view, line, own);
        line_add_names(line, STYLE_MAY, system, own, "and", limit);
        free(own);
    }
}

static void moved(view_t *view, size_t row) {
    size_t first = choice_state(view->session)->factored.count;
    if (row >= first)
        choose_core(view->session, session_explanation(view->session)->cores.items[row - first]);
}

const view_class_t cores_view = {.name = "cores",
                                 .pane = PANE_BOTTOM,
                                 .wraps = true,
                                 .build = build,
                                 .draw = draw,
                                 .moved = moved,
                                 .enter = moved,
                                 .closed = core_view_closed};
