// A campaign: the job that generates or measures a suite for one system, and what it has found.
#ifndef TUI_FEATURES_TESTS_CAMPAIGN_H
#define TUI_FEATURES_TESTS_CAMPAIGN_H

#include "core/testgen/suite.h"
#include "tui/features/coverage/place.h"

// In the order of criterion_t.
#define CRITERION_WORDS "branch|decision|mcdc|omcdc|ufc|must"

enum { DEFAULT_CRITERIA = 1U << CRITERION_BRANCH | 1U << CRITERION_MCDC };

typedef struct {
    // What is asked.
    const model_t *model;
    const system_t *system;
    const options_t *options;
    unsigned criteria;  // a bit for each
    word_list_t wishes; // the user's goals, in Lustre
    bool measures;      // the tests are given, and none are made

    test_goal_list_t goals; // without their terms
    run_list_t tests;
    word_list_t names; // of the tests
    job_t *job;
    bool finished;   // the goals' tests are there
    bool incomplete; // some goals may be missing, or unmeasured
    char *trouble;   // why the job ended early, or null
} campaign_t;

const char *criterion_name(criterion_t criterion);
// Adds the bits for words such as "mcdc,ufc" or "all"; false if one is unknown.
bool criteria_parse(const char *text, unsigned *criteria);

// False, with the error filled, unless the text is a condition on the system.
bool campaign_add_wish(campaign_t *campaign, const char *text, text_error_t *error);
// Reads --criterion and --goal. False after it has said what is wrong.
bool campaign_read_options(campaign_t *campaign);

// Forgets what was found, but for tests that were given, and starts the job: the session's, if
// there is one. The campaign must not move until it ends.
void campaign_start(campaign_t *campaign, session_t *session);
void campaign_free(campaign_t *campaign);

// "test-001.csv", or with the node's name where the model has several. The caller frees it.
char *campaign_test_name(const campaign_t *campaign, size_t number);

typedef struct {
    size_t total, by_status[GOAL_UNREACHABLE + 1];
} tally_t;

// Of one criterion, or of all for CRITERION_COUNT.
tally_t campaign_tally(const campaign_t *campaign, criterion_t criterion);

#endif
