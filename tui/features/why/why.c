// Commands that ask why an element has its class, and how the goal fails without it.
#include "tui/features/cores/choice.h"
#include "tui/features/why/failure.h"
#include "tui/features/why/views.h"

static void look_ahead(session_t *session) {
    bitset_t *cut = telling_cut(session);
    if (cut)
        failure_seek(session, cut);
    free(cut);
}

static bool select_named(session_t *session, const char *name) {
    if (!*name)
        return true;
    uint32_t element = session_element_named(session, name);
    if (element != NONE)
        session_select_element(session, element);
    return element != NONE;
}

static bool why(session_t *session, const char *argument) {
    if (!select_named(session, argument))
        return false;
    view_show(session, &why_view);
    look_ahead(session);
    return true;
}

static bool how(session_t *session, const char *argument) {
    return select_named(session, argument) && open_telling_run(session);
}

static bool offers_a_run(session_t *session) {
    if (!view_visible(view_find(session, &why_view)) || session_view(session)->kind != &source_view)
        return false;
    const outcome_t *outcome = session_outcome(session);
    bitset_t *cut = telling_cut(session);
    bool offered = cut || (outcome && outcome->result.trace);
    free(cut);
    return offered;
}

SIMPLE_COMMAND(show_cut_sets, require_explanation(session) && view_focus(session, &cut_sets_view))

static void changed(session_t *session, unsigned changes) {
    if (changes & CHANGE_GOAL)
        failures_forget(session);
}

// Not at each move of the cursor: a job costs a fork, which a key should not wait for.
static void tick(session_t *session) {
    if (view_visible(view_find(session, &why_view)))
        look_ahead(session);
}

static const command_t commands[] = {
    {.name = "why",
     .argument = "[ELEMENT]",
     .keys = "w",
     .help = "Say why an element is MUST, MAY or irrelevant",
     .run = why,
     .hint = "why"},
    {.name = "how",
     .argument = "[ELEMENT]",
     .keys = "Enter",
     .help = "Show how the property fails without an element and its stand-ins",
     .run = how,
     .applies = offers_a_run},
    {.name = "cut-sets",
     .keys = "C",
     .help = "List the minimal sets of elements whose cut breaks the property",
     .run = show_cut_sets},
    {0},
};

static const view_class_t *const views[] = {&why_view, &cut_sets_view, NULL};

const feature_t why_feature = {
    .title = "Why",
    .commands = commands,
    .views = views,
    .state_size = sizeof(failures_t),
    .changed = changed,
    .tick = tick,
    .close = failures_forget,
};
