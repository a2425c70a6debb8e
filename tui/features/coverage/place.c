#include "tui/features/coverage/place.h"

#include <ctype.h>
#include <string.h>

enum { QUOTE_BYTES = 60, DEFAULT_PATIENCE = 10 };

double options_patience(const options_t *options) {
    return option_number(options, "patience", DEFAULT_PATIENCE);
}

uint32_t span_line(const model_t *model, span_t span) {
    return source_line(&model->sources.items[span.file], span.start);
}

// Without comments, and with one space for each run of white space. The caller frees it.
static char *quote_of(const model_t *model, span_t span) {
    const char *text = model->sources.items[span.file].text + span.start;
    size_t length = span.end - span.start, used = 0, at = 0;
    uint8_t *classes = xcalloc(length, 1);
    lustre_colour(text, length, classes);
    char quote[QUOTE_BYTES + 1];
    for (; at < length && used < QUOTE_BYTES; at++) {
        bool blank = classes[at] == SYNTAX_COMMENT || isspace((unsigned char)text[at]);
        if (!blank)
            quote[used++] = text[at];
        else if (used && quote[used - 1] != ' ')
            quote[used++] = ' ';
    }
    free(classes);
    return xformat("%.*s%s", (int)used, quote, at < length ? "..." : "");
}

void line_add_quote(line_t *line, const model_t *model, span_t span) {
    char *quote = quote_of(model, span);
    line_add(line, STYLE_DIM, "`");
    line_add_lustre(line, quote);
    line_add(line, STYLE_DIM, "`");
    free(quote);
}

void line_add_place(line_t *line, const model_t *model, const system_t *system, span_t span,
                    uint32_t call) {
    if (span.file)
        line_format(line, STYLE_DIM, "%s, ", model->sources.items[span.file].path);
    line_format(line, STYLE_DIM, "line %u", span_line(model, span));
    const char *prefix = system->calls.items[call].prefix;
    if (*prefix)
        line_format(line, STYLE_DIM, " in %.*s", (int)strlen(prefix) - 1, prefix);
}

const char *conflict_words(const conflict_t *conflict) {
    if (!conflict->elements)
        return "for reasons not yet known";
    if (!bitset_count(conflict->elements))
        return "by its form alone";
    return conflict->minimal ? "because of " : "because of some or all of ";
}

void line_add_conflict(line_t *line, const system_t *system, const conflict_t *conflict) {
    line_add(line, STYLE_DIM, conflict_words(conflict));
    if (conflict->elements && bitset_count(conflict->elements))
        line_add_elements(line, STYLE_PLAIN, system, conflict->elements);
}

unsigned percent_of(size_t part, size_t whole) {
    return whole ? (unsigned)(100 * part / whole) : 100;
}

void json_set_place(json_t *object, const model_t *model, span_t span) {
    const source_t *source = &model->sources.items[span.file];
    position_t position = source_position(source, span.start);
    char *quote = quote_of(model, span);
    json_object_set_new(object, "file", json_of_text(source->path));
    json_object_set_new(object, "line", json_integer(position.line));
    json_object_set_new(object, "column", json_integer(position.column));
    json_object_set_new(object, "text", json_of_text(quote));
    free(quote);
}

void json_set_conflict(json_t *object, const char *key, const system_t *system,
                       const conflict_t *conflict) {
    if (conflict->elements)
        json_object_set_new(object, key, json_of_elements(system, conflict->elements));
    json_object_set_new(object, "minimal", json_boolean(conflict->minimal));
}

void packet_put_conflict(packet_t *packet, const conflict_t *conflict) {
    packet_put_set(packet, conflict->elements);
    packet_put(packet, conflict->minimal);
}

conflict_t packet_get_conflict(packet_t *packet) {
    conflict_t conflict = {.elements = packet_get_set(packet)};
    conflict.minimal = packet_get(packet);
    return conflict;
}

void source_paint_conflict(source_line_t *line, const system_t *system,
                           const conflict_t *conflict) {
    if (!conflict->elements)
        return;
    bool lit = false;
    BITSET_EACH (index, conflict->elements) {
        span_t name = system->elements.items[index].name_span;
        if (name.file == line->span.file && name.start >= line->span.start &&
            name.start < line->span.end) {
            source_paint(line, name, STYLE_CONFLICT);
            lit = true;
        }
    }
    if (lit)
        line_format(&line->beside, STYLE_CONFLICT, "  %s cause", glyph("◂", "<"));
}
