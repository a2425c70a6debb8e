// The run that a session shows, and how the user is looking at it.
#ifndef TUI_FEATURES_TRACE_STATE_H
#define TUI_FEATURES_TRACE_STATE_H

#include "core/simulate/cause.h"
#include "tui/feature.h"
#include "tui/features/trace/open.h"

// A row of the trace view: a variable, or an expression.
typedef struct {
    const char *name;
    term_t term;
    uint32_t variable; // or NONE
    bool pinned;
    const enumeration_t *enumeration; // of an expression, or null
} signal_t;

// A row of the causes view.
typedef struct {
    signal_t signal;
    long step;
    size_t depth;
    bool expanded, repeated;
} reason_t;

typedef struct simulation simulation_t;

// The last simulation that gave way; all zeroes for none.
typedef struct {
    simulation_t *simulation;
    system_t *system;
    size_t step;
    bool outdated; // of an earlier version of the model
} parked_t;

// A file on its way in.
typedef struct {
    job_t *job;
    char *path, *text; // the text is there only for the job
    size_t length;
} loading_t;

typedef struct {
    session_t *session;
    const model_t *model; // as of the last change

    // All null while there is no run.
    system_t *system;         // a copy, in which every cut equation is back and left to the run
    run_t *run;               // null while there is a simulation; see tracer_run
    simulation_t *simulation; // or null
    circuit_t *circuit;       // see tracer_circuit
    machine_t *reader;        // has the rows that are expressions, and the clocks
    char *title;
    size_t step;

    parked_t parked;

    // The goal whose counterexample this is, shown only because it is selected; or NONE.
    uint32_t followed;
    uint32_t dismissed; // a goal whose counterexample the user has closed, plus one
    term_t broken;      // what the run is meant to break, or null
    size_t broken_step;
    relevance_t relevance;
    run_list_t seen; // the counterexamples that `different` must differ from
    job_t *job;

    // The user's choices go by name, and so outlive the run.
    word_list_t pinned, hidden, watched;
    char *breakpoint;
    job_t *scan;
    signal_t sought; // what it looks for
    int direction;   // of a scan for its change; 0 for one to where it is true
    bool exact;
    int zoom; // how often the width that fits the values is doubled, or halved

    VEC(signal_t) watches, signals;
    size_t first_shown, shown, step_width, natural_width, name_width, value_width;
    VEC(reason_t) reasons;
    index_list_t placed; // the variables by call and place in the source; see decorate.c
    loading_t loading;
    bool opened_inputs; // --inputs has been seen to
} tracer_t;

extern const feature_t trace_feature;
extern const view_class_t trace_view, causes_view;

// ---- state.c

tracer_t *tracer_of(session_t *session);
// Null if there is none. A simulation's is its witness.
run_t *tracer_run(const tracer_t *tracer);
circuit_t *tracer_circuit(tracer_t *tracer);
// Is a run with at least one step on show?
bool tracer_applies(session_t *session);
// The same, but fails with a message.
bool tracer_needed(session_t *session);

// Shows the run, which it takes, of a system that need live no longer than the call.
void tracer_show(tracer_t *tracer, const char *title, run_t *run);
// Says what the run breaks, and finds the inputs that matter.
void tracer_set_broken(tracer_t *tracer, term_t broken, size_t step);
// Shows the selected goal's counterexample. False if it has none.
bool tracer_follow_goal(tracer_t *tracer);
// Replays the run by name on the session's system, after the model has changed.
void tracer_carry_over(tracer_t *tracer);
// Brings the trace view to the top of its pane, without making a script print it.
view_t *tracer_reveal(tracer_t *tracer);
void tracer_drop(tracer_t *tracer);
void tracer_go_to(tracer_t *tracer, long step);

// Is the run of the main node that the source pane shows?
bool tracer_fits_source(const tracer_t *tracer);
// Moves the source pane there, if it fits and the span is not empty.
void tracer_point_at(tracer_t *tracer, span_t span, uint32_t call);

// Brings the run up to the system, once that has gained variables for `pre`.
void tracer_widen(tracer_t *tracer);
// Adds a row for an expression. False, with `error` filled, if it makes no sense in its system.
bool tracer_add_watch(tracer_t *tracer, const char *text, text_error_t *error);
// Those that make no sense in its system are left out.
void tracer_parse_watches(tracer_t *tracer);
// Reads a condition on the run; on failure null, with a message.
term_t tracer_parse(tracer_t *tracer, const char *text);

// ---- signals.c

// Lists the rows anew, after a change of run or of the user's choices.
void signals_list(tracer_t *tracer);
// Makes room for the values at a step.
void signals_measure(tracer_t *tracer, size_t step);
signal_t signal_of_variable(const tracer_t *tracer, uint32_t variable);
// The row named, or for "" the one under the cursor. Null, with a message, if there is none.
const signal_t *signal_named(tracer_t *tracer, const char *name);
type_t signal_type(const tracer_t *tracer, const signal_t *signal);
value_t signal_value(tracer_t *tracer, const signal_t *signal, long step);
// The clock of its call; the term is null if that runs at every step.
signal_t signal_clock(const tracer_t *tracer, const signal_t *signal);
// Does its call run at that step?
bool signal_is_active(tracer_t *tracer, const signal_t *signal, size_t step);
// Short or exact, as the user has chosen. The caller frees it.
char *signal_text(tracer_t *tracer, const signal_t *signal, long step);
// The name in its equation, or else in its declaration.
span_t variable_place(const system_t *system, uint32_t variable);
// The word's place, or NONE.
uint32_t word_list_find(const word_list_t *words, const char *word);

// ---- The other files

void trace_decorate(session_t *session, source_line_t *line);
bool trace_cause(session_t *session, const char *name);
bool trace_until(session_t *session, const char *condition);
// `direction` is 1 or -1.
bool trace_find_change(session_t *session, const char *name, int direction);
bool trace_smooth(session_t *session, const char *argument);
bool trace_different(session_t *session, const char *argument);
bool trace_load(session_t *session, const char *path);
bool trace_save(session_t *session, const char *path);
status_t trace_save_counterexamples(analysis_t *analysis);

#endif
