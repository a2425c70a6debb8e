// What the invariant listing, the Checker and the abstractor share: each is a job about some goals
// of one main node, which reaches verdicts of its own, apart from the main analysis.
#ifndef TUI_FEATURES_INVARIANTS_INQUIRY_H
#define TUI_FEATURES_INVARIANTS_INQUIRY_H

#include "tui/feature.h"

// All zeroes is none.
typedef struct {
    const analysis_t *analysis;
    system_t *system;   // a clone of the subject's, which the user's expressions may extend
    subject_t subject;  // borrows from the subject, but for `system` and the outcomes
    index_list_t goals; // that it is about
    bool generates;     // its lemmas include the generated invariants
    job_t *job;
    char *trouble; // why the job ended early, or null
} inquiry_t;

// About one goal or, for NONE, about the wanted properties; failing those, the obligations.
void inquiry_begin(inquiry_t *inquiry, const analysis_t *analysis, const subject_t *subject,
                   uint32_t goal);
// Cancels the job, and leaves none.
void inquiry_end(inquiry_t *inquiry);

bool goal_is_obligation(const goal_t *goal);
bool inquiry_is_about(const inquiry_t *inquiry, uint32_t goal);
// The terms of the given goals.
term_list_t inquiry_terms(const inquiry_t *inquiry, const index_list_t *goals);

// ---- In the job

// A prover with an empty store. Release it with store_free(prover.store).
prover_t inquiry_prover(const inquiry_t *inquiry, job_t *job);
// A stop for one stage of the work: a share of the time left, or `seconds` where there is no limit.
stop_t inquiry_stage(const prover_t *prover, double share, double seconds);
// Proves the goals with the usual engines, and keeps the results.
void inquiry_prove(inquiry_t *inquiry, const prover_t *prover, const index_list_t *goals);
// Fills the store with lemmas: the obligations that are not among its own goals, and
// the generated invariants, if it is to have them, of what bears on its goals and on `also`.
void inquiry_gather_lemmas(inquiry_t *inquiry, const prover_t *prover, const term_list_t *also);
// {"text", "origin"}, and the "name" and "line" of one that is a goal.
json_t *json_of_lemma(const inquiry_t *inquiry, lemma_t lemma);
json_t *json_of_term(const system_t *system, term_t term);
json_t *json_of_terms(const system_t *system, const term_list_t *terms);
json_t *json_of_indices(const index_list_t *indices);
// Makes the result, which stays the caller's, that of the goal.
void inquiry_set_result(inquiry_t *inquiry, uint32_t goal, const result_t *result);
// A packet that starts with the results so far.
packet_t inquiry_event(const inquiry_t *inquiry);

// ---- In the parent

// Reads the start of such a packet.
void inquiry_receive(inquiry_t *inquiry, packet_t *event);
// A job's `ended` hook, for a context that starts with an inquiry.
void inquiry_ended(void *context, job_end_t end, const char *reason);

// Adds the verdicts on its goals and on whatever else was not found valid, with counterexamples.
void inquiry_report(const inquiry_t *inquiry, page_t *page);
// {"file", "node", "properties"}, and "stopped" if it was.
json_t *inquiry_json(const inquiry_t *inquiry);
status_t inquiry_status(const inquiry_t *inquiry);
// Opens the goal's counterexample in the trace view.
void inquiry_open_trace(const inquiry_t *inquiry, session_t *session, uint32_t goal);

// Loads the subcommand's file and runs the function on each main node that --property leaves.
// If `single` names an option that was given, there must be only one such node.
status_t inquire_from_shell(const options_t *options, const char *single,
                            status_t (*inquire)(const analysis_t *, const subject_t *));

#endif
