// `gloss checker`, and its view.
#include "tui/features/checker/rounds.h"

extern const feature_t checker_feature;

static size_t rounds_allowed(const options_t *options) {
    return (size_t)option_number(options, "rounds", USUAL_ROUNDS);
}

static void strengthen_goal(rounds_t *rounds, uint32_t goal) {
    const options_t *options = rounds->inquiry.analysis->options;
    rounds_turn_to(rounds, goal);
    if (shell_interrupted())
        job_cancel(rounds->inquiry.job);
    rounds_ask(rounds, rounds_allowed(options));
    shell_wait(NULL, NULL);
    rounds->inquiry.subject.outcomes.items[goal].notes = json_pack(
        "{s{sssO}}", "checker", "outcome", rounds_outcome(rounds), "rounds", rounds->rounds);
    if (option_given(options, "json"))
        return;
    page_t page = {0};
    rounds_page(rounds, &page);
    rounds_summary(rounds, page_add(&page, NONE));
    page_add(&page, NONE);
    shell_print_page(&page);
}

static status_t strengthen_node(const analysis_t *analysis, const subject_t *subject) {
    rounds_t rounds = {0};
    inquiry_t *node = &rounds.inquiry;
    inquiry_begin(node, analysis, subject, NONE);
    if (node->goals.count)
        job_start(&node->job, &rounds_job, &rounds, options_deadline(analysis->options));
    for (size_t i = 0; i < node->goals.count; i++)
        strengthen_goal(&rounds, node->goals.items[i]);
    if (option_given(analysis->options, "json")) {
        shell_print_json(inquiry_json(node));
    } else {
        page_t page = {0};
        inquiry_report(node, &page);
        if (!node->goals.count)
            page_format(&page, STYLE_PLAIN, "Node %s has nothing to check.", subject->system->name);
        shell_print_page(&page);
    }
    status_t status = inquiry_status(node);
    rounds_free(&rounds);
    return status;
}

static status_t run_checker(const options_t *options) {
    return inquire_from_shell(options, NULL, strengthen_node);
}

// ---- In a session

typedef struct {
    rounds_t rounds;
    uint64_t starts; // how often the rounds have begun anew
    bool switched;   // the user wants the opposite of what --no-invariants says
} state_t;

static state_t *state_of(session_t *session) {
    return session_state(session, &checker_feature);
}

static void build_view(view_t *view) {
    state_t *state = state_of(view->session);
    const rounds_t *rounds = &state->rounds;
    line_add(&view->title, STYLE_PLAIN, "Checker");
    if (!rounds->rounds) {
        page_free(&view->rows);
        page_format(&view->heading, STYLE_DIM, "Not run on this model yet: `checker` runs it.");
        return;
    }
    line_format(&view->title, STYLE_PLAIN, ": %s, %s invariants",
                rounds->inquiry.system->goals.items[rounds->goal].name,
                rounds->inquiry.generates ? "with" : "without");
    rounds_summary(rounds, page_add(&view->heading, NONE));
    if (rounds->status == CHECKER_FAILS)
        page_format(&view->heading, STYLE_DIM, "Enter shows the run.");
    view_wrap_heading(view);
    size_t done = json_array_size(rounds->rounds);
    if (!view_renew_rows(view, state->starts << 32 | done))
        return;
    rounds_page(rounds, &view->rows);
    for (size_t row = 0; row < view->rows.count; row++)
        if (view->rows.items[row].tag == done - 1)
            view_select(view, row);
}

static void open_counterexample(view_t *view, size_t row) {
    const rounds_t *rounds = &state_of(view->session)->rounds;
    (void)row;
    if (rounds->status == CHECKER_FAILS)
        inquiry_open_trace(&rounds->inquiry, view->session, rounds->goal);
}

static const view_class_t checker_view = {.name = "checker",
                                          .pane = PANE_MAIN,
                                          .wraps = true,
                                          .wide = true,
                                          .build = build_view,
                                          .keeps_rows = true,
                                          .enter = open_counterexample};

static void close_rounds(session_t *session) {
    rounds_free(&state_of(session)->rounds);
    state_of(session)->starts++;
}

static bool advance(session_t *session, size_t more) {
    rounds_t *rounds = &state_of(session)->rounds;
    if (session->goal == NONE)
        return session_fail(session, "there is no property to strengthen");
    if (!rounds->rounds || rounds->goal != session->goal ||
        (!rounds->inquiry.job && rounds->status == CHECKER_WORKING)) {
        close_rounds(session);
        inquiry_begin(&rounds->inquiry, session->analysis, session->subject, session->goal);
        rounds_turn_to(rounds, session->goal);
        rounds->inquiry.generates ^= state_of(session)->switched;
        session_start_job(session, &rounds->inquiry.job, &rounds_job, rounds);
    }
    if (rounds->status == CHECKER_WORKING)
        rounds_ask(rounds, more);
    view_focus(session, &checker_view);
    return true;
}

SIMPLE_COMMAND(run_rounds, advance(session, rounds_allowed(session->options)))
SIMPLE_COMMAND(step_round, advance(session, 1))

static bool switch_invariants(session_t *session, const char *argument) {
    state_of(session)->switched = !state_of(session)->switched;
    close_rounds(session);
    return step_round(session, argument);
}

static void follow_changes(session_t *session, unsigned changes) {
    if (changes & CHANGE_SYSTEM)
        close_rounds(session);
}

static const subcommand_t subcommands[] = {
    {"checker", "FILE", "Strengthen each property by weakest preconditions, round by round",
     .run = run_checker},
    {0},
};

static const option_t options[] = {
    {"rounds", "N", "checker screen", "Stop the Checker after this many rounds (20)"},
    {0},
};

static const command_t commands[] = {
    {"strengthen", NULL, "K", "Show the Checker's next round on the selected property",
     .run = step_round},
    {"next-round", NULL, "Space", "Do one more round", .run = step_round, .views = "checker",
     .hint = "round"},
    {"checker", NULL, "c", "Run the Checker on the selected property until it ends",
     .run = run_rounds, .views = "checker", .hint = "run"},
    {"checker-invariants", NULL, "i", "Start again without the generated invariants, or with them",
     .run = switch_invariants, .views = "checker", .hint = "invariants"},
    {0},
};

const feature_t checker_feature = {.title = "Checker",
                                   .subcommands = subcommands,
                                   .options = options,
                                   .commands = commands,
                                   .views = (const view_class_t *const[]){&checker_view, NULL},
                                   .state_size = sizeof(state_t),
                                   .changed = follow_changes,
                                   .close = close_rounds};
