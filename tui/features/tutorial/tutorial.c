// Plays a tour on the screen: a banner talks, and the session's hooks watch what the learner does.
#include <string.h>

#include "tui/feature.h"
#include "tui/features/demos/demos.h"
#include "tui/features/tutorial/tour.h"
#include "tui/session/keys.h"

// The first session holds this.
typedef struct {
    tour_t tour;
    session_t *contents; // lists the lessons; null unless a tour is open
    session_t *stage;    // shows the lesson's model; null between lessons
    size_t at;           // the next cue
} player_t;

extern const feature_t tutorial_feature;

static player_t *player_of(session_t *session) {
    return session_state(session_root(session), &tutorial_feature);
}

// Null unless a lesson is under way.
static const cue_t *next_cue(const player_t *player) {
    return player->stage && player->at < player->tour.count ? &player->tour.items[player->at]
                                                            : NULL;
}

static bool is_stop(const cue_t *cue) {
    return cue->kind == CUE_EXPECT || cue->kind == CUE_PAUSE;
}

// The first cue of the lesson under way.
static size_t lesson_start(const player_t *player) {
    size_t at = player->at - 1;
    while (player->tour.items[at].kind != CUE_LESSON)
        at--;
    return at;
}

static size_t lessons_before(const tour_t *tour, size_t end) {
    size_t count = 0;
    for (size_t i = 0; i < end; i++)
        count += tour->items[i].kind == CUE_LESSON;
    return count;
}

static size_t stops_between(const tour_t *tour, size_t from, size_t to) {
    size_t count = 0;
    for (; from < to; from++)
        count += is_stop(&tour->items[from]);
    return count;
}

// ---- Moving on

// The argument, if the cue expects this command; else null.
static const char *expected_argument(const cue_t *cue, const command_t *command) {
    if (!cue || cue->kind != CUE_EXPECT || command_of_line(cue->text) != command)
        return NULL;
    const char *rest = cue->text + strlen(command->name);
    return rest + strspn(rest, " \t");
}

// There are many ways to select an element or a property, and any of them will do.
static bool selection_reached(const session_t *stage, const cue_t *cue) {
    const char *element = expected_argument(cue, command_find("element"));
    const char *goal = expected_argument(cue, command_find("property"));
    if (element && stage->element != NONE)
        return stage->element == system_find_element(stage->system, element);
    return goal && stage->goal != NONE && stage->goal == system_find_goal(stage->system, goal);
}

// Goes to `at`, and past what needs nothing done. Safe inside any hook.
static void go_to(player_t *player, size_t at) {
    player->at = at;
    for (const cue_t *cue; (cue = next_cue(player)); player->at++)
        if (cue->kind != CUE_SAY && !selection_reached(player->stage, cue))
            break;
    session_refresh(player->contents);
}

static void leave_stage(player_t *player) {
    if (player->stage)
        session_close(player->stage);
    player->stage = NULL;
    session_refresh(player->contents);
}

static bool next_is(const player_t *player, cue_kind_t kind) {
    const cue_t *cue = next_cue(player);
    return cue && cue->kind == kind;
}

static void begin_lesson(player_t *player, size_t at) {
    leave_stage(player);
    const char *path = player->tour.items[at + 1].text, *slash = strrchr(path, '/');
    player->stage =
        session_open(player->contents, (opening_t){path, .title = slash ? slash + 1 : NULL});
    go_to(player, at + 2);
}

// Does what the next cue asks for, whether of the tour or of the learner.
static bool perform(player_t *player) {
    const cue_t *cue = next_cue(player);
    size_t at = player->at;
    if (!cue) {
        leave_stage(player);
        session_say(player->contents, "That was the last lesson.");
    } else if (cue->kind == CUE_LESSON) {
        begin_lesson(player, at);
    } else {
        bool done = command_run(session_top(), cue->text);
        if (player->at == at && (done || cue->kind == CUE_RUN))
            go_to(player, at + 1);
        return done;
    }
    return true;
}

// The tour's own commands wait for the solver, as a script's do.
static void tick(session_t *session) {
    player_t *player = player_of(session);
    while (next_is(player, CUE_RUN) && !jobs_activity())
        perform(player);
}

static void ran(session_t *session, const command_t *command, const char *argument) {
    player_t *player = player_of(session);
    const char *expected = expected_argument(next_cue(player), command);
    if (expected && (!*expected || strcmp(expected, argument) == 0))
        go_to(player, player->at + 1);
}

static void changed(session_t *session, unsigned changes) {
    player_t *player = player_of(session);
    if (session == player->stage && (changes & (CHANGE_GOAL | CHANGE_ELEMENT)))
        go_to(player, player->at);
}

// The end of a lesson is a pause too.
static bool paused(const player_t *player) {
    return player->stage && !next_is(player, CUE_EXPECT) && !next_is(player, CUE_RUN);
}

static bool key(session_t *session, const char *pressed) {
    player_t *player = player_of(session);
    if (!paused(player) || strcmp(pressed, "Space") != 0)
        return false;
    perform(player);
    return true;
}

// ---- The banner

static void add_first_key(line_t *line, const char *keys) {
    line_add_bytes(line, STYLE_KEY, keys, strcspn(keys, " "));
}

