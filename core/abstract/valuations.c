#include "core/abstract/valuations.h"

term_t question_name(const question_t *question, term_t term, int step) {
    term_t name = term_fresh_flag(question->terms);
    solver_assert(question->solver,
                  term_eq(question->terms, name, term_at(question->terms, term, step)));
    return name;
}

answer_t question_check(question_t *question, term_t extra) {
    vec_push(&question->given, extra);
    answer_t answer = solver_check(question->solver, question->given.items, question->given.count,
                                   question->stop);
    question->given.count--;
    return answer;
}

void valuation_literals(terms_t *terms, const term_list_t *names, const bitset_t *holds,
                        const bitset_t *fails, term_list_t *literals) {
    for (size_t i = 0; i < names->count; i++)
        if (bitset_has(holds, i) || bitset_has(fails, i))
            vec_push(literals, term_is(terms, names->items[i], bitset_has(holds, i)));
}

static bitset_t *read_valuation(const question_t *question, const term_list_t *names) {
    bitset_t *holds = bitset_new(names->count);
    for (size_t i = 0; i < names->count; i++)
        if (solver_holds(question->solver, names->items[i]))
            bitset_add(holds, i);
    return holds;
}

// While `guard` is assumed, one of the names in `holds` fails, or one of the `others` holds.
static void exclude(const question_t *question, term_t guard, const term_list_t *names,
                    const bitset_t *holds, const bitset_t *others) {
    term_list_t clause = {0};
    vec_push(&clause, term_not(question->terms, guard));
    for (size_t i = 0; i < names->count; i++)
        if (bitset_has(holds, i) || !others || bitset_has(others, i))
            vec_push(&clause, term_is(question->terms, names->items[i], !bitset_has(holds, i)));
    solver_assert(question->solver, term_any(question->terms, clause.items, clause.count));
    vec_free(&clause);
}

answer_t valuations_list(question_t *question, const term_list_t *names, size_t limit,
                         sampler_t *sampler, bitset_list_t *found) {
    term_t guard = term_fresh_flag(question->terms);
    answer_t answer;
    while ((answer = question_check(question, guard)) == ANSWER_SAT && found->count < limit) {
        size_t excluded = found->count;
        vec_push(found, read_valuation(question, names));
        if (sampler)
            sampler_look(sampler, question->solver, limit, found);
        while (excluded < found->count)
            exclude(question, guard, names, found->items[excluded++], NULL);
    }
    solver_assert(question->solver, term_not(question->terms, guard));
    return answer;
}

bool valuations_agreed(question_t *question, const term_list_t *names, bitset_t *holds,
                       bitset_t *fails) {
    term_t guard = term_fresh_flag(question->terms);
    answer_t answer;
    bitset_fill(holds);
    bitset_fill(fails);
    while ((answer = question_check(question, guard)) == ANSWER_SAT) {
        bitset_t *seen = read_valuation(question, names);
        bitset_intersect(holds, seen);
        bitset_subtract(fails, seen);
        free(seen);
        exclude(question, guard, names, holds, fails);
    }
    solver_assert(question->solver, term_not(question->terms, guard));
    return answer == ANSWER_UNSAT;
}
