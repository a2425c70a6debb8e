// An analysis as text, JSON and JUnit XML, and the pieces of these that other reports share.
#ifndef TUI_ANALYSIS_REPORT_H
#define TUI_ANALYSIS_REPORT_H

#include "tui/analysis/analysis.h"
#include "tui/text/line.h"

// "valid", "falsified" or "unknown", as in JSON.
const char *verdict_name(verdict_t verdict);
// The verdict on what the user asked, which for a witness is the opposite of that on its term.
verdict_t verdict_asked(const goal_t *goal, verdict_t verdict);
// For people, to whom a falsified witness is "reachable", and good news.
const char *verdict_word(const goal_t *goal, verdict_t verdict);
const char *verdict_glyph(const goal_t *goal, verdict_t verdict);
style_t verdict_style(const goal_t *goal, verdict_t verdict);
status_t verdict_status(const goal_t *goal, verdict_t verdict);

// "MUST", "MAY", "irrelevant" or "undecided".
const char *class_name(element_class_t element_class);
style_t class_style(element_class_t element_class);

// Adds the names of the elements, with commas between them.
void line_add_elements(line_t *line, style_t style, const system_t *system, const bitset_t *set);
// Adds "4 + 2 / 7": MUST, MAY and all, from counts by class; and then "3?" if some are undecided.
void line_add_classes(line_t *line, const size_t counts[]);
// Adds the outcome's flags, each after a space.
void line_add_flags(line_t *line, const outcome_t *outcome);
// Adds "k-induction, k=1", "3 steps" or "holds to step 41".
void line_add_evidence(line_t *line, const result_t *result);

status_t analysis_status(const analysis_t *analysis);
// "2 of 3 settled, 1 explained"; fits shell_wait.
void analysis_progress(void *analysis, line_t *line);
void report_text(const analysis_t *analysis, page_t *page);
// What that says of one goal.
void report_outcome(const analysis_t *analysis, const subject_t *subject, uint32_t goal,
                    page_t *page);
// A table of the main node's signals that bear on a term, or of all of them for null.
void report_trace(const system_t *system, const trace_t *trace, term_t about, page_t *page);
// One <testsuite>; the second is for a model that did not load.
void report_junit(const analysis_t *analysis, FILE *stream);
void report_junit_failure(const model_t *model, FILE *stream);

// The field's text, or "".
const char *json_text_of(const json_t *object, const char *key);

// Each returns a new value.
json_t *report_json(const analysis_t *analysis);
json_t *report_json_failure(const model_t *model);
json_t *json_of_outcome(const analysis_t *analysis, const subject_t *subject, uint32_t goal);
json_t *json_of_elements(const system_t *system, const bitset_t *set);
json_t *json_of_trace(const system_t *system, const trace_t *trace);
// A string from any bytes: json_string gives null for a file name that is not UTF-8.
json_t *json_of_text(const char *text);

#endif
