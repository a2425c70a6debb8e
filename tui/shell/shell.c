#include "tui/shell/shell.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "tui/analysis/report.h"
#include "tui/shell/config.h"
#include "tui/text/theme.h"

// Seconds: between two looks at the progress, and for jobs to wind up after Ctrl-C.
static const double PROGRESS_PERIOD = 0.1, WIND_UP = 0.3;

static const options_t *given;
static volatile sig_atomic_t interrupted;
static int output_error;

__attribute__((format(printf, 2, 0))) static void complain(const char *severity, const char *format,
                                                           va_list list) {
    line_t safe = {0};
    line_vformat(&safe, STYLE_PLAIN, format, list);
    fflush(stdout);
    fprintf(stderr, "gloss: %s: %s\n", severity, line_text(&safe));
    line_free(&safe);
}

status_t shell_fail(const char *format, ...) {
    va_list list;
    va_start(list, format);
    complain("error", format, list);
    va_end(list);
    return STATUS_ERROR;
}

void shell_warn(const char *format, ...) {
    va_list list;
    va_start(list, format);
    complain("warning", format, list);
    va_end(list);
}

void shell_warn_page(page_t *page) {
    for (size_t i = 0; i < page->count; i++)
        shell_warn("%s", line_text(&page->items[i].line));
    page_free(page);
}

static bool has_goal(const model_t *model, const char *name) {
    for (size_t i = 0; i < model->systems.count; i++)
        if (system_find_goal(model->systems.items[i], name) != NONE)
            return true;
    return false;
}

static void refuse_property(const model_t *model, const char *name) {
    enum { LISTED = 8 };
    line_t known = {0};
    size_t count = 0;
    for (size_t i = 0; i < model->systems.count; i++) {
        const system_t *system = model->systems.items[i];
        for (size_t goal = 0; goal < system->goals.count && count <= LISTED; goal++, count++)
            line_format(&known, STYLE_PLAIN, "%s%s", count ? ", " : "; it has ",
                        count < LISTED ? system->goals.items[goal].name : "...");
    }
    shell_fail("%s has no property '%s'%s", model->sources.items[0].path, name, line_text(&known));
    line_free(&known);
}

bool shell_diagnose(const options_t *options, const model_t *model) {
    for (size_t i = 0; i < model->diagnostics.count; i++) {
        const diagnostic_t *diagnostic = &model->diagnostics.items[i];
        char *text = diagnostic_format(&model->sources.items[diagnostic->span.file], diagnostic);
        fputs(text, stderr);
        free(text);
    }
    if (model_failed(model))
        return false;
    const char *name;
    for (size_t i = 0; (name = option_nth(options, "property", i)); i++) {
        if (!has_goal(model, name)) {
            refuse_property(model, name);
            return false;
        }
    }
    return true;
}

model_t *shell_load(const options_t *options, const char *path) {
    load_options_t loading = options_for_loading(options);
    model_t *model = model_load(path, &loading);
    if (shell_diagnose(options, model))
        return model;
    if (option_given(options, "json"))
        shell_print_json(report_json_failure(model));
    model_free(model);
    return NULL;
}

