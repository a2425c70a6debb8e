// An abstract graph in words.
#include <string.h>

#include "tui/features/abstract/survey.h"

enum { LABEL_WIDTH = 14, NEIGHBOURS_LISTED = 200 };

static void add_term(const survey_t *survey, term_t term, line_t *line) {
    char *text = lustre_term_text(survey->inquiry.system, term);
    line_add_lustre(line, text);
    free(text);
}

static void add_terms(const survey_t *survey, const term_list_t *terms, line_t *line) {
    for (size_t i = 0; i < terms->count; i++) {
        line_add(line, STYLE_PLAIN, i ? ", " : "");
        add_term(survey, terms->items[i], line);
    }
}

// What is true in a state, less what `known` says.
static term_list_t literals_beside(const survey_t *survey, uint32_t state,
                                   const term_list_t *known) {
    term_list_t literals = survey_literals(survey, state);
    size_t kept = 0;
    for (size_t i = 0; i < literals.count; i++)
        if (!term_list_has(known, literals.items[i]))
            literals.items[kept++] = literals.items[i];
    literals.count = kept;
    return literals;
}

static void add_number(const survey_t *survey, uint32_t state, line_t *line) {
    bool bad = bitset_count(survey_graph(survey)->states.items[state].breaks) > 0;
    line_format(line, bad ? STYLE_STATE_BAD : STYLE_STATE, "[%u%s]", state, bad ? "!" : "");
}

void survey_add_state(const survey_t *survey, uint32_t state, line_t *line) {
    term_list_t literals = literals_beside(survey, state, &survey->common);
    add_number(survey, state, line);
    line_add(line, STYLE_PLAIN, " ");
    line->gutter = line_width(line);
    BITSET_EACH (goal, survey_graph(survey)->states.items[state].breaks)
        line_format(line, STYLE_STATE_BAD, "may break %s: ", survey_goal_name(survey, goal));
    add_terms(survey, &literals, line);
    if (!literals.count)
        line_add(line, STYLE_DIM,
                 !state                 ? "before the first step"
                 : survey->common.count ? "nothing more is decided"
                                        : "nothing is decided");
    if (state >= survey_graph(survey)->explored)
        line_add(line, STYLE_UNKNOWN, "  (not explored)");
    vec_free(&literals);
}

void survey_add_condition(const survey_t *survey, uint32_t from, uint32_t to, line_t *line) {
    term_t condition = survey_condition(survey, from, to);
    if (!condition || term_is_true(condition))
        return;
    line_add(line, STYLE_EDGE, " when ");
    add_term(survey, condition, line);
}

void survey_heading(const survey_t *survey, page_t *page) {
    const graph_t *graph = survey_graph(survey);
    if (!graph->states.count && job_busy(survey->inquiry.job)) {
        page_format(page, STYLE_UNKNOWN, "Building the graph.");
        return;
    }
    line_t *line = page_add(page, NONE);
    line_add_count(line, STYLE_STRONG, graph->states.count, "state");
    line_add(line, STYLE_PLAIN, ", ");
    line_add_count(line, STYLE_PLAIN, graph_edge_count(graph), "edge");
    if (graph != &survey->graph)
        line_format(line, STYLE_PLAIN, ", minimised from %zu", survey->graph.states.count);
    line_add(line, STYLE_PLAIN, survey->setup.monomials ? "; monomials over " : "; exact over ");
    line_add_count(line, STYLE_PLAIN, survey->predicates.count, "predicate");
    if (survey->invariants) {
        line_add(line, STYLE_PLAIN, ", with ");
        line_add_count(line, STYLE_PLAIN, survey->invariants, "invariant");
    }
    char *shortfall = survey_shortfall(survey);
    if (shortfall)
        page_format(page, STYLE_UNKNOWN, "INCOMPLETE graph: %s.", shortfall);
    free(shortfall);
}

static line_t *add_labelled(page_t *page, const char *label) {
    line_t *line = page_add(page, NONE);
    line_add(line, STYLE_PLAIN, "  ");
    line_add_field(line, STYLE_DIM, label, LABEL_WIDTH - 2);
    line->gutter = LABEL_WIDTH;
    return line;
}

