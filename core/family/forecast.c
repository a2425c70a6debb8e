#include "core/family/forecast.h"

// The range grows with the forecasts that have come true.
enum { NEAREST_HORIZON = 16, FARTHEST_HORIZON = 128 };

// The heir's system after any number of further moves, up to a horizon.
typedef struct {
    heir_t *heir;
    const trend_t *trend;
    system_t *system;
    term_t moves;  // a variable that keeps its value
    term_t *goals; // all of the heir's
} course_t;

typedef struct {
    term_t variable, value;
    map_t done;
} binding_t;

static term_t bound(terms_t *terms, binding_t *binding, term_t term) {
    return term_replace(terms, term, binding->variable, binding->value, &binding->done);
}

static course_t course_new(heir_t *heir, const trend_t *trend, value_t horizon) {
    course_t course = {heir, trend, .system = system_clone(heir->system)};
    system_t *system = course.system;
    type_t range = {SORT_INT,         .has_low = true, .has_high = true,
                    .inherent = true, .low = 1,        .high = horizon};
    uint32_t moves = system_add_internal(system, "moves", range, NULL);
    course.moves = system_var(system, moves);
    map_t done = {0};
    for (size_t i = 0; i < moves; i++) {
        term_t *definition = &system->variables.items[i].definition;
        if (*definition)
            *definition = drift_on(system, trend->drift, course.moves, *definition, &done);
    }
    system->variables.items[moves].definition = system_pre_var(system, moves);
    for (size_t i = 0; i < system->constraints.count; i++) {
        term_t *constraint = &system->constraints.items[i].term;
        *constraint = drift_on(system, trend->drift, course.moves, *constraint, &done);
    }
    course.goals = xcalloc(heir->task->count, sizeof *course.goals);
    for (size_t i = 0; i < heir->task->count; i++)
        course.goals[i] = drift_on(system, trend->drift, course.moves, heir->task->goals[i], &done);
    map_free(&done);
    return course;
}

// The digests of the goals at one point of the course. The caller frees them.
static digest_t *slices_at(const course_t *course, binding_t *binding) {
    system_t *system = system_clone(course->system);
    for (size_t i = 0; i < system->variables.count; i++) {
        term_t *definition = &system->variables.items[i].definition;
        if (*definition)
            *definition = bound(system->terms, binding, *definition);
    }
    for (size_t i = 0; i < system->constraints.count; i++)
        system->constraints.items[i].term =
            bound(system->terms, binding, system->constraints.items[i].term);
    term_list_t goals = {0};
    for (size_t i = 0; i < course->heir->task->count; i++)
        vec_push(&goals, bound(system->terms, binding, course->goals[i]));
    digest_t *slices = xcalloc(goals.count, sizeof *slices);
    digest_slices(system, goals.items, goals.count, slices);
    vec_free(&goals);
    system_free(system);
    return slices;
}

static binding_t binding_at(const course_t *course, value_t moves) {
    return (binding_t){course->moves, .value = term_const(course->system->terms, SORT_INT, moves)};
}

// Is the source one move back on the course? Else more has changed than the drift tells.
static bool leads_back(const course_t *course) {
    binding_t binding = binding_at(course, -1);
    digest_t *slices = slices_at(course, &binding);
    bool same = true;
    for (size_t i = 0; i < course->trend->goals->count && same; i++) {
        uint32_t goal = course->trend->goals->items[i];
        const ruling_t *ruling =
            dossier_ruling(course->trend->source, heir_goal(course->heir, goal)->name);
        same = digest_equal(&ruling->slice, &slices[goal]);
    }
    free(slices);
    map_free(&binding.done);
    return same;
}

// A moved constant may take an enum or a machine integer out of its type. No run would be left, and
// anything would follow, so such bounds are no longer assumed but claimed.
static void claim_bounds(system_t *system, const slice_t *slice, uint32_t moves, proof_t *proof) {
    BITSET_EACH (index, slice->variables) {
        variable_t *variable = &system->variables.items[index];
        if (index == moves || !variable->definition || !variable->type.inherent)
            continue;
        variable->type.inherent = false;
        term_t now = type_contains(system->terms, &variable->type, system_var(system, index));
        vec_push(&proof->lemmas, (lemma_t){now, ORIGIN_REUSED});
        vec_push(&proof->lemmas, (lemma_t){system_pre(system, now, NULL), ORIGIN_REUSED});
    }
}

