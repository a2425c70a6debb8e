#include "tui/features/proof/study.h"

#include "core/explain/reprove.h"
#include "core/explain/unproved.h"
#include "core/system/slice.h"
#include "tui/features/cores/choice.h"
#include "tui/features/trace/open.h"

// A bounded core changes little past the first steps, and costs more with each.
enum { USUAL_STEPS = 10, FIRST_TRY_SECONDS = 3 };

typedef enum { EVENT_PROOF, EVENT_SUPPORT, EVENT_INDUCTION, EVENT_BOUNDED } event_t;

study_t *study_of(session_t *session) {
    study_t *study = session_state(session, &proof_feature);
    study->session = session;
    return study;
}

static term_t goal_term(const session_t *session) {
    return session->system->goals.items[session->goal].term;
}

static packet_t event_of(event_t kind, uint64_t number) {
    packet_t event = {0};
    packet_put(&event, kind);
    packet_put(&event, number);
    return event;
}

static void send_proof(job_t *job, const system_t *system, const result_t *result, bool least) {
    packet_t event = event_of(EVENT_PROOF, least);
    packet_put_result(&event, system, result);
    job_send(job, &event);
}

static void send_supports(job_t *job, const support_list_t *supports) {
    packet_t event = event_of(EVENT_SUPPORT, supports->count);
    for (size_t i = 0; i < supports->count; i++) {
        packet_put_set(&event, supports->items[i].elements);
        packet_put_set(&event, supports->items[i].claims);
    }
    job_send(job, &event);
}

static void study_valid(job_t *job, const study_t *study, const prover_t *whole) {
    const session_t *session = study->session;
    const bitset_t *core = study->question.core ? study->question.core : session->subject->elements;
    bitset_t *cut = bitset_minus(session->subject->elements, core);
    system_t *system = system_clone(session->system);
    system_cut(system, cut);
    prover_t prover = prover_for_copy(whole, system);
    term_t goal = goal_term(session);
    result_t result = reprove(&prover, goal, &session_outcome(session)->result);
    if (result.verdict == VERDICT_VALID) {
        send_proof(job, system, &result, false);
        bool least = proof_make_least(&prover, goal, &result.proof);
        send_proof(job, system, &result, least);
        support_list_t supports = proof_supports(&prover, goal, &result.proof, core);
        send_supports(job, &supports);
        support_list_free(&supports);
    }
    result_free(&result);
    store_free(prover.store);
    system_free(system);
    free(cut);
}

static answer_t send_induction(job_t *job, const session_t *session, const prover_t *prover) {
    lemma_list_t known = {0};
    store_facts(prover->store, 0, &known);
    for (size_t i = 0; i < session->system->goals.count; i++)
        if (session->subject->outcomes.items[i].result.verdict == VERDICT_VALID)
            vec_push(&known, (lemma_t){session->system->goals.items[i].term, "property"});
    trace_t *trace;
    answer_t answer = induction_counterexample(prover, goal_term(session), &known, &trace);
    if (answer != ANSWER_UNKNOWN) {
        packet_t event = event_of(EVENT_INDUCTION, answer);
        packet_put_trace(&event, trace);
        job_send(job, &event);
    }
    trace_free(trace);
    vec_free(&known);
    return answer;
}

// The counterexample to induction is mostly quick. Where it is not, the bounded core goes first.
static void study_unknown(job_t *job, const study_t *study, const prover_t *prover) {
    const session_t *session = study->session;
    stop_t soon = STOP_AFTER(FIRST_TRY_SECONDS, prover->stop);
    prover_t hasty = *prover;
    hasty.stop = &soon;
    bool postponed = send_induction(job, session, &hasty) == ANSWER_UNKNOWN;

    bitset_t *core = bitset_clone(session->subject->elements);
    packet_t event = event_of(
        EVENT_BOUNDED, bounded_core(prover, goal_term(session), study->question.steps, core));
    packet_put_set(&event, core);
    job_send(job, &event);
    free(core);
    if (postponed)
        send_induction(job, session, prover);
}

static void work(job_t *job, void *context) {
    const study_t *study = context;
    prover_t prover = subject_prover(study->session->subject, study->session->options, job);
    (study->question.verdict == VERDICT_VALID ? study_valid : study_unknown)(job, study, &prover);
    store_free(prover.store);
}

static void receive_proof(study_t *study, packet_t *event) {
    const system_t *system = study->session->system;
    result_free(&study->result);
    word_list_free(&study->lemma_texts);
    study->result = packet_get_result(event, system);
    const lemma_list_t *lemmas = &study->result.proof.lemmas;
    for (size_t i = 0; i < lemmas->count; i++)
        vec_push(&study->lemma_texts, lustre_term_text(system, lemmas->items[i].term));
}

