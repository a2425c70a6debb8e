// `gloss coverage`, its commands, and the vacuity flag.
#include <errno.h>
#include <string.h>

#include "tui/features/coverage/flag.h"
#include "tui/features/coverage/report.h"
#include "tui/features/coverage/views.h"
#include "tui/session/writing.h"

static const struct {
    const char *name;
    coverage_writer_t write;
} formats[] = {{"csv", coverage_csv}, {"html", coverage_html}};

// ---- In the shell

static status_t print_reports(const options_t *options, const audit_t *audit) {
    status_t status = analysis_status(audit->analysis);
    for (size_t i = 0; i < audit->analysis->subjects.count; i++)
        if (!audit_complete(audit, i))
            status = status_worst(status, STATUS_UNKNOWN);
    if (option_given(options, "json")) {
        shell_print_json(coverage_json(audit));
    } else if (!options_piped(options)) {
        page_t page = {0};
        coverage_text(audit, &page);
        shell_print_page(&page);
    }
    for (size_t i = 0; i < COUNT(formats); i++) {
        const char *path = option_text(options, formats[i].name);
        if (path && !coverage_write(audit, formats[i].write, path))
            status = shell_fail("cannot write %s: %s", path, strerror(errno));
    }
    return status;
}

static status_t cover(analysis_t *analysis) {
    const options_t *options = analysis->options;
    analysis->explains = true;
    analysis->mode = option_choice(options, "mode", 2) + EXPLAIN_MINIMAL;
    audit_t audit = {0};
    analysis_start(analysis, options_deadline(options));
    audit_start(&audit, analysis, NULL);
    shell_wait(analysis_progress, analysis);
    if (analysis->trouble)
        shell_warn("%s", analysis->trouble);
    status_t status = print_reports(options, &audit);
    audit_free(&audit);
    return status;
}

static status_t run_coverage(const options_t *options) {
    model_t *model = shell_load(options, options->files.items[0]);
    if (!model)
        return STATUS_ERROR;
    analysis_t *analysis = analysis_new(model, options);
    status_t status = option_may_write(analysis, "csv", 0) && option_may_write(analysis, "html", 0)
                          ? cover(analysis)
                          : STATUS_ERROR;
    analysis_free(analysis);
    model_free(model);
    return status;
}

// ---- In a session

// The two views take turns: the list wants the source above it, and the matrix wants all the room.
static view_t *switch_to(session_t *session, const view_class_t *kind) {
    coverage_state(session);
    view_close(view_find(session, kind == &matrix_view ? &coverage_view : &matrix_view));
    return view_focus(session, kind);
}

SIMPLE_COMMAND(show_coverage, switch_to(session, &coverage_view))

static bool show_matrix(session_t *session, const char *argument) {
    bool transposed = strcmp(argument, "properties") == 0;
    if (*argument && !transposed && strcmp(argument, "elements") != 0)
        return session_fail(session, "the matrix has a row for `elements` or for `properties`");
    coverage_state(session)->transposed = transposed;
    return switch_to(session, &matrix_view);
}

static bool transpose(session_t *session, const char *argument) {
    (void)argument;
    coverage_state(session)->transposed ^= true;
    view_select(switch_to(session, &matrix_view), 0);
    return true;
}

static bool save_report(session_t *session, const char *path) {
    if (!command_may_write(session, path, 0))
        return false;
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT(formats); i++) {
        if (strcasecmp(dot + 1, formats[i].name) != 0)
            continue;
        if (!coverage_write(&coverage_state(session)->audit, formats[i].write, path))
            return session_fail(session, "cannot write %s: %s", path, strerror(errno));
        session_say(session, "Wrote %s%s", path,
                    jobs_activity() ? ", with what is settled so far" : "");
        return true;
    }
    return session_fail(session, "the report's name must end in .html or .csv");
}

static void forget(session_t *session) {
    coverage_state_t *state = session_state(session, &coverage_feature);
    audit_free(&state->audit);
    matrix_free(&state->matrix);
    vec_free(&state->entries);
}

static void changed(session_t *session, unsigned changes) {
    if (changes & CHANGE_SYSTEM)
        forget(session);
}

const feature_t coverage_feature = {
    .title = "Requirements",
    .subcommands =
        (const subcommand_t[]){
            {"coverage", "FILE", "Trace properties to elements; find vacuity and dead ends",
             .run = run_coverage},
            {0},
        },
    .options =
        (const option_t[]){
            {"csv", "OUT", "coverage", "Write the matrix as CSV"},
            {"html", "OUT", "coverage", "Write the report as one page, with the coloured source"},
            {"mode", "minimal|must|all", "coverage", "How far to explain each property (all)"},
            {"patience", "SECONDS", "coverage tests sim screen",
             "Give up a search that settles nothing for this long (10)"},
            {0},
        },
    .commands =
        (const command_t[]){
            {"coverage", NULL, "v", "Show coverage, vacuity and dead ends", .run = show_coverage},
            {"matrix", "[elements|properties]", "m", "Show the traceability matrix", show_matrix,
             "coverage", .hint = "matrix"},
            {"transpose", NULL, "m", "Turn the matrix the other way", transpose, "matrix",
             .hint = "transpose"},
            {"report", "FILE", "S", "Save the coverage report as .html or .csv", save_report,
             "coverage matrix", .hint = "save"},
            {0},
        },
    .views = (const view_class_t *const[]){&coverage_view, &matrix_view, NULL},
    .state_size = sizeof(coverage_state_t),
    .changed = changed,
    .decorate = coverage_decorate,
    .close = forget,
    .annotate = flag_annotate,
    .finish = flag_finish,
};
