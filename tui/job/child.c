// A job, as its child process lives it.
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tui/job/channel.h"

#if CHECKS_LEAKS
#include <sanitizer/lsan_interface.h>
#endif

// Z3 recurses over deep terms. Only the pages that are touched cost memory.
enum { MAIN_STACK = 1 << 30, THREAD_STACK = 1 << 27, QUEUE_LIMIT = 1 << 16 };

enum { NICENESS = 2, BACKGROUND_NICENESS = 7 };

static void post(job_t *job, frame_t frame, packet_t *packet, bool urgent) {
    pthread_mutex_lock(&job->lock);
    frame_put(&job->outgoing, frame, packet);
    if ((urgent || job->outgoing.bytes.count > QUEUE_LIMIT) &&
        !stream_flush(&job->outgoing, job->socket, 0))
        _exit(EXIT_FAILURE);
    pthread_mutex_unlock(&job->lock);
    packet_free(packet);
}

void job_send(job_t *job, packet_t *event) {
    post(job, FRAME_PACKET, event, true);
}

void job_queue(job_t *job, packet_t *event) {
    post(job, FRAME_PACKET, event, false);
}

const stop_t *job_stop(const job_t *job) {
    return &job->signals->stop;
}

const stop_t *job_nudged(const job_t *job) {
    return &job->signals->nudged;
}

bool job_take_nudge(job_t *job, uint64_t *number) {
    if (!atomic_exchange(&job->signals->nudged.requested, false))
        return false;
    *number = job->signals->nudge;
    return true;
}

smt_t *job_smt(job_t *job) {
    if (!job->smt)
        job->smt = smt_new();
    return job->smt;
}

// The terminal and its signals are the parent's business.
static void leave_terminal(void) {
    static const int defaults[] = {SIGTERM, SIGHUP, SIGTSTP, SIGWINCH, SIGCONT, SIGABRT};
    for (size_t i = 0; i < COUNT(defaults); i++)
        signal(defaults[i], SIG_DFL);
    signal(SIGINT, SIG_IGN);
    int nowhere = open("/dev/null", O_RDWR);
    dup2(nowhere, STDIN_FILENO);
    dup2(nowhere, STDOUT_FILENO);
#ifndef __SANITIZE_THREAD__
    if (!CHECKS_LEAKS)
        dup2(nowhere, STDERR_FILENO);
#endif
    close(nowhere);
}

static void widen_stacks(void) {
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    if (stack.rlim_cur < MAIN_STACK) {
        stack.rlim_cur = stack.rlim_max < MAIN_STACK ? stack.rlim_max : MAIN_STACK;
        setrlimit(RLIMIT_STACK, &stack);
    }
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

static void serve(job_t *job) {
    post(job, FRAME_IDLE, &(packet_t){0}, true);
    while (stream_fill(&job->incoming, job->socket, 0) > 0) {
        frame_t frame;
        packet_t request;
        while (frame_take(&job->incoming, &frame, &request)) {
            job->kind->serve(job, job->context, &request);
            post(job, FRAME_IDLE, &(packet_t){0}, true);
        }
    }
}

_Noreturn void child_main(job_t *job, pid_t parent, job_limits_t limits) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    leave_terminal();
    widen_stacks();
    if (limits.polite)
        setpriority(PRIO_PROCESS, 0,
                    getpriority(PRIO_PROCESS, 0) +
                        (job->kind->background ? BACKGROUND_NICENESS : NICENESS));
    smt_limit_memory(limits.megabytes);
    pthread_mutex_init(&job->lock, NULL);

    if (job->kind->run)
        job->kind->run(job, job->context);
    if (job->kind->serve)
        serve(job);
#if CHECKS_LEAKS
    if (job->kind->release)
        job->kind->release(job->context);
    if (job->smt)
        smt_free(job->smt);
    __lsan_do_leak_check();
#endif
    post(job, FRAME_DONE, &(packet_t){0}, true);
    _exit(EXIT_SUCCESS);
}
