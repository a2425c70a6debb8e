// Literals are dropped one at a time, as in IC3. When lemmas then keep coming in one shape with
// other constants, PDR is counting where it should relate: the bounds that move are summed so that
// their movements cancel (after Krishnan, Chen, Shoham and Gurfinkel, CAV 2020), or loosened.
#include "core/prove/generalise.h"

#include "core/prove/linear.h"

typedef struct {
    generaliser_t *memory;
    frames_t *frames;
    terms_t *terms;
    cube_t *cube;
    unsigned level;
    const stop_t *stop;
    cube_t trial;
} attempt_t;

void generaliser_free(generaliser_t *generaliser) {
    for (size_t i = 0; i < generaliser->past.count; i++)
        vec_free(&generaliser->past.items[i]);
    vec_free(&generaliser->past);
    map_free(&generaliser->activity);
    map_free(&generaliser->shapes);
    arena_free(&generaliser->arena);
}

static term_t shape_of(term_t literal) {
    return literal_is_bound(literal) ? literal->args[0] : literal;
}

// Adopts the trial cube, less what the solver did not need, if it is blocked.
static bool adopt_trial(attempt_t *attempt) {
    if (frames_enter(attempt->frames, &attempt->trial, attempt->level, attempt->stop) !=
        ANSWER_UNSAT)
        return false;
    attempt->cube->count = 0;
    term_list_append(attempt->cube, &attempt->trial);
    return true;
}

// Tries the cube with `added` (or nothing) in place of two literals (or one, given twice).
static bool try_replacing(attempt_t *attempt, term_t first, term_t second, term_t added) {
    attempt->trial.count = 0;
    for (size_t i = 0; i < attempt->cube->count; i++)
        if (attempt->cube->items[i] != first && attempt->cube->items[i] != second)
            vec_push(&attempt->trial, attempt->cube->items[i]);
    if (added)
        vec_push(&attempt->trial, added);
    return attempt->trial.count && adopt_trial(attempt);
}

static int compare_activity(const void *left, const void *right, void *activity) {
    term_t a = *(const term_t *)left, b = *(const term_t *)right;
    uint64_t a_uses = map_get(activity, shape_of(a)->id),
             b_uses = map_get(activity, shape_of(b)->id);
    return a_uses != b_uses ? (a_uses > b_uses ? -1 : 1) : (a->id > b->id) - (a->id < b->id);
}

void generaliser_order(generaliser_t *generaliser, cube_t *cube) {
    if (cube->count)
        qsort_r(cube->items, cube->count, sizeof *cube->items, compare_activity,
                &generaliser->activity);
}

static void drop_literals(attempt_t *attempt) {
    generaliser_order(attempt->memory, attempt->cube);
    cube_t order;
    vec_copy(&order, attempt->cube);
    while (order.count) {
        term_t literal = vec_pop(&order);
        if (term_list_has(attempt->cube, literal))
            try_replacing(attempt, literal, literal, NULL);
    }
    vec_free(&order);
}

static uint64_t cube_shape(const cube_t *cube) {
    uint64_t hash = 0;
    for (size_t i = 0; i < cube->count; i++)
        hash += hash_mix(hash_mix(0, shape_of(cube->items[i])->id), 0);
    return hash >> 1;
}

// How far the literal's constant lies above that of its like in the other cube.
static value_t movement(term_t literal, const cube_t *other) {
    for (size_t i = 0; literal_is_bound(literal) && i < other->count; i++)
        if (literal_is_bound(other->items[i]) && other->items[i]->args[0] == literal->args[0])
            return value_subtract(literal->args[1]->payload, other->items[i]->args[1]->payload);
    return 0;
}

static term_t weighted_sum(attempt_t *attempt, value_t a_weight, term_t a, value_t b_weight,
                           term_t b) {
    arena_t *arena = &attempt->memory->arena;
    if (a->args[0]->sort != b->args[0]->sort)
        return NULL;
    linear_t sum = linear_mix(arena, a_weight, linear_difference(arena, a), b_weight,
                              linear_difference(arena, b));
    term_op_t op = a->op == TERM_LT || b->op == TERM_LT ? TERM_LT : TERM_LE;
    return sum.count ? linear_compare(attempt->terms, arena, op, sum) : NULL;
}

