#include "tui/features/tests/campaign.h"

#include <string.h>

#include "core/explain/formula.h"
#include "tui/features/trace/run_packet.h"

static const double PROGRESS_SECONDS = 0.1;

const char *criterion_name(criterion_t criterion) {
    static const char *const names[] = {"branch", "decision", "mcdc", "omcdc",
                                        "ufc",    "must",     "goal"};
    return names[criterion];
}

bool criteria_parse(const char *text, unsigned *criteria) {
    for (size_t length; *(text += strspn(text, ", ")); text += length) {
        length = strcspn(text, ", ");
        unsigned named =
            length == 3 && strncasecmp(text, "all", 3) == 0 ? (1U << CRITERION_USER) - 1 : 0;
        for (criterion_t each = 0; each < CRITERION_USER; each++)
            if (strlen(criterion_name(each)) == length &&
                strncasecmp(text, criterion_name(each), length) == 0)
                named = 1U << each;
        if (!named)
            return false;
        *criteria |= named;
    }
    return true;
}

bool campaign_add_wish(campaign_t *campaign, const char *text, text_error_t *error) {
    system_t *scratch = system_clone(campaign->system);
    bool parsed = lustre_parse_condition(campaign->model, scratch, text, error) != NULL;
    system_free(scratch);
    if (parsed)
        vec_push(&campaign->wishes, xstrdup(text));
    return parsed;
}

bool campaign_read_options(campaign_t *campaign) {
    const char *text;
    for (size_t i = 0; (text = option_nth(campaign->options, "criterion", i)); i++)
        if (!criteria_parse(text, &campaign->criteria)) {
            shell_fail("--criterion takes " CRITERION_WORDS "|all, not '%s'", text);
            return false;
        }
    text_error_t error;
    for (size_t i = 0; (text = option_nth(campaign->options, "goal", i)); i++)
        if (!campaign_add_wish(campaign, text, &error)) {
            shell_fail("--goal '%s', column %u: %s", text, error.start + 1, error.message);
            return false;
        }
    if (!campaign->criteria && !campaign->wishes.count)
        campaign->criteria = DEFAULT_CRITERIA;
    return true;
}

tally_t campaign_tally(const campaign_t *campaign, criterion_t criterion) {
    tally_t tally = {0};
    for (size_t i = 0; i < campaign->goals.count; i++) {
        const test_goal_t *goal = &campaign->goals.items[i];
        if (criterion == CRITERION_COUNT || goal->criterion == criterion) {
            tally.total++;
            tally.by_status[goal->status]++;
        }
    }
    return tally;
}

// ---- In the job

static plan_t *make_plan(const campaign_t *campaign, const prover_t *prover) {
    const system_t *system = campaign->system;
    plan_t *plan = plan_new(system);
    text_error_t error;
    for (uint32_t i = 0; i < campaign->wishes.count; i++)
        plan_add_user(plan,
                      lustre_parse_condition(campaign->model, plan->system,
                                             campaign->wishes.items[i], &error),
                      i);
    plan_add_structure(plan, campaign->criteria);
    index_list_t properties = {0};
    for (uint32_t i = 0; i < system->goals.count; i++)
        if (goal_is_requirement(&system->goals.items[i]) &&
            options_want_goal(campaign->options, &system->goals.items[i]))
            vec_push(&properties, i);
    for (size_t i = 0; campaign->criteria >> CRITERION_UFC & 1 && i < properties.count; i++)
        plan_add_ufc(plan, properties.items[i]);
    if (campaign->criteria >> CRITERION_MUST & 1) {
        bitset_t *elements = options_elements(campaign->options, system);
        stop_t stop = stop_share(1.0 / 3, prover->stop);
        prover_t timed = *prover;
        timed.stop = &stop;
        plan_add_must(plan, &timed, &properties, elements, options_patience(campaign->options));
        free(elements);
    }
    vec_free(&properties);
    return plan;
}

typedef enum { EVENT_GOALS, EVENT_TEST, EVENT_FINISHED } event_t;

// Sends only the goals that have changed, and only as often as the eye can follow.
typedef struct {
    job_t *job;
    VEC(test_goal_t) sent; // what the parent has
    double next;           // on clock_seconds
} sender_t;

static bool same_outcome(const test_goal_t *a, const test_goal_t *b) {
    return a->status == b->status && a->test == b->test && a->step == b->step &&
           a->conflict.elements == b->conflict.elements &&
           a->conflict.minimal == b->conflict.minimal;
}

