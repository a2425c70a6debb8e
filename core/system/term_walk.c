// The walks over terms that term.h declares.
#include "core/system/term.h"

typedef struct {
    term_t term;
    uint32_t next_argument;
} visit_t;

void term_subterms(term_t root, map_t *seen, term_list_t *order) {
    if (map_get(seen, root->id))
        return;
    VEC(visit_t) stack = {0};
    vec_push(&stack, (visit_t){root, 0});
    while (stack.count) {
        visit_t *top = &vec_last(&stack);
        if (top->next_argument == top->term->count) {
            map_put(seen, top->term->id, true);
            vec_push(order, top->term);
            stack.count--;
            continue;
        }
        term_t argument = top->term->args[top->next_argument++];
        if (!map_get(seen, argument->id))
            vec_push(&stack, (visit_t){argument, 0});
    }
    vec_free(&stack);
}

term_t term_rewrite(terms_t *into, term_t root, term_replacer_t replace, void *context,
                    map_t *done) {
    map_t own = {0};
    done = done ? done : &own;
    VEC(visit_t) stack = {0};
    term_list_t results = {0};
    vec_reserve(&results, 1);
    vec_push(&stack, (visit_t){root, 0});
    while (stack.count) {
        visit_t *top = &vec_last(&stack);
        term_t term = top->term, result = NULL;
        if (top->next_argument == 0) {
            result = (term_t)(uintptr_t)map_get(done, term->id);
            result = result ? result : replace(context, term);
        }
        if (!result && top->next_argument < term->count) {
            term_t argument = term->args[top->next_argument++];
            vec_push(&stack, (visit_t){argument, 0});
            continue;
        }
        if (!result) {
            results.count -= term->count;
            result = term_make(into, term->op, term->sort, term->payload,
                               results.items + results.count, term->count);
        }
        map_put(done, term->id, (uintptr_t)result);
        vec_push(&results, result);
        stack.count--;
    }
    term_t result = results.items[0];
    vec_free(&stack);
    vec_free(&results);
    map_free(&own);
    return result;
}

static term_t replace_first_by_second(void *context, term_t term) {
    const term_t *pair = context;
    return term == pair[0] ? pair[1] : NULL;
}

term_t term_replace(terms_t *into, term_t root, term_t from, term_t to, map_t *done) {
    return term_rewrite(into, root, replace_first_by_second, (term_t[]){from, to}, done);
}
