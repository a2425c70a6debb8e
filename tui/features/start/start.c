// The screen and scripts as subcommands, and the options that all subcommands share.
#include <string.h>

#include "tui/feature.h"
#include "tui/text/script_text.h"

static status_t run_screen(const options_t *options) {
    return screen_run(options, NULL);
}

static status_t run_script(const options_t *options) {
    options_t models = *options;
    const char *name = vec_pop(&models.files);
    const char *suffix = strrchr(name, '.');
    if (suffix && strcmp(suffix, ".lus") == 0)
        return shell_fail("%s is a model; the script comes last, or '-' for standard input", name);
    char *fault = NULL, *text = script_text_read(name, &fault);
    status_t status = text ? script_run(&models, NULL, name, text) : shell_fail("%s", fault);
    free(text);
    free(fault);
    return status;
}

static const subcommand_t subcommands[] = {
    {"screen", "[FILE...]", "Explore a model on the screen; the default", run_screen,
     .ignores = "json"},
    {"script", "[FILE...] SCRIPT", "Run the screen's commands from a file, or from '-'", run_script,
     .ignores = "json"},
    {0},
};

static const option_t options[] = {
    {"json", NULL, NULL, "Print one line of JSON for each file"},
    {"timeout", "SECONDS", NULL, "Stop then, and report what is settled"},
    {"property", "NAME", NULL, "Check only this property; may be repeated"},
    {"main", "NODE", NULL, "Take this node as the main one"},
    {"elements", "all|equations|annotated", NULL, "Choose what cores are made of"},
    {"allow-cycles", NULL, NULL, "Read instantaneous cycles as constraints"},
    {"compositional", NULL, NULL, "Replace calls by their contracts"},
    {"jobs", "N", NULL, "Use at most N threads (default: every core)"},
    {"memory", "N", NULL, "Give the solver at most N megabytes (default: half the machine's)"},
    {"theme", "NAME", NULL, "Use these colours: a theme's name or file"},
    {"help", NULL, NULL, "Show this help"},
    {"version", NULL, NULL, "Show the version"},
    {0},
};

const feature_t start_feature = {.subcommands = subcommands, .options = options};
