// The demos: a menu where no file is named, and `gloss demos`.
#include "tui/features/demos/demos.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "tui/feature.h"

static const char SUFFIX[] = ".lus";

typedef struct {
    char *file, *summary;
    load_options_t loading; // as its comments ask
} demo_t;

typedef VEC(demo_t) demo_list_t;

extern const feature_t demos_feature;

char *demos_path(const char *name) {
    char *program = realpath("/proc/self/exe", NULL);
    char *home = program ? dirname(program) : NULL;
    // The build folder links to the demos; an installation has PREFIX/bin and PREFIX/share.
    char *beside = xformat("%s/demos/", home ? home : ".");
    char *path = home && access(beside, F_OK) != 0
                     ? xformat("%s/share/gloss/demos/%s", dirname(home), name)
                     : xformat("%s%s", beside, name);
    free(beside);
    free(program);
    return path;
}

static int is_model(const struct dirent *entry) {
    const char *suffix = strrchr(entry->d_name, '.');
    return suffix && strcmp(suffix, SUFFIX) == 0;
}

// A demo says what it teaches in a comment on its first line.
static demo_t read_demo(const char *file) {
    char *path = demos_path(file), *text = file_read(path, NULL);
    const char *start = text && strncmp(text, "--", 2) == 0 ? text + strspn(text, "- ") : "";
    demo_t demo = {xstrdup(file), xformat("%.*s", (int)strcspn(start, "\r\n"), start),
                   .loading.compositional = strstr(start, "--compositional") != NULL};
    free(text);
    free(path);
    return demo;
}

// Fills an empty list. Returns null, or a message for the caller to free.
static char *find_demos(demo_list_t *demos) {
    char *folder = demos_path(""), *trouble = NULL;
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_model, alphasort);
    if (count < 0)
        trouble = xformat("cannot read the demos in %s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        vec_push(demos, read_demo(entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    free(folder);
    return trouble;
}

static void free_demos(demo_list_t *demos) {
    for (size_t i = 0; i < demos->count; i++) {
        free(demos->items[i].file);
        free(demos->items[i].summary);
    }
    vec_free(demos);
}

static int name_length(const demo_t *demo) {
    return (int)(strlen(demo->file) - strlen(SUFFIX));
}

// Ends a row that holds a name with what it stands for.
static void add_summary(line_t *line, const demo_list_t *demos, const char *summary) {
    for (size_t i = 0; i < demos->count; i++)
        line_pad(line, (size_t)name_length(&demos->items[i]) + 2);
    line->gutter = line_width(line);
    line_add(line, STYLE_PLAIN, summary);
}

static void list_demos(const demo_list_t *demos, page_t *page) {
    for (uint32_t i = 0; i < demos->count; i++) {
        line_t *line = page_add(page, i);
        line_format(line, STYLE_LINK, "%.*s", name_length(&demos->items[i]), demos->items[i].file);
        add_summary(line, demos, demos->items[i].summary);
    }
}

// ---- The menu

static void open_demo(session_t *session, const demo_t *demo) {
    char *path = demos_path(demo->file);
    session_open(session,
                 (opening_t){.path = path, .title = demo->file, .loading = &demo->loading});
    free(path);
}

static void build_menu(view_t *view) {
    const demo_list_t *demos = session_state(view->session, &demos_feature);
    line_add(&view->title, STYLE_TITLE, "Demos");
    page_format(&view->heading, STYLE_DIM,
                "Enter opens a demo, and q comes back. For your own model: gloss FILE");
    add_summary(page_format(&view->rows, STYLE_STRONG, "tutorial"), demos,
                "New to gloss? Take a guided tour of ten minutes.");
    list_demos(demos, &view->rows);
}

static void enter_menu(view_t *view, size_t row) {
    const demo_list_t *demos = session_state(view->session, &demos_feature);
    if (row == 0)
        command_run(view->session, "tutorial");
    else
        open_demo(view->session, &demos->items[row - 1]);
}

static const view_class_t menu_view = {"demos",      PANE_MAIN,           .wraps = true,
                                       .wide = true, .build = build_menu, .enter = enter_menu};

static bool load_demos(session_t *session) {
    demo_list_t *demos = session_state(session, &demos_feature);
    char *trouble = demos->count ? NULL : find_demos(demos);
    bool found = !trouble || session_fail(session, "%s", trouble);
    free(trouble);
    return found;
}

static bool show_demos(session_t *session, const char *name) {
    if (!load_demos(session))
        return false;
    if (!*name) {
        view_focus(session, &menu_view);
        return true;
    }
    const demo_list_t *demos = session_state(session, &demos_feature);
    for (size_t i = 0; i < demos->count; i++) {
        const demo_t *demo = &demos->items[i];
        size_t length = (size_t)name_length(demo);
        if (strlen(name) == length && strncmp(name, demo->file, length) == 0) {
            open_demo(session, demo);
            return true;
        }
    }
    return session_fail(session, "there is no demo '%s'; :demos lists them", name);
}

static bool start(session_t *session) {
    if (session->options->files.count)
        return false;
    if (!show_demos(session, ""))
        session_close(session);
    return true;
}

static void close_session(session_t *session) {
    free_demos(session_state(session, &demos_feature));
}

// ---- gloss demos

static void print_json(const demo_list_t *demos) {
    for (size_t i = 0; i < demos->count; i++) {
        char *path = demos_path(demos->items[i].file);
        shell_print_json(json_pack("{ssss}", "file", path, "summary", demos->items[i].summary));
        free(path);
    }
}

static void print_text(const demo_list_t *demos) {
    page_t page = {0};
    char *folder = demos_path("");
    page_format(&page, STYLE_HEADING, "In %s", folder);
    list_demos(demos, &page);
    shell_print_page(&page);
    free(folder);
}

static status_t run_demos(const options_t *options) {
    demo_list_t demos = {0};
    char *trouble = find_demos(&demos);
    status_t status = trouble ? shell_fail("%s", trouble) : STATUS_OK;
    if (!trouble)
        (option_given(options, "json") ? print_json : print_text)(&demos);
    free(trouble);
    free_demos(&demos);
    return status;
}

static const subcommand_t subcommands[] = {
    {"demos", NULL, "List the demos, and say where they are", run_demos, .ignores = MODEL_OPTIONS},
    {0},
};

static const command_t commands[] = {
    {"demos", "[DEMO]", NULL, "List the demos, or open one", show_demos, .modelless = true},
    {0},
};

static const view_class_t *const views[] = {&menu_view, NULL};

const feature_t demos_feature = {.title = "Demos",
                                 .subcommands = subcommands,
                                 .commands = commands,
                                 .views = views,
                                 .state_size = sizeof(demo_list_t),
                                 .start = start,
                                 .close = close_session};
