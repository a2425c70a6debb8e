// The source panes: their rows, their cursors, and keeping the place across a reload.
#include <string.h>

#include "tui/feature.h"
#include "tui/session/reader.h"

static window_t *window_of(const view_t *view) {
    return &view->session->reader->windows[view->kind == &split_view];
}

view_t *reader_view(session_t *session) {
    view_t *view = session_view(session);
    if (view && view->kind == &split_view)
        return view;
    view = view_find(session, &source_view);
    return view ? view : view_show(session, &source_view);
}

window_t *reader_window(session_t *session) {
    return window_of(reader_view(session));
}

static const source_t *source_of(const session_t *session, const window_t *window) {
    return &session->model->sources.items[window->file];
}

const uint8_t *reader_colours(const session_t *session, uint32_t file) {
    uint8_t **colours = &session->reader->colours.items[file];
    if (!*colours) {
        const source_t *source = &session->model->sources.items[file];
        *colours = xcalloc(source->length + 1, 1);
        lustre_colour(source->text, source->length, *colours);
    }
    return *colours;
}

static span_t line_under(const session_t *session, const window_t *window) {
    const source_t *source = source_of(session, window);
    span_t span = source_line_span(source, source_line(source, window->offset));
    span.file = window->file;
    return span;
}

span_t source_cursor(session_t *session) {
    return line_under(session, reader_window(session));
}

// ---- The cursor

span_t reader_name(session_t *session, const window_t *window) {
    const uint8_t *colours = reader_colours(session, window->file);
    span_t line = line_under(session, window), name = {window->file, window->offset, 0};
    while (name.start < line.end && colours[name.start] != SYNTAX_NAME)
        name.start++;
    for (name.end = name.start; colours[name.end] == SYNTAX_NAME;)
        name.end++;
    while (name.end > name.start && name.start > 0 && colours[name.start - 1] == SYNTAX_NAME)
        name.start--;
    return name;
}

// Keeps those of the elements whose name, or else whose statement, holds the cursor, if any does.
static void keep_nearest(const session_t *session, const window_t *window, index_list_t *elements) {
    span_t cursor = {window->file, window->offset, window->offset + 1};
    for (int by_name = 1; by_name >= 0; by_name--) {
        size_t kept = 0;
        for (size_t i = 0; i < elements->count; i++) {
            further_equation_t equation = places_equation_at(
                &session->reader->places, session->system, elements->items[i], cursor);
            if (span_touches(by_name ? equation.name_span : equation.span, cursor))
                elements->items[kept++] = elements->items[i];
        }
        elements->count = kept ? kept : elements->count;
    }
}

uint32_t reader_element(session_t *session) {
    const window_t *window = reader_window(session);
    index_list_t elements = {0};
    reader_find(session, PLACE_ELEMENT, line_under(session, window), &elements);
    keep_nearest(session, window, &elements);
    uint32_t element = reader_foremost(session, &elements);
    vec_free(&elements);
    return element;
}

span_t reader_first_equation(const session_t *session, uint32_t call) {
    const place_list_t *places = &session->reader->places.of[PLACE_ELEMENT];
    for (size_t i = 0; i < places->count; i++)
        if (session->system->elements.items[places->items[i].index].call == call)
            return places->items[i].span;
    return session->system->calls.items[call].node_span;
}

static void place_cursor(session_t *session, uint32_t file, uint32_t offset) {
    view_t *view = reader_view(session);
    window_t *window = window_of(view);
    window->file = file;
    window->offset = offset;
    window->on_name = false;
    view->stale = true;
}

void reader_move(session_t *session, uint32_t file, uint32_t offset) {
    place_cursor(session, file, offset);
    session_point_at(session, reader_element(session));
}

// Notes the place for going back to.
static void remember_place(session_t *session) {
    enum { TRAIL_LIMIT = 200 };
    reader_t *reader = session->reader;
    const window_t *window = reader_window(session);
    if (reader->trail.count == TRAIL_LIMIT)
        memmove(reader->trail.items, reader->trail.items + 1,
                --reader->trail.count * sizeof *reader->trail.items);
    vec_push(&reader->trail, (bookmark_t){window->file, window->offset, session->call});
}

void source_reveal(session_t *session, span_t span, uint32_t call) {
    view_t *view = view_show(session, reader_view(session)->kind);
    if (span.end > span.start) {
        if (!span_touches(span, source_cursor(session)))
            remember_place(session);
        place_cursor(session, span.file, span.start);
        view->left = 0;
    }
    session_select_call(session, call == NONE ? session->call : call);
}

