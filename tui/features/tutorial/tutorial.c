// Opening and steering a tour, from the screen and from the shell.
#include "tui/features/demos/demos.h"
#include "tui/features/tutorial/player.h"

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
    player_begin(player, 0);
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
    return (player_awaits(player, CUE_RUN) && jobs_activity()) || player_perform(player);
}

static bool restart(player_t *player) {
    player_begin(player, player_lesson(player));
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
                                    .changed = player_changed,
                                    .tick = player_tick,
                                    .key = player_key,
                                    .ran = player_ran,
                                    .close = close_session};
