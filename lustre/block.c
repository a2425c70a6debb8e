// If, when and frame blocks. Each variable that a block defines ends up with one value, as if it
// had one equation.
#include "lustre/flatten.h"

// `start -> pre x` on the clock of the node, which is what a frame leaves a variable at.
static stream_t last_value(flattener_t *f, const slot_t *slot, span_t span) {
    timing_t *timing = f->place.timing;
    f->place.timing = f->place.instance->timing;
    stream_t value = (slot->start ? stream_delay : stream_delay_bare)(f, slot->stream);
    if (slot->start)
        value = stream_choose(f, timing_first(f, f->place.timing), *slot->start, value, span);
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
    return select_path(f, last_value(f, &scope->slots[index], operand->span), path, operand->span);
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
                 NAME(assigned_declaration(assignment)->label.name));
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
    f->place.owner = clocked ? name_of("when") : name_of("if");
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
        return last_value(f, slot, variable->span);
    return fail(f, variable->name_span,
                "'%.*s' needs an equation in every branch, or a frame block that lists it",
                NAME(assigned_declaration(variable)->label.name));
}

static void merge_outcomes(flattener_t *f, const outcome_t *outcomes, size_t count,
                           assignments_t *assignments) {
    map_t merged = {0};
    for (const outcome_t *outcome = outcomes; outcome < outcomes + count; outcome++) {
        for (size_t i = 0; i < outcome->assignments.count; i++) {
            assignment_t variable = outcome->assignments.items[i];
            const slot_t *slot = assigned_slot(&variable);
            if (map_get(&merged, (uintptr_t)slot) || !slot->stream.shape ||
                f->growth > LIMIT_GROWTH)
                continue;
            map_put(&merged, (uintptr_t)slot, 1);
            variable.value = value_in(f, &outcomes[count - 1], &variable);
            for (size_t k = count - 1; k-- > 0 && f->growth <= LIMIT_GROWTH;)
                variable.value =
                    stream_choose(f, outcomes[k].condition, value_in(f, &outcomes[k], &variable),
                                  variable.value, variable.span);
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
            fail(f, starts.items[i].name_span, "'%.*s' %s",
                 NAME(assigned_declaration(&starts.items[i])->label.name),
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
            listed.items[i].value = last_value(f, slot, listed.items[i].span);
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
        evaluate_equation(f, statement, assignments);
    else if (statement->kind == STATEMENT_FRAME)
        evaluate_frame(f, statement, assignments);
    else
        evaluate_branches(f, statement, assignments);
}