static void add_task(line_t *line, const cue_t *cue) {
    const command_t *command = command_of_line(cue->text);
    const char *argument = expected_argument(cue, command);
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
    while (!is_stop(&cues[from - 1]) && cues[from - 1].kind != CUE_MODEL)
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
    size_t start = lesson_start(player);
    const tour_t *tour = &player->tour;
    line_format(&view->title, STYLE_TITLE, "Lesson %zu of %zu, step %zu: %s",
                lessons_before(tour, start) + 1, lessons_before(tour, tour->count),
                stops_between(tour, start, player->at) + 1, tour->items[start].text);
    add_speech(page_add(&view->rows, NONE), player);
    line_t *line = page_add(&view->rows, NONE);
    line_add(line, STYLE_KEY, glyph("▶ ", "> "));
    if (paused(player)) {
        line_add(line, STYLE_STRONG, "Press ");
        line_add(line, STYLE_KEY, "Space");
        line_add(line, STYLE_STRONG, " to go on");
    } else if (next_is(player, CUE_EXPECT)) {
        add_task(line, next_cue(player));
    } else {
        line_add(line, STYLE_DIM, "One moment");
    }
    if (jobs_activity()) {
        line_add(line, STYLE_DIM, "   the solver is still at work");
        return;
    }
    if (next_is(player, CUE_EXPECT))
        add_hint(line, "tour-next", "does it for you");
    add_hint(line, "tour-again", "starts again");
}

static const view_class_t banner_view = {"tour", PANE_BANNER, .wraps = true, .build = build_banner};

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
    begin_lesson(player_of(view->session), view->rows.items[row].tag);
}

static const view_class_t lessons_view = {"lessons", PANE_MAIN, .wide = true,
                                          .build = build_lessons, .enter = enter_lesson};

// ---- Opening and closing

// Of the tour that was asked for, which may be "". The caller frees it.
static char *tour_path(const char *asked) {
    return *asked ? xstrdup(asked) : demos_path("tutorial.tour");
}

static bool load_tour(session_t *session, const char *asked) {
    player_t *player = player_of(session);
    if (session->scripted)
        return session_fail(session, "a tour needs the screen; try 'gloss tutorial --play'");
    if (player->contents)
        return session_fail(session, "a tour is open already; q leaves it");
    char *path = tour_path(asked), *fault = tour_read(&player->tour, path);
    bool loaded = !fault || session_fail(session, "%s", fault);
    free(fault);
    free(path);
    return loaded;
}

static void begin_tour(session_t *contents) {
    player_t *player = player_of(contents);
    player->contents = contents;
    view_focus(contents, &lessons_view);
    view_show(session_root(contents), &banner_view);
    begin_lesson(player, 0);
}

static void close_session(session_t *session) {
    player_t *player = player_of(session);
    if (session == player->stage)
        player->stage = NULL;
    if (session == player->contents) {
        view_close(view_find(session_root(session), &banner_view));
        tour_free(&player->tour);
        player->contents = NULL;
    }
}

// ---- Commands

static bool open_tour(session_t *session, const char *asked) {
    if (!load_tour(session, asked))
        return false;
    begin_tour(session_open(session, (opening_t){.title = "tutorial"}));
    return true;
}

static bool in_lesson(session_t *session) {
    return player_of(session)->stage != NULL;
}

static bool need_lesson(session_t *session) {
    return in_lesson(session) || session_fail(session, "no lesson is under way");
}

// A command of the tour's own is left to the tick, as it may need what the solver is working on.
static bool step_on(player_t *player) {
    return (next_is(player, CUE_RUN) && jobs_activity()) || perform(player);
}

static bool restart(player_t *player) {
    begin_lesson(player, lesson_start(player));
    return true;
}

SIMPLE_COMMAND(next_step, need_lesson(session) && step_on(player_of(session)))
SIMPLE_COMMAND(restart_lesson, need_lesson(session) && restart(player_of(session)))

// ---- gloss tutorial

static const char *asked_tour(const options_t *options) {
    return options->files.count ? options->files.items[0] : "";
}

static bool start_screen(session_t *session) {
    if (!load_tour(session, asked_tour(session->options)))
        return false;
    begin_tour(session);
    return true;
}

static bool start_empty(session_t *session) {
    (void)session;
    return true;
}

static status_t play(const options_t *options) {
    tour_t tour = {0};
    char *path = tour_path(asked_tour(options)), *fault = tour_read(&tour, path);
    char *script = tour_script(&tour);
    status_t status =
        fault ? shell_fail("%s", fault) : script_run(options, start_empty, path, script);
    free(script);
    tour_free(&tour);
    free(fault);
    free(path);
    // A lesson may well be about a property that fails.
    return status == STATUS_ERROR ? STATUS_ERROR : STATUS_OK;
}

static status_t run_tutorial(const options_t *options) {
    return option_given(options, "play") ? play(options) : screen_run(options, start_screen);
}

static const subcommand_t subcommands[] = {
    {"tutorial", "[TOUR]", "Take a guided tour of the screen", run_tutorial, .ignores = "json"},
    {0},
};

static const option_t options[] = {
    {"play", NULL, "tutorial", "Run the whole tour without a screen, to check or print it"},
    {0},
};

static const command_t commands[] = {
    {"tutorial", "[FILE]", NULL, "Take the guided tour, or another", open_tour, .modelless = true},
    {"tour-next", NULL, "C-n", "Have the tour do what it asks of you", next_step,
     .applies = in_lesson, .modelless = true},
    {"tour-again", NULL, "C-p", "Start the lesson again", restart_lesson, .applies = in_lesson,
     .modelless = true},
    {0},
};

static const view_class_t *const views[] = {&banner_view, &lessons_view, NULL};

const feature_t tutorial_feature = {.title = "Tours",
                                    .subcommands = subcommands,
                                    .options = options,
                                    .commands = commands,
                                    .views = views,
                                    .state_size = sizeof(player_t),
                                    .changed = changed,
                                    .tick = tick,
                                    .key = key,
                                    .ran = ran,
                                    .close = close_session};
