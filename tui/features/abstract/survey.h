// An abstract graph as the user asked for it: built in a job, and mirrored here.
#ifndef TUI_FEATURES_ABSTRACT_SURVEY_H
#define TUI_FEATURES_ABSTRACT_SURVEY_H

#include "core/abstract/abstraction.h"
#include "tui/features/invariants/inquiry.h"

// Which graphs come with the conditions on their edges.
typedef enum { LABEL_DRAWN, LABEL_CHEAP, LABEL_ALL } labelling_t;

typedef struct {
    inquiry_t inquiry;
    abstraction_setup_t setup;
    predicate_list_t predicates; // given at the start; those of refinement join them
    bool minimised;              // which of the two graphs is shown
    labelling_t labelling;

    // From the job.
    abstraction_status_t status; // ABSTRACTION_WORKING also where it was stopped
    graph_t graph;               // without states until the job has sent it
    VEC(refutation_t) refutations;
    size_t invariants;
    bool assisted;
    term_t reachable;   // or null
    term_list_t common; // literals of every state, if the graph is complete
    map_t conditions;   // by survey_edge_key
    bitset_t *asked;    // the states whose conditions have come, or been asked for
    graph_t quotient;   // if the graph is complete
    index_list_t classes;

    // In the job.
    prover_t prover;
    term_list_t goals;
    result_t *results;
    abstraction_t *abstraction;
} survey_t;

// It stays to answer survey_ask_conditions.
extern const job_class_t survey_job;

static inline uint64_t survey_edge_key(uint32_t from, uint32_t to) {
    return (uint64_t)from << 32 | to;
}

// Sets it up by the options, without predicates. Release it with survey_free.
void survey_begin(survey_t *survey, const analysis_t *analysis, const subject_t *subject,
                  uint32_t goal);
void survey_free(survey_t *survey);
// Drops what the job found, but for the predicates.
void survey_forget(survey_t *survey);

bool survey_add_predicate(survey_t *survey, const char *text, bool observed, text_error_t *error);
// Before the job starts. With `automatic` it adds the default predicates, and will refine them.
void survey_settle_defaults(survey_t *survey, bool automatic);

// The graph that is shown. The states below are its own.
const graph_t *survey_graph(const survey_t *survey);
// The states of the whole graph that make up this one.
index_list_t survey_members(const survey_t *survey, uint32_t state);
term_list_t survey_literals(const survey_t *survey, uint32_t state);
// Null unless it is known, and short.
term_t survey_condition(const survey_t *survey, uint32_t from, uint32_t to);
void survey_ask_conditions(survey_t *survey, uint32_t state);
// Why the graph is not complete, for the caller to free; null if it is.
char *survey_shortfall(const survey_t *survey);
bool survey_has_proposals(const survey_t *survey);
// `goal` counts the inquiry's own goals, as the graph does.
const char *survey_goal_name(const survey_t *survey, uint32_t goal);

// ---- describe.c: as text. The tag of a row is the state that it leads to.

void survey_add_state(const survey_t *survey, uint32_t state, line_t *line);
// "when req", or nothing where the condition is unknown or true.
void survey_add_condition(const survey_t *survey, uint32_t from, uint32_t to, line_t *line);
// The size of the graph, and whether it is complete.
void survey_heading(const survey_t *survey, page_t *page);
// Predicates of one origin share a line as far as `width` cells allow.
void survey_predicates_page(const survey_t *survey, size_t width, page_t *page);
void survey_neighbourhood(const survey_t *survey, uint32_t state, page_t *page);

// ---- draw.c

bool graph_is_small(const graph_t *graph);
// Each state with its edges, and lines that lead from these to their targets.
void survey_draw(const survey_t *survey, page_t *page);

// ---- export.c

typedef enum { GRAPH_AUT, GRAPH_DOT } graph_format_t;

// Returns null, or a message for the caller to free.
char *survey_write(const survey_t *survey, graph_format_t format, const char *path);
json_t *survey_json(const survey_t *survey);

#endif
