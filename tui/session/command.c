#include "tui/session/command.h"

#include <ctype.h>
#include <string.h>

#include "tui/feature.h"

static const char SPACE[] = " \t\r\n";

const command_t *command_find(const char *name) {
    EACH_ENTRY (command_t, command, commands)
        if (strcmp(command->name, name) == 0)
            return command;
    return NULL;
}

const command_t *command_of_line(const char *line) {
    char *name = xformat("%.*s", (int)strcspn(line, SPACE), line);
    const command_t *command = command_find(name);
    free(name);
    return command;
}

bool command_needs_argument(const command_t *command) {
    return command->argument && command->argument[0] != '[';
}

// A command can be named by any beginning that is its alone.
static const command_t *resolve(session_t *session, const char *name) {
    const command_t *found = command_find(strcmp(name, "q") == 0 ? "quit" : name);
    if (found)
        return found;
    line_t candidates = {0};
    size_t count = 0;
    EACH_ENTRY (command_t, command, commands) {
        if (strncmp(command->name, name, strlen(name)) == 0) {
            line_format(&candidates, STYLE_PLAIN, "%s%s", count++ ? ", " : "", command->name);
            found = command;
        }
    }
    if (count == 0)
        session_fail(session, "there is no command '%s'; :help lists them", name);
    else if (count > 1)
        session_fail(session, "'%s' could be %s", name, line_text(&candidates));
    line_free(&candidates);
    return count == 1 ? found : NULL;
}

static bool perform(session_t *session, const command_t *command, const char *argument) {
    if (!session->model && !command->modelless)
        return session_fail(session, "%s needs an open model", command->name);
    if (*argument && !command->argument)
        return session_fail(session, "%s takes no argument", command->name);
    if (!*argument && command_needs_argument(command))
        return session_fail(session, "usage: %s %s", command->name, command->argument);
    view_t *view = session_view(session);
    if (view)
        view_update(view);
    bool done = command->run(session, argument);
    EACH_FEATURE (feature)
        if (done && feature->ran)
            feature->ran(session, command, argument);
    session_refresh(session);
    return done;
}

bool command_run(session_t *session, const char *line) {
    line += strspn(line, " \t\r\n:");
    size_t length = strlen(line);
    while (length && strchr(SPACE, line[length - 1]))
        length--;
    if (!length)
        return true;
    char *name = xformat("%s%.*s", isdigit((unsigned char)*line) ? "goto " : "", (int)length, line);
    char *argument = name + strcspn(name, SPACE);
    if (*argument)
        *argument++ = '\0';
    const command_t *command = resolve(session, name);
    bool done = command && perform(session, command, argument + strspn(argument, SPACE));
    free(name);
    return done;
}

void word_list_free(word_list_t *words) {
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    vec_free(words);
}
