// Whether the constraints let every run go on for ever.
#ifndef CORE_EXPLAIN_CONSISTENCY_H
#define CORE_EXPLAIN_CONSISTENCY_H

#include "core/explain/finding.h"

// Is there a run of `steps` steps? If not, adds a finding with the length of the longest.
answer_t consistency_horizon(const prover_t *prover, unsigned steps, finding_list_t *findings);

// Adds the gravest finding that there is about the constraints. Returns false if it neither found
// one nor proved that there is none; it spends a few times `patience` seconds at most.
bool consistency_check(const prover_t *prover, double patience, finding_list_t *findings);

#endif
