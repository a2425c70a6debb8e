// The runner hands the members of a set to an examiner in a job. A member that uses up its spell
// waits for the next round, which has longer ones; one that kills the job is reported, and a new
// job goes on with the rest.
#ifndef TUI_FEATURES_SET_RUNNER_H
#define TUI_FEATURES_SET_RUNNER_H

#include "tui/features/set/examiner.h"

typedef struct {
    // Set these before the start.
    set_t *set;
    examiner_t examiner;
    double patience; // seconds, for a spell in the first round
    // After each spell, with the member's cells up to date. `report`, which stays the runner's, is
    // null until it is the last word on the member.
    void (*news)(void *context, member_t *member, json_t *report);
    void (*message)(void *context, const char *text); // told each text once; may be null
    void *context;

    job_t *job;
    index_list_t round, next_round;
    size_t turn;      // in the round
    member_t *member; // at work, or null once all is over
    double deadline, spell_end;
    double guaranteed; // seconds that a member must leave to each after it
    size_t done, store_bytes;
    map_t messages;
} runner_t;

// `deadline` is on clock_seconds, or 0. The runner must not move until it is freed.
void runner_start(runner_t *runner, double deadline);
// Cancels the job too.
void runner_free(runner_t *runner);

#endif
