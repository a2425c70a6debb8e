#include "core/explain/breaker.h"

#include "core/system/machine.h"

enum { MOST_GUESSES = 8 };

struct breaker {
    const system_t *system;
    term_t goal;
    ledger_t *ledger;
    const bitset_t *cone;
    machine_t *machine;
    index_list_t *variables_of, *constraints_of; // by element
    index_list_t *readers_of;                    // by variable: the elements that read it
    trace_t *trial;
    VEC(trace_t *) pending; // traces yet to be rotated
};

// An equation's reads, looking through the variables that cannot be cut.
static void reads_of(const breaker_t *breaker, term_t root, term_list_t *parts) {
    map_t seen = {0};
    parts->count = 0;
    term_subterms(root, &seen, parts);
    for (size_t i = 0; i < parts->count; i++) {
        if (parts->items[i]->op != TERM_VAR)
            continue;
        const variable_t *read = &breaker->system->variables.items[parts->items[i]->payload];
        if (read->definition && read->element == NONE)
            term_subterms(read->definition, &seen, parts);
    }
    map_free(&seen);
}

static void note_reads(breaker_t *breaker, uint32_t element, term_t root, term_list_t *parts) {
    reads_of(breaker, root, parts);
    for (size_t i = 0; i < parts->count; i++) {
        term_t part = parts->items[i];
        if (part->op != TERM_VAR && part->op != TERM_PRE)
            continue;
        index_list_t *readers = &breaker->readers_of[part->payload];
        if (!readers->count || vec_last(readers) != element)
            vec_push(readers, element);
    }
}

breaker_t *breaker_new(const system_t *system, term_t goal, const slice_t *slice,
                       ledger_t *ledger) {
    breaker_t *breaker = xcalloc(1, sizeof *breaker);
    *breaker = (breaker_t){.system = system,
                           .goal = goal,
                           .ledger = ledger,
                           .cone = ledger->result.cone,
                           .machine = machine_new(system)};
    machine_watch(breaker->machine, goal);
    breaker->variables_of = xcalloc(system->elements.count, sizeof(index_list_t));
    breaker->constraints_of = xcalloc(system->elements.count, sizeof(index_list_t));
    breaker->readers_of = xcalloc(system->variables.count, sizeof(index_list_t));
    term_list_t parts = {0};
    BITSET_EACH (index, slice->variables) {
        const variable_t *variable = &system->variables.items[index];
        if (variable->definition && bitset_has(breaker->cone, variable->element)) {
            vec_push(&breaker->variables_of[variable->element], index);
            note_reads(breaker, variable->element, variable->definition, &parts);
        }
    }
    for (uint32_t i = 0; i < system->constraints.count; i++) {
        const constraint_t *constraint = &system->constraints.items[i];
        if (bitset_has(breaker->cone, constraint->element)) {
            vec_push(&breaker->constraints_of[constraint->element], i);
            note_reads(breaker, constraint->element, constraint->term, &parts);
        }
    }
    vec_free(&parts);
    return breaker;
}

static void lists_free(index_list_t *lists, size_t count) {
    for (size_t i = 0; i < count; i++)
        vec_free(&lists[i]);
    free(lists);
}

void breaker_free(breaker_t *breaker) {
    machine_free(breaker->machine);
    lists_free(breaker->variables_of, breaker->system->elements.count);
    lists_free(breaker->constraints_of, breaker->system->elements.count);
    lists_free(breaker->readers_of, breaker->system->variables.count);
    trace_free(breaker->trial);
    vec_free(&breaker->pending);
    free(breaker);
}

static bool breaks(breaker_t *breaker, trace_t *trace) {
    uint32_t step = machine_replay(breaker->machine, trace, breaker->goal);
    if (step != NONE)
        trace_resize(trace, breaker->system, step + 1);
    return step != NONE;
}

static trace_t *begin_trial(breaker_t *breaker, const trace_t *trace) {
    trace_free(breaker->trial);
    return breaker->trial = trace_clone(trace);
}

static bool restore(breaker_t *breaker, trace_t *trace, const uint32_t *elements, size_t count) {
    trace_t *trial = begin_trial(breaker, trace);
    for (size_t i = 0; i < count; i++)
        bitset_remove(trial->cut, elements[i]);
    if (breaks(breaker, trial)) {
        trace_t before = *trace;
        *trace = *trial;
        *trial = before;
        return true;
    }
    if (count == 1)
        return false;
    bool first_half = restore(breaker, trace, elements, count / 2);
    return restore(breaker, trace, elements + count / 2, count - count / 2) || first_half;
}

