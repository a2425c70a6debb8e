#include "tui/session/view.h"

#include <string.h>

#include "tui/feature.h"

// The size of a view without a screen.
enum { SCRIPT_WIDTH = 100, SCRIPT_HEIGHT = 40 };
// A filter on more rows than this is not run again for each new result.
enum { CHEAP_ROWS = 2000 };

const view_class_t *view_class_find(const char *name) {
    EACH_FEATURE (feature)
        for (const view_class_t *const *kind = feature->views; kind && *kind; kind++)
            if (strcmp((*kind)->name, name) == 0)
                return *kind;
    return NULL;
}

view_t *view_find(const session_t *session, const view_class_t *kind) {
    for (size_t i = 0; i < session->views.count; i++)
        if (session->views.items[i]->kind == kind)
            return session->views.items[i];
    return NULL;
}

view_t *view_on_top(const session_t *session, pane_t pane) {
    for (size_t i = session->views.count; i-- > 0;)
        if (session->views.items[i]->kind->pane == pane)
            return session->views.items[i];
    return NULL;
}

bool view_visible(const view_t *view) {
    if (!view || view_on_top(view->session, view->kind->pane) != view)
        return false;
    pane_t pane = view->kind->pane;
    const view_t *main = view_on_top(view->session, PANE_MAIN);
    return !main || !main->kind->wide || (pane != PANE_SIDE && pane != PANE_DETAIL);
}

view_t *session_view(const session_t *session) {
    view_t *view = view_on_top(session, session->focus);
    for (pane_t pane = 0; !view_visible(view) && pane < PANE_BANNER; pane++)
        view = view_on_top(session, pane);
    return view;
}

static bool is_last_of_menu(const view_t *view) {
    const session_t *session = view->session;
    for (size_t i = 0; i < session->views.count; i++)
        if (session->views.items[i] != view && session->views.items[i]->kind->pane == PANE_MAIN)
            return false;
    return true;
}

// The source and the properties are the model itself, as its first view is a menu.
static bool is_fixture(const view_t *view) {
    if (!view->session->model)
        return is_last_of_menu(view);
    return view->kind == &source_view || strcmp(view->kind->name, "properties") == 0;
}

view_t *session_view_to_close(const session_t *session) {
    view_t *view = session_view(session);
    if (!view || !is_fixture(view))
        return view;
    for (size_t i = session->views.count; session->model && i-- > 0;) {
        view = session->views.items[i];
        if (view->asked && view_visible(view) && !is_fixture(view))
            return view;
    }
    return NULL;
}

static void unlist(view_t *view) {
    session_t *session = view->session;
    size_t kept = 0;
    for (size_t i = 0; i < session->views.count; i++)
        if (session->views.items[i] != view)
            session->views.items[kept++] = session->views.items[i];
    session->views.count = kept;
}

view_t *view_show(session_t *session, const view_class_t *kind) {
    view_t *view = view_find(session, kind);
    if (view) {
        unlist(view);
    } else {
        view = xcalloc(1, sizeof *view);
        *view = (view_t){kind, session, .width = SCRIPT_WIDTH, .height = SCRIPT_HEIGHT,
                         .wraps = kind->wraps};
    }
    vec_push(&session->views, view);
    view->stale = true;
    // A view that follows from a change is not one that the running command was asked for.
    if (kind != &source_view && kind->pane != PANE_BANNER && !session->notifying) {
        session->shown = kind;
        view->asked = true;
    }
    return view;
}

view_t *view_focus(session_t *session, const view_class_t *kind) {
    const view_t *focused = session_view(session);
    view_t *view = view_show(session, kind);
    if (focused && focused != view)
        view->opener = focused->kind->pane;
    if (!view_visible(view) && session->model)
        view_show(session, &source_view);
    if (kind->pane != PANE_BANNER)
        session->focus = kind->pane;
    return view;
}

static void clear(view_t *view) {
    line_free(&view->title);
    page_free(&view->heading);
    view->count = 0;
    if (!view->kind->keeps_rows)
        page_free(&view->rows);
}

bool view_renew_rows(view_t *view, uint64_t edition) {
    if (view->rows.count && view->edition == edition)
        return false;
    page_free(&view->rows);
    view->edition = edition;
    return true;
}

void view_wrap_heading(view_t *view) {
    if (!view->session->scripted)
        page_wrap(&view->heading, view->width);
}

void view_close(view_t *view) {
    if (!view)
        return;
    session_t *session = view->session;
    if (session_view(session) == view) {
        session->focus = view->opener;
        session->zoomed = false;
    }
    unlist(view);
    if (view->kind->closed)
        view->kind->closed(view);
    clear(view);
    page_free(&view->rows);
    pattern_free(view->filter);
    vec_free(&view->passed);
    free(view);
}

void view_line(view_t *view, size_t row, line_t *line) {
    line_clear(line);
    if (row < view->rows.count) {
        const line_t *made = &view->rows.items[row].line;
        line_append(line, made);
        line->gutter = made->gutter;
        line->trailer = made->trailer;
    } else {
        view->kind->draw(view, row, line);
    }
}

static void whole_line(view_t *view, size_t row, line_t *line) {
    view->whole = true;
    view_line(view, row, line);
    view->whole = false;
}

// ---- Search and filter

