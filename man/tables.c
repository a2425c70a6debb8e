// Copies gloss(1) from the standard input, and writes its lists afresh from the program's tables.
// A list stands between the comments "begin NAME" and "end".
#include <ctype.h>
#include <string.h>

#include "tui/feature.h"

enum { SOURCE_WIDTH = 72 };

static void print_escaped(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\\')
            fputs("\\e", stdout);
        else if (text[i] == '"')
            fputs("\\(dq", stdout);
        else
            putchar(text[i]);
    }
}

// One word for a macro, which must not take it for another macro or for punctuation.
static void print_word(const char *word, size_t length) {
    fputs(" \\&", stdout);
    print_escaped(word, length);
}

static void print_words(const char *text) {
    for (size_t length; *text; text += length + strspn(text + length, " "))
        print_word(text, length = strcspn(text, " "));
}

// In short lines, with a new one for each sentence, as mandoc asks.
static void print_sentences(const char *text) {
    size_t column = 0;
    for (size_t length; *text; text += length + strspn(text + length, " ")) {
        length = strcspn(text, " ");
        if (column && (column + length > SOURCE_WIDTH || (text[-2] == '.' && isupper(*text)))) {
            putchar('\n');
            column = 0;
        }
        fputs(column ? " " : strchr(".'", *text) ? "\\&" : "", stdout);
        print_escaped(text, length);
        column += length + 1;
    }
    puts(text[-1] == '.' ? "" : ".");
}

static void end_item(const char *argument, const char *help) {
    if (argument) {
        fputs(" Ar", stdout);
        print_words(argument);
    }
    putchar('\n');
    print_sentences(help);
}

// Those of a subcommand alone, or for null those of all.
static void print_options(const subcommand_t *subcommand) {
    bool any = false;
    EACH_ENTRY (option_t, option, options) {
        if (subcommand ? !option->subcommands || !option_applies(option, subcommand)
                       : option->subcommands != NULL)
            continue;
        printf("%s.It Fl \\-%s", any ? "" : ".Bl -tag -width Ds\n", option->name);
        end_item(option->argument, option->help);
        any = true;
    }
    fputs(any ? ".El\n" : "", stdout);
}

static void print_common_options(void) {
    print_options(NULL);
}

static void print_subcommands(void) {
    puts(".Bl -tag -width Ds");
    EACH_ENTRY (subcommand_t, subcommand, subcommands) {
        printf(".It Nm Cm %s", subcommand->name);
        end_item(subcommand->operands, subcommand->help);
        print_options(subcommand);
    }
    puts(".El");
}

static void print_command(const command_t *command) {
    printf(".It Ic %s", command->name);
    end_item(command->argument, command->help);
    if (!command->keys || !*command->keys)
        return;
    fputs(strchr(command->keys, ' ') ? "Keys:\n.Sy" : "Key:\n.Sy", stdout);
    print_words(command->keys);
    putchar('\n');
    if (command->views) {
        fputs(strchr(command->views, ' ') ? "in the views\n.Em" : "in the view\n.Em", stdout);
        print_words(command->views);
        putchar('\n');
    }
}

static void print_commands_of(const feature_t *feature) {
    if (!feature->commands)
        return;
    printf(".Ss %s\n.Bl -tag -width Ds\n", feature->title);
    for (const command_t *command = feature->commands; command->name; command++)
        print_command(command);
    puts(".El");
}

static void print_commands(void) {
    EACH_FEATURE_IN (feature, features_listed())
        print_commands_of(feature);
}

int main(void) {
    static const struct {
        const char *mark;
        void (*print)(void);
    } lists[] = {
        {".\\\" begin subcommands\n", print_subcommands},
        {".\\\" begin options\n", print_common_options},
        {".\\\" begin commands\n", print_commands},
    };
    char *line = NULL;
    size_t size = 0;
    bool in_list = false;
    while (getline(&line, &size, stdin) > 0) {
        in_list = in_list && strcmp(line, ".\\\" end\n") != 0;
        if (!in_list)
            fputs(line, stdout);
        for (size_t i = 0; i < COUNT(lists); i++) {
            if (strcmp(line, lists[i].mark) == 0) {
                lists[i].print();
                in_list = true;
            }
        }
    }
    free(line);
    return in_list || fflush(stdout) != 0;
}
