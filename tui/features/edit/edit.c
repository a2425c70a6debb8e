// Editing the model, and reading it again when it is saved.
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "tui/feature.h"
#include "tui/screen/screen.h"

// Seconds for which a missing or empty file is taken for a save in progress.
static const double PATIENCE = 0.3;

extern const feature_t edit_feature;

typedef struct {
    uint64_t stamp;       // of the files, when they were last compared with the model
    double missing_since; // or 0
    bool deleted;
} watch_t;

static const model_t *latest(const session_t *session) {
    return session->broken ? session->broken : session->model;
}

// Changes whenever one of the files is written or replaced.
static uint64_t stamp_of(const model_t *model) {
    uint64_t stamp = 1;
    for (size_t i = 0; i < model->sources.count; i++) {
        struct stat file = {0};
        stat(model->sources.items[i].path, &file);
        stamp = hash_mix(hash_mix(stamp, file.st_ino), (uint64_t)file.st_size);
        stamp = hash_mix(hash_mix(stamp, (uint64_t)file.st_ctim.tv_sec),
                         (uint64_t)file.st_ctim.tv_nsec);
    }
    return stamp;
}

// The values that replace constants are sources too, named "<value of N>".
static bool is_file(const model_t *model, size_t source) {
    return source == 0 || model->sources.items[source].path[0] != '<';
}

static bool differs_from_files(const model_t *model) {
    bool differs = false;
    for (size_t i = 0; i < model->sources.count && !differs; i++) {
        const source_t *source = &model->sources.items[i];
        if (!is_file(model, i))
            continue;
        size_t length = 0;
        char *text = file_read(source->path, &length);
        differs = length != source->length || (text && memcmp(text, source->text, length) != 0);
        free(text);
    }
    return differs;
}

// Returns whether the file is there to be read.
static bool note_presence(session_t *session, watch_t *watch) {
    struct stat file;
    bool exists = stat(session->path, &file) == 0;
    if (exists && !S_ISREG(file.st_mode))
        return false;
    if (exists && file.st_size > 0)
        watch->missing_since = 0;
    else if (watch->missing_since == 0)
        watch->missing_since = clock_seconds();
    if (watch->missing_since > 0 && clock_seconds() < watch->missing_since + PATIENCE)
        return false;
    if (watch->deleted != !exists)
        session_refresh(session);
    if (!exists && !watch->deleted && session->model)
        session_fail(session, "%s is gone; what you see is its last version", session->path);
    watch->deleted = !exists;
    return exists;
}

static bool reload(session_t *session) {
    bool loaded = session_reload(session);
    if (loaded && !session->scripted)
        session_say(session, "Reloaded %s", session->title);
    return loaded;
}

static void reload_if_saved(session_t *session) {
    watch_t *watch = session_state(session, &edit_feature);
    if (!latest(session) || session->text || !note_presence(session, watch))
        return;
    uint64_t stamp = stamp_of(latest(session));
    if (stamp != watch->stamp && differs_from_files(latest(session)))
        reload(session);
    watch->stamp = stamp;
}

static void tick(session_t *session) {
    if (screen_reloads())
        reload_if_saved(session);
}

static void status(session_t *session, line_t *line) {
    if (((const watch_t *)session_state(session, &edit_feature))->deleted)
        line_add(line, STYLE_ERROR, "  DELETED");
}

// The error under the cursor or the first, while there are errors; else the source's cursor.
static span_t place_to_edit(session_t *session) {
    const model_t *broken = session->broken;
    if (!broken)
        return source_cursor(session);
    view_t *view = session_view(session);
    if (view && strcmp(view->kind->name, "errors") == 0 && view_tag(view) != NONE)
        return broken->diagnostics.items[view_tag(view)].span;
    for (size_t i = 0; i < broken->diagnostics.count; i++)
        if (broken->diagnostics.items[i].severity == SEVERITY_ERROR)
            return broken->diagnostics.items[i].span;
    return (span_t){0};
}

static const char *editor(void) {
    const char *visual = getenv("VISUAL"), *plain = getenv("EDITOR");
    return visual && *visual ? visual : plain && *plain ? plain : "vi";
}

static bool run_edit(session_t *session, const char *argument) {
    (void)argument;
    if (session->scripted)
        return session_fail(session, "edit needs the screen");
    if (!latest(session) || session->text)
        return session_fail(session, "this has no file of its own to edit");
    span_t place = place_to_edit(session);
    const source_t *source = &latest(session)->sources.items[place.file];
    // The editor's setting is a shell command; the file's name never is.
    char *command = xformat("%s \"$@\"", editor());
    char *line = xformat("+%u", source_line(source, place.start));
    char *path = xformat("%s%s", strchr("+-", source->path[0]) ? "./" : "", source->path);
    int ending = screen_run_program((const char *[]){"sh", "-c", command, "sh", line, path, NULL});
    if (ending < 0)
        session_fail(session, "cannot run the editor: %s", strerror(errno));
    else if (ending != 0)
        session_fail(session, "the editor '%s' %s; EDITOR names it", editor(),
                     WEXITSTATUS(ending) == 127 ? "was not found" : "failed");
    free(command);
    free(line);
    free(path);
    reload_if_saved(session);
    return ending == 0;
}

SIMPLE_COMMAND(run_reload, reload(session))

static const command_t commands[] = {
    {"edit", NULL, "e", "Open $EDITOR at this line", run_edit, .modelless = true},
    {"reload", NULL, "R", "Read the file again, and go on from what is known", run_reload,
     .modelless = true},
    {0},
};

const feature_t edit_feature = {"Editing", .commands = commands, .state_size = sizeof(watch_t),
                                .status = status, .tick = tick};
