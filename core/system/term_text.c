// Each line is a word, some numbers, and last a name or a value, which may hold spaces.
//
//   terms NODES ROOTS           trace LENGTH
//   OP SORT COUNT ARG... TEXT   cut NAME
//   root NODE                   value STEP VALUE NAME
//                               point ARITY ARG... RESULT NAME
//                               end
#include "core/system/term_text.h"

#include <string.h>

enum { MOST_TRACE_VALUES = 1 << 26, WIDEST_BITS = 1 << 10 };

// `takes` is the sort of each argument: b, i, r, or n for that of the last one, which is a number,
// or = for that of the last one. A * repeats the one before.
static const struct {
    const char *word, *takes;
} operators[] = {
    [TERM_CONST] = {"const", ""},    [TERM_VAR] = {"var", ""},
    [TERM_PRE] = {"pre", ""},        [TERM_INIT] = {"init", ""},
    [TERM_NOT] = {"not", "b"},       [TERM_AND] = {"and", "b*"},
    [TERM_OR] = {"or", "b*"},        [TERM_ITE] = {"ite", "b=="},
    [TERM_EQ] = {"eq", "=="},        [TERM_LE] = {"le", "nn"},
    [TERM_LT] = {"lt", "nn"},        [TERM_ADD] = {"add", "n*"},
    [TERM_MUL] = {"mul", "nn"},      [TERM_DIVIDE] = {"divide", "rr"},
    [TERM_DIV] = {"div", "ii"},      [TERM_MOD] = {"mod", "ii"},
    [TERM_TO_REAL] = {"real", "i"},  [TERM_FLOOR] = {"floor", "r"},
    [TERM_BIT_AND] = {"bits", "ii"}, [TERM_APPLY] = {"apply", NULL},
};

static void write_value(FILE *out, value_t value) {
    char *text = value_text(value);
    fprintf(out, " %s", text);
    free(text);
}

static void write_node(FILE *out, const system_t *system, term_t term, const map_t *numbers) {
    fprintf(out, "%s %d %u", operators[term->op].word, term->sort, term->count);
    for (size_t i = 0; i < term->count; i++)
        fprintf(out, " %u", (unsigned)map_get(numbers, term->args[i]->id));
    if (term->op == TERM_VAR || term->op == TERM_PRE)
        fprintf(out, " %s", system->variables.items[term->payload].name);
    else if (term->op == TERM_APPLY)
        fprintf(out, " %s", system->functions.items[term->payload].name);
    else
        write_value(out, term->payload);
    fputc('\n', out);
}

void terms_write(FILE *out, const system_t *system, const term_t *terms, size_t count) {
    map_t seen = {0}, numbers = {0};
    term_list_t nodes = {0};
    for (size_t i = 0; i < count; i++)
        term_subterms(terms[i], &seen, &nodes);
    fprintf(out, "terms %zu %zu\n", nodes.count, count);
    for (size_t i = 0; i < nodes.count; i++) {
        write_node(out, system, nodes.items[i], &numbers);
        map_put(&numbers, nodes.items[i]->id, i);
    }
    for (size_t i = 0; i < count; i++)
        fprintf(out, "root %u\n", (unsigned)map_get(&numbers, terms[i]->id));
    map_free(&seen);
    map_free(&numbers);
    vec_free(&nodes);
}

typedef struct {
    FILE *in;
    const system_t *system;
    char *line, *rest;
    size_t room;
    bool damaged;
} reader_t;

static const char *take_word(reader_t *reader) {
    const char *word = strsep(&reader->rest, " ");
    reader->damaged |= !word;
    return word ? word : "";
}

// Returns the line's first word.
static const char *take_line(reader_t *reader) {
    ssize_t length = getline(&reader->line, &reader->room, reader->in);
    bool whole = length > 0 && reader->line[length - 1] == '\n';
    if (whole)
        reader->line[length - 1] = '\0';
    reader->rest = whole ? reader->line : NULL;
    return take_word(reader);
}

