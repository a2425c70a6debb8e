// From the syntax tree to a system. One walk checks types and builds terms, once for each call,
// because the sizes of a node's arrays may depend on the constants that a call passes.
#ifndef LUSTRE_FLATTEN_H
#define LUSTRE_FLATTEN_H

#include "lustre/sizes.h"

// The value of an expression: a term for each scalar. A null shape stands for an error that has
// been reported, and passes through everything in silence.
typedef struct {
    const shape_t *shape;
    const term_t *terms;
} stream_t;

#define NO_STREAM ((stream_t){0})

// What a declaration stands for in one call.
typedef struct {
    stream_t stream;
    uint32_t variable; // its first scalar, or NONE if it is no variable
    enum { SLOT_EMPTY, SLOT_BUSY, SLOT_READY, SLOT_DEFINED } state;
    const stream_t *start; // inside a frame block, its value before the first step
    bool framed;
} slot_t;

typedef struct scope {
    const table_t *table;
    slot_t *slots;
    const char *prefix; // of its flattened names
    struct scope *parent;
} scope_t;

// An array index or a quantified variable.
typedef struct bound {
    name_t name;
    stream_t stream;
    const struct bound *next;
} bound_t;

// A value for a variable, on its way out of the blocks around its equation.
typedef struct {
    scope_t *scope;
    uint32_t index;
    stream_t value;
    span_t span, name_span;
} assignment_t;

typedef VEC(assignment_t) assignments_t;

// When an expression runs.
typedef struct {
    term_t clock;
    term_t reset;
    term_t first; // what `->` reads; made when first needed
} timing_t;

// One call of a node.
typedef struct {
    node_t *node;
    scope_t *scope;
    timing_t *timing;
    term_t guard; // where its result is used, as far as its obligations are concerned
    uint32_t call;
    uint32_t assertions;
} instance_t;

// Where an expression stands.
typedef struct {
    instance_t *instance; // null outside nodes
    scope_t *scope;
    const bound_t *bound;
    timing_t *timing;
    struct contract *contract;
    term_t merged;    // in a branch of `merge`, where that is taken
    name_t owner;     // names the obligations found here
    bool constant;    // only constants may be read
    bool quiet;       // leaves no sites
    bool after_start; // on the right of `->`
    bool assuming;    // in a statement that is assumed at every step
    bool timeless;    // must not read another step
} place_t;

// A condition under which the expression at hand is used.
typedef struct {
    term_t term; // null where the earlier ones stop counting
    bool holds;
    bool dead;  // this one or an earlier one is never met
    term_t all; // this one and the earlier ones; made when first needed
} guard_t;

// What is done with the truth of the expression at hand, where that is plain.
typedef enum { USE_UNKNOWN, USE_PROVED, USE_ASSUMED } use_t;

// A `pre` that no `->` guards.
typedef struct {
    span_t span;
    stream_t value, statement;
} bare_pre_t;

typedef enum {
    PURPOSE_BUILD,
    PURPOSE_CHECK,  // only finds errors: calls are not followed
    PURPOSE_PROMPT, // reads the names of a finished system
} purpose_t;

typedef struct {
    const program_t *program;
    report_t *report;
    purpose_t purpose;
    bool compositional;
    size_case_t sizes;      // the values that this system gives to constants without one
    term_list_t open_sizes; // the array sizes that did not fold
    system_t *system;
    terms_t *terms;
    arena_t scratch;
    arena_t *shapes; // `scratch`, unless they must outlive the flattener
    annex_t annex;   // whoever started the flattener keeps or frees it
    scope_t globals;
    timing_t base;
    VEC(instance_t *) instances; // by call

    place_t place;
    use_t use;
    VEC(guard_t) guards;
    uint32_t open_site, last_site;
    uint32_t depth;
    uint64_t growth;
    text_t name;

    map_t types_begun, call_counts, shared_calls, functions, held_terms, held_variables;
    map_t goal_terms, goal_places, name_clashes, firsts, step_counters, refusals, restart_values;
    name_map_t goal_names;
    assignments_t equations; // all that the statement at hand has had so far
    VEC(bare_pre_t) bare_pres;
    size_t settled_pres;
} flattener_t;

#define SCRATCH(f, type, count) ((type *)arena_alloc(&(f)->scratch, (count) * sizeof(type)))

// ---- flatten.c

void flattener_start(flattener_t *f, const program_t *program, system_t *system, purpose_t purpose);
void flattener_finish(flattener_t *f);

// These return NO_STREAM. What is only unsupported is no error in a node that is never used.
__attribute__((format(printf, 3, 4))) stream_t fail(flattener_t *f, span_t span, const char *format,
                                                    ...);
stream_t unsupported(flattener_t *f, span_t span, const char *feature);
// Counts work against LIMIT_GROWTH. False once that is passed.
bool spend(flattener_t *f, uint64_t amount, span_t span);
// Counts one more level against LIMIT_NESTING; if true, the caller decrements `depth`.
bool enter(flattener_t *f, span_t span);
// The shape, or null after an error if it is too large.
const shape_t *within_limits(flattener_t *f, const shape_t *shape, span_t span);

