#include "tui/features/coverage/matrix.h"

#include "core/explain/formula.h"
#include "tui/features/coverage/findings.h"

enum { NAME_LIMIT = 36, ROOMY_COLUMNS = 20 };

static size_t widen(size_t width, const char *name) {
    size_t needed = text_width(name) < NAME_LIMIT ? text_width(name) : NAME_LIMIT;
    return needed > width ? needed : width;
}

matrix_t matrix_of(const audit_t *audit, size_t index) {
    const subject_t *subject = &audit->analysis->subjects.items[index];
    const system_t *system = subject->system;
    matrix_t matrix = {
        audit->analysis->model,     subject, system, audit, index, &audit->subjects[index].findings,
        .all = coverage_new(system)};
    for (uint32_t goal = 0; goal < system->goals.count; goal++) {
        const outcome_t *outcome = &subject->outcomes.items[goal];
        if (!outcome->wanted || outcome->result.verdict == VERDICT_FALSIFIED ||
            !goal_is_requirement(&system->goals.items[goal]))
            continue;
        coverage_t own = coverage_new(system);
        coverage_add(&own, &outcome->explanation, subject->elements);
        coverage_add(&matrix.all, &outcome->explanation, subject->elements);
        vec_push(&matrix.columns, (column_t){goal, outcome, bitset_count(own.ivc),
                                             bitset_count(own.must), bitset_count(own.may)});
        coverage_free(&own);
    }
    matrix.name_width = widen(0, "Element");
    BITSET_EACH (element, subject->elements) {
        vec_push(&matrix.rows, element);
        matrix.name_width = widen(matrix.name_width, system->elements.items[element].name);
    }
    matrix.unneeded = coverage_unneeded(&matrix.all, subject->elements);
    return matrix;
}

void matrix_free(matrix_t *matrix) {
    vec_free(&matrix->columns);
    vec_free(&matrix->rows);
    coverage_free(&matrix->all);
    free(matrix->unneeded);
    *matrix = (matrix_t){0};
}

static int by_goal(const void *goal, const void *column) {
    uint32_t sought = *(const uint32_t *)goal, own = ((const column_t *)column)->goal;
    return (sought > own) - (sought < own);
}

const column_t *matrix_column(const matrix_t *matrix, uint32_t goal) {
    return matrix->columns.count ? bsearch(&goal, matrix->columns.items, matrix->columns.count,
                                           sizeof(column_t), by_goal)
                                 : NULL;
}

bool matrix_lists(const matrix_t *matrix, uint32_t index) {
    const goal_t *goal = &matrix->system->goals.items[index];
    const outcome_t *outcome = &matrix->subject->outcomes.items[index];
    return outcome->wanted && (goal_is_requirement(goal) ||
                               verdict_status(goal, outcome->result.verdict) != STATUS_OK);
}

element_class_t matrix_class(const matrix_t *matrix, uint32_t element) {
    return bitset_has(matrix->all.must, element)   ? CLASS_MUST
           : bitset_has(matrix->all.may, element)  ? CLASS_MAY
           : bitset_has(matrix->unneeded, element) ? CLASS_IRRELEVANT
                                                   : CLASS_UNDECIDED;
}

const char *matrix_flag(const matrix_t *matrix, uint32_t goal) {
    if (matrix->subject->outcomes.items[goal].result.verdict != VERDICT_VALID)
        return NULL;
    for (size_t i = matrix->findings->count; i-- > 0;) {
        const finding_t *finding = &matrix->findings->items[i];
        if (finding->goal == goal || (finding->goal == NONE && finding->kind != FINDING_DEAD_END))
            return finding_word(finding);
    }
    return NULL;
}

