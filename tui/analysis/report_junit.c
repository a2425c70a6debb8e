// The report for pipelines: a test suite for each file, and a test case for each goal.
#include <string.h>

#include "tui/analysis/report.h"

static void write_escaped(FILE *stream, const char *text) {
    line_t safe = {0};
    line_add(&safe, STYLE_PLAIN, text);
    for (const char *at = line_text(&safe); *at; at++) {
        if (strchr("<>&\"", *at))
            fprintf(stream, "&#%d;", *at);
        else
            fputc(*at, stream);
    }
    line_free(&safe);
}

static void write_attribute(FILE *stream, const char *name, const char *value) {
    fprintf(stream, " %s=\"", name);
    write_escaped(stream, value);
    fputc('"', stream);
}

// A goal that is not known to hold must not pass, so an unknown one is an error, not a skip.
static status_t case_status(const subject_t *subject, uint32_t goal) {
    const outcome_t *outcome = &subject->outcomes.items[goal];
    return status_worst(
        verdict_status(&subject->system->goals.items[goal], outcome->result.verdict),
        outcome_finished(outcome) ? STATUS_OK : STATUS_UNKNOWN);
}

static void write_case(FILE *stream, const analysis_t *analysis, const subject_t *subject,
                       uint32_t index) {
    const goal_t *goal = &subject->system->goals.items[index];
    const result_t *result = &subject->outcomes.items[index].result;
    const source_t *source = &analysis->model->sources.items[goal->span.file];
    fputs("    <testcase", stream);
    write_attribute(stream, "name", goal->name);
    write_attribute(stream, "classname", subject->system->name);
    write_attribute(stream, "file", source->path);
    fprintf(stream, " line=\"%u\" time=\"%.3f\">\n", source_line(source, goal->span.start),
            result->seconds);

    status_t status = case_status(subject, index);
    const char *tag = status == STATUS_OK          ? "system-out"
                      : status == STATUS_FALSIFIED ? "failure"
                                                   : "error";
    fprintf(stream, "      <%s", tag);
    if (status != STATUS_OK)
        write_attribute(stream, "message",
                        status == STATUS_UNKNOWN && result->verdict != VERDICT_UNKNOWN
                            ? "incomplete"
                            : verdict_word(goal, result->verdict));
    fputc('>', stream);
    page_t page = {0};
    report_outcome(analysis, subject, index, &page);
    for (size_t i = 0; i < page.count; i++) {
        write_escaped(stream, line_text(&page.items[i].line));
        fputc('\n', stream);
    }
    page_free(&page);
    fprintf(stream, "</%s>\n    </testcase>\n", tag);
}

static void open_suite(FILE *stream, const model_t *model, const size_t counts[], double seconds) {
    fputs("  <testsuite", stream);
    write_attribute(stream, "name", model->sources.items[0].path);
    fprintf(stream, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n",
            counts[STATUS_OK] + counts[STATUS_FALSIFIED] + counts[STATUS_UNKNOWN],
            counts[STATUS_FALSIFIED], counts[STATUS_UNKNOWN], seconds);
}

void report_junit(const analysis_t *analysis, FILE *stream) {
    size_t counts[STATUS_UNKNOWN + 1] = {0};
    const subject_t *end = analysis->subjects.items + analysis->subjects.count;
    for (const subject_t *subject = analysis->subjects.items; subject < end; subject++)
        for (uint32_t goal = 0; goal < subject->outcomes.count; goal++)
            counts[case_status(subject, goal)] += subject->outcomes.items[goal].wanted;
    open_suite(stream, analysis->model, counts, analysis->ended - analysis->started);
    for (const subject_t *subject = analysis->subjects.items; subject < end; subject++)
        for (uint32_t goal = 0; goal < subject->outcomes.count; goal++)
            if (subject->outcomes.items[goal].wanted)
                write_case(stream, analysis, subject, goal);
    fputs("  </testsuite>\n", stream);
}

void report_junit_failure(const model_t *model, FILE *stream) {
    open_suite(stream, model, (const size_t[]){[STATUS_UNKNOWN] = 1}, 0);
    fputs("    <testcase name=\"load\"", stream);
    write_attribute(stream, "classname", model->sources.items[0].path);
    fputs(">\n      <error message=\"the model cannot be checked\">", stream);
    for (size_t i = 0; i < model->diagnostics.count; i++) {
        const diagnostic_t *diagnostic = &model->diagnostics.items[i];
        char *text = diagnostic_format(&model->sources.items[diagnostic->span.file], diagnostic);
        text[strcspn(text, "\n")] = '\0';
        write_escaped(stream, text);
        fputc('\n', stream);
        free(text);
    }
    fputs("</error>\n    </testcase>\n  </testsuite>\n", stream);
}