static void receive_induction(study_t *study, packet_t *event) {
    const system_t *system = study->session->system;
    study->induction = packet_get_trace(event);
    slice_t slice = slice_of(system, NULL, &(term_t){goal_term(study->session)}, 1);
    for (size_t i = 0; i < slice.state.count; i++)
        if (system->variables.items[slice.state.items[i]].role != ROLE_INTERNAL)
            vec_push(&study->state, slice.state.items[i]);
    slice_free(&slice);
    if (study->opening && study->induction)
        study_open_induction(study->session);
}

static void ended(void *context, job_end_t end, const char *reason) {
    study_t *study = context;
    if (end == JOB_DIED)
        session_fail(study->session, "%s", reason);
    else if (study->opening)
        session_fail(study->session, "no counterexample to induction was found");
    study->opening = false;
}

static void receive(void *context, packet_t *event) {
    study_t *study = context;
    event_t kind = (event_t)packet_get(event);
    uint64_t number = packet_get(event);
    switch (kind) {
    case EVENT_PROOF:
        study->least = number;
        receive_proof(study, event);
        break;
    case EVENT_SUPPORT:
        while (number--) {
            bitset_t *elements = packet_get_set(event);
            vec_push(&study->supports, (support_t){elements, packet_get_set(event)});
        }
        break;
    case EVENT_INDUCTION:
        study->induction_answer = (answer_t)number;
        receive_induction(study, event);
        break;
    case EVENT_BOUNDED:
        study->bounded_answer = (answer_t)number;
        study->bounded = packet_get_set(event);
        break;
    }
}

static void drop_answers(study_t *study) {
    job_cancel(study->job);
    free(study->question.core);
    result_free(&study->result);
    word_list_free(&study->lemma_texts);
    support_list_free(&study->supports);
    free(study->bounded);
    trace_free(study->induction);
    vec_free(&study->state);
    page_free(&study->rows);
    vec_free(&study->claims);
    *study = (study_t){.session = study->session, .steps_wanted = study->steps_wanted};
}

void study_forget(session_t *session) {
    study_t *study = study_of(session);
    drop_answers(study);
    study->steps_wanted = 0;
}

// It follows the search for a counterexample, but lets the work at hand finish first.
static unsigned bounded_steps(const study_t *study, unsigned cleared) {
    if (study->steps_wanted)
        return study->steps_wanted;
    if (study->job && study->question.steps)
        return study->question.steps;
    return cleared < 1 ? 1 : cleared < USUAL_STEPS ? cleared : USUAL_STEPS;
}

// Its core is borrowed.
static question_t current_question(const study_t *study, const outcome_t *outcome) {
    question_t question = {.verdict = outcome->result.verdict};
    if (question.verdict == VERDICT_VALID) {
        bitset_t *chosen = choice_state(study->session)->core;
        question.core = chosen ? chosen : outcome->explanation.quick;
    } else if (question.verdict == VERDICT_UNKNOWN) {
        question.steps = bounded_steps(study, outcome->result.cleared);
        const subject_t *subject = study->session->subject;
        for (size_t i = 0; i < subject->outcomes.count; i++)
            question.proved += subject->outcomes.items[i].result.verdict == VERDICT_VALID;
    }
    return question;
}

static bool same_question(const question_t *a, const question_t *b) {
    return a->verdict == b->verdict && a->steps == b->steps && a->proved == b->proved &&
           (a->core && b->core ? bitset_equal(a->core, b->core) : a->core == b->core);
}

void study_update(session_t *session) {
    static const job_class_t kind = {
        .title = "studying the proof", .run = work, .receive = receive, .ended = ended};
    study_t *study = study_of(session);
    const outcome_t *outcome = session_outcome(session);
    if (!outcome)
        return;
    question_t question = current_question(study, outcome);
    if (study->asked && same_question(&question, &study->question))
        return;
    bool opening = study->opening && question.verdict == VERDICT_UNKNOWN;
    drop_answers(study);
    question.core = question.core ? bitset_clone(question.core) : NULL;
    study->question = question;
    study->asked = true;
    study->opening = opening;
    if (question.verdict != VERDICT_FALSIFIED)
        session_start_job(session, &study->job, &kind, study);
    session_refresh(session);
}

void study_open_induction(session_t *session) {
    study_t *study = study_of(session);
    study->opening = !study->induction;
    if (!study->induction)
        return;
    system_t *system = system_from_anywhere(session->system);
    trace_open(session,
               (trace_opening_t){.title = "Counterexample to induction (may be unreachable)",
                                 .system = system,
                                 .trace = study->induction,
                                 .step = 1,
                                 .broken = system->goals.items[session->goal].term});
    system_free(system);
}
