#include "tui/features/tutorial/tour.h"

#include <string.h>

#include "tui/feature.h"
#include "tui/text/script_text.h"

static const char DIRECTIVES[] = "lesson model say expect pause"; // in the order of cue_kind_t
static const char SPACE[] = " \t";

static char *path_beside(const char *tour_path, const char *name) {
    const char *slash = *name == '/' ? NULL : strrchr(tour_path, '/');
    return xformat("%.*s%s", slash ? (int)(slash - tour_path + 1) : 0, tour_path, name);
}

// `line` is trimmed.
static cue_t read_cue(const char *path, unsigned number, const char *line) {
    size_t length = strcspn(line, SPACE);
    char *word = xformat("%.*s", (int)length, line);
    unsigned place = word_place(DIRECTIVES, word);
    free(word);
    if (place == NONE)
        return (cue_t){CUE_RUN, number, xstrdup(line)};
    const char *rest = line + length + strspn(line + length, SPACE);
    return (cue_t){place, number,
                   place == CUE_MODEL && *rest ? path_beside(path, rest) : xstrdup(rest)};
}

// Null if the cue may follow `before`, which is null at the start.
static const char *fault_of(const cue_t *cue, const cue_t *before) {
    if (!before && cue->kind != CUE_LESSON)
        return "a tour begins with 'lesson TITLE'";
    if (before && (before->kind == CUE_LESSON) != (cue->kind == CUE_MODEL))
        return "'model FILE' comes once in each lesson, right after its title";
    if (cue->kind == CUE_PAUSE)
        return *cue->text ? "'pause' stands alone on its line" : NULL;
    if (!*cue->text)
        return "something must follow this word";
    if ((cue->kind == CUE_EXPECT || cue->kind == CUE_RUN) && !command_of_line(cue->text))
        return "there is no such command; :help lists them";
    return NULL;
}

char *tour_parse(tour_t *tour, const char *path, const char *text) {
    script_text_t lines = {.rest = text};
    for (char *words; (words = script_text_next(&lines)); free(words))
        vec_push(tour, read_cue(path, lines.number, words));
    const char *fault = tour->count ? NULL : "the tour is empty";
    unsigned line = 1;
    for (size_t i = 0; i < tour->count && !fault; i++) {
        fault = fault_of(&tour->items[i], i ? &tour->items[i - 1] : NULL);
        line = tour->items[i].line;
    }
    if (!fault && vec_last(tour).kind == CUE_LESSON)
        fault = "this lesson has no model";
    if (!fault)
        return NULL;
    tour_free(tour);
    return xformat("%s:%u: %s", path, line, fault);
}

char *tour_read(tour_t *tour, const char *path) {
    char *fault = NULL, *text = script_text_read(path, &fault);
    if (text)
        fault = tour_parse(tour, path, text);
    free(text);
    return fault;
}

void tour_free(tour_t *tour) {
    for (size_t i = 0; i < tour->count; i++)
        free(tour->items[i].text);
    vec_free(tour);
}

char *tour_script(const tour_t *tour) {
    static const char *const commands[] = {[CUE_LESSON] = "echo Lesson: ",
                                           [CUE_MODEL] = "open ",
                                           [CUE_SAY] = "echo ",
                                           [CUE_EXPECT] = "",
                                           [CUE_PAUSE] = "",
                                           [CUE_RUN] = ""};
    char *script;
    size_t size;
    FILE *stream = open_memstream(&script, &size);
    if (!stream)
        abort();
    unsigned line = 1;
    for (size_t i = 0; i < tour->count; i++) {
        const cue_t *cue = &tour->items[i];
        for (; line < cue->line; line++)
            fputc('\n', stream);
        fprintf(stream, "%s%s", commands[cue->kind], cue->text);
    }
    fclose(stream);
    return script;
}
