// The examiner checks one member after another in a job, and remembers what each taught.
#ifndef TUI_FEATURES_SET_EXAMINER_H
#define TUI_FEATURES_SET_EXAMINER_H

#include "tui/features/set/set.h"

typedef struct {
    const options_t *options;
    bool cores;
    bool signals;   // reports hold counterexamples in full, and not only their lengths
    bool stores;    // examinations hold what the explorer can start from
    size_t to_come; // members after the next one

    // Its own, all zeroes at first.
    archive_t archive;
    smt_t *smt;
    unsigned served; // members, by this `smt`
} examiner_t;

typedef VEC(char *) text_list_t;

typedef struct {
    json_t *report;
    bool unfinished;      // more time may settle more
    text_list_t messages; // for standard error
    char *store;          // as store_save writes one, or null
} examination_t;

// Spends at most `seconds` (or any time, for 0) on the member once it is loaded.
examination_t examine(examiner_t *examiner, const member_t *member, double seconds,
                      const stop_t *stop);
void examiner_free(examiner_t *examiner);

#endif
