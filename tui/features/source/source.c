// Getting around the source: lines, elements by class, definitions, uses and the way back.
#include <string.h>

#include "tui/feature.h"
#include "tui/session/reader.h"

extern const feature_t source_feature;

typedef struct {
    char *name;
    references_t references;
} uses_t;

static uses_t *uses_of(session_t *session) {
    return session_state(session, &source_feature);
}

static void go(session_t *session, span_t span, uint32_t call) {
    source_reveal(session, span, call);
    session->focus = reader_view(session)->kind->pane;
}

static bool run_goto(session_t *session, const char *argument) {
    uint32_t file = reader_window(session)->file;
    const source_t *source = &session->model->sources.items[file];
    char *end;
    unsigned long line = strtoul(argument, &end, 10);
    if (*end || line == 0)
        return session_fail(session, "'%s' is no line number", argument);
    span_t span = source_line_span(
        source, (uint32_t)(line < source->lines.count ? line : source->lines.count));
    span.start += (uint32_t)strspn(source->text + span.start, " \t");
    go(session, (span_t){file, span.start, span.start + 1}, NONE);
    return true;
}

static bool run_element(session_t *session, const char *argument) {
    uint32_t element = session_element_named(session, argument);
    if (element == NONE)
        return false;
    const element_t *found = &session->system->elements.items[element];
    go(session, found->name_span, found->call);
    session_select_element(session, element);
    return true;
}

// ---- By class

static const char CLASSES[] = "undecided|must|may|irrelevant|needed"; // first as element_class_t

static bool is_of(const session_t *session, uint32_t element, unsigned wanted) {
    element_class_t has = outcome_class(session_outcome(session), element);
    return bitset_has(session->subject->elements, element) &&
           reader_shows_call(session, session->system->elements.items[element].call) &&
           (wanted > CLASS_IRRELEVANT ? has == CLASS_MUST || has == CLASS_MAY : has == wanted);
}

// The next in source order, round the end, that is in another statement than the cursor.
static bool step_to_class(session_t *session, const char *name, bool backward) {
    unsigned wanted = word_place(CLASSES, *name ? name : "needed");
    if (wanted == NONE)
        return session_fail(session, "'%s' is not one of %s", name, CLASSES);
    const place_list_t *places = &session->reader->places.of[PLACE_ELEMENT];
    const window_t *window = reader_window(session);
    size_t count = session->goal == NONE ? 0 : places->count, after = 0;
    while (after < count && (places->items[after].span.file < window->file ||
                             (places->items[after].span.file == window->file &&
                              places->items[after].span.start <= window->offset)))
        after++;
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        const place_t *place =
            &places->items[(backward ? after + count - 1 - i : after + i) % count];
        if (!is_of(session, place->index, wanted))
            continue;
        any = true;
        if (!span_holds(place->span, window->file, window->offset)) {
            go(session, place->span, NONE);
            session_point_at(session, place->index);
            break;
        }
    }
    return any || session_fail(session, "no element is %s", *name ? name : "MUST or MAY");
}

static bool run_next(session_t *session, const char *argument) {
    return step_to_class(session, argument, false);
}

static bool run_previous(session_t *session, const char *argument) {
    return step_to_class(session, argument, true);
}

SIMPLE_COMMAND(run_next_may, step_to_class(session, "may", false))
SIMPLE_COMMAND(run_previous_may, step_to_class(session, "may", true))

// ---- Definitions and uses

// Of a variable that is named, or else of the name under the cursor.
static bool look_up(session_t *session, const char *argument, span_t *name, references_t *found) {
    *name = reader_name(session, reader_window(session));
    if (*argument) {
        uint32_t variable = system_find_variable(session->system, argument);
        uint32_t element = variable == NONE ? session_element_named(session, argument) : NONE;
        if (variable == NONE && element == NONE)
            return session_fail(session, "there is no variable '%s'", argument);
        *name = variable != NONE ? session->system->variables.items[variable].span
                                 : session->system->elements.items[element].name_span;
    }
    if (name->end > name->start && model_references(session->model, name->file, name->start, found))
        return true;
    return session_fail(session, "pick a variable, constant, type or node first, with h and l");
}

// The call that the name begins, in the call that is shown; or NONE.
static uint32_t call_named(const session_t *session, span_t name, span_t definition) {
    const system_t *system = session->system;
    uint32_t caller = reader_call_at(session, name), found = NONE;
    for (uint32_t call = 1; call < system->calls.count; call++) {
        const call_t *it = &system->calls.items[call];
        if (it->parent == caller && span_holds(it->span, name.file, name.start) &&
            span_touches(it->node_span, definition) &&
            (found == NONE || it->span.start > system->calls.items[found].span.start))
            found = call;
    }
    return found;
}

