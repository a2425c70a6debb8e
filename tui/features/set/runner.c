#include "tui/features/set/runner.h"

#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const double GROWTH = 4, LEAST_SPELL = 0.05;
// Seconds, beyond twice its spell, after which a job that has not heeded its stop is killed.
enum { OVERSTAY = 3, MOST_STORE_BYTES = 32 << 20 };

// ---- In the job

static void serve(job_t *job, void *context, packet_t *request) {
    runner_t *runner = context;
    const member_t *member = &runner->set->members.items[packet_get(request)];
    double seconds = packet_get_real(request);
    runner->examiner.to_come = packet_get(request);
    signal(SIGALRM, SIG_DFL);
    alarm(seconds > 0 ? (unsigned)fmin(2 * seconds, INT32_MAX) + OVERSTAY : 0);
    examination_t found = examine(&runner->examiner, member, seconds, job_stop(job));
    alarm(0);

    packet_t event = {0};
    packet_put_json(&event, found.report);
    packet_put(&event, found.unfinished);
    packet_put(&event, job_stop(job)->requested);
    packet_put_text(&event, found.store);
    for (size_t i = 0; i < found.messages.count; i++) {
        packet_put_text(&event, found.messages.items[i]);
        free(found.messages.items[i]);
    }
    packet_put_text(&event, NULL);
    job_send(job, &event);
    vec_free(&found.messages);
    json_decref(found.report);
    free(found.store);
}

static void release(void *context) {
    examiner_free(&((runner_t *)context)->examiner);
}

// ---- In the parent

// Takes the report, and keeps in it the best of the member's earlier spells.
static void update(runner_t *runner, member_t *member, json_t *report) {
    if (member->report) {
        report_keep_best(report, member->report);
        double seconds = json_number_value(json_object_get(report, "seconds"));
        json_object_set_new(report, "seconds", json_real(seconds + member->seconds));
        json_decref(member->report);
    }
    member_sign(runner->set, member, report);
    member_take_report(runner->set, member, report);
    member->report = report;
}

static void conclude(runner_t *runner, member_t *member) {
    runner->done++;
    runner->news(runner->context, member, member->report);
    json_decref(member->report);
    member->report = NULL;
}

static void postpone(runner_t *runner, member_t *member) {
    member->state = MEMBER_WAITING;
    vec_push(&runner->next_round, (uint32_t)(member - runner->set->members.items));
    runner->news(runner->context, member, NULL);
}

static json_t *empty_report(const member_t *member, const char *reason) {
    return json_pack("{sos[]sfso}", "file", json_of_text(member->path), "properties", "seconds",
                     0.0, "stopped", json_of_text(reason));
}

static void give_up(runner_t *runner, const char *reason) {
    runner->member = NULL;
    for (size_t i = 0; i < runner->set->members.count; i++) {
        member_t *member = &runner->set->members.items[i];
        if (member->state == MEMBER_DONE || member->state == MEMBER_BROKEN)
            continue;
        // Cells without a report are those of a run before this one, and they stay.
        if (member->report || !member->cells.count)
            update(runner, member, empty_report(member, reason));
        member->state = MEMBER_DONE;
        conclude(runner, member);
    }
}

// In seconds, or 0 for no limit. Under a deadline a member may take more than an equal share, since
// what it teaches often makes the rest cheap.
static double next_spell(const runner_t *runner) {
    size_t later = runner->round.count - runner->turn;
    if (!later && !runner->next_round.count)
        return 0;
    if (runner->deadline == 0)
        return runner->patience;
    double left = runner->deadline - clock_seconds();
    double spare = (left - runner->guaranteed * (double)later) / 2;
    return fmin(runner->patience, fmax(fmax(left / (double)(later + 1), spare), LEAST_SPELL));
}

static void begin_round(runner_t *runner) {
    vec_free(&runner->round);
    runner->round = runner->next_round;
    runner->next_round = (index_list_t){0};
    runner->turn = 0;
    runner->guaranteed =
        (runner->deadline - clock_seconds()) / (double)(2 * runner->round.count + 1);
}

static void receive(void *context, packet_t *event);
static void ended(void *context, job_end_t end, const char *reason);

static void hand_out(runner_t *runner) {
    static const job_class_t kind = {"checking the set", .serve = serve, .release = release,
                                     .receive = receive, .ended = ended};
    if (runner->turn == runner->round.count) {
        begin_round(runner);
        runner->patience *= GROWTH;
    }
    if (!runner->round.count || (runner->deadline > 0 && clock_seconds() >= runner->deadline)) {
        give_up(runner, "out of time");
        return;
    }
    uint32_t index = runner->round.items[runner->turn++];
    double seconds = next_spell(runner);
    runner->spell_end = seconds > 0 ? clock_seconds() + 2 * seconds : INFINITY;
    runner->member = &runner->set->members.items[index];
    runner->member->state = MEMBER_WORKING;
    if (!runner->job)
        job_start(&runner->job, &kind, runner, runner->deadline);
    packet_t request = {0};
    packet_put(&request, index);
    packet_put_real(&request, seconds);
    packet_put(&request, runner->round.count - runner->turn);
    job_request(runner->job, &request);
}

static void take_texts(runner_t *runner, member_t *member, packet_t *event) {
    const char *store = packet_get_text(event);
    if (store && (runner->store_bytes += strlen(store)) <= MOST_STORE_BYTES) {
        free(member->store);
        member->store = xstrdup(store);
    }
    for (const char *text; runner->message && (text = packet_get_text(event));) {
        uint64_t key = hash_bytes(text, strlen(text)) >> 1;
        if (!map_get(&runner->messages, key))
            runner->message(runner->context, text);
        map_put(&runner->messages, key, true);
    }
}

static void receive(void *context, packet_t *event) {
    runner_t *runner = context;
    member_t *member = runner->member;
    update(runner, member, packet_get_json(event));
    bool unfinished = packet_get(event), interrupted = packet_get(event);
    take_texts(runner, member, event);
    if (unfinished)
        postpone(runner, member);
    // The examiner goes on while this one is reported.
    if (!interrupted)
        hand_out(runner);
    if (!unfinished)
        conclude(runner, member);
    if (interrupted)
        give_up(runner, "interrupted");
}

static void ended(void *context, job_end_t end, const char *reason) {
    runner_t *runner = context;
    member_t *member = runner->member;
    if (!member)
        return;
    if (end != JOB_DIED) {
        give_up(runner, reason ? reason : "interrupted");
        return;
    }
    update(runner, member, empty_report(member, reason));
    if (clock_seconds() > runner->spell_end + OVERSTAY - 1)
        postpone(runner, member);
    else
        conclude(runner, member);
    hand_out(runner);
}

void runner_start(runner_t *runner, double deadline) {
    runner->deadline = deadline;
    for (size_t i = 0; i < runner->set->members.count; i++) {
        member_t *member = &runner->set->members.items[i];
        member->state = MEMBER_WAITING;
        json_decref(member->report);
        member->report = NULL;
    }
    vec_copy(&runner->next_round, &runner->set->order);
    begin_round(runner);
    hand_out(runner);
}

void runner_free(runner_t *runner) {
    job_cancel(runner->job);
    vec_free(&runner->round);
    vec_free(&runner->next_round);
    map_free(&runner->messages);
}
