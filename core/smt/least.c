#include "core/smt/least.h"

answer_t solver_check_both(solver_t *solver, const term_list_t *first, const term_list_t *second,
                           const stop_t *stop) {
    term_list_t all = {0};
    term_list_append(&all, first);
    term_list_append(&all, second);
    answer_t answer = solver_check(solver, all.items, all.count, stop);
    vec_free(&all);
    return answer;
}

void solver_keep_needed(solver_t *solver, term_list_t *assumptions) {
    size_t kept = 0;
    for (size_t i = 0; i < assumptions->count; i++)
        if (solver_needed(solver, assumptions->items[i]))
            assumptions->items[kept++] = assumptions->items[i];
    assumptions->count = kept;
}

answer_t solver_least(solver_t *solver, const term_list_t *fixed, term_list_t *optional,
                      const stop_t *stop) {
    answer_t answer = solver_check_both(solver, fixed, optional, stop);
    if (answer != ANSWER_UNSAT)
        return answer;
    solver_keep_needed(solver, optional);
    term_list_t given = {0};
    term_list_append(&given, fixed);
    size_t fixed_count = given.count;
    while (optional->count) {
        term_t tried = vec_pop(optional);
        answer_t without = solver_check_both(solver, &given, optional, stop);
        if (without == ANSWER_UNSAT)
            solver_keep_needed(solver, optional);
        else
            vec_push(&given, tried);
        if (without == ANSWER_UNKNOWN)
            answer = ANSWER_UNKNOWN;
    }
    while (given.count > fixed_count)
        vec_push(optional, vec_pop(&given));
    vec_free(&given);
    return answer;
}
