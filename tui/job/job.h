// Jobs: work in a forked child, which sees the parent's memory as it was at the fork and sends
// packets back. Z3 runs only in jobs, so that its crashes, hangs and appetite cost the user
// nothing. A child has a large stack and a memory limit, and dies with its parent.
#ifndef TUI_JOB_JOB_H
#define TUI_JOB_JOB_H

#include "tui/job/packet.h"

typedef struct job job_t;

typedef enum {
    JOB_FINISHED,    // its function returned, if only because its stop was due
    JOB_INTERRUPTED, // by the user, or killed for overstaying its deadline
    JOB_DIED,        // it crashed or was killed, or could not be started
} job_end_t;

// `context` is the pointer given to job_start: in the child, to the child's copy.
typedef struct {
    const char *title; // shown while it works: "generating tests"

    // In the child; either may be null. `run` comes first. With `serve`, the child then stays to
    // answer each job_request in turn, and counts as busy only while it has one.
    void (*run)(job_t *job, void *context);
    void (*serve)(job_t *job, void *context, packet_t *request);
    // In the child, and only where leaks are looked for: frees what `serve` kept. May be null.
    void (*release)(void *context);

    // In the parent; either may be null. Both may start and cancel jobs.
    void (*receive)(void *context, packet_t *event);
    // The last call, with the slot already null. `reason` says why it died or was
    // stopped ("out of time"), and is null if its stop was not yet due when it finished.
    void (*ended)(void *context, job_end_t end, const char *reason);

    bool background; // on the screen it yields the processor to the jobs that the user waits for
} job_class_t;

// ---- In the parent

// Cancels the job in `*slot`, if any, and starts another there. The slot, which must not move, is
// null again once the job is over. `deadline` is on clock_seconds, or 0: then the child's stop is
// due, and a moment later it is killed. In a session use session_start_job.
void job_start(job_t **slot, const job_class_t *kind, void *context, double deadline);
// Sends the packet to `serve`, and frees it.
void job_request(job_t *job, packet_t *request);
// Kills the child at once. No hook is called. A null job is none, here and in job_busy.
void job_cancel(job_t *job);
bool job_busy(const job_t *job);
// Makes job_nudged due in the child, which can then read the number.
void job_nudge(job_t *job, uint64_t number);
// Marks the job for jobs_cancel.
void job_set_owner(job_t *job, const void *owner);

// For all jobs started from now on. All zeroes is the default.
typedef struct {
    size_t megabytes;                  // for Z3; 0 for half of the machine's memory
    bool polite;                       // they yield the processor to the screen
    void (*mourn)(const char *reason); // told of the death of a job that has no `ended`
} job_limits_t;

void jobs_limit(job_limits_t limits);
void jobs_cancel(const void *owner);
// Asks each busy job to stop, and kills those that have not within `grace` seconds.
void jobs_interrupt(double grace);
// The title of a busy job, or null if none is.
const char *jobs_activity(void);
// Waits up to `seconds` (for ever if negative) for a signal, for input on `descriptor` (unless that
// is -1) or for events, and delivers those. Returns whether any hook was called.
bool jobs_poll(int descriptor, double seconds);
// Kills and collects all children, before the program ends.
void jobs_finish(void);

// ---- In the child

// Sends the packet to `receive`, and frees it. May be called from any thread.
void job_send(job_t *job, packet_t *event);
// The same for news that can wait: it leaves with the next job_send, or at the end.
void job_queue(job_t *job, packet_t *event);

// Due at the deadline, and when the user interrupts.
const stop_t *job_stop(const job_t *job);
// Due as job_stop is, and also from a job_nudge until job_take_nudge, which gives its number.
const stop_t *job_nudged(const job_t *job);
bool job_take_nudge(job_t *job, uint64_t *number);

// The child's own Z3 context, made on first use. Do not free it.
smt_t *job_smt(job_t *job);

#endif