void matrix_add_summary(const matrix_t *matrix, line_t *line) {
    size_t total = matrix->rows.count, covered = bitset_count(matrix->all.may);
    size_t open = bitset_count(matrix->all.open);
    line_format(line, STYLE_STRONG, "Model coverage %s%u%%", open ? "at least " : "",
                percent_of(covered, total));
    line_format(line, STYLE_PLAIN, ": the properties need %zu of ", covered);
    line_add_count(line, STYLE_PLAIN, total, "element");
    if (open)
        line_format(line, STYLE_UNDECIDED, ", with %zu undecided", open);
}

static void add_three(const matrix_t *matrix, line_t *line, size_t ivc, size_t must, size_t may) {
    const size_t figures[] = {ivc, must, may};
    for (size_t i = 0; i < COUNT(figures); i++) {
        line_format(line, STYLE_PLAIN, " %5zu", figures[i]);
        line_format(line, STYLE_DIM, " %3u%%", percent_of(figures[i], matrix->rows.count));
    }
}

void matrix_add_verdict(const matrix_t *matrix, uint32_t index, line_t *line) {
    const goal_t *goal = &matrix->system->goals.items[index];
    const outcome_t *outcome = &matrix->subject->outcomes.items[index];
    verdict_t verdict = outcome->result.verdict;
    line_format(line, verdict_style(goal, verdict), "%s", verdict_word(goal, verdict));
    const char *flag = matrix_flag(matrix, index);
    if (flag)
        line_format(line, STYLE_WARNING, ", %s", flag);
    if (verdict == VERDICT_VALID && !outcome->explanation.complete)
        line_add(line, STYLE_UNDECIDED, ", incomplete");
}

void matrix_add_figures(const matrix_t *matrix, page_t *page) {
    const system_t *system = matrix->system;
    size_t width = widen(0, "all together");
    for (size_t i = 0; i < system->goals.count; i++)
        width = widen(width, system->goals.items[i].name);
    page_format(page, STYLE_HEADING, "    %-*s %10s %10s %10s", (int)width, "Property", "IVC",
                "MUST", "MAY");
    for (uint32_t goal = 0; goal < system->goals.count; goal++) {
        const outcome_t *outcome = &matrix->subject->outcomes.items[goal];
        if (!matrix_lists(matrix, goal))
            continue;
        const column_t *column = matrix_column(matrix, goal);
        line_t *line = page_add(page, goal);
        if (column)
            line_format(line, STYLE_DIM, "%3td", column - matrix->columns.items + 1);
        line_pad(line, 4);
        line_add_field(line, STYLE_PLAIN, system->goals.items[goal].name, width);
        if (column && outcome->result.verdict == VERDICT_VALID)
            add_three(matrix, line, column->ivc, column->must, column->may);
        line_pad(line, 4 + width + 35);
        matrix_add_verdict(matrix, goal, line);
    }
    if (matrix->columns.count > 1)
        add_three(matrix, page_format(page, STYLE_STRONG, "    %-*s", (int)width, "all together"),
                  bitset_count(matrix->all.ivc), bitset_count(matrix->all.must),
                  bitset_count(matrix->all.may));
}

void matrix_add_finding(const matrix_t *matrix, const finding_t *finding, line_t *line) {
    line_format(line, STYLE_WARNING, "%s", finding_word(finding));
    if (finding->goal != NONE)
        line_format(line, STYLE_STRONG, " %s", matrix->system->goals.items[finding->goal].name);
    line_add(line, STYLE_PLAIN, ": ");
    line_add_finding(line, matrix->model, matrix->system, finding);
}

static const char *class_glyph(element_class_t element_class) {
    return element_class == CLASS_MUST         ? glyph("●", "M")
           : element_class == CLASS_MAY        ? glyph("○", "m")
           : element_class == CLASS_IRRELEVANT ? glyph("·", ".")
                                               : "?";
}

static size_t column_start(const matrix_t *matrix, size_t column) {
    size_t gaps = matrix->columns.count <= ROOMY_COLUMNS ? column : column / 10;
    return matrix->name_width + 8 + column + gaps;
}

