// Opening a comparison in a session, and its commands.
#include <string.h>

#include "tui/features/diff/desk.h"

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
                desk_select(session, i, j);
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
    if (direction > 0 ? desk->goal + 1 < desk_node(desk)->goals.count : desk->goal > 0) {
        desk_select(session, node, desk->goal + (size_t)direction);
    } else {
        node = (node + (direction > 0 ? 1 : nodes - 1)) % nodes;
        size_t goals = desk->comparison.nodes.items[node].goals.count;
        desk_select(session, node, direction < 0 && goals ? goals - 1 : 0);
    }
    view_focus(session, &diff_view);
    return true;
}

static bool next_difference(session_t *session) {
    view_t *view = view_find(session, &diff_view);
    if (!view)
        return session_fail(session, "no two models are being compared");
    view_update(view);
    for (size_t i = 1; i <= view->count; i++) {
        if (desk_row_differs(desk_of(session), (view->cursor + i) % view->count)) {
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
