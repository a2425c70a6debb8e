#include "tui/screen/terminal.h"

#include <curses.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <term.h>
#include <unistd.h>
#include <wchar.h>

#include "tui/text/theme.h"

// Milliseconds for which an Esc may turn out to begin another key.
enum { ESCAPE_DELAY = 25 };

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGQUIT};
static struct sigaction fatal_actions[COUNT(fatal_signals)];
static volatile sig_atomic_t ending, interrupted;
static SCREEN *screen;
static pid_t owner;

// Each style over each ground, worked out on first use in a frame.
typedef struct {
    bool known;
    attr_t attributes;
    int pair;
} pen_t;

static pen_t pens[STYLE_COUNT][STYLE_COUNT];

static void on_ending(int signal_number) {
    if (signal_number == SIGINT)
        interrupted = true;
    else
        ending = true;
}

// endwin is not safe in a handler, but the alternative is a terminal left raw.
static void on_fatal(int signal_number) {
    if (screen && getpid() == owner)
        endwin(); // NOLINT(bugprone-signal-handler)
    for (size_t i = 0; i < COUNT(fatal_signals); i++)
        sigaction(fatal_signals[i], &fatal_actions[i], NULL);
    raise(signal_number);
}

static void take_signals(void) {
    struct sigaction action = {.sa_handler = on_ending};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, &action, NULL);
    action.sa_handler = on_fatal;
    for (size_t i = 0; i < COUNT(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, &fatal_actions[i]);
}

static bool can_address_cursor(void) {
    int error;
    if (setupterm(NULL, STDOUT_FILENO, &error) != OK)
        return false;
    bool can = tigetstr("cup") != NULL;
    del_curterm(cur_term);
    return can;
}

const char *terminal_open(bool mouse) {
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return "the screen needs a terminal";
    // With these set, curses would ignore the window's real size.
    unsetenv("LINES");
    unsetenv("COLUMNS");
    owner = getpid();
    take_signals();
    screen = can_address_cursor() ? newterm(NULL, stdout, stdin) : NULL;
    if (!screen)
        return "the terminal that TERM names cannot show the screen";
    raw();
    noecho();
    nonl();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(ESCAPE_DELAY);
    typeahead(-1);
    if (has_colors()) {
        start_color();
        use_default_colors();
    }
    if (mouse) {
        mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
        mouseinterval(0);
    }
    return NULL;
}

void terminal_close(void) {
    if (!screen)
        return;
    endwin();
    delscreen(screen);
    screen = NULL;
}

void terminal_leave(void) {
    endwin();
}

void terminal_resume(void) {
    interrupted = false;
    doupdate();
    terminal_repaint();
}

bool terminal_lost(void) {
    struct pollfd input = {.fd = STDIN_FILENO};
    return ending || (poll(&input, 1, 0) > 0 && input.revents & (POLLHUP | POLLERR | POLLNVAL));
}

// ---- Input

static input_t key_named(const char *name, uint32_t character) {
    input_t input = {INPUT_KEY, .character = character};
    snprintf(input.key, sizeof input.key, "%s", name);
    return input;
}

static input_t read_mouse(void) {
    MEVENT event;
    if (getmouse(&event) != OK)
        return (input_t){.kind = INPUT_OTHER};
    input_t input = {INPUT_OTHER, .x = event.x, .y = event.y};
    input.direction = event.bstate & BUTTON4_PRESSED ? -1 : event.bstate & BUTTON5_PRESSED ? 1 : 0;
    if (input.direction)
        input.kind = INPUT_WHEEL;
    else if (event.bstate & BUTTON1_PRESSED)
        input.kind = INPUT_CLICK;
    return input;
}

static input_t read_function_key(int code) {
    static const struct {
        int code;
        const char *name;
    } keys[] = {
        {KEY_UP, "Up"},        {KEY_DOWN, "Down"},      {KEY_LEFT, "Left"},
        {KEY_RIGHT, "Right"},  {KEY_SR, "S-Up"},        {KEY_SF, "S-Down"},
        {KEY_SLEFT, "S-Left"}, {KEY_SRIGHT, "S-Right"}, {KEY_HOME, "Home"},
        {KEY_END, "End"},      {KEY_PPAGE, "PgUp"},     {KEY_NPAGE, "PgDn"},
        {KEY_BTAB, "S-Tab"},   {KEY_ENTER, "Enter"},    {KEY_BACKSPACE, "Backspace"},
        {KEY_DC, "Delete"},    {KEY_IC, "Insert"},
    };
    if (code == KEY_MOUSE)
        return read_mouse();
    for (size_t i = 0; i < COUNT(keys); i++)
        if (keys[i].code == code)
            return key_named(keys[i].name, 0);
    input_t input = {.kind = code >= KEY_F(1) && code <= KEY_F(12) ? INPUT_KEY : INPUT_OTHER};
    snprintf(input.key, sizeof input.key, "F%d", code - KEY_F0);
    return input;
}

