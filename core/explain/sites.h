// Rebuilds an expression's term from its sites, with some parts replaced by other terms.
//
// The system may gain internal variables where `pre` needs them, so pass a clone. A result is null
// where the change cannot be followed: through a call's arguments, through a record, array or
// tuple, or into an operand that was folded away (the 5 of `x < 5`). Treat such a part as needed.
#ifndef CORE_EXPLAIN_SITES_H
#define CORE_EXPLAIN_SITES_H

#include "core/system/system.h"

#define SITE_EACH_CHILD(child, system, site)                                                       \
    for (uint32_t child = (system)->sites.items[site].first_child; child != NONE;                  \
         child = (system)->sites.items[child].next_sibling)

static inline bool site_is_boolean(const site_t *site) {
    return site->term && site->term->sort == SORT_BOOL;
}

// Is it an operator from Booleans to a Boolean, within one step?
bool site_is_connective(const system_t *system, uint32_t site);

// The steps at which a call runs.
term_t call_clock(const system_t *system, uint32_t call);

// Child number `position`, from 0, or NONE.
uint32_t site_child(const system_t *system, uint32_t site, size_t position);

// Appends `root` and all sites below it, each before its children, in source order.
void sites_below(const system_t *system, uint32_t root, index_list_t *sites);

// The site's operator on other operands, one for each child in order. Apply it from the leaves up
// to replace many sites at once.
term_t site_apply(system_t *system, uint32_t site, const term_t *operands);

// The term of the site's parent, if the site had the term `replacement`.
term_t site_lift(system_t *system, uint32_t site, term_t replacement);

// True at the steps where an arrow takes its first operand; null if that cannot be told.
term_t site_arrow_first(const system_t *system, uint32_t site);

// When an `if` or an arrow takes its child number `position`; null for any other child or site.
term_t site_branch_taken(const system_t *system, uint32_t site, size_t position);

#endif
