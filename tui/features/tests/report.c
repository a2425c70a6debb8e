#include "tui/features/tests/report.h"

enum { NAMED_ELEMENTS = 12 };

span_t test_goal_span(const campaign_t *campaign, const test_goal_t *goal, uint32_t *call) {
    const system_t *system = campaign->system;
    *call = 0;
    if (goal->site != NONE) {
        *call = system->sites.items[goal->site].call;
        return system->sites.items[goal->site].span;
    }
    if (goal->element == NONE)
        return (span_t){0};
    *call = system->elements.items[goal->element].call;
    return system->elements.items[goal->element].name_span;
}

const char *test_goal_word(const campaign_t *campaign, goal_status_t status) {
    return status == GOAL_COVERED       ? "covered"
           : status == GOAL_UNREACHABLE ? "unreachable"
           : campaign->measures         ? "uncovered"
                                        : "unknown";
}

style_t test_goal_style(goal_status_t status) {
    return status == GOAL_COVERED       ? STYLE_COVERED
           : status == GOAL_UNREACHABLE ? STYLE_UNREACHABLE
                                        : STYLE_UNCOVERED;
}

static void add_wish(line_t *line, const campaign_t *campaign, const test_goal_t *goal) {
    const system_t *system = campaign->system;
    const char *value = goal->value ? "true" : "false";
    const char *property = goal->property == NONE ? "" : system->goals.items[goal->property].name;
    if (goal->criterion == CRITERION_BRANCH)
        line_format(line, STYLE_PLAIN, "the %s branch of ", goal->value ? "then" : "else");
    if (goal->site != NONE)
        line_add_quote(line, campaign->model, system->sites.items[goal->site].span);
    switch (goal->criterion) {
    case CRITERION_DECISION:
        line_format(line, STYLE_PLAIN, " %s", value);
        break;
    case CRITERION_MCDC:
        line_format(line, STYLE_PLAIN, " %s and unmasked", value);
        break;
    case CRITERION_OMCDC:
        line_format(line, STYLE_PLAIN, " %s and observed", value);
        break;
    case CRITERION_UFC:
        line_format(line, STYLE_PLAIN, " %s as the one cause of %s", value, property);
        break;
    case CRITERION_MUST:
        line_format(line, STYLE_PLAIN, "a wrong %s can break %s",
                    system->elements.items[goal->element].name, property);
        break;
    case CRITERION_USER:
        line_add_lustre(line, campaign->wishes.items[goal->number]);
        break;
    default:
        break;
    }
}

void line_add_test_goal(line_t *line, const campaign_t *campaign, const test_goal_t *goal) {
    add_wish(line, campaign, goal);
    if (goal->criterion == CRITERION_USER)
        return;
    uint32_t call;
    span_t span = test_goal_span(campaign, goal, &call);
    line_add(line, STYLE_DIM, ", ");
    line_add_place(line, campaign->model, campaign->system, span, call);
}

void line_add_test_conflict(line_t *line, const campaign_t *campaign, const test_goal_t *goal) {
    conflict_t shown = goal->conflict;
    size_t count = 0;
    if (shown.elements) {
        shown.elements = bitset_new(shown.elements->size);
        BITSET_EACH (element, goal->conflict.elements)
            if (count++ < NAMED_ELEMENTS)
                bitset_add(shown.elements, element);
    }
    line_add_conflict(line, campaign->system, &shown);
    if (count > NAMED_ELEMENTS)
        line_format(line, STYLE_DIM, " and %zu more", count - NAMED_ELEMENTS);
    free(shown.elements);
}

void line_add_tally(line_t *line, const campaign_t *campaign) {
    tally_t tally = campaign_tally(campaign, CRITERION_COUNT);
    line_format(line, STYLE_STRONG, "%zu of ", tally.by_status[GOAL_COVERED]);
    line_add_count(line, STYLE_STRONG, tally.total, "goal");
    line_add(line, STYLE_STRONG, " covered");
    if (campaign->finished) {
        size_t steps = 0;
        for (size_t i = 0; i < campaign->tests.count; i++)
            steps += run_length(campaign->tests.items[i]);
        line_add(line, STYLE_PLAIN, " by ");
        line_add_count(line, STYLE_PLAIN, campaign->tests.count, "test");
        line_add(line, STYLE_DIM, " (");
        line_add_count(line, STYLE_DIM, steps, "step");
        line_add(line, STYLE_DIM, ")");
    }
    static const goal_status_t others[] = {GOAL_UNREACHABLE, GOAL_UNKNOWN};
    for (size_t i = 0; i < COUNT(others); i++)
        if (tally.by_status[others[i]])
            line_format(line, test_goal_style(others[i]), ", %zu %s", tally.by_status[others[i]],
                        test_goal_word(campaign, others[i]));
}

