// The properties pane: each goal with its verdict, or how far the work on it has come.
#include <string.h>

#include "tui/feature.h"

enum { MARK_WIDTH = 2, VERDICT_WIDTH = 10, DETAIL_WIDTH = 13, NAME_LEAST = 8, NAME_AMPLE = 24 };

extern const feature_t properties_feature;

typedef struct {
    uint32_t subject, goal;
} entry_t;

typedef struct {
    VEC(entry_t) entries; // the goals that are wanted, of all main nodes
    size_t longest;       // name
} list_t;

static list_t *list_of(session_t *session) {
    return session_state(session, &properties_feature);
}

static const subject_t *subject_of(const session_t *session, entry_t entry) {
    return &session->analysis->subjects.items[entry.subject];
}

static const goal_t *goal_of(const session_t *session, entry_t entry) {
    return &subject_of(session, entry)->system->goals.items[entry.goal];
}

static const outcome_t *outcome_of(const session_t *session, entry_t entry) {
    return &subject_of(session, entry)->outcomes.items[entry.goal];
}

// With its node's name where there are several main nodes. The caller frees it.
static char *full_name(const session_t *session, entry_t entry) {
    bool several = session->analysis->subjects.count > 1;
    return xformat("%s%s%s", several ? subject_of(session, entry)->system->name : "",
                   several ? ": " : "", goal_of(session, entry)->name);
}

static size_t selected_row(session_t *session) {
    const list_t *list = list_of(session);
    for (size_t row = 0; row < list->entries.count; row++)
        if (subject_of(session, list->entries.items[row]) == session->subject &&
            list->entries.items[row].goal == session->goal)
            return row;
    return 0;
}

static void build(view_t *view) {
    line_add(&view->title, STYLE_PLAIN, "Properties");
    view->count = list_of(view->session)->entries.count;
    view_select(view, selected_row(view->session));
    if (!view->count)
        page_format(&view->heading, STYLE_DIM, " None: add --%%PROPERTY ok;");
}

static void add_classes(line_t *line, const subject_t *subject, const outcome_t *outcome) {
    size_t counts[] = {[CLASS_MUST] = bitset_count(outcome->explanation.must),
                       [CLASS_MAY] = bitset_count(outcome->explanation.may),
                       [CLASS_IRRELEVANT] = bitset_count(outcome->explanation.irrelevant)};
    counts[CLASS_UNDECIDED] = bitset_count(subject->elements) - counts[CLASS_MUST] -
                              counts[CLASS_MAY] - counts[CLASS_IRRELEVANT];
    line_add_classes(line, counts);
}

// What follows the name.
static void add_outcome(line_t *line, const session_t *session, entry_t entry, bool worded) {
    const goal_t *goal = goal_of(session, entry);
    const outcome_t *outcome = outcome_of(session, entry);
    verdict_t verdict = outcome->result.verdict;
    if (worded)
        line_format(line, verdict_style(goal, verdict), " %s", verdict_word(goal, verdict));
    line_add_flags(line, outcome);
    line_pad(line, worded ? VERDICT_WIDTH : 0);
    line_add(line, STYLE_PLAIN, " ");
    if (outcome->explanation.must)
        add_classes(line, subject_of(session, entry), outcome);
    else
        line_add_evidence(line, &outcome->result);
}

// The cells that the pane has for a name beside this many others.
static size_t room_beside(const view_t *view, size_t others) {
    others += MARK_WIDTH;
    return view->width > others + NAME_LEAST ? view->width - others : NAME_LEAST;
}