static value_t take_value(reader_t *reader) {
    const char *word = take_word(reader);
    value_t value = 0;
    reader->damaged |= !value_parse(word, strlen(word), &value);
    return value;
}

static size_t take_below(reader_t *reader, size_t bound) {
    value_t value = take_value(reader);
    bool fits = value_is_small(value) && value >= 0 && (size_t)value < bound;
    reader->damaged |= !fits;
    return fits ? (size_t)value : 0;
}

static const char *take_name(const reader_t *reader) {
    return reader->rest ? reader->rest : "";
}

static uint32_t take_function(const reader_t *reader, size_t arity) {
    for (uint32_t i = 0; i < reader->system->functions.count; i++) {
        const function_t *function = &reader->system->functions.items[i];
        if (function->arity == arity && strcmp(function->name, take_name(reader)) == 0)
            return i;
    }
    return NONE;
}

static bool well_sorted(const char *takes, const term_list_t *args) {
    for (size_t i = 0; i < args->count; i++) {
        sort_t sort = args->items[i]->sort;
        bool like_last = sort == vec_last(args)->sort;
        if (*takes != "bir"[sort] &&
            !(like_last && (*takes == '=' || (*takes == 'n' && sort != SORT_BOOL))))
            return false;
        takes += takes[1] != '*';
    }
    return !*takes || (takes[1] == '*' && args->count);
}

static term_t take_application(reader_t *reader, const term_list_t *args) {
    uint32_t index = take_function(reader, args->count);
    if (index == NONE)
        return NULL;
    const function_t *function = &reader->system->functions.items[index];
    for (size_t i = 0; i < args->count; i++)
        if (args->items[i]->sort != function->parameters[i])
            return NULL;
    return term_make(reader->system->terms, TERM_APPLY, function->result, index, args->items,
                     args->count);
}

static term_t take_payload(reader_t *reader, term_op_t op, sort_t sort, const term_list_t *args) {
    const system_t *system = reader->system;
    if (op == TERM_APPLY)
        return take_application(reader, args);
    if (!well_sorted(operators[op].takes, args))
        return NULL;
    if (op == TERM_VAR || op == TERM_PRE) {
        uint32_t variable = system_find_variable(system, take_name(reader));
        return variable == NONE ? NULL
                                : (op == TERM_VAR ? system_var : system_pre_var)(system, variable);
    }
    if (op != TERM_CONST) {
        int64_t width = (int64_t)take_below(reader, op == TERM_BIT_AND ? WIDEST_BITS : 1);
        bool whole = op != TERM_BIT_AND || width > 0;
        return whole ? term_make(system->terms, op, SORT_BOOL, width, args->items, args->count)
                     : NULL;
    }
    value_t value = take_value(reader);
    return type_admits(&(type_t){.sort = sort}, value) ? term_const(system->terms, sort, value)
                                                       : NULL;
}

static term_t take_node(reader_t *reader, const term_list_t *nodes) {
    const char *word = take_line(reader);
    size_t op = 0;
    while (op < COUNT(operators) && (!operators[op].word || strcmp(operators[op].word, word) != 0))
        op++;
    reader->damaged |= op == COUNT(operators);
    sort_t sort = (sort_t)take_below(reader, SORT_REAL + 1);
    term_list_t args = {0};
    bool known = true;
    for (size_t count = take_below(reader, NONE); count > 0 && !reader->damaged; count--) {
        size_t node = take_below(reader, nodes->count);
        vec_push(&args, reader->damaged ? NULL : nodes->items[node]);
        known &= vec_last(&args) != NULL;
    }
    term_t term =
        known && !reader->damaged ? take_payload(reader, (term_op_t)op, sort, &args) : NULL;
    vec_free(&args);
    return term && term->sort == sort ? term : NULL;
}

