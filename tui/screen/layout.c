#include "tui/screen/layout.h"

enum { SIDE_LEAST = 30, SIDE_MOST = 64, PANE_LEAST = 10 };
// Inside a narrower window, the source cannot spare the columns for panes at its side.
enum { WIDTH_FOR_SIDE = 94, DETAIL_LINES = 4 };

static int clamp(int value, int least, int most) {
    value = value < least ? least : value;
    return value > most ? most : value;
}

size_t line_margin(const view_t *view, const line_t *line) {
    return line->gutter <= view->width * 2 / 3 ? line->gutter : 0;
}

size_t line_part_end(const view_t *view, const line_t *line, size_t from) {
    if (!view->wraps)
        return line->text.count;
    return line_break(line, from, view->width - (from ? line_margin(view, line) : 0));
}

size_t line_parts(const view_t *view, const line_t *line) {
    size_t parts = 0;
    for (size_t from = 0; from < line->text.count; parts++)
        from = line_part_end(view, line, from);
    return parts ? parts : 1;
}

// Builds the view for a width and the most height that it could get.
static void prepare(view_t *view, int width, int height) {
    view->stale |= view->width != (size_t)width;
    view->width = (size_t)width;
    view->height = (size_t)height;
    view_update(view);
}

// The lines that its rows need, up to `most`.
static int wanted_height(view_t *view, int width, int most) {
    prepare(view, width, most);
    size_t lines = view->heading.count;
    line_t line = {0};
    for (size_t i = 0; i < view_length(view) && lines < (size_t)most; i++) {
        if (view->wraps)
            view_line(view, view_row_at(view, i), &line);
        lines += line_parts(view, &line);
    }
    line_free(&line);
    return clamp((int)lines, 1, most);
}

// Cuts `height` lines and a border off the top of an area.
static rectangle_t take_top(rectangle_t *area, int height) {
    rectangle_t taken = {area->x, area->y, area->width, height};
    area->y += height + 1;
    area->height -= height + 1;
    return taken;
}

// Two panes, one over the other; either may be missing.
static void stack(frame_box_t *upper, frame_box_t *lower, rectangle_t area, int upper_height) {
    upper->inside = upper->view && lower->view ? take_top(&area, upper_height) : area;
    lower->inside = area;
}

// Cuts `width` cells and a border off the left of an area.
static rectangle_t take_left(rectangle_t *area, int width) {
    rectangle_t taken = {area->x, area->y, width, area->height};
    area->x += width + 1;
    area->width -= width + 1;
    return taken;
}

// Of the properties, where they share the area's width with another pane.
static int side_width(rectangle_t area, int extra) {
    int least = area.width / 2 < SIDE_LEAST ? area.width / 2 : SIDE_LEAST;
    return clamp(clamp(area.width * 3 / 8, least, SIDE_MOST) + extra, PANE_LEAST,
                 area.width - 1 - PANE_LEAST);
}

// The properties over the details.
static void lay_column(frame_box_t *panes, rectangle_t area) {
    // The upper one decides, so that nothing jumps as the selection's details change.
    int most = clamp(area.height * 2 / 5, 1, area.height - 2);
    view_t *upper = panes[PANE_DETAIL].view ? panes[PANE_SIDE].view : NULL;
    stack(&panes[PANE_SIDE], &panes[PANE_DETAIL], area,
          upper ? wanted_height(upper, area.width, most) : 0);
}

// The properties beside the details, along the foot of the area, which it shortens.
static void lay_band(frame_box_t *panes, rectangle_t *area, const session_t *session) {
    frame_box_t *side = &panes[PANE_SIDE], *detail = &panes[PANE_DETAIL];
    rectangle_t rest = *area;
    side->inside =
        side->view && detail->view ? take_left(&rest, side_width(rest, session->side_width)) : rest;
    detail->inside = rest;
    int most = clamp(area->height * 2 / 5, 1, area->height - 2), height = 1;
    if (side->view)
        height = wanted_height(side->view, side->inside.width,
                               side->view == session_view(session) ? most : (most + 1) / 2);
    if (detail->view)
        height = clamp(wanted_height(detail->view, rest.width, most),
                       height > DETAIL_LINES ? height : DETAIL_LINES, most);
    area->height -= height + 1;
    side->inside.y = detail->inside.y = area->y + area->height + 1;
    side->inside.height = detail->inside.height = height;
}

static void lay_upper_panes(frame_box_t *panes, rectangle_t area, const session_t *session) {
    bool left = panes[PANE_MAIN].view || panes[PANE_SPLIT].view;
    bool right = panes[PANE_SIDE].view || panes[PANE_DETAIL].view;
    // With details and a pane at the bottom, or with few lines, there is no height for a band.
    bool crowded = (panes[PANE_DETAIL].view && panes[PANE_BOTTOM].view) || area.height < 6;
    if (left && right && area.width < WIDTH_FOR_SIDE && !crowded) {
        lay_band(panes, &area, session);
    } else if (left && right) {
        rectangle_t side = area;
        area = take_left(&side, area.width - 1 - side_width(area, session->side_width));
        lay_column(panes, side);
    } else {
        lay_column(panes, area);
    }
    stack(&panes[PANE_MAIN], &panes[PANE_SPLIT], area, area.height / 2);
}

static void lay_bottom(layout_t *layout, rectangle_t *area) {
    frame_box_t *bottom = &layout->panes[PANE_BOTTOM];
    bool alone = true;
    for (pane_t pane = PANE_MAIN; pane < PANE_BOTTOM; pane++)
        alone &= !layout->panes[pane].view;
    bottom->inside = *area;
    if (!bottom->view || alone)
        return;
    int most = clamp(area->height * 9 / 20, 1, area->height - 4);
    int height = wanted_height(bottom->view, area->width, most);
    *area = take_top(&bottom->inside, area->height - height - 1);
}

layout_t layout_of(session_t *session, rectangle_t area) {
    layout_t layout = {0};
    const view_t *focused = session_view(session);
    for (pane_t pane = 0; pane < PANE_BANNER; pane++) {
        view_t *view = view_on_top(session, pane);
        if (view_visible(view) && (!session->zoomed || view == focused))
            layout.panes[pane].view = view;
    }
    area = (rectangle_t){area.x + 1, area.y + 1, area.width - 2, area.height - 2};
    view_t *banner = view_on_top(session_root(session), PANE_BANNER);
    if (banner)
        layout.panes[PANE_BANNER] = (frame_box_t){
            banner, take_top(&area, wanted_height(banner, area.width, area.height / 3))};
    lay_bottom(&layout, &area);
    lay_upper_panes(layout.panes, area, session);
    for (pane_t pane = 0; pane < PANE_COUNT; pane++) {
        const frame_box_t *box = &layout.panes[pane];
        if (box->view)
            prepare(box->view, box->inside.width, box->inside.height);
    }
    return layout;
}
