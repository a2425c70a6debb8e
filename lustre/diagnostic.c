// Diagnostics as text.
#include <stdio.h>
#include <wchar.h>

#include "lustre/lustre.h"
#include "lustre/text.h"

// How many bytes of a long line are shown on each side of the caret.
enum { CLIP_BEFORE = 70, CLIP_AFTER = 50, TAB_WIDTH = 4 };

// Writes the text with `?` for whatever the terminal would not simply print. Returns its width.
static int write_harmless(FILE *out, const char *text, size_t length) {
    int columns = 0;
    for (size_t at = 0; at < length;) {
        wchar_t character = 0;
        size_t bytes = mbrtowc(&character, text + at, length - at, &(mbstate_t){0});
        bool decoded = bytes > 0 && bytes <= length - at;
        int width = decoded ? wcwidth(character) : -1;
        if (text[at] == '\t')
            columns += fprintf(out, "%*s", TAB_WIDTH, "");
        else if (width > 0)
            columns += fwrite(text + at, 1, bytes, out) ? width : 0;
        else if (!continues_character(text[at]))
            columns += fprintf(out, "?");
        at += decoded ? bytes : 1;
    }
    return columns;
}

static void write_excerpt(FILE *out, const source_t *source, span_t span) {
    span_t line = source_line_span(source, source_line(source, span.start));
    uint32_t caret = span.start < line.start ? line.start
                     : span.start > line.end ? line.end
                                             : span.start;
    uint32_t from = caret - line.start > CLIP_BEFORE ? caret - CLIP_BEFORE : line.start;
    uint32_t to =
        line.end - from > CLIP_BEFORE + CLIP_AFTER ? from + CLIP_BEFORE + CLIP_AFTER : line.end;
    while (to < line.end && to > caret && continues_character(source->text[to]))
        to--;
    uint32_t marked = span.end < caret ? caret : span.end > to ? to : span.end;

    int indent = fprintf(out, "  %s", from > line.start ? "..." : "");
    indent += write_harmless(out, source->text + from, caret - from);
    int width = write_harmless(out, source->text + caret, marked - caret);
    write_harmless(out, source->text + marked, to - marked);
    fprintf(out, "%s\n%*s^", to < line.end ? "..." : "", indent, "");
    while (--width > 0)
        fputc('~', out);
    fputc('\n', out);
}

char *diagnostic_format(const source_t *source, const diagnostic_t *diagnostic) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        abort();
    write_harmless(out, source->path, strlen(source->path));
    if (diagnostic->placed) {
        position_t position = source_position(source, diagnostic->span.start);
        fprintf(out, ":%u:%u", position.line, position.column);
    }
    fprintf(out, ": %s: ", diagnostic->severity == SEVERITY_ERROR ? "error" : "warning");
    write_harmless(out, diagnostic->message, strlen(diagnostic->message));
    fputc('\n', out);
    if (diagnostic->placed)
        write_excerpt(out, source, diagnostic->span);
    fclose(out);
    return text;
}
