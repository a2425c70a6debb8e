// Start here to add to gloss. A feature is a folder tui/features/NAME/ that defines
// `const feature_t NAME_feature`; the Makefile finds it. Its subcommands, options, commands and
// views join the tables that --help, completion, keys, scripts and the manual's tests all read.
// tui/features/check (a subcommand) and tui/features/properties (a view) are small examples.
//
//   text/      styled lines, patterns, files
//   job/       work in a child process, and the packets that cross
//   analysis/  the main job, and its reports
//   shell/     the command line, and what subcommands share
//   session/   a model with its selection, views, commands and keys, without a terminal
//   screen/    curses: themes, layout, drawing, the prompt
#ifndef TUI_FEATURE_H
#define TUI_FEATURE_H

#include "tui/analysis/report.h"
#include "tui/session/command.h"
#include "tui/session/source.h"
#include "tui/shell/shell.h"
#include "tui/text/file.h"

// Every field is optional. Each list ends with an entry of zeroes. Hooks are called for all
// features, in the order of their names.
struct feature {
    const char *title; // heads its commands in the help
    const subcommand_t *subcommands;
    const option_t *options;
    const command_t *commands;
    const view_class_t *const *views;

    // ---- In a session
    size_t state_size; // see session_state
    // Offered the first session, still empty, before the command line's one file is opened in it.
    // Returns true if it takes over, as for no file or several. To refuse the files, print why and
    // call session_close as well.
    bool (*start)(session_t *session);
    void (*changed)(session_t *session, unsigned changes); // CHANGE_ flags
    void (*decorate)(session_t *session, source_line_t *line);
    void (*status)(session_t *session, line_t *line); // adds to the top bar; begin with two spaces
    void (*tick)(session_t *session);                 // several times a second, on the screen
    // Sees a key first, and returns true to keep it.
    bool (*key)(session_t *session, const char *key);
    // After a command has succeeded, by key or otherwise; `session` is the one that it ran in.
    void (*ran)(session_t *session, const command_t *command, const char *argument);
    void (*close)(session_t *session); // frees what its state holds; the model is still there

    // ---- In the worker's process, for `check`, `explain` and sessions; once for each subject
    // Before any proving: may choose the prover's engines, or fill its store.
    void (*prepare)(worker_t *worker);
    // Once a goal is settled; `explanation` is still empty, or null if it gets none. What it adds
    // to `notes`, an object, joins outcome_t.notes. Returns false to be called again after each
    // spell of explaining, as when it needs a core, or the prover's stop cut it short.
    bool (*annotate)(worker_t *worker, uint32_t goal, const result_t *result,
                     const explanation_t *explanation, json_t *notes);
    // At the end, also when time ran out.
    void (*finish)(worker_t *worker);

    // ---- In `check` and `explain`, after the worker has ended and before the report is printed
    // The place to write files from proofs and counterexamples, and to add notes.
    status_t (*conclude)(analysis_t *analysis);
};

// Both end with null. The second is in the order of the help, the key bar and the manual.
extern const feature_t *const features[];
const feature_t *const *features_listed(void);

// Loops over all features, or over one of their lists: EACH_ENTRY(command_t, command, commands).
// `break` leaves only the innermost list.
#define EACH_FEATURE(feature) EACH_FEATURE_IN (feature, features)
#define EACH_FEATURE_IN(feature, all)                                                              \
    for (const feature_t *const *feature##_at = all, *feature; (feature = *feature##_at);          \
         feature##_at++)
#define EACH_ENTRY(type, entry, list)                                                              \
    EACH_FEATURE_IN (entry##_owner, features_listed())                                             \
        for (const type *entry = entry##_owner->list; entry && entry->name; entry++)

#endif
