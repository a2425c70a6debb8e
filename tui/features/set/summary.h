// A set in words, for the shell and the screen.
#ifndef TUI_FEATURES_SET_SUMMARY_H
#define TUI_FEATURES_SET_SUMMARY_H

#include "tui/features/set/set.h"

// The label, less the path where all members are variants of one file.
const char *member_name(const set_t *set, const member_t *member);
// The same for a label alone.
const char *label_name(const set_t *set, const char *label);
// With its node's name where that is needed. The caller frees it.
char *column_name(const set_t *set, uint32_t column);
void line_add_column(line_t *line, style_t style, const set_t *set, uint32_t column);
// Counts one more item of a list, and adds a comma unless it is the first.
void line_separate(line_t *line, size_t *items);

// Adds "falsified in 3 steps, by the old trace of N=2".
void line_add_answer(line_t *line, const set_t *set, const cell_t *cell);
// Adds "8 models: 5 valid, 3 falsified".
void line_add_set_tally(line_t *line, const set_t *set);
// A member's mark, its name in `width` cells, what is not valid, and how its answers were reached.
void line_add_member(line_t *line, const set_t *set, const member_t *member, size_t width);

// For each property, how many members have each verdict; and how the answers were reached.
void summarise_verdicts(const set_t *set, page_t *page);
// For each property, the elements whose class is the same in all members, and those where it is
// not.
void summarise_cores(const set_t *set, page_t *page);

status_t set_status(const set_t *set);

#endif
