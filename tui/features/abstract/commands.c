// The abstractor's commands.
#include <string.h>

#include "tui/features/abstract/views.h"
#include "tui/features/trace/open.h"
#include "tui/session/writing.h"

// How long to look for a run to a state, unless there is a --timeout.
static const double SEARCH_SECONDS = 30;

static void drop_survey(browser_t *browser) {
    job_cancel(browser->search);
    survey_free(&browser->survey);
    page_free(&browser->rows);
}

void browser_clear(session_t *session) {
    browser_t *browser = browser_of(session);
    drop_survey(browser);
    for (size_t i = 0; i < browser->given.count; i++)
        free(browser->given.items[i].text);
    vec_free(&browser->given);
    browser->automatic = false;
}

// The survey of the selected property; a new one has no predicates.
static survey_t *current_survey(session_t *session) {
    survey_t *survey = &browser_of(session)->survey;
    const index_list_t *goals = &survey->inquiry.goals;
    if (!survey->inquiry.system || (goals->count && goals->items[0] != session->goal)) {
        browser_clear(session);
        survey_begin(survey, session->analysis, session->subject, session->goal);
    }
    return survey;
}

// The states are numbered anew, so whatever is about one of them ends.
static bool show_anew(session_t *session) {
    job_cancel(browser_of(session)->search);
    browser_of(session)->fresh = true;
    view_close(view_find(session, &state_view));
    view_focus(session, &graph_view);
    return true;
}

static void start_survey(session_t *session) {
    browser_t *browser = browser_of(session);
    survey_t *survey = &browser->survey;
    if (!survey->predicates.count) {
        browser->automatic |= !browser->given.count;
        survey_settle_defaults(survey, true);
    }
    survey_forget(survey);
    session_start_job(session, &survey->inquiry.job, &survey_job, survey);
}

static bool rebuild(session_t *session) {
    start_survey(session);
    return show_anew(session);
}

void browser_follow(session_t *session) {
    browser_t *browser = browser_of(session);
    survey_t *survey = &browser->survey;
    const survey_t old = *survey;
    drop_survey(browser);
    view_close(view_find(session, &state_view));
    if (!old.inquiry.system || !session->subject)
        return;
    survey_begin(survey, session->analysis, session->subject, session->goal);
    if (browser->automatic)
        survey_settle_defaults(survey, true);
    text_error_t error;
    for (size_t i = 0; i < browser->given.count; i++)
        if (survey_add_predicate(survey, browser->given.items[i].text,
                                 browser->given.items[i].observed, &error))
            survey_settle_defaults(survey, false);
    survey->setup = old.setup;
    survey->minimised = old.minimised;
    survey->inquiry.generates = old.inquiry.generates;
    if (view_find(session, &graph_view))
        start_survey(session);
}

static bool show_graph(session_t *session, const char *argument) {
    (void)argument;
    survey_t *survey = current_survey(session);
    if (survey->status == ABSTRACTION_WORKING && !job_busy(survey->inquiry.job))
        return rebuild(session);
    view_focus(session, &graph_view);
    return true;
}

static bool start_afresh(session_t *session, const char *argument) {
    browser_clear(session);
    return show_graph(session, argument);
}

static bool add_predicate(session_t *session, const char *text, bool observed) {
    survey_t *survey = current_survey(session);
    bool automatic = observed && !survey->predicates.count;
    text_error_t error;
    if (!survey_add_predicate(survey, text, observed, &error))
        return session_fail_text(session, &error);
    vec_push(&browser_of(session)->given, (given_t){xstrdup(text), observed});
    browser_of(session)->automatic |= automatic;
    survey_settle_defaults(survey, automatic);
    survey->minimised |= observed;
    return rebuild(session);
}

static bool add_plain_predicate(session_t *session, const char *text) {
    return add_predicate(session, text, false);
}

static bool add_observed_predicate(session_t *session, const char *text) {
    return add_predicate(session, text, true);
}

static bool switch_monomials(session_t *session, const char *argument) {
    (void)argument;
    survey_t *survey = current_survey(session);
    survey->setup.monomials = !survey->setup.monomials;
    return rebuild(session);
}

