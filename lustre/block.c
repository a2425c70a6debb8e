// If, when and frame blocks. Each variable that a block defines ends up with one value, as if it
// had one equation.
#include "lustre/flatten.h"

static name_t assigned_name(const assignment_t *assignment) {
    return assignment->scope->table->declarations.items[assignment->index].label.name;
}

// `start -> pre x` on the clock of the node, which is what a frame leaves a variable at.
static stream_t last_value(flattener_t *f, const slot_t *slot) {
    timing_t *timing = f->place.timing;
    f->place.timing = f->place.instance->timing;
    stream_t value = stream_delay(f, slot->stream);
    if (slot->start)
        value = stream_choose(f, timing_first(f, f->place.timing), *slot->start, value);
    f->place.timing = timing;
    return value;
}

stream_t evaluate_last(flattener_t *f, const expr_t *expr) {
    const expr_t *operand = expr->args[0];
    uint32_t index = NONE;
    name_t name = operand->kind == EXPR_NAME ? operand->name : (name_t){"", 0};
    const scope_t *scope = NULL;
    while (name.length && !(scope = scope_find(f, name, &index)))
        name = name_shorten(name);
    if (!scope || scope->slots[index].variable == NONE || !f->place.instance || f->place.constant)
        return fail(f, operand->span, "'last' needs a variable of a node");
    name_t path = {name.text + name.length, operand->name.length - name.length};
    return select_path(f, last_value(f, &scope->slots[index]), path, operand->span);
}

static term_t at_start(void *flattener, term_t term) {
    const flattener_t *f = flattener;
    return term->op == TERM_INIT || map_get(&f->firsts, term->id) ? term_bool(f->terms, true)
                                                                  : NULL;
}

// What is needed to give one scalar its start value.
typedef struct {
    term_t first, start;
    span_t span;
    map_t *initial_terms;
} filling_t;

static bool lacks_start(flattener_t *f, const filling_t *filling, term_t term) {
    return term_rewrite(f->terms, term, at_start, f, filling->initial_terms)->has & TERM_HAS_PRE;
}

static term_t fill_term(flattener_t *f, const filling_t *filling, term_t term) {
    if (!lacks_start(f, filling, term))
        return term;
    if (term->op != TERM_ITE || at_start(f, term->args[0]) ||
        lacks_start(f, filling, term->args[0]))
        return term_ite(f->terms, filling->first, filling->start, term);
    if (!spend(f, 1, filling->span) || !enter(f, filling->span))
        return term;
    term_t then = fill_term(f, filling, term->args[1]);
    term_t otherwise = fill_term(f, filling, term->args[2]);
    f->depth--;
    return term_ite(f->terms, term->args[0], then, otherwise);
}

// In a frame, a variable's start value stands in wherever its equation has no first value. The
// terms do not show a `pre` of a constant, so `unseen` tells of one.
static void fill_start(flattener_t *f, assignment_t *assignment, bool unseen) {
    stream_t value = assignment->value, start = *assigned_slot(assignment)->start;
    if (!value.shape || !start.shape)
        return;
    term_t *terms = SCRATCH(f, term_t, value.shape->width);
    term_t first = timing_first(f, f->place.instance->timing);
    map_t initial_terms = {0};
    for (uint32_t i = 0; i < value.shape->width; i++)
        terms[i] =
            unseen
                ? term_ite(f->terms, first, start.terms[i], value.terms[i])
                : fill_term(f,
                            &(filling_t){first, start.terms[i], assignment->span, &initial_terms},
                            value.terms[i]);
    map_free(&initial_terms);
    assignment->value.terms = terms;
}

static void evaluate_framed(flattener_t *f, const statement_t *equation,
                            assignments_t *assignments) {
    size_t first = assignments->count, first_pre = f->bare_pres.count;
    evaluate_equation(f, equation, assignments);
    bool unseen = false, all_filled = true;
    for (size_t i = first_pre; i < f->bare_pres.count; i++)
        unseen |= stream_is_constant(f->bare_pres.items[i].value);
    for (size_t i = first; i < assignments->count; i++) {
        if (assigned_slot(&assignments->items[i])->start)
            fill_start(f, &assignments->items[i], unseen);
        else
            all_filled = false;
    }
    if (all_filled)
        f->bare_pres.count = f->settled_pres = first_pre;
}

static void evaluate_body(flattener_t *f, const statement_t *body, assignments_t *assignments) {
    for (const statement_t *statement = body; statement; statement = statement->next) {
        if (statement->kind == STATEMENT_ASSERT || statement->kind == STATEMENT_PROPERTY ||
            statement->kind == STATEMENT_REACH)
            fail(f, statement->keyword, "only equations and blocks can stand inside a block");
        else
            evaluate_definitions(f, statement, assignments);
    }
}

// One branch of a block, with what it defines.
typedef struct {
    term_t condition; // null for the last resort
    uint32_t site;
    assignments_t assignments;
    map_t places; // from a slot to its place in `assignments`, plus one
} outcome_t;

static void evaluate_outcome(flattener_t *f, const branch_t *branch, outcome_t *outcome) {
    uint32_t site = site_open(f, SITE_OTHER, branch->span);
    evaluate_body(f, branch->body, &outcome->assignments);
    site_close(f, site, NO_STREAM);
    for (size_t i = 0; i < outcome->assignments.count; i++) {
        const assignment_t *assignment = &outcome->assignments.items[i];
        if (map_get(&outcome->places, (uintptr_t)assigned_slot(assignment)))
            fail(f, assignment->name_span, "'%.*s' is defined twice",
                 NAME(assigned_name(assignment)));
        map_put(&outcome->places, (uintptr_t)assigned_slot(assignment), i + 1);
    }
}

