// --help, from the tables.
#include <string.h>

#include "tui/feature.h"

enum { HELP_COLUMN = 28, HELP_WIDTH = 80 };

// `term` on the left and `meaning` on the right, wrapped whether or not there is a terminal.
static void add_entry(page_t *page, const char *term, const char *meaning) {
    line_t *line = page_format(page, STYLE_KEY, "  %s", term);
    line_t text = {0};
    line_add(&text, STYLE_PLAIN, meaning ? meaning : "");
    for (size_t from = 0, to; from < text.text.count; from = to) {
        if (line_width(line) + 2 > HELP_COLUMN)
            line = page_add(page, NONE);
        line_pad(line, HELP_COLUMN);
        line->gutter = HELP_COLUMN;
        to = line_break(&text, from, HELP_WIDTH - HELP_COLUMN - 1);
        line_add_bytes(line, STYLE_PLAIN, text.text.items + from, to - from);
    }
    line_free(&text);
}

static void add_heading(page_t *page, const char *heading) {
    page_add(page, NONE);
    page_format(page, STYLE_HEADING, "%s", heading);
}

static void add_options(page_t *page, const subcommand_t *subcommand, bool common) {
    bool headed = false;
    EACH_ENTRY (option_t, option, options) {
        if (!option->subcommands != common || !option_applies(option, subcommand))
            continue;
        if (!headed)
            add_heading(page, common ? "Options of every command:" : "Options:");
        headed = true;
        char *term = xformat("--%s%s%s", option->name, option->argument ? " " : "",
                             option->argument ? option->argument : "");
        add_entry(page, term, option->help);
        free(term);
    }
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const subcommand_t *)a)->name, ((const subcommand_t *)b)->name);
}

static void add_subcommands(page_t *page) {
    VEC(subcommand_t) sorted = {0};
    EACH_ENTRY (subcommand_t, subcommand, subcommands)
        vec_push(&sorted, *subcommand);
    if (sorted.count)
        qsort(sorted.items, sorted.count, sizeof *sorted.items, by_name);
    add_heading(page, "Commands:");
    for (size_t i = 0; i < sorted.count; i++) {
        const subcommand_t *subcommand = &sorted.items[i];
        char *term =
            xformat("%s %s", subcommand->name, subcommand->operands ? subcommand->operands : "");
        add_entry(page, term, subcommand->help);
        free(term);
    }
    vec_free(&sorted);
}

void shell_print_help(const options_t *options) {
    const subcommand_t *subcommand = options->subcommand;
    page_t page = {0};
    if (subcommand == subcommand_find("screen")) {
        page_format(&page, STYLE_STRONG, "Usage: gloss [COMMAND] [OPTION...] [FILE...]");
        page_format(&page, STYLE_PLAIN,
                    "Proves the properties of a Lustre model, and shows why they hold.");
        page_format(&page, STYLE_PLAIN, "'gloss COMMAND --help' lists a command's own options.");
        add_subcommands(&page);
    } else {
        page_format(&page, STYLE_STRONG, "Usage: gloss %s [OPTION...] %s", subcommand->name,
                    subcommand->operands ? subcommand->operands : "");
        page_format(&page, STYLE_PLAIN, "%s", subcommand->help);
    }
    add_options(&page, subcommand, false);
    add_options(&page, subcommand, true);
    add_heading(&page, "Exit status, the first that applies:");
    add_entry(&page, "2", "bad usage, a bad model, or a failed write");
    add_entry(&page, "1", "something is falsified");
    add_entry(&page, "3", "something is unknown or incomplete");
    add_entry(&page, "0", "otherwise");
    shell_print_page(&page);
}
