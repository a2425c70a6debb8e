#include "core/testgen/wander.h"

#include "core/system/draw.h"

enum { TRIES = 24, ODDS = 32 };

typedef struct {
    uint32_t variable;
    unsigned change, truth; // chances out of ODDS: of being drawn again, and of drawing true
} habit_t;

struct wander {
    const system_t *system;
    random_t random;
    VEC(habit_t) habits;
    urn_t urn;
    index_list_t numeric_state;
};

wander_t *wander_new(const system_t *system, const slice_t *slice) {
    wander_t *wander = xcalloc(1, sizeof *wander);
    wander->system = system;
    wander->urn = urn_new(system, NULL, slice);
    for (size_t i = 0; i < wander->urn.inputs.count; i++)
        vec_push(&wander->habits, (habit_t){wander->urn.inputs.items[i], ODDS, ODDS / 2});
    for (size_t i = 0; i < slice->state.count; i++) {
        uint32_t state = slice->state.items[i];
        if (state < system->variables.count &&
            system->variables.items[state].type.sort != SORT_BOOL)
            vec_push(&wander->numeric_state, state);
    }
    return wander;
}

void wander_free(wander_t *wander) {
    if (!wander)
        return;
    vec_free(&wander->habits);
    urn_free(&wander->urn);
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

static value_t draw(wander_t *wander, const habit_t *habit) {
    const type_t *type = &wander->urn.leeway[habit->variable].type;
    if (type->sort == SORT_BOOL && !type->has_low && !type->has_high)
        return below(wander, ODDS) < habit->truth;
    return urn_draw(&wander->urn, &wander->random, type);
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
        urn_set(&wander->urn, now, habit->variable,
                kept ? before[habit->variable] : draw(wander, habit));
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