void matrix_add_heading(const matrix_t *matrix, page_t *page) {
    static const element_class_t classes[] = {CLASS_MUST, CLASS_MAY, CLASS_IRRELEVANT,
                                              CLASS_UNDECIDED};
    line_t *line = page_add(page, NONE);
    for (size_t i = 0; i < COUNT(classes); i++)
        line_format(line, class_style(classes[i]), "%s%s %s", i ? "  " : "",
                    class_glyph(classes[i]), class_name(classes[i]));
    size_t place = 1;
    while (place * 10 <= matrix->columns.count)
        place *= 10;
    for (; place > 0; place /= 10) {
        line = page_add(page, NONE);
        if (place == 1) {
            line_add_field(line, STYLE_HEADING, "Element", matrix->name_width);
            line_add(line, STYLE_HEADING, "  Line");
        }
        line->gutter = column_start(matrix, 0);
        for (size_t number = place; number <= matrix->columns.count; number++) {
            line_pad(line, column_start(matrix, number - 1));
            line_format(line, STYLE_HEADING, "%zu", number / place % 10);
        }
    }
}

void matrix_add_row(const matrix_t *matrix, uint32_t index, line_t *line) {
    const element_t *element = &matrix->system->elements.items[index];
    line_add_field(line, class_style(matrix_class(matrix, index)), element->name,
                   matrix->name_width);
    line_format(line, STYLE_LINE_NUMBER, "%6u", span_line(matrix->model, element->span));
    line->gutter = column_start(matrix, 0);
    for (size_t i = 0, at = matrix->name_width + 6; i < matrix->columns.count; i++, at++) {
        element_class_t element_class = outcome_class(matrix->columns.items[i].outcome, index);
        for (; at < column_start(matrix, i); at++)
            line_add(line, STYLE_PLAIN, " ");
        line_add(line, class_style(element_class), class_glyph(element_class));
    }
}

void matrix_add_users(const matrix_t *matrix, uint32_t element, line_t *line) {
    line_format(line, STYLE_STRONG, "%s:", matrix->system->elements.items[element].name);
    if (bitset_has(matrix->unneeded, element))
        line_add(line, STYLE_PLAIN, " no property needs it");
    const char *gap = " ";
    for (element_class_t wanted = CLASS_MUST; wanted <= CLASS_MAY; wanted++) {
        size_t found = 0;
        for (size_t i = 0; i < matrix->columns.count; i++) {
            const column_t *column = &matrix->columns.items[i];
            if (outcome_class(column->outcome, element) != wanted)
                continue;
            if (found++ == 0)
                line_format(line, class_style(wanted), "%s%s for", gap, class_name(wanted));
            line_format(line, STYLE_PLAIN, "%s %s", found > 1 ? "," : "",
                        matrix->system->goals.items[column->goal].name);
            gap = "  ";
        }
    }
}

void matrix_add_needs(const matrix_t *matrix, size_t index, line_t *line) {
    const column_t *column = &matrix->columns.items[index];
    const explanation_t *explanation = &column->outcome->explanation;
    line_format(line, STYLE_DIM, "%3zu ", index + 1);
    line->gutter = line_width(line);
    line_format(line, STYLE_STRONG, "%s:", matrix->system->goals.items[column->goal].name);
    for (element_class_t wanted = CLASS_MUST; explanation->must && wanted <= CLASS_MAY; wanted++) {
        const bitset_t *set = wanted == CLASS_MUST ? explanation->must : explanation->may;
        if (!bitset_count(set))
            continue;
        line_format(line, class_style(wanted), "%s %s ",
                    wanted == CLASS_MAY && column->must ? " " : "", class_name(wanted));
        line_add_elements(line, STYLE_PLAIN, matrix->system, set);
    }
    if (!column->may)
        line_add(line, STYLE_DIM, explanation->complete ? " needs none" : " undecided");
    else if (!explanation->complete)
        line_add(line, STYLE_UNDECIDED, ", and perhaps more");
}
