#include "tui/screen/prompt.h"

#include <errno.h>
#include <fcntl.h>
#include <histedit.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#include "tui/session/command.h"
#include "tui/text/file.h"
#include "tui/text/settings.h"

enum { HISTORY_LENGTH = 500, CHOICES_LISTED = 200 };

#define CONTROL(letter) ((letter) & 0x1F)

// libedit edits only on a terminal, and changes its modes, so it gets one of its own.
static struct {
    EditLine *editor;
    History *history;
    char *history_path;
    FILE *nowhere;
    int master, slave;

    key_source_t next_key;
    const char *start; // not yet inserted, or null
    typing_t typing;
    bool cancelled;
} prompt;

// While it searches the history, libedit keeps its question after a newline in the line.
static void copy_line(void) {
    const LineInfo *line = el_line(prompt.editor);
    line_t *text = &prompt.typing.text;
    line_clear(text);
    line_add(text, STYLE_KEY, ":");
    line_add_bytes(text, STYLE_PLAIN, line->buffer, (size_t)(line->cursor - line->buffer));
    prompt.typing.cursor = line_width(text);
    line_add_bytes(text, STYLE_PLAIN, line->cursor, (size_t)(line->lastchar - line->cursor));
}

// As libedit knows it; 0 for a key that it has no use for.
static wchar_t translate(const input_t *input) {
    static const struct {
        const char *key;
        wchar_t character;
    } keys[] = {
        {"Up", CONTROL('P')},    {"Down", CONTROL('N')},      {"Left", CONTROL('B')},
        {"Right", CONTROL('F')}, {"Home", CONTROL('A')},      {"End", CONTROL('E')},
        {"Enter", '\n'},         {"Backspace", CONTROL('H')}, {"Delete", CONTROL('D')},
    };
    for (size_t i = 0; i < COUNT(keys); i++)
        if (strcmp(keys[i].key, input->key) == 0)
            return keys[i].character;
    return (wchar_t)input->character;
}

static void extend_word(EditLine *editor, const word_list_t *words, size_t typed) {
    const char *first = words->items[0], *last = vec_last(words);
    size_t common = 0;
    while (first[common] && first[common] == last[common])
        common++;
    bool whole = words->count == 1 && common && first[common - 1] != '/';
    char *more = xformat("%.*s%s", (int)(common - typed), first + typed, whole ? " " : "");
    if (*more)
        el_insertstr(editor, more);
    free(more);
}

static void complete(EditLine *editor) {
    const LineInfo *line = el_line(editor);
    char *before = xformat("%.*s", (int)(line->cursor - line->buffer), line->buffer);
    size_t start;
    word_list_t words = command_complete(session_top(), before, &start);
    if (words.count)
        extend_word(editor, &words, strlen(before) - start);
    for (size_t i = 0; words.count > 1 && i < words.count && i < CHOICES_LISTED; i++)
        line_format(&prompt.typing.choices, STYLE_DIM, "%s  ", words.items[i]);
    word_list_free(&words);
    free(before);
}

static int read_character(EditLine *editor, wchar_t *character) {
    if (prompt.start && *prompt.start)
        el_insertstr(editor, prompt.start);
    prompt.start = NULL;
    do {
        copy_line();
        input_t input = prompt.next_key(&prompt.typing);
        line_clear(&prompt.typing.choices);
        *character = input.kind == INPUT_KEY ? translate(&input) : 0;
        bool empty = prompt.typing.text.text.count == 1;
        prompt.cancelled = input.kind == INPUT_NONE || *character == CONTROL('[') ||
                           *character == CONTROL('C') || (empty && *character == CONTROL('H'));
        if (*character == '\t')
            complete(editor);
    } while ((!*character || *character == '\t') && !prompt.cancelled);
    return !prompt.cancelled;
}

static const char *no_prompt(EditLine *editor) {
    (void)editor;
    return "";
}

static void open_history(void) {
    HistEvent event;
    prompt.history = history_init();
    history(prompt.history, &event, H_SETSIZE, HISTORY_LENGTH);
    history(prompt.history, &event, H_SETUNIQUE, 1);
    prompt.history_path = settings_path("XDG_STATE_HOME", ".local/state", "history");
    if (prompt.history_path)
        history(prompt.history, &event, H_LOAD, prompt.history_path);
    el_set(prompt.editor, EL_HIST, history, prompt.history);
}

static void bind_keys(EditLine *editor) {
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(editor, EL_BIND, "^D", "ed-delete-next-char", NULL);
    // Up and Down recall only lines that begin with what is typed, such as earlier searches.
    el_set(editor, EL_BIND, "^P", "ed-search-prev-history", NULL);
    el_set(editor, EL_BIND, "^N", "ed-search-next-history", NULL);
}

static bool open_editor(void) {
    prompt.master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (prompt.master < 0)
        return false;
    const char *name = unlockpt(prompt.master) == 0 ? ptsname(prompt.master) : NULL;
    prompt.slave = name ? open(name, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
    prompt.nowhere = prompt.slave < 0 ? NULL : fopen("/dev/null", "r+e");
    if (!prompt.nowhere) {
        close(prompt.master);
        return false;
    }
    prompt.editor = el_init_fd("gloss", prompt.nowhere, prompt.nowhere, prompt.nowhere,
                               prompt.slave, prompt.slave, prompt.slave);
    el_set(prompt.editor, EL_SIGNAL, 0);
    el_set(prompt.editor, EL_EDITOR, "emacs");
    el_set(prompt.editor, EL_PROMPT, no_prompt);
    el_wset(prompt.editor, EL_GETCFN, read_character);
    bind_keys(prompt.editor);
    open_history();
    return true;
}

// History is a convenience: where it cannot be saved, it lasts for this run.
static void remember(const char *line) {
    HistEvent event;
    history(prompt.history, &event, H_ENTER, line);
    char *slash = prompt.history_path ? strrchr(prompt.history_path, '/') : NULL;
    if (!slash)
        return;
    *slash = '\0';
    bool ready = folder_make(prompt.history_path);
    *slash = '/';
    if (ready)
        history(prompt.history, &event, H_SAVE, prompt.history_path);
}

char *prompt_read(session_t *session, const char *start, key_source_t next_key) {
    if (!prompt.editor && !open_editor()) {
        session_fail(session, "the prompt needs a pseudo-terminal: %s", strerror(errno));
        return NULL;
    }
    prompt.next_key = next_key;
    prompt.start = start;
    int length;
    const char *typed = el_gets(prompt.editor, &length);
    if (!typed || prompt.cancelled)
        return NULL;
    char *line = xformat("%.*s", (int)strcspn(typed, "\n"), typed);
    if (*line)
        remember(line);
    return line;
}

void prompt_close(void) {
    if (!prompt.editor)
        return;
    el_end(prompt.editor);
    history_end(prompt.history);
    fclose(prompt.nowhere);
    close(prompt.slave);
    close(prompt.master);
    free(prompt.history_path);
    line_free(&prompt.typing.text);
    line_free(&prompt.typing.choices);
    prompt.editor = NULL;
}
