// Commands about a goal's proof, or about what stands in the way of one.
#include <string.h>

#include "tui/features/proof/study.h"

enum { STEP_LIMIT = 10000 };

static bool show_proof(session_t *session, const char *argument) {
    (void)argument;
    if (!session_outcome(session))
        return session_fail(session, "no property is selected");
    view_focus(session, &proof_view);
    study_update(session);
    return true;
}

static bool require_unknown(session_t *session) {
    const outcome_t *outcome = session_outcome(session);
    if (!outcome)
        return session_fail(session, "no property is selected");
    const goal_t *goal = &session->system->goals.items[session->goal];
    return outcome->result.verdict == VERDICT_UNKNOWN ||
           session_fail(session, "this is for an unknown property, and %s is %s", goal->name,
                        verdict_word(goal, outcome->result.verdict));
}

static bool show_bounded_core(session_t *session, const char *argument) {
    unsigned long last = strtoul(argument, NULL, 10);
    if (argument[strspn(argument, "0123456789")] || last > STEP_LIMIT)
        return session_fail(session, "give the last step as a number from 0 to %d", STEP_LIMIT);
    if (!require_unknown(session))
        return false;
    study_of(session)->steps_wanted = *argument ? (unsigned)last + 1 : 0;
    return show_proof(session, "");
}

static bool show_induction(session_t *session, const char *argument) {
    (void)argument;
    if (!require_unknown(session))
        return false;
    study_update(session);
    const study_t *study = study_of(session);
    if (!study->induction && (!study->job || study->induction_answer == ANSWER_UNSAT))
        return session_fail(session, "no counterexample to induction was found");
    study_open_induction(session);
    return true;
}

static bool offer_lemma(session_t *session, const char *argument) {
    if (!session_offer_lemma(session, argument))
        return false;
    if (session_outcome(session)) {
        view_show(session, &proof_view);
        study_update(session);
    }
    return true;
}

static bool drop_lemmas(session_t *session, const char *argument) {
    (void)argument;
    if (session->system->goals.count == session->subject->written->goals.count)
        return session_fail(session, "you have offered no lemma");
    session_suppose(session, session->subject->cut, &(word_list_t){0});
    return true;
}

static void changed(session_t *session, unsigned changes) {
    if (changes & CHANGE_GOAL)
        study_forget(session);
    if (view_visible(view_find(session, &proof_view)))
        study_update(session);
}

static void decorate(session_t *session, source_line_t *line) {
    const bitset_t *lit = proof_view_lit(session);
    for (size_t i = 0; lit && i < line->elements.count; i++)
        if (bitset_has(lit, line->elements.items[i]))
            source_paint(line, source_equation(session, line, line->elements.items[i]).name_span,
                         STYLE_HIGHLIGHT);
}

static const command_t commands[] = {
    {.name = "proof",
     .keys = "p",
     .help = "Show the proof's lemmas, or what is known of an unknown property",
     .run = show_proof,
     .hint = "proof"},
    {.name = "bounded-core",
     .argument = "[STEP]",
     .help = "Find what keeps an unknown property true up to a step",
     .run = show_bounded_core},
    {.name = "induction",
     .help = "Step through an unknown property's counterexample to induction",
     .run = show_induction},
    {.name = "lemma",
     .argument = "EXPR",
     .keys = "L",
     .help = "Offer a lemma, which is used once it is proved",
     .run = offer_lemma},
    {.name = "drop-lemmas", .help = "Take back the lemmas that you offered", .run = drop_lemmas},
    {0},
};

static const view_class_t *const views[] = {&proof_view, NULL};

const feature_t proof_feature = {
    .title = "Proof",
    .commands = commands,
    .views = views,
    .state_size = sizeof(study_t),
    .changed = changed,
    .decorate = decorate,
    .close = study_forget,
};
