#include "tui/features/tutorial/player.h"

#include <string.h>

player_t *player_of(session_t *session) {
    return session_state(session_root(session), &tutorial_feature);
}

const cue_t *player_cue(const player_t *player) {
    return player->stage && player->at < player->tour.count ? &player->tour.items[player->at]
                                                            : NULL;
}

bool cue_is_stop(const cue_t *cue) {
    return cue->kind == CUE_EXPECT || cue->kind == CUE_PAUSE;
}

size_t player_lesson(const player_t *player) {
    size_t at = player->at - 1;
    while (player->tour.items[at].kind != CUE_LESSON)
        at--;
    return at;
}

const char *cue_argument(const cue_t *cue, const command_t *command) {
    if (!cue || cue->kind != CUE_EXPECT || command_of_line(cue->text) != command)
        return NULL;
    const char *rest = cue->text + strlen(command->name);
    return rest + strspn(rest, " \t");
}

// There are many ways to select an element or a property, and any of them will do.
static bool selection_reached(const session_t *stage, const cue_t *cue) {
    const char *element = cue_argument(cue, command_find("element"));
    const char *goal = cue_argument(cue, command_find("property"));
    if (element && stage->element != NONE)
        return stage->element == system_find_element(stage->system, element);
    return goal && stage->goal != NONE && stage->goal == system_find_goal(stage->system, goal);
}

// Goes to `at`, and past what needs nothing done. Safe inside any hook.
static void go_to(player_t *player, size_t at) {
    player->at = at;
    for (const cue_t *cue; (cue = player_cue(player)); player->at++)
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

bool player_awaits(const player_t *player, cue_kind_t kind) {
    const cue_t *cue = player_cue(player);
    return cue && cue->kind == kind;
}

void player_begin(player_t *player, size_t at) {
    leave_stage(player);
    const char *path = player->tour.items[at + 1].text, *slash = strrchr(path, '/');
    player->stage =
        session_open(player->contents, (opening_t){path, .title = slash ? slash + 1 : NULL});
    go_to(player, at + 2);
}

bool player_perform(player_t *player) {
    const cue_t *cue = player_cue(player);
    size_t at = player->at;
    if (!cue) {
        leave_stage(player);
        session_say(player->contents, "That was the last lesson.");
    } else if (cue->kind == CUE_LESSON) {
        player_begin(player, at);
    } else {
        bool done = command_run(session_top(), cue->text);
        if (player->at == at && (done || cue->kind == CUE_RUN))
            go_to(player, at + 1);
        return done;
    }
    return true;
}

void player_tick(session_t *session) {
    player_t *player = player_of(session);
    while (player_awaits(player, CUE_RUN) && !jobs_activity())
        player_perform(player);
}

void player_ran(session_t *session, const command_t *command, const char *argument) {
    player_t *player = player_of(session);
    const char *expected = cue_argument(player_cue(player), command);
    if (expected && (!*expected || strcmp(expected, argument) == 0))
        go_to(player, player->at + 1);
}

void player_changed(session_t *session, unsigned changes) {
    player_t *player = player_of(session);
    if (session == player->stage && (changes & (CHANGE_GOAL | CHANGE_ELEMENT)))
        go_to(player, player->at);
}

bool player_paused(const player_t *player) {
    return player->stage && !player_awaits(player, CUE_EXPECT) && !player_awaits(player, CUE_RUN);
}

bool player_key(session_t *session, const char *pressed) {
    player_t *player = player_of(session);
    if (!player_paused(player) || strcmp(pressed, "Space") != 0)
        return false;
    player_perform(player);
    return true;
}
