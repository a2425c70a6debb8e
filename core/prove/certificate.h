// Proofs as SMT-LIB 2 text that any solver can check: every check-sat must answer unsat.
#ifndef CORE_PROVE_CERTIFICATE_H
#define CORE_PROVE_CERTIFICATE_H

#include "core/prove/proof.h"

typedef struct {
    const char *name;
    term_t goal;
    const proof_t *proof;
} claim_t;

// One script for at least one claim about the system less `cut`, which may be null. Scripts may
// be joined with "(reset)". The caller frees it.
char *certificate_text(const system_t *system, const bitset_t *cut, const claim_t *claims,
                       size_t count);

#endif
