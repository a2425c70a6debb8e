// The list of all that is known to hold of one main node.
#ifndef TUI_FEATURES_INVARIANTS_LISTING_H
#define TUI_FEATURES_INVARIANTS_LISTING_H

#include "tui/features/invariants/inquiry.h"

typedef struct {
    inquiry_t inquiry;
    lemma_list_t facts;
    json_t *entries; // one for each fact, as in the JSON report; null until the first news
    size_t implied;  // how many more facts follow from these
    bool complete;   // every stage ran to its end
    unsigned news;   // counts the changes of the facts
} listing_t;

// Its context is a listing whose inquiry has begun.
extern const job_class_t listing_job;

void listing_free(listing_t *listing);
// Each fact's row has its index as the tag.
void listing_page(const listing_t *listing, page_t *page);
// How many there are, and whether that is all.
void listing_heading(const listing_t *listing, page_t *page);
// Writes the model as one flat node with a property for each fact. False with errno set.
bool listing_write(const listing_t *listing, const char *path);

#endif
