#include "tui/features/coverage/report.h"

#include <csv.h>
#include <string.h>

#include "tui/features/coverage/findings.h"

// ---- Text

static void add_section(page_t *page, const char *title) {
    page_add(page, NONE);
    page_format(page, STYLE_HEADING, "%s", title);
}

static void add_findings(const matrix_t *matrix, page_t *page) {
    add_section(page, "Findings");
    for (size_t i = 0; i < matrix->findings->count; i++) {
        const finding_t *finding = &matrix->findings->items[i];
        matrix_add_finding(matrix, finding, page_indent(page, 2));
        line_add_conflict(page_indent(page, 4), matrix->system, &finding->conflict);
    }
    if (!audit_complete(matrix->audit, matrix->index) || !matrix->findings->count)
        line_add_audit_remark(page_indent(page, 2), matrix->audit, matrix->index);
}

static void add_subject(const matrix_t *matrix, page_t *page) {
    page_format(page, STYLE_STRONG, "%s, node %s", matrix->model->sources.items[0].path,
                matrix->system->name);
    if (matrix->columns.count && matrix->rows.count) {
        add_section(page, "What each property needs");
        for (size_t i = 0; i < matrix->columns.count; i++)
            matrix_add_needs(matrix, i, page_add(page, NONE));
        add_section(page, "Which properties need each element");
        matrix_add_heading(matrix, page);
        for (size_t i = 0; i < matrix->rows.count; i++)
            if (!bitset_has(matrix->unneeded, matrix->rows.items[i]))
                matrix_add_row(matrix, matrix->rows.items[i], page_add(page, NONE));
    }
    if (bitset_count(matrix->unneeded)) {
        add_section(page, "No property needs");
        line_add_elements(page_indent(page, 2), STYLE_PLAIN, matrix->system, matrix->unneeded);
    }
    page_add(page, NONE);
    matrix_add_figures(matrix, page);
    page_add(page, NONE);
    matrix_add_summary(matrix, page_add(page, NONE));
    add_findings(matrix, page);
}

void coverage_text(const audit_t *audit, page_t *page) {
    for (size_t i = 0; i < audit->analysis->subjects.count; i++) {
        matrix_t matrix = matrix_of(audit, i);
        if (i > 0)
            page_add(page, NONE);
        add_subject(&matrix, page);
        matrix_free(&matrix);
    }
}

// ---- JSON

static json_t *json_of_row(const matrix_t *matrix, uint32_t index) {
    const element_t *element = &matrix->system->elements.items[index];
    json_t *users[] = {
        [CLASS_UNDECIDED] = json_array(), [CLASS_MUST] = json_array(), [CLASS_MAY] = json_array()};
    for (size_t i = 0; i < matrix->columns.count; i++) {
        const column_t *column = &matrix->columns.items[i];
        element_class_t element_class = outcome_class(column->outcome, index);
        if (element_class != CLASS_IRRELEVANT)
            json_array_append_new(users[element_class],
                                  json_of_text(matrix->system->goals.items[column->goal].name));
    }
    return json_pack("{so si so so so}", "name", json_of_text(element->name), "line",
                     (int)span_line(matrix->model, element->span), "must", users[CLASS_MUST], "may",
                     users[CLASS_MAY], "undecided", users[CLASS_UNDECIDED]);
}

static json_t *json_of_matrix(const matrix_t *matrix) {
    json_t *rows = json_array(), *columns = json_array();
    for (size_t i = 0; i < matrix->rows.count; i++)
        json_array_append_new(rows, json_of_row(matrix, matrix->rows.items[i]));
    for (size_t i = 0; i < matrix->columns.count; i++) {
        const column_t *column = &matrix->columns.items[i];
        json_array_append_new(
            columns,
            json_pack("{so si si si}", "name",
                      json_of_text(matrix->system->goals.items[column->goal].name), "ivc",
                      (int)column->ivc, "must", (int)column->must, "may", (int)column->may));
    }
    return json_pack("{so si si si si so so so so}", "node", json_of_text(matrix->system->name),
                     "total", (int)matrix->rows.count, "ivc", (int)bitset_count(matrix->all.ivc),
                     "must", (int)bitset_count(matrix->all.must), "model",
                     (int)bitset_count(matrix->all.may), "unneeded",
                     json_of_elements(matrix->system, matrix->unneeded), "undecided",
                     json_of_elements(matrix->system, matrix->all.open), "properties", columns,
                     "elements", rows);
}

json_t *coverage_json(const audit_t *audit) {
    json_t *json = report_json(audit->analysis), *nodes = json_array(), *findings = json_array();
    bool complete = true;
    for (size_t i = 0; i < audit->analysis->subjects.count; i++) {
        matrix_t matrix = matrix_of(audit, i);
        json_array_append_new(nodes, json_of_matrix(&matrix));
        for (size_t j = 0; j < matrix.findings->count; j++)
            json_array_append_new(
                findings, json_of_finding(matrix.model, matrix.system, &matrix.findings->items[j]));
        complete &= audit_complete(audit, i);
        matrix_free(&matrix);
    }
    json_object_set_new(json, "coverage", nodes);
    json_object_set_new(json, "findings", findings);
    json_object_set_new(json, "findings_complete", json_boolean(complete));
    return json;
}

// ---- CSV

// A spreadsheet would run a name that starts like a formula, unless an apostrophe comes first.
static void write_name(FILE *stream, const char *before, const char *name) {
    char *cell = xformat("%s%s", *name && strchr("=+-@\t\r", *name) ? "'" : "", name);
    fputs(before, stream);
    csv_fwrite(stream, cell, strlen(cell));
    free(cell);
}

static void write_row(const matrix_t *matrices, size_t count, size_t own, uint32_t index,
                      FILE *stream) {
    const matrix_t *matrix = &matrices[own];
    const element_t *element = &matrix->system->elements.items[index];
    write_name(stream, "", matrix->system->name);
    write_name(stream, ",", element->name);
    fprintf(stream, ",%u,%s", span_line(matrix->model, element->span),
            class_name(matrix_class(matrix, index)));
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < matrices[i].columns.count; j++)
            fprintf(stream, ",%s",
                    i == own ? class_name(outcome_class(matrix->columns.items[j].outcome, index))
                             : "");
    fputc('\n', stream);
}

void coverage_csv(const audit_t *audit, FILE *stream) {
    size_t count = audit->analysis->subjects.count;
    matrix_t *matrices = xcalloc(count, sizeof *matrices);
    fputs("node,element,line,all properties", stream);
    for (size_t i = 0; i < count; i++) {
        matrices[i] = matrix_of(audit, i);
        for (size_t j = 0; j < matrices[i].columns.count; j++)
            write_name(stream, ",",
                       matrices[i].system->goals.items[matrices[i].columns.items[j].goal].name);
    }
    fputc('\n', stream);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < matrices[i].rows.count; j++)
            write_row(matrices, count, i, matrices[i].rows.items[j], stream);
    for (size_t i = 0; i < count; i++)
        matrix_free(&matrices[i]);
    free(matrices);
}

bool coverage_write(const audit_t *audit, coverage_writer_t writer, const char *path) {
    output_t output;
    if (!output_open(&output, path))
        return false;
    writer(audit, output.stream);
    return output_commit(&output);
}
