#include "tui/features/diff/desk.h"

#include <ctype.h>
#include <string.h>

enum { MARKS = 3, CLASS_WIDTH = 5, CONTEXT = 12, SCRIPT_HALF = 48 };

desk_t *desk_of(session_t *session) {
    return session_state(session, &diff_feature);
}

const node_pair_t *desk_node(const desk_t *desk) {
    return &desk->comparison.nodes.items[desk->node];
}

static pair_t selected_goal(const desk_t *desk) {
    const node_pair_t *node = desk_node(desk);
    return node->goals.count ? node->goals.items[desk->goal] : (pair_t){.index = {NONE, NONE}};
}

static size_t half_of(const view_t *view) {
    size_t least = MARKS + 3 + 2 * (CLASS_WIDTH + CONTEXT + 4);
    return view->session->scripted ? SCRIPT_HALF
                                   : ((view->width > least ? view->width : least) - MARKS - 3) / 2;
}

// Cuts the left half to size, and begins the right.
static void end_left_half(const view_t *view, line_t *line) {
    size_t width = MARKS + half_of(view);
    if (line_width(line) > width) {
        line->text.count = line->styles.count = line_byte_at(line, width - 1);
        line_add(line, STYLE_DIM, glyph("…", ">"));
    }
    line_pad(line, width);
    line_add(line, STYLE_BORDER, glyph(" │ ", " | "));
}

static bool is_working(const desk_t *desk) {
    return desk->comparison.analyses[OLD]->job || desk->comparison.analyses[NEW]->job;
}

static void build(view_t *view) {
    const desk_t *desk = desk_of(view->session);
    const node_pair_t *node = desk_node(desk);
    line_add(&view->title, STYLE_PLAIN, "Differences");
    if (node->goals.count)
        line_format(&view->title, STYLE_PLAIN, ", with the classes for %s",
                    pair_goal_name(node, selected_goal(desk)));
    if (is_working(desk))
        line_format(&view->title, STYLE_UNKNOWN, " %s", glyph("…", "~"));
    page_format(&view->heading, STYLE_DIM,
                "%*s~ edited  + added  - removed  ! another verdict or class", MARKS, "");
    line_t *line =
        page_format(&view->heading, STYLE_HEADING, "%*s%s", MARKS, "", desk->sides[OLD].label);
    end_left_half(view, line);
    line_add(line, STYLE_HEADING, desk->sides[NEW].label);
    view->count = node->goals.count + node->elements.count;
}

static void add_marks(line_t *line, pair_t pair, bool changed) {
    if (pair.index[OLD] == NONE)
        line_add(line, STYLE_ADDED, "+");
    else if (pair.index[NEW] == NONE)
        line_add(line, STYLE_REMOVED, "-");
    else
        line_add(line, STYLE_CHANGED, pair.edited ? "~" : " ");
    line_add_field(line, STYLE_WARNING, changed ? "!" : "", MARKS - 1);
}

static void draw_goal(view_t *view, size_t row, line_t *line) {
    const desk_t *desk = desk_of(view->session);
    const node_pair_t *node = desk_node(desk);
    pair_t goal = node->goals.items[row];
    add_marks(line, goal, pair_verdicts_differ(node, goal));
    for (unsigned side = OLD; side < SIDES; side++) {
        if (side == NEW)
            end_left_half(view, line);
        if (goal.index[side] == NONE)
            continue;
        line_format(line, row == desk->goal ? STYLE_HEADING : STYLE_STRONG,
                    "%s: ", pair_goal_name(node, goal));
        line_add_side_verdict(line, node, goal, side);
    }
}

// The element's statement on one line, after its call's prefix.
static char *statement_text(const model_t *model, const system_t *system, uint32_t index) {
    const element_t *element = &system->elements.items[index];
    span_t span = element->span;
    char *text =
        xformat("%s%.*s", system->calls.items[element->call].prefix, (int)(span.end - span.start),
                model->sources.items[span.file].text + span.start);
    size_t length = 0;
    for (const char *at = text; *at; at++)
        if (!isspace((unsigned char)*at) || (length && text[length - 1] != ' '))
            text[length++] = isspace((unsigned char)*at) ? ' ' : *at;
    text[length] = '\0';
    return text;
}

// The same with its constants worked out, for where only those differ. Null if it is no one term.
static char *meaning_text(const system_t *system, uint32_t index) {
    const element_t *element = &system->elements.items[index];
    uint32_t variable = system_find_variable(system, element->name);
    term_t term = variable == NONE ? NULL : system->variables.items[variable].definition;
    for (size_t i = 0; !term && i < system->constraints.count; i++)
        if (system->constraints.items[i].element == index)
            term = system->constraints.items[i].term;
    if (!term)
        return NULL;
    char *right = lustre_term_text(system, term);
    char *text = element->kind == ELEMENT_EQUATION    ? xformat("%s = %s;", element->name, right)
                 : element->kind == ELEMENT_ASSERTION ? xformat("assert %s;", right)
                                                      : xformat("%s: %s;", element->name, right);
    free(right);
    return text;
}

