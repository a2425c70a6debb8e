#include "tui/features/invariants/inquiry.h"

#include <math.h>

#include "core/abstract/facts.h"
#include "tui/features/trace/open.h"

// For each of the two stages of gathering lemmas.
static const double LEMMA_SHARE = 0.25, LEMMA_SECONDS = 5;

bool goal_is_obligation(const goal_t *goal) {
    return word_place("range index division", goal->kind) != NONE;
}

static void choose_goals(inquiry_t *inquiry, bool obligations) {
    for (uint32_t i = 0; i < inquiry->subject.outcomes.count; i++)
        if (inquiry->subject.outcomes.items[i].wanted &&
            goal_is_obligation(&inquiry->system->goals.items[i]) == obligations)
            vec_push(&inquiry->goals, i);
}

void inquiry_begin(inquiry_t *inquiry, const analysis_t *analysis, const subject_t *subject,
                   uint32_t goal) {
    *inquiry = (inquiry_t){analysis, system_clone(subject->system), .subject = *subject};
    inquiry->subject.system = inquiry->system;
    inquiry->generates = !option_given(analysis->options, "no-invariants");
    vec_copy(&inquiry->subject.outcomes, &subject->outcomes);
    for (size_t i = 0; i < subject->outcomes.count; i++)
        inquiry->subject.outcomes.items[i] =
            (outcome_t){.wanted = subject->outcomes.items[i].wanted};
    if (goal != NONE)
        vec_push(&inquiry->goals, goal);
    for (int obligations = 0; obligations < 2 && !inquiry->goals.count; obligations++)
        choose_goals(inquiry, obligations);
}

void inquiry_end(inquiry_t *inquiry) {
    job_cancel(inquiry->job);
    for (size_t i = 0; i < inquiry->subject.outcomes.count; i++) {
        result_free(&inquiry->subject.outcomes.items[i].result);
        json_decref(inquiry->subject.outcomes.items[i].notes);
    }
    vec_free(&inquiry->subject.outcomes);
    vec_free(&inquiry->goals);
    system_free(inquiry->system);
    free(inquiry->trouble);
    *inquiry = (inquiry_t){0};
}

bool inquiry_is_about(const inquiry_t *inquiry, uint32_t goal) {
    for (size_t i = 0; i < inquiry->goals.count; i++)
        if (inquiry->goals.items[i] == goal)
            return true;
    return false;
}

term_list_t inquiry_terms(const inquiry_t *inquiry, const index_list_t *goals) {
    term_list_t terms = {0};
    for (size_t i = 0; i < goals->count; i++)
        vec_push(&terms, inquiry->system->goals.items[goals->items[i]].term);
    return terms;
}

// ---- In the job

prover_t inquiry_prover(const inquiry_t *inquiry, job_t *job) {
    return (prover_t){inquiry->system, job_smt(job), store_new(), job_stop(job),
                      .jobs = (unsigned)option_number(inquiry->analysis->options, "jobs", 0)};
}

stop_t inquiry_stage(const prover_t *prover, double share, double seconds) {
    double deadline = prover->stop->deadline;
    return STOP_AFTER(deadline > 0 ? share * (deadline - clock_seconds()) : seconds, prover->stop);
}

void inquiry_set_result(inquiry_t *inquiry, uint32_t goal, const result_t *result) {
    result_t *kept = &inquiry->subject.outcomes.items[goal].result;
    result_free(kept);
    *kept = *result;
    kept->proof = (proof_t){.k = result->proof.k};
    kept->trace = result->trace ? trace_clone(result->trace) : NULL;
}

void inquiry_prove(inquiry_t *inquiry, const prover_t *prover, const index_list_t *goals) {
    term_list_t terms = inquiry_terms(inquiry, goals);
    result_t *results = xcalloc(goals->count, sizeof *results);
    if (goals->count)
        prove(prover, terms.items, terms.count, NULL, results);
    for (size_t i = 0; i < goals->count; i++) {
        inquiry_set_result(inquiry, goals->items[i], &results[i]);
        result_free(&results[i]);
    }
    free(results);
    vec_free(&terms);
}

// Lemmas only help, so a generous timeout must not make the user wait longer for them.
static stop_t lemma_stage(const prover_t *prover) {
    stop_t stage = inquiry_stage(prover, LEMMA_SHARE, LEMMA_SECONDS);
    stage.deadline = fmin(stage.deadline, clock_seconds() + LEMMA_SECONDS);
    return stage;
}

void inquiry_gather_lemmas(inquiry_t *inquiry, const prover_t *prover, const term_list_t *also) {
    index_list_t obligations = {0};
    for (uint32_t i = 0; i < inquiry->system->goals.count; i++)
        if (goal_is_obligation(&inquiry->system->goals.items[i]) && !inquiry_is_about(inquiry, i))
            vec_push(&obligations, i);
    prover_t staged = *prover;
    stop_t proving = lemma_stage(prover);
    staged.stop = &proving;
    inquiry_prove(inquiry, &staged, &obligations);
    vec_free(&obligations);

    stop_t generating = lemma_stage(prover);
    staged.stop = &generating;
    term_list_t about = inquiry_terms(inquiry, &inquiry->goals);
    term_list_append(&about, also);
    if (inquiry->generates)
        facts_generate(&staged, &about);
    vec_free(&about);
}

json_t *json_of_term(const system_t *system, term_t term) {
    char *text = lustre_term_text(system, term);
    json_t *json = json_of_text(text);
    free(text);
    return json;
}

