#include "tui/screen/draw.h"

#include <ctype.h>
#include <string.h>

#include "tui/feature.h"
#include "tui/screen/pane.h"
#include "tui/session/keys.h"

enum { LEAST_WIDTH = 50, LEAST_HEIGHT = 14, MESSAGE_LINES = 4 };

// ---- Borders

enum { ARM_UP = 1, ARM_DOWN = 2, ARM_LEFT = 4, ARM_RIGHT = 8 };

static void add_box(uint8_t *arms, int width, rectangle_t inside) {
    int left = inside.x - 1, right = inside.x + inside.width;
    int top = inside.y - 1, bottom = inside.y + inside.height;
    for (int x = left; x <= right; x++) {
        uint8_t across = (x > left ? ARM_LEFT : 0) | (x < right ? ARM_RIGHT : 0);
        arms[top * width + x] |= across;
        arms[bottom * width + x] |= across;
    }
    for (int y = top; y <= bottom; y++) {
        uint8_t along = (y > top ? ARM_UP : 0) | (y < bottom ? ARM_DOWN : 0);
        arms[y * width + left] |= along;
        arms[y * width + right] |= along;
    }
}

static void draw_borders(const layout_t *layout, rectangle_t area) {
    static const char *const unicode[] = {" ", "│", "│", "│", "─", "┘", "┐", "┤",
                                          "─", "└", "┌", "├", "─", "┴", "┬", "┼"};
    uint8_t *arms = xcalloc((size_t)area.width, (size_t)area.height);
    for (pane_t pane = 0; pane < PANE_COUNT; pane++)
        if (layout->panes[pane].view)
            add_box(arms, area.width, layout->panes[pane].inside);
    for (int cell = 0; cell < area.width * area.height; cell++) {
        uint8_t has = arms[cell];
        const char *ascii = has < ARM_LEFT ? "|" : has & (ARM_UP | ARM_DOWN) ? "+" : "-";
        if (has)
            terminal_put(cell % area.width, cell / area.width, glyph(unicode[has], ascii),
                         STYLE_BORDER, STYLE_PLAIN);
    }
    free(arms);
}

// ---- The top bar

static void add_verdict(line_t *line, const session_t *session, int brevity) {
    bool brief = brevity >= 2;
    const outcome_t *outcome = session_outcome(session);
    const goal_t *goal = &session->system->goals.items[session->goal];
    size_t width = text_width(goal->name), most = brief ? 16 : 32;
    line_add_name(line, STYLE_STRONG, goal->name, width < most ? width : most);
    line_add(line, STYLE_PLAIN, ": ");
    size_t from = line->text.count;
    line_add(line, verdict_style(goal, outcome->result.verdict),
             verdict_word(goal, outcome->result.verdict));
    for (; from < line->text.count; from++)
        line->text.items[from] = (char)toupper(line->text.items[from]);
    line_add_flags(line, outcome);
    if (!brief) {
        line_add(line, STYLE_PLAIN, " (");
        line_add_evidence(line, &outcome->result);
        line_add(line, STYLE_PLAIN, ")");
    }
    size_t cores = outcome->explanation.cores.count;
    if (cores && brevity < 3)
        line_format(line, STYLE_PLAIN, "  %zu%s", cores,
                    !outcome->explanation.complete ? "+ cores"
                    : cores == 1                   ? " core"
                                                   : " cores");
}

static void add_activity(line_t *line, const session_t *session) {
    static const char *const unicode[] = {"◐", "◓", "◑", "◒"}, *const ascii[] = {"|", "/", "-",
                                                                                 "\\"};
    const analysis_t *analysis = session->analysis;
    const char *activity = jobs_activity();
    size_t turn = (size_t)(clock_seconds() * 4) % COUNT(ascii);
    if (activity && analysis && analysis->job && strcmp(activity, "proving") == 0)
        line_format(line, STYLE_UNKNOWN, "  %s %.0f s", glyph(unicode[turn], ascii[turn]),
                    clock_seconds() - analysis->started);
    else if (activity)
        line_format(line, STYLE_UNKNOWN, "  %s %s", glyph(unicode[turn], ascii[turn]), activity);
    else if (analysis && analysis->trouble)
        line_format(line, STYLE_WARNING, "  %s",
                    analysis->died ? "solver died" : analysis->trouble);
    else if (analysis)
        line_format(line, STYLE_PLAIN, "  %.2f s", analysis->ended - analysis->started);
}

static size_t count_warnings(const session_t *session) {
    return session->model && !session->broken ? session->model->diagnostics.count : 0;
}

// The greater `brevity`, from 0 to 3, the less it says.
static void make_bar(session_t *session, int brevity, line_t *left, line_t *right) {
    line_add(left, STYLE_STRONG, brevity < 3 ? " gloss " : "");
    const char *title = session->title, *slash = title ? strrchr(title, '/') : NULL;
    if (title)
        line_format(left, STYLE_PLAIN, " %s", brevity && slash && slash[1] ? slash + 1 : title);
    if (session->model && brevity < 2)
        line_format(left, STYLE_PLAIN, "  node %s", session->system->name);
    if (session->broken && session->model)
        line_add(left, STYLE_ERROR, "  STALE");
    if (count_warnings(session) && brevity < 2) {
        line_add(left, STYLE_PLAIN, "  ");
        line_add_count(left, STYLE_WARNING, count_warnings(session), "warning");
    }
    EACH_FEATURE (feature)
        if (feature->status)
            feature->status(session, left);
    if (session->goal != NONE)
        add_verdict(right, session, brevity);
    add_activity(right, session);
    line_add(right, STYLE_PLAIN, " ");
}

