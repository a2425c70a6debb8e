// A system as one flat node that JKind reads too.
#include <ctype.h>

#include "core/system/slice.h"
#include "lustre/print.h"
#include "lustre/token.h"

// A term that is used twice and is larger than this, or any that is deeper, gets a variable.
enum { LARGEST_REPEAT = 40, DEEPEST_TERM = 300 };

typedef struct {
    const system_t *system;
    const bitset_t *cut;
    slice_t slice;
    bitset_t *read_before_start; // the variables whose value at step -1 matters
    index_list_t goals;
    dialect_t dialect;
    name_map_t taken;
    map_t enums_written, clashes;
    arena_t arena;
    text_t types, inputs, outputs, locals, body;
} exporter_t;

// A plain identifier like `name` that nothing else has.
static const char *plain_name(exporter_t *e, const char *name) {
    text_t text = {0};
    text_add(&text, "%s", isdigit((unsigned char)*name) || !*name ? "_" : "");
    for (const char *at = name; *at; at++)
        if (*at != ']')
            text_add(&text, "%c", isascii(*at) && isalnum(*at) ? *at : '_');
    lexer_t lexer = lexer_start(text.items, text.count);
    if (!token_is_name(lexer_next(&lexer).kind))
        text_add(&text, "_");
    size_t stem = text.count;
    uint64_t key = hash_bytes(text.items, stem) >> 1;
    while (name_map_get(&e->taken, text.items, text.count) != NONE) {
        map_put(&e->clashes, key, map_get(&e->clashes, key) + 1);
        text.count = stem;
        text_add(&text, "_%llu", (unsigned long long)map_get(&e->clashes, key));
    }
    const char *plain = arena_text(&e->arena, text.items, text.count);
    name_map_put(&e->taken, plain, text.count, 0);
    vec_free(&text);
    return plain;
}

static const enumeration_t *kept_enumeration(const exporter_t *e, uint32_t variable) {
    return e->dialect.keeps_enums ? e->system->variables.items[variable].type.enumeration : NULL;
}

static void write_enumeration(exporter_t *e, const enumeration_t *enumeration) {
    if (!enumeration || map_get(&e->enums_written, (uintptr_t)enumeration))
        return;
    map_put(&e->enums_written, (uintptr_t)enumeration, 1);
    text_add(&e->types, "type %s = enum {", enumeration->name);
    for (uint32_t i = 0; i < enumeration->count; i++) {
        const char *constant = enumeration->constants[i];
        name_map_put(&e->taken, constant, strlen(constant), 0);
        text_add(&e->types, "%s %s", i ? "," : "", constant);
    }
    text_add(&e->types, " };\n\n");
}

// The main node's own names are served first, so that they stay as they are.
static void choose_names(exporter_t *e) {
    const system_t *system = e->system;
    e->dialect.variables = arena_alloc(&e->arena, system->variables.count * sizeof(char *));
    e->dialect.functions = arena_alloc(&e->arena, system->functions.count * sizeof(char *));
    BITSET_EACH (i, e->slice.variables)
        write_enumeration(e, kept_enumeration(e, i));
    for (int flattened = 0; flattened < 2; flattened++)
        BITSET_EACH (i, e->slice.variables)
            if ((strpbrk(system->variables.items[i].name, "~.[") != NULL) == flattened)
                e->dialect.variables[i] = plain_name(e, system->variables.items[i].name);
    for (size_t i = 0; i < system->functions.count; i++)
        e->dialect.functions[i] = plain_name(e, system->functions.items[i].name);
}

static void declare(text_t *list, const char *name, const type_t *type) {
    char *text = lustre_type_text(type);
    text_add(list, "%s  %s: %s", list->count ? ";\n" : "", name, text);
    free(text);
}

static void write_statement(exporter_t *e, const char *left, const char *joint, term_t term,
                            const enumeration_t *enumeration) {
    text_add(&e->body, "  %s%s", left, joint);
    print_term(&e->body, e->system, term, enumeration, &e->dialect);
    text_add(&e->body, ";\n");
}

