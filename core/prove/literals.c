#include "core/prove/literals.h"

#include "core/prove/linear.h"
#include "core/prove/preimage.h"

static bool is_comparison(term_t term) {
    return (term->op == TERM_LE || term->op == TERM_LT || term->op == TERM_EQ) &&
           term->args[0]->sort != SORT_BOOL;
}

// `form op 0`, with no negative factor on either side and the first atom on the left.
static term_t compare(terms_t *terms, arena_t *arena, term_op_t op, linear_t form) {
    bool turned = form.count && value_sign(form.items[0].factor) < 0;
    if (turned) {
        form = linear_scale(arena, -1, form);
        op = op == TERM_EQ ? op : op == TERM_LE ? TERM_LT : TERM_LE;
    }
    term_t plain = linear_compare(terms, arena, op, form);
    if (plain->op != TERM_CONST) {
        sort_t sort = plain->args[0]->sort;
        form = linear_difference(arena, plain);
        linear_t left = {0};
        for (uint32_t i = 0; i < form.count; i++)
            if (value_sign(form.items[i].factor) > 0)
                left = linear_mix(arena, 1, left, form.items[i].factor,
                                  linear_atom(arena, form.items[i].atom));
        linear_t right = linear_mix(arena, 1, left, -1, form);
        bool strict = plain->op == TERM_LE && sort == SORT_INT && right.constant == -1;
        right.constant += strict;
        plain = term_binary(terms, strict ? TERM_LT : plain->op, linear_term(terms, left, sort),
                            linear_term(terms, right, sort));
    }
    return turned && op != TERM_EQ ? term_not(terms, plain) : plain;
}

term_t literal_canonical(terms_t *terms, term_t literal) {
    term_t atom = literal->op == TERM_NOT ? literal->args[0] : literal;
    if (!is_comparison(atom))
        return literal;
    arena_t arena = {0};
    term_t canonical = compare(terms, &arena, atom->op, linear_difference(&arena, atom));
    arena_free(&arena);
    return atom == literal ? canonical : term_not(terms, canonical);
}

static const enumeration_t *enumeration_of(const system_t *system, term_t term) {
    bool reads = term->op == TERM_VAR || term->op == TERM_PRE;
    return reads ? system->variables.items[term->payload].type.enumeration : NULL;
}

static void add_literal(term_list_t *cube, term_t literal) {
    if (!term_is_true(literal) && !term_list_has(cube, literal))
        vec_push(cube, literal);
}

static void add_small_literals(const system_t *system, arena_t *arena, term_t bound,
                               const term_list_t *bounds, term_list_t *cube) {
    terms_t *terms = system->terms;
    linear_t form = linear_difference(arena, bound);
    const enumeration_t *enumeration =
        form.count == 1 ? enumeration_of(system, form.items[0].atom) : NULL;
    if (enumeration) {
        for (value_t value = 0; value < enumeration->count; value++)
            if (value_sign(value_add(value_multiply(form.items[0].factor, value), form.constant)) >
                0)
                add_literal(cube, term_not(terms, term_is(terms, form.items[0].atom, value)));
        return;
    }
    bool integer = bound->args[0]->sort == SORT_INT;
    term_t opposite = linear_compare(terms, arena, TERM_LE, linear_scale(arena, -1, form));
    if ((integer || bound->op == TERM_LT) && !term_list_has(bounds, opposite)) {
        form.constant = value_subtract(form.constant, integer);
        add_literal(cube, term_not(terms, compare(terms, arena, TERM_EQ, form)));
    }
    add_literal(cube, compare(terms, arena, TERM_LE, form));
}

bool cube_before(solver_t *solver, const task_t *task, term_t target, term_list_t *cube) {
    const system_t *system = task->system;
    trace_t *trace = solver_trace(solver, 2);
    if (!trace)
        return false;
    machine_t *machine = machine_new(system);
    machine_watch(machine, target);
    machine_step(machine, trace, 0, solver_holds(solver, term_init(system->terms)));
    bool replayed = machine_step(machine, trace, 1, false) && machine_value(machine, target);
    term_list_t bounds = {0};
    if (replayed)
        preimage(system, task->cut, machine, &(term_list_t){&target, 1, 1}, &bounds, NULL);
    arena_t arena = {0};
    cube->count = 0;
    for (size_t i = 0; i < bounds.count; i++) {
        if (is_comparison(bounds.items[i]))
            add_small_literals(system, &arena, bounds.items[i], &bounds, cube);
        else
            add_literal(cube, bounds.items[i]);
    }
    arena_free(&arena);
    vec_free(&bounds);
    machine_free(machine);
    trace_free(trace);
    return replayed;
}

// Puts `joined` in the place of the first of the `parts`, if the cube has all of them.
static bool join(term_list_t *cube, const term_list_t *parts, term_t joined) {
    for (size_t i = 0; i < parts->count; i++)
        if (!term_list_has(cube, parts->items[i]))
            return false;
    size_t kept = 0;
    for (size_t i = 0; i < cube->count; i++) {
        if (!term_list_has(parts, cube->items[i])) {
            cube->items[kept++] = cube->items[i];
        } else if (joined) {
            cube->items[kept++] = joined;
            joined = NULL;
        }
    }
    cube->count = kept;
    return true;
}

static bool join_two(term_list_t *cube, term_t a, term_t b, term_t joined) {
    return join(cube, &(term_list_t){(term_t[]){a, b}, 2, 2}, joined);
}

