// A campaign in words and in JSON.
#ifndef TUI_FEATURES_TESTS_REPORT_H
#define TUI_FEATURES_TESTS_REPORT_H

#include "tui/features/tests/campaign.h"

// Where the goal is in the source, and in which call; empty for a goal of the user's.
span_t test_goal_span(const campaign_t *campaign, const test_goal_t *goal, uint32_t *call);

// "covered", "unreachable" or "unknown"; "uncovered" where tests were only measured.
const char *test_goal_word(const campaign_t *campaign, goal_status_t status);
style_t test_goal_style(goal_status_t status);

// Adds what the goal asks for, and where.
void line_add_test_goal(line_t *line, const campaign_t *campaign, const test_goal_t *goal);
// Adds why it is unreachable, with only the first names of a large conflict.
void line_add_test_conflict(line_t *line, const campaign_t *campaign, const test_goal_t *goal);
// Adds "28 of 30 goals covered, 2 unreachable, by 3 tests of 11 steps in all".
void line_add_tally(line_t *line, const campaign_t *campaign);

// The figures of each criterion, and the goals that are not covered.
void campaign_text(const campaign_t *campaign, page_t *page);
// Appends to the object's arrays "goals", "tests" and "criteria".
void campaign_json(const campaign_t *campaign, json_t *object);
status_t campaign_status(const campaign_t *campaign);

#endif
