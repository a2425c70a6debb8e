// A small graph, drawn like the jumps of a disassembly. Each state has a row, and under it one for
// each edge. All edges into a state join one line in the margin, which ends in an arrow there.
#include "tui/features/abstract/survey.h"

enum { DRAWN_STATES = 24, DRAWN_EDGES = 120, ROOMY_LANES = 8 };

// The line that leads to one state.
typedef struct {
    size_t top, bottom; // rows; equal if there is no line
    size_t lane;        // from the text outwards
} course_t;

typedef struct {
    const graph_t *graph;
    course_t courses[DRAWN_STATES];
    size_t lanes;
} drawing_t;

bool graph_is_small(const graph_t *graph) {
    return graph->states.count <= DRAWN_STATES && graph_edge_count(graph) <= DRAWN_EDGES;
}

static void find_courses(drawing_t *drawing) {
    const graph_t *graph = drawing->graph;
    size_t row = 0;
    for (size_t state = 0; state < graph->states.count; state++) {
        drawing->courses[state] = (course_t){row, row, NONE};
        row += 1 + graph->states.items[state].successors.count;
    }
    row = 0;
    for (size_t state = 0; state < graph->states.count; state++, row++) {
        const index_list_t *successors = &graph->states.items[state].successors;
        for (size_t i = 0; i < successors->count; i++) {
            course_t *course = &drawing->courses[successors->items[i]];
            row++;
            course->top = row < course->top ? row : course->top;
            course->bottom = row > course->bottom ? row : course->bottom;
        }
    }
}

static bool lane_is_taken(const drawing_t *drawing, size_t lane, size_t top, size_t bottom) {
    for (size_t i = 0; i < drawing->graph->states.count; i++) {
        const course_t *course = &drawing->courses[i];
        if (course->lane == lane && course->top <= bottom && course->bottom >= top)
            return true;
    }
    return false;
}

// Short lines go nearest to the text, so that few cross.
static void assign_lanes(drawing_t *drawing) {
    for (;;) {
        course_t *shortest = NULL;
        for (size_t i = 0; i < drawing->graph->states.count; i++) {
            course_t *course = &drawing->courses[i];
            if (course->lane == NONE && course->bottom > course->top &&
                (!shortest || course->bottom - course->top < shortest->bottom - shortest->top))
                shortest = course;
        }
        if (!shortest)
            return;
        size_t lane = 0;
        while (lane_is_taken(drawing, lane, shortest->top, shortest->bottom))
            lane++;
        shortest->lane = lane;
        drawing->lanes = lane >= drawing->lanes ? lane + 1 : drawing->lanes;
    }
}

// The margin of a row from which a line runs to the course of `target`. Returns whether it has one.
static bool add_margin(const drawing_t *drawing, size_t row, uint32_t target, line_t *line) {
    const course_t *own = &drawing->courses[target];
    bool joined = false;
    for (size_t lane = drawing->lanes; lane-- > 0;) {
        const char *cell = joined                                   ? glyph("─", "-")
                           : lane_is_taken(drawing, lane, row, row) ? glyph("│", "|")
                                                                    : " ";
        if (lane == own->lane) {
            cell = row == own->top      ? glyph("┌", ".")
                   : row == own->bottom ? glyph("└", "'")
                                        : glyph("├", "+");
            joined = true;
        }
        line_add(line, STYLE_EDGE, cell);
        if (drawing->lanes <= ROOMY_LANES)
            line_add(line, STYLE_EDGE, joined ? glyph("─", "-") : " ");
    }
    return joined;
}

void survey_draw(const survey_t *survey, page_t *page) {
    drawing_t drawing = {.graph = survey_graph(survey)};
    find_courses(&drawing);
    assign_lanes(&drawing);
    size_t row = 0;
    for (uint32_t state = 0; state < drawing.graph->states.count; state++) {
        line_t *line = page_add(page, state);
        bool entered = add_margin(&drawing, row++, state, line);
        line_add(line, STYLE_EDGE, entered ? glyph("▶", ">") : " ");
        survey_add_state(survey, state, line);

        const index_list_t *successors = &drawing.graph->states.items[state].successors;
        for (size_t i = 0; i < successors->count; i++) {
            line = page_add(page, successors->items[i]);
            add_margin(&drawing, row++, successors->items[i], line);
            line_format(line, STYLE_EDGE, "%s to %u", glyph("───", "---"), successors->items[i]);
            line->gutter = line_width(line) + 1;
            survey_add_condition(survey, state, successors->items[i], line);
        }
    }
}
