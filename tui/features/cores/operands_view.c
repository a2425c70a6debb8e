// The chosen core's equations, less the operands that it does not need.
#include "core/explain/operands.h"
#include "tui/features/cores/choice.h"
#include "tui/features/cores/listing.h"

// Nearly all that can go is found at once; showing that no more can is worth only so long.
static const double PATIENCE = 10;

static void tell(void *job, const bitset_t *sites) {
    packet_t event = {0};
    packet_put_set(&event, sites);
    job_send(job, &event);
}

static void work(job_t *job, void *context) {
    const choice_state_t *state = context;
    const session_t *session = state->session;
    prover_t prover = subject_prover(session->subject, session->options, job);
    stop_t stop = STOP_AFTER(PATIENCE, prover.stop);
    prover.stop = &stop;
    if (operands_unneeded(&prover, &session->system->goals.items[session->goal],
                          &session_outcome(session)->result, session->subject->elements,
                          state->core, &(operands_observer_t){tell, job}))
        tell(job, NULL);
    store_free(prover.store);
}

// A null set says that the last one was final.
static void receive(void *context, packet_t *event) {
    choice_state_t *state = context;
    bitset_t *sites = packet_get_set(event);
    state->least = !sites;
    if (sites) {
        free(state->unneeded);
        state->unneeded = sites;
    }
}

void weigh_operands(session_t *session) {
    static const job_class_t kind = {.title = "weighing operands", .run = work, .receive = receive};
    choice_state_t *state = choice_state(session);
    state->weighing = true;
    if (!state->job && !state->least)
        session_start_job(session, &state->job, &kind, state);
}

static void build(view_t *view) {
    const choice_state_t *state = choice_state(view->session);
    // A script has no ticks.
    if (view->session->scripted && state->core && !state->weighing)
        weigh_operands(view->session);
    line_add(&view->title, STYLE_TITLE, "Operands");
    if (!state->core) {
        page_format(&view->heading, STYLE_DIM, "No core is chosen.");
        return;
    }
    line_add(&view->title, STYLE_TITLE, " of ");
    line_add_core(&view->title, STYLE_TITLE, view->session, state->core);
    page_format(&view->heading, STYLE_DIM, "%s",
                !state->unneeded ? state->job || !state->weighing
                                       ? "Looking inside the equations..."
                                       : "Gave up: no operand is known to be unneeded."
                : !state->least  ? "Each _ can be anything, all at once. More may be unneeded."
                : bitset_count(state->unneeded) ? "Each _ can be anything, all at once."
                                                : "No operand can go.");
    view->count = state->members.count;
}

static uint32_t element_at(view_t *view, size_t row) {
    return choice_state(view->session)->members.items[row];
}

static void draw(view_t *view, size_t row, line_t *line) {
    line_add_statement(line, view, element_at(view, row), choice_state(view->session)->unneeded);
}

static void moved(view_t *view, size_t row) {
    session_select_element(view->session, element_at(view, row));
}

const view_class_t operands_view = {.name = "operands",
                                    .pane = PANE_BOTTOM,
                                    .wraps = true,
                                    .build = build,
                                    .draw = draw,
                                    .moved = moved,
                                    .enter = moved,
                                    .closed = core_view_closed};
