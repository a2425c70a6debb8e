// Says where a verdict rests on contracts that stand in for calls: a proof on one that is not
// proved, and a counterexample on one that may be too weak.
#include "core/system/slice.h"
#include "tui/feature.h"

typedef enum { DOUBT_TRUSTED, DOUBT_UNPROVED, DOUBT_WEAK, DOUBT_KINDS } doubt_t;

static const struct {
    const char *flag, *before, *after;
} words[] = {
    {"trusting", "It trusts the contract of the imported node ", "."},
    {"conditional", "It leans on the contract of ", ", which is not proved."},
    {"maybe spurious", "It may come only from a weak contract of ",
     "; check without --compositional."},
};

typedef struct {
    const analysis_t *analysis;
    bool *sound; // by subject: its goals are valid, and lean only on sound contracts
} ledger_t;

// Does the proof need some element of the call? It does not if a known core does without.
static bool proof_needs(const subject_t *subject, const outcome_t *outcome, const slice_t *slice,
                        uint32_t call) {
    bitset_t *own = bitset_clone(slice->elements);
    BITSET_EACH (element, slice->elements)
        if (subject->system->elements.items[element].call != call)
            bitset_remove(own, element);
    const bitset_list_t *cores = &outcome->explanation.cores;
    bool needed = bitset_count(own) > 0;
    for (size_t i = 0; needed && i < cores->count && bitset_within(own, subject->elements); i++)
        needed = bitset_meets(own, cores->items[i]);
    free(own);
    return needed;
}

static bool slice_reads(const system_t *system, const slice_t *slice, uint32_t call) {
    BITSET_EACH (variable, slice->variables)
        if (system->variables.items[variable].call == call)
            return true;
    return false;
}

// DOUBT_KINDS for none.
static doubt_t doubt_about(const ledger_t *ledger, const subject_t *subject, uint32_t goal,
                           const slice_t *slice, uint32_t call) {
    const outcome_t *outcome = &subject->outcomes.items[goal];
    uint32_t checker = model_contract_system(ledger->analysis->model, subject->written, call);
    if (outcome->result.verdict == VERDICT_FALSIFIED)
        return checker != NONE && slice_reads(subject->system, slice, call) ? DOUBT_WEAK
                                                                            : DOUBT_KINDS;
    if ((checker != NONE && ledger->sound[checker]) || !proof_needs(subject, outcome, slice, call))
        return DOUBT_KINDS;
    return checker == NONE ? DOUBT_TRUSTED : DOUBT_UNPROVED;
}

static void set_note(outcome_t *outcome, doubt_t doubt, const char *node, bool holds) {
    char *sentence = xformat("%s%s%s", words[doubt].before, node, words[doubt].after);
    if (holds)
        notes_add(&outcome->notes, words[doubt].flag, sentence);
    else
        notes_remove(outcome->notes, words[doubt].flag, sentence);
    free(sentence);
}

// Rewrites the goal's notes, and returns whether it leans on an unproved contract.
static bool review_goal(const ledger_t *ledger, const subject_t *subject, uint32_t goal,
                        const index_list_t *calls) {
    const system_t *system = subject->system;
    outcome_t *outcome = &subject->outcomes.items[goal];
    for (size_t i = 0; i < calls->count; i++)
        for (doubt_t doubt = 0; doubt < DOUBT_KINDS; doubt++)
            set_note(outcome, doubt, system->calls.items[calls->items[i]].node, false);
    slice_t slice = slice_of(system, NULL, &system->goals.items[goal].term, 1);
    bool leans = false;
    for (size_t i = 0; i < calls->count; i++) {
        doubt_t doubt = doubt_about(ledger, subject, goal, &slice, calls->items[i]);
        if (doubt != DOUBT_KINDS)
            set_note(outcome, doubt, system->calls.items[calls->items[i]].node, true);
        leans |= doubt == DOUBT_UNPROVED;
    }
    slice_free(&slice);
    return leans;
}

// Returns whether the subject is sound, as far as the ledger knows.
static bool review_subject(const ledger_t *ledger, const subject_t *subject) {
    const system_t *system = subject->system;
    index_list_t calls = {0};
    for (uint32_t call = 0; call < system->calls.count; call++)
        if (system->calls.items[call].abstracted)
            vec_push(&calls, call);
    bool sound = true;
    for (uint32_t goal = 0; goal < subject->outcomes.count; goal++) {
        verdict_t verdict = subject->outcomes.items[goal].result.verdict;
        bool leans =
            calls.count && verdict != VERDICT_UNKNOWN && review_goal(ledger, subject, goal, &calls);
        if (goal < subject->written->goals.count && !system->goals.items[goal].witness)
            sound &= verdict == VERDICT_VALID && !leans;
    }
    vec_free(&calls);
    return sound;
}

// Soundness spreads up from the innermost contracts, until nothing changes.
static status_t review(analysis_t *analysis) {
    ledger_t ledger = {analysis, xcalloc(analysis->subjects.count, sizeof(bool))};
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = analysis->subjects.count; i-- > 0;) {
            if (ledger.sound[i] || !review_subject(&ledger, &analysis->subjects.items[i]))
                continue;
            ledger.sound[i] = grew = true;
        }
    }
    free(ledger.sound);
    return STATUS_OK;
}

static void changed(session_t *session, unsigned changes) {
    if (changes & CHANGE_RESULTS)
        review(session->analysis);
}

const feature_t contracts_feature = {.changed = changed, .conclude = review};
