// The flat transition system that every analysis works on.
//
// A run gives each variable a value at the steps -1, 0, 1, ... At step -1 each variable has any
// value of its type. From step 0 on, a variable with a definition equals it, one without is free
// within its type, and every constraint holds. A goal is valid if it holds at each step from 0 of
// each finite run. Do not change a system while an analysis runs on it: extend a clone.
#ifndef CORE_SYSTEM_SYSTEM_H
#define CORE_SYSTEM_SYSTEM_H

#include "core/system/bitset.h"
#include "core/system/term.h"

// Bytes [start, end) of one of the model's source files; empty for what has no source.
typedef struct {
    uint32_t file, start, end;
} span_t;

typedef struct {
    const char *name;
    const char **constants;
    uint32_t count;
} enumeration_t;

typedef struct {
    sort_t sort;
    const enumeration_t *enumeration; // or null; an enum is an int from 0, with inherent bounds
    bool has_low, has_high;
    // Inherent bounds (enums, machine integers) hold by construction and survive a cut. Others (a
    // subrange) bind a defined variable at step -1 only, and are lost when it is cut.
    bool inherent;
    value_t low, high;
} type_t;

typedef enum { ROLE_INPUT, ROLE_OUTPUT, ROLE_LOCAL, ROLE_INTERNAL } role_t;

// One scalar stream. A record or array is a run of these: `tank.cells[0]`, `tank.cells[1]`.
typedef struct {
    const char *name; // unique, with its call's prefix
    type_t type;
    role_t role;       // in its own call; the system's inputs are those of call 0
    term_t definition; // null for a free variable
    uint32_t element;  // whose cut frees it, or NONE
    uint32_t call;
    span_t span; // its name in the declaration
} variable_t;

typedef enum {
    ELEMENT_EQUATION,
    ELEMENT_ASSERTION,
    ELEMENT_ASSUMPTION,
    ELEMENT_GUARANTEE,
    ELEMENT_MODE,
} element_kind_t;

// What a core is made of. Variables and constraints name the element that they belong to.
typedef struct {
    const char *name; // unique
    element_kind_t kind;
    bool annotated; // listed as a candidate in the source
    uint32_t call;
    uint32_t site;    // the root of its expression, or NONE
    span_t span;      // the whole statement
    span_t name_span; // the defined name on its left side, or the statement's keyword
} element_t;

typedef struct {
    term_t term;
    uint32_t element; // or NONE, where it is always given
} constraint_t;

typedef struct {
    const char *name; // unique
    const char *kind; // "property", "range", "index", "division", or a contract's kind
    term_t term;      // true at steps where its call's clock is off
    bool witness;     // asks for reachability: `term` is the negation, and a trace is success
    uint32_t call;
    uint32_t site; // the root of its expression, or NONE
    span_t span;
} goal_t;

// Call 0 is the main node.
typedef struct {
    const char *prefix; // "" or "a~0.b~2."
    const char *node;
    uint32_t parent; // or NONE
    term_t clock;    // the steps at which it runs
    bool abstracted; // stands for its contract alone
    span_t span;     // the call expression
    span_t node_span;
} call_t;

typedef enum {
    SITE_CONSTANT,
    SITE_VARIABLE, // `term` is the variable, if scalar
    SITE_NOT,
    SITE_AND, // two or more children, as has OR
    SITE_OR,
    SITE_XOR,
    SITE_IMPLIES,
    SITE_IF,    // condition, then, else
    SITE_ARROW, // first, later
    SITE_PRE,   // its child, read a step earlier
    SITE_COMPARE,
    SITE_ARITHMETIC,
    SITE_CALL,  // its children are the arguments
    SITE_OTHER, // records, arrays, tuples, casts
} site_kind_t;

// One expression as written, in one call. Terms are shared and simplified, so it is the sites
// that tie them to places in the source. A site's term is its value at the current step.
typedef struct {
    site_kind_t kind;
    term_t term;                                // null unless scalar
    uint32_t parent, first_child, next_sibling; // or NONE
    uint32_t call;
    span_t span;
    // Of a record, array or tuple: its scalars, and then null. A variable under SITE_OTHER has
    // none.
    const term_t *parts;
} site_t;

typedef struct {
    const char *name;
    sort_t result;
    const sort_t *parameters;
    uint32_t arity;
} function_t;

typedef struct {
    terms_t *terms;
    const char *name; // of the main node
    bool annotated;   // the source has a list of candidate elements, even an empty one
    VEC(variable_t) variables;
    VEC(element_t) elements;
    VEC(constraint_t) constraints;
    VEC(goal_t) goals;
    VEC(call_t) calls;
    VEC(site_t) sites;
    VEC(function_t) functions;
    name_map_t variable_names, element_names;
    map_t delays;      // term id to the internal variable that holds it for `pre`
    map_t stem_counts; // how many internal variables each stem has named
    arena_t arena;     // names, enumerations and whatever else the records above point to
} system_t;

system_t *system_new(const char *name);
// A copy to extend or cut. It shares the terms and borrows the names: free it before the original.
system_t *system_clone(const system_t *system);
void system_free(system_t *system);

// A copy of the text that lives as long as the system.
const char *system_text(system_t *system, const char *text);

// These copy the name and return the new index.
uint32_t system_add_variable(system_t *system, variable_t variable);
uint32_t system_add_element(system_t *system, element_t element);
// A variable of role ROLE_INTERNAL in no element, named `stem~number`; free if `definition` is
// null.
uint32_t system_add_internal(system_t *system, const char *stem, type_t type, term_t definition);

// NONE if there is none.
uint32_t system_find_variable(const system_t *system, const char *name);
uint32_t system_find_element(const system_t *system, const char *name);
uint32_t system_find_goal(const system_t *system, const char *name);

term_t system_var(const system_t *system, uint32_t variable);
term_t system_pre_var(const system_t *system, uint32_t variable);
// The term's value one step earlier. One with memory of its own gets an internal variable,
// which equal terms share, and which keeps the inherent bounds of `type`, if that is not null.
term_t system_pre(system_t *system, term_t term, const type_t *type);
// TERM_DIVIDE, TERM_DIV or TERM_MOD, where dividing by zero is a fixed function of the dividend.
term_t system_divide(system_t *system, term_op_t op, term_t dividend, term_t divisor);

// `term` lies within the type's bounds.
term_t type_contains(terms_t *terms, const type_t *type, term_t term);
bool type_admits(const type_t *type, value_t value);
// The value of the type that is nearest to 0.
value_t type_default(const type_t *type);
// "true", "-7", "1/3" or "Off"; the caller frees it.
char *type_value_text(const type_t *type, value_t value);

// Frees the elements' variables and drops their constraints. Every index stays as it is.
void system_cut(system_t *system, const bitset_t *elements);

typedef enum {
    ELEMENTS_DEFAULT, // annotated if the model has such a list, else all
    ELEMENTS_ALL,
    ELEMENTS_EQUATIONS,
    ELEMENTS_ANNOTATED,
} element_choice_t;

bitset_t *system_choose_elements(const system_t *system, element_choice_t choice);

#endif