static input_t read_character(uint32_t character) {
    static const char *const names[] = {['\t'] = "Tab",       ['\n'] = "Enter", ['\r'] = "Enter",
                                        ['\b'] = "Backspace", [033] = "Esc",    [' '] = "Space",
                                        [0177] = "Backspace"};
    if (character < COUNT(names) && names[character])
        return key_named(names[character], character);
    input_t input = {INPUT_KEY, .character = character};
    if (character >= 1 && character <= 26)
        snprintf(input.key, sizeof input.key, "C-%c", 'a' + (int)character - 1);
    else if (character < ' ' || snprintf(input.key, sizeof input.key, "%lc", (wint_t)character) < 0)
        input.kind = INPUT_OTHER;
    return input;
}

input_t terminal_read(void) {
    if (interrupted) {
        interrupted = false;
        return read_character('\003');
    }
    wint_t code;
    int kind = get_wch(&code);
    if (kind == ERR)
        return (input_t){.kind = INPUT_NONE};
    return kind == KEY_CODE_YES ? read_function_key((int)code) : read_character(code);
}

// ---- Output

rectangle_t terminal_area(void) {
    return (rectangle_t){0, 0, COLS, LINES};
}

// Text keeps its colour over a ground, and its own background if that is not the usual one.
static look_t blend(style_t style, style_t ground) {
    int colours = has_colors() ? COLORS : 0;
    look_t look = theme_look(style, colours), plain = theme_look(STYLE_PLAIN, colours);
    look_t under = theme_look(ground, colours);
    if (look.background != COLOUR_DEFAULT && look.background != plain.background)
        return look;
    bool reversed = under.attributes & LOOK_REVERSE;
    if (under.foreground != COLOUR_DEFAULT &&
        (style == STYLE_PLAIN || look.foreground == COLOUR_DEFAULT ||
         look.foreground == plain.foreground))
        look.foreground = under.foreground;
    else if (reversed || look.foreground == COLOUR_DEFAULT)
        look.foreground = plain.foreground;
    look.background = under.background == COLOUR_DEFAULT ? plain.background : under.background;
    look.attributes = (look.attributes & ~(reversed ? LOOK_DIM : 0U)) | under.attributes;
    return look;
}

static void take_pen(style_t style, style_t ground) {
    static const attr_t attributes[] = {A_BOLD, A_DIM, A_ITALIC, A_UNDERLINE, A_REVERSE};
    pen_t *pen = &pens[ground][style];
    if (!pen->known) {
        look_t look = blend(style, ground);
        *pen = (pen_t){.known = true};
        for (size_t i = 0; i < COUNT(attributes); i++)
            pen->attributes |= look.attributes >> i & 1 ? attributes[i] : 0;
        if (look.foreground != COLOUR_DEFAULT || look.background != COLOUR_DEFAULT)
            pen->pair = alloc_pair(look.foreground, look.background);
        pen->pair = pen->pair < 0 ? 0 : pen->pair;
    }
    attr_set(pen->attributes, 0, &pen->pair);
}

void terminal_fill(int x, int y, int width, style_t ground) {
    take_pen(STYLE_PLAIN, ground);
    if (width > 0)
        mvhline(y, x, ' ', width);
}

void terminal_begin_frame(void) {
    memset(pens, 0, sizeof pens);
    for (int y = 0; y < LINES; y++)
        terminal_fill(0, y, COLS, STYLE_PLAIN);
}

void terminal_end_frame(int cursor_x, int cursor_y) {
    curs_set(cursor_x >= 0);
    move(cursor_x >= 0 ? cursor_y : LINES - 1, cursor_x >= 0 ? cursor_x : 0);
    refresh();
}

void terminal_repaint(void) {
    clearok(curscr, true);
}

static int put_character(const char *text, size_t length, size_t *at, int room) {
    uint32_t character;
    size_t cells;
    *at += text_next(text + *at, length - *at, &character, &cells);
    wchar_t wide = (wchar_t)character;
    if ((int)cells <= room)
        addnwstr(&wide, 1);
    return (int)cells;
}

int terminal_draw(int x, int y, int width, const line_t *line, size_t from, size_t to,
                  style_t ground) {
    int used = 0;
    if (move(y, x) == ERR)
        return 0;
    for (size_t at = from; at < to && used < width;) {
        take_pen(line->styles.items[at], ground);
        used += put_character(line->text.items, to, &at, width - used);
    }
    return used < width ? used : width;
}

void terminal_put(int x, int y, const char *text, style_t style, style_t ground) {
    take_pen(style, ground);
    if (move(y, x) == ERR)
        return;
    for (size_t at = 0, length = strlen(text); at < length && x < COLS;)
        x += put_character(text, length, &at, COLS - x);
}
