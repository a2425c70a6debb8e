// `gloss completion`: scripts for bash and zsh, written from the tables.
#include <string.h>

#include "tui/feature.h"

static bool has_choices(const char *argument) {
    return argument && strchr(argument, '|');
}

static bool is_path(const char *argument) {
    static const char *const marks[] = {"FILE", "DIR", "FOLDER", "OUT", "TRACE"};
    for (size_t i = 0; i < COUNT(marks); i++)
        if (strstr(argument, marks[i]))
            return true;
    return false;
}

// "a|b|c" as "a b c".
static void print_choices(const char *choices) {
    for (; *choices; choices++)
        putchar(*choices == '|' ? ' ' : *choices);
}

// ---- bash

static void print_bash_value(const option_t *option) {
    printf("        --%s) ", option->name);
    if (has_choices(option->argument)) {
        fputs("words='", stdout);
        print_choices(option->argument);
        fputs("' ", stdout);
    }
    printf("kind=%s ;;\n", is_path(option->argument) ? "path" : "word");
}

static void print_bash_subcommand(const subcommand_t *subcommand) {
    printf("    %s)\n        options='", subcommand->name);
    EACH_ENTRY (option_t, option, options)
        if (option_offered(option, subcommand))
            printf(" --%s", option->name);
    puts("'");
    if (has_choices(subcommand->operands)) {
        fputs("        operands='", stdout);
        print_choices(subcommand->operands);
        puts("'");
    }
    puts("        case $previous in");
    EACH_ENTRY (option_t, option, options)
        if (option->argument && option_offered(option, subcommand))
            print_bash_value(option);
    puts("        esac ;;");
}

static void print_bash(void) {
    fputs("# bash completion for gloss, from 'gloss completion bash'\n"
          "_gloss() {\n"
          "    local commands='",
          stdout);
    EACH_ENTRY (subcommand_t, subcommand, subcommands)
        printf(" %s", subcommand->name);
    puts(" '\n"
         "    local current=$2 previous=$3 command='' kind='' words='' options operands word\n"
         "    # bash splits --name=value at the sign.\n"
         "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD-2]}\n"
         "    [[ $current == = ]] && current=''\n"
         "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
         "        [[ -z $command && $commands == *\" $word \"* ]] && command=$word\n"
         "    done\n"
         "    case ${command:-screen} in");
    EACH_ENTRY (subcommand_t, subcommand, subcommands)
        print_bash_subcommand(subcommand);
    puts("    esac\n"
         "    if [[ -z $kind && $current == -* ]]; then\n"
         "        kind=word words=$options\n"
         "    elif [[ -z $kind && -n ${operands-} ]]; then\n"
         "        kind=word words=$operands\n"
         "    elif [[ -z $kind && -z $command ]]; then\n"
         "        words=$commands\n"
         "    fi\n"
         "    mapfile -t COMPREPLY < <(\n"
         "        compgen -W \"$words\" -- \"$current\"\n"
         "        [[ $kind == word ]] || compgen -f -- \"$current\"\n"
         "    )\n"
         "}\n"
         "complete -o filenames -F _gloss gloss");
}

// ---- zsh

// For a place inside single quotes, and inside a description of _arguments.
static void print_zsh_text(const char *text) {
    for (; text && *text; text++) {
        if (*text == '\'')
            fputs("'\\'", stdout);
        else if (strchr("[]:\\", *text))
            putchar('\\');
        putchar(*text);
    }
}

static void print_zsh_value(const char *argument, bool path) {
    putchar(':');
    print_zsh_text(argument);
    putchar(':');
    if (has_choices(argument)) {
        putchar('(');
        print_choices(argument);
        putchar(')');
    } else {
        fputs(path ? "_files" : " ", stdout);
    }
}

static void print_zsh_subcommand(const subcommand_t *subcommand) {
    printf("%s) specs=(\n", subcommand->name);
    EACH_ENTRY (option_t, option, options) {
        if (!option_offered(option, subcommand))
            continue;
        printf("    '*--%s%s[", option->name, option->argument ? "=" : "");
        print_zsh_text(option->help);
        putchar(']');
        if (option->argument)
            print_zsh_value(option->argument, is_path(option->argument));
        puts("'");
    }
    if (subcommand->operands) {
        fputs("    '*", stdout);
        print_zsh_value(subcommand->operands, true);
        puts("'");
    }
    puts("    ) ;;");
}

static void print_zsh(void) {
    puts("#compdef gloss\n"
         "# zsh completion for gloss, from 'gloss completion zsh'\n"
         "local word command\n"
         "local -a specs subcommands=(");
    EACH_ENTRY (subcommand_t, subcommand, subcommands) {
        printf("    '%s:", subcommand->name);
        print_zsh_text(subcommand->help);
        puts("'");
    }
    puts(")\n"
         "for word in ${words[2,CURRENT-1]}; do\n"
         "    [[ -z $command && -n ${(M)subcommands:#$word:*} ]] && command=$word\n"
         "done\n"
         "case ${command:-screen} in");
    EACH_ENTRY (subcommand_t, subcommand, subcommands)
        print_zsh_subcommand(subcommand);
    puts("esac\n"
         "[[ -n $command ]] || specs+=('1: :{_describe command subcommands; _files}')\n"
         "_arguments -S $specs");
}

static status_t run_completion(const options_t *options) {
    const char *shell = options->files.items[0];
    unsigned place = word_place(options->subcommand->operands, shell);
    if (place == NONE)
        return shell_fail("completion is for bash or zsh, not '%s'", shell);
    (place == 0 ? print_bash : print_zsh)();
    return STATUS_OK;
}

static const subcommand_t subcommands[] = {
    {"completion", "bash|zsh", "Print the completion script for a shell", run_completion,
     .ignores = MODEL_OPTIONS " json theme"},
    {0},
};

const feature_t completion_feature = {.subcommands = subcommands};
