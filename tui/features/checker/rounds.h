// The Checker's rounds on one goal at a time, found in a job that stays to do more of them.
#ifndef TUI_FEATURES_CHECKER_ROUNDS_H
#define TUI_FEATURES_CHECKER_ROUNDS_H

#include "core/prove/checker.h"
#include "tui/features/invariants/inquiry.h"

enum { USUAL_ROUNDS = 20 };

typedef struct {
    inquiry_t inquiry;
    uint32_t goal;
    json_t *rounds; // as in the JSON report
    checker_status_t status;
    size_t allowed; // how many rounds have been asked for

    // In the job.
    prover_t prover;
    term_t claim;
    result_t result;
    checker_t *checker;
} rounds_t;

extern const job_class_t rounds_job;

// Once the inquiry has begun: turns to one of its goals, with no rounds yet.
void rounds_turn_to(rounds_t *rounds, uint32_t goal);
void rounds_free(rounds_t *rounds);
// Asks the job, which has started, for so many more rounds.
void rounds_ask(rounds_t *rounds, size_t more);

// "inductive", "fails", "not converged" or "gave up".
const char *rounds_outcome(const rounds_t *rounds);
// The heading of each round has the round's number as its tag.
void rounds_page(const rounds_t *rounds, page_t *page);
// How it stands, in a sentence.
void rounds_summary(const rounds_t *rounds, line_t *line);

#endif
