// The tree of calls, with what the selected property needs of each, and choosing among calls.
#include <string.h>

#include "tui/feature.h"
#include "tui/session/reader.h"

enum { NAME_LEAST = 8, SUMMARY_LEAST = sizeof "irrelevant" - 1 };

extern const feature_t calls_feature;

typedef struct {
    uint32_t first_child, next_sibling; // or NONE
    uint32_t row;
    size_t classes[CLASS_IRRELEVANT + 1]; // of its own elements and those of its callees
} branch_t;

typedef struct {
    branch_t *branches; // by call; null until they are needed
    index_list_t order; // by row: each call before its callees
    size_t widest;      // label
} tree_t;

static void forget_tree(session_t *session) {
    tree_t *tree = session_state(session, &calls_feature);
    free(tree->branches);
    vec_free(&tree->order);
    *tree = (tree_t){0};
}

static void add_branches(line_t *line, const system_t *system, const tree_t *tree, uint32_t call,
                         bool own) {
    uint32_t parent = system->calls.items[call].parent;
    if (parent == NONE)
        return;
    add_branches(line, system, tree, parent, false);
    bool last = tree->branches[call].next_sibling == NONE;
    line_add(line, STYLE_BORDER,
             own    ? last ? glyph("└ ", "` ") : glyph("├ ", "+ ")
             : last ? "  "
                    : glyph("│ ", "| "));
}

// "b~2" for the prefix "a~0.b~2.". The caller frees it.
static char *own_name(const system_t *system, const call_t *call) {
    if (call->parent == NONE)
        return xstrdup(call->node);
    size_t outer = strlen(system->calls.items[call->parent].prefix);
    const char *own = call->prefix + (outer < strlen(call->prefix) ? outer : 0);
    return *own ? xformat("%.*s", (int)strlen(own) - 1, own) : xstrdup(call->node);
}

// Fills `width` cells, or more in a deep tree; with 0, as many as it needs.
static void add_label(line_t *line, const system_t *system, const tree_t *tree, uint32_t call,
                      size_t width) {
    add_branches(line, system, tree, call, true);
    char *name = own_name(system, &system->calls.items[call]);
    size_t room = width > line_width(line) ? width - line_width(line) : 0;
    size_t least = !width || text_width(name) < NAME_LEAST ? text_width(name) : NAME_LEAST;
    line_add_name(line, STYLE_PLAIN, name, room > least ? room : least);
    free(name);
}

static tree_t *tree_of(session_t *session) {
    tree_t *tree = session_state(session, &calls_feature);
    const system_t *system = session->system;
    if (tree->branches)
        return tree;
    branch_t *branches = tree->branches = xcalloc(system->calls.count, sizeof *branches);
    for (size_t call = 0; call < system->calls.count; call++)
        branches[call].first_child = branches[call].next_sibling = NONE;
    for (uint32_t call = (uint32_t)system->calls.count; call-- > 1;) {
        branch_t *parent = &branches[system->calls.items[call].parent];
        branches[call].next_sibling = parent->first_child;
        parent->first_child = call;
    }
    index_list_t waiting = {0};
    line_t label = {0};
    for (vec_push(&waiting, 0); waiting.count;) {
        uint32_t call = vec_pop(&waiting);
        branches[call].row = (uint32_t)tree->order.count;
        vec_push(&tree->order, call);
        if (branches[call].next_sibling != NONE)
            vec_push(&waiting, branches[call].next_sibling);
        if (branches[call].first_child != NONE)
            vec_push(&waiting, branches[call].first_child);
        line_clear(&label);
        add_label(&label, system, tree, call, 0);
        tree->widest = line_width(&label) > tree->widest ? line_width(&label) : tree->widest;
    }
    line_free(&label);
    vec_free(&waiting);
    return tree;
}

static void count_classes(const session_t *session, tree_t *tree) {
    const system_t *system = session->system;
    const outcome_t *outcome = session_outcome(session);
    for (size_t call = 0; call < system->calls.count; call++)
        memset(tree->branches[call].classes, 0, sizeof tree->branches->classes);
    BITSET_EACH (element, session->subject->elements)
        tree->branches[system->elements.items[element].call]
            .classes[outcome ? outcome_class(outcome, element) : CLASS_UNDECIDED]++;
    for (size_t row = tree->order.count; row-- > 1;) {
        uint32_t call = tree->order.items[row];
        for (size_t i = 0; i < COUNT(tree->branches->classes); i++)
            tree->branches[system->calls.items[call].parent].classes[i] +=
                tree->branches[call].classes[i];
    }
}

