// An abstract graph for other programs: Aldebaran, Graphviz DOT and JSON.
#include <errno.h>
#include <string.h>

#include "tui/features/abstract/survey.h"

// The conjunction of the state's literals. The caller frees it.
static char *state_text(const survey_t *survey, uint32_t state) {
    const system_t *system = survey->inquiry.system;
    term_list_t literals = survey_literals(survey, state);
    char *text = lustre_term_text(system, term_all(system->terms, literals.items, literals.count));
    vec_free(&literals);
    return text;
}

// A label has no escapes and is ASCII.
static void write_aut_text(FILE *out, const char *text) {
    for (; *text; text++)
        fputc(*text == '"' ? '\'' : *text < ' ' || *text > '~' || *text == '\\' ? '?' : *text, out);
}

// States carry no labels there, so each edge tells of its target.
static void write_aut(const survey_t *survey, FILE *out) {
    const graph_t *graph = survey_graph(survey);
    char **labels = xcalloc(graph->states.count, sizeof *labels);
    for (uint32_t state = 0; state < graph->states.count; state++)
        labels[state] = state_text(survey, state);
    fprintf(out, "des (0, %zu, %zu)\n", graph_edge_count(graph), graph->states.count);
    for (uint32_t from = 0; from < graph->states.count; from++) {
        const index_list_t *successors = &graph->states.items[from].successors;
        for (size_t i = 0; i < successors->count; i++) {
            uint32_t to = successors->items[i];
            fprintf(out, "(%u, \"", from);
            write_aut_text(out, labels[to]);
            BITSET_EACH (goal, graph->states.items[to].breaks) {
                fputs(" !", out);
                write_aut_text(out, survey_goal_name(survey, goal));
            }
            fprintf(out, "\", %u)\n", to);
        }
    }
    for (size_t state = 0; state < graph->states.count; state++)
        free(labels[state]);
    free(labels);
}

// Graphviz reads backslashes and entities even between quotes, and wants UTF-8.
static void write_dot_text(FILE *out, const char *text) {
    line_t clean = {0};
    line_add(&clean, STYLE_PLAIN, text);
    for (text = line_text(&clean); *text; text++) {
        if (*text == '"' || *text == '\\')
            fputc('\\', out);
        fputc(*text, out);
        if (*text == '&')
            fputs("amp;", out);
    }
    line_free(&clean);
}

static void write_dot_term(const survey_t *survey, term_t term, FILE *out) {
    char *text = lustre_term_text(survey->inquiry.system, term);
    write_dot_text(out, text);
    free(text);
}

static void write_dot_state(const survey_t *survey, uint32_t state, FILE *out) {
    const graph_t *graph = survey_graph(survey);
    const bitset_t *breaks = graph->states.items[state].breaks;
    term_list_t literals = survey_literals(survey, state);
    fprintf(out, "  %u [label=\"%u\\n", state, state);
    for (size_t i = 0; i < literals.count; i++) {
        write_dot_term(survey, literals.items[i], out);
        fputs("\\l", out);
    }
    BITSET_EACH (goal, breaks) {
        fputs("may break ", out);
        write_dot_text(out, survey_goal_name(survey, goal));
        fputs("\\l", out);
    }
    fprintf(out, "\"%s%s];\n", bitset_count(breaks) ? ", color=red, peripheries=2" : "",
            state >= graph->explored ? ", style=dashed" : "");
    vec_free(&literals);
}

static void write_dot_edge(const survey_t *survey, uint32_t from, uint32_t to, FILE *out) {
    term_t condition = survey_condition(survey, from, to);
    fprintf(out, "  %u -> %u", from, to);
    if (condition && !term_is_true(condition)) {
        fputs(" [label=\"", out);
        write_dot_term(survey, condition, out);
        fputs("\"]", out);
    }
    fputs(";\n", out);
}

static void write_dot(const survey_t *survey, FILE *out) {
    const graph_t *graph = survey_graph(survey);
    char *shortfall = survey_shortfall(survey);
    fputs("digraph \"", out);
    write_dot_text(out, survey->inquiry.system->name);
    fputs("\" {\n  node [shape=box, style=rounded];\n", out);
    if (shortfall) {
        fputs("  labelloc=t;\n  label=\"INCOMPLETE: ", out);
        write_dot_text(out, shortfall);
        fputs("\";\n", out);
    }
    free(shortfall);
    fputs("  0 [shape=point, width=0.15];\n", out);
    for (uint32_t state = 1; state < graph->states.count; state++)
        write_dot_state(survey, state, out);
    for (uint32_t from = 0; from < graph->states.count; from++)
        for (size_t i = 0; i < graph->states.items[from].successors.count; i++)
            write_dot_edge(survey, from, graph->states.items[from].successors.items[i], out);
    fputs("}\n", out);
}

