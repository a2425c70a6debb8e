// The minimal cut sets, each of which leads to its counterexample.
#include "tui/features/cores/choice.h"
#include "tui/features/why/failure.h"
#include "tui/features/why/views.h"

static const bitset_t *cut_set_at(const view_t *view, size_t row) {
    return session_explanation(view->session)->cut_sets.items[row];
}

static void build(view_t *view) {
    const session_t *session = view->session;
    const explanation_t *explanation = session_explanation(session);
    if (!explanation) {
        line_add(&view->title, STYLE_TITLE, "Cut sets");
        page_format(&view->heading, STYLE_DIM, "Only a valid property has cut sets.");
        return;
    }
    const char *goal = session->system->goals.items[session->goal].name;
    view->count = explanation->cut_sets.count;
    line_add_count(&view->title, STYLE_TITLE, view->count, "minimal cut set");
    line_format(&view->title, STYLE_TITLE, " of %s%s", goal,
                explanation->complete ? "" : " so far");
    if (view->count)
        page_format(&view->heading, STYLE_DIM, "Cut all of one row and %s fails%s", goal,
                    session->scripted ? "." : ": Enter shows how.");
}

static void draw(view_t *view, size_t row, line_t *line) {
    const bitset_t *cut_set = cut_set_at(view, row);
    line_format(line, STYLE_STRONG, "%5zu  ", row + 1);
    line->gutter = line_width(line);
    line_add_elements(line, bitset_count(cut_set) == 1 ? STYLE_MUST : STYLE_MAY,
                      view->session->system, cut_set);
}

static void moved(view_t *view, size_t row) {
    session_select_element(view->session, bitset_next(cut_set_at(view, row), 0));
}

static void enter(view_t *view, size_t row) {
    failure_open(view->session, cut_set_at(view, row));
}

const view_class_t cut_sets_view = {.name = "cut-sets",
                                    .pane = PANE_BOTTOM,
                                    .wraps = true,
                                    .build = build,
                                    .draw = draw,
                                    .moved = moved,
                                    .enter = enter};