// Gives a name to each term that would otherwise make the text too long or too deep.
static void name_shared_terms(exporter_t *e) {
    map_t uses = {0}, sizes = {0}, depths = {0};
    const term_list_t *terms = &e->slice.terms;
    for (size_t i = 0; i < terms->count; i++)
        for (uint32_t k = 0; k < terms->items[i]->count; k++) {
            uint32_t id = terms->items[i]->args[k]->id;
            map_put(&uses, id, map_get(&uses, id) + 1 + (terms->items[i]->op == TERM_BIT_AND));
        }
    for (size_t i = 0; i < terms->count; i++) {
        term_t term = terms->items[i];
        uint64_t size = term->op == TERM_BIT_AND ? LARGEST_REPEAT : 1, depth = 0;
        for (uint32_t k = 0; k < term->count; k++) {
            uint64_t below = map_get(&depths, term->args[k]->id);
            size += map_get(&sizes, term->args[k]->id);
            depth = below > depth ? below : depth;
        }
        if (depth > DEEPEST_TERM || (size > LARGEST_REPEAT && map_get(&uses, term->id) > 1)) {
            const char *name = plain_name(e, "shared");
            declare(&e->locals, name, &(type_t){.sort = term->sort});
            write_statement(e, name, " = ", term, NULL);
            map_put(&e->dialect.named, term->id, (uintptr_t)name);
            size = depth = 0;
        }
        map_put(&sizes, term->id, size);
        map_put(&depths, term->id, depth + 1);
    }
    map_free(&uses);
    map_free(&sizes);
    map_free(&depths);
}

static void write_variable(exporter_t *e, uint32_t index) {
    terms_t *terms = e->system->terms;
    const variable_t *variable = &e->system->variables.items[index];
    const char *name = e->dialect.variables[index];
    bool cut = bitset_has(e->cut, variable->element), is_free = cut || !variable->definition;
    type_t bounds = cut ? type_without_subrange(&variable->type) : variable->type;
    type_t declared = {.sort = bounds.sort, .enumeration = kept_enumeration(e, index)};
    // JKind's subranges have both bounds, and it refuses to assign a plain int to one.
    if (is_free && bounds.has_low && bounds.has_high) {
        declared.has_low = declared.has_high = true;
        declared.low = bounds.low;
        declared.high = bounds.high;
    } else if (!declared.enumeration && (bounds.has_low || bounds.has_high)) {
        term_t now = type_contains(terms, &bounds, system_var(e->system, index));
        term_t before = type_contains(terms, &bounds, system_pre_var(e->system, index));
        if (is_free)
            write_statement(e, "assert", " ", now, NULL);
        if (bitset_has(e->read_before_start, index))
            write_statement(e, "assert", " ",
                            term_ite(terms, term_init(terms), before, term_bool(terms, true)),
                            NULL);
    }
    bool output = variable->role == ROLE_OUTPUT && variable->call == 0;
    declare(is_free ? &e->inputs : output ? &e->outputs : &e->locals, name, &declared);
    if (!is_free)
        write_statement(e, name, " = ", variable->definition, declared.enumeration);
}

static void write_goal(exporter_t *e, const goal_t *goal) {
    const char *name =
        goal->term->op == TERM_VAR ? e->dialect.variables[goal->term->payload] : NULL;
    if (!name) {
        name = plain_name(e, strpbrk(goal->name, "(=<>") ? "property" : goal->name);
        declare(&e->locals, name, &shape_bool.type);
        write_statement(e, name, " = ", goal->term, NULL);
    }
    text_add(&e->body, "  --%%PROPERTY %s;%s\n", name,
             goal->witness ? " -- a counterexample is the witness that was asked for" : "");
}

static void write_function(exporter_t *e, uint32_t index) {
    static const char *const sorts[] = {"bool", "int", "real"};
    const function_t *function = &e->system->functions.items[index];
    text_add(&e->types, "function %s(", e->dialect.functions[index]);
    for (uint32_t i = 0; i < function->arity; i++)
        text_add(&e->types, "%s_%u: %s", i ? "; " : "", i, sorts[function->parameters[i]]);
    text_add(&e->types, ") returns (_result: %s);\n\n", sorts[function->result]);
}