// Does the element hold at the step that the machine has just computed?
static bool holds(const breaker_t *breaker, const trace_t *trace, size_t step, uint32_t element) {
    const index_list_t *variables = &breaker->variables_of[element];
    for (size_t i = 0; i < variables->count; i++) {
        term_t definition = breaker->system->variables.items[variables->items[i]].definition;
        if (machine_value(breaker->machine, definition) !=
            trace_row(trace, (long)step)[variables->items[i]])
            return false;
    }
    const index_list_t *constraints = &breaker->constraints_of[element];
    for (size_t i = 0; i < constraints->count; i++)
        if (!machine_value(breaker->machine,
                           breaker->system->constraints.items[constraints->items[i]].term))
            return false;
    return true;
}

// Lists the cut elements that the trace obeys anyway, and then the others; returns how many obey.
static size_t list_cut(breaker_t *breaker, trace_t *trace, index_list_t *elements) {
    bitset_t *obeyed = bitset_clone(trace->cut);
    for (size_t step = 0; step < trace->length; step++) {
        machine_step(breaker->machine, trace, step, step == 0);
        BITSET_EACH (element, obeyed)
            if (!holds(breaker, trace, step, element))
                bitset_remove(obeyed, element);
    }
    BITSET_EACH (element, obeyed)
        vec_push(elements, element);
    size_t count = elements->count;
    BITSET_EACH (element, trace->cut)
        if (!bitset_has(obeyed, element))
            vec_push(elements, element);
    free(obeyed);
    return count;
}

static void shrink_cut(breaker_t *breaker, trace_t *trace) {
    index_list_t elements = {0};
    for (bool shrunk = true; shrunk && bitset_count(trace->cut) > 1;) {
        elements.count = 0;
        size_t obeyed = list_cut(breaker, trace, &elements), rest = elements.count - obeyed;
        if (obeyed)
            restore(breaker, trace, elements.items, obeyed);
        shrunk = rest > 1 && restore(breaker, trace, elements.items + obeyed, rest);
    }
    vec_free(&elements);
}

bool breaker_shrink(breaker_t *breaker, trace_t *trace) {
    if (!trace->cut)
        return false;
    bitset_intersect(trace->cut, breaker->cone);
    if (!breaks(breaker, trace))
        return false;
    shrink_cut(breaker, trace);
    return true;
}

// Replays the trial; a new cut set is recorded, and rotated in its turn if it is minimal. Others
// would multiply without end.
static bool submit_trial(breaker_t *breaker) {
    if (!breaks(breaker, breaker->trial))
        return false;
    trace_t *found = breaker->trial;
    breaker->trial = NULL;
    shrink_cut(breaker, found);
    if (ledger_add_cut(breaker->ledger, found->cut) &&
        ledger_certify_cut(breaker->ledger, found->cut))
        vec_push(&breaker->pending, found);
    else
        trace_free(found);
    return true;
}

// The trace's cut with one element in place of another, or null if that would be nothing new.
static bitset_t *moved_cut(breaker_t *breaker, const trace_t *trace, uint32_t from, uint32_t to) {
    if (!bitset_has(breaker->cone, to) || bitset_has(trace->cut, to))
        return NULL;
    bitset_t *cut = bitset_clone(trace->cut);
    bitset_remove(cut, from);
    bitset_add(cut, to);
    if (!ledger_knows_cut(breaker->ledger, cut))
        return cut;
    free(cut);
    return NULL;
}

// A reader keeps its values, which then are the fault.
static void rotate_downstream(breaker_t *breaker, const trace_t *trace, uint32_t element,
                              uint32_t variable) {
    const index_list_t *readers = &breaker->readers_of[variable];
    for (size_t i = 0; i < readers->count; i++) {
        bitset_t *cut = moved_cut(breaker, trace, element, readers->items[i]);
        if (cut) {
            bitset_assign(begin_trial(breaker, trace)->cut, cut);
            submit_trial(breaker);
        }
        free(cut);
    }
}

// A broken equation or assertion: what it gives at each step, and what the trace wants of it.
typedef struct {
    uint32_t element;
    term_t term;
    value_list_t given, wanted;
    term_list_t parts;
} fault_t;

