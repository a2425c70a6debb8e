// The banner that talks to the learner, and the list of lessons.
#include <string.h>

#include "tui/features/tutorial/player.h"
#include "tui/session/keys.h"

// ---- The banner

static size_t lessons_before(const tour_t *tour, size_t end) {
    size_t count = 0;
    for (size_t i = 0; i < end; i++)
        count += tour->items[i].kind == CUE_LESSON;
    return count;
}

static size_t stops_between(const tour_t *tour, size_t from, size_t to) {
    size_t count = 0;
    for (; from < to; from++)
        count += cue_is_stop(&tour->items[from]);
    return count;
}

static void add_first_key(line_t *line, const char *keys) {
    line_add_bytes(line, STYLE_KEY, keys, strcspn(keys, " "));
}

static void add_task(line_t *line, const cue_t *cue) {
    const command_t *command = command_of_line(cue->text);
    const char *argument = cue_argument(cue, command);
    char *keys = keys_of(command);
    if (*argument && word_place("element property", command->name) != NONE) {
        line_add(line, STYLE_STRONG, *command->name == 'e' ? "Move to " : "Select ");
        line_add(line, STYLE_KEY, argument);
    } else if (*argument || !*keys) {
        line_add(line, STYLE_STRONG, "Type ");
        line_format(line, STYLE_KEY, ":%s", cue->text);
        line_add(line, STYLE_STRONG, " and Enter");
    } else {
        line_add(line, STYLE_STRONG, "Press ");
        add_first_key(line, keys);
    }
    free(keys);
}

static void add_hint(line_t *line, const char *command, const char *effect) {
    char *keys = keys_of(command_find(command));
    line_add(line, STYLE_DIM, "   ");
    add_first_key(line, *keys ? keys : command);
    line_format(line, STYLE_DIM, " %s", effect);
    free(keys);
}

// All that was said since the learner last did something.
static void add_speech(line_t *line, const player_t *player) {
    const cue_t *cues = player->tour.items;
    size_t from = player->at;
    while (!cue_is_stop(&cues[from - 1]) && cues[from - 1].kind != CUE_MODEL)
        from--;
    for (; from < player->at; from++)
        if (cues[from].kind == CUE_SAY)
            line_format(line, STYLE_PLAIN, "%s%s", line->text.count ? " " : "", cues[from].text);
}

static void build_banner(view_t *view) {
    const player_t *player = player_of(view->session);
    if (!player->stage) {
        line_add(&view->title, STYLE_TITLE, "Tutorial");
        page_format(&view->rows, STYLE_PLAIN, "Choose a lesson and press Enter, or q to leave.");
        return;
    }
    size_t start = player_lesson(player);
    const tour_t *tour = &player->tour;
    line_format(&view->title, STYLE_TITLE, "Lesson %zu of %zu, step %zu: %s",
                lessons_before(tour, start) + 1, lessons_before(tour, tour->count),
                stops_between(tour, start, player->at) + 1, tour->items[start].text);
    add_speech(page_add(&view->rows, NONE), player);
    line_t *line = page_add(&view->rows, NONE);
    line_add(line, STYLE_KEY, glyph("▶ ", "> "));
    if (player_paused(player)) {
        line_add(line, STYLE_STRONG, "Press ");
        line_add(line, STYLE_KEY, "Space");
        line_add(line, STYLE_STRONG, " to go on");
    } else if (player_awaits(player, CUE_EXPECT)) {
        add_task(line, player_cue(player));
    } else {
        line_add(line, STYLE_DIM, "One moment");
    }
    if (jobs_activity()) {
        line_add(line, STYLE_DIM, "   the solver is still at work");
        return;
    }
    if (player_awaits(player, CUE_EXPECT))
        add_hint(line, "tour-next", "does it for you");
    add_hint(line, "tour-again", "starts again");
}

const view_class_t banner_view = {"tour", PANE_BANNER, .wraps = true, .build = build_banner};

// ---- The list of lessons

static void build_lessons(view_t *view) {
    const tour_t *tour = &player_of(view->session)->tour;
    line_add(&view->title, STYLE_TITLE, "Lessons");
    for (uint32_t i = 0; i < tour->count; i++) {
        if (tour->items[i].kind != CUE_LESSON)
            continue;
        line_t *line = page_add(&view->rows, i);
        line_format(line, STYLE_LINE_NUMBER, "%2zu  ", view->rows.count);
        line_add(line, STYLE_LINK, tour->items[i].text);
    }
}

static void enter_lesson(view_t *view, size_t row) {
    player_begin(player_of(view->session), view->rows.items[row].tag);
}

const view_class_t lessons_view = {"lessons", PANE_MAIN, .wide = true, .build = build_lessons,
                                   .enter = enter_lesson};