static void add_summary(line_t *line, const session_t *session, const size_t classes[]) {
    const outcome_t *outcome = session_outcome(session);
    size_t all = classes[0] + classes[1] + classes[2] + classes[3];
    if (!all)
        return;
    if (!outcome || !outcome->explanation.must)
        line_add_count(line, STYLE_DIM, all, "element");
    else if (classes[CLASS_IRRELEVANT] == all)
        line_add(line, STYLE_IRRELEVANT, "irrelevant");
    else
        line_add_classes(line, classes);
}

static void build(view_t *view) {
    session_t *session = view->session;
    tree_t *tree = tree_of(session);
    count_classes(session, tree);
    line_add(&view->title, STYLE_PLAIN, "Calls");
    view->count = tree->order.count;
    view_select(view, session->call == NONE ? 0 : tree->branches[session->call].row);
}

static void draw(view_t *view, size_t row, line_t *line) {
    session_t *session = view->session;
    const tree_t *tree = tree_of(session);
    uint32_t call = tree->order.items[row];
    // No call has more to count than the main node, so its summary sets the column.
    line_t widest = {0};
    add_summary(&widest, session, tree->branches[0].classes);
    size_t rest = 2 + (line_width(&widest) > SUMMARY_LEAST ? line_width(&widest) : SUMMARY_LEAST);
    size_t room = view->width > rest ? view->width - rest : 0;
    line_free(&widest);
    bool whole = view->whole || view->wraps || tree->widest < room;
    add_label(line, session->system, tree, call, whole ? tree->widest : room);
    line->trailer = line->text.count;
    line_add(line, STYLE_PLAIN, "  ");
    add_summary(line, session, tree->branches[call].classes);
}

static void show_call(session_t *session, uint32_t call) {
    bool there = span_touches(session->system->calls.items[call].node_span, source_cursor(session));
    source_reveal(session, there ? (span_t){0} : reader_first_equation(session, call), call);
}

static void moved(view_t *view, size_t row) {
    show_call(view->session, tree_of(view->session)->order.items[row]);
}

static void enter(view_t *view, size_t row) {
    moved(view, row);
    view->session->focus = PANE_MAIN;
}

static const view_class_t calls_view = {"calls",      PANE_DETAIL,    .build = build,
                                        .draw = draw, .moved = moved, .enter = enter};

static bool run_calls(session_t *session, const char *argument) {
    (void)argument;
    view_t *view = view_find(session, &calls_view);
    if (view_visible(view) && !session->scripted)
        view_close(view);
    else
        view_focus(session, &calls_view);
    return true;
}

static bool run_call(session_t *session, const char *argument) {
    size_t length = strlen(argument);
    length -= argument[length - 1] == '.';
    if (strcmp(argument, "all") == 0) {
        session_select_call(session, NONE);
        return true;
    }
    for (uint32_t call = 0; call < session->system->calls.count; call++) {
        const char *prefix = session->system->calls.items[call].prefix;
        if (call ? strlen(prefix) == length + 1 && strncmp(prefix, argument, length) == 0
                 : strcmp(session->system->name, argument) == 0) {
            show_call(session, call);
            return true;
        }
    }
    return session_fail(session, "there is no call '%s'; :calls lists them", argument);
}

// Round the calls of the node under the cursor, and then all of them together.
static bool step(session_t *session, int direction) {
    index_list_t calls = {0};
    places_find(&session->reader->places, PLACE_CALL, source_cursor(session), &calls);
    size_t count = calls.count, shown = 0, at = 0;
    for (size_t i = 0; i < count; i++) {
        if (reader_shows_call(session, calls.items[i])) {
            shown++;
            at = i;
        }
    }
    at = ((shown > 1 ? count : at) + (direction > 0 ? 1 : count)) % (count + 1);
    if (count > 1)
        session_select_call(session, at < count ? calls.items[at] : NONE);
    vec_free(&calls);
    return count > 1 || session_fail(session, "the cursor is not in a node with several calls");
}

SIMPLE_COMMAND(run_next, step(session, 1))
SIMPLE_COMMAND(run_previous, step(session, -1))

static void changed(session_t *session, unsigned changes) {
    if (changes & CHANGE_INDICES)
        forget_tree(session);
}

static const command_t commands[] = {
    {"calls", NULL, "T", "Show the tree of calls, or close it", .run = run_calls},
    {"call", "CALL", NULL, "Show one call of a node, or 'all' together", .run = run_call},
    {"next-call", NULL, ")", "Show the next call of this node", .run = run_next},
    {"previous-call", NULL, "(", "Show the previous one", .run = run_previous},
    {0},
};

static const view_class_t *const views[] = {&calls_view, NULL};

const feature_t calls_feature = {"Calls",
                                 .commands = commands,
                                 .views = views,
                                 .state_size = sizeof(tree_t),
                                 .changed = changed,
                                 .close = forget_tree};
