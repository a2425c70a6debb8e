#include "core/simulate/outlook.h"

#include "core/simulate/ray.h"

enum {
    ROUNDS = 4,         // each looks further back than the last, and waits longer for an answer
    REAL_HALVINGS = 14, // in search of a real's bound
    GALLOP_FACTOR = 8,
};

static const value_t FAR = 1000000000000000;
static const double FIRST_SECONDS = 0.25;

typedef struct {
    uint32_t variable;
    const type_t *type;
    term_t term;
    outlook_t outlook;
    value_t least, most; // of the values seen
    bool news;
} signal_t;

typedef struct {
    simulator_t *simulator;
    scenario_t *scenario;
    terms_t *terms;
    size_t step, reach;
    double seconds;
    const stop_t *stop;
    outlook_observer_t observer;
    VEC(signal_t) signals;
} survey_t;

// A run that a solver found, of the steps from `start` on, and the value in it that was asked
// about.
typedef struct {
    term_t term;
    trace_t *trace;
    size_t start;
    value_t value;
} sample_t;

bool outlook_settled(const outlook_t *outlook, const type_t *type) {
    return outlook->complete ||
           (outlook->many && (type->enumeration || (outlook->low.kind && outlook->high.kind)));
}

static void see(signal_t *signal, value_t value) {
    outlook_t *outlook = &signal->outlook;
    if (!outlook->count || value_compare(value, signal->least) < 0)
        signal->least = value;
    if (!outlook->count || value_compare(value, signal->most) > 0)
        signal->most = value;
    size_t at = 0;
    while (at < outlook->count && value_compare(outlook->values[at], value) < 0)
        at++;
    if (outlook->many || (at < outlook->count && outlook->values[at] == value))
        return;
    signal->news = true;
    outlook->many = outlook->count == OUTLOOK_VALUES;
    if (outlook->many)
        return;
    for (size_t i = outlook->count++; i > at; i--)
        outlook->values[i] = outlook->values[i - 1];
    outlook->values[at] = value;
    const enumeration_t *enumeration = signal->type->enumeration;
    outlook->complete = signal->type->sort == SORT_BOOL ? outlook->count == 2
                        : enumeration                   ? outlook->count == enumeration->count
                                                        : false;
}

static void tell(survey_t *survey) {
    for (size_t i = 0; i < survey->signals.count; i++) {
        signal_t *signal = &survey->signals.items[i];
        if (signal->news)
            survey->observer.learnt(survey->observer.context, signal->variable, &signal->outlook);
        signal->news = false;
    }
}

// Every signal learns from the run that answers a question about one. `sample` may be null.
static answer_t ask_for(survey_t *survey, term_t question, sample_t *sample) {
    window_t window = {0};
    stop_t stop = STOP_AFTER(survey->seconds, survey->stop);
    answer_t answer = window_ask(&window, survey->simulator, survey->scenario, question,
                                 survey->step, survey->reach, &stop);
    for (size_t i = 0; answer == ANSWER_SAT && i < survey->signals.count; i++) {
        signal_t *signal = &survey->signals.items[i];
        if (outlook_settled(&signal->outlook, signal->type))
            continue;
        value_t value;
        if (solver_value(window.solver,
                         window_at(&window, survey->scenario, signal->term, survey->step), &value))
            see(signal, value);
        else
            answer = ANSWER_UNKNOWN;
    }
    if (answer == ANSWER_SAT && sample) {
        solver_value(window.solver,
                     window_at(&window, survey->scenario, sample->term, survey->step),
                     &sample->value);
        sample->start = window.start;
        sample->trace =
            solver_trace(window.solver, scenario_length(survey->scenario) - window.start);
    }
    window_close(&window);
    return answer;
}

static answer_t ask(survey_t *survey, term_t question) {
    return ask_for(survey, question, NULL);
}

static term_t is_new(const survey_t *survey, const signal_t *signal) {
    term_t seen[OUTLOOK_VALUES];
    for (size_t i = 0; i < signal->outlook.count; i++)
        seen[i] = term_is(survey->terms, signal->term, signal->outlook.values[i]);
    return term_not(survey->terms, term_any(survey->terms, seen, signal->outlook.count));
}

