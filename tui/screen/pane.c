#include "tui/screen/pane.h"

// Rows kept in sight beyond the cursor.
enum { CONTEXT = 2 };

// The heading gives way where there would be no room for rows.
static size_t heading_height(const view_t *view) {
    return view->heading.count < view->height ? view->heading.count : view->height - 1;
}

static size_t parts_at(view_t *view, size_t position) {
    if (!view->wraps)
        return 1;
    line_t line = {0};
    view_line(view, view_row_at(view, position), &line);
    size_t parts = line_parts(view, &line);
    line_free(&line);
    return parts;
}

// The least top from which the rows down to `position` fit in `room` lines; at most `position`.
static size_t top_for(view_t *view, size_t position, size_t room) {
    size_t used = parts_at(view, position);
    while (position > 0 && (used += parts_at(view, position - 1)) <= room)
        position--;
    return position;
}

static void follow_cursor(view_t *view) {
    size_t length = view_length(view), room = view->height - heading_height(view);
    size_t position = view_position(view), context = room > 4 * CONTEXT ? CONTEXT : 0;
    bool centre = view->centre;
    view->centre = false;
    view->hidden_parts = 0;
    if (!length) {
        view->top = 0;
        return;
    }
    // What follows the place of a jump matters more than what precedes it. A view that has just
    // opened has no place to keep, and does not start with the cursor at its foot.
    size_t sight = view->drawn ? room : room - room / 3;
    if (centre && (position < view->top || top_for(view, position, sight) > view->top))
        view->top = top_for(view, position, room / 4 + 1);
    view->drawn = true;
    size_t below = position + context < length ? position + context : length - 1;
    size_t least = top_for(view, below, room), last = top_for(view, length - 1, room);
    size_t most = position > context && !view->wraps ? position - context
                  : view->wraps                      ? position
                                                     : 0;
    most = last < most ? last : most;
    view->top = view->top < least ? least : view->top;
    view->top = view->top > most ? most : view->top;

    size_t parts = parts_at(view, position);
    size_t excess = parts > room ? parts - room : 0;
    view->skipped = view->skipped < excess ? view->skipped : excess;
    view->hidden_parts = excess - view->skipped;
}

static void mark_overflow(int x, int y, style_t ground) {
    terminal_put(x, y, glyph("›", ">"), STYLE_DIM, ground);
}

// A line on one row of the pane: its gutter, what the sideways scroll shows, and its trailer.
static void draw_cut(const view_t *view, rectangle_t at, const line_t *line, style_t ground) {
    size_t margin = line_margin(view, line), length = line->text.count, end = length;
    int used = terminal_draw(at.x, at.y, (int)margin, line, 0, length, ground);
    size_t from = line_byte_at(line, margin + view->left), cells = line_width(line);
    int room = at.width - used;
    bool overflows = cells > view->left + view->width;
    if (overflows && line->trailer > from) {
        int trailer = (int)(cells - line_cell_of(line, line->trailer));
        trailer = trailer < room / 2 ? trailer : room / 2;
        int text = (int)(line_cell_of(line, line->trailer) - margin - view->left);
        if (text > room - trailer) {
            room -= trailer;
            end = line->trailer;
            terminal_draw(at.x + used + room, at.y, trailer, line, end, length, ground);
            if (cells > line_cell_of(line, end) + (size_t)trailer)
                mark_overflow(at.x + at.width - 1, at.y, ground);
        }
    }
    terminal_draw(at.x + used, at.y, room - overflows, line, from, end, ground);
    if (overflows)
        mark_overflow(at.x + used + room - 1, at.y, ground);
}

// Draws from the top of `area`, which it shortens.
static void draw_row(const view_t *view, rectangle_t *area, const line_t *line, size_t skipped,
                     style_t ground) {
    size_t from = 0;
    do {
        size_t to = line_part_end(view, line, from);
        int hang = from ? (int)line_margin(view, line) : 0;
        if (skipped) {
            skipped--;
        } else {
            terminal_fill(area->x, area->y, area->width, ground);
            if (view->wraps)
                terminal_draw(area->x + hang, area->y, area->width - hang, line, from, to, ground);
            else
                draw_cut(view, *area, line, ground);
            area->y++;
            area->height--;
        }
        from = to;
    } while (from < line->text.count && area->height > 0);
}

