#include "tui/features/abstract/survey.h"

enum {
    MAX_ALTERNATIVES = 3, // in the condition of a minimised edge
    MAX_ASKED = 64,       // members of a class to ask about at once
};

void survey_begin(survey_t *survey, const analysis_t *analysis, const subject_t *subject,
                  uint32_t goal) {
    const options_t *options = analysis->options;
    *survey = (survey_t){
        .setup = {.monomials = option_given(options, "monomials"),
                  .max_states = (size_t)option_number(options, "max-states", USUAL_MAX_STATES)},
        .minimised = option_given(options, "minimise"),
        .labelling = option_given(options, "conditions") ? LABEL_ALL : LABEL_CHEAP};
    inquiry_begin(&survey->inquiry, analysis, subject, goal);
}

void survey_forget(survey_t *survey) {
    graph_free(&survey->graph);
    graph_free(&survey->quotient);
    for (size_t i = 0; i < survey->refutations.count; i++)
        refutation_free(&survey->refutations.items[i]);
    vec_free(&survey->refutations);
    vec_free(&survey->classes);
    vec_free(&survey->common);
    map_free(&survey->conditions);
    free(survey->asked);
    survey->asked = NULL;
    survey->reachable = NULL;
    survey->status = ABSTRACTION_WORKING;
}

void survey_free(survey_t *survey) {
    inquiry_end(&survey->inquiry);
    survey_forget(survey);
    vec_free(&survey->predicates);
    *survey = (survey_t){0};
}

bool survey_add_predicate(survey_t *survey, const char *text, bool observed, text_error_t *error) {
    inquiry_t *inquiry = &survey->inquiry;
    term_t term = lustre_parse_condition(inquiry->analysis->model, inquiry->system, text, error);
    if (!term)
        return false;
    if (term->op == TERM_CONST) {
        *error = (text_error_t){.message = "a constant tells no states apart"};
        return false;
    }
    predicates_add(&survey->predicates, (predicate_t){.term = term, .origin = "user"});
    predicate_t *added = &survey->predicates.items[predicates_find(&survey->predicates, term)];
    added->observed |= observed;
    added->spare = false;
    return true;
}

void survey_settle_defaults(survey_t *survey, bool automatic) {
    const inquiry_t *inquiry = &survey->inquiry;
    predicate_list_t *predicates = &survey->predicates;
    term_list_t goals = inquiry_terms(inquiry, &inquiry->goals);
    if (automatic)
        predicates_add_defaults(predicates, inquiry->system, goals.items, goals.count);
    predicates_observe_defaults(predicates, inquiry->system, goals.items, goals.count);
    predicates_split_modes(predicates, inquiry->system);
    survey->setup.max_refinements = (unsigned)option_number(
        inquiry->analysis->options, "refinements", automatic ? USUAL_MAX_REFINEMENTS : 0);
    vec_free(&goals);
}

const graph_t *survey_graph(const survey_t *survey) {
    return survey->minimised && survey->classes.count ? &survey->quotient : &survey->graph;
}

index_list_t survey_members(const survey_t *survey, uint32_t state) {
    index_list_t members = {0};
    bool whole = survey_graph(survey) == &survey->graph;
    if (whole)
        vec_push(&members, state);
    for (uint32_t i = 0; !whole && i < survey->classes.count; i++)
        if (survey->classes.items[i] == state)
            vec_push(&members, i);
    return members;
}

term_list_t survey_literals(const survey_t *survey, uint32_t state) {
    term_list_t literals = {0};
    graph_state_literals(survey->inquiry.system, &survey->predicates,
                         &survey_graph(survey)->states.items[state], &literals);
    return literals;
}

static term_t own_condition(const survey_t *survey, uint32_t from, uint32_t to) {
    return (term_t)(uintptr_t)map_get(&survey->conditions, survey_edge_key(from, to));
}

// Adds the conditions of a member's edges into the class. False if one is not known.
static bool add_alternatives(const survey_t *survey, uint32_t member, uint32_t to,
                             term_list_t *alternatives) {
    terms_t *terms = survey->inquiry.system->terms;
    const index_list_t *successors = &survey->graph.states.items[member].successors;
    for (size_t i = 0; i < successors->count; i++) {
        if (survey->classes.items[successors->items[i]] != to)
            continue;
        term_t condition = own_condition(survey, member, successors->items[i]);
        if (!condition)
            return false;
        if (term_list_has(alternatives, term_not(terms, condition)))
            condition = term_bool(terms, true);
        if (!term_list_has(alternatives, condition))
            vec_push(alternatives, condition);
    }
    return true;
}

term_t survey_condition(const survey_t *survey, uint32_t from, uint32_t to) {
    if (survey_graph(survey) == &survey->graph || !survey->conditions.count)
        return own_condition(survey, from, to);
    index_list_t members = survey_members(survey, from);
    term_list_t alternatives = {0};
    bool known = true;
    for (size_t i = 0; known && i < members.count; i++)
        known = add_alternatives(survey, members.items[i], to, &alternatives);
    term_t any = term_any(survey->inquiry.system->terms, alternatives.items, alternatives.count);
    known &= term_is_true(any) || alternatives.count <= MAX_ALTERNATIVES;
    vec_free(&members);
    vec_free(&alternatives);
    return known ? any : NULL;
}

void survey_ask_conditions(survey_t *survey, uint32_t state) {
    index_list_t members = survey_members(survey, state);
    for (size_t i = 0; survey->inquiry.job && members.count <= MAX_ASKED && i < members.count;
         i++) {
        if (bitset_has(survey->asked, members.items[i]))
            continue;
        bitset_add(survey->asked, members.items[i]);
        packet_t request = {0};
        packet_put(&request, members.items[i]);
        job_request(survey->inquiry.job, &request);
    }
    vec_free(&members);
}

char *survey_shortfall(const survey_t *survey) {
    size_t limit = survey->setup.max_states;
    switch (survey->status) {
    case ABSTRACTION_COMPLETE:
        return NULL;
    case ABSTRACTION_TOO_LARGE:
        return xformat("it has more than %zu states or %zu edges; raise --max-states, or use fewer "
                       "predicates or monomials",
                       limit, limit * EDGES_PER_STATE);
    case ABSTRACTION_GAVE_UP:
        return xstrdup("the solver could not decide an edge");
    default:
        return xstrdup(survey->inquiry.trouble ? survey->inquiry.trouble
                                               : "stopped or out of time");
    }
}

bool survey_has_proposals(const survey_t *survey) {
    for (size_t i = 0; i < survey->refutations.count; i++)
        if (!survey->refutations.items[i].refined && survey->refutations.items[i].proposed.count)
            return true;
    return false;
}

const char *survey_goal_name(const survey_t *survey, uint32_t goal) {
    return survey->inquiry.system->goals.items[survey->inquiry.goals.items[goal]].name;
}
