// The shortcuts against Z3, on random systems that are too small for a solver to take them.
#include "tests/support/unit.h"

#include "core/smt/shortcut.h"
#include "core/smt/unrolling.h"
#include "tests/support/random_model.h"

enum { VARIABLES = 36, NEAR = 9, QUERIES = 12 };

typedef struct {
    random_t random;
    system_t *system;
    terms_t *terms;
    uint32_t readable; // at this step: the variables before this one
} maker_t;

static uint64_t roll(maker_t *maker, uint64_t sides) {
    return random_below(&maker->random, sides);
}

static term_t constant(maker_t *maker, sort_t sort) {
    return term_const(maker->terms, sort,
                      value_from_fraction((int64_t)roll(maker, 11) - 4,
                                          sort == SORT_REAL ? 1 + (int64_t)roll(maker, 3) : 1));
}

// The sorts take turns among the variables, which mostly read their neighbours.
static term_t variable(maker_t *maker, sort_t sort) {
    uint32_t index = maker->readable - 1 - (uint32_t)roll(maker, NEAR);
    index -= (index + 3 - sort) % 3;
    if (index >= maker->readable)
        index = sort;
    return (roll(maker, 4) ? system_var : system_pre_var)(maker->system, index);
}

static term_t expression(maker_t *maker, sort_t sort, int depth);

static term_t comparison(maker_t *maker, term_t left, term_t right) {
    static const term_op_t ops[] = {TERM_LE, TERM_LT, TERM_EQ};
    bool turned = roll(maker, 2);
    term_t made = term_binary(maker->terms, ops[roll(maker, 3)], turned ? right : left,
                              turned ? left : right);
    return term_is(maker->terms, made, (value_t)roll(maker, 2));
}

static term_t formula(maker_t *maker, int depth) {
    term_t a = expression(maker, SORT_BOOL, depth - 1), b = expression(maker, SORT_BOOL, depth - 1);
    sort_t sort = roll(maker, 3) ? SORT_INT : SORT_REAL;
    term_t number = expression(maker, sort, depth - 1);
    switch (roll(maker, 9)) {
    case 0:
        return term_and(maker->terms, a, b);
    case 1:
        return term_implies(maker->terms, a, b);
    case 2:
        return term_eq(maker->terms, a, b);
    case 3:
        return term_ite(maker->terms, variable(maker, SORT_BOOL), a, b);
    case 4:
        return comparison(maker, number, variable(maker, sort));
    case 5:
        for (int i = 0; i < 3; i++)
            number = term_add(maker->terms, number, variable(maker, sort));
        return comparison(maker, number, constant(maker, sort));
    default:
        return comparison(maker, number, constant(maker, sort));
    }
}

static term_t number(maker_t *maker, sort_t sort, int depth) {
    terms_t *terms = maker->terms;
    term_t a = expression(maker, sort, depth - 1), b = expression(maker, sort, depth - 1);
    term_t divisor = term_const(terms, sort, roll(maker, 2) ? 3 : -2);
    switch (roll(maker, 10)) {
    case 0:
        return term_add(terms, a, b);
    case 1:
        return term_binary(terms, TERM_MUL, constant(maker, sort), a);
    case 2:
        return term_binary(terms,
                           sort == SORT_REAL ? TERM_DIVIDE
                           : roll(maker, 2)  ? TERM_DIV
                                             : TERM_MOD,
                           a, divisor);
    case 3:
        return sort == SORT_REAL ? term_unary(terms, TERM_TO_REAL, variable(maker, SORT_INT))
                                 : term_unary(terms, TERM_FLOOR, variable(maker, SORT_REAL));
    case 4:
        return term_ite(terms, term_init(terms), constant(maker, sort), a);
    case 5:
        return term_ite(terms, expression(maker, SORT_BOOL, depth - 1), a, b);
    case 6: {
        term_t stepped = term_add(terms, a, constant(maker, sort));
        return term_ite(terms, comparison(maker, a, b), stepped, b);
    }
    default: {
        term_t limit = constant(maker, sort);
        term_t inner = term_ite(terms, comparison(maker, a, limit), limit, a);
        return term_ite(terms, comparison(maker, a, b), b, inner);
    }
    }
}