json_t *json_of_terms(const system_t *system, const term_list_t *terms) {
    json_t *array = json_array();
    for (size_t i = 0; i < terms->count; i++)
        json_array_append_new(array, json_of_term(system, terms->items[i]));
    return array;
}

json_t *json_of_indices(const index_list_t *indices) {
    json_t *array = json_array();
    for (size_t i = 0; i < indices->count; i++)
        json_array_append_new(array, json_integer(indices->items[i]));
    return array;
}

json_t *json_of_lemma(const inquiry_t *inquiry, lemma_t lemma) {
    const system_t *system = inquiry->system;
    json_t *json =
        json_pack("{soss}", "text", json_of_term(system, lemma.term), "origin", lemma.origin);
    for (size_t i = 0; i < system->goals.count; i++) {
        const goal_t *goal = &system->goals.items[i];
        if (goal->term != lemma.term)
            continue;
        json_object_set_new(json, "origin", json_string(goal->kind));
        json_object_set_new(json, "name", json_of_text(goal->name));
        const source_t *source = &inquiry->analysis->model->sources.items[goal->span.file];
        if (goal->span.end > goal->span.start)
            json_object_set_new(json, "line", json_integer(source_line(source, goal->span.start)));
        break;
    }
    return json;
}

packet_t inquiry_event(const inquiry_t *inquiry) {
    packet_t event = {0};
    for (size_t i = 0; i < inquiry->subject.outcomes.count; i++)
        packet_put_result(&event, inquiry->system, &inquiry->subject.outcomes.items[i].result);
    return event;
}

// ---- In the parent

void inquiry_receive(inquiry_t *inquiry, packet_t *event) {
    for (size_t i = 0; i < inquiry->subject.outcomes.count; i++) {
        result_t *result = &inquiry->subject.outcomes.items[i].result;
        result_free(result);
        *result = packet_get_result(event, inquiry->system);
    }
}

void inquiry_ended(void *context, job_end_t end, const char *reason) {
    inquiry_t *inquiry = context;
    (void)end;
    free(inquiry->trouble);
    inquiry->trouble = reason ? xstrdup(reason) : NULL;
}

// Its own goals, and the obligations that were tried on the way.
static bool is_reported(const inquiry_t *inquiry, uint32_t goal) {
    return inquiry_is_about(inquiry, goal) ||
           (inquiry->subject.outcomes.items[goal].wanted &&
            goal_is_obligation(&inquiry->system->goals.items[goal]));
}

void inquiry_report(const inquiry_t *inquiry, page_t *page) {
    for (uint32_t i = 0; i < inquiry->subject.outcomes.count; i++)
        if (inquiry_is_about(inquiry, i) ||
            (is_reported(inquiry, i) &&
             inquiry->subject.outcomes.items[i].result.verdict != VERDICT_VALID))
            report_outcome(inquiry->analysis, &inquiry->subject, i, page);
}

json_t *inquiry_json(const inquiry_t *inquiry) {
    const analysis_t *analysis = inquiry->analysis;
    json_t *properties = json_array();
    for (uint32_t i = 0; i < inquiry->subject.outcomes.count; i++)
        if (is_reported(inquiry, i))
            json_array_append_new(properties, json_of_outcome(analysis, &inquiry->subject, i));
    json_t *json =
        json_pack("{sososo}", "file", json_of_text(analysis->model->sources.items[0].path), "node",
                  json_of_text(inquiry->system->name), "properties", properties);
    if (inquiry->trouble)
        json_object_set_new(json, "stopped", json_of_text(inquiry->trouble));
    return json;
}

status_t inquiry_status(const inquiry_t *inquiry) {
    status_t status = STATUS_OK;
    for (uint32_t i = 0; i < inquiry->subject.outcomes.count; i++)
        if (is_reported(inquiry, i))
            status = status_worst(
                status, verdict_status(&inquiry->system->goals.items[i],
                                       inquiry->subject.outcomes.items[i].result.verdict));
    return status;
}

void inquiry_open_trace(const inquiry_t *inquiry, session_t *session, uint32_t goal) {
    const goal_t *broken = &inquiry->system->goals.items[goal];
    trace_open(session,
               (trace_opening_t){.title = broken->name,
                                 .system = inquiry->system,
                                 .trace = inquiry->subject.outcomes.items[goal].result.trace,
                                 .step = SIZE_MAX,
                                 .broken = broken->term});
}

static bool is_asked_for(const options_t *options, const subject_t *subject) {
    for (size_t i = 0; i < subject->outcomes.count; i++)
        if (subject->outcomes.items[i].wanted)
            return true;
    return !option_given(options, "property");
}

status_t inquire_from_shell(const options_t *options, const char *single,
                            status_t (*inquire)(const analysis_t *, const subject_t *)) {
    model_t *model = shell_load(options, options->files.items[0]);
    if (!model)
        return STATUS_ERROR;
    analysis_t *analysis = analysis_new(model, options);
    size_t asked = 0;
    for (size_t i = 0; i < analysis->subjects.count; i++)
        asked += is_asked_for(options, &analysis->subjects.items[i]);
    status_t status = STATUS_OK;
    if (single && asked > 1)
        status = shell_fail("--%s needs one main node, and %s has %zu: choose with --main", single,
                            options->files.items[0], asked);
    for (size_t i = 0; status != STATUS_ERROR && i < analysis->subjects.count; i++)
        if (is_asked_for(options, &analysis->subjects.items[i]))
            status = status_worst(status, shell_interrupted()
                                              ? STATUS_UNKNOWN
                                              : inquire(analysis, &analysis->subjects.items[i]));
    analysis_free(analysis);
    model_free(model);
    return status;
}
