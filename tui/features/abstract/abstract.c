// `gloss abstract`.
#include "tui/features/abstract/views.h"
#include "tui/session/writing.h"

static bool add_given(survey_t *survey, const char *option, bool observed) {
    const char *text;
    text_error_t error;
    for (size_t i = 0; (text = option_nth(survey->inquiry.analysis->options, option, i)); i++) {
        if (!survey_add_predicate(survey, text, observed, &error)) {
            shell_fail("--%s '%s', column %u: %s", option, text, error.start + 1, error.message);
            return false;
        }
    }
    return true;
}

static status_t write_if_asked(const survey_t *survey, const char *option, graph_format_t format) {
    const char *path = option_text(survey->inquiry.analysis->options, option);
    char *failure = path ? survey_write(survey, format, path) : NULL;
    status_t status = STATUS_OK;
    if (failure && format == GRAPH_AUT && survey->status != ABSTRACTION_COMPLETE)
        shell_warn("%s", failure);
    else if (failure)
        status = shell_fail("%s", failure);
    free(failure);
    return status;
}

static void print_survey(const survey_t *survey) {
    page_t page = {0};
    survey_predicates_page(survey, 0, &page);
    if (survey_has_proposals(survey))
        page_format(&page, STYLE_DIM, "Add these with --predicate, or let --refinements N do it.");
    if (survey_graph(survey)->states.count && graph_is_small(survey_graph(survey))) {
        page_format(&page, STYLE_HEADING, "States");
        survey_draw(survey, &page);
    }
    survey_heading(survey, &page);
    if (!graph_is_small(survey_graph(survey)) && survey->status == ABSTRACTION_COMPLETE)
        page_format(&page, STYLE_DIM, "Too large to draw here: try %s--dot or the screen.",
                    survey->minimised ? "" : "--minimise, ");
    inquiry_report(&survey->inquiry, &page);
    shell_print_page(&page);
}

static status_t report_survey(const survey_t *survey) {
    status_t status =
        status_worst(inquiry_status(&survey->inquiry),
                     survey->status == ABSTRACTION_COMPLETE ? STATUS_OK : STATUS_UNKNOWN);
    status = status_worst(status, write_if_asked(survey, "aut", GRAPH_AUT));
    status = status_worst(status, write_if_asked(survey, "dot", GRAPH_DOT));
    if (option_given(survey->inquiry.analysis->options, "json"))
        shell_print_json(survey_json(survey));
    else if (!options_piped(survey->inquiry.analysis->options))
        print_survey(survey);
    return status;
}

static status_t abstract_node(const analysis_t *analysis, const subject_t *subject) {
    if (!option_may_write(analysis, "aut", 0) || !option_may_write(analysis, "dot", 0))
        return STATUS_ERROR;
    survey_t survey;
    survey_begin(&survey, analysis, subject, NONE);
    status_t status = STATUS_ERROR;
    if (add_given(&survey, "predicate", false) && add_given(&survey, "observe", true)) {
        survey_settle_defaults(&survey, !option_given(analysis->options, "predicate"));
        survey.minimised |= option_given(analysis->options, "observe");
        if (survey.labelling == LABEL_CHEAP && !option_given(analysis->options, "json") &&
            !option_given(analysis->options, "dot") && !survey.minimised)
            survey.labelling = LABEL_DRAWN;
        job_start(&survey.inquiry.job, &survey_job, &survey, options_deadline(analysis->options));
        shell_wait(NULL, NULL);
        status = report_survey(&survey);
    }
    survey_free(&survey);
    return status;
}

static status_t run_abstract(const options_t *options) {
    static const char *const of_one_node[] = {"aut", "dot", "predicate", "observe"};
    const char *single = NULL;
    for (size_t i = 0; i < COUNT(of_one_node); i++)
        single = option_given(options, of_one_node[i]) ? of_one_node[i] : single;
    if (option_number(options, "max-states", 1) < 1)
        return shell_fail("--max-states must be at least 1");
    return inquire_from_shell(options, single, abstract_node);
}

static void follow_changes(session_t *session, unsigned changes) {
    if (changes & CHANGE_SYSTEM)
        browser_follow(session);
}

static const subcommand_t subcommands[] = {
    {"abstract", "FILE", "Build the abstract state graph, and settle the properties on it",
     .run = run_abstract},
    {0},
};

static const option_t options[] = {
    {"predicate", "EXPR", "abstract",
     "Tell states apart by this, not by the properties' atoms and the modes; repeatable"},
    {"refinements", "N", "abstract screen",
     "Add predicates for at most this many spurious paths (40; with --predicate 0)"},
    {"monomials", NULL, "abstract screen", "Decide each predicate alone, but for the modes"},
    {"minimise", NULL, "abstract screen", "Merge the states that are bisimilar"},
    {"observe", "EXPR", "abstract",
     "Minimise keeping this predicate, not the properties' atoms; repeatable"},
    {"conditions", NULL, "abstract", "Find the edges' conditions even in a large graph"},
    {"max-states", "N", "abstract screen", "Stop at this many abstract states (2000)"},
    {"aut", "OUT", "abstract", "Write the graph in Aldebaran format"},
    {"dot", "OUT", "abstract", "Write the graph for Graphviz"},
    {0},
};

const feature_t abstract_feature = {
    .title = "Abstraction",
    .subcommands = subcommands,
    .options = options,
    .commands = abstract_commands,
    .views = (const view_class_t *const[]){&graph_view, &state_view, NULL},
    .state_size = sizeof(browser_t),
    .changed = follow_changes,
    .close = browser_clear};
