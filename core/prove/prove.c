// The portfolio. All engines start on the caller's thread, because most goals fall before a second
// Z3 context could be made; if the task lasts, they spread over the threads allowed.
#include "core/prove/prove.h"

#include "core/prove/roster.h"
#include "core/system/thread.h"

// Each further engine starts this much later, so that a plain induction is not held up.
static const double STAGGER_SECONDS = 0.001, STAGGER_PER_TERM = 4e-6;
enum { IDLE_NANOSECONDS = 500000 };

static const engine_t *const usual_engines[] = {&bmc_engine, &induction_engine, &lone_engine,
                                                &pdr_engine, &invariant_engine, NULL};

typedef struct {
    roster_t roster;
    atomic_uint *busy; // how many crews are not waiting or done
    pthread_t thread;
    bool started;
} crew_t;

// A crew whose engines all wait goes on asking for as long as another crew is at work.
static void work(crew_t *crew) {
    for (;;) {
        bool alone = *crew->busy == 1;
        progress_t progress = roster_run(&crew->roster, 0);
        unsigned others = --*crew->busy;
        if (progress != ENGINE_WAITING || (alone && !others))
            return;
        nanosleep(&(struct timespec){.tv_nsec = IDLE_NANOSECONDS}, NULL);
        ++*crew->busy;
    }
}

static void *work_apart(void *argument) {
    crew_t *crew = argument;
    crew->roster.smt = smt_borrow();
    work(crew);
    roster_free(&crew->roster);
    smt_give_back(crew->roster.smt);
    return NULL;
}

// The last engine stays where it is, as it has the most to lose by starting again.
static void spread(roster_t *roster, unsigned threads) {
    size_t engines = roster->turns.count;
    size_t count = threads < engines ? threads : engines;
    crew_t *crews = xcalloc(count, sizeof *crews);
    atomic_uint busy = 1;
    for (size_t c = 1; c < count; c++) {
        crews[c] = (crew_t){.roster.task = roster->task, .busy = &busy};
        for (size_t i = 0; i < engines; i++)
            if (i * count / engines == count - 1 - c &&
                roster->turns.items[i].progress != ENGINE_DONE)
                roster_add(&crews[c].roster, roster->turns.items[i].engine, 0);
        busy++;
        crews[c].started = thread_start(&crews[c].thread, THREAD_DEEP_STACK, work_apart, &crews[c]);
        if (!crews[c].started) {
            busy--;
            roster_free(&crews[c].roster);
        }
        for (size_t i = 0; crews[c].started && i < engines; i++)
            if (i * count / engines == count - 1 - c)
                roster_retire(roster, i);
    }
    crews[0] = (crew_t){.roster = *roster, .busy = &busy};
    work(&crews[0]);
    for (size_t c = 1; c < count; c++)
        if (crews[c].started)
            pthread_join(crews[c].thread, NULL);
    free(crews);
}

void prove(const prover_t *prover, const term_t *goals, size_t count,
           const prove_observer_t *observer, result_t *results) {
    task_t *task = task_new(prover, NULL, goals, count, observer, results);
    roster_t roster = {.task = task, .smt = prover->smt};
    const engine_t *const *engines = prover->engines ? prover->engines : usual_engines;
    double stagger = STAGGER_SECONDS + STAGGER_PER_TERM * (double)task->slice.terms.count;
    for (size_t i = 0; engines[i]; i++)
        if (engines[i] != &lone_engine || count > 1)
            roster_add(&roster, engines[i], i < 2 ? 0 : stagger);
    unsigned threads = roster.turns.count > 1 ? thread_count(prover->jobs) : 1;
    progress_t progress = threads > 1 ? roster_open(&roster) : roster_run(&roster, 0);
    if (progress == ENGINE_WORKING && !stop_due(&task->stop))
        spread(&roster, threads);
    roster_free(&roster);
    task_free(task);
}