static void write_node(exporter_t *e) {
    const system_t *system = e->system;
    choose_names(e);
    name_shared_terms(e);
    BITSET_EACH (i, e->slice.variables)
        write_variable(e, i);
    for (size_t i = 0; i < system->constraints.count; i++) {
        const constraint_t *constraint = &system->constraints.items[i];
        if (!bitset_has(e->cut, constraint->element) && !term_is_true(constraint->term))
            write_statement(e, "assert", " ", constraint->term, NULL);
    }
    map_t written = {0};
    for (size_t i = 0; i < e->goals.count; i++) {
        const goal_t *goal = &system->goals.items[e->goals.items[i]];
        if (!map_get(&written, goal->term->id))
            write_goal(e, goal);
        map_put(&written, goal->term->id, 1);
    }
    map_free(&written);
    BITSET_EACH (i, e->dialect.applied)
        write_function(e, i);
}

static char *assemble(exporter_t *e) {
    text_t *parts[] = {&e->types, &e->inputs, &e->outputs, &e->locals, &e->body};
    for (size_t i = 0; i < COUNT(parts); i++)
        text_add(parts[i], "%s", "");
    bool inputs = e->inputs.count, outputs = e->outputs.count, locals = e->locals.count;
    char *text =
        xformat("%snode %s(%s%s%s) returns (%s%s%s);\n%s%s%slet\n%stel;\n", e->types.items,
                strpbrk(e->system->name, ".[ ") ? "main" : e->system->name, inputs ? "\n" : "",
                e->inputs.items, inputs ? "\n" : "", outputs ? "\n" : "", e->outputs.items,
                outputs ? "\n" : "", locals ? "var\n" : "", e->locals.items, locals ? ";\n" : "",
                e->body.items);
    for (size_t i = 0; i < COUNT(parts); i++)
        vec_free(parts[i]);
    return text;
}

static term_t at_start(void *terms, term_t term) {
    return term->op == TERM_INIT ? term_bool(terms, true) : NULL;
}

static void find_reads_before_start(exporter_t *e, term_list_t *roots) {
    const system_t *system = e->system;
    BITSET_EACH (i, e->slice.variables)
        if (system->variables.items[i].definition)
            vec_push(roots, system->variables.items[i].definition);
    for (size_t i = 0; i < system->constraints.count; i++)
        vec_push(roots, system->constraints.items[i].term);
    map_t done = {0}, seen = {0};
    term_list_t read = {0};
    for (size_t i = 0; i < roots->count; i++)
        term_subterms(term_rewrite(system->terms, roots->items[i], at_start, system->terms, &done),
                      &seen, &read);
    for (size_t i = 0; i < read.count; i++)
        if (read.items[i]->op == TERM_PRE)
            bitset_add(e->read_before_start, (size_t)read.items[i]->payload);
    map_free(&done);
    map_free(&seen);
    vec_free(&read);
}

// Null if enums were to be kept, but the system computes with one.
static char *export_with(const system_t *system, const bitset_t *cut, uint32_t goal,
                         bool keeps_enums) {
    exporter_t e = {
        system, cut, .read_before_start = bitset_new(system->variables.count),
        .dialect = {.keeps_enums = keeps_enums, .applied = bitset_new(system->functions.count)}};
    term_list_t roots = {0};
    for (uint32_t i = 0; i < system->goals.count; i++) {
        if (goal != NONE && goal != i)
            continue;
        vec_push(&e.goals, i);
        vec_push(&roots, system->goals.items[i].term);
    }
    e.slice = slice_of(system, cut, roots.items, roots.count);
    find_reads_before_start(&e, &roots);
    write_node(&e);
    char *text = assemble(&e);
    vec_free(&roots);
    vec_free(&e.goals);
    slice_free(&e.slice);
    free(e.read_before_start);
    free(e.dialect.applied);
    map_free(&e.dialect.named);
    map_free(&e.enums_written);
    map_free(&e.clashes);
    name_map_free(&e.taken);
    arena_free(&e.arena);
    if (!keeps_enums || !e.dialect.enum_as_number)
        return text;
    free(text);
    return NULL;
}

char *lustre_export(const system_t *system, const bitset_t *cut, uint32_t goal) {
    char *text = export_with(system, cut, goal, true);
    return text ? text : export_with(system, cut, goal, false);
}