// ---- Rows

// The final newline ends the last line; it starts no other.
uint32_t reader_last_line(const source_t *source) {
    return source->lines.count -
           (source->lines.count > 1 && vec_last(&source->lines) == source->length);
}

static uint32_t line_of_row(const view_t *view, size_t row) {
    return view->session->reader->folds ? window_of(view)->folded.items[row] : (uint32_t)row + 1;
}

static size_t row_of_line(const view_t *view, uint32_t line) {
    size_t low = 0, high = view->count - 1;
    while (low < high) {
        size_t middle = (low + high + 1) / 2;
        if (line_of_row(view, middle) <= line)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

// ---- The views

static void add_title(view_t *view, const window_t *window) {
    const session_t *session = view->session;
    line_add(&view->title, STYLE_PLAIN, "Source");
    if (window->file)
        line_format(&view->title, STYLE_PLAIN, " %s", source_of(session, window)->path);
    index_list_t calls = {0};
    reader_find(session, PLACE_CALL, line_under(session, window), &calls);
    const call_t *call = calls.count ? &session->system->calls.items[calls.items[0]] : NULL;
    if (calls.count > 1)
        line_format(&view->title, STYLE_PLAIN, ": %s, all %zu calls", call->node, calls.count);
    else if (call && *call->prefix)
        line_format(&view->title, STYLE_PLAIN, ": call %.*s", (int)strlen(call->prefix) - 1,
                    call->prefix);
    if (session->reader->folds)
        line_add(&view->title, STYLE_PLAIN, " (folded)");
    if (session->broken)
        line_add(&view->title, STYLE_WARNING, " (stale)");
    vec_free(&calls);
}

static void build(view_t *view) {
    const session_t *session = view->session;
    window_t *window = window_of(view);
    const source_t *source = source_of(session, window);
    if (session->reader->folds)
        reader_fold(session, window);
    view->count = session->reader->folds ? window->folded.count - 1 : reader_last_line(source);
    view_select(view, row_of_line(view, source_line(source, window->offset)));
    add_title(view, window);
}

static void draw(view_t *view, size_t row, line_t *line) {
    session_t *session = view->session;
    const window_t *window = window_of(view);
    uint32_t number = line_of_row(view, row), lines = line_of_row(view, row + 1) - number;
    if (lines == 1) {
        bool named = window->on_name && row == view->cursor;
        reader_draw_line(session, window->file, number,
                         named ? reader_name(session, window) : (span_t){0}, line, NULL);
        return;
    }
    line->gutter = reader_gutter(source_of(session, window));
    line_pad(line, line->gutter);
    line_format(line, STYLE_IRRELEVANT, "%s irrelevant: lines %u to %u", glyph("⋯", "..."), number,
                number + lines - 1);
}

static void moved(view_t *view, size_t row) {
    session_t *session = view->session;
    const window_t *window = window_of(view);
    const source_t *source = source_of(session, window);
    uint32_t start = source_line_span(source, line_of_row(view, row)).start;
    reader_move(session, window->file, start + (uint32_t)strspn(source->text + start, " \t"));
}

static void pick_name(view_t *view, uint32_t offset) {
    session_t *session = view->session;
    window_t *window = window_of(view);
    reader_move(session, window->file, offset);
    window->on_name = true;
    span_t name = reader_name(session, window);
    line_t line = {0};
    size_t at = 0;
    reader_draw_line(session, window->file, source_line(source_of(session, window), offset), name,
                     &line, &at);
    if (name.end > name.start)
        view_show_bytes(view, &line, at, at + name.end - name.start);
    line_free(&line);
}

static void clicked(view_t *view, size_t row, size_t cell) {
    const window_t *window = window_of(view);
    const source_t *source = source_of(view->session, window);
    if (cell < reader_gutter(source))
        return;
    uint32_t offset =
        reader_offset_at(source, line_of_row(view, row), cell - reader_gutter(source));
    if (reader_colours(view->session, window->file)[offset] == SYNTAX_NAME)
        pick_name(view, offset);
}

// From name to name along the line; past the last one, the pane scrolls.
static bool sideways(view_t *view, int direction) {
    session_t *session = view->session;
    const window_t *window = window_of(view);
    const uint8_t *colours = reader_colours(session, window->file);
    span_t line = line_under(session, window), name = reader_name(session, window);
    uint32_t at = name.start;
    if (window->on_name && direction > 0) {
        for (at = name.end; at < line.end && colours[at] != SYNTAX_NAME;)
            at++;
    } else if (direction < 0) {
        while (at > line.start && colours[--at] != SYNTAX_NAME)
            continue;
    }
    bool found = at < line.end && colours[at] == SYNTAX_NAME && (direction > 0 || at < name.start);
    if (found)
        pick_name(view, at);
    return found;
}

static void enter(view_t *view, size_t row) {
    bool folded = line_of_row(view, row + 1) - line_of_row(view, row) > 1;
    command_run(view->session, folded ? "fold" : "definition");
}

const view_class_t source_view = {"source",           PANE_MAIN,           .build = build,
                                  .draw = draw,       .moved = moved,      .enter = enter,
                                  .clicked = clicked, .sideways = sideways};
const view_class_t split_view = {
    "split",        PANE_SPLIT,     .build = build,     .draw = draw,
    .moved = moved, .enter = enter, .clicked = clicked, .sideways = sideways};

// ---- Changes

// Where a byte went in an edit: what lies before or after all that changed moves with that text.
static uint32_t follow_edit(const source_t *old, const source_t *new, uint32_t offset) {
    uint32_t shorter = old->length < new->length ? old->length : new->length, head = 0, tail = 0;
    while (head < shorter && old->text[head] == new->text[head])
        head++;
    while (tail < shorter && old->text[old->length - tail - 1] == new->text[new->length - tail - 1])
        tail++;
    if (offset < head)
        return offset;
    if (old->length - offset <= tail)
        return new->length - (old->length - offset);
    uint32_t line = source_line(old, offset);
    return source_line_span(new, line < reader_last_line(new) ? line : reader_last_line(new)).start;
}

static void follow_reload(const model_t *old, const model_t *new, uint32_t *file,
                          uint32_t *offset) {
    const source_t *source = &old->sources.items[*file];
    for (*file = (uint32_t)new->sources.count - 1; *file > 0; --*file)
        if (strcmp(new->sources.items[*file].path, source->path) == 0)
            break;
    *offset = follow_edit(source, &new->sources.items[*file], *offset);
}

static void forget_colours(reader_t *reader) {
    while (reader->colours.count)
        free(vec_pop(&reader->colours));
}

static void take_model(reader_t *reader, const model_t *model) {
    for (size_t i = 0; reader->model && i < COUNT(reader->windows); i++)
        follow_reload(reader->model, model, &reader->windows[i].file, &reader->windows[i].offset);
    reader->trail.count = 0;
    forget_colours(reader);
    while (reader->colours.count < model->sources.count)
        vec_push(&reader->colours, NULL);
    reader->model = model;
}

static void take_system(session_t *session, unsigned changes) {
    bool first = !session->reader;
    if (first)
        session->reader = xcalloc(1, sizeof *session->reader);
    reader_t *reader = session->reader;
    bool reloaded = reader->model != session->model;
    if (reloaded)
        take_model(reader, session->model);
    // A cut or a lemma moves nothing in the source.
    if (changes & CHANGE_INDICES) {
        places_free(&reader->places);
        reader->places = places_of(session->model, session->subject->written);
    }
    for (size_t i = 0; i < reader->trail.count && session->call == NONE; i++)
        reader->trail.items[i].call = NONE;
    if (first) {
        span_t start = reader_first_equation(session, 0);
        place_cursor(session, start.file, start.start);
    }
    if (session->element == NONE)
        session->element = reader_element(session);
}

void reader_changed(session_t *session, unsigned changes) {
    if (changes & CHANGE_SYSTEM)
        take_system(session, changes);
    if (!(changes & CHANGE_ELEMENT) || session->element == NONE)
        return;
    further_equation_t equation = places_equation_at(&session->reader->places, session->system,
                                                     session->element, source_cursor(session));
    if (equation.span.end == equation.span.start ||
        span_touches(equation.span, source_cursor(session)))
        return;
    if (!(changes & CHANGE_SYSTEM))
        remember_place(session);
    place_cursor(session, equation.span.file, equation.span.start);
}

void reader_free(session_t *session) {
    reader_t *reader = session->reader;
    if (!reader)
        return;
    forget_colours(reader);
    vec_free(&reader->colours);
    for (size_t i = 0; i < COUNT(reader->windows); i++)
        vec_free(&reader->windows[i].folded);
    vec_free(&reader->trail);
    places_free(&reader->places);
    free(reader);
}