// Starts a child of the open site; sites close in the reverse order. NONE where none is kept.
uint32_t site_open(flattener_t *f, site_kind_t kind, span_t span);
void site_close(flattener_t *f, uint32_t site, stream_t value);

void guard_push(flattener_t *f, term_t term, bool holds);
// Until it is popped, the earlier guards do not count.
void guard_barrier(flattener_t *f);
// The same, even inside a branch that constants rule out.
void guard_restart(flattener_t *f);
term_t guard_term(flattener_t *f);
bool guard_is_dead(const flattener_t *f);

// ---- stream.c

stream_t stream_of(flattener_t *f, const shape_t *shape, term_t term);
stream_t stream_number(flattener_t *f, value_t value);
bool stream_is_constant(stream_t stream);
// An element or field.
stream_t stream_part(stream_t whole, uint32_t index);
// A group has members; any other value is its own only member.
uint32_t stream_members(stream_t stream);
stream_t stream_member(stream_t stream, uint32_t index);
// Lays the parts side by side under the shape, which may be null.
stream_t stream_join(flattener_t *f, const shape_t *shape, const stream_t *parts, size_t count);
stream_t stream_group(flattener_t *f, const stream_t *parts, size_t count, span_t span);
// The value, or NO_STREAM after an error if it cannot stand for the shape.
stream_t stream_expect(flattener_t *f, stream_t value, const shape_t *shape, span_t span);
// The same for the shape of `model`, but an int beside a real takes the blame on either side.
stream_t stream_agree(flattener_t *f, stream_t model, span_t model_span, stream_t value,
                      span_t span);
stream_t stream_expect_members(flattener_t *f, stream_t value, uint32_t count, span_t span);
stream_t stream_choose(flattener_t *f, term_t condition, stream_t then, stream_t otherwise,
                       span_t span);
term_t stream_equal(flattener_t *f, stream_t a, stream_t b);
// The value lies in the subranges of the shape.
term_t stream_in_range(flattener_t *f, stream_t value, const shape_t *shape);

// ---- scope.c

scope_t *scope_new(flattener_t *f, const table_t *table, const char *prefix, scope_t *parent);
// Adds a variable for each scalar of a declaration.
void scope_declare(flattener_t *f, scope_t *scope, uint32_t index, uint32_t call);
// The value of a declaration. A constant is worked out when first read.
stream_t scope_read(flattener_t *f, scope_t *scope, uint32_t index);
// The values of a run of declarations, side by side.
stream_t scope_group(flattener_t *f, const scope_t *scope, uint32_t first, uint32_t count,
                     span_t span);
// The scope that declares exactly this name, or null.
scope_t *scope_find(const flattener_t *f, name_t name, uint32_t *index);
stream_t read_name(flattener_t *f, const expr_t *expr);
// Free variables in no element, named `stem~number`.
stream_t fresh_variables(flattener_t *f, const char *stem, const shape_t *shape, span_t span);
void keep_constant(flattener_t *f, stream_t variables);
// Declares a constant without a value, which may have one in this system.
void declare_open_constant(flattener_t *f, scope_t *scope, uint32_t index, uint32_t call);
// Appends `~1`, `~2`, ... to the flattener's `name` until `names` lacks it.
const char *unique_name(flattener_t *f, const name_map_t *names);

// ---- resolve.c

const shape_t *resolve_type(flattener_t *f, const type_expr_t *type);
const shape_t *resolve_type_name(flattener_t *f, name_t name, span_t span);
// Evaluates with only constants in view.
stream_t evaluate_constant(flattener_t *f, const expr_t *expr);
// False, after an error that mentions `what`, unless it folds to an integer.
bool evaluate_integer(flattener_t *f, const expr_t *expr, const char *what, value_t *value);
const shape_t *resolve_array(flattener_t *f, const shape_t *element, const expr_t *size);

// ---- expression.c

stream_t evaluate(flattener_t *f, const expr_t *expr);
stream_t evaluate_as(flattener_t *f, const expr_t *expr, const shape_t *shape);
// After an error it gives a term that is neither true nor false.
term_t evaluate_condition(flattener_t *f, const expr_t *expr, use_t use);
// The same, for the whole of a statement that is assumed or checked.
term_t evaluate_claim(flattener_t *f, const expr_t *expr, bool assumed);
stream_t evaluate_group(flattener_t *f, const expr_t *expr);

// ---- arithmetic.c

stream_t evaluate_arithmetic(flattener_t *f, const expr_t *chain);
stream_t evaluate_comparison(flattener_t *f, const expr_t *chain);
// -, ! and the casts to int and real
stream_t evaluate_numeric_unary(flattener_t *f, const expr_t *expr);
// Checks a divisor. False after an error.
bool check_divisor(flattener_t *f, term_t divisor, const expr_t *expr);

// ---- words.c: machine integers

