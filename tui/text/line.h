// Styled text, for the screen and the shell alike. All zeroes is the empty line or page.
#ifndef TUI_TEXT_LINE_H
#define TUI_TEXT_LINE_H

#include <stdarg.h>
#include <stdio.h>

#include "core/system/memory.h"
#include "tui/text/style.h"

// Always valid UTF-8 without control characters: adding text replaces whatever else it holds.
typedef struct {
    VEC(char) text;      // read it through line_text
    VEC(uint8_t) styles; // a style_t for each byte
    size_t gutter;  // leading cells that never scroll sideways, and that wrapped parts hang under
    size_t trailer; // 0, or the byte from which text stays in sight on a line that is too long
} line_t;

void line_add(line_t *line, style_t style, const char *text);
void line_add_bytes(line_t *line, style_t style, const char *text, size_t length);
__attribute__((format(printf, 3, 4))) void line_format(line_t *line, style_t style,
                                                       const char *format, ...);
__attribute__((format(printf, 3, 0))) void line_vformat(line_t *line, style_t style,
                                                        const char *format, va_list list);
// "1 core" or "2 cores".
void line_add_count(line_t *line, style_t style, size_t count, const char *noun);
// Exactly `width` cells: the text padded, or cut short with an ellipsis.
void line_add_field(line_t *line, style_t style, const char *text, size_t width);
// The same, cut in the middle: long names mostly differ at their ends.
void line_add_name(line_t *line, style_t style, const char *name, size_t width);
// Text in syntax colours.
void line_add_lustre(line_t *line, const char *text);
// From what lustre_colour gives to a style_t for each byte, which may be in place.
void syntax_to_styles(const uint8_t *syntax, uint8_t *out, size_t length);
void line_append(line_t *line, const line_t *other);
// Adds spaces until the line is `width` cells wide.
void line_pad(line_t *line, size_t width);
// Restyles the bytes [from, to).
void line_paint(line_t *line, size_t from, size_t to, style_t style);

const char *line_text(const line_t *line);
size_t line_width(const line_t *line);
// The cell at which a byte stands, and the byte that stands at a cell.
size_t line_cell_of(const line_t *line, size_t byte);
size_t line_byte_at(const line_t *line, size_t cell);
void line_clear(line_t *line);
void line_free(line_t *line);

// The cells that text takes on a terminal.
size_t text_width(const char *text);
// How many of the first bytes are printable ASCII, and so one cell each.
size_t text_plain_length(const char *text, size_t length);
static inline bool text_is_plain(char byte) {
    return byte >= ' ' && byte <= '~';
}
// Reads one character of at most `length` bytes, and returns how many it took. What cannot be
// shown reads as a substitute. `cells` may be null.
size_t text_next(const char *text, size_t length, uint32_t *character, size_t *cells);
// The first where the locale can show it, else the second.
const char *glyph(const char *unicode, const char *ascii);

// Where to end the part of a line that starts at byte `from`, for it to fit `width` cells: after a
// space if there is one.
size_t line_break(const line_t *line, size_t from, size_t width);

// Lines in order, each with a number of its maker's choosing, such as an element, or NONE.
typedef struct {
    line_t line;
    uint32_t tag;
} row_t;

typedef VEC(row_t) page_t;

// A new empty line, valid until the next is added.
line_t *page_add(page_t *page, uint32_t tag);
// A new line without a tag.
__attribute__((format(printf, 3, 4))) line_t *page_format(page_t *page, style_t style,
                                                          const char *format, ...);
// A new line without a tag that starts, and wraps, so many cells in.
line_t *page_indent(page_t *page, size_t cells);
// Breaks its lines into ones that fit the width.
void page_wrap(page_t *page, size_t width);
void page_free(page_t *page);

#endif
