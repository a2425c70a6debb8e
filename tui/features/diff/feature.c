// Two models side by side: a row for each property, then one for each element with its classes.
#include <ctype.h>
#include <string.h>

#include "tui/features/diff/comparison.h"

enum { MARKS = 3, CLASS_WIDTH = 5, CONTEXT = 12, SCRIPT_HALF = 48 };

extern const feature_t diff_feature;

typedef struct {
    comparison_t comparison;
    side_t sides[SIDES];
    size_t node, goal; // selected: an index into the nodes, and one into that node's goals
    uint64_t news;
} desk_t;

static desk_t *desk_of(session_t *session) {
    return session_state(session, &diff_feature);
}

static const node_pair_t *node_of(const desk_t *desk) {
    return &desk->comparison.nodes.items[desk->node];
}

static pair_t selected_goal(const desk_t *desk) {
    const node_pair_t *node = node_of(desk);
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
    const node_pair_t *node = node_of(desk);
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
    const node_pair_t *node = node_of(desk);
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

// The same with its constants worked out, for where only those differ.
static char *meaning_text(const system_t *system, uint32_t element) {
    uint32_t variable = system_find_variable(system, system->elements.items[element].name);
    term_t term = variable == NONE ? NULL : system->variables.items[variable].definition;
    for (size_t i = 0; !term && i < system->constraints.count; i++)
        if (system->constraints.items[i].element == element)
            term = system->constraints.items[i].term;
    char *right = term ? lustre_term_text(system, term) : xstrdup("...");
    char *text = xformat("%s = %s;", system->elements.items[element].name, right);
    free(right);
    return text;
}

static void element_texts(const desk_t *desk, pair_t element, char **texts) {
    const node_pair_t *node = node_of(desk);
    for (unsigned side = OLD; side < SIDES; side++)
        texts[side] = element.index[side] == NONE
                          ? xstrdup("")
                          : statement_text(desk->comparison.models[side],
                                           node->subjects[side]->system, element.index[side]);
    if (!element.edited || strcmp(texts[OLD], texts[NEW]) != 0)
        return;
    for (unsigned side = OLD; side < SIDES; side++) {
        free(texts[side]);
        texts[side] = meaning_text(node->subjects[side]->system, element.index[side]);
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
    bool classed = pair_class(node_of(desk), selected_goal(desk), element, side, &element_class);
    const char *mark = !classed                            ? ""
                       : element_class == CLASS_IRRELEVANT ? glyph("·", ".")
                       : element_class == CLASS_UNDECIDED  ? "?"
                                                           : class_name(element_class);
    line_add_field(line, class_style(element_class), mark, CLASS_WIDTH);
}

static void draw_element(view_t *view, pair_t element, line_t *line) {
    const desk_t *desk = desk_of(view->session);
    add_marks(line, element, pair_class_changed(node_of(desk), selected_goal(desk), element));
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
    const node_pair_t *node = node_of(desk_of(view->session));
    if (row < node->goals.count)
        draw_goal(view, row, line);
    else
        draw_element(view, node->elements.items[row - node->goals.count], line);
}

static void select_goal(session_t *session, size_t node, size_t goal) {
    desk_t *desk = desk_of(session);
    desk->node = node;
    desk->goal = goal;
    for (unsigned side = OLD; side < SIDES; side++) {
        analysis_t *analysis = desk->comparison.analyses[side];
        if (selected_goal(desk).index[side] != NONE)
            analysis_prefer(analysis,
                            (uint32_t)(node_of(desk)->subjects[side] - analysis->subjects.items),
                            selected_goal(desk).index[side]);
    }
    session_refresh(session);
}

static void enter(view_t *view, size_t row) {
    desk_t *desk = desk_of(view->session);
    const node_pair_t *node = node_of(desk);
    if (row < node->goals.count) {
        select_goal(view->session, desk->node, row);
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

static const view_class_t diff_view = {"diff",         PANE_MAIN,    .wide = true,
                                       .build = build, .draw = draw, .enter = enter};

// ---- Opening and closing

static model_t *load_side(session_t *session, const side_t *side) {
    model_t *model = model_load(side->path, &side->loading);
    if (!model_failed(model))
        return model;
    size_t first = 0;
    while (model->diagnostics.items[first].severity != SEVERITY_ERROR)
        first++;
    session_fail(session, "%s: %s", side->label, model->diagnostics.items[first].message);
    model_free(model);
    return NULL;
}

static void select_named(session_t *session, const char *property) {
    const comparison_t *comparison = &desk_of(session)->comparison;
    for (size_t i = comparison->nodes.count; property && i-- > 0;) {
        const node_pair_t *node = &comparison->nodes.items[i];
        for (size_t j = 0; j < node->goals.count; j++)
            if (strcmp(pair_goal_name(node, node->goals.items[j]), property) == 0)
                select_goal(session, i, j);
    }
}

bool comparison_open(session_t *session, side_t older, side_t newer, const char *property) {
    model_t *before = load_side(session, &older),
            *after = before ? load_side(session, &newer) : NULL;
    if (!after) {
        if (before)
            model_free(before);
        return false;
    }
    char *title = xformat("%s %s %s", older.label, glyph("→", "->"), newer.label);
    session_t *opened = session_open(session, (opening_t){.title = title});
    free(title);
    desk_t *desk = desk_of(opened);
    *desk = (desk_t){comparison_new(before, after, session->options), .sides = {older, newer}};
    select_named(opened, property);
    double seconds = option_number(session->options, "timeout", 0);
    for (unsigned side = OLD; side < SIDES; side++) {
        desk->sides[side].path = desk->comparison.models[side]->sources.items[0].path;
        desk->sides[side].label = xstrdup(desk->sides[side].label);
        desk->comparison.analyses[side]->interactive = true;
        analysis_start(desk->comparison.analyses[side],
                       seconds > 0 ? clock_seconds() + seconds : 0);
    }
    view_focus(opened, &diff_view);
    return true;
}

static void close_desk(session_t *session) {
    desk_t *desk = desk_of(session);
    comparison_free(&desk->comparison);
    free((char *)desk->sides[OLD].label);
    free((char *)desk->sides[NEW].label);
}

static void tick(session_t *session) {
    desk_t *desk = desk_of(session);
    analysis_t *const *analyses = desk->comparison.analyses;
    if (analyses[OLD] && desk->news != analyses[OLD]->news + analyses[NEW]->news) {
        desk->news = analyses[OLD]->news + analyses[NEW]->news;
        session_refresh(session);
    }
}

// ---- Commands

static bool run_diff(session_t *session, const char *argument) {
    side_t other = {argument, argument, session->loading};
    side_t own = {session->path, session->title, session->loading};
    if (session->text)
        return session_fail(session, "this model is no file");
    return comparison_open(
        session, other, own,
        session->goal == NONE ? NULL : session->system->goals.items[session->goal].name);
}

static bool step(session_t *session, int direction) {
    const desk_t *desk = desk_of(session);
    size_t nodes = desk->comparison.nodes.count, node = desk->node;
    if (!nodes)
        return session_fail(session, "no two models are being compared");
    if (direction > 0 ? desk->goal + 1 < node_of(desk)->goals.count : desk->goal > 0) {
        select_goal(session, node, desk->goal + (size_t)direction);
    } else {
        node = (node + (direction > 0 ? 1 : nodes - 1)) % nodes;
        size_t goals = desk->comparison.nodes.items[node].goals.count;
        select_goal(session, node, direction < 0 && goals ? goals - 1 : 0);
    }
    view_focus(session, &diff_view);
    return true;
}

static bool differs(const desk_t *desk, size_t row) {
    const node_pair_t *node = node_of(desk);
    bool goal = row < node->goals.count;
    pair_t pair = goal ? node->goals.items[row] : node->elements.items[row - node->goals.count];
    return pair.edited || pair.index[OLD] == NONE || pair.index[NEW] == NONE ||
           (goal ? pair_verdicts_differ(node, pair)
                 : pair_class_changed(node, selected_goal(desk), pair));
}

static bool next_difference(session_t *session) {
    view_t *view = view_find(session, &diff_view);
    if (!view)
        return session_fail(session, "no two models are being compared");
    view_update(view);
    for (size_t i = 1; i <= view->count; i++) {
        if (differs(desk_of(session), (view->cursor + i) % view->count)) {
            view_select(view, (view->cursor + i) % view->count);
            return true;
        }
    }
    return session_fail(session, "there is no difference");
}

SIMPLE_COMMAND(run_next, step(session, 1))
SIMPLE_COMMAND(run_previous, step(session, -1))
SIMPLE_COMMAND(run_difference, next_difference(session))

static const command_t commands[] = {
    {"diff", "FILE", NULL, "Show an older version beside this model", .run = run_diff},
    {"next-difference", NULL, "d", "Go to the next row that differs", run_difference, "diff",
     .hint = "difference", .modelless = true},
    {"diff-next-property", NULL, "]", "Compare the classes for the next property", run_next, "diff",
     .hint = "property", .modelless = true},
    {"diff-previous-property", NULL, "[", "Compare the classes for the previous property",
     run_previous, "diff", .modelless = true},
    {0},
};

static const subcommand_t subcommands[] = {
    {"diff", "OLD NEW", "Show how an edit changed verdicts and classes", .run = comparison_report},
    {0},
};

static const view_class_t *const views[] = {&diff_view, NULL};

const feature_t diff_feature = {
    "Two models side by side",    subcommands,  .commands = commands, .views = views,
    .state_size = sizeof(desk_t), .tick = tick, .close = close_desk};