static void complete(signal_t *signal) {
    signal->outlook.complete = signal->news = true;
}

static bool may_be_forced(const signal_t *signal) {
    return !signal->outlook.complete && signal->outlook.count == 1;
}

// All at once while that works: one refutation then shows all the rest to be forced.
static void find_forced(survey_t *survey) {
    signal_t *signals = survey->signals.items;
    term_list_t differences = {0};
    answer_t answer = ANSWER_SAT;
    for (size_t last = SIZE_MAX; answer == ANSWER_SAT; last = differences.count) {
        differences.count = 0;
        for (size_t i = 0; i < survey->signals.count; i++)
            if (may_be_forced(&signals[i]))
                vec_push(&differences, is_new(survey, &signals[i]));
        if (!differences.count || differences.count == last)
            break;
        answer = ask(survey, term_any(survey->terms, differences.items, differences.count));
    }
    for (size_t i = 0; i < survey->signals.count; i++)
        if (may_be_forced(&signals[i]) &&
            (answer == ANSWER_UNSAT || ask(survey, is_new(survey, &signals[i])) == ANSWER_UNSAT))
            complete(&signals[i]);
    vec_free(&differences);
    tell(survey);
}

// ---- Bounds. `sign` is 1 for the upper, and -1 for the lower, which is the upper of the negation.

static value_t furthest(const signal_t *signal, int sign) {
    return sign > 0 ? signal->most : value_negate(signal->least);
}

static term_t is_beyond(const survey_t *survey, const signal_t *signal, int sign, value_t limit,
                        term_op_t op) {
    term_t bound = term_const(survey->terms, signal->type->sort, value_multiply(sign, limit));
    return sign > 0 ? term_binary(survey->terms, op, bound, signal->term)
                    : term_binary(survey->terms, op, signal->term, bound);
}

static answer_t ask_beyond(survey_t *survey, const signal_t *signal, int sign, value_t limit,
                           term_op_t op) {
    return ask(survey, is_beyond(survey, signal, sign, limit, op));
}

// A round number near the middle, strictly between the two; for integers, at least `low`.
static value_t between(value_t low, value_t high, sort_t sort) {
    value_t middle = value_divide(value_add(low, high), 2);
    if (sort == SORT_INT)
        return value_floor(middle);
    for (value_t unit = 1000;; unit = value_divide(unit, 10)) {
        value_t near =
            value_floor(value_add(value_divide(middle, unit), value_from_fraction(1, 2)));
        near = value_multiply(near, unit);
        if (value_compare(low, near) < 0 && value_compare(near, high) < 0)
            return near;
    }
}

// Finds a value that the signal never exceeds.
static bool gallop(survey_t *survey, signal_t *signal, int sign, value_t *limit) {
    for (value_t stride = 0;;
         stride = stride ? value_multiply(stride, GALLOP_FACTOR) : GALLOP_FACTOR) {
        *limit = furthest(signal, sign);
        *limit = stride ? value_add(value_floor(*limit), stride) : *limit;
        answer_t answer = ask_beyond(survey, signal, sign, *limit, TERM_LT);
        if (answer != ANSWER_SAT)
            return answer == ANSWER_UNSAT;
    }
}

static bound_t find_bound(survey_t *survey, signal_t *signal, int sign) {
    const bound_t unknown = {BOUND_UNKNOWN, 0};
    sort_t sort = signal->type->sort;
    value_t limit;
    if (!gallop(survey, signal, sign, &limit))
        return unknown;
    for (unsigned tries = 0; furthest(signal, sign) != limit; tries++) {
        if (sort == SORT_REAL && tries == REAL_HALVINGS)
            return ask_beyond(survey, signal, sign, limit, TERM_LE) == ANSWER_UNKNOWN
                       ? unknown
                       : (bound_t){furthest(signal, sign) == limit ? BOUND_REACHED : BOUND_EXCLUDED,
                                   value_multiply(sign, limit)};
        // The solver's values tend to lie on the bound itself.
        value_t tried =
            tries % 3 == 0 ? furthest(signal, sign) : between(furthest(signal, sign), limit, sort);
        answer_t answer = ask_beyond(survey, signal, sign, tried, TERM_LT);
        if (answer == ANSWER_UNKNOWN)
            return unknown;
        if (answer == ANSWER_UNSAT)
            limit = tried;
    }
    return (bound_t){BOUND_REACHED, value_multiply(sign, limit)};
}