// The analyser loses track of the line, which is freed at the end.
// NOLINTBEGIN(clang-analyzer-unix.Malloc)
bool terms_read(FILE *in, const system_t *system, term_list_t *terms) {
    reader_t reader = {.in = in, .system = system};
    bool headed = strcmp(take_line(&reader), "terms") == 0;
    size_t node_count = take_below(&reader, NONE), roots = take_below(&reader, NONE);
    reader.damaged |= !headed;
    term_list_t nodes = {0};
    while (nodes.count < node_count && !reader.damaged) {
        term_t node = take_node(&reader, &nodes);
        vec_push(&nodes, node);
    }
    for (size_t i = 0; i < roots && !reader.damaged; i++) {
        take_line(&reader);
        size_t node = take_below(&reader, nodes.count);
        if (!reader.damaged)
            vec_push(terms, nodes.items[node]);
    }
    vec_free(&nodes);
    free(reader.line);
    return !reader.damaged;
}

void trace_write(FILE *out, const system_t *system, const trace_t *trace) {
    fprintf(out, "trace %zu\n", trace->length);
    for (size_t i = 0; trace->cut && i < system->elements.count; i++)
        if (bitset_has(trace->cut, i))
            fprintf(out, "cut %s\n", system->elements.items[i].name);
    for (size_t i = 0; i < system->variables.count && i < trace->width; i++) {
        const variable_t *variable = &system->variables.items[i];
        bool chosen = !variable->definition || bitset_has(trace->cut, variable->element);
        for (size_t row = 0; row <= (chosen ? trace->length : 0); row++) {
            value_t value = trace_row(trace, (long)row - 1)[i];
            if (value == type_default(&variable->type))
                continue;
            fprintf(out, "value %zu", row);
            write_value(out, value);
            fprintf(out, " %s\n", variable->name);
        }
    }
    for (size_t i = 0; i < trace->points.count; i++) {
        const point_t *point = &trace->points.items[i];
        fprintf(out, "point %u", point->arity);
        for (size_t j = 0; j < point->arity; j++)
            write_value(out, trace->arguments.items[point->first_argument + j]);
        write_value(out, point->result);
        fprintf(out, " %s\n", system->functions.items[point->function].name);
    }
    fputs("end\n", out);
}

static void take_cut(reader_t *reader, trace_t *trace) {
    uint32_t element = system_find_element(reader->system, take_name(reader));
    trace->cut = trace->cut ? trace->cut : bitset_new(reader->system->elements.count);
    if (element != NONE)
        bitset_add(trace->cut, element);
}

static void take_cell(reader_t *reader, trace_t *trace) {
    long step = (long)take_below(reader, trace->length + 1) - 1;
    value_t value = take_value(reader);
    uint32_t variable = system_find_variable(reader->system, take_name(reader));
    if (variable != NONE &&
        type_admits(&(type_t){.sort = reader->system->variables.items[variable].type.sort}, value))
        trace_row(trace, step)[variable] = value;
}

static void take_point(reader_t *reader, trace_t *trace) {
    value_list_t args = {0};
    for (size_t arity = take_below(reader, NONE); arity > 0 && !reader->damaged; arity--)
        vec_push(&args, take_value(reader));
    value_t result = take_value(reader);
    uint32_t function = take_function(reader, args.count);
    if (function != NONE &&
        type_admits(&(type_t){.sort = reader->system->functions.items[function].result}, result))
        trace_define(trace, function, args.items, args.count, result);
    vec_free(&args);
}

trace_t *trace_read(FILE *in, const system_t *system) {
    reader_t reader = {.in = in, .system = system};
    bool headed = strcmp(take_line(&reader), "trace") == 0;
    trace_t *trace =
        trace_new(system, take_below(&reader, MOST_TRACE_VALUES / (system->variables.count + 1)));
    reader.damaged |= !headed;
    for (const char *word; !reader.damaged && strcmp(word = take_line(&reader), "end") != 0;) {
        if (strcmp(word, "cut") == 0)
            take_cut(&reader, trace);
        else if (strcmp(word, "value") == 0)
            take_cell(&reader, trace);
        else if (strcmp(word, "point") == 0)
            take_point(&reader, trace);
        else
            reader.damaged = true;
    }
    free(reader.line);
    if (!reader.damaged)
        return trace;
    trace_free(trace);
    return NULL;
}
// NOLINTEND(clang-analyzer-unix.Malloc)
