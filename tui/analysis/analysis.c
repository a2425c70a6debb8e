#include "tui/analysis/analysis.h"

#include <string.h>

#include "core/prove/store_text.h"
#include "tui/analysis/report.h"
#include "tui/analysis/worker.h"

static const char LEMMA[] = "lemma";

analysis_t *analysis_new(const model_t *model, const options_t *options) {
    analysis_t *analysis = xcalloc(1, sizeof *analysis);
    *analysis = (analysis_t){model, options, .mode = EXPLAIN_ALL, .first_goal = NONE};
    for (size_t i = 0; i < model->systems.count; i++) {
        const system_t *system = model->systems.items[i];
        subject_t subject = {system, system, .cut = bitset_new(system->elements.count),
                             .elements = options_elements(options, system)};
        for (size_t goal = 0; goal < system->goals.count; goal++)
            vec_push(&subject.outcomes,
                     (outcome_t){.wanted = options_want_goal(options, &system->goals.items[goal])});
        vec_push(&analysis->subjects, subject);
    }
    return analysis;
}

static void subject_free(subject_t *subject) {
    for (size_t i = 0; i < subject->outcomes.count; i++) {
        outcome_t *outcome = &subject->outcomes.items[i];
        result_free(&outcome->result);
        explanation_free(&outcome->explanation);
        json_decref(outcome->notes);
    }
    vec_free(&subject->outcomes);
    if (subject->system != subject->written)
        system_free((system_t *)subject->system);
    free(subject->cut);
    free(subject->elements);
    packet_free(&subject->store);
}

void analysis_free(analysis_t *analysis) {
    if (!analysis)
        return;
    job_cancel(analysis->job);
    for (size_t i = 0; i < analysis->subjects.count; i++)
        subject_free(&analysis->subjects.items[i]);
    vec_free(&analysis->subjects);
    json_decref(analysis->notes);
    free(analysis->trouble);
    free(analysis);
}

// ---- What if

static system_t *own_system(subject_t *subject) {
    if (subject->system == subject->written)
        subject->system = system_clone(subject->written);
    return (system_t *)subject->system;
}

void subject_cut(subject_t *subject, const bitset_t *elements) {
    if (bitset_within(elements, subject->cut))
        return;
    system_cut(own_system(subject), elements);
    bitset_unite(subject->cut, elements);
    bitset_subtract(subject->elements, elements);
}

bool subject_add_lemma(subject_t *subject, const model_t *model, const char *text,
                       text_error_t *error) {
    system_t *system = own_system(subject);
    if (system_find_goal(system, text) != NONE) {
        *error = (text_error_t){.message = "that is among the properties already"};
        return false;
    }
    term_t term = lustre_parse_condition(model, system, text, error);
    if (!term)
        return false;
    vec_push(&system->goals, (goal_t){system_text(system, text), LEMMA, term, .site = NONE});
    vec_push(&subject->outcomes, (outcome_t){.wanted = true});
    return true;
}

subject_t *analysis_find_subject(const analysis_t *analysis, const char *node) {
    for (size_t i = 0; analysis && i < analysis->subjects.count; i++)
        if (strcmp(analysis->subjects.items[i].written->name, node) == 0)
            return &analysis->subjects.items[i];
    return NULL;
}

static void inherit_cut(subject_t *subject, const subject_t *earlier) {
    bitset_t *cut = bitset_new(subject->written->elements.count);
    BITSET_EACH (old, earlier->cut) {
        uint32_t element =
            system_find_element(subject->written, earlier->written->elements.items[old].name);
        if (element != NONE)
            bitset_add(cut, element);
    }
    subject_cut(subject, cut);
    free(cut);
}