static bool switch_invariants(session_t *session, const char *argument) {
    (void)argument;
    survey_t *survey = current_survey(session);
    survey->inquiry.generates = !survey->inquiry.generates;
    return rebuild(session);
}

// Null, with a message, until there is a graph.
static survey_t *built_survey(session_t *session) {
    survey_t *survey = &browser_of(session)->survey;
    if (survey->graph.states.count)
        return survey;
    session_fail(session, "%s",
                 job_busy(survey->inquiry.job) ? "the graph is still being built"
                                               : "there is no abstract graph yet: run `abstract`");
    return NULL;
}

static survey_t *complete_survey(session_t *session) {
    survey_t *survey = built_survey(session);
    if (!survey || survey->status == ABSTRACTION_COMPLETE)
        return survey;
    session_fail(session, "the graph is incomplete");
    return NULL;
}

static bool refine(session_t *session, const char *argument) {
    (void)argument;
    survey_t *survey = built_survey(session);
    if (!survey)
        return false;
    if (!survey_has_proposals(survey))
        return session_fail(session, "no predicates are proposed");
    survey->setup.max_refinements = USUAL_MAX_REFINEMENTS;
    return rebuild(session);
}

static bool switch_minimised(session_t *session, const char *argument) {
    (void)argument;
    survey_t *survey = complete_survey(session);
    if (!survey)
        return false;
    survey->minimised = !survey->minimised;
    return show_anew(session);
}

// The state named, or for "" the selected one; NONE, with a message, if there is none.
static uint32_t state_named(session_t *session, const char *number) {
    const survey_t *survey = built_survey(session);
    if (!survey)
        return NONE;
    char *end;
    unsigned long state = strtoul(number, &end, 10);
    if (!*number)
        state = browser_selection(session);
    size_t count = survey_graph(survey)->states.count;
    if (!*end && state < count)
        return (uint32_t)state;
    session_fail(session, "name a state, from 0 to %zu", count - 1);
    return NONE;
}

static bool show_state(session_t *session, const char *number) {
    uint32_t state = state_named(session, number);
    if (state != NONE)
        browser_visit(session, state);
    return state != NONE;
}

// ---- A run to a state

static term_t sought_term(const browser_t *browser) {
    const survey_t *survey = &browser->survey;
    index_list_t members = survey_members(survey, browser->sought);
    term_t term = graph_states_term(survey->inquiry.system->terms, &survey->predicates,
                                    &survey->graph, &members);
    vec_free(&members);
    return term;
}

static void search_run(job_t *job, void *context) {
    const browser_t *browser = context;
    const inquiry_t *inquiry = &browser->survey.inquiry;
    prover_t prover = inquiry_prover(inquiry, job);
    stop_t stop = inquiry_stage(&prover, 1, SEARCH_SECONDS);
    prover.stop = &stop;
    term_t avoided = term_not(inquiry->system->terms, sought_term(browser));
    result_t result;
    prove(&prover, &avoided, 1, NULL, &result);
    packet_t event = {0};
    packet_put_result(&event, inquiry->system, &result);
    job_send(job, &event);
    result_free(&result);
    store_free(prover.store);
}

static void receive_run(void *context, packet_t *event) {
    const browser_t *browser = context;
    const system_t *system = browser->survey.inquiry.system;
    result_t result = packet_get_result(event, system);
    char *title = xformat("abstract state %u", browser->sought);
    if (result.trace)
        trace_open(browser->session, (trace_opening_t){.title = title,
                                                       .system = system,
                                                       .trace = result.trace,
                                                       .step = SIZE_MAX,
                                                       .simulate = true});
    else if (result.verdict == VERDICT_VALID)
        session_say(browser->session, "no run reaches %s: it is there only by abstraction", title);
    else
        session_say(browser->session, "no run of up to %u steps reaches %s; a longer one may",
                    result.cleared, title);
    free(title);
    result_free(&result);
}

