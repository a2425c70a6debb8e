// Stepping through a run: the commands, and how the trace view follows the selected property.
#include <string.h>

#include "tui/features/simulate/simulation.h"
#include "tui/features/trace/state.h"

enum { STRETCHED_STEP = 24 };

static bool is_shown(session_t *session) {
    return tracer_run(tracer_of(session)) && view_visible(view_find(session, &trace_view));
}

static bool go(session_t *session, long step) {
    if (!tracer_needed(session))
        return false;
    tracer_go_to(tracer_of(session), step);
    tracer_reveal(tracer_of(session));
    return true;
}

static bool step_forward(session_t *session, const char *argument) {
    tracer_t *tracer = tracer_of(session);
    if (tracer->simulation && tracer->step + 1 >= run_length(tracer_run(tracer)))
        return simulation_step(session, argument);
    return go(session, (long)tracer->step + 1);
}

static long steps_away(session_t *session, long steps, long pages) {
    const tracer_t *tracer = tracer_of(session);
    return (long)tracer->step + steps + pages * (long)tracer->shown;
}

SIMPLE_COMMAND(step_back, go(session, steps_away(session, -1, 0)))
SIMPLE_COMMAND(page_forward, go(session, steps_away(session, 0, 1)))
SIMPLE_COMMAND(page_back, go(session, steps_away(session, 0, -1)))
SIMPLE_COMMAND(first_step, go(session, 0))
SIMPLE_COMMAND(last_step, go(session, INT32_MAX))

static bool at(session_t *session, const char *argument) {
    if (!tracer_needed(session))
        return false;
    char *end;
    long step = strtol(argument, &end, 10),
         length = (long)run_length(tracer_run(tracer_of(session)));
    if (*end || step < 0 || step >= length)
        return session_fail(session, "the steps are 0 to %ld", length - 1);
    return go(session, step);
}

static bool next_change(session_t *session, const char *name) {
    return trace_find_change(session, name, 1);
}

static bool previous_change(session_t *session, const char *name) {
    return trace_find_change(session, name, -1);
}

// ---- Rows

static bool remove_word(word_list_t *words, const char *word) {
    uint32_t index = word_list_find(words, word);
    if (index == NONE)
        return false;
    free(words->items[index]);
    memmove(words->items + index, words->items + index + 1,
            (--words->count - index) * sizeof *words->items);
    return true;
}

// Lists the rows again, with the cursor on the named one if that is there.
static bool relist(tracer_t *tracer, const char *name) {
    signals_list(tracer);
    view_t *view = tracer_reveal(tracer);
    for (size_t i = 0; i < tracer->signals.count; i++)
        if (strcmp(tracer->signals.items[i].name, name) == 0)
            view_select(view, i);
    return true;
}

static bool pin(session_t *session, const char *name) {
    tracer_t *tracer = tracer_of(session);
    const signal_t *signal = tracer_needed(session) ? signal_named(tracer, name) : NULL;
    if (!signal)
        return false;
    if (!remove_word(&tracer->pinned, signal->name))
        vec_push(&tracer->pinned, xstrdup(signal->name));
    return relist(tracer, signal->name);
}

static bool hide(session_t *session, const char *name) {
    tracer_t *tracer = tracer_of(session);
    const signal_t *signal = tracer_needed(session) ? signal_named(tracer, name) : NULL;
    if (!signal)
        return false;
    size_t kept = 0, count = tracer->watches.count;
    for (size_t i = 0; i < count; i++)
        if (tracer->watches.items[i].name != signal->name)
            tracer->watches.items[kept++] = tracer->watches.items[i];
    tracer->watches.count = kept;
    remove_word(kept < count ? &tracer->watched : &tracer->pinned, signal->name);
    if (kept == count)
        vec_push(&tracer->hidden, xstrdup(signal->name));
    return relist(tracer, "");
}

static bool unhide(session_t *session, const char *name) {
    tracer_t *tracer = tracer_of(session);
    if (!tracer_needed(session))
        return false;
    if (*name && !remove_word(&tracer->hidden, name))
        return session_fail(session, "'%s' is not hidden", name);
    while (!*name && tracer->hidden.count)
        free(vec_pop(&tracer->hidden));
    return relist(tracer, name);
}

static bool watch(session_t *session, const char *text) {
    tracer_t *tracer = tracer_of(session);
    if (!tracer_needed(session))
        return false;
    for (size_t i = 0; i < tracer->watches.count; i++)
        if (strcmp(tracer->watches.items[i].name, text) == 0)
            return relist(tracer, text);
    text_error_t error;
    bool added = tracer_add_watch(tracer, text, &error);
    tracer_widen(tracer);
    if (!added)
        return session_fail_text(session, &error);
    if (word_list_find(&tracer->watched, text) == NONE)
        vec_push(&tracer->watched, xstrdup(text));
    return relist(tracer, text);
}

static bool exact(session_t *session, const char *argument) {
    (void)argument;
    tracer_t *tracer = tracer_of(session);
    if (!tracer_needed(session))
        return false;
    tracer->exact = !tracer->exact;
    session_say(session, tracer->exact ? "reals are exact fractions" : "reals are decimals");
    return relist(tracer, "");
}

static bool zoom(session_t *session, int change) {
    tracer_t *tracer = tracer_of(session);
    if (!tracer_needed(session))
        return false;
    view_update(tracer_reveal(tracer));
    if (change > 0 ? tracer->step_width < STRETCHED_STEP : tracer->step_width > 1)
        tracer->zoom += change;
    return true;
}

SIMPLE_COMMAND(stretch, zoom(session, 1))
SIMPLE_COMMAND(shrink, zoom(session, -1))

