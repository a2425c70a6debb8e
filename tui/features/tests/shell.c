// `gloss tests`, and the measuring under `gloss sim`.
#include "tui/features/tests/folder.h"
#include "tui/features/tests/measure.h"
#include "tui/features/tests/report.h"
#include "tui/features/tests/tests.h"

typedef VEC(campaign_t) campaign_list_t;

static void show_progress(void *campaign, line_t *line) {
    line_add_tally(line, campaign);
}

// Runs them in turn, unless their options are wrong.
static status_t run_campaigns(campaign_list_t *campaigns) {
    for (size_t i = 0; i < campaigns->count; i++)
        if (!campaign_read_options(&campaigns->items[i]))
            return STATUS_ERROR;
    status_t status = STATUS_OK;
    for (size_t i = 0; i < campaigns->count; i++) {
        campaign_t *campaign = &campaigns->items[i];
        if (!shell_interrupted()) {
            campaign_start(campaign, NULL);
            shell_wait(show_progress, campaign);
        }
        if (campaign->trouble)
            shell_warn("%s", campaign->trouble);
        status = status_worst(status, campaign_status(campaign));
    }
    return status;
}

// Into `json`, or as text for null.
static void report(const campaign_list_t *campaigns, json_t *json) {
    page_t page = {0};
    for (size_t i = 0; i < campaigns->count; i++) {
        const campaign_t *campaign = &campaigns->items[i];
        if (json) {
            campaign_json(campaign, json);
            continue;
        }
        if (i > 0 || campaign->measures)
            page_add(&page, NONE);
        if (campaign->model->systems.count > 1)
            page_format(&page, STYLE_STRONG, "node %s", campaign->system->name);
        campaign_text(campaign, &page);
    }
    shell_print_page(&page);
}

static void free_campaigns(campaign_list_t *campaigns) {
    for (size_t i = 0; i < campaigns->count; i++)
        campaign_free(&campaigns->items[i]);
    vec_free(campaigns);
}

// A search that was killed leaves the folder's earlier suite alone.
static status_t save(campaign_list_t *campaigns, const char *folder) {
    for (size_t i = 0; i < campaigns->count; i++)
        if (!campaigns->items[i].finished) {
            shell_warn("nothing was written to %s", folder);
            return STATUS_UNKNOWN;
        }
    char *error = suite_write(folder, campaigns->items, campaigns->count);
    status_t status = error ? shell_fail("%s", error) : STATUS_OK;
    free(error);
    return status;
}

status_t tests_run(const options_t *options) {
    const char *folder = option_text(options, "out");
    model_t *model = shell_load(options, options->files.items[0]);
    if (!model)
        return STATUS_ERROR;
    campaign_list_t campaigns = {0};
    for (size_t i = 0; i < model->systems.count; i++)
        vec_push(&campaigns, (campaign_t){model, model->systems.items[i], .options = options});
    status_t status = run_campaigns(&campaigns);
    if (status != STATUS_ERROR) {
        if (folder)
            status = status_worst(status, save(&campaigns, folder));
        json_t *json = option_given(options, "json")
                           ? json_pack("{so}", "file", json_of_text(options->files.items[0]))
                           : NULL;
        report(&campaigns, json);
        if (json)
            shell_print_json(json);
        else if (!folder)
            puts("To keep the tests, give --out DIR.");
    }
    free_campaigns(&campaigns);
    model_free(model);
    return status;
}

status_t tests_measure(const options_t *options, const model_t *model, const trace_file_t *files,
                       char *const *names, size_t count, json_t *json) {
    if (!option_given(options, "criterion") && !option_given(options, "goal"))
        return STATUS_OK;
    campaign_list_t campaigns = {0};
    for (size_t i = 0; i < model->systems.count; i++) {
        campaign_t campaign = {model, model->systems.items[i], options, .measures = true};
        for (size_t j = 0; j < count; j++)
            if (files[j].run && run_system(files[j].run) == campaign.system) {
                vec_push(&campaign.tests, run_clone(files[j].run));
                vec_push(&campaign.names, xstrdup(names[j]));
            }
        vec_push(&campaigns, campaign);
    }
    status_t status = run_campaigns(&campaigns);
    if (status != STATUS_ERROR)
        report(&campaigns, json);
    free_campaigns(&campaigns);
    return status;
}
