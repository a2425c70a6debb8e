// Test generation: its subcommand, options and commands.
#include "tui/features/tests/folder.h"
#include "tui/features/tests/tests.h"

campaign_t *session_campaign(session_t *session) {
    campaign_t *campaign = &((tests_state_t *)session_state(session, &tests_feature))->campaign;
    campaign->model = session->model;
    campaign->system = session->subject->written;
    campaign->options = session->options;
    return campaign;
}

static void restart(session_t *session) {
    ((tests_state_t *)session_state(session, &tests_feature))->paintings.count = 0;
    campaign_start(session_campaign(session), session);
    view_select(view_focus(session, &tests_view), 0);
}

static bool generate(session_t *session, const char *argument) {
    campaign_t *campaign = session_campaign(session);
    unsigned criteria = 0;
    if (!criteria_parse(argument, &criteria))
        return session_fail(session, "the criteria are " CRITERION_WORDS "|all, not '%s'",
                            argument);
    if (!criteria && (campaign->job || campaign->finished)) {
        view_focus(session, &tests_view);
        return true;
    }
    if (criteria || !campaign->criteria)
        campaign->criteria = criteria ? criteria : DEFAULT_CRITERIA;
    restart(session);
    return true;
}

static bool next_criterion(session_t *session, const char *argument) {
    (void)argument;
    campaign_t *campaign = session_campaign(session);
    unsigned criteria = campaign->criteria;
    bool single = criteria && !(criteria & (criteria - 1));
    campaign->criteria = single && criteria < 1U << CRITERION_MUST ? criteria << 1 : 1;
    restart(session);
    return true;
}

static bool add_goal(session_t *session, const char *text) {
    text_error_t error;
    if (!campaign_add_wish(session_campaign(session), text, &error))
        return session_fail_text(session, &error);
    restart(session);
    return true;
}

static bool has_suite(session_t *session) {
    const campaign_t *campaign = session_campaign(session);
    return campaign->finished ||
           session_fail(session, campaign->job ? "the search has not ended; `stop` ends it now"
                                               : "there is no suite; `tests` generates one");
}

static bool open_test(session_t *session, const char *argument) {
    if (!has_suite(session))
        return false;
    char *end;
    size_t number = strtoul(argument, &end, 10), count = session_campaign(session)->tests.count;
    if (*end || number < 1 || number > count)
        return session_fail(session, "there is no test '%s': the suite has %zu", argument, count);
    tests_open(session, (uint32_t)number - 1, 0);
    return true;
}

static bool save_tests(session_t *session, const char *folder) {
    if (!has_suite(session))
        return false;
    campaign_t *campaign = session_campaign(session);
    char *error = suite_write(folder, campaign, 1);
    if (error)
        session_fail(session, "%s", error);
    else
        session_say(session, "wrote %zu test%s to %s", campaign->tests.count,
                    campaign->tests.count == 1 ? "" : "s", folder);
    bool written = !error;
    free(error);
    return written;
}

static void forget(session_t *session) {
    tests_state_t *state = session_state(session, &tests_feature);
    campaign_free(&state->campaign);
    vec_free(&state->order);
    vec_free(&state->paintings);
}

// The suite is for the model as written, so it outlives cuts. The user's goals outlive edits, where
// they still make sense.
static void changed(session_t *session, unsigned changes) {
    tests_state_t *state = session_state(session, &tests_feature);
    if (!(changes & CHANGE_SYSTEM) || !state->campaign.system ||
        (!(changes & CHANGE_INDICES) && state->campaign.finished))
        return;
    word_list_t wishes = state->campaign.wishes;
    state->campaign.wishes = (word_list_t){0};
    forget(session);
    text_error_t error;
    for (size_t i = 0; i < wishes.count; i++)
        campaign_add_wish(session_campaign(session), wishes.items[i], &error);
    word_list_free(&wishes);
    if (view_visible(view_find(session, &tests_view)))
        campaign_start(session_campaign(session), session);
}

const feature_t tests_feature = {
    .title = "Tests",
    .subcommands =
        (const subcommand_t[]){
            {"tests", "FILE", "Generate a test suite, one CSV trace a test", .run = tests_run},
            {0},
        },
    .options =
        (const option_t[]){
            {"out", "DIR", "tests", "Write the tests there"},
            {"criterion", "NAME", "tests sim", "What to cover: " CRITERION_WORDS "|all"},
            {"goal", "EXPR", "tests sim", "A condition of your own to cover"},
            {0},
        },
    .commands =
        (const command_t[]){
            {"tests", "[" CRITERION_WORDS "|all]", "t", "Generate tests and paint their coverage",
             generate, .hint = "tests"},
            {"next-criterion", NULL, "c", "Generate tests for the next criterion", next_criterion,
             "tests", .hint = "criterion"},
            {"test-goal", "EXPR", "a", "Add a condition for the tests to cover", add_goal, "tests",
             .hint = "add goal"},
            {"test", "N", NULL, "Open a test of the suite", .run = open_test},
            {"save-tests", "FILE", "S", "Write the suite to a folder", save_tests, "tests",
             .hint = "save"},
            {0},
        },
    .views = (const view_class_t *const[]){&tests_view, NULL},
    .state_size = sizeof(tests_state_t),
    .changed = changed,
    .decorate = tests_decorate,
    .close = forget,
};
