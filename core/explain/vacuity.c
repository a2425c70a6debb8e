// A part of a formula does not matter if the formula stays valid with a free input in its place
// (Beer, Ben-David, Eisner and Rodeh; Armoni and others). The questions about all goals go to the
// prover together, in waves: antecedents, then atoms, then operators over idle parts only.
#include "core/explain/vacuity.h"

#include <string.h>

typedef enum { PART_UNASKED, PART_MATTERS, PART_IDLE, PART_EXCUSED } status_t;

typedef struct {
    uint32_t goal;
    formula_t formula;
    status_t *status; // by part
} requirement_t;

typedef struct {
    requirement_t *requirement;
    uint32_t part;
    term_t claim; // valid if there is a finding
    result_t result;
} question_t;

typedef struct {
    system_t *system;
    prover_t prover;
    double patience;
    term_t anything; // the free input
    VEC(requirement_t) requirements;
    VEC(question_t) questions;
    size_t open;
    finding_list_t *findings;
} check_t;

// Answers the questions from number `first` on.
static void answer(check_t *check, size_t first) {
    size_t count = check->questions.count - first;
    term_t *claims = xcalloc(count, sizeof *claims);
    result_t *results = xcalloc(count, sizeof *results);
    for (size_t i = 0; i < count; i++)
        claims[i] = check->questions.items[first + i].claim;
    prove_patiently(&check->prover, claims, count, check->patience, results);
    for (size_t i = 0; i < count; i++) {
        check->open += results[i].verdict == VERDICT_UNKNOWN;
        trace_free(results[i].trace);
        results[i].trace = NULL;
        check->questions.items[first + i].result = results[i];
    }
    free(claims);
    free(results);
}

static void report(check_t *check, const question_t *question, finding_kind_t kind, uint32_t site) {
    vec_push(check->findings,
             (finding_t){kind, question->requirement->goal, site,
                         .conflict = conflict_of(&check->prover, question->claim,
                                                 &question->result.proof, check->patience)});
}

static void check_antecedents(check_t *check) {
    for (size_t i = 0; i < check->requirements.count; i++) {
        requirement_t *requirement = &check->requirements.items[i];
        for (uint32_t part = 0; part < requirement->formula.parts.count; part++) {
            const part_t *at = &requirement->formula.parts.items[part];
            if (at->antecedent != NONE)
                vec_push(&check->questions,
                         (question_t){requirement, part,
                                      .claim = term_not(check->system->terms, at->demanded)});
        }
    }
    answer(check, 0);
    for (size_t i = 0; i < check->questions.count; i++) {
        const question_t *question = &check->questions.items[i];
        const part_t *parts = question->requirement->formula.parts.items;
        status_t *status = question->requirement->status;
        if (question->result.verdict != VERDICT_VALID || status[question->part] == PART_EXCUSED)
            continue;
        report(check, question, FINDING_ANTECEDENT, parts[question->part].antecedent);
        uint32_t implication = parts[question->part].parent;
        for (uint32_t part = implication; part < parts[implication].end; part++)
            status[part] = PART_EXCUSED;
    }
}

static bool is_constant(const check_t *check, const part_t *part) {
    return check->system->sites.items[part->site].kind == SITE_CONSTANT;
}

// A part can be idle only if all its operands are.
static bool is_due(const check_t *check, const requirement_t *requirement, uint32_t part) {
    const part_t *parts = requirement->formula.parts.items;
    if (requirement->status[part] != PART_UNASKED || is_constant(check, &parts[part]) ||
        parts[part].demanded == parts[0].demanded)
        return false;
    for (uint32_t child = part + 1; child < parts[part].end; child = parts[child].end)
        if (requirement->status[child] != PART_IDLE && !is_constant(check, &parts[child]))
            return false;
    return true;
}

static void ask_due_parts(check_t *check, requirement_t *requirement) {
    for (uint32_t part = 0; part < requirement->formula.parts.count; part++) {
        if (!is_due(check, requirement, part))
            continue;
        requirement->status[part] = PART_MATTERS;
        term_t claim = formula_with(check->system, &requirement->formula, part, check->anything);
        if (claim)
            vec_push(&check->questions, (question_t){requirement, part, .claim = claim});
    }
}

static void check_subformulas(check_t *check) {
    size_t start = check->questions.count;
    for (size_t first = start;; first = check->questions.count) {
        for (size_t i = 0; i < check->requirements.count; i++)
            ask_due_parts(check, &check->requirements.items[i]);
        if (first == check->questions.count)
            break;
        answer(check, first);
        for (size_t i = first; i < check->questions.count; i++) {
            const question_t *question = &check->questions.items[i];
            if (question->result.verdict == VERDICT_VALID)
                question->requirement->status[question->part] = PART_IDLE;
        }
    }
    for (size_t i = start; i < check->questions.count; i++) {
        const question_t *question = &check->questions.items[i];
        const part_t *part = &question->requirement->formula.parts.items[question->part];
        const status_t *status = question->requirement->status;
        if (status[question->part] == PART_IDLE && status[part->parent] != PART_IDLE)
            report(check, question, FINDING_SUBFORMULA, part->site);
    }
}

