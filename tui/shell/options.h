// The command line: subcommands and options, as features declare them and as the user gave them.
#ifndef TUI_SHELL_OPTIONS_H
#define TUI_SHELL_OPTIONS_H

#include "lustre/lustre.h"

// Exit statuses. Combine them with status_worst.
typedef enum { STATUS_OK, STATUS_FALSIFIED, STATUS_ERROR, STATUS_UNKNOWN } status_t;

status_t status_worst(status_t a, status_t b);

typedef struct {
    const char *name; // without its dashes
    // Null for a flag. "N" must be a whole number, "SECONDS" a positive number, and "a|b|c" one of
    // those words; any other argument is free text. Every option may be repeated.
    const char *argument;
    // The subcommands that take it, as "check explain", where "screen" is plain `gloss FILE` and
    // `gloss script`; null for all. Two options may share a name if they share no subcommand.
    const char *subcommands;
    const char *help;
} option_t;

typedef struct options options_t;

typedef struct {
    const char *name;
    // As in the usage line, from which the number of files is checked: "FILE", "FILE...",
    // "OLD NEW", "[TOUR]".
    const char *operands;
    const char *help;
    status_t (*run)(const options_t *options);
    const char *ignores; // null, or the common options that mean nothing to it: "json theme"
} subcommand_t;

// The common options that say how to read and analyse a model.
#define MODEL_OPTIONS "timeout property main elements allow-cycles compositional jobs memory"

typedef struct {
    const option_t *option;
    const char *value;
} setting_t;

struct options {
    const subcommand_t *subcommand;
    bool named; // the command line names it; else it is the screen
    VEC(const char *) files;
    VEC(setting_t) settings;
    double started; // on clock_seconds
};

// Says what is wrong on standard error, and returns false. Free the options either way.
bool options_parse(options_t *options, int count, char **arguments);
// How many OUT options name the standard output.
size_t options_piped(const options_t *options);
void options_free(options_t *options);
bool option_applies(const option_t *option, const subcommand_t *subcommand);
// Does it apply, and have an effect? Help and completion list these.
bool option_offered(const option_t *option, const subcommand_t *subcommand);
// Null if there is none.
const subcommand_t *subcommand_find(const char *name);
// The place of a word among "a b c" or "a|b|c", which may be null; or NONE.
unsigned word_place(const char *words, const char *word);

// These read the last use of an option. The common ones are "json", "timeout", "property", "main",
// "elements", "jobs", "allow-cycles" and "compositional".
bool option_given(const options_t *options, const char *name);
const char *option_text(const options_t *options, const char *name); // or null
double option_number(const options_t *options, const char *name, double fallback);
// The place of its value among the words "a|b|c".
unsigned option_choice(const options_t *options, const char *name, unsigned fallback);
// Its use number `index`, or null past the last.
const char *option_nth(const options_t *options, const char *name, size_t index);

// When --timeout ends the whole run, on clock_seconds; or 0.
double options_deadline(const options_t *options);
load_options_t options_for_loading(const options_t *options);
// The elements that --elements chooses. The caller frees them.
bitset_t *options_elements(const options_t *options, const system_t *system);
// Does --property ask for this goal? Without that option it asks for all.
bool options_want_goal(const options_t *options, const goal_t *goal);

#endif