// Constants that the read might be set to: those that the equation compares it with, and next to
// them.
static void guess_constants(const fault_t *fault, term_t read, value_list_t *guesses) {
    for (size_t i = 0; i < fault->parts.count && guesses->count < MOST_GUESSES; i++) {
        term_t part = fault->parts.items[i];
        if (part->op != TERM_EQ && part->op != TERM_LE && part->op != TERM_LT)
            continue;
        term_t other = part->args[0] == read   ? part->args[1]
                       : part->args[1] == read ? part->args[0]
                                               : NULL;
        for (value_t offset = -1; other && other->op == TERM_CONST && offset <= 1; offset++)
            vec_push(guesses, value_add(other->payload, offset));
    }
}

enum { GUESS_SHIFT, GUESS_COPY, GUESS_CONSTANTS };

static value_t guess(const fault_t *fault, term_t read, size_t step, value_t old, size_t number,
                     const value_list_t *constants) {
    if (read->sort == SORT_BOOL)
        return !old;
    if (number >= GUESS_CONSTANTS)
        return constants->items[number - GUESS_CONSTANTS];
    value_t wanted = fault->wanted.items[step];
    value_t value = number == GUESS_COPY
                        ? wanted
                        : value_add(old, value_subtract(wanted, fault->given.items[step]));
    return read->sort == SORT_INT ? value_floor(value) : value;
}

// The equation is restored, and what it reads is bent at the steps where it was broken.
static void bend_read(breaker_t *breaker, const trace_t *trace, const fault_t *fault, term_t read) {
    const variable_t *variable = &breaker->system->variables.items[read->payload];
    bitset_t *cut =
        variable->definition ? moved_cut(breaker, trace, fault->element, variable->element) : NULL;
    if (!cut)
        return;
    value_list_t constants = {0};
    guess_constants(fault, read, &constants);
    size_t guesses = read->sort == SORT_BOOL ? 1 : GUESS_CONSTANTS + constants.count;
    for (size_t number = 0; number < guesses; number++) {
        trace_t *trial = begin_trial(breaker, trace);
        bitset_assign(trial->cut, cut);
        for (size_t step = 0; step < trace->length; step++) {
            value_t *value = &trace_row(trial, (long)step - (read->op == TERM_PRE))[read->payload];
            if (fault->given.items[step] != fault->wanted.items[step])
                *value = guess(fault, read, step, *value, number, &constants);
        }
        if (submit_trial(breaker))
            break;
    }
    vec_free(&constants);
    free(cut);
}

// `variable` is the one that `term` defines, or NONE if the term is asserted.
static void rotate_upstream(breaker_t *breaker, trace_t *trace, uint32_t element, term_t term,
                            uint32_t variable) {
    fault_t fault = {.element = element, .term = term};
    bool broken = false;
    for (size_t step = 0; step < trace->length; step++) {
        machine_step(breaker->machine, trace, step, step == 0);
        vec_push(&fault.given, machine_value(breaker->machine, term));
        vec_push(&fault.wanted, variable == NONE ? true : trace_row(trace, (long)step)[variable]);
        broken |= vec_last(&fault.given) != vec_last(&fault.wanted);
    }
    if (broken)
        reads_of(breaker, term, &fault.parts);
    for (size_t i = 0; i < fault.parts.count; i++)
        if (fault.parts.items[i]->op == TERM_VAR || fault.parts.items[i]->op == TERM_PRE)
            bend_read(breaker, trace, &fault, fault.parts.items[i]);
    if (broken && variable != NONE)
        rotate_downstream(breaker, trace, element, variable);
    vec_free(&fault.given);
    vec_free(&fault.wanted);
    vec_free(&fault.parts);
}

void breaker_rotate(breaker_t *breaker, const trace_t *trace, const stop_t *stop) {
    const system_t *system = breaker->system;
    vec_push(&breaker->pending, trace_clone(trace));
    while (breaker->pending.count) {
        trace_t *next = vec_pop(&breaker->pending);
        BITSET_EACH (element, next->cut) {
            const index_list_t *variables = &breaker->variables_of[element];
            const index_list_t *constraints = &breaker->constraints_of[element];
            for (size_t i = 0; i < variables->count && !stop_due(stop); i++)
                rotate_upstream(breaker, next, element,
                                system->variables.items[variables->items[i]].definition,
                                variables->items[i]);
            for (size_t i = 0; i < constraints->count && !stop_due(stop); i++)
                rotate_upstream(breaker, next, element,
                                system->constraints.items[constraints->items[i]].term, NONE);
        }
        trace_free(next);
    }
}
