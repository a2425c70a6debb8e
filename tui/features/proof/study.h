// What the proof view shows of the selected goal, worked out in a job.
#ifndef TUI_FEATURES_PROOF_STUDY_H
#define TUI_FEATURES_PROOF_STUDY_H

#include "core/explain/argument.h"
#include "tui/feature.h"

// What was asked; when it differs, the study starts again.
typedef struct {
    verdict_t verdict;
    bitset_t *core; // of a valid goal: all else is cut. Null for the whole model
    unsigned steps; // of an unknown one's bounded core
    size_t proved;  // goals, which its counterexample to induction must respect
} question_t;

typedef struct {
    session_t *session;
    job_t *job;
    bool asked;
    question_t question;
    unsigned steps_wanted; // by the user, or 0

    // Of a valid goal.
    result_t result; // unknown until the job has a proof
    bool least;
    word_list_t lemma_texts;
    support_list_t supports;

    // Of an unknown one.
    answer_t bounded_answer, induction_answer;
    bitset_t *bounded;
    trace_t *induction;
    index_list_t state; // the user's variables that the goal remembers, nearest first
    bool opening;       // the counterexample to induction, once it is found

    page_t rows;
    index_list_t claims; // by row: the claim that it belongs to, or NONE
} study_t;

extern const feature_t proof_feature;
extern const view_class_t proof_view;

study_t *study_of(session_t *session);
// Starts the study of the selected goal, unless it is the one under way or done.
void study_update(session_t *session);
// Opens the counterexample to induction in the trace view, now or when it is found.
void study_open_induction(session_t *session);
void study_forget(session_t *session);

// The elements that the proof view points at, or null.
const bitset_t *proof_view_lit(session_t *session);

#endif
