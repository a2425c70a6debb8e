#include "tui/features/set/matrix.h"

#include <string.h>

#include "tui/features/set/summary.h"

// A cell is its brackets, a mark, a space and a word.
enum { WORD_WIDTH = 7, CELL_WIDTH = WORD_WIDTH + 4, WIDEST_CELL = 22, MARGIN = 2 };

static const char *seed;

const char *matrix_seed(void) {
    return seed;
}

static matrix_t *matrix_of(const view_t *view) {
    return session_state(view->session, &set_feature);
}

// What the names of all members begin with, as far as the last slash.
static size_t shared_folder(const set_t *set) {
    const char *first = member_name(set, set->members.items);
    size_t length = strlen(first);
    for (size_t i = 0; i < set->members.count && length; i++) {
        const char *name = member_name(set, &set->members.items[i]);
        while (length && (first[length - 1] != '/' || strncmp(first, name, length) != 0))
            length--;
    }
    return set->members.items->override_count ? 0 : length;
}

static size_t name_room(const view_t *view) {
    size_t width = matrix_of(view)->name_width, most = view->width / 2;
    return view->session->scripted || width < most ? width : most;
}

static size_t column_width(const set_t *set, uint32_t column) {
    char *name = column_name(set, column);
    size_t width = text_width(name) + 2;
    free(name);
    return width < CELL_WIDTH ? CELL_WIDTH : width > WIDEST_CELL ? WIDEST_CELL : width;
}

// One past the last column that fits.
static uint32_t end_column(const view_t *view) {
    const matrix_t *matrix = matrix_of(view);
    size_t used = MARGIN + name_room(view) + 1;
    uint32_t end = matrix->first_column;
    while (end < matrix->set.columns.count &&
           ((used += column_width(&matrix->set, end)) <= view->width ||
            end == matrix->first_column || view->session->scripted))
        end++;
    return end;
}

static void describe_cell(line_t *line, const matrix_t *matrix, const member_t *member) {
    const cell_t *cell = member_cell(member, matrix->column);
    if (cell) {
        char *name = column_name(&matrix->set, matrix->column);
        line_format(line, STYLE_STRONG, "%s: ", name);
        free(name);
        line_add_answer(line, &matrix->set, cell);
    } else if (member->state == MEMBER_DONE && !member->trouble) {
        line_add(line, STYLE_DIM, "This model has no such property");
    } else if (!member->trouble) {
        line_add(line, STYLE_DIM, "Not checked yet");
    }
    if (member->trouble && member->state != MEMBER_WORKING && member->state != MEMBER_WAITING)
        line_format(line, STYLE_WARNING, cell ? " (%s)" : "%s", member->trouble);
}

static void measure_names(matrix_t *matrix) {
    matrix->skipped = shared_folder(&matrix->set);
    for (size_t i = 0; i < matrix->set.members.count; i++) {
        size_t width =
            text_width(member_name(&matrix->set, &matrix->set.members.items[i]) + matrix->skipped);
        matrix->name_width = width > matrix->name_width ? width : matrix->name_width;
    }
}

static void build(view_t *view) {
    matrix_t *matrix = matrix_of(view);
    const set_t *set = &matrix->set;
    line_add_set_tally(&view->title, set);
    view->count = set->members.count;
    if (!view->count)
        return;
    if (!matrix->name_width)
        measure_names(matrix);
    if (matrix->first_column > matrix->column)
        matrix->first_column = matrix->column;
    while (matrix->column >= end_column(view) && matrix->first_column < matrix->column)
        matrix->first_column++;

    describe_cell(page_format(&view->heading, STYLE_PLAIN, "%*s", MARGIN, ""), matrix,
                  &set->members.items[view->cursor]);
    line_t *line = page_add(&view->heading, NONE);
    uint32_t end = end_column(view);
    if (end - matrix->first_column < set->columns.count)
        line_format(line, STYLE_DIM, "%*s%u/%zu", MARGIN, "", matrix->column + 1,
                    set->columns.count);
    line_pad(line, MARGIN + name_room(view) + 1);
    for (uint32_t column = matrix->first_column; column < end; column++) {
        char *name = column_name(set, column);
        line_add(line, STYLE_PLAIN, " ");
        line_add_field(line, column == matrix->column ? STYLE_HEADING : STYLE_STRONG, name,
                       column_width(set, column) - 2);
        line_add(line, STYLE_PLAIN, " ");
        free(name);
    }
}

