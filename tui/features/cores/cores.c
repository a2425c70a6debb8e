// Commands to step through the minimal cores and compare them, and how the source shows one.
#include <string.h>

#include "tui/features/cores/choice.h"

SIMPLE_COMMAND(show_cores, require_explanation(session) && view_focus(session, &cores_view))

static bool go_to_core(session_t *session, const bitset_t *core) {
    if (!core)
        return false;
    choose_core(session, core);
    choice_state(session)->reveal = true;
    if (!session->scripted && !view_find(session, &cores_view) &&
        !view_find(session, &operands_view))
        view_show(session, &cores_view);
    line_t text = {0};
    line_add_core(&text, STYLE_PLAIN, session, core);
    line_add(&text, STYLE_PLAIN, bitset_count(core) ? ": " : " is empty");
    line_add_elements(&text, STYLE_PLAIN, session->system, core);
    session_say(session, "%s", line_text(&text));
    line_free(&text);
    return true;
}

// Reads a core's number and steps past it. Fails with a message, and returns null, on a bad one.
static const bitset_t *read_core(session_t *session, const char **text) {
    const explanation_t *explanation = require_explanation(session);
    if (!explanation)
        return NULL;
    size_t length = strcspn(*text, " ,");
    unsigned long number = strspn(*text, "0123456789") == length ? strtoul(*text, NULL, 10) : 0;
    if (!explanation->cores.count) {
        session_fail(session, "no minimal core is known yet");
        return NULL;
    }
    if (number < 1 || number > explanation->cores.count) {
        session_fail(session, "there is no core '%.*s': give a number from 1 to %zu", (int)length,
                     *text, explanation->cores.count);
        return NULL;
    }
    *text += length + strspn(*text + length, " ,");
    return explanation->cores.items[number - 1];
}

static bool core_by_number(session_t *session, const char *argument) {
    if (strcmp(argument, "none") == 0) {
        choose_core(session, NULL);
        return true;
    }
    const bitset_t *core = read_core(session, &argument);
    if (core && *argument)
        return session_fail(session, "give one core's number");
    return go_to_core(session, core);
}

static bool step_core(session_t *session, bool backward) {
    const bitset_t *core = require_core(session);
    size_t count = core ? session_explanation(session)->cores.count : 0;
    if (count) {
        uint32_t place = core_place(session, choice_state(session)->core);
        size_t next = backward ? (place == NONE ? 0 : place) + count - 1 : (uint32_t)(place + 1);
        core = session_explanation(session)->cores.items[next % count];
    }
    return go_to_core(session, core);
}

SIMPLE_COMMAND(next_core, step_core(session, false))

SIMPLE_COMMAND(previous_core, step_core(session, true))

SIMPLE_COMMAND(smallest_core,
               require_core(session) && go_to_core(session, smallest_known_core(session)))

static bool compare_cores(session_t *session, const char *argument) {
    choice_state_t *state = choice_state(session);
    bool named = *argument, ending = !named && state->base;
    const bitset_t *base = named ? read_core(session, &argument) : require_core(session);
    if (!base)
        return false;
    const bitset_t *core = *argument ? read_core(session, &argument) : require_core(session);
    if (!core)
        return false;
    if (*argument)
        return session_fail(session, "give at most two cores' numbers");
    bitset_t *kept = ending ? NULL : bitset_clone(base);
    choose_core(session, core);
    free(state->base);
    state->base = kept;
    state->reveal = true;
    view_show(session, &cores_view);
    if (kept && bitset_equal(kept, state->core))
        session_say(session, "go to another core to see how it differs from this one");
    return true;
}

static bool show_operands(session_t *session, const char *argument) {
    (void)argument;
    const bitset_t *core = require_core(session);
    if (!core)
        return false;
    choose_core(session, core);
    weigh_operands(session);
    view_focus(session, &operands_view);
    return true;
}

static void mark_line(source_line_t *line, style_t style, const char *sign) {
    if (strncmp(line_text(&line->mark), "MAY", 3) != 0)
        return;
    line_clear(&line->mark);
    line_format(&line->mark, style, "MAY%s", sign);
}

static void decorate(session_t *session, source_line_t *line) {
    const choice_state_t *state = choice_state(session);
    if (!state->core || line->together)
        return;
    bool in_core = false, in_base = false, given = false;
    for (size_t i = 0; i < line->elements.count; i++) {
        in_core |= bitset_has(state->core, line->elements.items[i]);
        in_base |= bitset_has(state->base, line->elements.items[i]);
        given |= !bitset_has(session->subject->elements, line->elements.items[i]);
    }
    if (state->base && in_core != in_base)
        mark_line(line, in_core ? STYLE_ADDED : STYLE_REMOVED, in_core ? "+" : "-");
    else
        mark_line(line, in_core ? STYLE_MAY : STYLE_UNNEEDED, in_core ? glyph("●", "*") : " ");
    for (size_t i = 0; !in_core && !given && i < line->elements.count; i++)
        source_paint(line, source_equation(session, line, line->elements.items[i]).span,
                     in_base ? STYLE_REMOVED : STYLE_UNNEEDED);
    index_list_t sites = {0};
    if (in_core && state->unneeded)
        source_sites(session, line, &sites);
    for (size_t i = 0; i < sites.count; i++)
        if (bitset_has(state->unneeded, sites.items[i]))
            source_paint(line, session->system->sites.items[sites.items[i]].span, STYLE_UNNEEDED);
    vec_free(&sites);
}

static void status(session_t *session, line_t *line) {
    const bitset_t *core = choice_state(session)->core;
    if (!core)
        return;
    line_add(line, STYLE_BAR, "  showing ");
    line_add_core(line, STYLE_BAR, session, core);
}

static void forget(session_t *session) {
    choice_state_t *state = choice_state(session);
    choose_core(session, NULL);
    page_free(&state->factored);
    state->factored_count = 0;
}

// Not at each step through the list: a job costs a fork, which a key should not wait for.
static void tick(session_t *session) {
    const choice_state_t *state = choice_state(session);
    if (state->core && !state->weighing)
        weigh_operands(session);
}

static void changed(session_t *session, unsigned changes) {
    if (changes & CHANGE_GOAL)
        forget(session);
}

static const command_t commands[] = {
    {.name = "cores",
     .keys = "c",
     .help = "List the minimal cores, factored",
     .run = show_cores,
     .hint = "cores"},
    {.name = "core",
     .argument = "NUMBER",
     .help = "Show a core in the source, or none",
     .run = core_by_number},
    {.name = "next-core",
     .keys = "}",
     .help = "Show the next core in the source",
     .run = next_core},
    {.name = "previous-core", .keys = "{", .help = "Show the previous core", .run = previous_core},
    {.name = "smallest-core",
     .keys = "s",
     .help = "Show the core with the fewest elements",
     .run = smallest_core,
     .views = "cores",
     .hint = "smallest"},
    {.name = "compare-cores",
     .argument = "[NUMBERS]",
     .keys = "v",
     .help = "Compare two cores, or the chosen one with the others",
     .run = compare_cores,
     .views = "cores",
     .hint = "compare"},
    {.name = "operands",
     .keys = "o",
     .help = "List the core's equations without the operands that it does not need",
     .run = show_operands,
     .views = "cores",
     .hint = "operands"},
    {0},
};

static const view_class_t *const views[] = {&cores_view, &operands_view, NULL};

const feature_t cores_feature = {
    .title = "Cores",
    .commands = commands,
    .views = views,
    .state_size = sizeof(choice_state_t),
    .changed = changed,
    .decorate = decorate,
    .status = status,
    .tick = tick,
    .close = forget,
};
