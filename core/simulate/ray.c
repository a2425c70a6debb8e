// A gate is *straight* if it is an affine function of the distance along the ray, as a Boolean is
// only when it is constant. Its values at two points then tell all the others.
#include "core/simulate/ray.h"

typedef struct {
    circuit_t *circuit; // computed at the second point
    value_t *first;     // by gate: its value at the first point
    bitset_t *bent;     // the gates that are not known to be straight
    bitset_t *bent_before;
} ray_t;

static value_t slope_of(const ray_t *ray, uint32_t gate) {
    return value_subtract(circuit_value(ray->circuit, gate), ray->first[gate]);
}

static bool comparison_bends(const ray_t *ray, uint32_t gate) {
    uint32_t left = circuit_operand(ray->circuit, gate, 0);
    uint32_t right = circuit_operand(ray->circuit, gate, 1);
    int gap = value_compare(ray->first[left], ray->first[right]);
    int drift = value_compare(slope_of(ray, left), slope_of(ray, right));
    return slope_of(ray, gate) != 0 || (gap < 0 && drift > 0) || (gap > 0 && drift < 0);
}

static bool bends(const ray_t *ray, uint32_t gate) {
    const circuit_t *circuit = ray->circuit;
    term_t term = circuit->gates.items[gate].term;
    if (term->op == TERM_PRE)
        return bitset_has(ray->bent_before, circuit->variable_gates.items[term->payload]);
    if (term->op == TERM_ITE) {
        uint32_t condition = circuit_operand(circuit, gate, 0);
        return bitset_has(ray->bent, condition) ||
               bitset_has(ray->bent, circuit_operand(circuit, gate, ray->first[condition] ? 1 : 2));
    }
    size_t moving = 0;
    bool bent = false;
    for (size_t i = 0; i < circuit->gates.items[gate].count; i++) {
        uint32_t operand = circuit_operand(circuit, gate, i);
        if (bitset_has(ray->bent, operand))
            bent = true;
        else if (slope_of(ray, operand) != 0)
            moving++;
        else if (circuit_decides(circuit, gate, operand))
            return false;
    }
    if (bent || !moving)
        return bent;
    switch (term->op) {
    case TERM_VAR:
    case TERM_ADD:
    case TERM_TO_REAL:
        return false;
    case TERM_MUL:
        return moving > 1;
    case TERM_DIVIDE:
        return slope_of(ray, circuit_operand(circuit, gate, 1)) != 0;
    case TERM_EQ:
    case TERM_LE:
    case TERM_LT:
        return comparison_bends(ray, gate);
    default:
        return true;
    }
}

static bool holds_throughout(const ray_t *ray, uint32_t gate) {
    return ray->first[gate] && !bitset_has(ray->bent, gate);
}

// Computes a step at both points. False unless it keeps the constraints and conditions all along.
static bool follow(ray_t *ray, trace_t *const points[2], size_t at, bool first,
                   const note_t *note) {
    circuit_t *circuit = ray->circuit;
    machine_step(circuit->machine, points[0], at, first);
    for (uint32_t gate = 0; gate < circuit->gates.count; gate++)
        ray->first[gate] = circuit_value(circuit, gate);
    machine_step(circuit->machine, points[1], at, first);
    bitset_assign(ray->bent_before, ray->bent);
    bitset_clear(ray->bent);
    for (uint32_t gate = 0; gate < circuit->gates.count; gate++)
        if (bends(ray, gate))
            bitset_add(ray->bent, gate);
    bool holds = true;
    for (size_t i = 0; i < circuit->constraint_gates.count; i++)
        holds &= holds_throughout(ray, circuit->constraint_gates.items[i]);
    for (size_t i = 0; note && i < note->conditions.count; i++)
        holds &= holds_throughout(ray, circuit_gate(circuit, note->conditions.items[i].term));
    return holds;
}

// Which of the differences between two runs make the direction.
typedef struct {
    value_t least;
    bool outward; // only those that lead away from zero
} course_t;

static void move(value_t *value, value_t other, const type_t *type, course_t course) {
    if (other == *value ||
        (course.outward && value_compare(value_abs(other), value_abs(*value)) < 0))
        return;
    if (value_compare(value_abs(value_subtract(other, *value)), course.least) > 0 &&
        !(value_compare(other, *value) > 0 ? type->has_high : type->has_low))
        *value = other;
}

// What the scenario fixes is the same in both runs. No value moves towards a bound of its type.
static trace_t *second_point(const system_t *system, const trace_t *near, const trace_t *far,
                             course_t course) {
    trace_t *second = trace_clone(near);
    for (long step = -1; step < (long)near->length; step++)
        for (size_t i = 0; i < near->width; i++)
            move(trace_row(second, step) + i, trace_row(far, step)[i],
                 &system->variables.items[i].type, course);
    for (size_t i = 0; i < second->points.count; i++) {
        point_t *point = &second->points.items[i];
        const value_t *arguments =
            point->arity ? second->arguments.items + point->first_argument : NULL;
        move(&point->result, trace_apply(far, point->function, arguments, point->arity),
             &(type_t){0}, course);
    }
    return second;
}

static int direction_along(const scenario_t *scenario, circuit_t *circuit, size_t start,
                           const trace_t *near, const trace_t *far, course_t course, size_t step,
                           uint32_t variable) {
    for (size_t at = start; at < scenario_length(scenario); at++) {
        const note_t *note = scenario_note(scenario, (long)at);
        for (size_t i = 0; note && i < note->conditions.count; i++)
            circuit_gate(circuit, note->conditions.items[i].term);
    }
    size_t gates = circuit->gates.count;
    ray_t ray = {circuit, xcalloc(gates, sizeof(value_t)), bitset_new(gates), bitset_new(gates)};
    trace_t *points[] = {trace_clone(near), second_point(circuit->system, near, far, course)};
    uint32_t gate = circuit->variable_gates.items[variable];
    int direction = 0;
    bool holds = true;
    for (size_t at = start; holds && at < scenario_length(scenario); at++) {
        holds = follow(&ray, points, at - start, at == 0, scenario_note(scenario, (long)at));
        if (at == step && !bitset_has(ray.bent, gate))
            direction = value_sign(slope_of(&ray, gate));
    }
    trace_free(points[0]);
    trace_free(points[1]);
    free(ray.first);
    free(ray.bent);
    free(ray.bent_before);
    return holds ? direction : 0;
}

int ray_direction(const scenario_t *scenario, circuit_t *circuit, size_t start, const trace_t *near,
                  const trace_t *far, value_t least, size_t step, uint32_t variable) {
    // A solver also takes back far values that earlier questions have left behind.
    int direction = direction_along(scenario, circuit, start, near, far, (course_t){least, true},
                                    step, variable);
    return direction ? direction
                     : direction_along(scenario, circuit, start, near, far,
                                       (course_t){least, false}, step, variable);
}
