#include "tui/features/checker/rounds.h"

void rounds_turn_to(rounds_t *rounds, uint32_t goal) {
    json_decref(rounds->rounds);
    rounds->rounds = json_array();
    rounds->goal = goal;
    rounds->status = CHECKER_WORKING;
}

void rounds_free(rounds_t *rounds) {
    inquiry_end(&rounds->inquiry);
    json_decref(rounds->rounds);
    *rounds = (rounds_t){0};
}

void rounds_ask(rounds_t *rounds, size_t more) {
    rounds->allowed = json_array_size(rounds->rounds) + more;
    if (!rounds->inquiry.job)
        return;
    packet_t request = {0};
    packet_put(&request, rounds->goal);
    packet_put(&request, rounds->allowed);
    job_request(rounds->inquiry.job, &request);
}

// ---- In the job

static void gather_lemmas(job_t *job, void *context) {
    rounds_t *rounds = context;
    rounds->prover = inquiry_prover(&rounds->inquiry, job);
    inquiry_gather_lemmas(&rounds->inquiry, &rounds->prover, NULL);
}

static void end_checker(rounds_t *rounds) {
    if (!rounds->checker)
        return;
    task_t *task = rounds->checker->task;
    checker_free(rounds->checker);
    task_free(task);
    result_free(&rounds->result);
}

// The store stays, so the goals proved so far are lemmas for this one.
static void start_checker(rounds_t *rounds, uint32_t goal) {
    end_checker(rounds);
    rounds->goal = goal;
    rounds->claim = rounds->inquiry.system->goals.items[goal].term;
    task_t *task = task_new(&rounds->prover, NULL, &rounds->claim, 1, NULL, &rounds->result);
    rounds->checker = checker_new(task, rounds->prover.smt, 0);
}

static void release_checker(void *context) {
    rounds_t *rounds = context;
    end_checker(rounds);
    store_free(rounds->prover.store);
}

static json_t *json_of_condition(const inquiry_t *inquiry, const condition_t *condition) {
    const system_t *system = inquiry->system;
    json_t *json = json_pack(
        "{soso}", "case",
        condition->branches ? json_of_term(system, condition->branches) : json_null(), "holds",
        condition->broken == ANSWER_UNKNOWN ? json_null()
                                            : json_boolean(condition->broken == ANSWER_UNSAT));
    if (condition->broken == ANSWER_SAT) {
        json_object_set_new(json, "state", json_of_terms(system, &condition->state));
        json_object_set_new(json, "inputs", json_of_terms(system, &condition->inputs));
    } else if (condition->broken == ANSWER_UNSAT) {
        json_t *lemmas = json_array();
        for (size_t i = 0; i < condition->lemmas.count; i++)
            json_array_append_new(lemmas, json_of_lemma(inquiry, condition->lemmas.items[i]));
        json_object_set_new(json, "conjuncts", json_of_indices(&condition->conjuncts));
        json_object_set_new(json, "lemmas", lemmas);
    }
    return json;
}

static json_t *json_of_round(const rounds_t *rounds, const condition_list_t *conditions) {
    const checker_t *checker = rounds->checker;
    json_t *conjuncts = json_array();
    for (size_t i = checker->newest; i < checker->conjuncts.count; i++) {
        json_t *conjunct = json_pack(
            "{sIsos[]}", "id", (json_int_t)i, "text",
            json_of_term(rounds->inquiry.system, checker->conjuncts.items[i]), "conditions");
        if (i == checker->failing)
            json_object_set_new(conjunct, "fails_initially", json_true());
        json_array_append_new(conjuncts, conjunct);
    }
    for (size_t i = 0; i < conditions->count; i++) {
        json_t *conjunct =
            json_array_get(conjuncts, conditions->items[i].conjunct - checker->newest);
        json_array_append_new(json_object_get(conjunct, "conditions"),
                              json_of_condition(&rounds->inquiry, &conditions->items[i]));
    }
    return json_pack("{siso}", "round", checker->round, "conjuncts", conjuncts);
}

// A round that is stopped is not sent, and is done again on request.
static void do_round(job_t *job, rounds_t *rounds) {
    checker_t *checker = rounds->checker;
    const stop_t *stop = job_stop(job);
    unsigned number = checker->round;
    condition_list_t conditions = {0};
    bool started = checker_start_round(checker, stop);
    if (started)
        conditions = checker_conditions(checker, stop);
    json_t *round = json_of_round(rounds, &conditions);
    if (started)
        checker_strengthen(checker, stop);
    if (checker->round > number || checker->status != CHECKER_WORKING) {
        inquiry_set_result(&rounds->inquiry, rounds->goal, &rounds->result);
        packet_t event = inquiry_event(&rounds->inquiry);
        packet_put(&event, checker->status);
        packet_put_json(&event, round);
        job_send(job, &event);
    }
    json_decref(round);
    conditions_free(&conditions);
}

static void do_rounds(job_t *job, void *context, packet_t *request) {
    rounds_t *rounds = context;
    uint32_t goal = (uint32_t)packet_get(request);
    uint64_t allowed = packet_get(request);
    if (!rounds->checker || goal != rounds->goal)
        start_checker(rounds, goal);
    while (rounds->checker->status == CHECKER_WORKING && rounds->checker->round < allowed &&
           !stop_due(job_stop(job)))
        do_round(job, rounds);
}

// ---- In the parent

static void receive_round(void *context, packet_t *event) {
    rounds_t *rounds = context;
    inquiry_receive(&rounds->inquiry, event);
    rounds->status = (checker_status_t)packet_get(event);
    json_array_append_new(rounds->rounds, packet_get_json(event));
}

const job_class_t rounds_job = {.title = "strengthening",
                                .run = gather_lemmas,
                                .serve = do_rounds,
                                .release = release_checker,
                                .receive = receive_round,
                                .ended = inquiry_ended};

const char *rounds_outcome(const rounds_t *rounds) {
    static const char *const words[] = {[CHECKER_WORKING] = "not converged",
                                        [CHECKER_INDUCTIVE] = "inductive",
                                        [CHECKER_FAILS] = "fails",
                                        [CHECKER_TOO_LARGE] = "not converged",
                                        [CHECKER_GAVE_UP] = "gave up"};
    return words[rounds->status];
}
