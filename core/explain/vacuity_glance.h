// A glance for vacuity and inconsistency, cheap enough to take at every proof. What it finds is
// proved; what it misses, vacuity_check and consistency_check may still find.
#ifndef CORE_EXPLAIN_VACUITY_GLANCE_H
#define CORE_EXPLAIN_VACUITY_GLANCE_H

#include "core/explain/finding.h"

// What glances at the goals of one system share. It borrows the system and the prover's context.
typedef struct glance glance_t;

// Unless `minimising`, a conflict is read off its proof, as a quick core is.
glance_t *glance_new(const system_t *system, bool minimising);
void glance_free(glance_t *glance);

// Adds the findings about a valid goal, or about the constraints that it was proved under. Shallow
// queries always run; anything deeper gets about `budget` seconds.
void glance_at(glance_t *glance, const prover_t *prover, uint32_t goal, const proof_t *proof,
               double budget, finding_list_t *findings);

#endif
