// Trace files: CSV and Kind 2's JSON, read and written, and VCD, written. See gloss-trace(5).
#ifndef TUI_FEATURES_TRACE_TRACE_FILE_H
#define TUI_FEATURES_TRACE_TRACE_FILE_H

#include "core/simulate/run.h"
#include "lustre/lustre.h"

// What a CSV file holds besides all that an exact replay needs. All zeroes is the default.
typedef struct {
    bool expect; // the outputs are expected values that a replay compares, not only remarks
    bool brief;  // with `expect`: drop the values at step -1 that change no variable, as without it
    bool locals; // the main node's locals go with the outputs
    bool name_node; // say which main node this is a run of; for a model that has several
} trace_style_t;

// The path's extension chooses the format: .json, .vcd, else CSV. An existing file is replaced
// only by a complete new one. Each returns null, or a message that the caller frees.
char *trace_file_write(const char *path, run_t *run, trace_style_t style);
// The same for a path that the user gave, which must not be a model's.
char *trace_file_save(const model_t *model, const char *path, run_t *run, trace_style_t style);

// A value that the file expects and the model does not compute.
typedef struct {
    uint32_t step, variable;
    value_t expected, computed;
} mismatch_t;

enum { MISMATCH_LIMIT = 1000 };

typedef struct {
    run_t *run;                 // null on failure; run_trace makes a trace_t of it
    char *error;                // then: "path:line:column: error: ...", without a line end
    bool other_node;            // the failure is that the file names another main node
    VEC(char *) warnings;       // in the same form
    size_t compared, differing; // expected values
    VEC(mismatch_t) mismatches; // the first of those that differ, up to the limit
} trace_file_t;

// Reads and runs a file, on whichever of the model's main nodes it names or fits, `first` if it
// can; the model may be null. "-" is the standard input. To keep the run, set `run` to null before
// freeing the rest.
trace_file_t trace_file_read(const char *path, const model_t *model, const system_t *first);
// Its two halves. The first gives null and sets `*error` on failure; the caller frees both.
char *trace_file_text(const char *path, size_t *length, char **error);
trace_file_t trace_file_run(const char *path, const char *text, size_t length, const model_t *model,
                            const system_t *first);
void trace_file_free(trace_file_t *file);

#endif
