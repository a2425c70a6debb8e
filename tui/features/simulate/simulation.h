// A symbolic simulation in a session. The scenario lives here, so that nothing is lost with the
// solver's process; that has a copy, and the two exchange only what differs.
#ifndef TUI_FEATURES_SIMULATE_SIMULATION_H
#define TUI_FEATURES_SIMULATE_SIMULATION_H

#include "core/simulate/outlook.h"
#include "tui/features/trace/state.h"

// A scenario to go back to.
typedef struct {
    scenario_t *scenario;
    size_t step;
} moment_t;

typedef VEC(moment_t) history_t;

struct simulation {
    scenario_t *scenario;
    history_t undo, redo;
    // After an edit of the model: the scenario whose steps it was to take again, or null; and the
    // conditions that it lost.
    scenario_t *original;
    size_t original_step;
    condition_list_t senseless;

    job_t *worker;
    scenario_t *mirror; // what the worker holds once it has answered; in the worker, its own
    // In the worker. A solver clings to its last values, and those of a survey are far-fetched.
    simulator_t *simulator, *surveyor;
    uint64_t serial; // of the last request; in the worker, of the last nudge
    size_t pending;  // changes that are asked for and not yet answered

    // Of the step `surveyed`, by variable. An outlook without values is yet to come.
    outlook_t *outlooks;
    bitset_t *asked;
    size_t surveyed;
    uint64_t survey; // the first serial whose outlooks still count
    bool surveying;

    // Why the last request could not be met: a sentence, then its reasons, tagged by element.
    page_t obstacle;
    bitset_t *lit;
};

typedef enum {
    REQUEST_SURVEY,
    REQUEST_ADVANCE,
    REQUEST_EDIT,
    REQUEST_REACH,
    REQUEST_RETAKE
} request_kind_t;

extern const view_class_t simulator_view;

// ---- simulation.c

// Goes on from the first `length` steps of the tracer's run, which is no simulation yet.
void simulation_begin(tracer_t *tracer, size_t length);
// The same for a scenario from scenario_carry, which it takes. The cursor ends at `step`.
void simulation_retake(tracer_t *tracer, scenario_t *original, size_t step);
void simulation_show(tracer_t *tracer);
// It must have lost its worker.
void simulation_free(simulation_t *simulation);
void simulation_widen(tracer_t *tracer);
// Makes the scenario, which it takes, the current one, and keeps the old one for undo.
void simulation_replace(tracer_t *tracer, scenario_t *scenario);
// Moves one scenario from a history to the present, and the present to the other.
void simulation_travel(tracer_t *tracer, history_t *from, history_t *to);
void simulation_clear_obstacle(simulation_t *simulation);

// ---- park.c

// Takes the tracer's simulation and system, in place of those that were parked.
void simulation_park(tracer_t *tracer);
void simulation_drop_parked(tracer_t *tracer);
// Brings back the parked one, in place of the run on show; or fails with a message.
bool simulation_resume(tracer_t *tracer);
// When the model has been edited, and before the old one is freed: for the parked simulation, and
// for the one on show.
void simulation_outdate_parked(tracer_t *tracer);
void simulation_carry_over(tracer_t *tracer);

// ---- link.c: the session's side of the worker

// `number` is the count of steps to add, or the step to edit. A reach has one condition.
void simulation_request(tracer_t *tracer, request_kind_t kind, size_t number,
                        const directive_list_t *directives);
// Asks for the outlooks that are in sight and not yet known.
void simulation_survey(tracer_t *tracer);
void simulation_lose_worker(tracer_t *tracer);

// ---- worker.c

void simulation_serve(job_t *job, void *tracer, packet_t *request);
void simulation_release(void *tracer);

// ---- view.c

bool simulation_may_differ(const tracer_t *tracer, const signal_t *signal, size_t step);
// What the signal can be at the current step, in at most `width` cells.
void simulation_describe(tracer_t *tracer, const signal_t *signal, line_t *line, size_t width);
void simulation_decorate(session_t *session, source_line_t *line);

// ---- feature.c

bool simulation_step(session_t *session, const char *argument);

#endif
