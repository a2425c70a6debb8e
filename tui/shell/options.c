#include "tui/shell/options.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "tui/feature.h"

status_t status_worst(status_t a, status_t b) {
    static const int rank[] = {
        [STATUS_OK] = 0, [STATUS_UNKNOWN] = 1, [STATUS_FALSIFIED] = 2, [STATUS_ERROR] = 3};
    return rank[a] >= rank[b] ? a : b;
}

unsigned word_place(const char *words, const char *word) {
    size_t length = strlen(word);
    for (unsigned place = 0; words && *words; place++) {
        size_t span = strcspn(words, " |");
        if (span == length && strncmp(words, word, length) == 0)
            return place;
        words += span + (words[span] != '\0');
    }
    return NONE;
}

const subcommand_t *subcommand_find(const char *name) {
    EACH_ENTRY (subcommand_t, subcommand, subcommands)
        if (strcmp(subcommand->name, name) == 0)
            return subcommand;
    return NULL;
}

bool option_applies(const option_t *option, const subcommand_t *subcommand) {
    return !option->subcommands || word_place(option->subcommands, subcommand->name) != NONE ||
           (strcmp(subcommand->name, "script") == 0 &&
            word_place(option->subcommands, "screen") != NONE);
}

bool option_offered(const option_t *option, const subcommand_t *subcommand) {
    return option_applies(option, subcommand) &&
           word_place(subcommand->ignores, option->name) == NONE;
}

// `word` is "--name" or "--name=value". A null subcommand stands for any.
static const option_t *find_option(const char *word, const subcommand_t *subcommand) {
    word = strcmp(word, "-h") == 0 ? "--help" : word;
    size_t length = strcspn(word, "=");
    if (length < 3 || word[1] != '-')
        return NULL;
    EACH_ENTRY (option_t, option, options)
        if (strlen(option->name) == length - 2 &&
            strncmp(option->name, word + 2, length - 2) == 0 &&
            (!subcommand || option_applies(option, subcommand)))
            return option;
    return NULL;
}

static bool is_option(const char *word) {
    return word[0] == '-' && word[1] != '\0';
}

// The first word that is neither an option nor the value of one, or `count`.
static int first_operand(int count, char **arguments) {
    int at = 1;
    for (; at < count && is_option(arguments[at]); at++) {
        if (strcmp(arguments[at], "--") == 0)
            return count;
        const option_t *option = find_option(arguments[at], NULL);
        at += option && option->argument && !strchr(arguments[at], '=');
    }
    return at < count ? at : count;
}

static bool check_value(const option_t *option, const char *value) {
    const char *wanted = NULL;
    char *end;
    double number = strtod(value, &end);
    if (strcmp(option->argument, "N") == 0 && (!*value || value[strspn(value, "0123456789")]))
        wanted = "a whole number";
    else if (strcmp(option->argument, "SECONDS") == 0 && (*end || !isfinite(number) || number <= 0))
        wanted = "a positive number of seconds";
    else if (strchr(option->argument, '|') && word_place(option->argument, value) == NONE)
        wanted = option->argument;
    if (wanted)
        shell_fail("--%s takes %s, not '%s'", option->name, wanted, value);
    return !wanted;
}

static bool refuse_option(const options_t *options, const char *word) {
    const option_t *other = find_option(word, NULL);
    if (other)
        shell_fail("--%s is no option of '%s', only of: %s", other->name, options->subcommand->name,
                   other->subcommands);
    else
        shell_fail("there is no option '%s'; see 'gloss %s --help'", word,
                   options->subcommand->name);
    return false;
}

static bool read_option(options_t *options, int count, char **arguments, int *at) {
    const char *word = arguments[*at], *value = strchr(word, '=');
    const option_t *option = find_option(word, options->subcommand);
    if (!option)
        return refuse_option(options, word);
    if (value)
        value++;
    else if (option->argument && *at + 1 < count)
        value = arguments[++*at];
    if (!option->argument != !value) {
        shell_fail("--%s takes %s", option->name, value ? "no value" : option->argument);
        return false;
    }
    vec_push(&options->settings, (setting_t){option, value ? value : ""});
    return !value || check_value(option, value);
}

