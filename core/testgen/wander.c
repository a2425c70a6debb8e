#include "core/testgen/wander.h"

#include "core/system/random.h"

enum { TRIES = 24, ODDS = 32, SMALL_RANGE = 16 };

typedef struct {
    uint32_t variable;
    unsigned change, truth; // chances out of ODDS: of being drawn again, and of drawing true
} habit_t;

struct wander {
    const system_t *system;
    random_t random;
    VEC(habit_t) habits;
    value_list_t constants[SORT_REAL + 1];
    index_list_t numeric_state;
};

wander_t *wander_new(const system_t *system, const slice_t *slice) {
    wander_t *wander = xcalloc(1, sizeof *wander);
    wander->system = system;
    for (size_t i = 0; i < slice->inputs.count; i++)
        if (slice->inputs.items[i] < system->variables.count)
            vec_push(&wander->habits, (habit_t){slice->inputs.items[i], ODDS, ODDS / 2});
    for (size_t i = 0; i < slice->terms.count; i++) {
        term_t term = slice->terms.items[i];
        if (term->op == TERM_CONST)
            vec_push(&wander->constants[term->sort], term->payload);
        else if (term->op == TERM_PRE && term->sort != SORT_BOOL &&
                 (size_t)term->payload < system->variables.count)
            vec_push(&wander->numeric_state, (uint32_t)term->payload);
    }
    return wander;
}

void wander_free(wander_t *wander) {
    if (!wander)
        return;
    vec_free(&wander->habits);
    for (size_t i = 0; i < COUNT(wander->constants); i++)
        vec_free(&wander->constants[i]);
    vec_free(&wander->numeric_state);
    free(wander);
}

static uint64_t below(wander_t *wander, uint64_t bound) {
    return random_below(&wander->random, bound);
}

void wander_shuffle(wander_t *wander) {
    static const unsigned changes[] = {ODDS, ODDS, ODDS / 4, 1};
    static const unsigned truths[] = {ODDS / 2, ODDS / 2, ODDS / 8, 1, ODDS - 1};
    // Most inputs follow the run's fashion, since many must often be quiet at once.
    unsigned fashion = truths[below(wander, COUNT(truths))];
    for (size_t i = 0; i < wander->habits.count; i++) {
        habit_t *habit = &wander->habits.items[i];
        habit->change = changes[below(wander, COUNT(changes))];
        habit->truth = below(wander, 3) ? fashion : truths[below(wander, COUNT(truths))];
    }
}

static value_t draw_number(wander_t *wander, const type_t *type) {
    if (type->has_low && type->has_high && type->sort == SORT_INT) {
        value_t width = value_subtract(type->high, type->low);
        if (value_is_small(width) && width >= 0 && (width < SMALL_RANGE || below(wander, 4) == 0))
            return value_add(type->low, (value_t)below(wander, (uint64_t)width + 1));
    }
    const value_list_t *constants = &wander->constants[type->sort];
    value_t value = (value_t)below(wander, SMALL_RANGE / 2) - 1;
    if (constants->count && below(wander, 3))
        value = value_add(constants->items[below(wander, constants->count)],
                          (value_t)below(wander, 3) - 1);
    if (type->has_low && value_compare(value, type->low) < 0)
        return type->low;
    return type->has_high && value_compare(value, type->high) > 0 ? type->high : value;
}

static value_t draw(wander_t *wander, const habit_t *habit) {
    const type_t *type = &wander->system->variables.items[habit->variable].type;
    return type->sort == SORT_BOOL ? below(wander, ODDS) < habit->truth : draw_number(wander, type);
}

// Later tries stay ever closer to the step before, whose inputs kept to the constraints.
static void draw_inputs(wander_t *wander, trace_t *trace, size_t step, unsigned attempt) {
    value_t *now = trace_row(trace, (long)step);
    const value_t *before = now - trace->width;
    if (step == 0 && attempt % 4 == 3)
        wander_shuffle(wander);
    unsigned calm = attempt < TRIES / 2 ? 1 : 1 + (attempt - TRIES / 2) * 2;
    for (size_t i = 0; i < wander->habits.count; i++) {
        const habit_t *habit = &wander->habits.items[i];
        bool kept =
            step > 0 && (attempt == TRIES - 1 || below(wander, ODDS * calm) >= habit->change);
        now[habit->variable] = kept ? before[habit->variable] : draw(wander, habit);
    }
}

bool wander_step(wander_t *wander, machine_t *machine, trace_t *trace) {
    size_t step = trace->length;
    for (size_t i = 0; i < wander->numeric_state.count; i++)
        if (value_is_big(trace_row(trace, (long)step - 1)[wander->numeric_state.items[i]]))
            return false;
    trace_resize(trace, wander->system, step + 1);
    for (unsigned attempt = 0; attempt < TRIES; attempt++) {
        draw_inputs(wander, trace, step, attempt);
        if (machine_step(machine, trace, step, step == 0))
            return true;
    }
    trace_resize(trace, wander->system, step);
    return false;
}
