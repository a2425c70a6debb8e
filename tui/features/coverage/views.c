#include "tui/features/coverage/views.h"

#include "tui/features/trace/open.h"

coverage_state_t *coverage_state(session_t *session) {
    coverage_state_t *state = session_state(session, &coverage_feature);
    if (!state->audit.subjects)
        audit_start(&state->audit, session->analysis, session);
    return state;
}

static uint32_t subject_index(const session_t *session) {
    return (uint32_t)(session->subject - session->analysis->subjects.items);
}

static coverage_state_t *fresh_state(session_t *session) {
    coverage_state_t *state = coverage_state(session);
    uint64_t news = session->analysis->news + state->audit.news;
    if (state->matrix.system == session->system && state->news == news)
        return state;
    matrix_free(&state->matrix);
    state->matrix = matrix_of(&state->audit, subject_index(session));
    state->news = news;
    state->edition++;
    return state;
}

// ---- Findings and figures

static void mark_entries(coverage_state_t *state, const view_t *view, entry_kind_t kind) {
    for (size_t row = state->entries.count; row < view->rows.count; row++)
        vec_push(&state->entries, view->rows.items[row].tag == NONE ? ENTRY_TEXT : kind);
}

static void build_coverage(view_t *view) {
    coverage_state_t *state = fresh_state(view->session);
    const matrix_t *matrix = &state->matrix;
    line_add(&view->title, STYLE_TITLE, "Coverage");
    matrix_add_summary(matrix, page_add(&view->heading, NONE));
    if (!audit_complete(&state->audit, matrix->index) || !matrix->findings->count)
        line_add_audit_remark(page_add(&view->heading, NONE), &state->audit, matrix->index);
    view_wrap_heading(view);
    if (!view_renew_rows(view, state->edition))
        return;
    state->entries.count = 0;
    for (uint32_t i = 0; i < matrix->findings->count; i++) {
        line_t *line = page_add(&view->rows, i);
        matrix_add_finding(matrix, &matrix->findings->items[i], line);
        line_add(line, STYLE_DIM, ", ");
        line_add_conflict(line, matrix->system, &matrix->findings->items[i].conflict);
    }
    mark_entries(state, view, ENTRY_FINDING);
    matrix_add_figures(matrix, &view->rows);
    mark_entries(state, view, ENTRY_GOAL);
    if (bitset_count(matrix->unneeded))
        line_add_count(page_format(&view->rows, STYLE_HEADING, "No property needs "), STYLE_HEADING,
                       bitset_count(matrix->unneeded), "element");
    BITSET_EACH (element, matrix->unneeded) {
        const element_t *unneeded = &matrix->system->elements.items[element];
        line_t *line = page_add(&view->rows, element);
        line_format(line, STYLE_PLAIN, "    %s", unneeded->name);
        line_format(line, STYLE_DIM, "  line %u", span_line(matrix->model, unneeded->span));
    }
    mark_entries(state, view, ENTRY_ELEMENT);
}

static const finding_t *finding_at(const view_t *view, size_t row) {
    const coverage_state_t *state = session_state(view->session, &coverage_feature);
    if (row >= state->entries.count || row >= view->rows.count ||
        state->entries.items[row] != ENTRY_FINDING)
        return NULL;
    return &state->matrix.findings->items[view->rows.items[row].tag];
}

static void reveal_finding(session_t *session, const finding_t *finding) {
    uint32_t cause = bitset_next(finding->conflict.elements, 0);
    if (finding->goal != NONE)
        session_select_goal(session, subject_index(session), finding->goal);
    if (finding->site != NONE) {
        const site_t *site = &session->system->sites.items[finding->site];
        source_reveal(session, site->span, site->call);
    } else if (cause != NONE) {
        session_select_element(session, cause);
    }
}

static void follow_entry(view_t *view, size_t row) {
    session_t *session = view->session;
    entry_kind_t kind = coverage_state(session)->entries.items[row];
    uint32_t tag = view->rows.items[row].tag;
    if (kind == ENTRY_FINDING)
        reveal_finding(session, finding_at(view, row));
    else if (kind == ENTRY_GOAL)
        session_select_goal(session, subject_index(session), tag);
    else if (kind == ENTRY_ELEMENT)
        session_select_element(session, tag);
}

static void enter_entry(view_t *view, size_t row) {
    const finding_t *finding = finding_at(view, row);
    follow_entry(view, row);
    if (finding && finding->trace)
        trace_open(view->session, (trace_opening_t){"Dead end", view->session->system,
                                                    finding->trace, .step = SIZE_MAX});
}

const view_class_t coverage_view = {"coverage",
                                    PANE_BOTTOM,
                                    .wraps = true,
                                    .keeps_rows = true,
                                    .build = build_coverage,
                                    .moved = follow_entry,
                                    .enter = enter_entry};

void coverage_decorate(session_t *session, source_line_t *line) {
    const view_t *view = view_find(session, &coverage_view);
    const coverage_state_t *state = session_state(session, &coverage_feature);
    if (!view_visible(view) || !state->matrix.unneeded)
        return;
    bool unneeded = line->elements.count > 0 && !line->together;
    for (size_t i = 0; i < line->elements.count; i++)
        unneeded &= bitset_has(state->matrix.unneeded, line->elements.items[i]);
    if (unneeded &&
        session->system->elements.items[line->elements.items[0]].span.start >= line->span.start)
        line_add(&line->beside, STYLE_UNCOVERED, "  no property needs it");
    const finding_t *finding = finding_at(view, view->cursor);
    if (!finding)
        return;
    if (finding->site != NONE)
        source_paint(line, session->system->sites.items[finding->site].span, STYLE_HIGHLIGHT);
    source_paint_conflict(line, session->system, &finding->conflict);
}

// ---- The matrix

static void build_matrix(view_t *view) {
    const coverage_state_t *state = fresh_state(view->session);
    const matrix_t *matrix = &state->matrix;
    line_add(&view->title, STYLE_TITLE,
             state->transposed ? "What each property needs" : "Which properties need each element");
    matrix_add_summary(matrix, page_add(&view->heading, NONE));
    view->wraps = state->transposed;
    view->count = state->transposed ? matrix->columns.count : matrix->rows.count;
    if (state->transposed || !view->count)
        return;
    size_t row = view->cursor < view->count ? view->cursor : view->count - 1;
    matrix_add_users(matrix, matrix->rows.items[row], page_add(&view->heading, NONE));
    matrix_add_heading(matrix, &view->heading);
}

static void draw_matrix(view_t *view, size_t row, line_t *line) {
    const coverage_state_t *state = coverage_state(view->session);
    if (state->transposed)
        matrix_add_needs(&state->matrix, row, line);
    else
        matrix_add_row(&state->matrix, state->matrix.rows.items[row], line);
}

static void enter_matrix(view_t *view, size_t row) {
    session_t *session = view->session;
    const coverage_state_t *state = coverage_state(session);
    bool transposed = state->transposed;
    uint32_t index =
        transposed ? state->matrix.columns.items[row].goal : state->matrix.rows.items[row];
    view_focus(session, &source_view);
    if (transposed)
        session_select_goal(session, subject_index(session), index);
    else
        session_select_element(session, index);
}

const view_class_t matrix_view = {"matrix",
                                  PANE_MAIN,
                                  .wide = true,
                                  .build = build_matrix,
                                  .draw = draw_matrix,
                                  .enter = enter_matrix};