// 0 unless the descriptor is a terminal that understands escape sequences.
static size_t terminal_width(int descriptor) {
    struct winsize size;
    const char *name = getenv("TERM");
    if (!name || strcmp(name, "dumb") == 0 || ioctl(descriptor, TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

static void on_interrupt(int signal_number) {
    (void)signal_number;
    interrupted = true;
}

static void show_progress(void (*progress)(void *, line_t *), void *context, size_t width) {
    line_t text = {0}, fitted = {0};
    line_format(&text, STYLE_PLAIN, "%.0f s  ", clock_seconds() - given->started);
    if (progress)
        progress(context, &text);
    else
        line_add(&text, STYLE_PLAIN, jobs_activity());
    line_add_field(&fitted, STYLE_PLAIN, line_text(&text), width - 1);
    // The cursor goes back, so that whatever is printed next starts at the margin.
    fprintf(stderr, "\r%s\r", line_text(&fitted));
    line_free(&text);
    line_free(&fitted);
}

static bool progress_showing;

static void erase_progress(void) {
    if (progress_showing)
        fputs("\r\033[K", stderr);
    progress_showing = false;
}

void shell_wait(void (*progress)(void *context, line_t *line), void *context) {
    struct sigaction action = {.sa_handler = on_interrupt}, before[2];
    sigaction(SIGINT, &action, &before[0]);
    sigaction(SIGTERM, &action, &before[1]);
    size_t width = terminal_width(STDERR_FILENO);
    double next_look = clock_seconds() + 2 * PROGRESS_PERIOD;
    while (jobs_activity()) {
        if (shell_interrupted())
            jobs_interrupt(WIND_UP);
        if (width && clock_seconds() >= next_look) {
            fflush(stdout);
            show_progress(progress, context, width);
            progress_showing = true;
            next_look = clock_seconds() + PROGRESS_PERIOD;
        }
        jobs_poll(-1, PROGRESS_PERIOD);
    }
    erase_progress();
    sigaction(SIGINT, &before[0], NULL);
    sigaction(SIGTERM, &before[1], NULL);
}

static void note_output_error(void) {
    if (!output_error && ferror(stdout))
        output_error = errno ? errno : EIO;
}

bool shell_interrupted(void) {
    return interrupted || ferror(stdout);
}

static void print_colour(int colour, int base) {
    if (colour >= 8)
        printf(";%d;5;%d", base + 8, colour);
    else if (colour >= 0)
        printf(";%d", base + colour);
}

static void print_look(style_t style) {
    static const int codes[] = {1, 2, 3, 4, 7}; // in the order of the LOOK_ flags
    static int colours;
    if (!colours) {
        const char *terminal = getenv("TERM");
        colours = getenv("COLORTERM") || (terminal && strstr(terminal, "256")) ? 256 : 8;
        page_t problems = {0};
        config_load(given, NULL, &problems);
        shell_warn_page(&problems);
    }
    look_t look = theme_look(style, colours);
    fputs("\033[0", stdout);
    for (size_t i = 0; i < COUNT(codes); i++)
        if (look.attributes >> i & 1)
            printf(";%d", codes[i]);
    print_colour(look.foreground, 30);
    print_colour(look.background, 40);
    putchar('m');
}

static void print_styled(const line_t *line, size_t from, size_t to) {
    for (size_t at = from; at < to; at++) {
        if (at == from || line->styles.items[at] != line->styles.items[at - 1])
            print_look(line->styles.items[at]);
        putchar(line->text.items[at]);
    }
    fputs("\033[0m", stdout);
}

void shell_print(const line_t *line) {
    static size_t width = SIZE_MAX;
    if (width == SIZE_MAX)
        width = terminal_width(STDOUT_FILENO);
    erase_progress();
    size_t length = line->text.count;
    while (length && line->text.items[length - 1] == ' ')
        length--;
    if (!width)
        fwrite(line_text(line), 1, length, stdout);
    size_t hang = line->gutter < width / 2 ? line->gutter : 0;
    for (size_t from = 0, to; width && from < length; from = to) {
        if (from)
            printf("\n%*s", (int)hang, "");
        to = line_break(line, from, width - 1 - (from ? hang : 0));
        print_styled(line, from, to < length ? to : length);
    }
    putchar('\n');
    note_output_error();
}

void shell_print_page(page_t *page) {
    for (size_t i = 0; i < page->count; i++)
        shell_print(&page->items[i].line);
    page_free(page);
    fflush(stdout);
    note_output_error();
}

static int write_unlocked(const char *bytes, size_t size, void *stream) {
    return fwrite_unlocked(bytes, 1, size, stream) == size ? 0 : -1;
}

void shell_print_json(json_t *json) {
    erase_progress();
    json_dump_callback(json, write_unlocked, stdout, JSON_REAL_PRECISION(6) | JSON_ENCODE_ANY);
    putchar('\n');
    fflush(stdout);
    note_output_error();
    json_decref(json);
}

static void mourn(const char *reason) {
    shell_warn("%s", reason);
}

void shell_begin(const options_t *options) {
    given = options;
    // A failed write then is an error like any other, and files still get written.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    // Where this was inherited as ignored, a child's cause of death could not be told.
    signal(SIGCHLD, SIG_DFL);
    jobs_limit((job_limits_t){(size_t)option_number(options, "memory", 0), .mourn = mourn});
}

status_t shell_end(status_t status) {
    fflush(stdout);
    note_output_error();
    jobs_finish();
    // A reader that has seen enough, such as `head`, needs no message.
    if (output_error && output_error != EPIPE)
        shell_fail("cannot write the output: %s", strerror(output_error));
    return output_error ? STATUS_ERROR : status;
}
