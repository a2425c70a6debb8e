#include "core/smt/context.h"

#include <string.h>
#include <unistd.h>

#include "core/system/thread.h"

enum {
    WATCH_NANOSECONDS = 1000000,
    WATCHER_STACK = 1 << 18,
    // Z3_solver_interrupt is safe at any moment but can go unheard; after this many the whole
    // context is interrupted instead.
    GENTLE_INTERRUPTS = 20,
};

static _Thread_local bool failed;

static void note_failure(Z3_context z3, Z3_error_code code) {
    (void)z3;
    (void)code;
    failed = true;
}

bool smt_take_failure(void) {
    bool was = failed;
    failed = false;
    return was;
}

static Z3_params new_parameters(Z3_context z3, arithmetic_t arithmetic) {
    Z3_params parameters = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, parameters);
    // By default each check takes over SIGINT.
    Z3_params_set_bool(z3, parameters, Z3_mk_string_symbol(z3, "ctrl_c"), false);
    if (arithmetic == ARITHMETIC_LIGHT) {
        Z3_params_set_uint(z3, parameters, Z3_mk_string_symbol(z3, "arith.solver"), 2);
        Z3_params_set_uint(z3, parameters, Z3_mk_string_symbol(z3, "relevancy"), 0);
        Z3_params_set_bool(z3, parameters, Z3_mk_string_symbol(z3, "arith.propagate_eqs"), false);
    }
    return parameters;
}

static void configure_process(void) {
    Z3_global_param_set("model.compact", "false");
    Z3_toggle_warning_messages(false);
}

smt_t *smt_new(void) {
    static pthread_once_t configured = PTHREAD_ONCE_INIT;
    pthread_once(&configured, configure_process);
    smt_t *smt = xcalloc(1, sizeof *smt);
    Z3_context z3 = smt->z3 = Z3_mk_context_rc(NULL);
    if (!z3)
        abort();
    Z3_set_error_handler(z3, note_failure);
    Z3_sort (*const makers[])(Z3_context) = {Z3_mk_bool_sort, Z3_mk_int_sort, Z3_mk_real_sort};
    for (size_t i = 0; i < COUNT(makers); i++) {
        smt->sorts[i] = makers[i](z3);
        Z3_inc_ref(z3, Z3_sort_to_ast(z3, smt->sorts[i]));
    }
    for (arithmetic_t arithmetic = 0; arithmetic < COUNT(smt->parameters); arithmetic++)
        smt->parameters[arithmetic] = new_parameters(z3, arithmetic);
    smt->idle = smt_new_solver(smt, ARITHMETIC_LIGHT);
    pthread_mutex_init(&smt->lock, NULL);
    pthread_cond_init(&smt->wake, NULL);
    return smt;
}

void smt_free(smt_t *smt) {
    if (!smt)
        return;
    if (smt->watching) {
        pthread_mutex_lock(&smt->lock);
        smt->closing = true;
        pthread_cond_signal(&smt->wake);
        pthread_mutex_unlock(&smt->lock);
        pthread_join(smt->watcher, NULL);
    }
    Z3_solver_dec_ref(smt->z3, smt->idle);
    for (size_t i = 0; i < COUNT(smt->parameters); i++)
        Z3_params_dec_ref(smt->z3, smt->parameters[i]);
    for (size_t i = 0; i < COUNT(smt->sorts); i++)
        Z3_dec_ref(smt->z3, Z3_sort_to_ast(smt->z3, smt->sorts[i]));
    Z3_del_context(smt->z3);
    pthread_cond_destroy(&smt->wake);
    pthread_mutex_destroy(&smt->lock);
    free(smt);
}

static pthread_mutex_t spares_lock = PTHREAD_MUTEX_INITIALIZER;
static VEC(smt_t *) spares;
static pid_t spares_owner; // after a fork their watchers are gone

smt_t *smt_borrow(void) {
    pthread_mutex_lock(&spares_lock);
    smt_t *smt = spares.count && spares_owner == getpid() ? vec_pop(&spares) : NULL;
    pthread_mutex_unlock(&spares_lock);
    return smt ? smt : smt_new();
}

void smt_give_back(smt_t *smt) {
    pthread_mutex_lock(&spares_lock);
    if (spares_owner != getpid())
        spares.count = 0;
    spares_owner = getpid();
    vec_push(&spares, smt);
    pthread_mutex_unlock(&spares_lock);
}

