#include "tui/text/line.h"

#include <langinfo.h>
#include <string.h>
#include <wchar.h>

#include "lustre/lustre.h"

enum { SUBSTITUTE = '?' };

static bool locale_is_unicode(void) {
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

const char *glyph(const char *unicode, const char *ascii) {
    return locale_is_unicode() ? unicode : ascii;
}

// Models are UTF-8 whatever the locale is, which rules out mbrtowc. Returns 0 for a bad sequence.
static size_t decode(const unsigned char *bytes, size_t length, uint32_t *character) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t size = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || size > length)
        return 0;
    uint32_t code = bytes[0] & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    *character = code;
    return code < least[size] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000) ? 0 : size;
}

// Controls, and the marks that reorder text, which could make a line look like another.
static bool is_control(uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

size_t text_next(const char *text, size_t length, uint32_t *character, size_t *cells) {
    uint32_t code = (unsigned char)text[0];
    size_t size = code < 0x80 ? 1 : decode((const unsigned char *)text, length, &code);
    int width = !size || is_control(code) ? -1 : code < 0x80 ? 1 : wcwidth((wchar_t)code);
    *character = width < 0 ? SUBSTITUTE : code;
    if (cells)
        *cells = width < 0 ? 1 : (size_t)width;
    return size ? size : 1;
}

size_t text_width(const char *text) {
    size_t length = strlen(text), width = text_plain_length(text, length);
    for (size_t at = width, cells; at < length; width += cells) {
        uint32_t character;
        at += text_next(text + at, length - at, &character, &cells);
    }
    return width;
}

static void reserve(line_t *line, size_t more) {
    vec_reserve(&line->text, line->text.count + more + 1);
    vec_reserve(&line->styles, line->text.count + more + 1);
}

static void extend(line_t *line, style_t style, size_t added) {
    memset(line->styles.items + line->text.count, style, added);
    line->styles.count = line->text.count += added;
    line->text.items[line->text.count] = '\0';
}

size_t text_plain_length(const char *text, size_t length) {
    static const uint64_t ONES = UINT64_MAX / 0xFF;
    size_t at = 0;
    // Eight bytes at a time: one below a space borrows, and one above a tilde carries.
    for (uint64_t word; at + sizeof word <= length; at += sizeof word) {
        memcpy(&word, text + at, sizeof word);
        if ((word | (word - ' ' * ONES) | (word + ONES)) & 0x80 * ONES)
            break;
    }
    while (at < length && text_is_plain(text[at]))
        at++;
    return at;
}

void line_add_bytes(line_t *line, style_t style, const char *text, size_t length) {
    reserve(line, length);
    char *out = line->text.items + line->text.count;
    size_t added = text_plain_length(text, length);
    if (added)
        memcpy(out, text, added);
    for (size_t at = added; at < length;) {
        uint32_t code = (unsigned char)text[at];
        size_t size =
            code < 0x80 ? 1 : decode((const unsigned char *)text + at, length - at, &code);
        if (size && !is_control(code)) {
            for (size_t i = 0; i < size; i++)
                out[added++] = text[at + i];
        } else {
            out[added++] = code == '\t' || code == '\n' || code == '\r' ? ' ' : SUBSTITUTE;
        }
        at += size ? size : 1;
    }
    extend(line, style, added);
}

void line_add(line_t *line, style_t style, const char *text) {
    line_add_bytes(line, style, text, strlen(text));
}

void line_vformat(line_t *line, style_t style, const char *format, va_list list) {
    char *text;
    if (vasprintf(&text, format, list) < 0)
        abort();
    line_add(line, style, text);
    free(text);
}

void line_format(line_t *line, style_t style, const char *format, ...) {
    va_list list;
    va_start(list, format);
    line_vformat(line, style, format, list);
    va_end(list);
}

void line_add_count(line_t *line, style_t style, size_t count, const char *noun) {
    line_format(line, style, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void add_spaces(line_t *line, style_t style, size_t count) {
    reserve(line, count);
    memset(line->text.items + line->text.count, ' ', count);
    extend(line, style, count);
}

// How many bytes of the text fit the width; `*used` is their cells.
static size_t fit(const char *text, size_t length, size_t width, size_t *used) {
    size_t at = 0;
    for (*used = 0; at < length;) {
        uint32_t character;
        size_t cells, size = text_next(text + at, length - at, &character, &cells);
        if (*used + cells > width)
            break;
        *used += cells;
        at += size;
    }
    return at;
}

void line_add_field(line_t *line, style_t style, const char *text, size_t width) {
    size_t length = strlen(text), used;
    if (fit(text, length, width, &used) == length) {
        line_add(line, style, text);
    } else if (width > 0) {
        line_add_bytes(line, style, text, fit(text, length, width - 1, &used));
        line_add(line, style, glyph("…", "~"));
        used++;
    }
    add_spaces(line, STYLE_PLAIN, width - used);
}

void line_add_name(line_t *line, style_t style, const char *name, size_t width) {
    size_t cells = text_width(name), tail = cells > width ? width / 2 : 0, skipped;
    line_add_field(line, style, name, width - tail);
    if (!tail)
        return;
    size_t at = fit(name, strlen(name), cells - tail, &skipped);
    line_add_field(line, style, name + at, tail);
}

void syntax_to_styles(const uint8_t *syntax, uint8_t *out, size_t length) {
    static const uint8_t styles[] = {
        [SYNTAX_COMMENT] = STYLE_COMMENT,   [SYNTAX_ANNOTATION] = STYLE_ANNOTATION,
        [SYNTAX_KEYWORD] = STYLE_KEYWORD,   [SYNTAX_TYPE] = STYLE_TYPE,
        [SYNTAX_LITERAL] = STYLE_LITERAL,   [SYNTAX_STRING] = STYLE_LITERAL,
        [SYNTAX_OPERATOR] = STYLE_OPERATOR, [SYNTAX_PUNCTUATION] = STYLE_PLAIN,
    };
    for (size_t i = 0; i < length; i++)
        out[i] = styles[syntax[i]];
}

void line_add_lustre(line_t *line, const char *text) {
    size_t from = line->text.count;
    line_add(line, STYLE_PLAIN, text);
    lustre_colour(line->text.items + from, line->text.count - from, line->styles.items + from);
    syntax_to_styles(line->styles.items + from, line->styles.items + from, line->text.count - from);
}

void line_append(line_t *line, const line_t *other) {
    size_t from = line->text.count, count = other->text.count;
    if (!count)
        return;
    reserve(line, count);
    memcpy(line->text.items + from, other->text.items, count);
    extend(line, STYLE_PLAIN, count);
    memcpy(line->styles.items + from, other->styles.items, count);
}

void line_pad(line_t *line, size_t width) {
    size_t used = line_width(line);
    if (used < width)
        add_spaces(line, STYLE_PLAIN, width - used);
}

void line_paint(line_t *line, size_t from, size_t to, style_t style) {
    for (size_t i = from; i < to && i < line->styles.count; i++)
        line->styles.items[i] = style;
}

const char *line_text(const line_t *line) {
    return line->text.count ? line->text.items : "";
}

size_t line_width(const line_t *line) {
    return text_width(line_text(line));
}

size_t line_cell_of(const line_t *line, size_t byte) {
    size_t cell;
    fit(line_text(line), byte, SIZE_MAX, &cell);
    return cell;
}

size_t line_byte_at(const line_t *line, size_t cell) {
    size_t used;
    return fit(line_text(line), line->text.count, cell, &used);
}

size_t line_break(const line_t *line, size_t from, size_t width) {
    const char *text = line_text(line);
    size_t length = line->text.count, used;
    size_t end = from + fit(text + from, length - from, width, &used);
    if (end == length)
        return end;
    if (text[end] == ' ')
        return end + 1;
    for (size_t at = end; at > from + (end - from) / 3; at--)
        if (text[at - 1] == ' ')
            return at;
    uint32_t character;
    return end > from ? end : from + text_next(text + from, length - from, &character, NULL);
}

void line_clear(line_t *line) {
    line->text.count = line->styles.count = line->gutter = line->trailer = 0;
}

void line_free(line_t *line) {
    vec_free(&line->text);
    vec_free(&line->styles);
    line->gutter = line->trailer = 0;
}

line_t *page_add(page_t *page, uint32_t tag) {
    vec_push(page, (row_t){.tag = tag});
    return &vec_last(page).line;
}

line_t *page_format(page_t *page, style_t style, const char *format, ...) {
    line_t *line = page_add(page, NONE);
    va_list list;
    va_start(list, format);
    line_vformat(line, style, format, list);
    va_end(list);
    return line;
}

line_t *page_indent(page_t *page, size_t cells) {
    line_t *line = page_add(page, NONE);
    line_pad(line, cells);
    line->gutter = cells;
    return line;
}

void page_wrap(page_t *page, size_t width) {
    page_t wrapped = {0};
    for (size_t i = 0; i < page->count; i++) {
        const line_t *line = &page->items[i].line;
        size_t from = 0;
        do {
            size_t count = line_break(line, from, width) - from;
            line_t *part = page_add(&wrapped, page->items[i].tag);
            if (count)
                line_append(part, &(line_t){{line->text.items + from, count, 0},
                                            .styles = {line->styles.items + from, count, 0}});
            from += count;
        } while (from < line->text.count);
    }
    page_free(page);
    *page = wrapped;
}

void page_free(page_t *page) {
    for (size_t i = 0; i < page->count; i++)
        line_free(&page->items[i].line);
    vec_free(page);
}
