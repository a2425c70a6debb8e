// Inside core/smt: splits a demand into cases. "Some pump is too hot" has one for each pump, and
// "the pumps draw too much in all" one for each pump whose draw has no known limit.
#ifndef CORE_SMT_SPLIT_H
#define CORE_SMT_SPLIT_H

#include "core/smt/bounds.h"

// Lists claims of which every solution breaches one, and returns why.
reason_t split_demand(bounds_t *bounds, uint32_t demand, claim_list_t *claims);

#endif
