// The Lustre front end: text in, transition systems out, and terms back to text.
#ifndef LUSTRE_LUSTRE_H
#define LUSTRE_LUSTRE_H

#include "core/system/system.h"

// ---- Sources and diagnostics

// The bytes of one file as they were read (a byte order mark and CRs stay), with a NUL after them.
typedef struct {
    const char *path;
    const char *text;
    uint32_t length;
    index_list_t lines; // where each line starts; never empty
} source_t;

// Both count from 1; the column counts characters.
typedef struct {
    uint32_t line, column;
} position_t;

uint32_t source_line(const source_t *source, uint32_t offset);
position_t source_position(const source_t *source, uint32_t offset);
// The bytes of a line (from 1) without its line end or a byte order mark. `file` is left 0.
span_t source_line_span(const source_t *source, uint32_t line);

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING } severity_t;

typedef struct {
    severity_t severity;
    bool placed; // false where it is about the whole file, such as one that cannot be read
    span_t span;
    const char *message;
} diagnostic_t;

// "file:line:column: error: message", the line and a caret, each ending in a newline, and safe
// to write to a terminal. The caller frees it.
char *diagnostic_format(const source_t *source, const diagnostic_t *diagnostic);

// ---- Models

// Replaces the value of a global constant by a Lustre expression.
typedef struct {
    const char *name, *text;
} override_t;

// All zeroes is the default.
typedef struct {
    const char *main_node;
    bool allow_cycles;
    bool compositional; // a call to a node with a contract stands for the contract alone
    const override_t *overrides;
    size_t override_count;
} load_options_t;

typedef struct {
    VEC(source_t) sources;         // by span_t.file; the first, always there, is the model's own
    VEC(diagnostic_t) diagnostics; // in source order
    VEC(system_t *) systems;       // one for each main node; none if there is an error
    struct program *program;       // the front end's own
} model_t;

// Neither returns null. `options` may be null. `path` names the text, and places its includes.
model_t *model_load(const char *path, const load_options_t *options);
model_t *model_load_text(const char *path, const char *text, size_t length,
                         const load_options_t *options);
void model_free(model_t *model);

static inline bool model_failed(const model_t *model) {
    return model->systems.count == 0;
}

// The index in `systems` of the one that checks the contract which an abstracted call stands for,
// or NONE where the node is imported and its contract can only be trusted.
uint32_t model_contract_system(const model_t *model, const system_t *system, uint32_t call);

// A variable that a block defines is one element, whose span is its first equation. These are its
// other equations: those in other branches, and its start value in a frame.
typedef struct {
    uint32_t element;
    span_t span, name_span;
} further_equation_t;

typedef VEC(further_equation_t) equation_list_t;

// The system is one of the model's, or a clone of one.
const equation_list_t *model_further_equations(const model_t *model, const system_t *system);

// ---- Names in the source

typedef VEC(span_t) span_list_t;

typedef struct {
    span_t declaration;
    span_t definition; // a variable's name on the left of its equation; else the declaration
    span_list_t uses;  // in source order; release it with vec_free
} references_t;

// About the variable, constant, type or node whose name is at a byte. False if there is none.
bool model_references(const model_t *model, uint32_t file, uint32_t offset, references_t *found);

// ---- Syntax colours

typedef enum {
    SYNTAX_PLAIN, // white space, and bytes that are no token
    SYNTAX_COMMENT,
    SYNTAX_ANNOTATION, // --%PROPERTY, and the brackets of a contract
    SYNTAX_KEYWORD,
    SYNTAX_TYPE,
    SYNTAX_LITERAL, // numbers, true and false
    SYNTAX_STRING,
    SYNTAX_NAME,
    SYNTAX_OPERATOR,
    SYNTAX_PUNCTUATION,
} syntax_t;

// Writes the syntax_t of each of the `length` bytes of any text, however broken.
void lustre_colour(const char *text, size_t length, uint8_t *classes);

// ---- Expressions that the user types

// Reads a scalar expression over the system's flattened names and the model's constants. The
// system is one of the model's or a clone of one, and gains internal variables where `pre` needs
// them, so pass a clone while an analysis runs. On failure returns null and fills `error`.
typedef struct {
    uint32_t start, end; // bytes of the text
    char message[200];
} text_error_t;

// `enumeration` may be null; else it is set to the expression's, or to null.
term_t lustre_parse_term(const model_t *model, system_t *system, const char *text,
                         const enumeration_t **enumeration, text_error_t *error);
// The same, but the expression must be Boolean.
term_t lustre_parse_condition(const model_t *model, system_t *system, const char *text,
                              text_error_t *error);

// Reads "true", "-7", "1/3", "2.5" or "Off", ignoring the space around it and, where that is not
// ambiguous, letter case. A value outside the type's bounds is an error.
bool lustre_parse_value(const type_t *type, const char *text, value_t *value, text_error_t *error);

// ---- Back to text. The caller frees each result.

// The term as Lustre that lustre_parse_term reads back.
char *lustre_term_text(const system_t *system, term_t term);
// "bool", "subrange [0, 7] of int", "uint8" or an enum's name.
char *lustre_type_text(const type_t *type);
// One flat node, in JKind's dialect, that means the system with `cut` (which may be null) cut.
// It checks the given goal, or all of them for NONE.
char *lustre_export(const system_t *system, const bitset_t *cut, uint32_t goal);

#endif