// Leaves the place as it is for the later branches.
static void evaluate_branch(flattener_t *f, const statement_t *block, const branch_t *branch,
                            outcome_t *outcome) {
    bool clocked = block->kind == STATEMENT_WHEN;
    timing_t *outer = f->place.timing;
    outcome->site =
        site_open(f, SITE_IF, (span_t){block->span.file, branch->span.start, block->span.end});
    f->place.owner = clocked ? (name_t){"when", 4} : (name_t){"if", 2};
    outcome->condition = evaluate_condition(f, branch->condition, USE_UNKNOWN);
    if (clocked)
        f->place.timing = timing_within(f, outer, outcome->condition, NULL);
    guard_push(f, outcome->condition, true);
    evaluate_outcome(f, branch, outcome);
    f->guards.count--;
    guard_push(f, outcome->condition, false);
    if (clocked)
        f->place.timing = timing_within(f, outer, term_not(f->terms, outcome->condition), NULL);
}

static stream_t value_in(flattener_t *f, const outcome_t *outcome, const assignment_t *variable) {
    const slot_t *slot = assigned_slot(variable);
    uint64_t place = map_get(&outcome->places, (uintptr_t)slot);
    if (place)
        return outcome->assignments.items[place - 1].value;
    if (slot->framed)
        return last_value(f, slot);
    return fail(f, variable->name_span,
                "'%.*s' needs an equation in every branch, or a frame block that lists it",
                NAME(assigned_name(variable)));
}

static void merge_outcomes(flattener_t *f, const outcome_t *outcomes, size_t count,
                           assignments_t *assignments) {
    map_t merged = {0};
    for (const outcome_t *outcome = outcomes; outcome < outcomes + count; outcome++) {
        for (size_t i = 0; i < outcome->assignments.count; i++) {
            assignment_t variable = outcome->assignments.items[i];
            const slot_t *slot = assigned_slot(&variable);
            if (map_get(&merged, (uintptr_t)slot) || !slot->stream.shape ||
                !spend(f, count * slot->stream.shape->width, variable.span))
                continue;
            map_put(&merged, (uintptr_t)slot, 1);
            variable.value = value_in(f, &outcomes[count - 1], &variable);
            for (size_t k = count - 1; k-- > 0;)
                variable.value = stream_choose(
                    f, outcomes[k].condition, value_in(f, &outcomes[k], &variable), variable.value);
            vec_push(assignments, variable);
        }
    }
    map_free(&merged);
}

static void evaluate_branches(flattener_t *f, const statement_t *block,
                              assignments_t *assignments) {
    size_t count = 0;
    const branch_t *branch = block->branches;
    for (; branch && branch->condition; branch = branch->next)
        count++;
    outcome_t *outcomes = xcalloc(count + 1, sizeof *outcomes);
    timing_t *timing = f->place.timing;
    branch = block->branches;
    for (size_t i = 0; branch && i < count; i++, branch = branch->next)
        evaluate_branch(f, block, branch, &outcomes[i]);
    evaluate_outcome(f, branch ? branch : &(branch_t){.span = block->keyword}, &outcomes[count]);
    for (size_t i = count; i-- > 0;)
        site_close(f, outcomes[i].site, NO_STREAM);
    f->guards.count -= count;
    f->place.timing = timing;
    merge_outcomes(f, outcomes, count + 1, assignments);
    for (size_t i = 0; i <= count; i++) {
        vec_free(&outcomes[i].assignments);
        map_free(&outcomes[i].places);
    }
    free(outcomes);
}

// Marks the frame's variables, and gives them their start values.
static void open_frame(flattener_t *f, const statement_t *frame, assignments_t *listed) {
    for (const target_t *target = frame->targets; target; target = target->next) {
        assignment_t variable;
        if (!find_target(f, target->label, &variable))
            continue;
        variable.span = target->label.span;
        assigned_slot(&variable)->framed = true;
        vec_push(listed, variable);
    }
    assignments_t starts = {0};
    evaluate_body(f, frame->starts, &starts);
    for (size_t i = 0; i < starts.count; i++) {
        slot_t *slot = assigned_slot(&starts.items[i]);
        if (!slot->framed || slot->start) {
            fail(f, starts.items[i].name_span, "'%.*s' %s", NAME(assigned_name(&starts.items[i])),
                 slot->framed ? "is defined twice" : "is not listed by this frame");
            continue;
        }
        stream_t *start = SCRATCH(f, stream_t, 1);
        *start = starts.items[i].value;
        slot->start = start;
    }
    vec_free(&starts);
}

static void evaluate_frame(flattener_t *f, const statement_t *frame, assignments_t *assignments) {
    uint32_t site = site_open(f, SITE_OTHER, frame->span);
    assignments_t listed = {0};
    open_frame(f, frame, &listed);
    size_t first = assignments->count;
    evaluate_body(f, frame->body, assignments);
    for (size_t i = first; i < assignments->count; i++)
        assigned_slot(&assignments->items[i])->framed = false;
    for (size_t i = 0; i < listed.count; i++) {
        slot_t *slot = assigned_slot(&listed.items[i]);
        if (slot->framed) {
            listed.items[i].value = last_value(f, slot);
            vec_push(assignments, listed.items[i]);
        }
        slot->framed = false;
        slot->start = NULL;
    }
    vec_free(&listed);
    site_close(f, site, NO_STREAM);
}

void evaluate_definitions(flattener_t *f, const statement_t *statement,
                          assignments_t *assignments) {
    if (statement->kind == STATEMENT_EQUATION)
        evaluate_framed(f, statement, assignments);
    else if (statement->kind == STATEMENT_FRAME)
        evaluate_frame(f, statement, assignments);
    else
        evaluate_branches(f, statement, assignments);
}
