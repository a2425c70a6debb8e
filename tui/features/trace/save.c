// Saves runs from the prompt, and from `check --trace`.
#include <ctype.h>
#include <string.h>

#include "tui/features/trace/state.h"
#include "tui/features/trace/trace_file.h"

bool trace_save(session_t *session, const char *path) {
    tracer_t *tracer = tracer_of(session);
    if (!tracer_needed(session))
        return false;
    if (!session->scripted && strcmp(path, "-") == 0)
        return session_fail(session, "name a file to write");
    // A counterexample's outputs are what goes wrong, not what is expected.
    trace_style_t style = {.expect = !tracer->broken, .brief = true};
    char *error = trace_file_save(session->model, path, tracer_run(tracer), style);
    bool saved = !error || session_fail(session, "%s", error);
    if (saved && strcmp(path, "-") != 0)
        session_say(session, "wrote %s", path);
    free(error);
    return saved;
}

// The pattern with the goal's name, made safe and unlike those `taken`, in place of its "{}".
static char *path_for(const char *pattern, const char *goal, const word_list_t *taken) {
    const char *gap = strstr(pattern, "{}");
    if (!gap)
        return xstrdup(pattern);
    char *name = xformat("%.100s", goal), *path = NULL;
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && (at == name || !strchr(".-", *at)))
            *at = '_';
    for (unsigned number = 1; !path || word_list_find(taken, path) != NONE; number++) {
        free(path);
        path = xformat("%.*s%s%s%.0u%s", (int)(gap - pattern), pattern, name, number > 1 ? "-" : "",
                       number > 1 ? number : 0, gap + 2);
    }
    free(name);
    return path;
}

static bool has_counterexample(const analysis_t *analysis) {
    for (size_t i = 0; i < analysis->subjects.count; i++) {
        const subject_t *subject = &analysis->subjects.items[i];
        for (size_t goal = 0; goal < subject->outcomes.count; goal++)
            if (subject->outcomes.items[goal].wanted &&
                subject->outcomes.items[goal].result.trace &&
                !subject->system->goals.items[goal].witness)
                return true;
    }
    return false;
}

status_t trace_save_counterexamples(analysis_t *analysis) {
    const char *pattern = option_text(analysis->options, "trace");
    if (!pattern)
        return STATUS_OK;
    if (analysis->options->files.count > 1)
        return shell_fail("--trace takes one model at a time");

    word_list_t written = {0};
    status_t status = STATUS_OK;
    const char *first = NULL;
    size_t left_out = 0;
    // A run that only shows something to be reachable must not take a counterexample's place.
    bool single = !strstr(pattern, "{}"), failures_only = single && has_counterexample(analysis);
    for (size_t i = 0; i < analysis->subjects.count; i++) {
        const subject_t *subject = &analysis->subjects.items[i];
        for (size_t goal = 0; goal < subject->outcomes.count && status == STATUS_OK; goal++) {
            const outcome_t *outcome = &subject->outcomes.items[goal];
            const char *name = subject->system->goals.items[goal].name;
            if (!outcome->wanted || !outcome->result.trace ||
                (failures_only && subject->system->goals.items[goal].witness))
                continue;
            if (first && single) {
                left_out++;
                continue;
            }
            first = name;
            char *path = path_for(pattern, name, &written);
            vec_push(&written, path);
            run_t *run = run_from_trace(subject->system, outcome->result.trace);
            char *error =
                trace_file_save(analysis->model, path, run, (trace_style_t){.locals = true});
            run_free(run);
            status = error ? shell_fail("%s", error) : STATUS_OK;
            free(error);
        }
    }
    if (!first)
        shell_warn("there is no counterexample, so %s was not written", pattern);
    if (left_out)
        shell_warn("%s holds the %s to %s; for the other %zu, use --property, or put {} "
                   "in the file's name to get one file each",
                   pattern, failures_only ? "counterexample" : "run", first, left_out);
    word_list_free(&written);
    return status;
}
