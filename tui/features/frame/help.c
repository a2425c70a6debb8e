#include "tui/features/frame/help.h"

#include "tui/feature.h"
#include "tui/session/keys.h"

enum { KEYS_WIDTH = 12, HELP_COLUMN = 36 };

// The view that had the focus when help was asked for: its own keys come first.
static const view_class_t *asked_from;

static void add_command(page_t *page, const command_t *command) {
    char *keys = keys_of(command);
    line_t *line = page_format(page, STYLE_KEY, " %s ", keys);
    line_pad(line, KEYS_WIDTH);
    line_add(line, STYLE_STRONG, command->name);
    line_format(line, STYLE_DIM, " %s", command->argument ? command->argument : "");
    line_pad(line, HELP_COLUMN - 1);
    line_format(line, STYLE_PLAIN, " %s", command->help);
    if (command->views && *keys)
        line_format(line, STYLE_DIM, " (in %s)", command->views);
    line->gutter = HELP_COLUMN;
    free(keys);
}

static void add_heading(page_t *page, const char *heading) {
    if (page->count)
        page_add(page, NONE);
    page_format(page, STYLE_HEADING, "%s", heading);
}

static void add_legend(page_t *page) {
    static const struct {
        style_t style;
        const char *mark, *ascii, *meaning;
    } marks[] = {
        {STYLE_MUST, "MUST", "MUST", "Every proof of the selected property needs it"},
        {STYLE_MAY, "MAY", "MAY", "Some minimal proofs use it, and others do without"},
        {STYLE_IRRELEVANT, "·", ".", "Irrelevant: no minimal proof uses it"},
        {STYLE_UNDECIDED, "?", "?", "Not decided yet"},
        {STYLE_PLAIN, "(blank)", "(blank)",
         "Given: no element, as --elements or the --%IVC list chose"},
        {STYLE_CUT, "CUT", "CUT", "You have cut it"},
        {STYLE_CHANGED, "*", "*", "Its class changed with the last edit or cut"},
        {STYLE_PLAIN, "4 + 2 / 7", "4 + 2 / 7",
         "Beside a property: 4 MUST and 2 MAY of 7 elements"},
    };
    add_heading(page, "The margin");
    for (size_t i = 0; i < COUNT(marks); i++) {
        line_t *line =
            page_format(page, marks[i].style, " %s", glyph(marks[i].mark, marks[i].ascii));
        line_pad(line, line->gutter = KEYS_WIDTH);
        line_add(line, STYLE_PLAIN, marks[i].meaning);
    }
}

static void add_own_keys(page_t *page) {
    EACH_ENTRY (command_t, command, commands) {
        if (!asked_from || word_place(command->views, asked_from->name) == NONE)
            continue;
        if (!page->count)
            page_format(page, STYLE_HEADING, "In this view (%s)", asked_from->name);
        add_command(page, command);
    }
}

static void build(view_t *view) {
    line_add(&view->title, STYLE_PLAIN, "Help: press a key, or type : and a command");
    add_own_keys(&view->rows);
    add_legend(&view->rows);
    EACH_FEATURE_IN (feature, features_listed()) {
        if (feature->commands)
            add_heading(&view->rows, feature->title);
        for (const command_t *command = feature->commands; command && command->name; command++)
            add_command(&view->rows, command);
    }
}

const view_class_t help_view = {"help", PANE_MAIN, .wraps = true, .wide = true, .build = build};

bool help_run(session_t *session, const char *argument) {
    const view_t *focused = session_view(session);
    if (!*argument && focused && focused->kind == &help_view && !session->scripted)
        return command_run(session, "close");
    if (!*argument) {
        asked_from = focused ? focused->kind : NULL;
        return view_focus(session, &help_view);
    }
    const command_t *command = command_find(argument);
    if (!command)
        return session_fail(session, "there is no command '%s'", argument);
    char *keys = keys_of(command);
    session_say(session, "%s%s%s: %s%s%s", command->name, command->argument ? " " : "",
                command->argument ? command->argument : "", command->help, *keys ? ". Keys: " : "",
                keys);
    free(keys);
    return true;
}