char *survey_write(const survey_t *survey, graph_format_t format, const char *path) {
    if (format == GRAPH_AUT && survey->status != ABSTRACTION_COMPLETE)
        return xformat("%s is not written: the graph is incomplete, and that format cannot say so",
                       path);
    output_t output;
    if (output_open(&output, path)) {
        (format == GRAPH_AUT ? write_aut : write_dot)(survey, output.stream);
        if (output_commit(&output))
            return NULL;
    }
    return xformat("cannot write %s: %s", path, strerror(errno));
}

// ---- JSON

static json_t *json_of_state(const survey_t *survey, uint32_t number) {
    const graph_t *graph = survey_graph(survey);
    const graph_state_t *state = &graph->states.items[number];
    json_t *values = json_array(), *breaks = json_array();
    for (size_t i = 0; i < survey->predicates.count; i++)
        json_array_append_new(values, bitset_has(state->holds, i)   ? json_true()
                                      : bitset_has(state->fails, i) ? json_false()
                                                                    : json_null());
    BITSET_EACH (goal, state->breaks)
        json_array_append_new(breaks, json_of_text(survey_goal_name(survey, goal)));
    char *text = state_text(survey, number);
    json_t *json =
        json_pack("{sisososisosb}", "id", number, "values", values, "text", json_of_text(text),
                  "depth", state->depth, "may_break", breaks, "explored", number < graph->explored);
    free(text);
    if (graph != &survey->graph) {
        index_list_t members = survey_members(survey, number);
        json_object_set_new(json, "members", json_of_indices(&members));
        vec_free(&members);
    }
    return json;
}

static void add_graph(const survey_t *survey, json_t *json) {
    const graph_t *graph = survey_graph(survey);
    json_t *states = json_array(), *edges = json_array();
    for (uint32_t from = 0; from < graph->states.count; from++) {
        const index_list_t *successors = &graph->states.items[from].successors;
        json_array_append_new(states, json_of_state(survey, from));
        for (size_t i = 0; i < successors->count; i++) {
            json_t *edge = json_pack("{sisi}", "from", from, "to", successors->items[i]);
            term_t condition = survey_condition(survey, from, successors->items[i]);
            if (condition)
                json_object_set_new(edge, "condition",
                                    json_of_term(survey->inquiry.system, condition));
            json_array_append_new(edges, edge);
        }
    }
    json_object_set_new(json, "states", states);
    json_object_set_new(json, "edges", edges);
}

static json_t *json_of_refutation(const survey_t *survey, const refutation_t *refutation) {
    json_t *json = json_pack(
        "{sosIsosb}", "property", json_of_text(survey_goal_name(survey, refutation->goal)), "steps",
        (json_int_t)refutation->path.count - 1, "predicates",
        json_of_terms(survey->inquiry.system, &refutation->proposed), "added", refutation->refined);
    if (!refutation->refined)
        json_object_set_new(json, "path", json_of_indices(&refutation->path));
    return json;
}

json_t *survey_json(const survey_t *survey) {
    const system_t *system = survey->inquiry.system;
    json_t *json = inquiry_json(&survey->inquiry), *predicates = json_array();
    json_t *refutations = json_array();
    char *shortfall = survey_shortfall(survey);
    json_object_set_new(json, "complete", json_boolean(!shortfall));
    if (shortfall)
        json_object_set_new(json, "stopped", json_of_text(shortfall));
    free(shortfall);
    json_object_set_new(json, "mode", json_string(survey->setup.monomials ? "monomials" : "exact"));
    json_object_set_new(json, "minimised", json_boolean(survey_graph(survey) != &survey->graph));
    json_object_set_new(json, "assisted", json_boolean(survey->assisted));
    json_object_set_new(json, "invariants", json_integer((json_int_t)survey->invariants));
    for (size_t i = 0; i < survey->predicates.count; i++) {
        const predicate_t *predicate = &survey->predicates.items[i];
        json_array_append_new(
            predicates, json_pack("{sosssb}", "text", json_of_term(system, predicate->term),
                                  "origin", predicate->origin, "observed", predicate->observed));
    }
    json_object_set_new(json, "predicates", predicates);
    add_graph(survey, json);
    for (size_t i = 0; i < survey->refutations.count; i++)
        json_array_append_new(refutations,
                              json_of_refutation(survey, &survey->refutations.items[i]));
    json_object_set_new(json, "refutations", refutations);
    if (survey->reachable)
        json_object_set_new(json, "lemma", json_of_term(system, survey->reachable));
    return json;
}
