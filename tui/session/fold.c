// Folding: a run of irrelevant lines, with the comments between them, becomes one row.
#include "tui/session/reader.h"

enum { LINE_KEPT = 1, LINE_IRRELEVANT = 2 };

static uint8_t *classify_lines(const session_t *session, const window_t *window) {
    const source_t *source = &session->model->sources.items[window->file];
    const outcome_t *outcome = session_outcome(session);
    const place_list_t *places = &session->reader->places.of[PLACE_ELEMENT];
    uint8_t *lines = xcalloc(source->lines.count + 2, 1);
    for (size_t i = 0; outcome && i < places->count; i++) {
        const place_t *place = &places->items[i];
        if (place->span.file != window->file ||
            !reader_shows_call(session, session->system->elements.items[place->index].call))
            continue;
        bool irrelevant = outcome_class(outcome, place->index) == CLASS_IRRELEVANT;
        for (uint32_t line = source_line(source, place->span.start);
             line <= source->lines.count && source->lines.items[line - 1] < place->span.end; line++)
            lines[line] |= irrelevant ? LINE_IRRELEVANT : LINE_KEPT;
    }
    return lines;
}

static bool is_blank_or_comment(const session_t *session, uint32_t file, uint32_t line) {
    span_t span = source_line_span(&session->model->sources.items[file], line);
    const uint8_t *colours = reader_colours(session, file);
    while (span.start < span.end && colours[span.start] <= SYNTAX_COMMENT)
        span.start++;
    return span.start == span.end;
}

void reader_fold(const session_t *session, window_t *window) {
    if (vintage_equal(window->folded_for, session_vintage(session)) &&
        window->folded_file == window->file)
        return;
    window->folded_for = session_vintage(session);
    window->folded_file = window->file;
    window->folded.count = 0;
    uint8_t *lines = classify_lines(session, window);
    uint32_t last = reader_last_line(&session->model->sources.items[window->file]);
    for (uint32_t line = 1; line <= last; line++) {
        vec_push(&window->folded, line);
        for (uint32_t next = line + 1; lines[line] == LINE_IRRELEVANT && next <= last; next++) {
            if (lines[next] == LINE_IRRELEVANT)
                line = next;
            else if (lines[next] || !is_blank_or_comment(session, window->file, next))
                break;
        }
    }
    vec_push(&window->folded, last + 1);
    free(lines);
}
