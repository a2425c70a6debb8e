#include "tui/features/cores/choice.h"

choice_state_t *choice_state(session_t *session) {
    choice_state_t *state = session_state(session, &cores_feature);
    state->session = session;
    return state;
}

const explanation_t *session_explanation(const session_t *session) {
    const outcome_t *outcome = session_outcome(session);
    return outcome && outcome->explanation.must ? &outcome->explanation : NULL;
}

const explanation_t *require_explanation(session_t *session) {
    const outcome_t *outcome = session_outcome(session);
    if (!outcome) {
        session_fail(session, "no property is selected");
    } else if (!outcome->explanation.must) {
        const goal_t *goal = &session->system->goals.items[session->goal];
        session_fail(session, "%s is %s, and has no cores%s", goal->name,
                     verdict_word(goal, outcome->result.verdict),
                     outcome->result.verdict == VERDICT_VALID ? " yet" : "");
    }
    return session_explanation(session);
}

const bitset_t *smallest_known_core(const session_t *session) {
    const explanation_t *explanation = session_explanation(session);
    const bitset_t *core = NULL;
    if (!explanation)
        return NULL;
    for (size_t i = 0; i < explanation->cores.count; i++)
        if (!core || bitset_count(explanation->cores.items[i]) < bitset_count(core))
            core = explanation->cores.items[i];
    return core ? core : explanation->quick;
}

const bitset_t *require_core(session_t *session) {
    const bitset_t *core = choice_state(session)->core;
    core = core ? core : smallest_known_core(session);
    if (!core && require_explanation(session))
        session_fail(session, "no core is known yet");
    return core;
}

uint32_t core_place(const session_t *session, const bitset_t *core) {
    const explanation_t *explanation = session_explanation(session);
    for (uint32_t i = 0; core && explanation && i < explanation->cores.count; i++)
        if (bitset_equal(explanation->cores.items[i], core))
            return i;
    return NONE;
}

void line_add_core(line_t *line, style_t style, const session_t *session, const bitset_t *core) {
    uint32_t place = core_place(session, core);
    if (place == NONE)
        line_add(line, style, "the proof's core");
    else
        line_format(line, style, "core %u", place + 1);
}

void choose_core(session_t *session, const bitset_t *core) {
    choice_state_t *state = choice_state(session);
    if (core && state->core && bitset_equal(core, state->core))
        return;
    job_cancel(state->job);
    free(state->core);
    free(state->unneeded);
    state->core = core ? bitset_clone(core) : NULL;
    state->unneeded = NULL;
    state->least = state->weighing = false;
    vec_free(&state->members);
    if (core) {
        BITSET_EACH (element, core)
            vec_push(&state->members, element);
    } else {
        free(state->base);
        state->base = NULL;
    }
}

void core_view_closed(view_t *view) {
    if (!view_find(view->session, view->kind == &cores_view ? &operands_view : &cores_view))
        choose_core(view->session, NULL);
}
