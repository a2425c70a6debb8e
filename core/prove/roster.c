#include "core/prove/roster.h"

// Stopping a check costs the solver what it has learnt, so a piece may run well past its fair
// share: this long, more for a large model, and longer the longer the roster has run.
static const double FIRST_ALLOWANCE = 0.02, ALLOWANCE_PER_TERM = 2e-5;

static const double OPENING_SECONDS = 0.012, SECONDS_PER_EFFORT = 1.8e-7, SECONDS_PER_PIECE = 3e-5;

static bool is_opening(const roster_t *roster) {
    return roster->spent < OPENING_SECONDS;
}

void roster_add(roster_t *roster, const engine_t *engine, double head_start) {
    double allowance =
        FIRST_ALLOWANCE + ALLOWANCE_PER_TERM * (double)roster->task->slice.terms.count;
    vec_push(&roster->turns, (turn_t){.engine = engine,
                                      .spent = head_start,

                                      .allowance = allowance});
}

void roster_retire(roster_t *roster, size_t index) {
    turn_t *turn = &roster->turns.items[index];
    if (turn->state)
        turn->engine->finish(turn->state);
    turn->state = NULL;
    turn->progress = ENGINE_DONE;
}

void roster_free(roster_t *roster) {
    for (size_t i = 0; i < roster->turns.count; i++)
        roster_retire(roster, i);
    vec_free(&roster->turns);
}

// PDR settles most of what outlasts the first few steps, so the others' time counts for more.
static double dearness(const engine_t *engine) {
    return engine == &induction_engine                             ? 5
           : engine == &bmc_engine                                 ? 3
           : engine == &invariant_engine || engine == &lone_engine ? 2
                                                                   : 1;
}

// An engine whose pieces grow would overrun its share, so the next one is paid for in advance.
static double claim(const turn_t *turn) {
    return dearness(turn->engine) * (turn->spent + 2 * turn->last);
}

static turn_t *next_turn(roster_t *roster) {
    turn_t *next = NULL;
    for (size_t i = 0; i < roster->turns.count; i++) {
        turn_t *turn = &roster->turns.items[i];
        if (turn->progress == ENGINE_WORKING && (!next || claim(turn) < claim(next)))
            next = turn;
    }
    return next;
}

static void wake_waiting(roster_t *roster) {
    for (size_t i = 0; i < roster->turns.count; i++)
        if (roster->turns.items[i].progress == ENGINE_WAITING)
            roster->turns.items[i].progress = ENGINE_WORKING;
}

static void take_turn(roster_t *roster, turn_t *turn) {
    double started = clock_seconds();
    bool opening = is_opening(roster);
    uint32_t effort = opening ? smt_effort(roster->smt) : 0;
    if (!turn->state)
        turn->state = turn->engine->start(roster->task, roster->smt);
    stop_t stop =
        STOP_AFTER(turn->allowance + roster->spent / dearness(turn->engine), &roster->task->stop);
    turn->progress = turn->engine->advance(turn->state, &stop);
    double now = clock_seconds();
    turn->last = opening
                     ? SECONDS_PER_PIECE + SECONDS_PER_EFFORT * (smt_effort(roster->smt) - effort)
                     : now - started;
    turn->spent += turn->last;
    roster->spent += turn->last;
    if (now >= stop.deadline)
        turn->allowance = 1.5 * (now - started);
    if (turn->progress != ENGINE_WAITING)
        wake_waiting(roster);
}

static progress_t run(roster_t *roster, double until, bool opening_only) {
    wake_waiting(roster);
    for (turn_t *turn; (turn = next_turn(roster));) {
        if (stop_due(&roster->task->stop) || (until > 0 && clock_seconds() >= until) ||
            (opening_only && !is_opening(roster)))
            return ENGINE_WORKING;
        take_turn(roster, turn);
    }
    for (size_t i = 0; i < roster->turns.count; i++)
        if (roster->turns.items[i].progress == ENGINE_WAITING)
            return ENGINE_WAITING;
    return ENGINE_DONE;
}

progress_t roster_run(roster_t *roster, double until) {
    return run(roster, until, false);
}

progress_t roster_open(roster_t *roster) {
    return run(roster, 0, true);
}
