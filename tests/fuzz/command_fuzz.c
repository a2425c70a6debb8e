// Any bytes, as prompt lines, expressions, a tour and a command line, are done or refused.
#include <string.h>

#include "tests/fuzz/fuzz.h"
#include "tui/feature.h"
#include "tui/features/tutorial/tour.h"
#include "tui/session/keys.h"

// Only these are run, for others write files, start programs or take long.
static const char HARMLESS[] = "search search-next search-previous filter cancel goto element "
                               "property call next previous definition uses back fold split view "
                               "help print echo bind prompt wrap zoom up down left right";

static bool is_harmless(const char *line) {
    line += strspn(line, " \t\r:");
    size_t length = strcspn(line, " \t\r");
    const command_t *exact = command_of_line(line);
    if (exact)
        return word_place(HARMLESS, exact->name) != NONE;
    EACH_ENTRY (command_t, command, commands)
        if (strncmp(command->name, line, length) == 0 &&
            word_place(HARMLESS, command->name) == NONE)
            return false;
    return true;
}

static bool open_model(session_t *session) {
    return session_open(session, (opening_t){"fuzz.lus", .text = FUZZ_MODEL})->model != NULL;
}

static session_t *fixed_session(void) {
    static options_t options;
    if (!session_top()) {
        options.subcommand = subcommand_find("script");
        shell_begin(&options);
        REQUIRE(session_begin(&options, true, open_model));
        shell_wait(NULL, NULL);
        sessions_settle();
    }
    return session_top();
}

static void read_expression(const session_t *session, const char *text) {
    system_t *system = system_clone(session->system);
    text_error_t error;
    term_t term = lustre_parse_term(session->model, system, text, NULL, &error);
    if (term) {
        char *printed = lustre_term_text(system, term);
        REQUIRE(lustre_parse_term(session->model, system, printed, NULL, &error));
        free(printed);
    }
    system_free(system);
}

static void read_arguments(const char *line) {
    char *words = xformat("gloss %s", line), *rest;
    VEC(char *) arguments = {0};
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        vec_push(&arguments, word);
    options_t options;
    options_parse(&options, (int)arguments.count, arguments.items);
    options_free(&options);
    vec_free(&arguments);
    free(words);
}

static void read_line(session_t *session, const char *line) {
    read_expression(session, line);
    read_arguments(line);
    if (!is_harmless(line))
        return;
    size_t start;
    word_list_t words = command_complete(session, line, &start);
    REQUIRE(start <= strlen(line));
    word_list_free(&words);
    command_run(session, line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = memcpy(xcalloc(size + 1, 1), data, size), *rest;
    tour_t tour = {0};
    free(tour_parse(&tour, "fuzz.tour", text));
    free(tour_script(&tour));
    tour_free(&tour);
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        read_line(fixed_session(), line);
    keys_free();
    free(text);
    return 0;
}