static void draw_cell(line_t *line, const set_t *set, const member_t *member, uint32_t column) {
    static const char *const words[REUSE_COUNT] = {"afresh", "slice",   "cache",  "proof", "trace",
                                                   "lemmas", "shifted", "frames", "range"};
    const cell_t *cell = member_cell(member, column);
    const goal_t *goal = &set->columns.items[column].goal;
    if (cell && cell->verdict != VERDICT_UNKNOWN) {
        line_add(line, verdict_style(goal, cell->verdict), verdict_glyph(goal, cell->verdict));
        line_format(line, cell->reuse == REUSE_NONE ? STYLE_PLAIN : STYLE_DIM, " %s",
                    words[cell->reuse]);
    } else if (member->state == MEMBER_WORKING) {
        line_format(line, STYLE_UNKNOWN, "%s working", glyph("…", "~"));
    } else if (member->state == MEMBER_WAITING) {
        line_format(line, STYLE_DIM, "%s%s", glyph("·", "."), cell ? " later" : "");
    } else if (member->state == MEMBER_BROKEN) {
        line_add(line, STYLE_ERROR, "! error");
    } else {
        line_add(line, cell || member->trouble ? STYLE_UNKNOWN : STYLE_DIM,
                 cell || member->trouble ? "? unknown" : "-");
    }
}

// A long name loses its start, as the members of a set mostly differ at the end.
static void draw_name(line_t *line, const char *name, size_t room) {
    size_t width = text_width(name);
    if (width > room && room > 0) {
        line_add(line, STYLE_DIM, glyph("…", "<"));
        for (room--; width > room;) {
            uint32_t character;
            size_t cells;
            name += text_next(name, strlen(name), &character, &cells);
            width -= cells;
        }
    }
    line_add_field(line, STYLE_PLAIN, name, room);
}

static void draw(view_t *view, size_t row, line_t *line) {
    const matrix_t *matrix = matrix_of(view);
    const set_t *set = &matrix->set;
    const member_t *member = &set->members.items[row];
    line_add_field(line, STYLE_KEY, member == matrix->marked ? "*" : "", MARGIN);
    draw_name(line, member_name(set, member) + matrix->skipped, name_room(view));
    line_add(line, STYLE_PLAIN, " ");
    if (!set->columns.count && member->trouble)
        line_format(line, STYLE_WARNING, " %s", member->trouble);
    for (uint32_t column = matrix->first_column, end = end_column(view); column < end; column++) {
        bool chosen = row == view->cursor && column == matrix->column;
        size_t start = line_width(line);
        line_add(line, STYLE_KEY, chosen ? "[" : " ");
        draw_cell(line, set, member, column);
        line_pad(line, start + CELL_WIDTH - 1);
        line_add(line, STYLE_KEY, chosen ? "]" : " ");
        line_pad(line, start + column_width(set, column));
    }
}

static bool sideways(view_t *view, int direction) {
    matrix_t *matrix = matrix_of(view);
    if (direction < 0 ? matrix->column > 0 : matrix->column + 1 < matrix->set.columns.count)
        matrix->column += (uint32_t)direction;
    return true;
}

static void moved(view_t *view, size_t row) {
    (void)row;
    session_refresh(view->session);
}

static void clicked(view_t *view, size_t row, size_t cell) {
    (void)row;
    matrix_t *matrix = matrix_of(view);
    size_t start = MARGIN + name_room(view) + 1;
    for (uint32_t column = matrix->first_column, end = end_column(view);
         column < end && start <= cell; start += column_width(&matrix->set, column++))
        matrix->column = column;
    session_refresh(view->session);
}

static void select_column(session_t *session, const column_t *column) {
    const subject_t *subject = analysis_find_subject(session->analysis, column->node);
    subject = subject ? subject : session->subject;
    uint32_t goal = system_find_goal(subject->system, column->goal.name);
    if (goal != NONE)
        session_select_goal(session, (uint32_t)(subject - session->analysis->subjects.items), goal);
}

static void enter(view_t *view, size_t row) {
    const matrix_t *matrix = matrix_of(view);
    const member_t *member = &matrix->set.members.items[row];
    load_options_t loading = member_loading(member, view->session->options);
    seed = member->store;
    session_t *opened = session_open(
        view->session, (opening_t){member->path, .title = member->label, .loading = &loading});
    seed = NULL;
    if (opened->analysis && matrix->column < matrix->set.columns.count)
        select_column(opened, &matrix->set.columns.items[matrix->column]);
}

const view_class_t set_matrix_view = {"variants",     PANE_MAIN,          .wide = true,
                                      .build = build, .draw = draw,       .moved = moved,
                                      .enter = enter, .clicked = clicked, .sideways = sideways};

static void build_cores(view_t *view) {
    const matrix_t *matrix = matrix_of(view);
    line_add(&view->title, STYLE_PLAIN, "Cores across the set");
    if (matrix->runner.member)
        line_format(&view->title, STYLE_UNKNOWN, ", %zu of %zu models so far", matrix->runner.done,
                    matrix->set.members.count);
    if (!view_renew_rows(view, matrix->news))
        return;
    summarise_cores(&matrix->set, &view->rows);
    if (!view->rows.count && !matrix->runner.member)
        page_format(&view->rows, STYLE_DIM, "No property is proved in any model");
}

const view_class_t set_cores_view = {"set-cores",        PANE_MAIN,    .wraps = true,
                                     .keeps_rows = true, .wide = true, .build = build_cores};