// Null after an error.
const shape_t *word_shape(flattener_t *f, value_t bits, bool is_signed, span_t span);
stream_t word_operate(flattener_t *f, stream_t left, const expr_t *operand, stream_t right);
stream_t word_negate(flattener_t *f, token_kind_t op, stream_t operand);
stream_t evaluate_word_cast(flattener_t *f, const expr_t *expr);
stream_t evaluate_bits(flattener_t *f, const expr_t *expr);

// ---- aggregate.c: records, arrays and tuples

stream_t evaluate_aggregate(flattener_t *f, const expr_t *expr);
// Follows a path such as `.cells[1]`.
stream_t select_path(flattener_t *f, stream_t whole, name_t path, span_t span);

// ---- timing.c

// Runs where `outer` does and `clock` holds, and starts afresh at such a step if `reset` does.
timing_t *timing_within(flattener_t *f, timing_t *outer, term_t clock, term_t reset);
term_t timing_first(flattener_t *f, timing_t *timing);
// The value at the previous tick of the place's clock.
stream_t stream_delay(flattener_t *f, stream_t value);
// The same where no `->` guards it: a restart makes the value as arbitrary as at the first step.
stream_t stream_delay_bare(flattener_t *f, stream_t value);
stream_t evaluate_pre(flattener_t *f, const expr_t *expr);
stream_t evaluate_clocked(flattener_t *f, const expr_t *expr);
stream_t evaluate_sample(flattener_t *f, const expr_t *expr);
stream_t evaluate_merge(flattener_t *f, const expr_t *expr);
// Makes the variables that a clocked call reads under `pre` keep their value between ticks.
void hold_variables(flattener_t *f);

// ---- call.c

stream_t evaluate_call(flattener_t *f, const expr_t *call, timing_t *timing);
// The prefix of the next call or import of `node` from the place.
const char *next_prefix(flattener_t *f, const node_t *node, const char *outer);
// Adds a node as a root, and everything that it calls.
void flatten_root(flattener_t *f, node_t *node);
// Where an argument is written, if each gives one value.
span_t argument_span(const expr_t *call, const node_t *node, uint32_t index);

// ---- function.c

// Is the node just a name for some function of its inputs?
bool is_uninterpreted(const node_t *node);
stream_t call_uninterpreted(flattener_t *f, const node_t *node, const expr_t *call, stream_t args);
// At the prompt there are no calls, only the functions that the system has.
stream_t call_at_prompt(flattener_t *f, const expr_t *call);
// Equal inputs give a function equal outputs, even where only its contract is known.
void make_functional(flattener_t *f, const instance_t *instance);

// ---- statement.c

static inline slot_t *assigned_slot(const assignment_t *assignment) {
    return &assignment->scope->slots[assignment->index];
}

static inline const declaration_t *assigned_declaration(const assignment_t *assignment) {
    return &assignment->scope->table->declarations.items[assignment->index];
}

// Gives a variable its value, and checks its subranges.
void define_variable(flattener_t *f, const assignment_t *assignment, uint32_t element);
uint32_t add_equation_element(flattener_t *f, const assignment_t *assignment, uint32_t site);
// Its title as written, or else `stem~number`.
name_t claim_title(flattener_t *f, const statement_t *claim, const char *stem, uint32_t number);
// A statement that is assumed. Returns its element.
uint32_t add_assumed(flattener_t *f, element_t element, name_t title, term_t term);
// False, after an error, if the place may not define the name.
bool find_target(flattener_t *f, label_t label, assignment_t *assignment);
void evaluate_equation(flattener_t *f, const statement_t *equation, assignments_t *assignments);
void flatten_statement(flattener_t *f, const statement_t *statement);
// The site that the next expression will have.
uint32_t next_site(const flattener_t *f);

// ---- goal.c

// Adds a goal of the place's call that must hold at the ticks of the place's clock. Its name is
// the title after the prefix of the place's scope.
void add_goal(flattener_t *f, goal_t goal, name_t title);
// Asks that the condition can come true, in a goal named `owner~suffix`.
void add_witness(flattener_t *f, const char *kind, const char *suffix, term_t condition,
                 span_t span);
// An obligation under the guards of the place.
void add_obligation(flattener_t *f, const char *kind, term_t claim, span_t span);
// The obligation that a value, if it is sound, lies in the subranges of the shape.
void require_range(flattener_t *f, stream_t value, const shape_t *shape, span_t span);
void flatten_property(flattener_t *f, const statement_t *statement);
// Puts the user's own goals before the obligations.
void order_goals(system_t *system);

// ---- block.c, contract.c, quantifier.c, initial.c

// An equation or a block, which may hold assertions and properties.
void evaluate_definitions(flattener_t *f, const statement_t *statement, assignments_t *assignments);
stream_t evaluate_last(flattener_t *f, const expr_t *expr);

void flatten_contract(flattener_t *f, bool abstracted);
stream_t read_mode(flattener_t *f, const expr_t *expr);

stream_t evaluate_quantifier(flattener_t *f, const expr_t *expr, use_t use);

// Ties the bare `pre`s met since the last call to the value of their statement.
void settle_bare_pres(flattener_t *f, stream_t statement);
void warn_of_bare_pres(flattener_t *f);

#endif
