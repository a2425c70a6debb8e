#include "core/prove/certificate_formula.h"

#include <inttypes.h>
#include <string.h>

// A shared term of more nodes than this gets a name.
enum { INLINE_SIZE = 8 };

typedef struct {
    FILE *out;
    const system_t *system;
    map_t names; // term id to the number of its let binding, from 1
} writer_t;

const char *smtlib_sort(sort_t sort) {
    return sort == SORT_BOOL ? "Bool" : sort == SORT_INT ? "Int" : "Real";
}

// Whatever is not printable ASCII, or is one of `special`, becomes #xx.
static void write_escaped(FILE *out, const char *text, const char *special) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at > '~' || strchr(special, *at))
            fprintf(out, "#%02x", *at);
        else
            fputc(*at, out);
    }
}

void smtlib_symbol(FILE *out, char mark, const char *name) {
    static const char simple[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.~";
    const char *bar = name[strspn(name, simple)] ? "|" : "";
    fprintf(out, "%s%c", bar, mark);
    write_escaped(out, name, "|\\#");
    fputs(bar, out);
}

void smtlib_comment_text(FILE *out, const char *text) {
    write_escaped(out, text, "");
}

static void write_number(FILE *out, sort_t sort, value_t value) {
    bool negative = value_sign(value) < 0;
    char *above = value_text(value_numerator(value_abs(value)));
    char *below = value_text(value_denominator(value));
    fputs(negative ? "(- " : "", out);
    if (value_is_integer(value))
        fprintf(out, "%s%s", above, sort == SORT_REAL ? ".0" : "");
    else
        fprintf(out, "(/ %s.0 %s.0)", above, below);
    fputs(negative ? ")" : "", out);
    free(above);
    free(below);
}

// Writes a leaf whole, and of any other term what comes before its arguments.
static void write_head(const writer_t *writer, term_t term) {
    static const char *const operators[] = {
        [TERM_NOT] = "not",  [TERM_AND] = "and",
        [TERM_OR] = "or",    [TERM_ITE] = "ite",
        [TERM_EQ] = "=",     [TERM_LE] = "<=",
        [TERM_LT] = "<",     [TERM_ADD] = "+",
        [TERM_MUL] = "*",    [TERM_DIV] = "div",
        [TERM_DIVIDE] = "/", [TERM_FLOOR] = "to_int",
        [TERM_MOD] = "mod",  [TERM_TO_REAL] = "to_real",
    };
    FILE *out = writer->out;
    switch (term->op) {
    case TERM_CONST:
        if (term->sort == SORT_BOOL)
            fputs(term->payload ? "true" : "false", out);
        else
            write_number(out, term->sort, term->payload);
        break;
    case TERM_VAR:
    case TERM_PRE:
        fputc('(', out);
        smtlib_symbol(out, SMTLIB_VARIABLE, writer->system->variables.items[term->payload].name);
        fputs(term->op == TERM_VAR ? " n)" : " (- n 1))", out);
        break;
    case TERM_INIT:
        fputs("(first n)", out);
        break;
    case TERM_BIT_AND:
        fprintf(out, "(and%" PRId64, term->payload);
        break;
    case TERM_APPLY:
        fputs(term->count ? "(" : "", out);
        smtlib_symbol(out, SMTLIB_FUNCTION, writer->system->functions.items[term->payload].name);
        break;
    default:
        fprintf(out, "(%s", operators[term->op]);
    }
}

// Writes a term by its name if it has one, and then there is no more to write of it.
static bool write_name(const writer_t *writer, term_t term) {
    uint64_t number = map_get(&writer->names, term->id);
    if (number)
        fprintf(writer->out, "t%" PRIu64, number);
    return number != 0;
}

typedef struct {
    term_t term;
    uint32_t next_argument;
} open_term_t;

static void write_term(const writer_t *writer, term_t root) {
    if (write_name(writer, root))
        return;
    VEC(open_term_t) stack = {0};
    write_head(writer, root);
    vec_push(&stack, (open_term_t){root, 0});
    while (stack.count) {
        open_term_t *top = &vec_last(&stack);
        if (top->next_argument == top->term->count) {
            fputs(vec_pop(&stack).term->count ? ")" : "", writer->out);
            continue;
        }
        term_t argument = top->term->args[top->next_argument++];
        fputc(' ', writer->out);
        if (!write_name(writer, argument)) {
            write_head(writer, argument);
            vec_push(&stack, (open_term_t){argument, 0});
        }
    }
    vec_free(&stack);
}

typedef VEC(term_list_t) layers_t;

// The terms to name, in layers that each read only the earlier ones.
static layers_t shared_terms(const smtlib_parts_t *conjuncts) {
    map_t seen = {0}, uses = {0}, sizes = {0}, depths = {0};
    term_list_t order = {0};
    layers_t layers = {0};
    for (size_t i = 0; i < conjuncts->count; i++)
        term_subterms(conjuncts->items[i].term, &seen, &order);
    for (size_t i = 0; i < order.count; i++)
        for (uint32_t j = 0; j < order.items[i]->count; j++) {
            uint32_t id = order.items[i]->args[j]->id;
            map_put(&uses, id, map_get(&uses, id) + 1);
        }
    for (size_t i = 0; i < order.count; i++) {
        term_t term = order.items[i];
        uint64_t size = 1, depth = 0;
        for (uint32_t j = 0; j < term->count; j++) {
            uint64_t below = map_get(&depths, term->args[j]->id);
            size += map_get(&sizes, term->args[j]->id);
            depth = below > depth ? below : depth;
        }
        if (size > INLINE_SIZE && map_get(&uses, term->id) > 1) {
            while (depth >= layers.count)
                vec_push(&layers, (term_list_t){0});
            vec_push(&layers.items[depth], term);
            depth++;
            size = 1;
        }
        map_put(&sizes, term->id, size);
        map_put(&depths, term->id, depth);
    }
    vec_free(&order);
    map_free(&seen);
    map_free(&uses);
    map_free(&sizes);
    map_free(&depths);
    return layers;
}

static void write_bindings(writer_t *writer, const term_list_t *layer) {
    fputs("  (let (\n", writer->out);
    for (size_t i = 0; i < layer->count; i++) {
        size_t number = writer->names.count + 1;
        fprintf(writer->out, "    (t%zu ", number);
        write_term(writer, layer->items[i]);
        fputs(")\n", writer->out);
        map_put(&writer->names, layer->items[i]->id, number);
    }
    fputs("  )\n", writer->out);
}

void smtlib_define(FILE *out, const system_t *system, const char *name,
                   const smtlib_parts_t *conjuncts) {
    writer_t writer = {.out = out, .system = system};
    layers_t layers = shared_terms(conjuncts);
    fprintf(out, "(define-fun %s ((n Int)) Bool\n", name);
    for (size_t i = 0; i < layers.count; i++) {
        write_bindings(&writer, &layers.items[i]);
        vec_free(&layers.items[i]);
    }
    fputs(conjuncts->count > 1 ? "  (and\n" : conjuncts->count ? "" : "    true\n", out);
    for (size_t i = 0; i < conjuncts->count; i++) {
        fputs("    ", out);
        write_term(&writer, conjuncts->items[i].term);
        if (conjuncts->items[i].note) {
            fputs(" ; ", out);
            smtlib_comment_text(out, conjuncts->items[i].note);
        }
        fputc('\n', out);
    }
    fputs(conjuncts->count > 1 ? "  )" : "", out);
    for (size_t i = 0; i < layers.count; i++)
        fputc(')', out);
    fputs(")\n\n", out);
    vec_free(&layers);
    map_free(&writer.names);
}
