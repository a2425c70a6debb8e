// The list of goals, and their colours on the source.
#include "tui/features/tests/report.h"
#include "tui/features/tests/tests.h"
#include "tui/features/trace/open.h"

// From the best news to the worst.
static const goal_status_t RANKED[] = {GOAL_COVERED, GOAL_UNREACHABLE, GOAL_UNKNOWN};

static const test_goal_t *goal_at(const view_t *view, size_t row) {
    const tests_state_t *state = session_state(view->session, &tests_feature);
    if (row >= state->order.count || state->order.items[row] >= state->campaign.goals.count)
        return NULL;
    return &state->campaign.goals.items[state->order.items[row]];
}

static void build(view_t *view) {
    tests_state_t *state = session_state(view->session, &tests_feature);
    const campaign_t *campaign = session_campaign(view->session);
    line_add(&view->title, STYLE_TITLE, "Tests");
    for (criterion_t criterion = 0; criterion < CRITERION_USER; criterion++)
        if (campaign->criteria >> criterion & 1)
            line_format(&view->title, STYLE_DIM, " %s", criterion_name(criterion));
    line_t *summary = page_add(&view->heading, NONE);
    if (campaign->goals.count || campaign->finished)
        line_add_tally(summary, campaign);
    else if (!campaign->trouble)
        line_add(summary, STYLE_DIM, campaign->job ? "Working" : "`tests` generates a suite");
    if (campaign->trouble)
        line_format(summary, STYLE_ERROR, " %s", campaign->trouble);
    state->order.count = 0;
    for (size_t rank = COUNT(RANKED); rank-- > 0;)
        for (uint32_t i = 0; i < campaign->goals.count; i++)
            if (campaign->goals.items[i].status == RANKED[rank])
                vec_push(&state->order, i);
    view->count = state->order.count;
}

static void draw(view_t *view, size_t row, line_t *line) {
    const campaign_t *campaign = session_campaign(view->session);
    const test_goal_t *goal = goal_at(view, row);
    line_format(line, test_goal_style(goal->status), "%-12s",
                test_goal_word(campaign, goal->status));
    line_format(line, STYLE_DIM, "%-9s", criterion_name(goal->criterion));
    line->gutter = line_width(line);
    line_add_test_goal(line, campaign, goal);
    if (goal->status == GOAL_UNREACHABLE) {
        line_add(line, STYLE_DIM, ", ");
        line_add_test_conflict(line, campaign, goal);
    } else if (goal->status == GOAL_COVERED && campaign->finished) {
        line_format(line, STYLE_LINK, "  %s@%u", campaign->names.items[goal->test], goal->step);
    }
}

static void reveal(view_t *view, size_t row) {
    const test_goal_t *goal = goal_at(view, row);
    uint32_t call;
    span_t span = test_goal_span(session_campaign(view->session), goal, &call);
    if (goal->criterion != CRITERION_USER)
        source_reveal(view->session, span, call);
}

void tests_open(session_t *session, uint32_t test, size_t step) {
    const campaign_t *campaign = session_campaign(session);
    run_t *run = campaign->tests.items[test];
    trace_t *trace = run_trace(run, run_length(run));
    trace_open(session, (trace_opening_t){campaign->names.items[test], campaign->system, trace,
                                          .step = step});
    trace_free(trace);
}

static void enter(view_t *view, size_t row) {
    const test_goal_t *goal = goal_at(view, row);
    reveal(view, row);
    if (goal->status != GOAL_COVERED)
        session_say(view->session, "no test meets this goal");
    else if (!session_campaign(view->session)->finished)
        session_say(view->session, "the tests come when the search ends; `stop` ends it now");
    else
        tests_open(view->session, goal->test, goal->step);
}

const view_class_t tests_view = {"tests",      PANE_BOTTOM,     .wraps = true, .build = build,
                                 .draw = draw, .moved = reveal, .enter = enter};

// A branch goal colours its branch rather than the condition.
static painting_t painting_of(const campaign_t *campaign, const test_goal_t *goal) {
    painting_t painting;
    painting.span = test_goal_span(campaign, goal, &painting.call);
    if (goal->criterion == CRITERION_BRANCH) {
        const site_t *sites = campaign->system->sites.items;
        const site_t *then = &sites[sites[goal->site].next_sibling];
        painting.span = goal->value ? then->span : sites[then->next_sibling].span;
    }
    return painting;
}

static void mark(source_line_t *line, const tally_t *tally) {
    size_t covered = tally->by_status[GOAL_COVERED];
    style_t style = test_goal_style(tally->by_status[GOAL_UNKNOWN] ? GOAL_UNKNOWN
                                    : covered < tally->total       ? GOAL_UNREACHABLE
                                                                   : GOAL_COVERED);
    line_clear(&line->mark);
    if (tally->total >= 10)
        line_format(&line->mark, style, "%u%%", percent_of(covered, tally->total));
    else if (tally->total)
        line_format(&line->mark, style, "%zu/%zu", covered, tally->total);
    line_pad(&line->mark, 4);
}

void tests_decorate(session_t *session, source_line_t *line) {
    const view_t *view = view_find(session, &tests_view);
    if (!view_visible(view))
        return;
    const campaign_t *campaign = session_campaign(session);
    tests_state_t *state = session_state(session, &tests_feature);
    while (state->paintings.count < campaign->goals.count)
        vec_push(&state->paintings,
                 painting_of(campaign, &campaign->goals.items[state->paintings.count]));
    index_list_t touching = {0};
    tally_t tally = {0};
    for (uint32_t i = 0; i < campaign->goals.count; i++) {
        const test_goal_t *goal = &campaign->goals.items[i];
        span_t span = state->paintings.items[i].span;
        if (span.file != line->span.file || span.start >= line->span.end ||
            span.end <= line->span.start ||
            (state->paintings.items[i].call != line->call && !line->together))
            continue;
        vec_push(&touching, i);
        tally.total += span.start >= line->span.start;
        tally.by_status[goal->status] += span.start >= line->span.start;
    }
    // The colours of the proof give way.
    source_paint(line, line->elements.count ? line->span : (span_t){0}, STYLE_PLAIN);
    for (size_t rank = 0; rank < COUNT(RANKED); rank++)
        for (size_t i = 0; i < touching.count; i++) {
            const test_goal_t *goal = &campaign->goals.items[touching.items[i]];
            if (goal->status == RANKED[rank])
                source_paint(line, state->paintings.items[touching.items[i]].span,
                             test_goal_style(goal->status));
        }
    vec_free(&touching);
    mark(line, &tally);
    const test_goal_t *selected = goal_at(view, view->cursor);
    if (selected && selected->status == GOAL_UNREACHABLE)
        source_paint_conflict(line, campaign->system, &selected->conflict);
}
