// Nearly always there is nothing to find, so the work goes into showing that cheaply: first random
// runs, then the store's traces, then a shallow unrolling. Only what survives these meets a proof.
#include "core/explain/vacuity_glance.h"

#include "core/explain/consistency.h"
#include "core/explain/vacuity.h"
#include "core/system/reduce.h"
#include "core/testgen/wander.h"

enum {
    WANDER_EFFORT = 40000, // operations of the machine
    LONG_RUN = 128,        // steps that show the constraints not to end all runs early
    SHORT_RUN = 8,
    STORED_TRACES = 32,
    SHALLOW_STEPS = 3,
};

// Even a shallow query can be hard, and then it is given up.
static const double SHALLOW_SECONDS = 0.5;

struct glance {
    const system_t *system; // with its asserted equations solved, as `reduced` if that is not null
    system_t *reduced;
    formula_t *formulas;  // by goal
    term_list_t unseen;   // what no run has yet made true, of all the goals' triggers
    machine_t *machine;   // watches those
    solver_t *solver;     // made when it is first needed
    size_t traces_tried;  // of the store's
    unsigned longest;     // of the runs seen
    unsigned long_enough; // for the constraints to pass without a query
    double conflict_seconds;
    bool horizon_known;
    finding_list_t inconsistent;
};

// Takes note of the step that the machine has just computed within the constraints.
static void observe(glance_t *glance, size_t step) {
    term_list_t *unseen = &glance->unseen;
    for (size_t i = unseen->count; i-- > 0;)
        if (machine_value(glance->machine, unseen->items[i]))
            unseen->items[i] = unseen->items[--unseen->count];
    if (glance->longest <= step)
        glance->longest = (unsigned)step + 1;
}

static void run_at_random(glance_t *glance) {
    const system_t *system = glance->system;
    slice_t slice = slice_of(system, NULL, glance->unseen.items, glance->unseen.count);
    size_t steps = SHORT_RUN + WANDER_EFFORT / (slice.terms.count + system->variables.count + 1);
    if (system->constraints.count)
        glance->long_enough = steps < LONG_RUN ? (unsigned)steps : LONG_RUN;
    wander_t *wander = wander_new(system, &slice);
    trace_t *trace = trace_new(system, 0);
    while (steps > 0 && (glance->unseen.count || glance->longest < glance->long_enough)) {
        bool goes_on = glance->longest < glance->long_enough || trace->length < SHORT_RUN;
        if (goes_on && wander_step(wander, glance->machine, trace)) {
            observe(glance, trace->length - 1);
            steps--;
            continue;
        }
        if (goes_on) // it got stuck, which has cost many tries
            steps /= glance->longest ? 2 : 16;
        trace_resize(trace, system, 0);
        wander_shuffle(wander);
    }
    trace_free(trace);
    wander_free(wander);
    slice_free(&slice);
}

glance_t *glance_new(const system_t *system, bool minimising) {
    glance_t *glance = xcalloc(1, sizeof *glance);
    glance->conflict_seconds = minimising ? SHALLOW_SECONDS : 0;
    glance->reduced = system_reduce(system, NULL);
    glance->system = glance->reduced ? glance->reduced : system;
    glance->formulas = xcalloc(system->goals.count, sizeof *glance->formulas);
    glance->machine = machine_new(glance->system);
    for (size_t i = 0; i < system->goals.count; i++) {
        if (!goal_is_requirement(&system->goals.items[i]))
            continue;
        glance->formulas[i] = formula_of(system, system->goals.items[i].site);
        for (size_t j = 0; j < glance->formulas[i].parts.count; j++) {
            const part_t *part = &glance->formulas[i].parts.items[j];
            if (part->antecedent == NONE)
                continue;
            vec_push(&glance->unseen, part->demanded);
            machine_watch(glance->machine, part->demanded);
        }
    }
    if (glance->unseen.count || glance->system->constraints.count)
        run_at_random(glance);
    return glance;
}

void glance_free(glance_t *glance) {
    if (!glance)
        return;
    for (size_t i = 0; i < glance->system->goals.count; i++)
        formula_free(&glance->formulas[i]);
    free(glance->formulas);
    vec_free(&glance->unseen);
    machine_free(glance->machine);
    if (glance->solver)
        solver_free(glance->solver);
    finding_list_free(&glance->inconsistent);
    system_free(glance->reduced);
    free(glance);
}

// Takes the trace, and runs its inputs with nothing cut.
static void replay(glance_t *glance, trace_t *trace) {
    free(trace->cut);
    trace->cut = NULL;
    bool typed = trace_well_typed(glance->system, trace, -1);
    for (size_t step = 0; typed && step < trace->length; step++) {
        if (!trace_well_typed(glance->system, trace, (long)step) ||
            !machine_step(glance->machine, trace, step, step == 0))
            break;
        observe(glance, step);
    }
    trace_free(trace);
}

// Is there a run that meets the trigger at this step? It is replayed for what else it meets.
static answer_t ask(glance_t *glance, const prover_t *prover, term_t trigger, unsigned step,
                    const stop_t *stop) {
    const system_t *system = glance->system;
    if (!glance->solver)
        glance->solver = solver_new(prover->smt, system, (solver_setup_t){.start = START_INITIAL});
    term_t query[] = {solver_reach(glance->solver, step),
                      term_at(system->terms, trigger, (int)step)};
    answer_t answer = solver_check(glance->solver, query, COUNT(query), stop);
    trace_t *trace = answer == ANSWER_SAT ? solver_trace(glance->solver, step + 1) : NULL;
    if (trace)
        replay(glance, trace);
    return answer;
}

