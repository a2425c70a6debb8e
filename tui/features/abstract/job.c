// The job that builds a survey's graph, and how that crosses to the parent.
#include "tui/features/abstract/survey.h"

typedef enum { NEWS_GRAPH, NEWS_CONDITIONS } news_t;

// Up to this many edges times terms of the model, the edges' conditions are found unasked.
enum { CHEAP_LABELLING = 50000 };

// For the usual engines, where refinement is circling.
static const double CONSULT_SHARE = 0.5, CONSULT_SECONDS = 10;

static void put_indices(packet_t *packet, const index_list_t *indices) {
    packet_put(packet, indices->count);
    for (size_t i = 0; i < indices->count; i++)
        packet_put(packet, indices->items[i]);
}

static index_list_t get_indices(packet_t *packet) {
    index_list_t indices = {0};
    for (size_t left = packet_get(packet); left > 0; left--)
        vec_push(&indices, (uint32_t)packet_get(packet));
    return indices;
}

static void put_terms(packet_t *packet, const system_t *system, const term_list_t *terms) {
    packet_put(packet, terms->count);
    for (size_t i = 0; i < terms->count; i++)
        packet_put_term(packet, system, terms->items[i]);
}

static term_list_t get_terms(packet_t *packet, const system_t *system) {
    term_list_t terms = {0};
    for (size_t left = packet_get(packet); left > 0; left--)
        vec_push(&terms, packet_get_term(packet, system));
    return terms;
}

static void put_graph(packet_t *packet, const graph_t *graph) {
    packet_put(packet, graph->explored);
    packet_put(packet, graph->states.count);
    for (size_t i = 0; i < graph->states.count; i++) {
        const graph_state_t *state = &graph->states.items[i];
        packet_put_set(packet, state->holds);
        packet_put_set(packet, state->fails);
        packet_put_set(packet, state->breaks);
        packet_put(packet, state->parent);
        packet_put(packet, state->depth);
        put_indices(packet, &state->successors);
    }
}

static graph_t get_graph(packet_t *packet) {
    graph_t graph = {.explored = packet_get(packet)};
    for (size_t left = packet_get(packet); left > 0; left--) {
        graph_state_t state = {.holds = packet_get_set(packet)};
        state.fails = packet_get_set(packet);
        state.breaks = packet_get_set(packet);
        state.parent = (uint32_t)packet_get(packet);
        state.depth = (uint32_t)packet_get(packet);
        state.successors = get_indices(packet);
        vec_push(&graph.states, state);
    }
    return graph;
}

static void put_abstraction(packet_t *packet, const system_t *system,
                            const abstraction_t *abstraction) {
    packet_put(packet, abstraction->status);
    packet_put(packet, abstraction->invariants.count);
    packet_put(packet, abstraction->assisted);
    packet_put(packet, abstraction->first_predicates);
    packet_put(packet, abstraction->predicates.count);
    for (size_t i = 0; i < abstraction->predicates.count; i++) {
        packet_put_term(packet, system, abstraction->predicates.items[i].term);
        packet_put(packet, abstraction->predicates.items[i].split);
    }
    packet_put(packet, abstraction->refutations.count);
    for (size_t i = 0; i < abstraction->refutations.count; i++) {
        const refutation_t *refutation = &abstraction->refutations.items[i];
        packet_put(packet, refutation->goal);
        packet_put(packet, refutation->dead_end);
        packet_put(packet, refutation->refined);
        put_indices(packet, &refutation->path);
        put_terms(packet, system, &refutation->proposed);
    }
    put_graph(packet, &abstraction->explorer->graph);
}

static void put_quotient(packet_t *packet, const abstraction_t *abstraction) {
    index_list_t classes = {0};
    graph_t quotient =
        graph_minimise(&abstraction->explorer->graph, &abstraction->predicates, &classes);
    put_graph(packet, &quotient);
    put_indices(packet, &classes);
    graph_free(&quotient);
    vec_free(&classes);
}

static void get_abstraction(packet_t *packet, survey_t *survey) {
    const system_t *system = survey->inquiry.system;
    survey->status = (abstraction_status_t)packet_get(packet);
    survey->invariants = packet_get(packet);
    survey->assisted = packet_get(packet);
    size_t kept = packet_get(packet);
    if (kept < survey->predicates.count)
        survey->predicates.count = kept;
    for (size_t i = 0, count = packet_get(packet); i < count; i++) {
        predicate_t predicate = {.term = packet_get_term(packet, system), .origin = "refinement"};
        if (i == survey->predicates.count)
            vec_push(&survey->predicates, predicate);
        survey->predicates.items[i].split = packet_get(packet);
    }
    for (size_t left = packet_get(packet); left > 0; left--) {
        refutation_t refutation = {.goal = (uint32_t)packet_get(packet)};
        refutation.dead_end = (uint32_t)packet_get(packet);
        refutation.refined = packet_get(packet);
        refutation.path = get_indices(packet);
        refutation.proposed = get_terms(packet, system);
        vec_push(&survey->refutations, refutation);
    }
    survey->graph = get_graph(packet);
}

// ---- In the job

static void send_graph(job_t *job, survey_t *survey) {
    inquiry_t *inquiry = &survey->inquiry;
    for (size_t i = 0; i < inquiry->goals.count; i++)
        inquiry_set_result(inquiry, inquiry->goals.items[i], &survey->results[i]);
    packet_t event = inquiry_event(inquiry);
    packet_put(&event, NEWS_GRAPH);
    put_abstraction(&event, inquiry->system, survey->abstraction);
    if (survey->abstraction->status == ABSTRACTION_COMPLETE)
        put_quotient(&event, survey->abstraction);
    job_send(job, &event);
}