static void remove_own(bitset_t *elements, const formula_t *formula) {
    for (size_t i = 0; i < formula->own.count; i++)
        bitset_remove(elements, formula->own.items[i]);
}

// A callee's assumption and the cover of the modes speak of inputs, so they need no design.
static bool is_about_inputs(const goal_t *goal) {
    return strcmp(goal->kind, "assumption") == 0 || strcmp(goal->kind, "exhaustive") == 0;
}

bitset_t *vacuity_design(const system_t *system, uint32_t goal, const formula_t *formula) {
    if (is_about_inputs(&system->goals.items[goal]))
        return NULL;
    bitset_t *design = bitset_new(system->elements.count);
    bitset_fill(design);
    bool asserts = false;
    for (size_t i = 0; i < system->elements.count; i++) {
        const element_t *element = &system->elements.items[i];
        if (!element_is_assumed(element))
            continue;
        asserts = true;
        bitset_remove(design, i);
        formula_t asserted = formula_of(system, element->site);
        // What a called node computes is design, even where an assertion reads it.
        for (size_t j = 0; j < asserted.own.count; j++)
            if (system->elements.items[asserted.own.items[j]].call == element->call)
                bitset_remove(design, asserted.own.items[j]);
        formula_free(&asserted);
    }
    remove_own(design, formula);
    if (asserts)
        return design;
    free(design);
    return NULL;
}

static void check_assumed(check_t *check, const requirement_t *requirement) {
    bitset_t *design = vacuity_design(check->system, requirement->goal, &requirement->formula);
    if (!design)
        return;
    system_t *bare = system_clone(check->system);
    system_cut(bare, design);
    prover_t prover = check->prover;
    prover.system = bare;
    prover.store = store_new();
    term_t goal = bare->goals.items[requirement->goal].term;
    result_t result;
    prove_patiently(&prover, &goal, 1, check->patience, &result);
    check->open += result.verdict == VERDICT_UNKNOWN;
    if (result.verdict == VERDICT_VALID)
        vacuity_add_assumed(&prover, requirement->goal, &result.proof, check->patience,
                            check->findings);
    result_free(&result);
    store_free(prover.store);
    system_free(bare);
    free(design);
}

void vacuity_add_assumed(const prover_t *bare, uint32_t goal, const proof_t *proof, double seconds,
                         finding_list_t *findings) {
    const system_t *system = bare->system;
    conflict_t conflict = conflict_of(bare, system->goals.items[goal].term, proof, seconds);
    formula_t formula = formula_of(system, system->goals.items[goal].site);
    bitset_t *others = bitset_clone(conflict.elements);
    remove_own(others, &formula);
    bool assumed = false;
    BITSET_EACH (element, others)
        assumed |= element_is_assumed(&system->elements.items[element]);
    free(others);
    formula_free(&formula);
    if (assumed)
        vec_push(findings, (finding_t){FINDING_ASSUMED, goal, NONE, .conflict = conflict});
    else
        free(conflict.elements);
}

size_t vacuity_check(const prover_t *prover, const index_list_t *goals, double patience,
                     finding_list_t *findings) {
    check_t check = {
        .system = system_clone(prover->system), .patience = patience, .findings = findings};
    check.anything =
        system_var(check.system, system_add_internal(check.system, "~anything", (type_t){0}, NULL));
    check.prover = prover_extend(prover, check.system);
    for (size_t i = 0; i < goals->count; i++) {
        formula_t formula =
            formula_of(check.system, check.system->goals.items[goals->items[i]].site);
        vec_push(&check.requirements,
                 (requirement_t){goals->items[i], formula,
                                 xcalloc(formula.parts.count, sizeof(status_t))});
    }
    check_antecedents(&check);
    for (size_t i = 0; i < check.requirements.count; i++)
        check_assumed(&check, &check.requirements.items[i]);
    check_subformulas(&check);

    for (size_t i = 0; i < check.questions.count; i++)
        result_free(&check.questions.items[i].result);
    for (size_t i = 0; i < check.requirements.count; i++) {
        formula_free(&check.requirements.items[i].formula);
        free(check.requirements.items[i].status);
    }
    vec_free(&check.questions);
    vec_free(&check.requirements);
    store_free(check.prover.store);
    system_free(check.system);
    return check.open;
}