void subject_inherit(subject_t *subject, const model_t *model, const subject_t *earlier,
                     unsigned what) {
    vec_copy(&subject->store.bytes, &earlier->store.bytes);
    subject->store.read = earlier->store.read;
    if (what & INHERIT_CUT)
        inherit_cut(subject, earlier);
    if (!(what & INHERIT_LEMMAS))
        return;
    text_error_t error;
    for (size_t goal = earlier->written->goals.count; goal < earlier->system->goals.count; goal++)
        subject_add_lemma(subject, model, earlier->system->goals.items[goal].name, &error);
}

prover_t subject_prover(const subject_t *subject, const options_t *options, job_t *job) {
    prover_t prover = {subject->system, job_smt(job), store_new(), job_stop(job),
                       .jobs = (unsigned)option_number(options, "jobs", 0)};
    if (subject->store.bytes.count > subject->store.read) {
        FILE *stream = packet_reader(&subject->store);
        store_load(stream, prover.store, subject->system);
        fclose(stream);
    }
    return prover;
}

// ---- The mirror

static void append_once(json_t *array, json_t *value) {
    size_t index;
    json_t *there;
    json_array_foreach (array, index, there)
        if (json_equal(there, value))
            return;
    json_array_append(array, value);
}

// Arrays grow; any other field is replaced.
static void merge_notes(json_t **notes, json_t *more) {
    if (!*notes)
        *notes = json_object();
    const char *key;
    json_t *value, *item;
    json_object_foreach (more, key, value) {
        json_t *there = json_object_get(*notes, key);
        size_t index;
        if (json_is_array(there) && json_is_array(value))
            json_array_foreach (value, index, item)
                append_once(there, item);
        else
            json_object_set(*notes, key, value);
    }
    json_decref(more);
}

void notes_add(json_t **notes, const char *flag, const char *sentence) {
    if (flag)
        merge_notes(notes, json_pack("{s[o]}", "flags", json_of_text(flag)));
    if (sentence)
        merge_notes(notes, json_pack("{s[o]}", "notes", json_of_text(sentence)));
}

static void remove_text(json_t *notes, const char *key, const char *text) {
    json_t *array = json_object_get(notes, key);
    for (size_t i = json_array_size(array); text && i-- > 0;)
        if (strcmp(json_string_value(json_array_get(array, i)), text) == 0)
            json_array_remove(array, i);
    if (array && !json_array_size(array))
        json_object_del(notes, key);
}

void notes_remove(json_t *notes, const char *flag, const char *sentence) {
    remove_text(notes, "flags", flag);
    remove_text(notes, "notes", sentence);
}

static void take_result(const analysis_t *analysis, const system_t *system, outcome_t *outcome,
                        packet_t *event) {
    outcome->result = packet_get_result(event, system);
    if (!analysis->explains || outcome->result.verdict != VERDICT_VALID)
        return;
    outcome->explanation.must = bitset_new(system->elements.count);
    outcome->explanation.may = bitset_new(system->elements.count);
    outcome->explanation.irrelevant = bitset_new(system->elements.count);
}

static void take_classes(explanation_t *explanation, packet_t *event) {
    element_class_t element_class = (element_class_t)packet_get(event);
    bitset_t *elements = packet_get_set(event);
    bitset_unite(element_class == CLASS_MUST  ? explanation->must
                 : element_class == CLASS_MAY ? explanation->may
                                              : explanation->irrelevant,
                 elements);
    free(elements);
}

static void replace_set(bitset_t **set, bitset_t *other) {
    free(*set);
    *set = other;
}

static void sort_sets(explanation_t *explanation) {
    bitset_list_sort(&explanation->cores);
    bitset_list_sort(&explanation->cut_sets);
}

