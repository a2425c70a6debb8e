// The proof view: the lemmas of a valid goal with the equations under each, or how far an unknown
// one has come. A row that is tagged with an element stands for its statement.
#include <string.h>

#include "tui/features/cores/choice.h"
#include "tui/features/cores/listing.h"
#include "tui/features/proof/study.h"

enum { STATE_SHOWN = 12 };

// In place of a claim: the rows about the counterexample to induction.
#define INDUCTION (NONE - 1)

static const char *goal_name(const session_t *session) {
    return session->system->goals.items[session->goal].name;
}

// Gives the rows since the last call to the claim.
static void close_rows(study_t *study, uint32_t claim) {
    while (study->claims.count < study->rows.count)
        vec_push(&study->claims, claim);
}

static void add_statements(study_t *study, const bitset_t *elements) {
    BITSET_EACH (element, elements)
        line_pad(page_add(&study->rows, element), 2);
}

static void add_claim(study_t *study, uint32_t claim) {
    line_t *line = page_add(&study->rows, NONE);
    if (claim) {
        line_format(line, STYLE_STRONG, "L%-2u ", claim);
        line->gutter = line_width(line);
        line_add_lustre(line, study->lemma_texts.items[claim - 1]);
    } else {
        line_add(line, STYLE_STRONG, goal_name(study->session));
    }
    if (claim < study->supports.count) {
        const support_t *support = &study->supports.items[claim];
        const char *lead = "  uses ";
        BITSET_EACH (other, support->claims) {
            if (other == claim)
                continue;
            if (other)
                line_format(line, STYLE_DIM, "%sL%u", lead, other);
            else
                line_format(line, STYLE_DIM, "%s%s", lead, goal_name(study->session));
            lead = ", ";
        }
        add_statements(study, support->elements);
    }
    close_rows(study, claim);
}

static void add_valid(view_t *view, study_t *study) {
    const bitset_t *chosen = choice_state(view->session)->core;
    if (chosen) {
        line_add(&view->title, STYLE_TITLE, " from ");
        line_add_core(&view->title, STYLE_TITLE, view->session, chosen);
    }
    if (study->result.verdict != VERDICT_VALID) {
        page_format(&view->heading, STYLE_DIM, "%s",
                    study->job ? "Studying the proof..." : "Stopped before a proof was at hand.");
        return;
    }
    const proof_t *proof = &study->result.proof;
    line_t *line =
        page_format(&view->heading, STYLE_PLAIN, "Found by %s. Inductive with k=%u%s and ",
                    study->result.engine, proof->k, proof->k ? "" : " (no earlier step is needed)");
    if (proof->lemmas.count)
        line_add_count(line, STYLE_PLAIN, proof->lemmas.count, "lemma");
    else
        line_add(line, STYLE_PLAIN, "no lemma");
    line_add(line, STYLE_PLAIN,
             !proof->lemmas.count ? "."
             : study->least       ? ", none to spare."
                                  : ", maybe more than it needs.");
    for (uint32_t claim = 0; claim <= proof->lemmas.count; claim++)
        add_claim(study, claim);
}

static void add_state(study_t *study) {
    const system_t *system = study->session->system;
    for (size_t i = 0; i < study->state.count && i < STATE_SHOWN; i++) {
        uint32_t index = study->state.items[i];
        const variable_t *variable = &system->variables.items[index];
        line_t *line = page_format(&study->rows, STYLE_PLAIN, "    %s ", variable->name);
        for (long step = 0; step < 2; step++) {
            char *text = type_value_text(&variable->type, trace_row(study->induction, step)[index]);
            line_add(line, STYLE_DIM, step ? ", then " : "is ");
            line_add(line, STYLE_VALUE, text);
            free(text);
        }
    }
    if (study->state.count > STATE_SHOWN)
        page_format(&study->rows, STYLE_DIM, "    and %zu more", study->state.count - STATE_SHOWN);
}

static const char *unanswered(const study_t *study) {
    return study->job ? "looking..." : "not found in time.";
}

static void add_induction(study_t *study) {
    line_t *line = page_format(&study->rows, STYLE_HEADING, "Counterexample to induction: ");
    if (!study->induction) {
        line_add(line, STYLE_PLAIN,
                 study->induction_answer == ANSWER_UNSAT ? "none." : unanswered(study));
    } else {
        line_format(line, STYLE_PLAIN,
                    "from this state, which may be unreachable, %s holds and then fails.%s",
                    goal_name(study->session),
                    study->session->scripted
                        ? ""
                        : " Enter shows how. L offers a lemma that rules it out.");
        add_state(study);
    }
    close_rows(study, INDUCTION);
}

