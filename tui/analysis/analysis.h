// The main job: verdicts and explanations for a whole model. A worker finds them in a job, and
// they are mirrored here as they are settled. Nothing that is here is ever taken back.
#ifndef TUI_ANALYSIS_ANALYSIS_H
#define TUI_ANALYSIS_ANALYSIS_H

#include "core/explain/explain.h"
#include "tui/job/job.h"
#include "tui/shell/options.h"

// What is known of one goal.
typedef struct {
    bool wanted;     // --property asks for it
    result_t result; // with its proof or counterexample
    // From when a valid goal is to be explained; until then `must` is null. `cone` and `quick` are
    // null until they are known. Cores and cut sets are appended as they come, and are sorted
    // whenever the worker leaves the goal.
    explanation_t explanation;
    json_t *notes; // null, or fields that features add to its JSON; see notes_add
} outcome_t;

// One main node.
typedef struct {
    const system_t *written; // as in the source
    // What is analysed: `written`, or a clone of it less the cuts and with a goal of kind "lemma"
    // for each lemma offered. Their indices agree.
    const system_t *system;
    bitset_t *cut;           // the elements that the user has cut
    bitset_t *elements;      // those that --elements chooses, less the cuts
    VEC(outcome_t) outcomes; // by goal
    packet_t store;          // the worker's store, as last saved; see subject_prover
} subject_t;

typedef struct {
    const model_t *model;
    const options_t *options;
    VEC(subject_t) subjects; // as the model's systems

    // Set these before analysis_start.
    bool explains; // false for verdicts alone
    explain_mode_t mode;
    bool interactive; // favour early colours, and keep the store

    job_t *job;                         // null unless the worker is at work
    char *trouble;                      // why it ended early, or null
    bool died;                          // the trouble is the death of its process
    json_t *notes;                      // null, or fields that features add to the file's JSON
    double started, ended;              // on clock_seconds
    uint32_t first_subject, first_goal; // what to explain first
    uint64_t news;                      // counts the facts that have arrived
} analysis_t;

// Borrows both. Every verdict starts unknown.
analysis_t *analysis_new(const model_t *model, const options_t *options);
// Cancels the worker too.
void analysis_free(analysis_t *analysis);

// Null if the analysis is null, or has no such main node.
subject_t *analysis_find_subject(const analysis_t *analysis, const char *node);

// Before the start: takes over the store of a subject of the same model or of an earlier edit,
// and by name whatever else is asked for.
enum { INHERIT_CUT = 1, INHERIT_LEMMAS = 2 };
void subject_inherit(subject_t *subject, const model_t *model, const subject_t *earlier,
                     unsigned what);
// Before the start: cuts these elements too.
void subject_cut(subject_t *subject, const bitset_t *elements);
// Before the start: adds a Boolean Lustre expression as a goal, named by its text. Like any goal,
// it helps to prove the others once it is proved.
bool subject_add_lemma(subject_t *subject, const model_t *model, const char *text,
                       text_error_t *error);

// `deadline` is on clock_seconds, or 0.
void analysis_start(analysis_t *analysis, double deadline);
// Puts a goal at the head of the queue, before or after the start.
void analysis_prefer(analysis_t *analysis, uint32_t subject, uint32_t goal);

// Is it settled and, if it is to be explained, is the mode's job done?
bool outcome_finished(const outcome_t *outcome);
// Of an outcome with an explanation. The caller frees it.
bitset_t *outcome_undecided(const subject_t *subject, const outcome_t *outcome);
// CLASS_UNDECIDED also where there is no explanation.
element_class_t outcome_class(const outcome_t *outcome, uint32_t element);

// Adds a word to show beside a verdict ("vacuous") and a sentence to show under it; either may be
// null. They are the arrays "flags" and "notes" of `*notes`, which is made if it is null.
void notes_add(json_t **notes, const char *flag, const char *sentence);
// Takes out what notes_add put in.
void notes_remove(json_t *notes, const char *flag, const char *sentence);

// In a job: a prover for the subject's system, with the job's stop, and a store that starts from
// what the worker had learnt. Release it with store_free(prover.store).
prover_t subject_prover(const subject_t *subject, const options_t *options, job_t *job);

// What features' hooks see of the worker, in its process, for one subject.
typedef struct {
    const analysis_t *analysis; // its outcomes are not kept up to date here
    const subject_t *subject;
    prover_t prover;
} worker_t;

#endif