static void add_open_refutation(const survey_t *survey, const refutation_t *refutation,
                                page_t *page) {
    const index_list_t *path = &refutation->path;
    const bool whole = survey_graph(survey) == &survey->graph;
    page_format(page, STYLE_UNKNOWN, "The shortest path that may break %s is spurious",
                survey_goal_name(survey, refutation->goal));
    line_t *line = add_labelled(page, "path");
    for (size_t i = 0; i < path->count; i++) {
        if (i)
            line_format(line, STYLE_EDGE, " %s ",
                        i - 1 == refutation->dead_end ? "-/->" : glyph("→", "->"));
        add_number(survey, whole ? path->items[i] : survey->classes.items[path->items[i]], line);
    }
    for (size_t i = 0; i < refutation->proposed.count; i++)
        add_term(survey, refutation->proposed.items[i], add_labelled(page, "proposed"));
    if (!refutation->proposed.count)
        line_add(add_labelled(page, "proposed"), STYLE_PLAIN,
                 "nothing: no predicate was found that rules it out");
}

// A list of labelled terms, of which those with one label share a line as far as `width` allows.
typedef struct {
    page_t *page;
    size_t width;
    const char *label; // of its last line
} list_t;

static void add_to_list(const survey_t *survey, list_t *list, const char *label, term_t term) {
    line_t text = {0}, *line = &vec_last(list->page).line;
    add_term(survey, term, &text);
    if (strcmp(label, list->label) == 0 && line_width(line) + 2 + line_width(&text) <= list->width)
        line_add(line, STYLE_PLAIN, ", ");
    else
        line = add_labelled(list->page, list->label = label);
    line_append(line, &text);
    line_free(&text);
}

static void add_predicates(const survey_t *survey, size_t width, page_t *page) {
    list_t list = {page, width, ""};
    for (size_t i = 0; i < survey->predicates.count; i++) {
        const predicate_t *predicate = &survey->predicates.items[i];
        add_to_list(survey, &list,
                    predicate->observed && survey->minimised ? "observed" : predicate->origin,
                    predicate->term);
    }
    if (survey->common.count)
        page_format(page, STYLE_HEADING, "The same in every state");
    for (size_t i = 0; i < survey->common.count; i++)
        add_to_list(survey, &list, "always", survey->common.items[i]);
}

void survey_predicates_page(const survey_t *survey, size_t width, page_t *page) {
    size_t refined = 0;
    for (size_t i = 0; i < survey->refutations.count; i++)
        refined += survey->refutations.items[i].refined;
    line_t *line = page_format(page, STYLE_HEADING, "Predicates");
    if (survey->assisted) {
        line_add(line, STYLE_PLAIN,
                 ": refinement did not converge, so the other engines helped out");
    } else if (refined) {
        line_add(line, STYLE_PLAIN, ", after refuting ");
        line_add_count(line, STYLE_PLAIN, refined, "spurious path");
    }
    add_predicates(survey, width, page);
    for (size_t i = 0; i < survey->refutations.count; i++)
        if (!survey->refutations.items[i].refined)
            add_open_refutation(survey, &survey->refutations.items[i], page);
}

// An edge between `state` and `other`, with what is different there.
static void add_neighbour(const survey_t *survey, uint32_t state, uint32_t other, bool outward,
                          page_t *page) {
    term_list_t here = survey_literals(survey, state),
                there = literals_beside(survey, other, &here);
    line_t *line = page_add(page, other);
    line_format(line, STYLE_EDGE, "  %s ", outward ? glyph("→", "->") : glyph("←", "<-"));
    add_number(survey, other, line);
    line->gutter = line_width(line) + 1;
    survey_add_condition(survey, outward ? state : other, outward ? other : state, line);
    if (other == state || !other)
        line_add(line, STYLE_DIM, other ? "  stays" : "  the start");
    else if (there.count)
        line_add(line, STYLE_DIM, outward ? "  then " : "  from ");
    add_terms(survey, &there, line);
    vec_free(&here);
    vec_free(&there);
}

static void add_neighbours(const survey_t *survey, uint32_t state, const index_list_t *others,
                           bool outward, page_t *page) {
    line_add_count(page_add(page, NONE), STYLE_HEADING, others->count,
                   outward ? "successor" : "predecessor");
    for (size_t i = 0; i < others->count && i < NEIGHBOURS_LISTED; i++)
        add_neighbour(survey, state, others->items[i], outward, page);
    if (others->count > NEIGHBOURS_LISTED)
        page_format(page, STYLE_DIM, "  and %zu more, which an export lists",
                    others->count - NEIGHBOURS_LISTED);
}

void survey_neighbourhood(const survey_t *survey, uint32_t state, page_t *page) {
    const graph_t *graph = survey_graph(survey);
    index_list_t predecessors = {0};
    for (uint32_t from = 0; from < graph->states.count; from++)
        if (from != state && graph_has_edge(graph, from, state))
            vec_push(&predecessors, from);
    survey_add_state(survey, state, page_add(page, state));
    add_neighbours(survey, state, &graph->states.items[state].successors, true, page);
    add_neighbours(survey, state, &predecessors, false, page);
    vec_free(&predecessors);
}