static bool run_definition(session_t *session, const char *argument) {
    span_t name;
    references_t found = {0};
    if (!look_up(session, argument, &name, &found))
        return false;
    vec_free(&found.uses);
    uint32_t variable = system_find_variable(session->system, argument);
    uint32_t call = variable != NONE ? session->system->variables.items[variable].call
                                     : call_named(session, name, found.definition);
    // From the definition itself, the way leads on to the declaration.
    bool there = !*argument && span_touches(found.definition, name);
    go(session, there ? found.declaration : found.definition, call);
    reader_window(session)->on_name = true;
    return true;
}

static void build_uses(view_t *view) {
    const uses_t *uses = uses_of(view->session);
    line_format(&view->title, STYLE_PLAIN, "Uses of %s", uses->name);
    view->count = uses->references.uses.count;
    if (!view->count)
        page_format(&view->heading, STYLE_DIM, " There are none.");
}

static void draw_use(view_t *view, size_t row, line_t *line) {
    span_t use = uses_of(view->session)->references.uses.items[row];
    const source_t *source = &view->session->model->sources.items[use.file];
    reader_draw_line(view->session, use.file, source_line(source, use.start), use, line, NULL);
}

static void show_use(view_t *view, size_t row) {
    source_reveal(view->session, uses_of(view->session)->references.uses.items[row], NONE);
}

static void enter_use(view_t *view, size_t row) {
    show_use(view, row);
    view_close(view);
}

static void forget_uses(view_t *view) {
    uses_t *uses = uses_of(view->session);
    free(uses->name);
    vec_free(&uses->references.uses);
    *uses = (uses_t){0};
}

static const view_class_t uses_view = {"uses",
                                       PANE_BOTTOM,
                                       .build = build_uses,
                                       .draw = draw_use,
                                       .moved = show_use,
                                       .enter = enter_use,
                                       .closed = forget_uses};

static bool run_uses(session_t *session, const char *argument) {
    span_t name;
    references_t found = {0};
    if (!look_up(session, argument, &name, &found))
        return false;
    view_close(view_find(session, &uses_view));
    const char *text = session->model->sources.items[name.file].text + name.start;
    *uses_of(session) = (uses_t){xformat("%.*s", (int)(name.end - name.start), text), found};
    return view_focus(session, &uses_view);
}

static bool run_back(session_t *session, const char *argument) {
    (void)argument;
    if (!session->reader->trail.count)
        return session_fail(session, "there is nowhere to go back to");
    bookmark_t mark = vec_pop(&session->reader->trail);
    view_focus(session, reader_view(session)->kind)->left = 0;
    reader_move(session, mark.file, mark.offset);
    session_select_call(session, mark.call);
    return true;
}

// ---- The panes

static bool run_fold(session_t *session, const char *argument) {
    (void)argument;
    session->reader->folds = !session->reader->folds;
    return true;
}

static bool run_split(session_t *session, const char *argument) {
    (void)argument;
    view_t *split = view_find(session, &split_view);
    window_t *windows = session->reader->windows;
    if (split) {
        view_close(split);
        return true;
    }
    windows[1].file = windows[0].file;
    windows[1].offset = windows[0].offset;
    view_focus(session, &split_view)->wraps = view_find(session, &source_view)->wraps;
    session->shown = NULL;
    return true;
}

static void changed(session_t *session, unsigned changes) {
    if (changes & CHANGE_INDICES)
        view_close(view_find(session, &uses_view));
}

static const command_t commands[] = {
    {"goto", "LINE", NULL, "Go to a line; a number alone does too", .run = run_goto},
    {"element", "ELEMENT", NULL, "Go to an equation or assertion by name", .run = run_element},
    {"next", "[needed|must|may|irrelevant|undecided]", "m",
     "Go to the next element of a class; by default MUST or MAY", .run = run_next},
    {"previous", "[needed|must|may|irrelevant|undecided]", "M", "Go to the previous one",
     .run = run_previous},
    {"next-may", NULL, "y", "Go to the next MAY element", .run = run_next_may},
    {"previous-may", NULL, "Y", "Go to the previous one", .run = run_previous_may},
    {"definition", "[VARIABLE]", "d", "Go to the definition of a name, or into a call",
     .run = run_definition},
    {"uses", "[VARIABLE]", "r", "List the uses of a name", .run = run_uses},
    {"back", NULL, "b C-o Backspace", "Go back to where you jumped from", .run = run_back},
    {"fold", NULL, "f", "Fold what is irrelevant, or unfold it", .run = run_fold},
    {"split", NULL, "|", "Show the source in two panes, or in one", .run = run_split},
    {0},
};

static const view_class_t *const views[] = {&source_view, &split_view, &uses_view, NULL};

const feature_t source_feature = {"The source", .commands = commands, .views = views,
                                  .state_size = sizeof(uses_t), .changed = changed};