static bool check_operands(const options_t *options) {
    const subcommand_t *subcommand = options->subcommand;
    const char *usage = subcommand->operands ? subcommand->operands : "";
    size_t least = 0, most = 0;
    for (const char *word = usage; *word; word += strspn(word, " ")) {
        least += *word != '[';
        most++;
        word += strcspn(word, " ");
    }
    if (options->files.count >= least && (options->files.count <= most || strstr(usage, "...")))
        return true;
    shell_fail("too %s arguments; usage: gloss %s %s",
               options->files.count < least ? "few" : "many", subcommand->name, usage);
    return false;
}

size_t options_piped(const options_t *options) {
    size_t count = 0;
    for (size_t i = 0; i < options->settings.count; i++) {
        const setting_t *setting = &options->settings.items[i];
        count +=
            strcmp(setting->value, "-") == 0 && strncmp(setting->option->argument, "OUT", 3) == 0;
    }
    return count;
}

bool options_parse(options_t *options, int count, char **arguments) {
    *options = (options_t){.started = clock_seconds()};
    int first = first_operand(count, arguments);
    const subcommand_t *named = first < count ? subcommand_find(arguments[first]) : NULL;
    options->named = named != NULL;
    options->subcommand = named ? named : subcommand_find("screen");
    if (!named && first < count && !strpbrk(arguments[first], "./") &&
        access(arguments[first], F_OK) != 0) {
        shell_fail("'%s' is neither a command nor a file; see 'gloss --help'", arguments[first]);
        return false;
    }
    bool only_files = false;
    for (int at = 1; at < count; at++) {
        if (named && at == first)
            continue;
        if (only_files || !is_option(arguments[at]))
            vec_push(&options->files, arguments[at]);
        else if (strcmp(arguments[at], "--") == 0)
            only_files = true;
        else if (!read_option(options, count, arguments, &at))
            return false;
    }
    if (options_piped(options) + option_given(options, "json") > 1) {
        shell_fail("only one report can go to the standard output");
        return false;
    }
    return option_given(options, "help") || option_given(options, "version") ||
           check_operands(options);
}

void options_free(options_t *options) {
    vec_free(&options->files);
    vec_free(&options->settings);
}

static const setting_t *last_use(const options_t *options, const char *name) {
    for (size_t i = options->settings.count; i-- > 0;)
        if (strcmp(options->settings.items[i].option->name, name) == 0)
            return &options->settings.items[i];
    return NULL;
}

bool option_given(const options_t *options, const char *name) {
    return last_use(options, name) != NULL;
}

const char *option_text(const options_t *options, const char *name) {
    const setting_t *use = last_use(options, name);
    return use ? use->value : NULL;
}

double option_number(const options_t *options, const char *name, double fallback) {
    const setting_t *use = last_use(options, name);
    // The bound keeps a cast to an integer defined.
    return use ? fmin(strtod(use->value, NULL), INT32_MAX) : fallback;
}

unsigned option_choice(const options_t *options, const char *name, unsigned fallback) {
    const setting_t *use = last_use(options, name);
    return use ? word_place(use->option->argument, use->value) : fallback;
}

const char *option_nth(const options_t *options, const char *name, size_t index) {
    for (size_t i = 0; i < options->settings.count; i++)
        if (strcmp(options->settings.items[i].option->name, name) == 0 && index-- == 0)
            return options->settings.items[i].value;
    return NULL;
}

double options_deadline(const options_t *options) {
    double seconds = option_number(options, "timeout", 0);
    return seconds > 0 ? options->started + seconds : 0;
}

load_options_t options_for_loading(const options_t *options) {
    return (load_options_t){.main_node = option_text(options, "main"),
                            .allow_cycles = option_given(options, "allow-cycles"),
                            .compositional = option_given(options, "compositional")};
}

bitset_t *options_elements(const options_t *options, const system_t *system) {
    // The option's words are in the order of the enum.
    return system_choose_elements(system, option_given(options, "elements")
                                              ? ELEMENTS_ALL + option_choice(options, "elements", 0)
                                              : ELEMENTS_DEFAULT);
}

bool options_want_goal(const options_t *options, const goal_t *goal) {
    size_t index = 0;
    for (const char *name; (name = option_nth(options, "property", index)); index++)
        if (strcmp(name, goal->name) == 0)
            return true;
    return index == 0;
}