static void draw_title(const frame_box_t *box, bool focused) {
    const view_t *view = box->view;
    style_t style = focused ? STYLE_FOCUS : STYLE_TITLE;
    line_t title = {0};
    line_add(&title, style, focused ? "[" : " ");
    line_append(&title, &view->title);
    if (!view->title.text.count)
        line_add(&title, style, view->kind->name);
    if (view->filter)
        line_format(&title, STYLE_WARNING, " & %s", pattern_text(view->filter));
    rectangle_t at = box->inside;
    bool clipped = (int)line_width(&title) >= at.width;
    size_t end = clipped ? line_byte_at(&title, (size_t)at.width - 2) : title.text.count;
    for (size_t i = 0; i < title.styles.count; i++)
        if (title.styles.items[i] == STYLE_PLAIN)
            title.styles.items[i] = style;
    int used = terminal_draw(at.x, at.y - 1, at.width, &title, 0, end, STYLE_PLAIN);
    line_free(&title);
    if (clipped)
        terminal_put(at.x + used++, at.y - 1, glyph("…", "~"), style, STYLE_PLAIN);
    terminal_put(at.x + used++, at.y - 1, focused ? "]" : " ", style, STYLE_PLAIN);

    char place[48];
    int width =
        snprintf(place, sizeof place, " %zu/%zu ", view_position(view) + 1, view_length(view));
    if (view_length(view) + heading_height(view) > view->height && used + width < at.width)
        terminal_put(at.x + at.width - width - 1, at.y - 1, place, STYLE_DIM, STYLE_PLAIN);
}

void pane_draw(const frame_box_t *box, bool focused) {
    view_t *view = box->view;
    pattern_t *search = focused ? view->session->search : NULL;
    rectangle_t area = box->inside;
    follow_cursor(view);
    draw_title(box, focused);
    for (size_t i = 0; i < heading_height(view); i++, area.y++, area.height--)
        draw_cut(view, area, &view->heading.items[i].line, STYLE_PLAIN);

    // Out of focus, a cursor is shown only where it selects something.
    bool has_cursor = focused || view->kind->moved;
    size_t cursor = view_position(view);
    line_t line = {0};
    for (size_t position = view->top; position < view_length(view) && area.height > 0; position++) {
        bool current = has_cursor && position == cursor;
        view_line(view, view_row_at(view, position), &line);
        if (search)
            view_mark_matches(&line, search);
        if (current)
            terminal_put(area.x - 1, area.y, glyph("▸", ">"), focused ? STYLE_FOCUS : STYLE_TITLE,
                         STYLE_PLAIN);
        draw_row(view, &area, &line, position == cursor ? view->skipped : 0,
                 !current  ? STYLE_PLAIN
                 : focused ? STYLE_CURSOR
                           : STYLE_CURSOR_IDLE);
    }
    line_free(&line);
}

// The cell of a row's line that is shown at a column of one of its parts.
static size_t cell_at(view_t *view, size_t row, size_t part, size_t column) {
    line_t line = {0};
    view_line(view, row, &line);
    size_t margin = line_margin(view, &line), from = 0;
    while (part--)
        from = line_part_end(view, &line, from);
    if (column >= margin && from)
        column += line_cell_of(&line, from) - margin;
    else if (column >= margin && !view->wraps)
        column += view->left;
    line_free(&line);
    return column;
}

void pane_click(const frame_box_t *box, int x, int y, bool twice) {
    view_t *view = box->view;
    int below = y - box->inside.y - (int)heading_height(view);
    if (below < 0)
        return;
    size_t position = view->top, part = (size_t)below + view->skipped;
    for (; position < view_length(view) && part >= parts_at(view, position); position++)
        part -= parts_at(view, position);
    if (position >= view_length(view))
        return;
    size_t row = view_row_at(view, position);
    if (twice && view->kind->enter) {
        view->kind->enter(view, view->cursor);
        return;
    }
    size_t cell = cell_at(view, row, part, (size_t)(x - box->inside.x));
    view_move_to(view, position);
    if (view->kind->clicked)
        view->kind->clicked(view, row, cell);
}

static size_t shifted(size_t position, int rows) {
    return rows < 0 && position < (size_t)-rows ? 0 : position + (size_t)rows;
}

void pane_scroll(const frame_box_t *box, int rows) {
    box->view->top = shifted(box->view->top, rows);
    view_move_to(box->view, shifted(view_position(box->view), rows));
}
