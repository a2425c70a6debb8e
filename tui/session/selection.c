// The selected goal, element and call.
#include <string.h>

#include "tui/session/inner.h"
#include "tui/session/reader.h"

vintage_t session_vintage(const session_t *session) {
    return (vintage_t){session->edition, session->news, session->goal, session->call};
}

const outcome_t *session_outcome(const session_t *session) {
    return session->goal == NONE ? NULL : &session->subject->outcomes.items[session->goal];
}

static void adopt_subject(session_t *session, subject_t *subject, uint32_t goal) {
    jobs_cancel(session);
    session->subject = subject;
    session->system = subject->system;
    session->goal = goal;
    session->edition++;
}

static void prefer_selection(session_t *session) {
    analysis_prefer(session->analysis,
                    (uint32_t)(session->subject - session->analysis->subjects.items),
                    session->goal);
}

void session_select_goal(session_t *session, uint32_t subject, uint32_t goal) {
    subject_t *wanted = &session->analysis->subjects.items[subject];
    unsigned changes = CHANGE_GOAL;
    if (wanted != session->subject) {
        adopt_subject(session, wanted, goal);
        session->element = session->call = NONE;
        changes = CHANGE_ALL | CHANGE_INDICES;
    } else if (goal == session->goal) {
        return;
    }
    session->goal = goal;
    prefer_selection(session);
    session_notify(session, changes);
}

static void select_place(session_t *session, uint32_t element, uint32_t call) {
    if (element == session->element && call == session->call)
        return;
    session->element = element;
    session->call = call;
    session_notify(session, CHANGE_ELEMENT);
}

void session_select_element(session_t *session, uint32_t element) {
    select_place(session, element,
                 element == NONE ? session->call : session->system->elements.items[element].call);
}

void session_point_at(session_t *session, uint32_t element) {
    select_place(session, element, session->call);
}

void session_select_call(session_t *session, uint32_t call) {
    uint32_t shown = session->call;
    session->call = call;
    uint32_t element = reader_element(session);
    session->call = shown;
    select_place(session, element, call);
}

uint32_t session_element_named(session_t *session, const char *name) {
    if (!*name) {
        if (session->element == NONE)
            session_fail(session, "move the cursor to an equation first, or name one");
        return session->element;
    }
    uint32_t element = system_find_element(session->system, name);
    if (element == NONE && session->call != NONE) {
        char *whole = xformat("%s%s", session->system->calls.items[session->call].prefix, name);
        element = system_find_element(session->system, whole);
        free(whole);
    }
    if (element == NONE)
        session_fail(session, "there is no element '%s'", name);
    return element;
}

// ---- Across analyses

static uint32_t first_wanted(const subject_t *subject) {
    for (uint32_t goal = 0; goal < subject->outcomes.count; goal++)
        if (subject->outcomes.items[goal].wanted)
            return goal;
    return NONE;
}

static uint32_t find_call(const system_t *system, const char *prefix) {
    for (uint32_t call = 0; call < system->calls.count; call++)
        if (strcmp(system->calls.items[call].prefix, prefix) == 0)
            return call;
    return NONE;
}

void selection_carry(session_t *session) {
    const system_t *old = session->system;
    const analysis_t *analysis = session->analysis;
    subject_t *subject = old ? analysis_find_subject(analysis, old->name) : NULL;
    if (!subject) {
        subject = analysis->subjects.items;
        for (size_t i = analysis->subjects.count; i-- > 0;)
            if (first_wanted(&analysis->subjects.items[i]) != NONE)
                subject = &analysis->subjects.items[i];
        session->goal = session->element = session->call = NONE;
    }
    const system_t *system = subject->system;
    uint32_t goal = session->goal;
    if (old && goal != NONE)
        goal = system_find_goal(system, old->goals.items[goal].name);
    if (old && session->element != NONE)
        session->element = system_find_element(system, old->elements.items[session->element].name);
    if (old && session->call != NONE)
        session->call = find_call(system, old->calls.items[session->call].prefix);
    adopt_subject(session, subject, goal == NONE ? first_wanted(subject) : goal);
    prefer_selection(session);
}
