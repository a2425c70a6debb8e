// The simulator's commands, and `gloss sim`.
#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "tui/features/simulate/directive.h"
#include "tui/features/simulate/sim.h"
#include "tui/features/simulate/simulation.h"

enum { MOST_STEPS = 1000000 };

static bool is_simulating(session_t *session) {
    return tracer_of(session)->simulation;
}

static void begin_at_start(tracer_t *tracer) {
    tracer_show(tracer, "", run_new(tracer->session->system, NULL));
    simulation_begin(tracer, 0);
}

static bool simulate(session_t *session, const char *argument) {
    tracer_t *tracer = tracer_of(session);
    bool resumes = strcmp(argument, "last") == 0;
    if (*argument && !resumes && strcmp(argument, "start") != 0)
        return session_fail(session, "simulate takes nothing, 'start' or 'last'");
    if (resumes && !tracer->parked.simulation)
        return session_fail(session, "no simulation has been set aside");
    if (resumes)
        return simulation_resume(tracer);
    if (!*argument && tracer->simulation) {
        view_show(session, &simulator_view);
        view_focus(session, &trace_view);
    } else if (!*argument && tracer_applies(session) &&
               view_visible(view_find(session, &trace_view))) {
        simulation_begin(tracer, tracer->step + 1);
    } else {
        begin_at_start(tracer);
        simulation_request(tracer, REQUEST_ADVANCE, 1, NULL);
    }
    return true;
}

// The tracer, with a simulation: a run on show becomes one, whole, and else one starts with
// no step.
static tracer_t *simulating(session_t *session) {
    tracer_t *tracer = tracer_of(session);
    const view_class_t *shown = session->shown;
    if (!tracer->simulation && tracer_applies(session) &&
        view_visible(view_find(session, &trace_view)))
        simulation_begin(tracer, run_length(tracer->run));
    else if (!tracer->simulation)
        begin_at_start(tracer);
    tracer_reveal(tracer);
    session->shown = shown;
    return tracer;
}

// For what changes the scenario here, where the worker's answers would cross it.
static tracer_t *settled(session_t *session) {
    tracer_t *tracer = tracer_of(session);
    if (tracer->simulation && !tracer->simulation->pending)
        return tracer;
    session_fail(session, tracer->simulation ? "the simulator is still at work; :stop ends that"
                                             : "there is no simulation: start one with :simulate");
    return NULL;
}

// ---- Commands

static bool finish(tracer_t *tracer, bool read, request_kind_t kind, size_t number,
                   directive_list_t *directives) {
    simulation_t *simulation = tracer->simulation;
    if (kind == REQUEST_EDIT && !scenario_length(simulation->scenario) && !simulation->pending) {
        kind = REQUEST_ADVANCE;
        number = 1;
    }
    if (read)
        simulation_request(tracer, kind, number, directives);
    vec_free(directives);
    return read;
}

bool simulation_step(session_t *session, const char *argument) {
    tracer_t *tracer = simulating(session);
    char *rest;
    long count = strtol(argument, &rest, 10);
    const char *text = rest + strspn(rest, " ");
    // A number that an operator follows starts a condition.
    if (!isdigit((unsigned char)*argument) || (*rest && *rest != ' ') ||
        (*text && strchr("<>=+-*/", *text))) {
        count = 1;
        text = argument;
    }
    if (count < 1 || count > MOST_STEPS)
        return session_fail(session, "take from 1 to %d steps at a time", MOST_STEPS);
    directive_list_t directives = {0};
    return finish(tracer, !*text || directive_read(tracer, text, &directives), REQUEST_ADVANCE,
                  (size_t)count, &directives);
}

static bool constrain(session_t *session, const char *text) {
    tracer_t *tracer = simulating(session);
    directive_list_t directives = {0};
    return finish(tracer, directive_read_condition(tracer, text, &directives), REQUEST_EDIT,
                  tracer->step, &directives);
}

static bool fix(session_t *session, const char *text) {
    tracer_t *tracer = simulating(session);
    if (!*text && !session->scripted) {
        const signal_t *signal = signal_named(tracer, "");
        char *line = xformat("fix %s ", signal ? signal->name : "");
        session_prompt(session, line);
        free(line);
        return true;
    }
    directive_list_t directives = {0};
    return finish(tracer, directive_read_fix(tracer, text, &directives), REQUEST_EDIT, tracer->step,
                  &directives);
}

static bool retarget(session_t *session, directive_kind_t kind, const char *name) {
    tracer_t *tracer = simulating(session);
    const signal_t *signal = *name || session->scripted ? NULL : signal_named(tracer, "");
    directive_list_t directives = {0};
    bool read = directive_read_targets(tracer, kind,
                                       signal  ? signal->name
                                       : *name ? name
                                               : "all",
                                       &directives);
    return finish(tracer, read, REQUEST_EDIT, tracer->step, &directives);
}

static bool draw(session_t *session, const char *name) {
    return retarget(session, DIRECT_RANDOM, name);
}

static bool release(session_t *session, const char *name) {
    return retarget(session, DIRECT_OPEN, name);
}

static bool reach(session_t *session, const char *text) {
    tracer_t *tracer = simulating(session);
    directive_list_t directives = {0};
    return finish(tracer, directive_read_condition(tracer, text, &directives), REQUEST_REACH, 0,
                  &directives);
}