static term_t expression(maker_t *maker, sort_t sort, int depth) {
    if (depth <= 0)
        return sort != SORT_BOOL && roll(maker, 3) == 0 ? constant(maker, sort)
                                                        : variable(maker, sort);
    return sort == SORT_BOOL ? formula(maker, depth) : number(maker, sort, depth);
}

static maker_t maker_new(uint64_t seed) {
    maker_t maker = {{seed}, system_new("main"), NULL, 0};
    maker.terms = maker.system->terms;
    for (; maker.readable < VARIABLES; maker.readable++) {
        type_t type = {.sort = (sort_t)(maker.readable % 3), .low = -2, .high = 5};
        type.has_low = type.sort != SORT_BOOL && roll(&maker, 2);
        type.has_high = type.sort != SORT_BOOL && roll(&maker, 2);
        term_t definition = maker.readable < 3 || roll(&maker, 4) == 0
                                ? NULL
                                : expression(&maker, type.sort, 1 + (int)roll(&maker, 2));
        uint32_t index = system_add_internal(maker.system, "v", type, definition);
        variable_t *added = &maker.system->variables.items[index];
        if (definition)
            added->element = system_add_element(maker.system, (element_t){.name = added->name});
    }
    return maker;
}

static term_t somewhere(maker_t *maker) {
    maker->readable = 3 + (uint32_t)roll(maker, VARIABLES - 2);
    return formula(maker, 1);
}

typedef struct {
    unsigned solved, refuted, by_pieces, limits;
} tally_t;

typedef struct {
    maker_t maker;
    solver_t *oracle;
    unrolling_t unrolling;
    encoding_t encoding;
    shortcut_t *shortcut;
    map_t needed;
    term_list_t assumed;
    index_list_t gates; // of those
    tally_t *tally;
} bench_t;

static void assume(bench_t *bench, term_t term) {
    uint32_t gate = unrolling_gate(&bench->unrolling, term);
    vec_push(&bench->assumed, term);
    vec_push(&bench->gates, gate);
}

// Z3 finds no solution for `more` and the marked assumptions. It may run out of time.
static void assert_impossible(bench_t *bench, const map_t *marked, term_t more) {
    term_list_t terms = {0};
    vec_push(&terms, more);
    for (size_t i = 0; i < bench->gates.count; i++)
        if (map_get(marked, bench->gates.items[i]))
            vec_push(&terms, bench->assumed.items[i]);
    assert_int_not_equal(
        solver_check(bench->oracle, terms.items, terms.count, &STOP_AFTER(1, NULL)), ANSWER_SAT);
    vec_free(&terms);
}

static term_t term_of(const bench_t *bench, uint32_t gate) {
    const gate_t *at = netlist_gate(&bench->unrolling.netlist, gate);
    return term_at(bench->maker.terms, at->term, at->step);
}

static void check_limit(bench_t *bench, uint32_t gate, side_t side) {
    const bounds_t *bounds = &bench->shortcut->bounds;
    terms_t *terms = bench->maker.terms;
    const range_t *range = bounds_of(bounds, gate);
    term_t term = term_of(bench, gate);
    if (range->limit[side] == range_of_sort(term->sort).limit[side])
        return;
    term_t limit = term_const(terms, term->sort, range->limit[side]);
    map_t marked = {0};
    reasons_list(&bounds->reasons, range->reason[side], &marked);
    assert_impossible(bench, &marked,
                      term->sort == SORT_BOOL ? term_is(terms, term, !range->limit[side])
                      : side == SIDE_LOW      ? term_lt(terms, term, limit)
                                              : term_lt(terms, limit, term));
    bench->tally->limits++;
    map_free(&marked);
}

// With every unknown as the repair has it, Z3 agrees that the assumptions hold.
static void check_solution(bench_t *bench) {
    terms_t *terms = bench->maker.terms;
    term_list_t all = {0};
    term_list_append(&all, &bench->assumed);
    for (size_t i = 0; i < bench->unrolling.unknowns.count; i++) {
        uint32_t gate = bench->unrolling.unknowns.items[i];
        vec_push(&all,
                 term_is(terms, term_of(bench, gate), bench->shortcut->repair.values.items[gate]));
    }
    assert_int_not_equal(solver_check(bench->oracle, all.items, all.count, &STOP_AFTER(1, NULL)),
                         ANSWER_UNSAT);
    vec_free(&all);
}

