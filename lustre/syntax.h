// The syntax tree of a model. All of it lives in the program's arena.
#ifndef LUSTRE_SYNTAX_H
#define LUSTRE_SYNTAX_H

#include "lustre/limits.h"
#include "lustre/report.h"
#include "lustre/shape.h"
#include "lustre/token.h"

typedef struct expr expr_t;
typedef struct type_expr type_expr_t;
typedef struct statement statement_t;

// A name as written, with any `.field` and `[3]` that touch it.
typedef struct {
    name_t name;
    span_t span;
} label_t;

// A member of a list of typed names: a record's field, a tuple's part or a quantified variable.
typedef struct binder {
    label_t label;
    const type_expr_t *type;
    struct binder *next;
} binder_t;

typedef enum {
    TYPE_KNOWN,    // shape
    TYPE_NAMED,    // name
    TYPE_SUBRANGE, // low and high, each null if open
    TYPE_MACHINE,  // size, is_signed
    TYPE_ARRAY,    // element, size
    TYPE_RECORD,   // fields, and name if it has one
    TYPE_TUPLE,    // fields
} type_kind_t;

struct type_expr {
    type_kind_t kind;
    span_t span;
    bool is_signed;
    name_t name;
    const shape_t *shape;
    const expr_t *low, *high, *size;
    const type_expr_t *element;
    const binder_t *fields;
};

// The comments list the arguments.
typedef enum {
    EXPR_LITERAL,    // `op` tells its type
    EXPR_NAME,       //
    EXPR_MODE,       // a name such as ::spec::idle
    EXPR_UNARY,      // operand; `op` is not, -, !, pre, last, or a cast to int, real or floor
    EXPR_CHAIN,      // two or more operands of one precedence, each later one with its `joint`
    EXPR_IF,         // condition, value, condition, value, ..., last value; `op` is if or when
    EXPR_CAST,       // operand, to a machine integer
    EXPR_ASCRIBE,    // operand
    EXPR_GROUP,      // members
    EXPR_TUPLE,      // members
    EXPR_ARRAY,      // elements
    EXPR_REPEAT,     // element, size
    EXPR_RECORD,     // an EXPR_NAME and a value for each field
    EXPR_FIELD,      // record
    EXPR_INDEX,      // array or tuple, index
    EXPR_BITS,       // machine integer, highest bit, lowest bit
    EXPR_UPDATE,     // whole, index or field, value
    EXPR_CALL,       // arguments
    EXPR_CLOCKED,    // call, clock or null, restart or null, defaults or null
    EXPR_MERGE,      // clock, then a case and a value for each branch
    EXPR_SAMPLE,     // value, clock
    EXPR_QUANTIFIER, // body; `op` is forall, exists or any
} expr_kind_t;

struct expr {
    uint8_t kind;  // expr_kind_t
    uint8_t op;    // token_kind_t
    uint8_t joint; // token_kind_t: the operator before this operand of a chain
    span_t span;
    union {
        value_t value;
        name_t name;
        const type_expr_t *type;
        const binder_t *binders;
    };
    uint32_t count;
    expr_t *args[];
};

// A variable on the left of an equation, with the indices of `a[i][j] = ...`.
typedef struct target {
    label_t label;
    const binder_t *indices;
    struct target *next;
} target_t;

typedef struct branch {
    span_t span;
    const expr_t *condition; // null for the last resort
    const statement_t *body;
    struct branch *next;
} branch_t;

typedef enum {
    STATEMENT_EQUATION, // targets, expr
    STATEMENT_ASSERT,   // expr
    STATEMENT_PROPERTY, // name, expr, provided
    STATEMENT_REACH,    // name, expr, from, within
    STATEMENT_IF,       // branches
    STATEMENT_WHEN,     // branches, each on its own clock
    STATEMENT_FRAME,    // targets, starts, body
    STATEMENT_ASSUME,   // name, expr; so have the next three
    STATEMENT_GUARANTEE,
    STATEMENT_REQUIRE,
    STATEMENT_ENSURE,
    STATEMENT_MODE,   // name, body
    STATEMENT_IMPORT, // name; expr and provided are the groups of arguments and of results
} statement_kind_t;