static bool seen_cheaply(glance_t *glance, const prover_t *prover, term_t trigger) {
    const system_t *system = glance->system;
    for (size_t tried = 0; tried < STORED_TRACES && term_list_has(&glance->unseen, trigger);
         tried++) {
        const trace_t *stored = store_trace(prover->store, glance->traces_tried);
        if (!stored)
            break;
        glance->traces_tried++;
        if (stored->width == system->variables.count)
            replay(glance, trace_clone(stored));
    }
    for (unsigned step = 0; step < SHALLOW_STEPS && term_list_has(&glance->unseen, trigger); step++)
        if (ask(glance, prover, trigger, step, prover->stop) == ANSWER_SAT)
            return true;
    return !term_list_has(&glance->unseen, trigger);
}

// Tries the goal's own proof, which is often a proof of just this, and then the engines.
static bool prove_never(const prover_t *prover, term_t never, term_t goal, const proof_t *hint,
                        double budget, proof_t *proof) {
    *proof = (proof_t){.k = hint->k};
    vec_copy(&proof->lemmas, &hint->lemmas);
    vec_push(&proof->lemmas, (lemma_t){goal, "property"});
    if (proof_check(prover->smt, prover->system, NULL, never, proof, NULL, prover->stop) ==
        ANSWER_UNSAT)
        return true;
    proof_free(proof);
    stop_t stop = STOP_AFTER(budget, prover->stop);
    prover_t brief = *prover;
    brief.stop = &stop;
    brief.jobs = 1;
    result_t result = {0};
    prove(&brief, &never, 1, NULL, &result);
    bool valid = result.verdict == VERDICT_VALID;
    *proof = proof_clone(&result.proof);
    result_free(&result);
    return valid;
}

static void glance_at_antecedents(glance_t *glance, const prover_t *prover, uint32_t goal,
                                  const proof_t *hint, double budget, finding_list_t *findings) {
    const formula_t *formula = &glance->formulas[goal];
    double deadline = 0;
    for (uint32_t i = 0; i < formula->parts.count && !stop_due(prover->stop); i++) {
        const part_t *part = &formula->parts.items[i];
        if (part->antecedent == NONE || seen_cheaply(glance, prover, part->demanded))
            continue;
        deadline = deadline > 0 ? deadline : clock_seconds() + budget;
        term_t never = term_not(glance->system->terms, part->demanded);
        proof_t proof;
        if (prove_never(prover, never, glance->system->goals.items[goal].term, hint,
                        deadline - clock_seconds(), &proof))
            vec_push(findings, (finding_t){FINDING_ANTECEDENT, goal, part->antecedent,
                                           .conflict = conflict_of(prover, never, &proof,
                                                                   glance->conflict_seconds)});
        proof_free(&proof);
        i = part->end - 1; // the antecedents inside it are rarer still
    }
}

static void glance_at_assertions(const glance_t *glance, const prover_t *prover, uint32_t goal,
                                 const proof_t *proof, finding_list_t *findings) {
    const system_t *system = prover->system;
    bitset_t *design = vacuity_design(system, goal, &glance->formulas[goal]);
    if (!design)
        return;
    proof_t bare_proof = proof_clone(proof);
    system_t *reduced = system_reduce(system, design);
    if (proof_check(prover->smt, reduced ? reduced : system, design, system->goals.items[goal].term,
                    &bare_proof, NULL, prover->stop) == ANSWER_UNSAT) {
        system_t *bare = system_clone(system);
        system_cut(bare, design);
        prover_t bare_prover = *prover;
        bare_prover.system = bare;
        bare_prover.store = store_new();
        vacuity_add_assumed(&bare_prover, goal, &bare_proof, glance->conflict_seconds, findings);
        store_free(bare_prover.store);
        system_free(bare);
    }
    system_free(reduced);
    proof_free(&bare_proof);
    free(design);
}

static void glance_at_horizon(glance_t *glance, const prover_t *prover, const proof_t *proof,
                              double budget) {
    if (glance->horizon_known || glance->longest >= glance->long_enough)
        return;
    glance->horizon_known = true;
    // One step more than any run has taken, and as many as the induction spans.
    unsigned step = glance->longest > proof->k ? glance->longest : proof->k;
    stop_t brief = STOP_AFTER(budget, prover->stop);
    const stop_t *stop = step > 2 * SHORT_RUN ? &brief : prover->stop;
    if (ask(glance, prover, term_bool(glance->system->terms, true), step, stop) == ANSWER_UNSAT)
        consistency_horizon(prover, step + 1, &glance->inconsistent);
}

void glance_at(glance_t *glance, const prover_t *prover, uint32_t goal, const proof_t *proof,
               double budget, finding_list_t *findings) {
    stop_t stop = STOP_AFTER(SHALLOW_SECONDS + budget, prover->stop);
    prover_t shallow = *prover;
    shallow.stop = &stop;
    glance_at_horizon(glance, &shallow, proof, budget);
    if (glance->inconsistent.count) {
        finding_t finding = glance->inconsistent.items[0];
        finding.conflict.elements = bitset_clone(finding.conflict.elements);
        vec_push(findings, finding);
        if (finding.kind == FINDING_NO_RUN)
            return;
    }
    size_t before = findings->count;
    glance_at_antecedents(glance, &shallow, goal, proof, budget, findings);
    if (findings->count == before)
        glance_at_assertions(glance, &shallow, goal, proof, findings);
}
