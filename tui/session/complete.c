// What Tab offers at the prompt.
#include <ctype.h>
#include <glob.h>
#include <string.h>

#include "tui/feature.h"
#include "tui/text/theme.h"

typedef struct {
    word_list_t words;
    const char *stem;
} completion_t;

static void offer(completion_t *completion, const char *word) {
    if (strncmp(word, completion->stem, strlen(completion->stem)) == 0)
        vec_push(&completion->words, xstrdup(word));
}

static void offer_files(completion_t *completion) {
    char *pattern = xformat("%s*", completion->stem);
    glob_t found = {0};
    if (glob(pattern, GLOB_MARK, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            offer(completion, found.gl_pathv[i]);
    globfree(&found);
    free(pattern);
}

static void offer_choices(completion_t *completion, char *choices) {
    char *rest;
    for (char *word = strtok_r(choices, "|", &rest); word; word = strtok_r(NULL, "|", &rest))
        if (islower((unsigned char)*word))
            offer(completion, word);
}

static void offer_names(completion_t *completion, const session_t *session, const char *kind) {
    const system_t *system = session->system;
    if (strcmp(kind, "ELEMENT") == 0)
        for (size_t i = 0; i < system->elements.count; i++)
            offer(completion, system->elements.items[i].name);
    if (strcmp(kind, "CALL") == 0)
        for (size_t i = 1; i < system->calls.count; i++)
            offer(completion, system->calls.items[i].prefix);
    if (word_place("VARIABLE EXPR NAME", kind) != NONE)
        for (size_t i = 0; i < system->variables.count; i++)
            if (system->variables.items[i].role != ROLE_INTERNAL)
                offer(completion, system->variables.items[i].name);
    for (size_t i = 0; strcmp(kind, "PROPERTY") == 0 && i < session->analysis->subjects.count;
         i++) {
        system = session->analysis->subjects.items[i].system;
        for (size_t goal = 0; goal < system->goals.count; goal++)
            offer(completion, system->goals.items[goal].name);
    }
}

static void offer_kind(completion_t *completion, const session_t *session, char *kind) {
    if (strcmp(kind, "COMMAND") == 0) {
        EACH_ENTRY (command_t, command, commands)
            offer(completion, command->name);
    } else if (strcmp(kind, "VIEW") == 0) {
        for (size_t i = 0; i < session->views.count; i++)
            offer(completion, session->views.items[i]->kind->name);
    } else if (strcmp(kind, "THEME") == 0) {
        for (size_t i = 0; theme_builtin(i); i++)
            offer(completion, theme_builtin(i));
    } else if (word_place("FILE DIR FOLDER OUT", kind) != NONE) {
        offer_files(completion);
    } else if (strchr(kind, '|')) {
        offer_choices(completion, kind);
    } else if (session->model) {
        offer_names(completion, session, kind);
    }
}

// What the argument is, without its brackets. The caller frees it.
static char *argument_kind(const command_t *command) {
    const char *kind = command->argument ? command->argument : "";
    kind += *kind == '[';
    return xformat("%.*s", (int)strcspn(kind, "] ."), kind);
}

static int alphabetical(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

word_list_t command_complete(session_t *session, const char *line, size_t *start) {
    const char *name = line + strspn(line, " "), *stem = strrchr(name, ' ');
    const command_t *command = stem ? command_of_line(name) : NULL;
    char *kind = command ? argument_kind(command) : xstrdup(stem ? "" : "COMMAND");
    stem = stem ? stem + 1 : name;
    for (const char *at = stem; strcmp(kind, "EXPR") == 0 && *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("_~.[]", *at))
            stem = at + 1;
    completion_t completion = {.stem = stem};
    offer_kind(&completion, session, kind);
    free(kind);
    if (completion.words.count)
        qsort(completion.words.items, completion.words.count, sizeof(char *), alphabetical);
    *start = (size_t)(stem - line);
    return completion.words;
}