struct statement {
    statement_kind_t kind;
    span_t span, keyword;
    name_t name;
    name_t text; // of a property's expression
    const target_t *targets;
    const expr_t *expr, *provided, *from, *within;
    const branch_t *branches;
    const statement_t *starts, *body;
    statement_t *next;
};

typedef enum {
    DECLARED_INPUT,
    DECLARED_OUTPUT,
    DECLARED_LOCAL,
    DECLARED_CONSTANT, // free if it has no value
    DECLARED_TYPE,
    DECLARED_MODE,
} declared_t;

typedef struct {
    label_t label;
    declared_t kind;
    bool constant;  // an input that never changes
    bool annotated; // listed by --%IVC
    const type_expr_t *type;
    const expr_t *value;
    // Of a type or a global constant, once known.
    const shape_t *shape;
    const value_t *folded;
} declaration_t;

typedef struct {
    VEC(declaration_t) declarations;
    name_map_t names;
} table_t;

// Something that a node calls or imports.
typedef struct {
    label_t label;
    bool imports;
} callee_t;

// A node, a function or a contract declared on its own.
typedef struct {
    label_t label;
    span_t span;
    uint32_t index;
    bool is_function, is_contract, has_body, transparent;
    bool marked_main, has_ivc;
    table_t table; // the inputs, then the outputs, then the rest
    uint32_t inputs, outputs;
    table_t ghosts, modes;
    const statement_t *contract, *body;
    VEC(callee_t) callees;
    // These take in what it calls once the call graph is checked.
    uint64_t size;   // in expressions
    bool has_memory; // its outputs depend on more than its present inputs
    bool has_checks, has_promises;
    uint32_t height; // of its calls, from 1; 0 until known
    bool called, flattened;
    bool needs_caller; // means nothing until a call fixes its constant inputs
} node_t;

typedef enum { SPACE_VALUE, SPACE_TYPE, SPACE_NODE, SPACE_CONTRACT } space_t;

// A name in the source, for going to its definition and uses.
typedef struct {
    span_t span;
    uint32_t node; // whose text it is in, or NONE
    uint8_t space; // space_t
    bool defines, in_contract;
} mention_t;

// A record or array variable of a system.
typedef struct {
    const shape_t *shape;
    uint32_t first_variable;
} aggregate_t;

// What the front end knows of a system beyond what the system says.
typedef struct {
    name_map_t aggregate_names;
    VEC(aggregate_t) aggregates;
    equation_list_t further_equations;
} annex_t;

typedef struct program {
    arena_t arena;
    report_t report;
    table_t constants, types;
    VEC(node_t *) nodes;
    name_map_t node_names, contract_names;
    VEC(mention_t) mentions;
    VEC(annex_t) annexes; // by system
    size_t bytes, tokens; // read so far
} program_t;

static inline const declaration_t *declaration_of(const node_t *node, uint32_t index) {
    return &node->table.declarations.items[index];
}

static inline uint32_t table_find(const table_t *table, name_t name) {
    return name_map_get(&table->names, name.text, name.length);
}

typedef VEC(const expr_t *) expr_list_t;

// Appends the operands of a chain of `and` or `or`, looking through `((a and b) and c)`.
void junction_operands(const expr_t *chain, expr_list_t *operands);

// The declaration of the longest start of `*name` that has one, which `*name` becomes; or NONE.
uint32_t table_find_start(const table_t *table, name_t *name);
// Null if there is none.
node_t *program_find_node(const program_t *program, name_t name, bool contract);
// That of one of the model's systems, or of a clone; an empty one for any other.
const annex_t *model_annex(const model_t *model, const system_t *system);
void annex_free(annex_t *annex);
void program_free(program_t *program);

#endif
