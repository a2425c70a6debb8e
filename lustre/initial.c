// The initialisation check: which `pre`s show their arbitrary first value to a property or output.
//
// It walks back from those, and notes for each term whether it is read at the first step or later.
#include "lustre/flatten.h"

enum { AT_START = 1, LATER = 2, ALWAYS = AT_START | LATER };

typedef struct {
    term_t term;
    unsigned when;
} demand_t;

typedef struct {
    map_t seen;
    VEC(demand_t) pending;
} demands_t;

void settle_bare_pres(flattener_t *f, stream_t statement) {
    for (; f->settled_pres < f->bare_pres.count; f->settled_pres++)
        f->bare_pres.items[f->settled_pres].statement = statement;
}

static void demand(demands_t *demands, term_t term, unsigned when) {
    uint64_t before = term ? map_get(&demands->seen, term->id) : 0;
    if (!term || !(when & ~before))
        return;
    map_put(&demands->seen, term->id, before | when);
    vec_push(&demands->pending, (demand_t){term, when & ~(unsigned)before});
}

static void pass_on(const flattener_t *f, demands_t *demands, term_t term, unsigned when) {
    bool clocked = term->op == TERM_ITE && map_get(&f->firsts, term->args[0]->id);
    if (term->op == TERM_VAR || term->op == TERM_PRE) {
        unsigned earlier = when & LATER ? ALWAYS : 0;
        demand(demands, f->system->variables.items[term->payload].definition,
               term->op == TERM_VAR ? when : earlier);
    } else if (clocked || (term->op == TERM_ITE && term->args[0]->op == TERM_INIT)) {
        // A clock's first tick can come at any step.
        demand(demands, term->args[1], clocked ? AT_START : when & AT_START);
        demand(demands, term->args[2], when & LATER);
    } else {
        for (uint32_t i = 0; i < term->count; i++)
            demand(demands, term->args[i], when);
    }
}

static bool is_read(const demands_t *demands, stream_t value, unsigned when) {
    for (uint32_t i = 0; value.shape && i < value.shape->width; i++)
        if (map_get(&demands->seen, value.terms[i]->id) & when)
            return true;
    return false;
}

void warn_of_bare_pres(flattener_t *f) {
    if (!f->bare_pres.count)
        return;
    const system_t *system = f->system;
    demands_t demands = {0};
    for (size_t i = 0; i < system->goals.count; i++)
        demand(&demands, system->goals.items[i].term, ALWAYS);
    for (size_t i = 0; i < system->variables.count; i++)
        if (system->variables.items[i].role == ROLE_OUTPUT && system->variables.items[i].call == 0)
            demand(&demands, system->variables.items[i].definition, ALWAYS);
    while (demands.pending.count) {
        demand_t next = vec_pop(&demands.pending);
        pass_on(f, &demands, next.term, next.when);
    }
    for (size_t i = 0; i < f->bare_pres.count; i++) {
        const bare_pre_t *pre = &f->bare_pres.items[i];
        if (stream_is_constant(pre->value) && is_read(&demands, pre->statement, AT_START))
            report_warning(f->report, pre->span,
                           "this unguarded 'pre' is its constant at the first step too, where "
                           "Kind 2 gives it any value");
        else if (is_read(&demands, pre->value, AT_START) &&
                 is_read(&demands, pre->statement, ALWAYS))
            report_warning(f->report, pre->span,
                           "this 'pre' has no '->' to guard it: at the first step it reads one "
                           "arbitrary earlier step, which can reach a property or output");
        else if (pre->value.shape->width && is_read(&demands, pre->statement, AT_START) &&
                 stream_is_constant(pre->statement))
            report_warning(f->report, pre->span,
                           "unguarded 'pre's read one common earlier step, where Kind 2 gives "
                           "each its own value");
    }
    map_free(&demands.seen);
    vec_free(&demands.pending);
}