static void element_texts(const desk_t *desk, pair_t element, char **texts) {
    const node_pair_t *node = desk_node(desk);
    for (unsigned side = OLD; side < SIDES; side++)
        texts[side] = element.index[side] == NONE
                          ? xstrdup("")
                          : statement_text(desk->comparison.models[side],
                                           node->subjects[side]->system, element.index[side]);
    if (!element.edited || strcmp(texts[OLD], texts[NEW]) != 0)
        return;
    for (unsigned side = OLD; side < SIDES; side++) {
        char *meaning = meaning_text(node->subjects[side]->system, element.index[side]);
        if (meaning) {
            free(texts[side]);
            texts[side] = meaning;
        }
    }
}

// Marks the part that `other` lacks, and leaves out some of what comes before to keep it in sight.
static void add_edited(line_t *line, const char *text, const char *other, style_t style,
                       size_t room) {
    size_t start = 0, end = strlen(text), other_end = strlen(other);
    while (start < end && text[start] == other[start])
        start++;
    while (end > start && other_end > start && text[end - 1] == other[other_end - 1])
        end--, other_end--;
    size_t head = strcspn(text, " "), resume = start > CONTEXT ? start - CONTEXT : 0;
    while (resume > head && text[resume] != ' ')
        resume--;
    if (start + CONTEXT > room && resume > head + 2)
        line_format(line, STYLE_PLAIN, "%.*s %s", (int)head, text, glyph("…", "..."));
    else
        resume = 0;
    size_t base = line->text.count - resume;
    line_add_lustre(line, text + resume);
    if (base + end <= line->text.count)
        line_paint(line, base + start, base + end, style);
}

static void add_class(line_t *line, const desk_t *desk, pair_t element, unsigned side) {
    element_class_t element_class = CLASS_UNDECIDED;
    bool classed = pair_class(desk_node(desk), selected_goal(desk), element, side, &element_class);
    const char *mark = !classed                            ? ""
                       : element_class == CLASS_IRRELEVANT ? glyph("·", ".")
                       : element_class == CLASS_UNDECIDED  ? "?"
                                                           : class_name(element_class);
    line_add_field(line, class_style(element_class), mark, CLASS_WIDTH);
}

static void draw_element(view_t *view, pair_t element, line_t *line) {
    const desk_t *desk = desk_of(view->session);
    add_marks(line, element, pair_class_changed(desk_node(desk), selected_goal(desk), element));
    char *texts[SIDES];
    element_texts(desk, element, texts);
    for (unsigned side = OLD; side < SIDES; side++) {
        if (side == NEW)
            end_left_half(view, line);
        add_class(line, desk, element, side);
        if (element.edited)
            add_edited(line, texts[side], texts[!side], side == OLD ? STYLE_REMOVED : STYLE_ADDED,
                       half_of(view) - CLASS_WIDTH);
        else
            line_add_lustre(line, texts[side]);
    }
    free(texts[OLD]);
    free(texts[NEW]);
}

static void draw(view_t *view, size_t row, line_t *line) {
    const node_pair_t *node = desk_node(desk_of(view->session));
    if (row < node->goals.count)
        draw_goal(view, row, line);
    else
        draw_element(view, node->elements.items[row - node->goals.count], line);
}

void desk_select(session_t *session, size_t node, size_t goal) {
    desk_t *desk = desk_of(session);
    desk->node = node;
    desk->goal = goal;
    for (unsigned side = OLD; side < SIDES; side++) {
        analysis_t *analysis = desk->comparison.analyses[side];
        if (selected_goal(desk).index[side] != NONE)
            analysis_prefer(analysis,
                            (uint32_t)(desk_node(desk)->subjects[side] - analysis->subjects.items),
                            selected_goal(desk).index[side]);
    }
    session_refresh(session);
}

static void enter(view_t *view, size_t row) {
    desk_t *desk = desk_of(view->session);
    const node_pair_t *node = desk_node(desk);
    if (row < node->goals.count) {
        desk_select(view->session, desk->node, row);
        return;
    }
    pair_t element = node->elements.items[row - node->goals.count], goal = selected_goal(desk);
    unsigned side = element.index[NEW] == NONE ? OLD : NEW;
    const side_t *chosen = &desk->sides[side];
    session_t *opened =
        session_open(view->session, (opening_t){chosen->path, .title = chosen->label,
                                                .loading = &chosen->loading});
    // The file may have changed since, so everything goes by name.
    const subject_t *subject =
        analysis_find_subject(opened->analysis, node->subjects[side]->system->name);
    if (!subject)
        return;
    uint32_t index = goal.index[side] == NONE
                         ? NONE
                         : system_find_goal(subject->system, pair_goal_name(node, goal));
    if (index != NONE)
        session_select_goal(opened, (uint32_t)(subject - opened->analysis->subjects.items), index);
    session_select_element(opened,
                           system_find_element(opened->system, pair_element_name(node, element)));
}

const view_class_t diff_view = {"diff",         PANE_MAIN,    .wide = true,
                                .build = build, .draw = draw, .enter = enter};

bool desk_row_differs(const desk_t *desk, size_t row) {
    const node_pair_t *node = desk_node(desk);
    bool goal = row < node->goals.count;
    pair_t pair = goal ? node->goals.items[row] : node->elements.items[row - node->goals.count];
    return pair.edited || pair.index[OLD] == NONE || pair.index[NEW] == NONE ||
           (goal ? pair_verdicts_differ(node, pair)
                 : pair_class_changed(node, selected_goal(desk), pair));
}