uint32_t smt_effort(smt_t *smt) {
    Z3_context z3 = smt->z3;
    Z3_stats figures = Z3_solver_get_statistics(z3, smt->idle);
    uint32_t effort = smt->effort;
    if (!figures)
        return effort;
    Z3_stats_inc_ref(z3, figures);
    for (unsigned i = 0; i < Z3_stats_size(z3, figures); i++)
        if (strcmp(Z3_stats_get_key(z3, figures, i), "rlimit count") == 0 &&
            Z3_stats_is_uint(z3, figures, i))
            effort += Z3_stats_get_uint_value(z3, figures, i);
    Z3_stats_dec_ref(z3, figures);
    return effort;
}

void smt_limit_memory(size_t megabytes) {
    char *text = xformat("%zu", megabytes);
    Z3_global_param_set("memory_max_size", text);
    free(text);
}

char *smt_version(void) {
    unsigned major, minor, build, revision;
    Z3_get_version(&major, &minor, &build, &revision);
    return xformat("%u.%u.%u", major, minor, build);
}

Z3_solver smt_new_solver(smt_t *smt, arithmetic_t arithmetic) {
    Z3_solver solver = Z3_mk_simple_solver(smt->z3);
    Z3_solver_inc_ref(smt->z3, solver);
    Z3_solver_set_params(smt->z3, solver, smt->parameters[arithmetic]);
    return solver;
}

void smt_drop_solver(smt_t *smt, Z3_solver *solver) {
    if (*solver)
        Z3_solver_dec_ref(smt->z3, *solver);
    *solver = NULL;
}

static void *watch(void *argument) {
    smt_t *smt = argument;
    pthread_mutex_lock(&smt->lock);
    while (!smt->closing) {
        unsigned seen = smt->checks;
        struct timespec until;
        clock_gettime(CLOCK_MONOTONIC, &until);
        until.tv_nsec += WATCH_NANOSECONDS;
        until.tv_sec += until.tv_nsec / 1000000000;
        until.tv_nsec %= 1000000000;
        pthread_cond_clockwait(&smt->wake, &smt->lock, CLOCK_MONOTONIC, &until);
        // A check that has only just started could erase an interrupt.
        if (smt->checks != seen || smt->closing)
            continue;
        if (!smt->running) {
            smt->parked = true;
            pthread_cond_wait(&smt->wake, &smt->lock);
            smt->parked = false;
        } else if (stop_due(smt->stop)) {
            if (++smt->interrupts <= GENTLE_INTERRUPTS)
                Z3_solver_interrupt(smt->z3, smt->running);
            else
                Z3_interrupt(smt->z3);
        }
    }
    pthread_mutex_unlock(&smt->lock);
    return NULL;
}

static void begin_watch(smt_t *smt, Z3_solver solver, const stop_t *stop) {
    if (!smt->watching)
        smt->watching = thread_start(&smt->watcher, WATCHER_STACK, watch, smt);
    pthread_mutex_lock(&smt->lock);
    smt->running = solver;
    smt->stop = stop;
    smt->checks++;
    smt->interrupts = 0;
    if (smt->parked)
        pthread_cond_signal(&smt->wake);
    pthread_mutex_unlock(&smt->lock);
}

static unsigned end_watch(smt_t *smt) {
    pthread_mutex_lock(&smt->lock);
    smt->running = NULL;
    unsigned interrupts = smt->interrupts;
    pthread_mutex_unlock(&smt->lock);
    return interrupts;
}

// Z3_interrupt that arrives after a check has ended leaves the context cancelled, and a cancelled
// context drops assertions in silence. Any check resets that.
static void clear_cancellation(smt_t *smt) {
    Z3_solver_check(smt->z3, smt->idle);
}

answer_t smt_check(smt_t *smt, Z3_solver solver, const Z3_ast *assumptions, size_t count,
                   const stop_t *stop) {
    if (stop)
        begin_watch(smt, solver, stop);
    Z3_lbool answer = Z3_solver_check_assumptions(smt->z3, solver, (unsigned)count, assumptions);
    unsigned interrupts = stop ? end_watch(smt) : 0;
    if (interrupts > GENTLE_INTERRUPTS)
        clear_cancellation(smt);
    if (smt_take_failure() || interrupts || answer == Z3_L_UNDEF)
        return ANSWER_UNKNOWN;
    return answer == Z3_L_TRUE ? ANSWER_SAT : ANSWER_UNSAT;
}

bool smt_read_core(smt_t *smt, Z3_solver solver, map_t *needed) {
    Z3_context z3 = smt->z3;
    Z3_ast_vector core = Z3_solver_get_unsat_core(z3, solver);
    if (!core)
        return false;
    Z3_ast_vector_inc_ref(z3, core);
    for (unsigned i = 0, count = Z3_ast_vector_size(z3, core); i < count; i++)
        map_put(needed, (uintptr_t)Z3_ast_vector_get(z3, core, i), true);
    Z3_ast_vector_dec_ref(z3, core);
    return true;
}
