#include "core/system/machine.h"

// An instruction's slot is its index. Operands are slots; beyond three they are in `operands`.
typedef struct {
    uint8_t op;
    uint32_t count;
    uint32_t a, b, c;
    int64_t payload;
} instruction_t;

// A TERM_VAR that is computed from slot `a`, unless element `b` is cut.
enum { DEFINE = TERM_APPLY + 1 };

typedef struct {
    term_t term;
    uint32_t next;
} visit_t;

struct machine {
    const system_t *system;
    bool reads_only;
    VEC(instruction_t) code;
    index_list_t operands;
    value_list_t slots, scratch;
    map_t slot_of; // term id to slot plus one
    index_list_t constraint_slots;
    VEC(visit_t) stack;
    term_list_t delayed; // variables read under `pre`, which are yet to be compiled
};

static uint32_t slot_of(const machine_t *machine, term_t term) {
    return (uint32_t)map_get(&machine->slot_of, term->id) - 1;
}

static term_t definition_of(const machine_t *machine, term_t term) {
    if (term->op != TERM_VAR || machine->reads_only)
        return NULL;
    return machine->system->variables.items[term->payload].definition;
}

static void emit(machine_t *machine, term_t term) {
    instruction_t instruction = {.op = term->op, .count = term->count, .payload = term->payload};
    term_t definition = definition_of(machine, term);
    if (definition) {
        instruction.op = DEFINE;
        instruction.a = slot_of(machine, definition);
        instruction.b = machine->system->variables.items[term->payload].element;
    } else if (term->count > 3) {
        instruction.a = (uint32_t)machine->operands.count;
        for (size_t i = 0; i < term->count; i++)
            vec_push(&machine->operands, slot_of(machine, term->args[i]));
    } else {
        uint32_t *fields[] = {&instruction.a, &instruction.b, &instruction.c};
        for (size_t i = 0; i < term->count; i++)
            *fields[i] = slot_of(machine, term->args[i]);
    }
    if (term->op == TERM_PRE && !machine->reads_only)
        vec_push(&machine->delayed, system_var(machine->system, (uint32_t)term->payload));
    vec_reserve(&machine->scratch, term->count + 3);
    vec_push(&machine->code, instruction);
    vec_push(&machine->slots, 0);
    map_put(&machine->slot_of, term->id, machine->code.count);
}

static void compile(machine_t *machine, term_t root) {
    if (slot_of(machine, root) == NONE)
        vec_push(&machine->stack, (visit_t){root, 0});
    while (machine->stack.count) {
        visit_t *top = &vec_last(&machine->stack);
        term_t definition = definition_of(machine, top->term);
        if (top->next == (definition ? 1 : top->term->count)) {
            emit(machine, vec_pop(&machine->stack).term);
            continue;
        }
        term_t needed = definition ? definition : top->term->args[top->next];
        top->next++;
        if (slot_of(machine, needed) == NONE)
            vec_push(&machine->stack, (visit_t){needed, 0});
    }
}

uint32_t machine_watch(machine_t *machine, term_t term) {
    compile(machine, term);
    while (machine->delayed.count)
        compile(machine, vec_pop(&machine->delayed));
    return slot_of(machine, term);
}

machine_t *machine_new_reader(const system_t *system) {
    machine_t *machine = xcalloc(1, sizeof *machine);
    machine->system = system;
    machine->reads_only = true;
    return machine;
}

machine_t *machine_new(const system_t *system) {
    machine_t *machine = machine_new_reader(system);
    machine->reads_only = false;
    for (size_t i = 0; i < system->constraints.count; i++) {
        uint32_t slot = machine_watch(machine, system->constraints.items[i].term);
        vec_push(&machine->constraint_slots, slot);
    }
    return machine;
}

machine_t *machine_new_whole(const system_t *system) {
    machine_t *machine = machine_new(system);
    for (uint32_t i = 0; i < system->variables.count; i++)
        machine_watch(machine, system_var(system, i));
    return machine;
}

