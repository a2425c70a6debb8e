// A simulation that is set aside, because another run is on show or the model has been edited.
// After an edit it stays as it was, and a copy is taken again on the new model. So what one version
// of the model has no room for is back in the next.
#include <string.h>

#include "core/simulate/carry.h"
#include "tui/features/simulate/directive.h"
#include "tui/features/simulate/simulation.h"

static void parked_free(parked_t *parked) {
    simulation_free(parked->simulation);
    system_free(parked->system);
    *parked = (parked_t){0};
}

void simulation_drop_parked(tracer_t *tracer) {
    parked_free(&tracer->parked);
}

static parked_t take_simulation(tracer_t *tracer) {
    simulation_lose_worker(tracer);
    parked_t parked = {tracer->simulation, tracer->system, tracer->step, false};
    tracer->simulation = NULL;
    tracer->system = NULL;
    return parked;
}

void simulation_park(tracer_t *tracer) {
    const simulation_t *simulation = tracer->simulation;
    bool mere_copy = simulation->original && !simulation->undo.count && !simulation->redo.count &&
                     tracer->parked.outdated;
    // A copy may be too short, or not yet long enough, for where the user was.
    if (tracer->step + 1 < scenario_length(simulation->scenario) ||
        tracer->step > tracer->parked.step)
        tracer->parked.step = tracer->step;
    parked_t parked = take_simulation(tracer);
    parked_free(mere_copy ? &parked : &tracer->parked);
    if (!mere_copy)
        tracer->parked = parked;
}

// ---- After an edit

static const enumeration_t *own_enumeration(system_t *copy, map_t *owned,
                                            const enumeration_t *old) {
    enumeration_t *own = (enumeration_t *)(uintptr_t)map_get(owned, (uintptr_t)old);
    if (own)
        return own;
    own = arena_alloc(&copy->arena, sizeof *own);
    *own = (enumeration_t){system_text(copy, old->name),
                           arena_alloc(&copy->arena, old->count * sizeof(char *)), old->count};
    for (size_t i = 0; i < old->count; i++)
        own->constants[i] = system_text(copy, old->constants[i]);
    map_put(owned, (uintptr_t)old, (uintptr_t)own);
    return own;
}

// What a run is matched by once its model is gone.
static void own_types(system_t *copy) {
    map_t owned = {0};
    copy->name = system_text(copy, copy->name);
    for (size_t i = 0; i < copy->variables.count; i++) {
        type_t *type = &copy->variables.items[i].type;
        if (type->enumeration)
            type->enumeration = own_enumeration(copy, &owned, type->enumeration);
    }
    for (size_t i = 0; i < copy->functions.count; i++) {
        function_t *function = &copy->functions.items[i];
        sort_t *parameters = arena_alloc(&copy->arena, function->arity * sizeof *parameters);
        for (size_t j = 0; j < function->arity; j++)
            parameters[j] = function->parameters[j];
        function->name = system_text(copy, function->name);
        function->parameters = parameters;
    }
    map_free(&owned);
}

void simulation_outdate_parked(tracer_t *tracer) {
    if (!tracer->parked.simulation || tracer->parked.outdated)
        return;
    own_types(tracer->parked.system);
    tracer->parked.outdated = true;
}

// A rule leaves its text at every step, so each is read once.
typedef struct {
    tracer_t *tracer;
    name_map_t places;
    condition_list_t conditions;
} reading_t;

static condition_t read_again(void *context, const char *text) {
    reading_t *reading = context;
    uint32_t place = name_map_get(&reading->places, text, strlen(text));
    if (place != NONE)
        return reading->conditions.items[place];
    condition_t condition = {directive_read_again(reading->tracer, text),
                             system_text(reading->tracer->system, text)};
    name_map_put(&reading->places, condition.text, strlen(text),
                 (uint32_t)reading->conditions.count);
    vec_push(&reading->conditions, condition);
    return condition;
}

static void carry(tracer_t *tracer, const parked_t *parked) {
    const scenario_t *old = parked->simulation->scenario;
    tracer_show(tracer, "", run_carry(old->witness, tracer->session->system));
    reading_t reading = {.tracer = tracer};
    rereader_t rereader = {read_again, &reading};
    // The conditions may add variables for `pre`, which the run must have before it is used.
    scenario_free(scenario_carry(old, tracer->run, tracer->system, rereader));
    tracer_widen(tracer);
    scenario_t *original = scenario_carry(old, tracer->run, tracer->system, rereader);
    simulation_retake(tracer, original, parked->step);
    for (size_t i = 0; i < reading.conditions.count; i++)
        if (!reading.conditions.items[i].term)
            vec_push(&tracer->simulation->senseless, reading.conditions.items[i]);
    name_map_free(&reading.places);
    vec_free(&reading.conditions);
}

bool simulation_resume(tracer_t *tracer) {
    parked_t parked = tracer->parked;
    if (parked.outdated && strcmp(parked.system->name, tracer->session->system->name) != 0)
        return session_fail(tracer->session, "that simulation is of node %s", parked.system->name);
    tracer->parked = (parked_t){0};
    tracer_drop(tracer);
    if (parked.outdated) {
        carry(tracer, &parked);
        if (tracer->parked.simulation)
            parked_free(&parked);
        else
            tracer->parked = parked;
        return true;
    }
    tracer->system = parked.system;
    tracer->simulation = parked.simulation;
    tracer->step = parked.step;
    tracer_parse_watches(tracer);
    simulation_show(tracer);
    return true;
}

void simulation_carry_over(tracer_t *tracer) {
    pane_t focus = tracer->session->focus;
    tracer_drop(tracer);
    simulation_outdate_parked(tracer);
    simulation_resume(tracer);
    if (view_on_top(tracer->session, focus))
        tracer->session->focus = focus;
}