static void send_goals(sender_t *sender, const plan_t *plan, event_t event) {
    packet_t packet = {0};
    packet_put(&packet, event);
    packet_put(&packet, plan->incomplete);
    for (size_t i = 0; i < plan->goals.count; i++) {
        test_goal_t goal = plan->goals.items[i];
        if (i == sender->sent.count)
            vec_push(&sender->sent, goal);
        else if (same_outcome(&sender->sent.items[i], &goal))
            continue;
        sender->sent.items[i] = goal;
        goal.term = NULL;
        packet_put(&packet, i);
        packet_put_bytes(&packet, &goal, sizeof goal);
        packet_put_conflict(&packet, &goal.conflict);
    }
    packet_put(&packet, NONE);
    job_send(sender->job, &packet);
}

static void send_progress(void *context, const plan_t *plan) {
    sender_t *sender = context;
    if (clock_seconds() < sender->next)
        return;
    send_goals(sender, plan, EVENT_GOALS);
    sender->next = clock_seconds() + PROGRESS_SECONDS;
}

static void send_test(job_t *job, const run_t *test) {
    packet_t packet = {0};
    packet_put(&packet, EVENT_TEST);
    packet_put_run(&packet, test);
    job_send(job, &packet);
}

static void run_campaign(job_t *job, void *context) {
    const campaign_t *campaign = context;
    // The suite must still be reduced and sent when time is up.
    stop_t stop = stop_share(0.95, job_stop(job));
    prover_t prover = {campaign->system, job_smt(job), store_new(), &stop,
                       .jobs = (unsigned)option_number(campaign->options, "jobs", 0)};
    plan_t *plan = make_plan(campaign, &prover);
    sender_t sender = {.job = job};
    run_list_t made = {0};
    if (campaign->measures)
        plan->incomplete |=
            !plan_measure(plan, &prover, campaign->tests.items, campaign->tests.count);
    else
        made = suite_generate(plan, &prover, options_patience(campaign->options),
                              (suite_observer_t){send_progress, &sender});
    for (size_t i = 0; i < made.count; i++)
        send_test(job, made.items[i]);
    send_goals(&sender, plan, EVENT_FINISHED);
    vec_free(&sender.sent);
    run_list_free(&made);
    plan_free(plan);
    store_free(prover.store);
}

// ---- In the parent

char *campaign_test_name(const campaign_t *campaign, size_t number) {
    bool alone = campaign->model->systems.count == 1;
    return xformat("%s-%03zu.csv", alone ? "test" : campaign->system->name, number);
}

static void receive_test(campaign_t *campaign, packet_t *event) {
    const run_t *like = campaign->tests.count ? campaign->tests.items[0] : NULL;
    vec_push(&campaign->tests, packet_get_run(event, campaign->system, like));
    vec_push(&campaign->names, campaign_test_name(campaign, campaign->tests.count));
}

static void receive(void *context, packet_t *event) {
    campaign_t *campaign = context;
    event_t kind = (event_t)packet_get(event);
    if (kind == EVENT_TEST) {
        receive_test(campaign, event);
        return;
    }
    campaign->finished = kind == EVENT_FINISHED;
    campaign->incomplete = packet_get(event);
    for (size_t index, size; (index = packet_get(event)) != NONE;) {
        if (index == campaign->goals.count)
            vec_push(&campaign->goals, (test_goal_t){0});
        test_goal_t *goal = &campaign->goals.items[index];
        free(goal->conflict.elements);
        memcpy(goal, packet_get_bytes(event, &size), sizeof *goal);
        goal->conflict = packet_get_conflict(event);
    }
}

static void forget_tests(campaign_t *campaign) {
    run_list_free(&campaign->tests);
    word_list_free(&campaign->names);
}

static void ended(void *context, job_end_t end, const char *reason) {
    campaign_t *campaign = context;
    if (end == JOB_FINISHED || campaign->finished)
        return;
    campaign->trouble = xstrdup(reason);
    if (!campaign->measures)
        forget_tests(campaign);
    // Without its test, no goal is covered.
    for (size_t i = 0; i < campaign->goals.count; i++)
        if (campaign->goals.items[i].status == GOAL_COVERED)
            campaign->goals.items[i].status = GOAL_UNKNOWN;
}

static void forget_results(campaign_t *campaign, bool tests_too) {
    job_cancel(campaign->job);
    test_goal_list_free(&campaign->goals);
    free(campaign->trouble);
    campaign->trouble = NULL;
    campaign->finished = campaign->incomplete = false;
    if (tests_too)
        forget_tests(campaign);
}

void campaign_start(campaign_t *campaign, session_t *session) {
    static const job_class_t kinds[] = {
        {"generating tests", run_campaign, .receive = receive, .ended = ended},
        {"measuring coverage", run_campaign, .receive = receive, .ended = ended},
    };
    forget_results(campaign, !campaign->measures);
    const job_class_t *kind = &kinds[campaign->measures];
    if (session)
        session_start_job(session, &campaign->job, kind, campaign);
    else
        job_start(&campaign->job, kind, campaign, options_deadline(campaign->options));
}

void campaign_free(campaign_t *campaign) {
    forget_results(campaign, true);
    word_list_free(&campaign->wishes);
}
