// What if: cutting and restoring elements, with undo, and exporting what is left.
#include <string.h>

#include "tui/features/cores/choice.h"
#include "tui/features/cores/listing.h"
#include "tui/features/whatif/export.h"

// The cuts of one main node, by name, so that they outlive a reload.
typedef struct {
    char *node;
    word_list_t names;
} snapshot_t;

typedef VEC(snapshot_t) history_t;

typedef struct {
    history_t past, future;
    export_t export;
} whatif_t;

extern const feature_t whatif_feature;

static void snapshot_free(snapshot_t *snapshot) {
    free(snapshot->node);
    word_list_free(&snapshot->names);
}

static void history_free(history_t *history) {
    for (size_t i = 0; i < history->count; i++)
        snapshot_free(&history->items[i]);
    vec_free(history);
}

static void remember(history_t *history, const session_t *session) {
    snapshot_t snapshot = {.node = xstrdup(session->system->name)};
    BITSET_EACH (element, session->subject->cut)
        vec_push(&snapshot.names, xstrdup(session->system->elements.items[element].name));
    vec_push(history, snapshot);
}

// Takes out the latest cuts of the session's main node; null if there are none.
static bitset_t *recall(history_t *history, const system_t *system) {
    size_t at = history->count;
    while (at && strcmp(history->items[at - 1].node, system->name) != 0)
        at--;
    if (!at)
        return NULL;
    snapshot_t *snapshot = &history->items[at - 1];
    bitset_t *cut = bitset_new(system->elements.count);
    for (size_t i = 0; i < snapshot->names.count; i++) {
        uint32_t element = system_find_element(system, snapshot->names.items[i]);
        if (element != NONE)
            bitset_add(cut, element);
    }
    snapshot_free(snapshot);
    memmove(snapshot, snapshot + 1, (history->count-- - at) * sizeof *snapshot);
    return cut;
}

static void add_change(line_t *line, const system_t *system, const char *verb, const bitset_t *set,
                       const bitset_t *other) {
    bitset_t *moved = bitset_minus(set, other);
    if (bitset_count(moved)) {
        line_format(line, STYLE_PLAIN, "%s%s ", line_width(line) ? "; " : "", verb);
        line_add_names(line, STYLE_PLAIN, system, moved, "and", 6);
    }
    free(moved);
}

// Takes the set, and notes the cuts that it replaces in `history`.
static bool apply(session_t *session, bitset_t *cut, history_t *history) {
    line_t text = {0};
    add_change(&text, session->system, "cut", cut, session->subject->cut);
    add_change(&text, session->system, "restored", session->subject->cut, cut);
    bool differs = line_width(&text) > 0;
    if (differs) {
        remember(history, session);
        session_set_cut(session, cut);
    }
    session_say(session, "%s", differs ? line_text(&text) : "nothing changes");
    line_free(&text);
    free(cut);
    return differs;
}

static bool change_cuts(session_t *session, bitset_t *cut) {
    whatif_t *whatif = session_state(session, &whatif_feature);
    if (apply(session, cut, &whatif->past))
        history_free(&whatif->future);
    return true;
}

// The elements in a list of names, or for "" the selected one. Null after a failure.
static bitset_t *elements_named(session_t *session, const char *names) {
    bitset_t *set = bitset_new(session->system->elements.count);
    bool single = system_find_element(session->system, names) != NONE;
    do {
        size_t length = single ? strlen(names) : strcspn(names, " ,");
        char *name = xformat("%.*s", (int)length, names);
        uint32_t element = session_element_named(session, name);
        free(name);
        if (element == NONE) {
            free(set);
            return NULL;
        }
        bitset_add(set, element);
        names += length + strspn(names + length, " ,");
    } while (*names);
    return set;
}

static bool restore(session_t *session, const char *argument) {
    if (!*argument)
        return change_cuts(session, bitset_new(session->system->elements.count));
    bitset_t *named = elements_named(session, argument);
    if (!named)
        return false;
    bitset_t *left = bitset_minus(session->subject->cut, named);
    free(named);
    return change_cuts(session, left);
}

static bool cut(session_t *session, const char *argument) {
    if (!*argument && bitset_has(session->subject->cut, session->element))
        return restore(session, session->system->elements.items[session->element].name);
    bitset_t *named = elements_named(session, argument);
    if (!named)
        return false;
    bitset_unite(named, session->subject->cut);
    return change_cuts(session, named);
}

// The user's cuts and all elements outside the core at hand. Null after a failure.
static bitset_t *outside_core(session_t *session) {
    const bitset_t *core = require_core(session);
    if (!core)
        return NULL;
    bitset_t *outside = bitset_minus(session->subject->elements, core);
    bitset_unite(outside, session->subject->cut);
    return outside;
}

static bool keep_core(session_t *session, const char *argument) {
    (void)argument;
    bitset_t *outside = outside_core(session);
    return outside && change_cuts(session, outside);
}

static bool travel(session_t *session, history_t *from, history_t *to, const char *verb) {
    bitset_t *cuts = recall(from, session->system);
    if (!cuts)
        return session_fail(session, "there is no cut to %s", verb);
    apply(session, cuts, to);
    return true;
}

static bool undo(session_t *session, const char *argument) {
    (void)argument;
    whatif_t *whatif = session_state(session, &whatif_feature);
    return travel(session, &whatif->past, &whatif->future, "undo");
}

static bool redo(session_t *session, const char *argument) {
    (void)argument;
    whatif_t *whatif = session_state(session, &whatif_feature);
    return travel(session, &whatif->future, &whatif->past, "redo");
}

static bool export(session_t *session, const char *path) {
    whatif_t *whatif = session_state(session, &whatif_feature);
    bitset_t *outside = outside_core(session);
    return outside && export_start(&whatif->export, session, path, require_core(session), outside);
}

static void changed(session_t *session, unsigned changes) {
    whatif_t *whatif = session_state(session, &whatif_feature);
    if (changes & CHANGE_SYSTEM)
        export_finish(&whatif->export);
}

static void status(session_t *session, line_t *line) {
    size_t count = session->subject ? bitset_count(session->subject->cut) : 0;
    if (count)
        line_format(line, STYLE_WARNING, "  %zu cut", count);
}

static void close_whatif(session_t *session) {
    whatif_t *whatif = session_state(session, &whatif_feature);
    export_finish(&whatif->export);
    history_free(&whatif->past);
    history_free(&whatif->future);
}

static const command_t commands[] = {
    {.name = "cut",
     .argument = "[ELEMENT]",
     .keys = "x",
     .help = "Cut elements; with no name, cut or restore the selected one",
     .run = cut,
     .hint = "cut"},
    {.name = "restore",
     .argument = "[ELEMENT]",
     .keys = "X",
     .help = "Restore cut elements; with no name, all",
     .run = restore},
    {.name = "keep-core", .help = "Cut all that is outside the chosen core", .run = keep_core},
    {.name = "undo", .keys = "u", .help = "Take back the last cut or restore", .run = undo},
    {.name = "redo",
     .keys = "C-r",
     .help = "Make again the cut or restore that was taken back",
     .run = redo},
    {.name = "export",
     .argument = "FILE",
     .keys = "E",
     .help = "Write the model reduced to the chosen core, as Lustre",
     .run = export},
    {0},
};

const feature_t whatif_feature = {
    .title = "What if",
    .commands = commands,
    .state_size = sizeof(whatif_t),
    .changed = changed,
    .status = status,
    .close = close_whatif,
};
