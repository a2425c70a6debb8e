// Properties and obligations.
#include "lustre/flatten.h"

enum { LONGEST_TITLE = 60 };

void add_goal(flattener_t *f, goal_t goal, name_t title) {
    goal.call = f->place.instance->call;
    goal.term = term_implies(f->terms, f->place.timing->clock, goal.term);
    f->name.count = 0;
    text_add(&f->name, "%s%.*s", f->place.scope->prefix, NAME(title));
    uint32_t namesake = name_map_get(&f->goal_names, f->name.items, f->name.count);
    if (namesake != NONE && f->system->goals.items[namesake].term == goal.term &&
        f->system->goals.items[namesake].witness == goal.witness)
        return;
    goal.name = system_text(f->system, unique_name(f, &f->goal_names));
    name_map_put(&f->goal_names, goal.name, f->name.count, (uint32_t)f->system->goals.count);
    vec_push(&f->system->goals, goal);
}

static void add_owned_goal(flattener_t *f, goal_t goal, const char *suffix) {
    char *title = xformat("%.*s~%s", NAME(f->place.owner), suffix);
    goal.site = NONE;
    add_goal(f, goal, name_of(title));
    free(title);
}

void add_witness(flattener_t *f, const char *kind, const char *suffix, term_t condition,
                 span_t span) {
    add_owned_goal(
        f,
        (goal_t){
            .kind = kind, .term = term_not(f->terms, condition), .witness = true, .span = span},
        suffix);
}

void add_obligation(flattener_t *f, const char *kind, term_t claim, span_t span) {
    if (f->purpose != PURPOSE_BUILD || !f->place.instance || term_is_true(claim) ||
        guard_is_dead(f))
        return;
    claim = term_implies(f->terms, guard_term(f), claim);
    term_t whole = term_implies(f->terms, f->place.timing->clock, claim);
    if (map_get(&f->goal_terms, whole->id))
        return;
    map_put(&f->goal_terms, whole->id, 1);
    // One place in one call is one obligation, however many indices it is read for.
    uint64_t place = hash_mix(hash_mix(hash_mix(span.start, span.end), (uintptr_t)kind),
                              (uintptr_t)f->place.scope) >>
                     1;
    uint64_t known = f->place.bound ? map_get(&f->goal_places, place) : 0;
    if (known) {
        goal_t *goal = &f->system->goals.items[known - 1];
        goal->term = term_and(f->terms, goal->term, whole);
        return;
    }
    size_t index = f->system->goals.count;
    add_owned_goal(f, (goal_t){.kind = kind, .term = claim, .span = span}, kind);
    if (f->place.bound && index < f->system->goals.count)
        map_put(&f->goal_places, place, index + 1);
}

void require_range(flattener_t *f, stream_t value, const shape_t *shape, span_t span) {
    if (value.shape && shape->ranged)
        add_obligation(f, "range", stream_in_range(f, value, shape), span);
}

// A property without a name goes by its text, on one line.
static name_t property_title(flattener_t *f, const statement_t *statement) {
    if (statement->name.length)
        return statement->name;
    if (statement->expr->kind == EXPR_NAME)
        return statement->expr->name;
    char *title = SCRATCH(f, char, LONGEST_TITLE + sizeof "...");
    size_t length = 0;
    lexer_t lexer = lexer_start(statement->text.text, statement->text.length);
    uint32_t end = 0;
    for (token_t token; (token = lexer_next(&lexer)).kind != TOKEN_EOF;) {
        size_t size = token.end - token.start;
        if (token.kind == TOKEN_COMMENT)
            continue;
        if (length + size >= LONGEST_TITLE)
            return (name_t){title, (uint32_t)(stpcpy(title + length, "...") - title)};
        if (token.start > end)
            title[length++] = ' ';
        memcpy(title + length, lexer.text + token.start, size);
        length += size;
        end = token.end;
    }
    return (name_t){title, (uint32_t)length};
}

// Counts the ticks of the place's clock from 0.
static term_t step_counter(flattener_t *f, span_t span) {
    timing_t *timing = f->place.timing;
    term_t counter = (term_t)(uintptr_t)map_get(&f->step_counters, (uintptr_t)timing);
    if (counter)
        return counter;
    stream_t steps = fresh_variables(f, "~step", &shape_int, span);
    if (!steps.shape)
        return term_const(f->terms, SORT_INT, 0);
    term_t next =
        term_add(f->terms, stream_delay(f, steps).terms[0], term_const(f->terms, SORT_INT, 1));
    term_t count =
        term_ite(f->terms, timing_first(f, timing), term_const(f->terms, SORT_INT, 0), next);
    f->system->variables.items[steps.terms[0]->payload].definition = count;
    map_put(&f->step_counters, (uintptr_t)timing, (uintptr_t)steps.terms[0]);
    return steps.terms[0];
}

// The steps at which a witness counts.
static term_t witness_window(flattener_t *f, const statement_t *statement) {
    type_t window = {.sort = SORT_INT};
    window.has_low = statement->from && evaluate_integer(f, statement->from, "a step", &window.low);
    window.has_high =
        statement->within && evaluate_integer(f, statement->within, "a step", &window.high);
    if (!window.has_low && !window.has_high)
        return term_bool(f->terms, true);
    return type_contains(f->terms, &window, step_counter(f, statement->span));
}

void flatten_property(flattener_t *f, const statement_t *statement) {
    name_t title = f->place.owner = property_title(f, statement);
    goal_t goal = {.kind = "property",
                   .witness = statement->kind == STATEMENT_REACH,
                   .site = next_site(f),
                   .span = statement->span};
    term_t premise = NULL;
    uint32_t site = NONE;
    if (statement->provided) {
        site = site_open(f, SITE_IMPLIES, statement->span);
        premise = evaluate_condition(f, statement->provided, USE_UNKNOWN);
        guard_push(f, premise, true);
    }
    goal.term = evaluate_condition(f, statement->expr, goal.witness ? USE_ASSUMED : USE_PROVED);
    if (goal.witness)
        goal.term = term_not(f->terms, term_and(f->terms, goal.term, witness_window(f, statement)));
    if (premise) {
        f->guards.count--;
        goal.term = term_implies(f->terms, premise, goal.term);
        site_close(f, site, stream_of(f, &shape_bool, goal.term));
    }
    settle_bare_pres(f, stream_of(f, &shape_bool, goal.term));
    add_goal(f, goal, title);
    // The property says nothing unless its premise can come true.
    if (premise)
        add_witness(f, "property", "provided", premise, statement->span);
}

static bool is_obligation(const goal_t *goal) {
    return strcmp(goal->kind, "range") == 0 || strcmp(goal->kind, "index") == 0 ||
           strcmp(goal->kind, "division") == 0;
}

void order_goals(system_t *system) {
    goal_t *goals = xmemdup(system->goals.items, system->goals.count * sizeof *goals);
    size_t next = 0;
    for (int obligations = 0; obligations < 2; obligations++)
        for (size_t i = 0; i < system->goals.count; i++)
            if (is_obligation(&goals[i]) == obligations)
                system->goals.items[next++] = goals[i];
    free(goals);
}
