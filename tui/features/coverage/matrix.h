// The traceability matrix of one subject, as far as its analysis has come.
#ifndef TUI_FEATURES_COVERAGE_MATRIX_H
#define TUI_FEATURES_COVERAGE_MATRIX_H

#include "core/explain/coverage.h"
#include "tui/features/coverage/audit.h"

typedef struct {
    uint32_t goal;
    const outcome_t *outcome;
    size_t ivc, must, may; // how many elements each covers
} column_t;

typedef struct {
    const model_t *model;
    const subject_t *subject;
    const system_t *system;
    const audit_t *audit;
    size_t index; // of the subject
    const finding_list_t *findings;
    VEC(column_t) columns; // the properties that are valid or may be; no obligations
    index_list_t rows;     // the chosen elements
    size_t name_width;     // cells for their names
    coverage_t all;
    bitset_t *unneeded;
} matrix_t;

// Good until the analysis next changes.
matrix_t matrix_of(const audit_t *audit, size_t subject);
void matrix_free(matrix_t *matrix);

// The goal's, or null.
const column_t *matrix_column(const matrix_t *matrix, uint32_t goal);
// Reports list the goals that have a column, and the others where they are bad news.
bool matrix_lists(const matrix_t *matrix, uint32_t goal);
// The element's class for all properties together: the strongest that it has for any.
element_class_t matrix_class(const matrix_t *matrix, uint32_t element);
// "vacuous" if a finding is about the goal, else the word of one that voids all proofs; or null.
const char *matrix_flag(const matrix_t *matrix, uint32_t goal);

// ---- As text. A row's tag is its goal or element.

// "Model coverage 6 of 7 elements (85%)" and so on.
void matrix_add_summary(const matrix_t *matrix, line_t *line);
void matrix_add_verdict(const matrix_t *matrix, uint32_t goal, line_t *line);
void matrix_add_figures(const matrix_t *matrix, page_t *page);
// The word, the property and what was found.
void matrix_add_finding(const matrix_t *matrix, const finding_t *finding, line_t *line);
// The legend, and the numbers of the columns.
void matrix_add_heading(const matrix_t *matrix, page_t *page);
void matrix_add_row(const matrix_t *matrix, uint32_t element, line_t *line);
// The properties that need an element, and the elements that a property needs.
void matrix_add_users(const matrix_t *matrix, uint32_t element, line_t *line);
void matrix_add_needs(const matrix_t *matrix, size_t column, line_t *line);

#endif