static void draw_bar(session_t *session, int width) {
    line_t left = {0}, right = {0};
    for (int brevity = 0; brevity <= 3; brevity++) {
        line_clear(&left);
        line_clear(&right);
        make_bar(session, brevity, &left, &right);
        if ((int)(line_width(&left) + 2 + line_width(&right)) <= width)
            break;
    }
    int room = width - (int)line_width(&right);
    room = room < 0 ? 0 : room;
    terminal_fill(0, 0, width, STYLE_BAR);
    terminal_draw(0, 0, room - 1, &left, 0, left.text.count, STYLE_BAR);
    terminal_draw(room, 0, width - room, &right, 0, right.text.count, STYLE_BAR);
    line_free(&left);
    line_free(&right);
}

// ---- The bottom line

// Adds the command's first key and a word, if that key runs it now and they fit.
static void add_hint(line_t *line, session_t *session, const command_t *command, const char *word,
                     size_t width) {
    char *key = keys_of(command);
    key[strcspn(key, " ")] = '\0';
    const char *runs = *key ? key_lookup(session, key) : NULL;
    if (runs && strcmp(runs, command->name) == 0 &&
        line_width(line) + text_width(key) + text_width(word) + 3 <= width) {
        line_format(line, STYLE_KEY, " %s", key);
        line_format(line, STYLE_PLAIN, " %s ", word);
    }
    free(key);
}

// Help and the way out are always there; between them, what is most particular to the moment.
static void make_hints(line_t *line, session_t *session, size_t width) {
    enum { ROOM_FOR_QUIT = 9 };
    const command_t *help = command_find("help"), *close = command_find("close");
    add_hint(line, session, help, "help", width);
    for (key_rank_t rank = 0; rank < RANK_COUNT; rank++)
        EACH_ENTRY (command_t, command, commands)
            if (command->hint && key_rank(command) == rank && keys_work(session, command))
                add_hint(line, session, command, command->hint, width - ROOM_FOR_QUIT);
    add_hint(line, session, close,
             session_view_to_close(session) ? "close"
             : session->parent              ? "back"
                                            : "quit",
             width);
}

// A long text rises over the panes.
static void draw_upward(const line_t *line, rectangle_t area, int last_y) {
    size_t starts[MESSAGE_LINES + 1] = {0}, count = 0;
    for (; count < MESSAGE_LINES && starts[count] < line->text.count; count++)
        starts[count + 1] = line_break(line, starts[count], (size_t)area.width - 2);
    for (size_t i = 0; i < count; i++) {
        int y = last_y + 1 - (int)(count - i);
        terminal_fill(0, y, area.width, STYLE_PLAIN);
        terminal_draw(1, y, area.width - 2, line, starts[i], starts[i + 1], STYLE_PLAIN);
    }
}

// Returns the cursor's column.
static int draw_typing(const typing_t *typing, rectangle_t area) {
    size_t room = (size_t)area.width - 2, left = typing->cursor > room ? typing->cursor - room : 0;
    draw_upward(&typing->choices, area, area.height - 2);
    terminal_draw(0, area.height - 1, area.width - 1, &typing->text,
                  line_byte_at(&typing->text, left), typing->text.text.count, STYLE_PLAIN);
    return (int)(typing->cursor - left);
}

static void draw_advice(session_t *session, rectangle_t area) {
    if (session->message.text.count) {
        draw_upward(&session->message, area, area.height - 1);
        return;
    }
    line_t hints = {0};
    make_hints(&hints, session, (size_t)area.width);
    terminal_draw(0, area.height - 1, area.width, &hints, 0, hints.text.count, STYLE_PLAIN);
    line_free(&hints);
}

layout_t draw_screen(session_t *session, const typing_t *typing) {
    rectangle_t area = terminal_area();
    terminal_begin_frame();
    if (area.width < LEAST_WIDTH || area.height < LEAST_HEIGHT) {
        char need[32];
        snprintf(need, sizeof need, "gloss needs %dx%d", LEAST_WIDTH, LEAST_HEIGHT);
        terminal_put(0, 0, "Window too small", STYLE_WARNING, STYLE_PLAIN);
        terminal_put(0, 1, need, STYLE_PLAIN, STYLE_PLAIN);
        terminal_end_frame(-1, 0);
        return (layout_t){0};
    }
    layout_t layout = layout_of(session, (rectangle_t){0, 1, area.width, area.height - 2});
    draw_bar(session, area.width);
    draw_borders(&layout, area);
    const view_t *focused = session_view(session);
    for (pane_t pane = 0; pane < PANE_COUNT; pane++)
        if (layout.panes[pane].view)
            pane_draw(&layout.panes[pane], layout.panes[pane].view == focused);
    if (!typing)
        draw_advice(session, area);
    terminal_end_frame(typing ? draw_typing(typing, area) : -1, area.height - 1);
    return layout;
}