static void add_figures(const campaign_t *campaign, page_t *page) {
    page_format(page, STYLE_HEADING, "Criterion   Goals      Covered%s",
                campaign->measures ? "" : "  Unreachable  Unknown");
    for (criterion_t criterion = 0; criterion < CRITERION_COUNT; criterion++) {
        tally_t tally = campaign_tally(campaign, criterion);
        if (!tally.total && !(campaign->criteria >> criterion & 1))
            continue;
        line_t *line = page_format(page, STYLE_PLAIN, "%-9s %7zu %7zu", criterion_name(criterion),
                                   tally.total, tally.by_status[GOAL_COVERED]);
        line_format(line, STYLE_DIM, " %3u%%",
                    percent_of(tally.by_status[GOAL_COVERED], tally.total));
        if (!campaign->measures)
            line_format(line, STYLE_PLAIN, " %12zu %8zu", tally.by_status[GOAL_UNREACHABLE],
                        tally.by_status[GOAL_UNKNOWN]);
    }
}

// A generated test expects what the model does, even where that breaks a property.
static void add_failures(const campaign_t *campaign, page_t *page) {
    for (uint32_t goal = 0; !campaign->measures && goal < campaign->system->goals.count; goal++) {
        const goal_t *property = &campaign->system->goals.items[goal];
        for (size_t i = 0; !property->witness && i < campaign->tests.count; i++) {
            uint32_t step = run_failing_step(campaign->tests.items[i], goal);
            if (step == NONE)
                continue;
            page_format(page, STYLE_FALSIFIED, "%s fails in %s at step %u", property->name,
                        campaign->names.items[i], step);
            break;
        }
    }
}

void campaign_text(const campaign_t *campaign, page_t *page) {
    size_t before = page->count;
    for (size_t i = 0; i < campaign->goals.count; i++) {
        const test_goal_t *goal = &campaign->goals.items[i];
        if (goal->status == GOAL_COVERED)
            continue;
        line_t *line = page_format(page, test_goal_style(goal->status), "%-12s",
                                   test_goal_word(campaign, goal->status));
        line_format(line, STYLE_DIM, "%-9s", criterion_name(goal->criterion));
        size_t indent = line->gutter = line_width(line);
        line_add_test_goal(line, campaign, goal);
        if (goal->status != GOAL_UNREACHABLE)
            continue;
        line = page_add(page, NONE);
        line_pad(line, line->gutter = indent);
        line_add_test_conflict(line, campaign, goal);
    }
    add_failures(campaign, page);
    if (page->count > before)
        page_add(page, NONE);
    add_figures(campaign, page);
    page_add(page, NONE);
    line_add_tally(page_add(page, NONE), campaign);
    if (campaign->incomplete)
        page_format(page, STYLE_UNKNOWN, "The must criterion ran out of time, and may lack goals.");
}

static json_t *json_of_goal(const campaign_t *campaign, const test_goal_t *goal) {
    const system_t *system = campaign->system;
    line_t wish = {0};
    add_wish(&wish, campaign, goal);
    json_t *json = json_pack("{ss ss ss so}", "status", test_goal_word(campaign, goal->status),
                             "criterion", criterion_name(goal->criterion), "description",
                             line_text(&wish), "node", json_of_text(system->name));
    line_free(&wish);
    uint32_t call;
    span_t span = test_goal_span(campaign, goal, &call);
    if (goal->criterion != CRITERION_USER)
        json_set_place(json, campaign->model, span);
    if (goal->site != NONE)
        json_object_set_new(json, "value", json_boolean(goal->value));
    if (goal->element != NONE)
        json_object_set_new(json, "element",
                            json_of_text(system->elements.items[goal->element].name));
    if (goal->property != NONE)
        json_object_set_new(json, "property",
                            json_of_text(system->goals.items[goal->property].name));
    if (goal->status == GOAL_COVERED) {
        json_object_set_new(json, "test", json_of_text(campaign->names.items[goal->test]));
        json_object_set_new(json, "step", json_integer(goal->step));
    } else if (goal->status == GOAL_UNREACHABLE) {
        json_set_conflict(json, "core", system, &goal->conflict);
    }
    return json;
}

static json_t *array_in(json_t *object, const char *key) {
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

void campaign_json(const campaign_t *campaign, json_t *object) {
    json_t *criteria = array_in(object, "criteria"), *goals = array_in(object, "goals");
    for (criterion_t criterion = 0; criterion < CRITERION_COUNT; criterion++) {
        tally_t tally = campaign_tally(campaign, criterion);
        if (tally.total || campaign->criteria >> criterion & 1)
            json_array_append_new(
                criteria, json_pack("{ss so si si si}", "name", criterion_name(criterion), "node",
                                    json_of_text(campaign->system->name), "goals", (int)tally.total,
                                    "covered", (int)tally.by_status[GOAL_COVERED], "unreachable",
                                    (int)tally.by_status[GOAL_UNREACHABLE]));
    }
    for (size_t i = 0; i < campaign->goals.count; i++)
        json_array_append_new(goals, json_of_goal(campaign, &campaign->goals.items[i]));
    if (campaign->measures)
        return;
    json_t *tests = array_in(object, "tests");
    for (size_t i = 0; i < campaign->tests.count; i++)
        json_array_append_new(tests,
                              json_pack("{so si}", "name", json_of_text(campaign->names.items[i]),
                                        "length", (int)run_length(campaign->tests.items[i])));
}

status_t campaign_status(const campaign_t *campaign) {
    bool open =
        !campaign->measures && campaign_tally(campaign, CRITERION_COUNT).by_status[GOAL_UNKNOWN];
    return !campaign->finished || campaign->incomplete || open ? STATUS_UNKNOWN : STATUS_OK;
}
