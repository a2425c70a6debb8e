#include "tui/features/simulate/sim.h"

#include <dirent.h>
#include <string.h>

#include "tui/feature.h"
#include "tui/features/tests/measure.h"
#include "tui/features/trace/trace_file.h"
#include "tui/text/number.h"

enum { TABLE_STEPS = 20, LISTED_MISMATCHES = 10, JSON_TRACE_STEPS = 1000 };

typedef struct {
    const options_t *options;
    const model_t *model;
    word_list_t paths;
    VEC(trace_file_t) files; // by path
} batch_t;

static int is_trace_name(const struct dirent *entry) {
    const char *extension = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && extension &&
           (strcasecmp(extension, ".csv") == 0 || strcasecmp(extension, ".json") == 0);
}

// A folder stands for the traces in it.
static bool add_paths(word_list_t *paths, const char *path) {
    struct dirent **entries;
    int count = scandir(path, &entries, is_trace_name, versionsort);
    if (count < 0) {
        vec_push(paths, xstrdup(path));
        return true;
    }
    for (int i = 0; i < count; i++) {
        vec_push(paths, xformat("%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/",
                                entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    if (!count)
        shell_fail("%s holds no .csv or .json file", path);
    return count > 0;
}

static void print_message(const char *message) {
    line_t line = {0};
    line_add(&line, STYLE_PLAIN, message);
    fprintf(stderr, "%s\n", line_text(&line));
    line_free(&line);
}

// NONE also where --property asks for others.
static uint32_t failing_step(const batch_t *batch, const run_t *run, uint32_t goal) {
    bool wanted = options_want_goal(batch->options, &run_system(run)->goals.items[goal]);
    return wanted ? run_failing_step(run, goal) : NONE;
}

static status_t status_of(const batch_t *batch, const trace_file_t *file) {
    if (!file->run)
        return STATUS_ERROR;
    const system_t *system = run_system(file->run);
    bool failed = file->differing;
    for (uint32_t goal = 0; goal < system->goals.count; goal++)
        failed |=
            !system->goals.items[goal].witness && failing_step(batch, file->run, goal) != NONE;
    return failed                                     ? STATUS_FALSIFIED
           : run_broken_step(file->run, NULL) != NONE ? STATUS_UNKNOWN
                                                      : STATUS_OK;
}

static const char *constraint_name(const system_t *system, uint32_t constraint) {
    uint32_t element = system->constraints.items[constraint].element;
    return element == NONE ? "a type's constraint" : system->elements.items[element].name;
}

// ---- Text

static void add_table(run_t *run, page_t *page) {
    size_t length = run_length(run) < TABLE_STEPS ? run_length(run) : TABLE_STEPS;
    trace_t *trace = run_trace(run, length);
    report_trace(run_system(run), trace, NULL, page);
    trace_free(trace);
    if (length < run_length(run))
        page_format(page, STYLE_DIM, "  and so on: --trace FILE writes all the steps");
}

static void add_mismatches(const trace_file_t *file, page_t *page) {
    for (size_t i = 0; i < file->mismatches.count && i < LISTED_MISMATCHES; i++) {
        const mismatch_t *mismatch = &file->mismatches.items[i];
        const variable_t *variable = &run_system(file->run)->variables.items[mismatch->variable];
        char *computed = number_exact(&variable->type, mismatch->computed);
        char *expected = number_exact(&variable->type, mismatch->expected);
        page_format(page, STYLE_FALSIFIED, "  %s is %s at step %u, but the file expects %s",
                    variable->name, computed, mismatch->step, expected);
        free(computed);
        free(expected);
    }
    if (file->differing > LISTED_MISMATCHES)
        page_format(page, STYLE_FALSIFIED, "  and %zu more values differ",
                    file->differing - LISTED_MISMATCHES);
}

static void add_file(const batch_t *batch, size_t index, page_t *page) {
    const trace_file_t *file = &batch->files.items[index];
    const system_t *system = run_system(file->run);
    line_t *line = page_format(page, STYLE_STRONG, "%s: ", batch->paths.items[index]);
    line_add_count(line, STYLE_PLAIN, run_length(file->run), "step");
    line_format(line, STYLE_PLAIN, " of node %s", system->name);
    if (file->compared && !file->differing)
        line_add(line, STYLE_VALID, ", all outputs as expected");
    if (status_of(batch, file) == STATUS_OK)
        line_add(line, STYLE_VALID, ", no property fails");
    if (batch->paths.count == 1)
        add_table(file->run, page);
    for (uint32_t i = 0; i < system->goals.count; i++) {
        const goal_t *goal = &system->goals.items[i];
        uint32_t step = failing_step(batch, file->run, i);
        if (step != NONE)
            page_format(page, verdict_style(goal, VERDICT_FALSIFIED), "  %s %s at step %u",
                        goal->name, goal->witness ? "is reached" : "fails", step);
    }
    add_mismatches(file, page);
    uint32_t constraint, broken = run_broken_step(file->run, &constraint);
    if (broken != NONE)
        page_format(page, STYLE_WARNING,
                    "  the inputs break %s at step %u, so no property is judged from there on",
                    constraint_name(system, constraint), broken);
}

static void print_text(const batch_t *batch) {
    page_t page = {0};
    size_t passed = 0;
    for (size_t i = 0; i < batch->files.count; i++) {
        if (batch->files.items[i].run)
            add_file(batch, i, &page);
        passed += status_of(batch, &batch->files.items[i]) == STATUS_OK;
    }
    if (batch->files.count > 1)
        page_format(&page, STYLE_STRONG, "%zu of %zu traces pass", passed, batch->files.count);
    shell_print_page(&page);
}

// ---- JSON

static json_t *json_of_mismatch(const system_t *system, const mismatch_t *mismatch) {
    const variable_t *variable = &system->variables.items[mismatch->variable];
    char *expected = type_value_text(&variable->type, mismatch->expected);
    char *computed = type_value_text(&variable->type, mismatch->computed);
    json_t *json = json_pack("{s:s, s:i, s:s, s:s}", "signal", variable->name, "step",
                             (int)mismatch->step, "expected", expected, "computed", computed);
    free(expected);
    free(computed);
    return json;
}

static json_t *json_of_file(const batch_t *batch, size_t index) {
    const trace_file_t *file = &batch->files.items[index];
    json_t *json = json_pack("{s:o, s:b}", "inputs", json_of_text(batch->paths.items[index]),
                             "passed", status_of(batch, file) == STATUS_OK);
    if (!file->run) {
        json_object_set_new(json, "error", json_of_text(file->error));
        return json;
    }
    const system_t *system = run_system(file->run);
    json_t *failures = json_array(), *mismatches = json_array();
    for (uint32_t i = 0; i < system->goals.count; i++)
        if (failing_step(batch, file->run, i) != NONE && !system->goals.items[i].witness)
            json_array_append_new(failures, json_pack("{s:o, s:i}", "name",
                                                      json_of_text(system->goals.items[i].name),
                                                      "step", (int)run_failing_step(file->run, i)));
    for (size_t i = 0; i < file->mismatches.count; i++)
        json_array_append_new(mismatches, json_of_mismatch(system, &file->mismatches.items[i]));
    json_object_update_new(json,
                           json_pack("{s:s, s:I, s:o, s:I, s:I, s:o}", "node", system->name,
                                     "length", (json_int_t)run_length(file->run), "failures",
                                     failures, "compared", (json_int_t)file->compared, "differing",
                                     (json_int_t)file->differing, "mismatches", mismatches));
    uint32_t constraint, broken = run_broken_step(file->run, &constraint);
    if (broken != NONE)
        json_object_set_new(json, "broken",
                            json_pack("{s:o, s:i}", "assertion",
                                      json_of_text(constraint_name(system, constraint)), "step",
                                      (int)broken));
    return json;
}

// A run can only falsify: a goal that none breaks is unknown.
static json_t *json_of_goal(const batch_t *batch, const system_t *system, uint32_t index) {
    const goal_t *goal = &system->goals.items[index];
    json_t *json =
        json_pack("{s:o, s:s, s:s, s:s}", "name", json_of_text(goal->name), "node", system->name,
                  "kind", goal->kind, "verdict", verdict_name(VERDICT_UNKNOWN));
    for (size_t i = 0; i < batch->files.count; i++) {
        run_t *run = batch->files.items[i].run;
        uint32_t step = run && run_system(run) == system ? run_failing_step(run, index) : NONE;
        if (step == NONE)
            continue;
        trace_t *trace = step < JSON_TRACE_STEPS ? run_trace(run, step + 1) : NULL;
        json_t *shown =
            trace ? json_of_trace(system, trace) : json_pack("{s:i}", "length", (int)step + 1);
        json_object_update_new(json, json_pack("{s:s, s:i, s:o, s:o}", "verdict",
                                               verdict_name(VERDICT_FALSIFIED), "step", (int)step,
                                               "inputs", json_of_text(batch->paths.items[i]),
                                               "trace", shown));
        trace_free(trace);
        break;
    }
    return json;
}

static json_t *json_of_batch(const batch_t *batch) {
    json_t *goals = json_array(), *runs = json_array();
    for (size_t i = 0; i < batch->model->systems.count; i++) {
        const system_t *system = batch->model->systems.items[i];
        for (uint32_t goal = 0; goal < system->goals.count; goal++)
            if (options_want_goal(batch->options, &system->goals.items[goal]))
                json_array_append_new(goals, json_of_goal(batch, system, goal));
    }
    for (size_t i = 0; i < batch->files.count; i++)
        json_array_append_new(runs, json_of_file(batch, i));
    return json_pack("{s:o, s:o, s:o}", "file", json_of_text(batch->options->files.items[0]),
                     "properties", goals, "runs", runs);
}

// ---- The subcommand

static status_t read_files(batch_t *batch) {
    status_t status = STATUS_OK;
    for (size_t i = 0; i < batch->paths.count && !shell_interrupted(); i++) {
        trace_file_t file =
            trace_file_read(batch->paths.items[i], batch->model, batch->model->systems.items[0]);
        for (size_t j = 0; file.run && j < file.warnings.count; j++)
            print_message(file.warnings.items[j]);
        if (file.error)
            print_message(file.error);
        vec_push(&batch->files, file);
        status = status_worst(status, status_of(batch, &file));
    }
    return batch->files.count < batch->paths.count ? status_worst(status, STATUS_UNKNOWN) : status;
}

static status_t write_run(const batch_t *batch, const char *path) {
    if (!path || !batch->files.count || !batch->files.items[0].run)
        return STATUS_OK;
    trace_style_t style = {.expect = true};
    char *error = trace_file_save(batch->model, path, batch->files.items[0].run, style);
    status_t status = error ? shell_fail("%s", error) : STATUS_OK;
    free(error);
    return status;
}

static status_t run_batch(batch_t *batch) {
    const options_t *options = batch->options;
    const char *output = option_text(options, "trace");
    for (size_t i = 0; option_nth(options, "inputs", i); i++)
        if (!add_paths(&batch->paths, option_nth(options, "inputs", i)))
            return STATUS_ERROR;
    if (output && batch->paths.count > 1)
        return shell_fail("--trace takes one trace as --inputs");
    status_t status = read_files(batch);
    status = status_worst(status, write_run(batch, output));
    if (output && strcmp(output, "-") == 0)
        return status;
    json_t *json = option_given(options, "json") ? json_of_batch(batch) : NULL;
    if (!json)
        print_text(batch);
    status = status_worst(status, tests_measure(options, batch->model, batch->files.items,
                                                batch->paths.items, batch->files.count, json));
    if (json)
        shell_print_json(json);
    return status;
}

status_t sim_run(const options_t *options) {
    if (!option_given(options, "inputs"))
        return shell_fail("sim needs --inputs, with a trace or a folder of traces");
    model_t *model = shell_load(options, options->files.items[0]);
    if (!model)
        return STATUS_ERROR;
    batch_t batch = {.options = options, .model = model};
    status_t status = run_batch(&batch);
    for (size_t i = 0; i < batch.files.count; i++)
        trace_file_free(&batch.files.items[i]);
    vec_free(&batch.files);
    word_list_free(&batch.paths);
    model_free(model);
    return status;
}