static bool reach_state(session_t *session, const char *number) {
    static const job_class_t search_job = {"looking for a run", search_run, .receive = receive_run};
    browser_t *browser = browser_of(session);
    uint32_t state = state_named(session, number);
    if (state == NONE)
        return false;
    if (!state)
        return session_fail(session, "state 0 lies before the first step");
    browser->session = session;
    browser->sought = state;
    session_start_job(session, &browser->search, &search_job, browser);
    return true;
}

static bool show_counterexample(session_t *session, const char *argument) {
    (void)argument;
    const survey_t *survey = built_survey(session);
    if (!survey)
        return false;
    const inquiry_t *inquiry = &survey->inquiry;
    if (!inquiry->goals.count ||
        !inquiry->subject.outcomes.items[inquiry->goals.items[0]].result.trace)
        return session_fail(session, "the graph has led to no counterexample");
    inquiry_open_trace(inquiry, session, inquiry->goals.items[0]);
    return true;
}

// ---- Handing it on

static bool write_graph(session_t *session, const char *path) {
    const survey_t *survey = built_survey(session);
    if (!survey || !command_may_write(session, path, 0))
        return false;
    const char *extension = strrchr(path, '.');
    bool aut = extension && strcasecmp(extension, ".aut") == 0;
    char *failure = survey_write(survey, aut ? GRAPH_AUT : GRAPH_DOT, path);
    bool written = !failure;
    if (written)
        session_say(session, "wrote %s", path);
    else
        session_fail(session, "%s", failure);
    free(failure);
    return written;
}

static bool offer_lemma(session_t *session, const char *argument) {
    (void)argument;
    const survey_t *survey = complete_survey(session);
    if (!survey)
        return false;
    if (term_is_true(survey->reachable))
        return session_fail(session, "the graph rules out no state, so it gives no lemma");
    char *text = lustre_term_text(survey->inquiry.system, survey->reachable);
    view_close(view_find(session, &graph_view));
    bool offered = session_offer_lemma(session, text);
    free(text);
    return offered;
}

#define BOTH_VIEWS "graph state"

const command_t abstract_commands[] = {
    {"abstract", NULL, "A", "Show the abstract state graph for the selected property",
     .run = show_graph},
    {"state", "[N]", NULL, "Show an abstract state with its neighbours", .run = show_state},
    {"reach-state", "[N]", "s", "Open a shortest run to the abstract state in the simulator",
     .run = reach_state, .views = BOTH_VIEWS, .hint = "simulate"},
    {"minimise", NULL, "m", "Switch between the graph and its quotient by bisimulation",
     .run = switch_minimised, .views = BOTH_VIEWS, .hint = "minimise"},
    {"predicate", "EXPR", "p", "Add a predicate; before any graph, start from this one alone",
     .run = add_plain_predicate, .views = BOTH_VIEWS, .hint = "predicate"},
    {"observe", "EXPR", "o", "Add a predicate that minimisation keeps, and minimise",
     .run = add_observed_predicate, .views = BOTH_VIEWS},
    {"refine", NULL, "r", "Add the proposed predicates, and go on until the property is settled",
     .run = refine, .views = BOTH_VIEWS, .hint = "refine"},
    {"default-predicates", NULL, "D", "Start again from the default predicates",
     .run = start_afresh, .views = BOTH_VIEWS},
    {"monomials", NULL, "M", "Switch between exact successors and monomials",
     .run = switch_monomials, .views = BOTH_VIEWS},
    {"graph-invariants", NULL, "i",
     "Build the graph without the generated invariants, or with them again",
     .run = switch_invariants, .views = BOTH_VIEWS},
    {"graph-trace", NULL, "t", "Show the counterexample that the graph led to",
     .run = show_counterexample, .views = BOTH_VIEWS},
    {"graph-lemma", NULL, "L", "Offer the reachable abstract states to the engines as a lemma",
     .run = offer_lemma, .views = BOTH_VIEWS},
    {"write-graph", "FILE", "w", "Write the graph: Aldebaran for .aut, else Graphviz DOT",
     .run = write_graph, .views = BOTH_VIEWS, .hint = "write"},
    {0},
};
