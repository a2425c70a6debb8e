// The model and the invariant are each stated once, as functions of the step, so that a reader
// can compare them with the source. Nothing here passes through Z3.
#include "core/prove/certificate.h"

#include <inttypes.h>

#include "core/prove/certificate_formula.h"
#include "core/system/slice.h"

typedef struct {
    FILE *out;
    system_t *system; // with the cut made
    slice_t slice;
    smtlib_parts_t goals, invariant;
    unsigned k;
} certificate_t;

// Proofs that are k-inductive apart are so together, for the greatest k.
static void join_claims(certificate_t *certificate, const claim_t *claims, size_t count) {
    map_t seen = {0};
    for (size_t i = 0; i < count; i++) {
        smtlib_part_t goal = {claims[i].goal, claims[i].name};
        vec_push(&certificate->goals, goal);
        vec_push(&certificate->invariant, goal);
        map_put(&seen, goal.term->id, true);
    }
    for (size_t i = 0; i < count; i++) {
        const proof_t *proof = claims[i].proof;
        certificate->k = proof->k > certificate->k ? proof->k : certificate->k;
        for (size_t j = 0; j < proof->lemmas.count; j++) {
            lemma_t lemma = proof->lemmas.items[j];
            if (!map_get(&seen, lemma.term->id))
                vec_push(&certificate->invariant, (smtlib_part_t){lemma.term, lemma.origin});
            map_put(&seen, lemma.term->id, true);
        }
    }
    map_free(&seen);
}

static slice_t slice_of_invariant(const certificate_t *certificate) {
    term_list_t roots = {0};
    for (size_t i = 0; i < certificate->invariant.count; i++)
        vec_push(&roots, certificate->invariant.items[i].term);
    slice_t slice = slice_of(certificate->system, NULL, roots.items, roots.count);
    vec_free(&roots);
    return slice;
}

static void write_preface(const certificate_t *certificate, const bitset_t *cut) {
    FILE *out = certificate->out;
    fprintf(out, "; A proof by %u-induction about node ", certificate->k);
    smtlib_comment_text(out, certificate->system->name);
    fputs(". Every check-sat must answer unsat.\n"
          "; Check it with `cvc5 --incremental FILE` or `z3 FILE`.\n",
          out);
    if (cut) {
        BITSET_EACH (element, cut) {
            fputs("; Cut: ", out);
            smtlib_comment_text(out, certificate->system->elements.items[element].name);
            fputc('\n', out);
        }
    }
    fputs("(set-info :smt-lib-version 2.6)\n(set-logic ALL)\n\n"
          "; Step 0 below is any step of a run. `starts` tells whether it is the first.\n"
          "(declare-const starts Bool)\n"
          "(define-fun first ((n Int)) Bool (and starts (= n 0)))\n\n",
          out);
}

// In plain arithmetic, because SMT-LIB 2.6 has no way from integers to bit vectors.
static void define_bit_and(FILE *out, int64_t width) {
    fprintf(out, "(define-fun and%" PRId64 " ((a Int) (b Int)) Int (+ 0", width);
    value_t weight = 1;
    for (int64_t bit = 0; bit < width; bit++, weight = value_add(weight, weight)) {
        char *text = value_text(weight);
        fprintf(out, "\n  (ite (= (mod (div a %s) 2) (mod (div b %s) 2) 1) %s 0)", text, text,
                text);
        free(text);
    }
    fputs("))\n", out);
}

static void declare_function(FILE *out, const function_t *function) {
    fputs("(declare-fun ", out);
    smtlib_symbol(out, SMTLIB_FUNCTION, function->name);
    fputs(" (", out);
    for (uint32_t i = 0; i < function->arity; i++)
        fprintf(out, "%s%s", i ? " " : "", smtlib_sort(function->parameters[i]));
    fprintf(out, ") %s)\n", smtlib_sort(function->result));
}

static void write_declarations(const certificate_t *certificate) {
    FILE *out = certificate->out;
    fputs("; Each variable is a function of the step.\n", out);
    BITSET_EACH (index, certificate->slice.variables) {
        const variable_t *variable = &certificate->system->variables.items[index];
        fputs("(declare-fun ", out);
        smtlib_symbol(out, SMTLIB_VARIABLE, variable->name);
        fprintf(out, " (Int) %s)\n", smtlib_sort(variable->type.sort));
    }
    map_t declared = {0};
    for (size_t i = 0; i < certificate->slice.terms.count; i++) {
        term_t term = certificate->slice.terms.items[i];
        uint64_t key = (uint64_t)term->payload << 1 | (term->op == TERM_APPLY);
        if ((term->op != TERM_APPLY && term->op != TERM_BIT_AND) || map_get(&declared, key))
            continue;
        map_put(&declared, key, true);
        if (term->op == TERM_APPLY)
            declare_function(out, &certificate->system->functions.items[term->payload]);
        else
            define_bit_and(out, term->payload);
    }
    map_free(&declared);
    fputc('\n', out);
}