// Asks for a far value, and then for a much further one, since the two runs may show a ray.
static answer_t ask_far(survey_t *survey, signal_t *signal, int sign, bound_t *bound) {
    sample_t near = {.term = signal->term}, far = near;
    answer_t answer = ask_for(survey, is_beyond(survey, signal, sign, FAR, TERM_LT), &near);
    value_t further = value_add(value_floor(value_abs(near.value)), value_multiply(FAR, FAR));
    if (answer == ANSWER_SAT)
        answer = ask_for(survey, is_beyond(survey, signal, sign, further, TERM_LT), &far);
    if (answer == ANSWER_SAT) {
        bool endless =
            near.trace && far.trace && near.start == far.start &&
            ray_direction(survey->scenario, survey->simulator->circuit, near.start, near.trace,
                          far.trace, FAR, survey->step, signal->variable) == sign;
        bound->kind = endless ? BOUND_NONE : BOUND_FAR;
        signal->outlook.many |= endless;
        signal->news = true;
    }
    trace_free(near.trace);
    trace_free(far.trace);
    return answer;
}

// Tells whether the side is known to have a bound, if only by its type.
static bool is_bounded(survey_t *survey, signal_t *signal, int sign) {
    bound_t *bound = sign > 0 ? &signal->outlook.high : &signal->outlook.low;
    if (bound->kind)
        return bound->kind >= BOUND_REACHED;
    if (signal->type->inherent && (sign > 0 ? signal->type->has_high : signal->type->has_low))
        return true;
    return ask_far(survey, signal, sign, bound) == ANSWER_UNSAT;
}

static void find_values(survey_t *survey, signal_t *signal) {
    outlook_t *outlook = &signal->outlook;
    bool number = signal->type->sort != SORT_BOOL && !signal->type->enumeration;
    bool high = number && is_bounded(survey, signal, 1);
    bool low = number && is_bounded(survey, signal, -1);
    answer_t answer = ANSWER_SAT;
    while (answer == ANSWER_SAT && !outlook->many && !outlook->complete)
        answer = ask(survey, is_new(survey, signal));
    if (answer == ANSWER_UNSAT)
        complete(signal);
    if (outlook->complete)
        return;
    if (high && !outlook->high.kind)
        outlook->high = find_bound(survey, signal, 1);
    if (low && !outlook->low.kind)
        outlook->low = find_bound(survey, signal, -1);
    signal->news = true;
}

void outlook_survey(simulator_t *simulator, scenario_t *scenario, size_t step,
                    const index_list_t *variables, outlook_observer_t observer,
                    const stop_t *stop) {
    const system_t *system = simulator->circuit->system;
    survey_t survey = {simulator,     scenario, system->terms, step, 0,
                       FIRST_SECONDS, stop,     observer,      {0}};
    for (size_t i = 0; i < variables->count; i++) {
        uint32_t variable = variables->items[i];
        signal_t signal = {.variable = variable,
                           .type = &system->variables.items[variable].type,
                           .term = system_var(system, variable)};
        see(&signal, run_row(scenario->witness, (long)step)[variable]);
        signal.outlook.complete |= !scenario_is_loose(scenario, (long)step, variable);
        vec_push(&survey.signals, signal);
    }
    for (unsigned round = 1; round <= ROUNDS && !stop_due(stop); round++) {
        find_forced(&survey);
        for (size_t i = 0; i < survey.signals.count && !stop_due(stop); i++) {
            signal_t *signal = &survey.signals.items[i];
            if (signal->outlook.count > 1 && !outlook_settled(&signal->outlook, signal->type))
                find_values(&survey, signal);
            tell(&survey);
        }
        survey.reach = round + 1 < ROUNDS ? 4 * survey.reach + 3 : SIZE_MAX;
        survey.seconds *= 3;
    }
    tell(&survey);
    vec_free(&survey.signals);
}
