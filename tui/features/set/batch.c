#include "tui/features/set/batch.h"

#include <string.h>

#include "tui/features/set/runner.h"
#include "tui/features/set/summary.h"

// Seconds that a member gets before the others have had their turn.
static const double PATIENCE = 10;
enum { WIDEST_NAME = 60 };

typedef struct {
    const options_t *options;
    set_t set;
    runner_t runner;
    size_t width; // of the names
} batch_t;

static void measure_names(batch_t *batch) {
    for (size_t i = 0; i < batch->set.members.count; i++) {
        size_t width = text_width(member_name(&batch->set, &batch->set.members.items[i]));
        batch->width = width > batch->width && width <= WIDEST_NAME ? width : batch->width;
    }
}

// Each line leaves at once, so that a run which is killed has printed all that it settled.
static void print_member(batch_t *batch, const member_t *member, json_t *report) {
    if (option_given(batch->options, "json")) {
        shell_print_json(json_incref(report));
        return;
    }
    page_t page = {0};
    line_add_member(page_add(&page, NONE), &batch->set, member, batch->width);
    shell_print_page(&page);
}

static void on_news(void *context, member_t *member, json_t *report) {
    if (report)
        print_member(context, member, report);
}

static void on_message(void *context, const char *text) {
    (void)context;
    // An empty page clears the line of progress.
    shell_print_page(&(page_t){0});
    fputs(text, stderr);
}

static void show_progress(void *context, line_t *line) {
    const batch_t *batch = context;
    line_format(line, STYLE_PLAIN, "%zu of %zu checked", batch->runner.done,
                batch->set.members.count);
    if (batch->runner.next_round.count)
        line_format(line, STYLE_PLAIN, ", %zu put off", batch->runner.next_round.count);
    if (batch->runner.member)
        line_format(line, STYLE_PLAIN, "; now %s", member_name(&batch->set, batch->runner.member));
}

static void print_summary(const batch_t *batch, bool timed) {
    if (option_given(batch->options, "json"))
        return;
    page_t page = {0};
    if (batch->set.members.count)
        page_add(&page, NONE);
    summarise_cores(&batch->set, &page);
    summarise_verdicts(&batch->set, &page);
    line_t *line = page_add(&page, NONE);
    line_add_set_tally(line, &batch->set);
    if (timed)
        line_format(line, STYLE_PLAIN, ", %.2f s", clock_seconds() - batch->options->started);
    shell_print_page(&page);
}

// A variant may lack a property, but one that all lack is a slip. A shard cannot tell.
static status_t check_property_names(const set_t *set, const options_t *options) {
    for (size_t i = 0; i < set->members.count; i++)
        if (set->members.items[i].trouble && !set->members.items[i].cells.count)
            return STATUS_OK;
    const char *name;
    for (size_t i = 0;
         set->whole == set->members.count && (name = option_nth(options, "property", i)); i++) {
        size_t column = 0;
        while (column < set->columns.count &&
               strcmp(set->columns.items[column].goal.name, name) != 0)
            column++;
        if (column == set->columns.count)
            return shell_fail("no model of the set has a property '%s'", name);
    }
    return STATUS_OK;
}

status_t batch_check(const options_t *options) {
    batch_t batch = {.options = options};
    status_t status = STATUS_ERROR;
    if (set_from_options(&batch.set, options)) {
        measure_names(&batch);
        batch.runner = (runner_t){&batch.set,
                                  {options, .cores = option_given(options, "cores"),
                                   .signals = option_given(options, "json")},
                                  PATIENCE,
                                  on_news,
                                  on_message,
                                  .context = &batch};
        runner_start(&batch.runner, options_deadline(options));
        shell_wait(show_progress, &batch);
        runner_free(&batch.runner);
        print_summary(&batch, true);
        status = status_worst(set_status(&batch.set), check_property_names(&batch.set, options));
    }
    set_free(&batch.set);
    return status;
}

status_t batch_merge(const options_t *options) {
    batch_t batch = {.options = options};
    set_t *set = &batch.set;
    status_t status = STATUS_ERROR;
    if (set_from_reports(set, options, option_given(options, "json"))) {
        measure_names(&batch);
        for (size_t i = 0; i < set->members.count; i++)
            print_member(&batch, &set->members.items[i], set->members.items[i].report);
        print_summary(&batch, false);
        status = set_status(set);
    }
    if (set->members.count && set->members.count < set->whole) {
        shell_warn("the reports lack %zu of the set's %zu models", set->whole - set->members.count,
                   set->whole);
        status = status_worst(status, STATUS_UNKNOWN);
    }
    set_free(set);
    return status;
}