static bool show_counterexample(session_t *session, const char *argument) {
    (void)argument;
    tracer_t *tracer = tracer_of(session);
    tracer->dismissed = 0;
    if ((tracer->followed == NONE || tracer->followed != session->goal) &&
        !tracer_follow_goal(tracer) && !tracer_needed(session))
        return false;
    view_focus(session, &trace_view);
    return true;
}

// ---- Hooks

static void close_views(tracer_t *tracer) {
    tracer_drop(tracer);
    view_close(view_find(tracer->session, &trace_view));
}

static void changed(session_t *session, unsigned changes) {
    tracer_t *tracer = tracer_of(session);
    if (changes & CHANGE_SYSTEM || tracer->dismissed != session->goal + 1)
        tracer->dismissed = 0;
    if (tracer->followed != NONE && (changes & CHANGE_SYSTEM || tracer->followed != session->goal))
        close_views(tracer);
    if (changes & CHANGE_SYSTEM && tracer->simulation)
        simulation_lose_worker(tracer);
    bool edited = tracer->model != session->model;
    if (changes & CHANGE_INDICES && tracer->system && !tracer_fits_source(tracer))
        close_views(tracer);
    else if (edited && tracer->system)
        (tracer->simulation ? simulation_carry_over : tracer_carry_over)(tracer);
    if (edited)
        simulation_outdate_parked(tracer);
    tracer->model = session->model;
    const char *inputs = option_text(session->options, "inputs");
    if (inputs && session->system && !session->parent && !tracer->opened_inputs) {
        tracer->opened_inputs = true;
        trace_load(session, inputs);
    }
    // A run of the user's own gives way only once its view is closed.
    bool kept = tracer->system && (tracer->followed != NONE || view_find(session, &trace_view) ||
                                   !(changes & CHANGE_GOAL));
    if (session->system && !kept && !tracer->dismissed)
        tracer_follow_goal(tracer);
}

static void close_tracer(session_t *session) {
    tracer_t *tracer = tracer_of(session);
    tracer_drop(tracer);
    simulation_drop_parked(tracer);
    word_list_free(&tracer->pinned);
    word_list_free(&tracer->hidden);
    word_list_free(&tracer->watched);
    free(tracer->breakpoint);
    free(tracer->loading.path);
}

static const command_t commands[] = {
    {"trace", NULL, NULL, "Show the selected property's counterexample, or else the last run",
     .run = show_counterexample},
    {"step-forward", NULL, "Right", "Go to the next step; at the end of a simulation, take one",
     .run = step_forward, .applies = is_shown, .hint = "step"},
    {"step-back", NULL, "Left", "Go to the step before", .run = step_back, .applies = is_shown},
    {"page-forward", NULL, "S-Right", "Go a screenful of steps on", .run = page_forward,
     .applies = is_shown},
    {"page-back", NULL, "S-Left", "Go a screenful of steps back", .run = page_back,
     .applies = is_shown},
    {"first-step", NULL, "^", "Go to the first step", .run = first_step, .applies = is_shown},
    {"last-step", NULL, "$", "Go to the last step", .run = last_step, .applies = is_shown},
    {"at", "STEP", "@", "Go to a step by its number", .run = at, .applies = is_shown},
    {"next-change", "[VARIABLE]", ">", "Go to the signal's next change", .run = next_change,
     .views = "trace"},
    {"previous-change", "[VARIABLE]", "<", "Go to the signal's previous change",
     .run = previous_change, .views = "trace"},
    {"until", "[EXPR]", "B", "Run to the next step where a condition holds, or the last one given",
     .run = trace_until, .views = "trace"},
    {"cause", "[VARIABLE]", "w", "Follow a value's causes back to the inputs", .run = trace_cause,
     .views = "trace", .hint = "why"},
    {"pin", "[VARIABLE]", "p", "Keep a signal at the top, or let it go", .run = pin,
     .views = "trace"},
    {"hide", "[VARIABLE]", "x", "Hide a signal, or drop a watch", .run = hide, .views = "trace"},
    {"unhide", "[VARIABLE]", "X", "Show a hidden signal again, or all of them", .run = unhide,
     .views = "trace"},
    {"watch", "EXPR", "a", "Add a row for a Lustre expression", .run = watch, .views = "trace"},
    {"exact", NULL, "v", "Show reals as exact fractions, or as decimals again", .run = exact,
     .views = "trace causes"},
    {"stretch", NULL, "+", "Give each step more room", .run = stretch, .views = "trace"},
    {"shrink", NULL, "_", "Give each step less room; at the least, numbers are plotted",
     .run = shrink, .views = "trace"},
    {"smooth", NULL, "S", "Find the counterexample with the fewest input changes",
     .run = trace_smooth, .views = "trace"},
    {"different", NULL, "D", "Find a counterexample that fails in another way",
     .run = trace_different, .views = "trace"},
    {"load-trace", "FILE", NULL, "Open a run from a CSV or JSON file", .run = trace_load},
    {"save-trace", "FILE", NULL, "Write the run as CSV, or by its extension as JSON or VCD",
     .run = trace_save},
    {0},
};

static const option_t options[] = {
    {"trace", "FILE", "check explain",
     "Write the counterexample as .csv, .json or .vcd; {} in the name gives one file each"},
    {"inputs", "FILE", "screen", "Open this trace"},
    {0},
};

const feature_t trace_feature = {
    .title = "Traces",
    .options = options,
    .commands = commands,
    .views = (const view_class_t *const[]){&trace_view, &causes_view, NULL},
    .state_size = sizeof(tracer_t),
    .changed = changed,
    .decorate = trace_decorate,
    .close = close_tracer,
    .conclude = trace_save_counterexamples,
};
