// The screen's loop: keys first, then news from jobs, and a new frame when either has come.
#include "tui/screen/screen.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tui/feature.h"
#include "tui/screen/pane.h"
#include "tui/screen/prompt.h"
#include "tui/session/keys.h"
#include "tui/shell/config.h"

// Seconds: between ticks, between frames that only bring news, between frames that only move the
// clock, and between the clicks of a double click.
static const double TICK = 0.05, NEWS_FRAME = 0.03, CLOCK_FRAME = 0.25, DOUBLE_CLICK = 0.4;
enum { WHEEL_ROWS = 3 };

static struct {
    config_t config;
    layout_t layout; // as last drawn
    bool news;       // has come from jobs since then
    double drawn, ticked;
} screen;

// What the user has seen of a session, so that a tick which changes nothing draws nothing.
static uint64_t appearance(const session_t *session) {
    uint64_t hash = hash_mix((uintptr_t)session,
                             hash_bytes(line_text(&session->message), session->message.text.count));
    for (; session; session = session->parent)
        for (size_t i = 0; i < session->views.count; i++)
            hash = hash_mix(hash, session->views.items[i]->stale);
    return hash;
}

// Returns whether there is something new to draw.
static bool tick(void) {
    session_t *session = session_top();
    uint64_t before = appearance(session);
    EACH_FEATURE (feature)
        if (feature->tick)
            feature->tick(session);
    screen.ticked = clock_seconds();
    return appearance(session_top()) != before;
}

static void take_news(void) {
    if (screen.news)
        session_refresh(session_top());
    screen.news = false;
    sessions_settle();
}

// Keeps the screen alive until there is input, which then acts on what the user has been shown.
// INPUT_NONE when it is time to leave.
static input_t next_input(const typing_t *typing) {
    for (bool outdated = true; session_top() && !terminal_lost();) {
        if (outdated) {
            screen.layout = draw_screen(session_top(), typing);
            screen.drawn = clock_seconds();
        }
        input_t input = terminal_read();
        if (input.kind != INPUT_NONE)
            return input;
        double wake =
            fmin(screen.ticked + TICK, screen.news ? screen.drawn + NEWS_FRAME : INFINITY);
        screen.news |= jobs_poll(STDIN_FILENO, fmax(wake - clock_seconds(), 0));
        double now = clock_seconds();
        outdated = (now >= screen.ticked + TICK && tick()) ||
                   (screen.news && now >= screen.drawn + NEWS_FRAME) ||
                   (jobs_activity() && now >= screen.drawn + CLOCK_FRAME);
        if (outdated)
            take_news();
    }
    return (input_t){.kind = INPUT_NONE};
}

static const frame_box_t *pane_at(int x, int y) {
    for (pane_t pane = 0; pane < PANE_BANNER; pane++) {
        const frame_box_t *box = &screen.layout.panes[pane];
        rectangle_t at = box->inside;
        if (box->view && x >= at.x && x < at.x + at.width && y >= at.y - 1 && y < at.y + at.height)
            return box;
    }
    return NULL;
}

static void use_mouse(session_t *session, input_t input) {
    static input_t last;
    static double last_time;
    // News may have closed views since they were drawn.
    screen.layout = draw_screen(session, NULL);
    const frame_box_t *box = pane_at(input.x, input.y);
    if (!box)
        return;
    session->focus = box->view->kind->pane;
    bool twice = last.kind == INPUT_CLICK && last.x == input.x && last.y == input.y &&
                 clock_seconds() < last_time + DOUBLE_CLICK;
    if (input.kind == INPUT_CLICK)
        pane_click(box, input.x, input.y, twice);
    else
        pane_scroll(box, WHEEL_ROWS * input.direction);
    last = twice ? (input_t){0} : input;
    last_time = clock_seconds();
    session_refresh(session);
}

static void use_prompt(void) {
    char *start = session_top()->prompt;
    session_top()->prompt = NULL;
    char *line = prompt_read(session_top(), start, next_input);
    if (line && session_top())
        command_run(session_top(), line);
    free(line);
    free(start);
}

static void use_input(session_t *session, input_t input) {
    if (input.kind == INPUT_OTHER) {
        session_refresh(session);
        return;
    }
    line_clear(&session->message);
    session->failed = false;
    if (input.kind == INPUT_KEY)
        key_press(session, input.key);
    else
        use_mouse(session, input);
}

static void converse(void) {
    while (session_top() && !terminal_lost()) {
        if (session_top()->prompt) {
            use_prompt();
        } else {
            input_t input = next_input(NULL);
            if (input.kind != INPUT_NONE)
                use_input(session_top(), input);
        }
        take_news();
    }
}

static void mourn(const char *reason) {
    if (session_top())
        session_fail(session_top(), "%s", reason);
}

status_t screen_run(const options_t *options, bool (*start)(session_t *session)) {
    jobs_limit((job_limits_t){(size_t)option_number(options, "memory", 0), true, mourn});
    page_t problems = {0};
    screen.config = config_load(options, key_bind, &problems);
    session_t *session = session_begin(options, false, start);
    const char *refusal = session ? terminal_open(screen.config.mouse) : NULL;
    if (refusal)
        shell_fail("%s; try 'gloss explain' or 'gloss script'", refusal);
    bool opened = session && !refusal;
    if (opened) {
        session_complain(session_top(), &problems);
        converse();
        prompt_close();
        terminal_close();
    }
    if (session_top())
        session_close(session_root(session_top()));
    sessions_settle();
    page_free(&problems);
    keys_free();
    return opened ? STATUS_OK : STATUS_ERROR;
}

int screen_run_program(const char *const *arguments) {
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    terminal_leave();
    pid_t child;
    int status = -1;
    int error =
        posix_spawnp(&child, arguments[0], NULL, &attributes, (char *const *)arguments, environ);
    while (!error && waitpid(child, &status, WNOHANG) == 0)
        screen.news |= jobs_poll(-1, TICK / 2);
    posix_spawnattr_destroy(&attributes);
    terminal_resume();
    errno = error;
    return status;
}

void screen_suspend(void) {
    // curses gives the terminal back in its handler. The jobs stop too, as under any shell.
    kill(0, SIGTSTP);
}

void screen_repaint(void) {
    terminal_repaint();
}

bool screen_reloads(void) {
    return screen.config.reload;
}