static void send_conditions(job_t *job, const survey_t *survey, uint32_t state,
                            const stop_t *stop) {
    term_list_t conditions = {0};
    if (explorer_conditions(survey->abstraction->explorer, state, stop, &conditions)) {
        packet_t event = inquiry_event(&survey->inquiry);
        packet_put(&event, NEWS_CONDITIONS);
        packet_put(&event, state);
        put_terms(&event, survey->inquiry.system, &conditions);
        job_send(job, &event);
    }
    vec_free(&conditions);
}

static void advance_to_end(survey_t *survey) {
    abstraction_t *abstraction = survey->abstraction;
    bool may_consult = survey->inquiry.generates;
    while (abstraction->status == ABSTRACTION_WORKING && !stop_due(survey->prover.stop)) {
        if (may_consult && abstraction_is_circling(abstraction)) {
            prover_t staged = survey->prover;
            stop_t consulting = inquiry_stage(&staged, CONSULT_SHARE, CONSULT_SECONDS);
            staged.stop = &consulting;
            abstraction_consult(abstraction, &staged);
            may_consult = false;
        }
        abstraction_advance(abstraction, survey->prover.stop);
    }
}

static void build_graph(job_t *job, void *context) {
    survey_t *survey = context;
    inquiry_t *inquiry = &survey->inquiry;
    // In a session, a job that stays has no deadline of its own.
    stop_t stop = {.deadline = job_stop(job)->deadline, .parent = job_stop(job)};
    if (stop.deadline == 0 && option_given(inquiry->analysis->options, "timeout"))
        stop.deadline = clock_seconds() + option_number(inquiry->analysis->options, "timeout", 0);
    survey->prover = inquiry_prover(inquiry, job);
    survey->prover.stop = &stop;
    term_list_t tests = {0};
    for (size_t i = 0; i < survey->predicates.count; i++)
        vec_push(&tests, survey->predicates.items[i].term);
    inquiry_gather_lemmas(inquiry, &survey->prover, &tests);
    vec_free(&tests);

    survey->goals = inquiry_terms(inquiry, &inquiry->goals);
    survey->results = xcalloc(survey->goals.count, sizeof *survey->results);
    task_t *task = task_new(&survey->prover, NULL, survey->goals.items, survey->goals.count, NULL,
                            survey->results);
    predicate_list_t predicates;
    vec_copy(&predicates, &survey->predicates);
    survey->abstraction = abstraction_new(task, survey->prover.smt, predicates, survey->setup);
    advance_to_end(survey);
    send_graph(job, survey);

    const graph_t *graph = &survey->abstraction->explorer->graph;
    bool cheap = graph_edge_count(graph) * task->slice.terms.count <= CHEAP_LABELLING;
    bool labelled = graph_is_small(graph) || survey->labelling >= (cheap ? LABEL_CHEAP : LABEL_ALL);
    for (uint32_t i = 0; labelled && i < graph->explored; i++)
        send_conditions(job, survey, i, &stop);
    survey->prover.stop = task->stop.parent = survey->abstraction->explorer->question.stop = NULL;
}

static void serve_conditions(job_t *job, void *context, packet_t *request) {
    send_conditions(job, context, (uint32_t)packet_get(request), job_stop(job));
}

static void release_graph(void *context) {
    survey_t *survey = context;
    task_t *task = survey->abstraction->task;
    abstraction_free(survey->abstraction);
    task_free(task);
    for (size_t i = 0; i < survey->goals.count; i++)
        result_free(&survey->results[i]);
    free(survey->results);
    vec_free(&survey->goals);
    store_free(survey->prover.store);
}

// ---- In the parent

static void receive_graph(survey_t *survey, packet_t *event) {
    get_abstraction(event, survey);
    survey->asked = bitset_new(survey->graph.states.count);
    if (survey->status != ABSTRACTION_COMPLETE)
        return;
    survey->quotient = get_graph(event);
    survey->classes = get_indices(event);
    graph_common_literals(survey->inquiry.system, &survey->predicates, &survey->graph,
                          &survey->common);
    survey->reachable =
        graph_reachable_term(survey->inquiry.system->terms, &survey->predicates, &survey->graph);
}

static void receive_conditions(survey_t *survey, packet_t *event) {
    uint32_t state = (uint32_t)packet_get(event);
    term_list_t conditions = get_terms(event, survey->inquiry.system);
    for (size_t i = 0; i < conditions.count; i++)
        map_put(&survey->conditions,
                survey_edge_key(state, survey->graph.states.items[state].successors.items[i]),
                (uintptr_t)conditions.items[i]);
    bitset_add(survey->asked, state);
    vec_free(&conditions);
}

static void receive_news(void *context, packet_t *event) {
    survey_t *survey = context;
    inquiry_receive(&survey->inquiry, event);
    if (packet_get(event) == NEWS_GRAPH)
        receive_graph(survey, event);
    else
        receive_conditions(survey, event);
}

const job_class_t survey_job = {.title = "abstracting",
                                .run = build_graph,
                                .serve = serve_conditions,
                                .release = release_graph,
                                .receive = receive_news,
                                .ended = inquiry_ended};
