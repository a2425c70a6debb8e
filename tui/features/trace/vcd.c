#include "tui/features/trace/vcd.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    uint32_t call, variable;
    size_t bits; // of an integer, with its sign
} wire_t;

typedef VEC(wire_t) wire_list_t;

static int by_call(const void *left, const void *right) {
    const wire_t *a = left, *b = right;
    if (a->call != b->call)
        return a->call < b->call ? -1 : 1;
    return (a->variable > b->variable) - (a->variable < b->variable);
}

static wire_list_t list_wires(run_t *run, mpq_t scratch) {
    const system_t *system = run_system(run);
    wire_list_t wires = {0};
    vec_reserve(&wires, 1);
    for (uint32_t i = 0; i < run_start(run)->width; i++)
        if (system->variables.items[i].role != ROLE_INTERNAL)
            vec_push(&wires, (wire_t){system->variables.items[i].call, i, 32});
    qsort(wires.items, wires.count, sizeof *wires.items, by_call);
    for (size_t step = 0; step < run_length(run); step++) {
        const value_t *row = run_row(run, (long)step);
        for (wire_t *wire = wires.items; wire < wires.items + wires.count; wire++) {
            if (row[wire->variable] >= INT32_MIN && row[wire->variable] <= INT32_MAX)
                continue;
            value_to_mpq(row[wire->variable], scratch);
            size_t bits = (mpz_sizeinbase(mpq_numref(scratch), 2) / 64 + 1) * 64;
            wire->bits = bits > wire->bits ? bits : wire->bits;
        }
    }
    return wires;
}

// A viewer would read brackets as a choice of bits.
static void put_name(FILE *stream, const char *name, size_t length) {
    for (const char *at = name; at < name + length; at++)
        fputc(*at == '['                    ? '('
              : *at == ']'                  ? ')'
              : isgraph((unsigned char)*at) ? *at
                                            : '_',
              stream);
}

static void put_code(FILE *stream, size_t index) {
    do {
        fputc('A' + (int)(index % 58), stream);
        index /= 58;
    } while (index);
}

static void open_scope(FILE *stream, const char *name, size_t length) {
    fputs("$scope module ", stream);
    put_name(stream, name, length);
    fputs(" $end\n", stream);
}

static void declare(FILE *stream, const system_t *system, const wire_t *wire, size_t index) {
    const variable_t *variable = &system->variables.items[wire->variable];
    const char *name = variable->name;
    const char *prefix = wire->call ? system->calls.items[wire->call].prefix : "";
    name += strncmp(name, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    if (variable->type.sort == SORT_INT && !variable->type.enumeration)
        fprintf(stream, "$var integer %zu ", wire->bits);
    else
        fprintf(stream, "$var %s ",
                variable->type.enumeration         ? "string 1"
                : variable->type.sort == SORT_REAL ? "real 64"
                                                   : "wire 1");
    put_code(stream, index);
    fputc(' ', stream);
    put_name(stream, name, strlen(name));
    fputs(" $end\n", stream);
}

static void write_header(FILE *stream, const system_t *system, const wire_list_t *wires) {
    fputs("$version gloss $end\n$timescale 1 s $end\n", stream);
    open_scope(stream, system->name, strlen(system->name));
    uint32_t call = 0;
    for (size_t i = 0; i < wires->count; i++) {
        if (wires->items[i].call != call) {
            fputs(call ? "$upscope $end\n" : "", stream);
            call = wires->items[i].call;
            const char *prefix = system->calls.items[call].prefix;
            open_scope(stream, prefix, strlen(prefix) - (*prefix != '\0'));
        }
        declare(stream, system, &wires->items[i], i);
    }
    fprintf(stream, "%s$upscope $end\n$enddefinitions $end\n", call ? "$upscope $end\n" : "");
}

static void put_value(FILE *stream, const type_t *type, value_t value, size_t bits, mpq_t scratch) {
    if (type->sort == SORT_BOOL) {
        fputc(value ? '1' : '0', stream);
    } else if (type->sort == SORT_REAL) {
        fprintf(stream, "r%.16g ", value_to_double(value));
    } else if (type->enumeration) {
        char *text = type_value_text(type, value);
        fprintf(stream, "s%s ", text);
        free(text);
    } else {
        value_to_mpq(value, scratch);
        mpz_fdiv_r_2exp(mpq_numref(scratch), mpq_numref(scratch), bits);
        fputc('b', stream);
        mpz_out_str(stream, 2, mpq_numref(scratch));
        fputc(' ', stream);
    }
}

void vcd_write(FILE *stream, run_t *run) {
    const system_t *system = run_system(run);
    mpq_t scratch;
    mpq_init(scratch);
    wire_list_t wires = list_wires(run, scratch);
    write_header(stream, system, &wires);
    for (size_t step = 0; step < run_length(run); step++) {
        const value_t *row = run_row(run, (long)step), *before = row - run_start(run)->width;
        fprintf(stream, "#%zu\n%s", step, step ? "" : "$dumpvars\n");
        for (size_t i = 0; i < wires.count; i++) {
            uint32_t variable = wires.items[i].variable;
            if (step && row[variable] == before[variable])
                continue;
            put_value(stream, &system->variables.items[variable].type, row[variable],
                      wires.items[i].bits, scratch);
            put_code(stream, i);
            fputc('\n', stream);
        }
        fputs(step ? "" : "$end\n", stream);
    }
    fprintf(stream, "#%zu\n", run_length(run));
    vec_free(&wires);
    mpq_clear(scratch);
}