// Like an induction: some formulas hold at one step, and not all of them at the next.
static void pose_query(bench_t *bench, const term_list_t *pool) {
    maker_t *maker = &bench->maker;
    bench->assumed.count = bench->gates.count = 0;
    term_t claim = term_bool(maker->terms, true);
    for (uint64_t count = 1 + roll(maker, 3); count > 0; count--) {
        term_t chosen = pool->items[roll(maker, pool->count)];
        claim =
            term_and(maker->terms, claim, roll(maker, 2) ? chosen : term_not(maker->terms, chosen));
        assume(bench, roll(maker, 2) ? chosen : somewhere(maker));
    }
    assume(bench, term_at(maker->terms, term_is(maker->terms, claim, roll(maker, 3) == 0), 1));
    BITSET_EACH (element, bench->unrolling.switched)
        if (roll(maker, 12))
            assume(bench, term_switch(maker->terms, element));
}

static void check_query(bench_t *bench) {
    shortcut_t *shortcut = bench->shortcut;
    bool plain = !bounds_find(&shortcut->bounds, &bench->gates, &(claim_list_t){0});
    for (int i = 0; !plain && i < 8; i++)
        check_limit(bench, (uint32_t)roll(&bench->maker, shortcut->bounds.ranges.count),
                    (side_t)(i % 2));
    shortcut_note_z3(shortcut, 100); // so that every means has credit
    answer_t answer = shortcut_check(shortcut, &bench->gates, NULL);
    if (answer == ANSWER_SAT)
        check_solution(bench);
    if (answer == ANSWER_UNSAT)
        assert_impossible(bench, &bench->needed, term_bool(bench->maker.terms, true));
    bench->tally->solved += answer == ANSWER_SAT;
    bench->tally->refuted += answer == ANSWER_UNSAT;
    bench->tally->by_pieces += answer == ANSWER_UNSAT && !plain;
}

static void check_system(smt_t *smt, uint64_t seed, tally_t *tally) {
    bench_t bench = {maker_new(seed), .tally = tally};
    const system_t *system = bench.maker.system;
    bitset_t *switched = system_choose_elements(system, ELEMENTS_ALL);
    BITSET_EACH (element, switched)
        if (roll(&bench.maker, 2))
            bitset_remove(switched, element);
    solver_setup_t setup = {seed % 2 ? START_INITIAL : START_ANYWHERE, NULL, switched};
    bench.oracle = solver_new(smt, system, setup);
    bench.unrolling = unrolling_new(system, setup);
    bench.encoding =
        (encoding_t){.smt = smt, .system = system, .netlist = &bench.unrolling.netlist};
    bench.shortcut = shortcut_new(&bench.encoding, &bench.needed);
    term_list_t pool = {0};
    while (pool.count < 6)
        vec_push(&pool, somewhere(&bench.maker));
    for (int query = 0; query < QUERIES; query++) {
        if (query == QUERIES / 2) {
            term_t fact = term_or(system->terms, pool.items[0], pool.items[1]);
            uint32_t gate = unrolling_gate(&bench.unrolling, fact);
            vec_push(&bench.unrolling.netlist.asserted, gate);
            solver_assert(bench.oracle, fact);
        }
        pose_query(&bench, &pool);
        check_query(&bench);
    }
    shortcut_free(bench.shortcut);
    encoding_free(&bench.encoding);
    unrolling_free(&bench.unrolling);
    solver_free(bench.oracle);
    map_free(&bench.needed);
    vec_free(&pool);
    vec_free(&bench.assumed);
    vec_free(&bench.gates);
    free(switched);
    system_free(bench.maker.system);
}

TEST(z3_agrees_with_every_limit_solution_and_core) {
    smt_t *smt = smt_new();
    tally_t tally = {0};
    seeds_t seeds = random_model_seeds(400);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++)
        check_system(smt, seed, &tally);
    unsigned queries = QUERIES * (unsigned)(seeds.end - seeds.first);
    print_message("%u queries: %u solved, %u refuted, %u of them by pieces; %u limits\n", queries,
                  tally.solved, tally.refuted, tally.by_pieces, tally.limits);
    assert_true(tally.solved > queries / 4);
    assert_true(tally.refuted > queries / 5);
    assert_true(tally.by_pieces > queries / 200);
    assert_true(tally.limits > queries / 2);
    smt_free(smt);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(z3_agrees_with_every_limit_solution_and_core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