// A line's number is not searched, and `^` also matches after the gutter.
static size_t searchable_from(const line_t *line) {
    size_t from = 0;
    while (from < line->styles.count && line->styles.items[from] == STYLE_LINE_NUMBER)
        from++;
    return from;
}

static bool row_matches(view_t *view, size_t row, pattern_t *pattern, line_t *line) {
    whole_line(view, row, line);
    const char *text = line_text(line);
    return pattern_matches(pattern, text + searchable_from(line)) ||
           (line->gutter && pattern_text(pattern)[0] == '^' &&
            pattern_matches(pattern, text + line_byte_at(line, line->gutter)));
}

static size_t first_searched(const line_t *line, const pattern_t *pattern) {
    return line->gutter && pattern_text(pattern)[0] == '^' ? line_byte_at(line, line->gutter)
                                                           : searchable_from(line);
}

void view_mark_matches(line_t *line, pattern_t *pattern) {
    size_t from = first_searched(line, pattern);
    for (size_t start = 0, end; pattern_find(pattern, line_text(line) + from, &start, &end);
         start = end)
        line_paint(line, from + start, from + end, STYLE_MATCH);
}

static void run_filter(view_t *view) {
    const session_t *session = view->session;
    vintage_t vintage = session_vintage(session);
    if (session->analysis && session->analysis->job)
        vintage.news = 0;
    if (view->count > CHEAP_ROWS && view->count == view->filtered_count &&
        vintage_equal(vintage, view->filtered))
        return;
    view->filtered = vintage;
    view->filtered_count = view->count;
    view->passed.count = 0;
    line_t line = {0};
    for (uint32_t row = 0; row < view->count; row++)
        if (row_matches(view, row, view->filter, &line))
            vec_push(&view->passed, row);
    line_free(&line);
}

void view_set_filter(view_t *view, pattern_t *filter) {
    pattern_free(view->filter);
    view->filter = filter;
    view->filtered_count = view->top = 0;
    view->stale = view->centre = true;
}

static void show_match(view_t *view, const line_t *line, pattern_t *pattern) {
    size_t from = first_searched(line, pattern), start = 0, end;
    if (pattern_find(pattern, line_text(line) + from, &start, &end))
        view_show_bytes(view, line, from + start, from + end);
}

bool view_search(view_t *view, pattern_t *pattern, bool backward) {
    view_update(view);
    size_t length = view_length(view), position = view_position(view);
    line_t line = {0};
    bool found = false;
    for (size_t left = length; left > 0 && !found && !pattern_gave_up(pattern); left--) {
        position = (position + (backward ? length - 1 : 1)) % length;
        found = row_matches(view, view_row_at(view, position), pattern, &line);
    }
    if (found) {
        view_line(view, view_row_at(view, position), &line);
        view->centre = true;
        view_move_to(view, position);
        show_match(view, &line, pattern);
    }
    line_free(&line);
    return found;
}

// ---- Rows and the cursor

void view_update(view_t *view) {
    if (!view->stale)
        return;
    clear(view);
    view->kind->build(view);
    view->stale = false;
    if (view->rows.count || !view->kind->draw)
        view->count = view->rows.count;
    if (view->filter)
        run_filter(view);
    if (view->cursor >= view->count)
        view->cursor = view->count ? view->count - 1 : 0;
}

size_t view_length(const view_t *view) {
    return view->filter ? view->passed.count : view->count;
}

size_t view_row_at(const view_t *view, size_t position) {
    return view->filter ? view->passed.items[position] : position;
}

size_t view_position(const view_t *view) {
    if (!view->filter)
        return view->cursor;
    size_t low = 0, high = view->passed.count ? view->passed.count - 1 : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (view->passed.items[middle] < view->cursor)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void view_select(view_t *view, size_t row) {
    if (view->cursor != row) {
        view->centre = true;
        view->skipped = 0;
    }
    view->cursor = row;
}

uint32_t view_tag(view_t *view) {
    return view->cursor < view->rows.count ? view->rows.items[view->cursor].tag : NONE;
}

void view_move_to(view_t *view, size_t position) {
    view_update(view);
    size_t length = view_length(view);
    if (!length)
        return;
    view->cursor = view_row_at(view, position < length ? position : length - 1);
    view->skipped = 0;
    if (view->kind->moved)
        view->kind->moved(view, view->cursor);
}

void view_show_bytes(view_t *view, const line_t *line, size_t from, size_t to) {
    size_t first = line_cell_of(line, from), last = line_cell_of(line, to);
    if (view->wraps || first < line->gutter)
        return;
    if (last < view->width)
        view->left = 0;
    else if (first < view->left + line->gutter || last >= view->left + view->width)
        view->left = first > (view->width + line->gutter) / 2 && view->width > line->gutter
                         ? first - (view->width + line->gutter) / 2
                         : 0;
}

void view_print(view_t *view) {
    view->stale = true;
    view_update(view);
    line_t line = {0};
    line_format(&line, STYLE_HEADING, "== %s",
                view->title.text.count ? line_text(&view->title) : view->kind->name);
    shell_print(&line);
    for (size_t i = 0; i < view->heading.count; i++)
        shell_print(&view->heading.items[i].line);
    for (size_t i = 0; i < view_length(view) && !ferror(stdout); i++) {
        whole_line(view, view_row_at(view, i), &line);
        shell_print(&line);
    }
    line_free(&line);
}
