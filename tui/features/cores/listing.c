#include "tui/features/cores/listing.h"

#include <ctype.h>
#include <string.h>

#include "core/explain/sites.h"
#include "tui/session/reader.h"

// The statement's bytes, with comments and elided sites blanked out.
static char *statement_text(const session_t *session, const element_t *element, span_t span,
                            const bitset_t *elided, bool *has_gaps) {
    size_t length = span.end - span.start;
    char *text =
        xformat("%.*s", (int)length, session->model->sources.items[span.file].text + span.start);
    uint8_t *classes = xcalloc(length + 1, 1);
    lustre_colour(text, length, classes);
    for (size_t i = 0; i < length; i++)
        if (classes[i] == SYNTAX_COMMENT)
            text[i] = ' ';
    index_list_t sites = {0};
    if (elided && element->site != NONE)
        sites_below(session->system, element->site, &sites);
    for (size_t i = 0; i < sites.count; i++) {
        span_t part = session->system->sites.items[sites.items[i]].span;
        if (!bitset_has(elided, sites.items[i]) || part.file != span.file ||
            part.start < span.start || part.end > span.end || part.start == part.end)
            continue;
        memset(text + (part.start - span.start), '\0', part.end - part.start);
        text[part.start - span.start] = '_';
        *has_gaps = true;
    }
    vec_free(&sites);
    free(classes);

    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        bool space = isspace((unsigned char)text[i]);
        if (text[i] && !(space && (!kept || text[kept - 1] == ' ')))
            text[kept++] = space ? ' ' : text[i];
    }
    text[kept] = '\0';
    return text;
}

// The statement, or with marks between them all that a block has for the element.
static char *statements_text(const session_t *session, uint32_t element, const bitset_t *elided,
                             bool *has_gaps) {
    equation_list_t equations =
        places_equations(&session->reader->places, session->system, element);
    line_t all = {0};
    for (size_t i = 0; i < equations.count; i++) {
        char *text = statement_text(session, &session->system->elements.items[element],
                                    equations.items[i].span, elided, has_gaps);
        line_format(&all, STYLE_PLAIN, "%s%s", i ? glyph(" ⋯ ", " ... ") : "", text);
        free(text);
    }
    vec_free(&equations);
    char *text = xstrdup(line_text(&all));
    line_free(&all);
    return text;
}

void line_add_statement(line_t *line, const view_t *view, uint32_t index, const bitset_t *elided) {
    const session_t *session = view->session;
    const element_t *element = &session->system->elements.items[index];
    const source_t *source = &session->model->sources.items[element->span.file];
    line_format(line, STYLE_LINE_NUMBER, "%4u  ", source_line(source, element->span.start));
    line->gutter = line_width(line);
    bool has_gaps = false;
    char *text = statements_text(session, index, elided, &has_gaps);
    const char *prefix = session->system->calls.items[element->call].prefix;
    size_t skipped = strncmp(element->name, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    size_t named = strlen(element->name + skipped);
    bool opens_with_name = strncmp(text, element->name + skipped, named) == 0 &&
                           (text[named] == ' ' || text[named] == '=');
    if (opens_with_name)
        line_add_bytes(line, STYLE_DIM, element->name, skipped);
    else
        line_format(line, STYLE_DIM, "%s: ", element->name);
    size_t room = view->width > line_width(line) + 1 ? view->width - line_width(line) - 1 : 0;
    bool shortened = !view->whole && !has_gaps && text_width(text) > room;
    while (shortened && (text[room] & 0xC0) == 0x80)
        room--;
    if (shortened)
        text[room] = '\0';
    line_add_lustre(line, text);
    if (shortened)
        line_add(line, STYLE_DIM, glyph("…", ">"));
    free(text);
}

void line_add_names(line_t *line, style_t style, const system_t *system, const bitset_t *set,
                    const char *last, size_t limit) {
    size_t count = bitset_count(set), shown = 0;
    BITSET_EACH (element, set) {
        bool rest = shown == limit;
        if (shown && (rest || shown + 1 == count))
            line_format(line, STYLE_PLAIN, " %s ", last);
        else if (shown)
            line_add(line, STYLE_PLAIN, ", ");
        if (rest) {
            line_format(line, STYLE_PLAIN, "%zu more", count - shown);
            return;
        }
        line_add(line, style, system->elements.items[element].name);
        shown++;
    }
}