static void add_bounded_core(study_t *study) {
    line_t *line = page_format(&study->rows, STYLE_HEADING, "Bounded core: ");
    unsigned last = study->question.steps - 1;
    if (study->bounded_answer == ANSWER_UNSAT) {
        line_format(line, STYLE_PLAIN, "%s %s true up to step %u, maybe no further.",
                    bitset_count(study->bounded) ? "these keep" : "no element is needed to keep",
                    goal_name(study->session), last);
        add_statements(study, study->bounded);
    } else if (study->bounded_answer == ANSWER_SAT) {
        line_format(line, STYLE_PLAIN, "none, as the solver sees a failure by step %u.", last);
    } else {
        line_add(line, STYLE_PLAIN, unanswered(study));
    }
    close_rows(study, NONE);
}

static void add_offered_lemmas(study_t *study) {
    const session_t *session = study->session;
    for (size_t i = 0; i < session->system->goals.count; i++) {
        const goal_t *goal = &session->system->goals.items[i];
        verdict_t verdict = session->subject->outcomes.items[i].result.verdict;
        if (strcmp(goal->kind, "lemma") != 0)
            continue;
        line_t *line = page_format(&study->rows, STYLE_HEADING, "Your lemma ");
        line_add_lustre(line, goal->name);
        line_add(line, verdict_style(goal, verdict),
                 verdict == VERDICT_VALID       ? " is proved."
                 : verdict == VERDICT_FALSIFIED ? " is false, and is not used."
                                                : " is not proved, and is not used.");
    }
    close_rows(study, NONE);
}

static void build(view_t *view) {
    session_t *session = view->session;
    study_t *study = study_of(session);
    const outcome_t *outcome = session_outcome(session);
    study_update(session);
    page_free(&study->rows);
    study->claims.count = 0;
    if (!outcome) {
        line_add(&view->title, STYLE_TITLE, "Proof");
        page_format(&view->heading, STYLE_DIM, "No property is selected.");
        return;
    }
    const result_t *result = &outcome->result;
    line_format(&view->title, STYLE_TITLE, "%s of %s",
                result->verdict == VERDICT_VALID ? "Proof" : "No proof", goal_name(session));
    add_offered_lemmas(study);
    if (result->verdict == VERDICT_VALID) {
        add_valid(view, study);
    } else {
        line_t *line = page_format(
            &view->heading, STYLE_PLAIN, "It is %s: ",
            verdict_word(&session->system->goals.items[session->goal], result->verdict));
        line_add_evidence(line, result);
        line_add(line, STYLE_PLAIN, ".");
    }
    if (result->verdict == VERDICT_UNKNOWN) {
        add_induction(study);
        add_bounded_core(study);
    }
    view->count = study->rows.count;
}

static void draw(view_t *view, size_t index, line_t *line) {
    const row_t *row = &study_of(view->session)->rows.items[index];
    line_append(line, &row->line);
    line->gutter = row->line.gutter;
    if (row->tag != NONE)
        line_add_statement(line, view, row->tag, NULL);
}

const bitset_t *proof_view_lit(session_t *session) {
    const study_t *study = study_of(session);
    const view_t *view = view_find(session, &proof_view);
    if (!view_visible(view))
        return NULL;
    if (study->bounded_answer == ANSWER_UNSAT)
        return study->bounded;
    uint32_t claim = view->cursor < study->claims.count ? study->claims.items[view->cursor] : NONE;
    return claim < study->supports.count ? study->supports.items[claim].elements : NULL;
}

static void moved(view_t *view, size_t row) {
    const page_t *rows = &study_of(view->session)->rows;
    if (row < rows->count && rows->items[row].tag != NONE)
        session_select_element(view->session, rows->items[row].tag);
}

static void enter(view_t *view, size_t row) {
    const study_t *study = study_of(view->session);
    if (row < study->claims.count && study->claims.items[row] == INDUCTION && study->induction)
        study_open_induction(view->session);
    else
        moved(view, row);
}

static void closed(view_t *view) {
    study_forget(view->session);
}

const view_class_t proof_view = {.name = "proof",
                                 .pane = PANE_BOTTOM,
                                 .wraps = true,
                                 .build = build,
                                 .draw = draw,
                                 .moved = moved,
                                 .enter = enter,
                                 .closed = closed};
