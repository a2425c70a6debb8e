// --help, from the tables.
#include "tui/feature.h"

enum { HELP_COLUMN = 28, HELP_WIDTH = 80 };

// `term` on the left and `meaning` on the right, wrapped whether or not there is a terminal.
static void add_entry(page_t *page, const char *term, const char *meaning) {
    line_t *line = page_format(page, STYLE_KEY, "  %s", term);
    line_t text = {0};
    line_add(&text, STYLE_PLAIN, meaning);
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

static void add_option(page_t *page, const option_t *option) {
    char *term = xformat("--%s%s%s", option->name, option->argument ? " " : "",
                         option->argument ? option->argument : "");
    add_entry(page, term, option->help);
    free(term);
}

// Those that the subcommand shares with all others, or else its own.
static void add_options(page_t *page, const subcommand_t *subcommand, bool common) {
    size_t start = page->count;
    EACH_ENTRY (option_t, option, options) {
        if (!option->subcommands != common || !option_offered(option, subcommand))
            continue;
        if (page->count == start)
            add_heading(page, common ? "Common options:" : "Options:");
        add_option(page, option);
    }
}

static void add_overview(page_t *page) {
    page_format(page, STYLE_STRONG, "Usage: gloss [COMMAND] [OPTION...] [FILE...]");
    page_format(page, STYLE_PLAIN,
                "Prove the properties of a Lustre model, and show why they hold.");
    add_heading(page, "Commands:");
    EACH_ENTRY (subcommand_t, subcommand, subcommands) {
        char *term =
            xformat("%s %s", subcommand->name, subcommand->operands ? subcommand->operands : "");
        add_entry(page, term, subcommand->help);
        free(term);
    }
    add_heading(page, "Common options ('gloss COMMAND --help' adds a command's own):");
    EACH_ENTRY (option_t, option, options)
        if (!option->subcommands)
            add_option(page, option);
    add_heading(page, "Exit status, the first that applies:");
    add_entry(page, "2", "Bad usage, a bad model, or a failed write");
    add_entry(page, "1", "Something is falsified");
    add_entry(page, "3", "Something is unknown or incomplete");
    add_entry(page, "0", "Otherwise");
}

static void add_subcommand(page_t *page, const subcommand_t *subcommand) {
    page_format(page, STYLE_STRONG, "Usage: gloss %s [OPTION...] %s", subcommand->name,
                subcommand->operands ? subcommand->operands : "");
    page_format(page, STYLE_PLAIN, "%s.", subcommand->help);
    add_options(page, subcommand, false);
    add_options(page, subcommand, true);
}

void shell_print_help(const options_t *options) {
    page_t page = {0};
    if (options->named)
        add_subcommand(&page, options->subcommand);
    else
        add_overview(&page);
    shell_print_page(&page);
}