// A variable that differs from all constants of its enumeration but one is that one.
static bool join_constants(const system_t *system, term_list_t *cube, term_t variable) {
    term_list_t excluded = {0}, allowed = {0};
    for (value_t value = 0; value < enumeration_of(system, variable)->count; value++) {
        term_t is = term_is(system->terms, variable, value), is_not = term_not(system->terms, is);
        if (term_list_has(cube, is_not))
            vec_push(&excluded, is_not);
        else
            vec_push(&allowed, is);
    }
    bool joined = allowed.count == 1 && excluded.count && join(cube, &excluded, allowed.items[0]);
    vec_free(&excluded);
    vec_free(&allowed);
    return joined;
}

static bool join_at(const system_t *system, arena_t *arena, term_list_t *cube, term_t atom) {
    terms_t *terms = system->terms;
    if (atom->op == TERM_EQ && enumeration_of(system, atom->args[0]) &&
        atom->args[1]->op == TERM_CONST)
        return join_constants(system, cube, atom->args[0]);
    linear_t form = linear_difference(arena, atom);
    if (atom->op == TERM_LT && atom->args[0]->sort == SORT_INT)
        form.constant = value_add(form.constant, 1);
    term_t equal = compare(terms, arena, TERM_EQ, form), differs = term_not(terms, equal);
    term_t below = compare(terms, arena, TERM_LT, form), above_or_at = term_not(terms, below);
    term_t below_or_at = compare(terms, arena, TERM_LE, form);
    return join_two(cube, below_or_at, above_or_at, equal) ||
           join_two(cube, below_or_at, differs, below) ||
           join_two(cube, above_or_at, differs, term_not(terms, below_or_at));
}

// A literal as the ways in which a sum may compare with a constant.
enum { BELOW = 1, AT = 2, ABOVE = 4, ANY_WAY = 7 };

typedef struct {
    term_t sum; // null for a literal that is no comparison
    value_t constant;
    unsigned ways;
} range_t;

static range_t range_of(terms_t *terms, arena_t *arena, term_t literal) {
    literal = literal_canonical(terms, literal);
    term_t atom = literal->op == TERM_NOT ? literal->args[0] : literal;
    if (!is_comparison(atom))
        return (range_t){0};
    linear_t form = linear_difference(arena, atom);
    range_t range = {.constant = value_negate(form.constant),
                     .ways = atom->op == TERM_EQ   ? AT
                             : atom->op == TERM_LT ? BELOW
                                                   : BELOW | AT};
    form.constant = 0;
    range.sum = linear_term(terms, form, atom->args[0]->sort);
    range.ways ^= atom == literal ? 0 : ANY_WAY;
    return range;
}

static bool range_implies(range_t a, range_t b) {
    if (!a.sum || a.sum != b.sum)
        return false;
    int order = value_compare(a.constant, b.constant);
    if (order == 0)
        return !(a.ways & ~b.ways);
    return order < 0 ? !(a.ways & ABOVE) && b.ways & BELOW : !(a.ways & BELOW) && b.ways & ABOVE;
}

static void drop_implied(terms_t *terms, arena_t *arena, term_list_t *cube) {
    range_t *ranges = arena_alloc(arena, cube->count * sizeof *ranges);
    for (size_t i = 0; i < cube->count; i++)
        ranges[i] = range_of(terms, arena, cube->items[i]);
    for (size_t i = cube->count; i-- > 0;) {
        for (size_t j = 0; j < cube->count && cube->items[i]; j++)
            if (j != i && cube->items[j] && range_implies(ranges[j], ranges[i]))
                cube->items[i] = NULL;
    }
    size_t kept = 0;
    for (size_t i = 0; i < cube->count; i++)
        if (cube->items[i])
            cube->items[kept++] = cube->items[i];
    cube->count = kept;
}

static bool cube_implies(terms_t *terms, arena_t *arena, const term_list_t *cube, term_t literal) {
    range_t range = range_of(terms, arena, literal);
    for (size_t i = 0; i < cube->count; i++)
        if (cube->items[i] == literal ||
            (range.sum && range_implies(range_of(terms, arena, cube->items[i]), range)))
            return true;
    return false;
}

// What is left of `not (a and b)` where the cube decides some of its parts.
static term_t resolve(terms_t *terms, arena_t *arena, const term_list_t *cube, term_t literal) {
    if (literal->op != TERM_NOT || literal->args[0]->op != TERM_AND)
        return literal;
    term_t all = literal->args[0];
    term_t *parts = arena_alloc(arena, all->count * sizeof *parts);
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (cube_implies(terms, arena, cube, term_not(terms, all->args[i])))
            return term_bool(terms, true);
        if (!cube_implies(terms, arena, cube, all->args[i]))
            parts[count++] = all->args[i];
    }
    return count == all->count ? literal : term_not(terms, term_all(terms, parts, count));
}

static void resolve_all(terms_t *terms, arena_t *arena, term_list_t *cube) {
    for (size_t i = 0; i < cube->count;) {
        term_t rest = resolve(terms, arena, cube, cube->items[i]);
        if (rest == cube->items[i]) {
            i++;
            continue;
        }
        bool needed = !term_is_true(rest) && !term_list_has(cube, rest);
        join(cube, &(term_list_t){&(term_t){cube->items[i]}, 1, 1}, needed ? rest : NULL);
        i = 0;
    }
}

void cube_tidy(const system_t *system, term_list_t *cube) {
    arena_t arena = {0};
    resolve_all(system->terms, &arena, cube);
    for (size_t i = 0; i < cube->count;) {
        term_t atom = cube->items[i]->op == TERM_NOT ? cube->items[i]->args[0] : cube->items[i];
        i = is_comparison(atom) && join_at(system, &arena, cube, atom) ? 0 : i + 1;
    }
    drop_implied(system->terms, &arena, cube);
    arena_free(&arena);
}
