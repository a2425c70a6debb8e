// What the two ends of a job share. For this folder only.
#ifndef TUI_JOB_CHANNEL_H
#define TUI_JOB_CHANNEL_H

#include <pthread.h>
#include <sys/types.h>

#include "tui/job/job.h"

// Under a sanitizer a child frees all that it has, and may report on standard error.
#if defined(__SANITIZE_ADDRESS__)
#define CHECKS_LEAKS 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define CHECKS_LEAKS 1
#endif
#endif
#ifndef CHECKS_LEAKS
#define CHECKS_LEAKS 0
#endif

// On the socket, a frame is one of these and then a packet_put_bytes.
typedef enum { FRAME_PACKET, FRAME_IDLE, FRAME_DONE } frame_t;

// In memory that both processes see.
typedef struct {
    stop_t stop, nudged;
    _Atomic uint64_t nudge;
} signals_t;

struct job {
    const job_class_t *kind;
    void *context;
    int socket;
    signals_t *signals;
    packet_t incoming, outgoing;

    // The parent's.
    job_t **slot; // null once the job is over
    const void *owner;
    pid_t child;      // or 0 once it is collected
    unsigned pending; // its run, and requests not yet answered
    double kill_at;   // or 0
    int start_error;

    // The child's.
    pthread_mutex_t lock;
    smt_t *smt;
};

void frame_put(packet_t *stream, frame_t frame, const packet_t *packet);
// Takes the next frame if all of it has come. `packet` borrows the stream's bytes.
bool frame_take(packet_t *stream, frame_t *frame, packet_t *packet);
// Reads what is there, after dropping the frames already taken. Returns as recv does.
ssize_t stream_fill(packet_t *stream, int socket, int flags);
// Writes all, or with MSG_DONTWAIT all that fits. False if the other end is gone.
bool stream_flush(packet_t *stream, int socket, int flags);

_Noreturn void child_main(job_t *job, pid_t parent, job_limits_t limits);

#endif