// A factor or a divisor that moves makes a course nonlinear, and the check too dear.
static bool prove_course(const course_t *course, proof_t *proof) {
    const trend_t *trend = course->trend;
    const prover_t *prover = course->heir->assignment->prover;
    system_t *system = system_clone(course->system);
    terms_t *terms = system->terms;
    term_t since_source = term_add(terms, course->moves, term_const(terms, SORT_INT, 1));
    *proof = (proof_t){trend->k, .lemmas = drift_follow(system, trend->drift, trend->follow,
                                                        since_source, trend->lemmas)};
    term_list_t goals = {0};
    for (size_t i = 0; i < trend->goals->count; i++)
        vec_push(&goals, course->goals[trend->goals->items[i]]);
    term_t claim = term_all(terms, goals.items, goals.count);
    term_t roots[] = {claim, lemmas_together(terms, &proof->lemmas)};
    slice_t slice = slice_of(system, NULL, roots, COUNT(roots));
    claim_bounds(system, &slice, (uint32_t)course->moves->payload, proof);
    // The task's own stop is due once its last goal is settled.
    stop_t stop = {.deadline = course->heir->task->stop.deadline, .parent = prover->stop};
    bool proved = !(slice.has & TERM_HAS_NONLINEAR) &&
                  proof_check(prover->smt, system, NULL, claim, proof, NULL, &stop) == ANSWER_UNSAT;
    slice_free(&slice);
    vec_free(&goals);
    system_free(system);
    return proved;
}

static dossier_t *dossier_at(const course_t *course, const proof_t *proof, value_t moves) {
    const heir_t *heir = course->heir;
    dossier_t *dossier = dossier_new(heir->assignment->label, heir->system->name);
    dossier->is_forecast = true;
    dossier->k = proof->k;
    dossier->cost = course->trend->source->cost;
    binding_t binding = binding_at(course, moves);
    digest_t *slices = slices_at(course, &binding);
    for (size_t i = 0; i < course->trend->goals->count; i++) {
        uint32_t goal = course->trend->goals->items[i];
        dossier_add_ruling(dossier, heir_goal(heir, goal)->name,
                           (ruling_t){.slice = slices[goal], .verdict = VERDICT_VALID});
    }
    lemma_list_t lemmas;
    vec_copy(&lemmas, &proof->lemmas);
    for (size_t i = 0; i < lemmas.count; i++)
        lemmas.items[i].term = bound(heir->system->terms, &binding, lemmas.items[i].term);
    dossier_put_lemmas(dossier, PART_INVARIANT, heir->system, &lemmas);
    vec_free(&lemmas);
    free(slices);
    map_free(&binding.done);
    return dossier;
}

// While no forecast comes true, ever more chances are let pass.
static bool takes_chance(archive_t *archive) {
    size_t missed = archive->chances++;
    return (missed & archive->chances) == 0;
}

void forecast(heir_t *heir, const trend_t *trend) {
    size_t horizon = NEAREST_HORIZON + heir->archive->come_true;
    horizon = horizon < FARTHEST_HORIZON ? horizon : FARTHEST_HORIZON;
    horizon = horizon < heir->assignment->to_come ? horizon : heir->assignment->to_come;
    if (horizon < 2 || heir->assignment->needs_proofs)
        return;
    course_t course = course_new(heir, trend, (value_t)horizon);
    proof_t proof = {0};
    if (leads_back(&course) && takes_chance(heir->archive) && prove_course(&course, &proof))
        for (size_t moves = 1; moves <= horizon && !stop_due(heir->assignment->prover->stop);
             moves++)
            vec_push(&heir->forecasts, dossier_at(&course, &proof, (value_t)moves));
    proof_free(&proof);
    free(course.goals);
    system_free(course.system);
}
