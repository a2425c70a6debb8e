// The whole graph, drawn if it is small and else listed, and the neighbourhood of one state.
#include "tui/features/abstract/views.h"

// So many predecessors have their conditions looked for too.
enum { LABELLED_NEIGHBOURS = 24 };

static void add_verdicts(const survey_t *survey, page_t *page) {
    const inquiry_t *inquiry = &survey->inquiry;
    for (size_t i = 0; i < inquiry->goals.count; i++) {
        const goal_t *goal = &inquiry->system->goals.items[inquiry->goals.items[i]];
        const result_t *result = &inquiry->subject.outcomes.items[inquiry->goals.items[i]].result;
        line_t *line =
            page_format(page, verdict_style(goal, result->verdict), "%s %s: %s",
                        verdict_glyph(goal, result->verdict), goal->name,
                        result->verdict == VERDICT_UNKNOWN ? "not settled by this graph"
                                                           : verdict_word(goal, result->verdict));
        if (result->trace) {
            line_add(line, STYLE_PLAIN, " in ");
            line_add_count(line, STYLE_PLAIN, result->trace->length, "step");
        }
    }
}

static void build_graph_view(view_t *view) {
    browser_t *browser = browser_of(view->session);
    const survey_t *survey = &browser->survey;
    page_t *rows = &browser->rows;
    line_add(&view->title, STYLE_PLAIN, "Abstract graph");
    page_free(rows);
    if (!survey->inquiry.system) {
        page_format(&view->heading, STYLE_DIM,
                    "Not built for this model yet: `abstract` builds it.");
        return;
    }
    survey_heading(survey, &view->heading);
    if (!survey->graph.states.count) {
        view_wrap_heading(view);
        return;
    }
    add_verdicts(survey, &view->heading);
    view_wrap_heading(view);
    survey_predicates_page(survey, view->session->scripted ? 0 : view->width, rows);
    page_format(rows, STYLE_HEADING, "States");
    size_t first_state = rows->count;
    if (graph_is_small(survey_graph(survey)))
        survey_draw(survey, rows);
    view->count = rows->count +
                  (graph_is_small(survey_graph(survey)) ? 0 : survey_graph(survey)->states.count);
    if (browser->fresh)
        view_select(view, first_state);
    browser->fresh = false;
}

static uint32_t state_at(const browser_t *browser, size_t row) {
    return row < browser->rows.count ? browser->rows.items[row].tag
                                     : (uint32_t)(row - browser->rows.count);
}

static void draw_graph_row(view_t *view, size_t row, line_t *line) {
    const browser_t *browser = browser_of(view->session);
    if (row >= browser->rows.count) {
        survey_add_state(&browser->survey, state_at(browser, row), line);
        return;
    }
    line_append(line, &browser->rows.items[row].line);
    line->gutter = browser->rows.items[row].line.gutter;
}

static void enter_graph_row(view_t *view, size_t row) {
    uint32_t state = state_at(browser_of(view->session), row);
    if (state != NONE)
        browser_visit(view->session, state);
}

const view_class_t graph_view = {"graph",
                                 PANE_MAIN,
                                 .wide = true,
                                 .build = build_graph_view,
                                 .draw = draw_graph_row,
                                 .enter = enter_graph_row};

static void build_state_view(view_t *view) {
    browser_t *browser = browser_of(view->session);
    const survey_t *survey = &browser->survey;
    line_format(&view->title, STYLE_PLAIN, "Abstract state %u", browser->state);
    if (browser->state >= survey_graph(survey)->states.count) {
        page_free(&view->rows);
        return;
    }
    survey_heading(survey, &view->heading);
    view_wrap_heading(view);
    if (view_renew_rows(view, survey_edge_key(browser->state, (uint32_t)survey->conditions.count)))
        survey_neighbourhood(survey, browser->state, &view->rows);
}

static uint32_t neighbour_at(const view_t *view, size_t row) {
    uint32_t tag = row < view->rows.count ? view->rows.items[row].tag : NONE;
    return tag == NONE ? browser_of(view->session)->state : tag;
}

static void enter_state_row(view_t *view, size_t row) {
    browser_visit(view->session, neighbour_at(view, row));
}

const view_class_t state_view = {"state",
                                 PANE_MAIN,
                                 .wraps = true,
                                 .wide = true,
                                 .build = build_state_view,
                                 .keeps_rows = true,
                                 .enter = enter_state_row};

void browser_visit(session_t *session, uint32_t state) {
    browser_t *browser = browser_of(session);
    const graph_t *graph = survey_graph(&browser->survey);
    size_t asked = 0;
    browser->state = state;
    survey_ask_conditions(&browser->survey, state);
    for (uint32_t from = 0; from < graph->states.count && asked < LABELLED_NEIGHBOURS; from++) {
        if (graph_has_edge(graph, from, state)) {
            survey_ask_conditions(&browser->survey, from);
            asked++;
        }
    }
    view_select(view_focus(session, &state_view), 0);
    session_refresh(session);
}

uint32_t browser_selection(session_t *session) {
    view_t *view = session_view(session);
    if (!view || (view->kind != &graph_view && view->kind != &state_view))
        return NONE;
    view_update(view);
    if (view->kind == &graph_view)
        return view->cursor < view->count ? state_at(browser_of(session), view->cursor) : NONE;
    return neighbour_at(view, view->cursor);
}
