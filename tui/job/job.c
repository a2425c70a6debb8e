// Jobs, as the parent sees them.
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tui/job/channel.h"

// How long a child may overstay its deadline, to send what it has.
static const double OVERSTAY = 0.5;

// A job that is over stays here until its child is collected, so hooks may end jobs at any time.
static VEC(job_t *) jobs;
static job_limits_t limits;

void jobs_limit(job_limits_t wanted) {
    limits = wanted;
}

static size_t default_megabytes(void) {
    size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur < bytes)
        bytes = space.rlim_cur;
    return bytes / 2 >> 20;
}

static bool spawn(job_t *job) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    if (!limits.megabytes)
        limits.megabytes = default_megabytes();
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        close(ends[0]);
        for (size_t i = 0; i < jobs.count; i++)
            if (jobs.items[i]->socket >= 0)
                close(jobs.items[i]->socket);
        job->socket = ends[1];
        child_main(job, parent, limits);
    }
    int error = errno;
    close(ends[1]);
    job->socket = ends[0];
    job->child = child > 0 ? child : 0;
    errno = error;
    return child > 0;
}

void job_start(job_t **slot, const job_class_t *kind, void *context, double deadline) {
    job_cancel(*slot);
    job_t *job = *slot = xcalloc(1, sizeof *job);
    *job = (job_t){.kind = kind, .context = context, .socket = -1, .slot = slot, .pending = 1};
    job->kill_at = deadline > 0 ? deadline + OVERSTAY : 0;
    job->signals =
        mmap(NULL, sizeof(signals_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (job->signals == MAP_FAILED)
        abort();
    job->signals->stop.deadline = deadline;
    job->signals->nudged.parent = &job->signals->stop;
    vec_push(&jobs, job);
    if (!spawn(job)) {
        job->start_error = errno;
        job->kill_at = clock_seconds();
    }
}

void job_request(job_t *job, packet_t *request) {
    frame_put(&job->outgoing, FRAME_PACKET, request);
    packet_free(request);
    job->pending++;
    stream_flush(&job->outgoing, job->socket, MSG_DONTWAIT);
}

static int collect(job_t *job) {
    int status = 0;
    while (job->child && waitpid(job->child, &status, 0) < 0 && errno == EINTR)
        continue;
    job->child = 0;
    return status;
}

void job_cancel(job_t *job) {
    if (!job)
        return;
    if (CHECKS_LEAKS && !job->pending) {
        shutdown(job->socket, SHUT_WR);
        collect(job);
    }
    if (job->child)
        kill(job->child, SIGKILL);
    if (job->socket >= 0)
        close(job->socket);
    job->socket = -1;
    *job->slot = NULL;
    job->slot = NULL;
}

bool job_busy(const job_t *job) {
    return job && job->slot && job->pending;
}

void job_nudge(job_t *job, uint64_t number) {
    job->signals->nudge = number;
    job->signals->nudged.requested = true;
}

void job_set_owner(job_t *job, const void *owner) {
    job->owner = owner;
}

void jobs_cancel(const void *owner) {
    for (size_t i = 0; i < jobs.count; i++)
        if (jobs.items[i]->slot && jobs.items[i]->owner == owner)
            job_cancel(jobs.items[i]);
}

void jobs_interrupt(double grace) {
    double kill_at = clock_seconds() + grace;
    for (size_t i = 0; i < jobs.count; i++) {
        job_t *job = jobs.items[i];
        if (!job_busy(job))
            continue;
        job->signals->stop.requested = true;
        if (job->kill_at == 0 || kill_at < job->kill_at)
            job->kill_at = kill_at;
    }
}

const char *jobs_activity(void) {
    for (size_t i = jobs.count; i-- > 0;)
        if (job_busy(jobs.items[i]))
            return jobs.items[i]->kind->title ? jobs.items[i]->kind->title : "working";
    return NULL;
}

static void end(job_t *job, job_end_t how, const char *reason) {
    job_cancel(job);
    if (job->kind->ended)
        job->kind->ended(job->context, how, reason);
    else if (how == JOB_DIED && limits.mourn)
        limits.mourn(reason);
}

static const char *why_stopped(const job_t *job) {
    const stop_t *stop = &job->signals->stop;
    return stop->requested ? "interrupted" : stop_due(stop) ? "out of time" : NULL;
}

static void end_in_death(job_t *job) {
    int status = collect(job);
    char *reason = job->start_error
                       ? xformat("the solver cannot be started: %s", strerror(job->start_error))
                   : WIFSIGNALED(status)
                       ? xformat("the solver's process died (%s)", strsignal(WTERMSIG(status)))
                       : xformat("the solver's process died (status %d)", WEXITSTATUS(status));
    end(job, JOB_DIED, reason);
    free(reason);
}

static void become_idle(job_t *job) {
    // An interruption is for the requests at hand, not for later ones.
    if (--job->pending == 0 && atomic_exchange(&job->signals->stop.requested, false))
        job->kill_at = job->signals->stop.deadline > 0 ? job->signals->stop.deadline + OVERSTAY : 0;
}

// Returns whether anything had come.
static bool deliver(job_t *job) {
    ssize_t got = stream_fill(&job->incoming, job->socket, MSG_DONTWAIT);
    if (got < 0 && errno == EAGAIN)
        return false;
    frame_t frame;
    packet_t packet;
    while (job->slot && frame_take(&job->incoming, &frame, &packet)) {
        if (frame == FRAME_DONE)
            end(job, JOB_FINISHED, why_stopped(job));
        else if (frame == FRAME_IDLE)
            become_idle(job);
        else if (job->kind->receive)
            job->kind->receive(job->context, &packet);
    }
    if (job->slot && got <= 0)
        end_in_death(job);
    return true;
}

static void evict(job_t *job) {
    if (job->start_error) {
        end_in_death(job);
        return;
    }
    // What it has already sent still counts.
    deliver(job);
    if (job->slot && job->kill_at > 0)
        end(job, JOB_INTERRUPTED, why_stopped(job));
}

static void sweep(void) {
    size_t kept = 0;
    for (size_t i = 0; i < jobs.count; i++) {
        job_t *job = jobs.items[i];
        if (job->slot || (job->child && waitpid(job->child, NULL, WNOHANG) == 0)) {
            jobs.items[kept++] = job;
            continue;
        }
        munmap(job->signals, sizeof(signals_t));
        packet_free(&job->incoming);
        packet_free(&job->outgoing);
        free(job);
    }
    jobs.count = kept;
}

bool jobs_poll(int descriptor, double seconds) {
    sweep();
    size_t count = jobs.count;
    struct pollfd *watched = xcalloc(count + 1, sizeof *watched);
    double now = clock_seconds();
    for (size_t i = 0; i < count; i++) {
        const job_t *job = jobs.items[i];
        watched[i].fd = job->socket;
        watched[i].events = (short)(POLLIN | (job->outgoing.bytes.count ? POLLOUT : 0));
        if (job->slot && job->kill_at > 0 && (seconds < 0 || job->kill_at - now < seconds))
            seconds = fmax(0, job->kill_at - now);
    }
    watched[count] = (struct pollfd){.fd = descriptor, .events = POLLIN};
    poll(watched, count + 1, seconds < 0 ? -1 : (int)ceil(fmin(seconds, 3600) * 1000));

    bool news = false;
    for (size_t i = 0; i < count; i++) {
        job_t *job = jobs.items[i];
        if (job->slot && watched[i].revents & POLLOUT)
            stream_flush(&job->outgoing, job->socket, MSG_DONTWAIT);
        if (job->slot && watched[i].revents & ~POLLOUT)
            news |= deliver(job);
        if (job->slot && job->kill_at > 0 && clock_seconds() >= job->kill_at) {
            evict(job);
            news = true;
        }
    }
    free(watched);
    return news;
}

void jobs_finish(void) {
    for (size_t i = 0; i < jobs.count; i++) {
        if (jobs.items[i]->slot)
            job_cancel(jobs.items[i]);
        collect(jobs.items[i]);
    }
    sweep();
    vec_free(&jobs);
}