// The cubes on the line through this one and the earlier one, all at once.
static bool try_line(attempt_t *attempt, const cube_t *cube, const cube_t *earlier) {
    attempt->trial.count = 0;
    bool summed = false;
    for (size_t i = 0; i < cube->count; i++) {
        value_t rise = movement(cube->items[i], earlier);
        if (!rise)
            vec_push(&attempt->trial, cube->items[i]);
        for (size_t j = 0; value_sign(rise) > 0 && j < cube->count; j++) {
            value_t fall = value_negate(movement(cube->items[j], earlier));
            term_t sum = value_sign(fall) > 0
                             ? weighted_sum(attempt, fall, cube->items[i], rise, cube->items[j])
                             : NULL;
            if (sum && !term_list_has(&attempt->trial, sum))
                vec_push(&attempt->trial, sum);
            summed |= sum != NULL;
        }
    }
    return summed && adopt_trial(attempt);
}

// Sums a bound that moves with any other.
static bool try_sums(attempt_t *attempt, const cube_t *earlier) {
    const cube_t *cube = attempt->cube;
    for (size_t i = 0; i < cube->count; i++) {
        for (size_t j = 0; movement(cube->items[i], earlier) && j < cube->count; j++) {
            if (i == j || !literal_is_bound(cube->items[j]) ||
                (j < i && movement(cube->items[j], earlier)))
                continue;
            term_t sum = weighted_sum(attempt, 1, cube->items[i], 1, cube->items[j]);
            if (sum && try_replacing(attempt, cube->items[i], cube->items[j], sum))
                return true;
        }
    }
    return false;
}

// Moves an integer bound out as far as it stays blocked, by doubling and then halving the stride.
static void loosen(attempt_t *attempt, term_t bound) {
    enum { LONGEST_STRIDE = 1 << 24 };
    bool growing = true;
    for (value_t stride = 1;
         stride > 0 && stride < LONGEST_STRIDE && term_list_has(attempt->cube, bound);) {
        term_t looser = term_le(
            attempt->terms, bound->args[0],
            term_const(attempt->terms, SORT_INT, value_add(bound->args[1]->payload, stride)));
        bool blocked = try_replacing(attempt, bound, bound, looser);
        bound = blocked ? looser : bound;
        growing &= blocked;
        stride = growing ? 2 * stride : stride / 2;
    }
}

static void relate_bounds(attempt_t *attempt, const cube_t *earlier) {
    if (try_line(attempt, attempt->cube, earlier) || try_sums(attempt, earlier)) {
        drop_literals(attempt);
        return;
    }
    cube_t bounds;
    vec_copy(&bounds, attempt->cube);
    for (size_t i = 0; i < bounds.count; i++)
        if (value_sign(movement(bounds.items[i], earlier)) > 0 &&
            bounds.items[i]->args[0]->sort == SORT_INT)
            loosen(attempt, bounds.items[i]);
    vec_free(&bounds);
}

// Files the cube under its shape, and returns the one that was there, which the caller frees.
static cube_t exchange(generaliser_t *generaliser, const cube_t *cube, bool whole) {
    uint64_t shape = cube_shape(cube) ^ whole, place = map_get(&generaliser->shapes, shape);
    if (!place) {
        vec_push(&generaliser->past, (cube_t){0});
        place = generaliser->past.count;
        map_put(&generaliser->shapes, shape, place);
    }
    cube_t earlier = generaliser->past.items[place - 1];
    vec_copy(&generaliser->past.items[place - 1], cube);
    return earlier;
}

void generalise(generaliser_t *generaliser, frames_t *frames, const cube_t *whole, cube_t *cube,
                unsigned level, const stop_t *stop) {
    attempt_t attempt = {generaliser, frames, frames->task->system->terms, cube, level, stop, {0}};
    // Within a few steps any one large bound is out of reach, so dropping literals would lose the
    // relation between them.
    cube_t earlier = exchange(generaliser, whole, true);
    try_line(&attempt, whole, &earlier);
    vec_free(&earlier);

    drop_literals(&attempt);
    earlier = exchange(generaliser, cube, false);
    relate_bounds(&attempt, &earlier);
    vec_free(&earlier);
    vec_free(&attempt.trial);
    arena_free(&generaliser->arena);

    for (size_t i = 0; i < cube->count; i++) {
        uint32_t id = shape_of(cube->items[i])->id;
        map_put(&generaliser->activity, id, map_get(&generaliser->activity, id) + 1);
    }
}