static void draw(view_t *view, size_t row, line_t *line) {
    session_t *session = view->session;
    const list_t *list = list_of(session);
    entry_t entry = list->entries.items[row];
    const goal_t *goal = goal_of(session, entry);
    verdict_t verdict = outcome_of(session, entry)->result.verdict;
    bool working = verdict == VERDICT_UNKNOWN && session->analysis->job;
    line_format(line, verdict_style(goal, verdict), "%s ",
                working ? glyph("…", "~") : verdict_glyph(goal, verdict));
    line->gutter = MARK_WIDTH;

    // In a narrow pane, long names push out the verdict's word, which the mark repeats.
    size_t room = room_beside(view, VERDICT_WIDTH + DETAIL_WIDTH);
    bool whole = view->whole || view->wraps;
    bool worded = whole || list->longest <= room || room > NAME_AMPLE;
    line_t rest = {0};
    add_outcome(&rest, session, entry, worded && !working);
    // The names line up, unless that would cut a row's figures short.
    size_t usual = (worded ? VERDICT_WIDTH : 0) + DETAIL_WIDTH;
    room = room_beside(view, line_width(&rest) > usual ? line_width(&rest) : usual);
    char *name = full_name(session, entry);
    line_add_name(line, STYLE_PLAIN, name, whole || list->longest < room ? list->longest : room);
    line_append(line, &rest);
    line_free(&rest);
    free(name);
}

static void select_row(session_t *session, size_t row) {
    entry_t entry = list_of(session)->entries.items[row];
    session_select_goal(session, entry.subject, entry.goal);
}

static void moved(view_t *view, size_t row) {
    select_row(view->session, row);
}

static void enter(view_t *view, size_t row) {
    session_t *session = view->session;
    select_row(session, row);
    const goal_t *goal = &session->system->goals.items[session->goal];
    source_reveal(session, goal->span, goal->call);
    session->focus = PANE_MAIN;
}

static const view_class_t properties_view = {"properties", PANE_SIDE,      .build = build,
                                             .draw = draw, .moved = moved, .enter = enter};

static void changed(session_t *session, unsigned changes) {
    if (!(changes & CHANGE_SYSTEM))
        return;
    list_t *list = list_of(session);
    list->entries.count = list->longest = 0;
    for (entry_t entry = {0}; entry.subject < session->analysis->subjects.count; entry.subject++) {
        const subject_t *subject = subject_of(session, entry);
        for (entry.goal = 0; entry.goal < subject->outcomes.count; entry.goal++) {
            if (!subject->outcomes.items[entry.goal].wanted)
                continue;
            vec_push(&list->entries, entry);
            char *name = full_name(session, entry);
            list->longest = text_width(name) > list->longest ? text_width(name) : list->longest;
            free(name);
        }
    }
    if (!view_find(session, &properties_view))
        view_show(session, &properties_view);
}

static void close_list(session_t *session) {
    vec_free(&list_of(session)->entries);
}

static bool step(session_t *session, int direction) {
    size_t count = list_of(session)->entries.count;
    if (!count)
        return session_fail(session, "the model has no property");
    select_row(session, (selected_row(session) + (direction > 0 ? 1 : count - 1)) % count);
    return true;
}

SIMPLE_COMMAND(run_next, step(session, 1))
SIMPLE_COMMAND(run_previous, step(session, -1))

// The search starts at the selection, so a name that two main nodes have means this one's.
static bool run_property(session_t *session, const char *argument) {
    const list_t *list = list_of(session);
    size_t count = list->entries.count, start = selected_row(session);
    while (start > 0 && subject_of(session, list->entries.items[start - 1]) == session->subject)
        start--;
    for (size_t i = 0; i < count; i++) {
        entry_t entry = list->entries.items[(start + i) % count];
        char *name = full_name(session, entry);
        bool found =
            strcmp(name, argument) == 0 || strcmp(goal_of(session, entry)->name, argument) == 0;
        free(name);
        if (found) {
            select_row(session, (start + i) % count);
            return true;
        }
    }
    return session_fail(session, "there is no property '%s'", argument);
}

static const command_t commands[] = {
    {"next-property", NULL, "]", "Select the next property", .run = run_next},
    {"previous-property", NULL, "[", "Select the previous property", .run = run_previous},
    {"property", "PROPERTY", NULL, "Select a property by name", .run = run_property},
    {0},
};

static const view_class_t *const views[] = {&properties_view, NULL};

const feature_t properties_feature = {"Properties",       .commands = commands,
                                      .views = views,     .state_size = sizeof(list_t),
                                      .changed = changed, .close = close_list};