static void take_fact(const analysis_t *analysis, const system_t *system, outcome_t *outcome,
                      event_t kind, packet_t *event) {
    explanation_t *explanation = &outcome->explanation;
    switch (kind) {
    case EVENT_CLEARED:
        outcome->result.cleared = (unsigned)packet_get(event);
        break;
    case EVENT_RESULT:
        take_result(analysis, system, outcome, event);
        break;
    case EVENT_CLASSIFIED:
        take_classes(explanation, event);
        break;
    case EVENT_QUICK_CORE:
        replace_set(&explanation->quick, packet_get_set(event));
        break;
    case EVENT_CORE:
        vec_push(&explanation->cores, packet_get_set(event));
        break;
    case EVENT_CUT_SET:
        vec_push(&explanation->cut_sets, packet_get_set(event));
        break;
    case EVENT_EXPLAINED:
        replace_set(&explanation->cone, packet_get_set(event));
        explanation->finished = packet_get(event);
        explanation->complete = packet_get(event);
        sort_sets(explanation);
        break;
    default:
        merge_notes(&outcome->notes, packet_get_json(event));
    }
}

static void receive(void *context, packet_t *event) {
    analysis_t *analysis = context;
    event_t kind = (event_t)packet_get(event);
    subject_t *subject = &analysis->subjects.items[packet_get(event)];
    size_t goal = packet_get(event);
    if (kind == EVENT_STORE) {
        packet_free(&subject->store);
        vec_copy(&subject->store.bytes, &event->bytes);
        subject->store.read = event->read;
        return;
    }
    take_fact(analysis, subject->system, &subject->outcomes.items[goal], kind, event);
    analysis->news++;
}

static void ended(void *context, job_end_t end, const char *reason) {
    analysis_t *analysis = context;
    analysis->ended = clock_seconds();
    analysis->news++;
    bool unfinished = false;
    for (size_t i = 0; i < analysis->subjects.count; i++) {
        subject_t *subject = &analysis->subjects.items[i];
        for (size_t goal = 0; goal < subject->outcomes.count; goal++) {
            outcome_t *outcome = &subject->outcomes.items[goal];
            if (end != JOB_FINISHED)
                sort_sets(&outcome->explanation);
            unfinished |= outcome->wanted && !outcome_finished(outcome);
        }
    }
    analysis->died = end == JOB_DIED;
    if (reason && (unfinished || analysis->died))
        analysis->trouble = xstrdup(reason);
    else if (unfinished)
        analysis->trouble = xstrdup("the solver gave up");
}

void analysis_start(analysis_t *analysis, double deadline) {
    static const job_class_t worker = {"proving", worker_run, .receive = receive, .ended = ended,
                                       .background = true};
    analysis->started = clock_seconds();
    job_start(&analysis->job, &worker, analysis, deadline);
}

void analysis_prefer(analysis_t *analysis, uint32_t subject, uint32_t goal) {
    if (analysis->first_subject == subject && analysis->first_goal == goal)
        return;
    analysis->first_subject = subject;
    analysis->first_goal = goal;
    // A nudge breaks into the spell at hand, which a finished goal does not merit.
    if (analysis->job && goal != NONE &&
        !outcome_finished(&analysis->subjects.items[subject].outcomes.items[goal]))
        job_nudge(analysis->job, (uint64_t)subject << 32 | goal);
}

bool outcome_finished(const outcome_t *outcome) {
    return outcome->result.verdict != VERDICT_UNKNOWN &&
           (!outcome->explanation.must || outcome->explanation.finished);
}

element_class_t outcome_class(const outcome_t *outcome, uint32_t element) {
    const explanation_t *explanation = &outcome->explanation;
    return bitset_has(explanation->must, element)         ? CLASS_MUST
           : bitset_has(explanation->may, element)        ? CLASS_MAY
           : bitset_has(explanation->irrelevant, element) ? CLASS_IRRELEVANT
                                                          : CLASS_UNDECIDED;
}

bitset_t *outcome_undecided(const subject_t *subject, const outcome_t *outcome) {
    bitset_t *undecided = bitset_minus(subject->elements, outcome->explanation.must);
    bitset_subtract(undecided, outcome->explanation.may);
    bitset_subtract(undecided, outcome->explanation.irrelevant);
    return undecided;
}