static void define(const certificate_t *certificate, const char *name, const char *meaning,
                   const smtlib_parts_t *conjuncts) {
    fprintf(certificate->out, "; %s\n", meaning);
    smtlib_define(certificate->out, certificate->system, name, conjuncts);
}

static void add_part(smtlib_parts_t *conjuncts, term_t term, const char *note) {
    if (!term_is_true(term))
        vec_push(conjuncts, (smtlib_part_t){term, note});
}

// A subrange on a defined variable is an obligation, so it is assumed before the first step only.
static void define_types(const certificate_t *certificate) {
    const system_t *system = certificate->system;
    smtlib_parts_t always = {0}, before = {0};
    BITSET_EACH (index, certificate->slice.variables) {
        const variable_t *variable = &system->variables.items[index];
        add_part(variable->definition && !variable->type.inherent ? &before : &always,
                 type_contains(system->terms, &variable->type, system_var(system, index)), NULL);
    }
    define(certificate, "types", "The ranges of inputs, enumerations and machine integers.",
           &always);
    define(certificate, "subranges", "Other ranges, which bind only what an unguarded pre reads.",
           &before);
    vec_free(&always);
    vec_free(&before);
}

static void define_model(const certificate_t *certificate) {
    const system_t *system = certificate->system;
    smtlib_parts_t parts = {0};
    BITSET_EACH (index, certificate->slice.variables) {
        term_t definition = system->variables.items[index].definition;
        if (definition)
            add_part(&parts, term_eq(system->terms, system_var(system, index), definition), NULL);
    }
    for (size_t i = 0; i < system->constraints.count; i++)
        add_part(&parts, system->constraints.items[i].term, "assumed");
    define(certificate, "model", "The equations and assertions at one step.", &parts);
    vec_free(&parts);
}

// The invariant holds at the steps 0 to `last` - 1, and fails at `last`.
static void check_steps(FILE *out, const char *title, unsigned last, bool from_start) {
    fprintf(out, "\n; %s\n(push 1)\n%s", title, from_start ? "(assert starts)\n" : "");
    for (unsigned step = 0; step <= last; step++)
        fprintf(out,
                step < last ? "(assert (and (types %u) (model %u) (invariant %u)))\n"
                            : "(assert (and (types %u) (model %u) (not (invariant %u))))\n",
                step, step, step);
    fputs("(check-sat)\n(pop 1)\n", out);
}

static void write_checks(const certificate_t *certificate) {
    FILE *out = certificate->out;
    fputs("(assert (types (- 1)))\n(assert (=> starts (subranges (- 1))))\n", out);
    for (unsigned step = 0; step == 0 || step < certificate->k; step++) {
        char *title = xformat("Base: no run first breaks the invariant at step %u.", step);
        check_steps(out, title, step, true);
        free(title);
    }
    check_steps(out, "Step: the invariant is kept, from anywhere.", certificate->k, false);
    fputs("\n; Property: the invariant implies it.\n(push 1)\n"
          "(assert (and (invariant 0) (not (property 0))))\n(check-sat)\n(pop 1)\n",
          out);
}

char *certificate_text(const system_t *system, const bitset_t *cut, const claim_t *claims,
                       size_t count) {
    char *text = NULL;
    size_t length = 0;
    certificate_t certificate = {.out = open_memstream(&text, &length),
                                 .system = system_clone(system)};
    if (!certificate.out)
        abort();
    system_cut(certificate.system, cut);
    join_claims(&certificate, claims, count);
    certificate.slice = slice_of_invariant(&certificate);

    write_preface(&certificate, cut);
    write_declarations(&certificate);
    define_types(&certificate);
    define_model(&certificate);
    define(&certificate, "property", "What is claimed.", &certificate.goals);
    define(&certificate, "invariant", "The claim and its lemmas.", &certificate.invariant);
    write_checks(&certificate);

    if (fclose(certificate.out) != 0)
        abort();
    slice_free(&certificate.slice);
    vec_free(&certificate.goals);
    vec_free(&certificate.invariant);
    system_free(certificate.system);
    return text;
}