static bool always(session_t *session, const char *text) {
    simulating(session);
    tracer_t *tracer = settled(session);
    directive_list_t directives = {0};
    bool off = strcmp(text, "off") == 0;
    if (!tracer || (!off && !directive_read(tracer, text, &directives))) {
        vec_free(&directives);
        return false;
    }
    scenario_t *scenario = scenario_clone(tracer->simulation->scenario);
    scenario->rules.count = off ? 0 : scenario->rules.count;
    for (size_t i = 0; i < directives.count; i++)
        vec_push(&scenario->rules, directives.items[i]);
    vec_free(&directives);
    simulation_replace(tracer, scenario);
    return true;
}

static bool seed(session_t *session, const char *text) {
    char *end;
    errno = 0;
    unsigned long long number = strtoull(text, &end, 10);
    if (*end || errno || !isdigit((unsigned char)*text))
        return session_fail(session, "a seed is a whole number from 0");
    simulating(session);
    tracer_t *tracer = settled(session);
    if (tracer)
        tracer->simulation->scenario->random.state = number;
    return tracer;
}

static bool retreat(session_t *session, const char *argument) {
    (void)argument;
    tracer_t *tracer = settled(session);
    if (!tracer || !tracer_needed(session))
        return false;
    scenario_t *scenario = scenario_clone(tracer->simulation->scenario);
    scenario_truncate(scenario, tracer->step);
    simulation_replace(tracer, scenario);
    return true;
}

static bool witness(session_t *session, const char *argument) {
    (void)argument;
    tracer_t *tracer = settled(session);
    if (!tracer || !tracer_needed(session))
        return false;
    scenario_t *scenario = scenario_clone(tracer->simulation->scenario);
    scenario_pick_witness(scenario, tracer_circuit(tracer));
    simulation_replace(tracer, scenario);
    return true;
}

static bool travel(session_t *session, bool back) {
    tracer_t *tracer = settled(session);
    if (!tracer)
        return false;
    history_t *undo = &tracer->simulation->undo, *redo = &tracer->simulation->redo;
    if (!(back ? undo : redo)->count)
        return session_fail(session, "the simulation has nothing to %s", back ? "undo" : "redo");
    simulation_travel(tracer, back ? undo : redo, back ? redo : undo);
    return true;
}

SIMPLE_COMMAND(undo, travel(session, true))
SIMPLE_COMMAND(redo, travel(session, false))

// ---- Hooks

// The keys that change a simulation mean other things elsewhere.
static bool has_focus(session_t *session) {
    const view_t *view = session_view(session);
    return is_simulating(session) && view &&
           (view->kind == &trace_view || view->kind == &simulator_view);
}

static void tick(session_t *session) {
    simulation_survey(tracer_of(session));
}

static void ran(session_t *session, const command_t *command, const char *argument) {
    (void)command;
    (void)argument;
    tick(session);
}

static const command_t commands[] = {
    {"simulate", "[start|last]", "s",
     "Simulate from the step on show or the start, or resume the last", .run = simulate,
     .hint = "simulate"},
    {"step", "[EXPR]", NULL, "Add a step, or [N] of them, under a condition, fix, random or free",
     .run = simulation_step},
    {"retreat", NULL, "Backspace", "Drop the current step and those after it", .run = retreat,
     .applies = has_focus},
    {"fix", "[VARIABLE]", "i", "Give a signal a value at the current step: fix speed 60",
     .run = fix, .applies = has_focus, .hint = "fix"},
    {"constrain", "EXPR", "I", "Make a condition hold at the current step", .run = constrain,
     .applies = has_focus, .hint = "constrain"},
    {"random", "[VARIABLE]", "*", "Draw an input, or all, at the current step", .run = draw,
     .applies = has_focus},
    {"free", "[VARIABLE]", "o", "Leave a signal, or all, open at the current step", .run = release,
     .applies = has_focus},
    {"always", "EXPR", "A", "A condition, fix or random for every new step; off ends them",
     .run = always, .applies = has_focus},
    {"seed", "NUMBER", NULL, "Seed the random inputs", .run = seed},
    {"reach", "EXPR", "F", "Find the shortest continuation to a condition, or prove there is none",
     .run = reach, .applies = has_focus, .hint = "reach"},
    {"witness", NULL, "P", "Fix everything that is open as the run on show has it", .run = witness,
     .applies = has_focus},
    {"sim-undo", NULL, "u", "Take back the last change to the simulation", .run = undo,
     .views = "trace simulator"},
    {"sim-redo", NULL, "C-r", "Make that change again", .run = redo, .views = "trace simulator"},
    {0},
};

const feature_t simulate_feature = {
    .title = "Simulation",
    .subcommands =
        (const subcommand_t[]){{"sim", "FILE",
                                "Run traces: judge the properties and compare the outputs",
                                .run = sim_run},
                               {0}},
    .options =
        (const option_t[]){
            {"inputs", "TRACE", "sim", "A CSV or JSON trace, or a folder of them; may be repeated"},
            {"trace", "FILE", "sim", "Write the run with its outputs as .csv, .json or .vcd"},
            {0}},
    .commands = commands,
    .views = (const view_class_t *const[]){&simulator_view, NULL},
    .decorate = simulation_decorate,
    .tick = tick,
    .ran = ran,
};
