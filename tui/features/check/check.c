// `gloss check` and `gloss explain`.
#include <errno.h>
#include <math.h>
#include <string.h>

#include "tui/feature.h"
#include "tui/text/destination.h"

// Seconds of --timeout that a hard file must leave to each file after it.
static const double RESERVE = 1;

static double deadline_for(const options_t *options, size_t later_files) {
    double deadline = options_deadline(options), later = (double)later_files;
    double left = fmax(deadline - clock_seconds(), 0);
    return deadline > 0 ? deadline - later * fmin(RESERVE, left / (later + 1)) : 0;
}

static status_t report(analysis_t *analysis, FILE *junit) {
    status_t status = analysis_status(analysis);
    if (analysis->died)
        shell_warn("%s: %s", analysis->model->sources.items[0].path, analysis->trouble);
    EACH_FEATURE (feature)
        if (feature->conclude)
            status = status_worst(status, feature->conclude(analysis));
    if (junit)
        report_junit(analysis, junit);
    if (option_given(analysis->options, "json")) {
        shell_print_json(report_json(analysis));
    } else {
        page_t page = {0};
        report_text(analysis, &page);
        shell_print_page(&page);
    }
    return status;
}

// Gives up a report that would replace a model.
static bool may_write_junit(const options_t *options, const model_t *model, output_t *junit) {
    const char *path = option_text(options, "junit");
    const char *refusal = path ? destination_refusal(model, path, 0) : NULL;
    if (refusal) {
        shell_fail("%s is %s", path, refusal);
        output_discard(junit);
    }
    return !refusal;
}

static status_t analyse_file(const options_t *options, size_t index, bool explains,
                             output_t *junit) {
    load_options_t loading = options_for_loading(options);
    model_t *model = model_load(options->files.items[index], &loading);
    status_t status = STATUS_ERROR;
    if (!may_write_junit(options, model, junit)) {
        model_free(model);
        return status;
    }
    if (shell_diagnose(options, model)) {
        analysis_t *analysis = analysis_new(model, options);
        analysis->explains = explains;
        analysis->mode = (explain_mode_t)option_choice(options, "mode", EXPLAIN_ALL);
        analysis_start(analysis, deadline_for(options, options->files.count - index - 1));
        shell_wait(analysis_progress, analysis);
        status = report(analysis, junit->stream);
        analysis_free(analysis);
    } else {
        if (junit->stream)
            report_junit_failure(model, junit->stream);
        if (option_given(options, "json"))
            shell_print_json(report_json_failure(model));
    }
    model_free(model);
    return status;
}

static status_t analyse_files(const options_t *options, bool explains) {
    const char *junit_path = option_text(options, "junit");
    output_t junit = {0};
    if (junit_path && !output_open(&junit, junit_path))
        return shell_fail("cannot write %s: %s", junit_path, strerror(errno));
    if (junit_path)
        fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n", junit.stream);

    status_t status = STATUS_OK;
    size_t done = 0;
    for (; done < options->files.count && !shell_interrupted(); done++) {
        status = status_worst(status, analyse_file(options, done, explains, &junit));
        if (junit_path && !junit.stream)
            return status;
    }
    if (done < options->files.count)
        status = status_worst(status, STATUS_UNKNOWN);

    if (junit_path && (fputs("</testsuites>\n", junit.stream), !output_commit(&junit)))
        return shell_fail("cannot write %s: %s", junit_path, strerror(errno));
    return status;
}

static status_t run_check(const options_t *options) {
    return analyse_files(options, false);
}

static status_t run_explain(const options_t *options) {
    return analyse_files(options, true);
}

static const subcommand_t subcommands[] = {
    {"check", "FILE...", "Prove or falsify each property", .run = run_check},
    {"explain", "FILE...", "Check, and say which equations each proof rests on",
     .run = run_explain},
    {0},
};

static const option_t options[] = {
    {"mode", "quick|minimal|must|all", "explain",
     "Find the proof's core, one minimal core, the MUST elements, or (the default) every minimal "
     "core"},
    {"junit", "OUT.xml", "check explain", "Also write the results as JUnit XML"},
    {0},
};

const feature_t check_feature = {.subcommands = subcommands, .options = options};
