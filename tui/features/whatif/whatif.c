// What if: cutting and restoring elements, undoing cuts and lemmas, and exporting what is left.
#include <string.h>

#include "tui/features/cores/choice.h"
#include "tui/features/cores/listing.h"
#include "tui/features/whatif/export.h"
#include "tui/features/whatif/history.h"

typedef struct {
    history_t past, future;
    history_t *receiving; // during undo and redo, what gets the state that is left; else null
    export_t export;
} whatif_t;

extern const feature_t whatif_feature;

static void add_change(line_t *line, const system_t *system, const char *verb, const bitset_t *set,
                       const bitset_t *other) {
    bitset_t *moved = bitset_minus(set, other);
    if (bitset_count(moved)) {
        line_format(line, STYLE_PLAIN, "%s%s ", line_width(line) ? "; " : "", verb);
        line_add_names(line, STYLE_PLAIN, system, moved, "and", 6);
    }
    free(moved);
}

static bool has_word(const word_list_t *words, const char *word) {
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return true;
    return false;
}

static void add_lemma_change(line_t *line, const char *verb, const word_list_t *lemmas,
                             const word_list_t *others) {
    for (size_t i = 0; i < lemmas->count; i++)
        if (!has_word(others, lemmas->items[i]))
            line_format(line, STYLE_PLAIN, "%s%s the lemma %s", line_width(line) ? "; " : "", verb,
                        lemmas->items[i]);
}

// Says what changes. Takes `cut`; null lemmas stay as they are.
static bool suppose(session_t *session, bitset_t *cut, const word_list_t *lemmas) {
    supposition_t now = supposition_of(session->subject);
    lemmas = lemmas ? lemmas : &now.lemmas;
    line_t text = {0};
    add_change(&text, session->system, "cut", cut, session->subject->cut);
    add_change(&text, session->system, "restored", session->subject->cut, cut);
    add_lemma_change(&text, "offered", lemmas, &now.lemmas);
    add_lemma_change(&text, "dropped", &now.lemmas, lemmas);
    if (line_width(&text))
        session_suppose(session, cut, lemmas);
    session_say(session, "%s", line_width(&text) ? line_text(&text) : "nothing changes");
    line_free(&text);
    supposition_free(&now);
    free(cut);
    return true;
}

static bool change_cuts(session_t *session, bitset_t *cut) {
    return suppose(session, cut, NULL);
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
    whatif_t *whatif = session_state(session, &whatif_feature);
    supposition_t wanted;
    if (!history_take(from, session->system->name, &wanted))
        return session_fail(session, "there is no cut or lemma to %s", verb);
    whatif->receiving = to;
    suppose(session, supposition_cut(&wanted, session->system), &wanted.lemmas);
    whatif->receiving = NULL;
    supposition_free(&wanted);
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
    // The same text with another system: a cut or a lemma, from whichever feature.
    if ((changes & (CHANGE_SYSTEM | CHANGE_INDICES)) != CHANGE_SYSTEM)
        return;
    history_t *history = whatif->receiving ? whatif->receiving : &whatif->past;
    vec_push(history,
             supposition_of(analysis_find_subject(session->previous, session->system->name)));
    if (!whatif->receiving)
        history_free(&whatif->future);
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
    {.name = "undo", .keys = "u", .help = "Take back the last cut, restore or lemma", .run = undo},
    {.name = "redo", .keys = "C-r", .help = "Do again what undo took back", .run = redo},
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