void machine_free(machine_t *machine) {
    if (!machine)
        return;
    vec_free(&machine->code);
    vec_free(&machine->operands);
    vec_free(&machine->slots);
    vec_free(&machine->scratch);
    vec_free(&machine->constraint_slots);
    vec_free(&machine->stack);
    vec_free(&machine->delayed);
    map_free(&machine->slot_of);
    free(machine);
}

static value_t operate(machine_t *machine, const instruction_t *at, const trace_t *trace) {
    const value_t *slots = machine->slots.items;
    value_t *args = machine->scratch.items;
    if (at->count > 3) {
        for (size_t i = 0; i < at->count; i++)
            args[i] = slots[machine->operands.items[at->a + i]];
    } else {
        args[0] = slots[at->a];
        args[1] = slots[at->b];
        args[2] = slots[at->c];
    }
    if (at->op == TERM_APPLY)
        return trace_apply(trace, (uint32_t)at->payload, args, at->count);
    return term_operate(at->op, at->payload, args, at->count);
}

bool machine_step(machine_t *machine, trace_t *trace, size_t step, bool first) {
    value_t *now = trace_row(trace, (long)step), *slots = machine->slots.items;
    const value_t *before = now - trace->width;
    const bitset_t *cut = trace->cut;
    for (size_t i = 0, count = machine->code.count; i < count; i++) {
        const instruction_t *at = &machine->code.items[i];
        switch (at->op) {
        case TERM_CONST:
            slots[i] = at->payload;
            break;
        case DEFINE:
            if (!bitset_has(cut, at->b))
                now[at->payload] = slots[at->a];
            // fall through
        case TERM_VAR:
            slots[i] = now[at->payload];
            break;
        case TERM_PRE:
            slots[i] = before[at->payload];
            break;
        case TERM_INIT:
            slots[i] = first;
            break;
        // The commonest operators skip the call.
        case TERM_NOT:
            slots[i] = !slots[at->a];
            break;
        case TERM_ITE:
            slots[i] = slots[slots[at->a] ? at->b : at->c];
            break;
        case TERM_EQ:
            slots[i] = slots[at->a] == slots[at->b];
            break;
        case TERM_AND:
            slots[i] = at->count == 2 ? slots[at->a] & slots[at->b] : operate(machine, at, trace);
            break;
        case TERM_OR:
            slots[i] = at->count == 2 ? slots[at->a] | slots[at->b] : operate(machine, at, trace);
            break;
        default:
            slots[i] = operate(machine, at, trace);
        }
    }
    for (size_t i = 0; i < machine->constraint_slots.count; i++)
        if (!slots[machine->constraint_slots.items[i]] &&
            !bitset_has(cut, machine->system->constraints.items[i].element))
            return false;
    return true;
}

value_t machine_slot_value(const machine_t *machine, uint32_t slot) {
    return machine->slots.items[slot];
}

value_t machine_value(const machine_t *machine, term_t term) {
    return machine->slots.items[slot_of(machine, term)];
}

bool trace_well_typed(const system_t *system, const trace_t *trace, long step) {
    const value_t *row = trace_row(trace, step);
    for (size_t i = 0; i < system->variables.count; i++) {
        const variable_t *variable = &system->variables.items[i];
        if (!variable->type.has_low && !variable->type.has_high)
            continue;
        bool bound = bitset_has(trace->cut, variable->element) ? variable->type.inherent
                                                               : step < 0 || !variable->definition;
        if (bound && !type_admits(&variable->type, row[i]))
            return false;
    }
    return true;
}

uint32_t machine_replay(machine_t *machine, trace_t *trace, term_t goal) {
    uint32_t slot = machine_watch(machine, goal);
    for (uint32_t step = 0; step < trace->length; step++) {
        if (!machine_step(machine, trace, step, step == 0))
            return NONE;
        if (machine->slots.items[slot])
            continue;
        for (long typed = -1; typed <= (long)step; typed++)
            if (!trace_well_typed(machine->system, trace, typed))
                return NONE;
        return step;
    }
    return NONE;
}
