#include "tui/features/set/examiner.h"

#include <errno.h>
#include <string.h>

#include "tui/features/set/cache.h"

// A Z3 context keeps a little of every solver that it has had.
enum { MEMBERS_PER_CONTEXT = 200 };

// One main node of one member.
typedef struct {
    examiner_t *examiner;
    examination_t *examination;
    subject_t *subject;
    index_list_t goals;
    prover_t prover;
    assignment_t assignment;
} sitting_t;

// An equal share, among `ways`, of the time that the stop leaves.
static stop_t share_of(const stop_t *stop, size_t ways) {
    double end = 0, now = clock_seconds();
    for (const stop_t *at = stop; at; at = at->parent)
        if (at->deadline > 0 && (end == 0 || at->deadline < end))
            end = at->deadline;
    return (stop_t){.deadline = end > now ? now + (end - now) / (double)ways : end, .parent = stop};
}

static void prove_alone(const sitting_t *sitting, result_t *results) {
    term_t *terms = xcalloc(sitting->goals.count, sizeof *terms);
    for (size_t i = 0; i < sitting->goals.count; i++)
        terms[i] = sitting->prover.system->goals.items[sitting->goals.items[i]].term;
    prove(&sitting->prover, terms, sitting->goals.count, NULL, results);
    free(terms);
}

static void record(const sitting_t *sitting, outcome_t *outcome, result_t result,
                   lineage_t lineage) {
    outcome->result = result;
    outcome->notes = json_object();
    if (result.verdict == VERDICT_UNKNOWN) {
        sitting->examination->unfinished |= stop_due(sitting->prover.stop);
        return;
    }
    json_object_set_new(outcome->notes, "reuse", json_string(reuse_name(lineage.reuse)));
    if (lineage.source)
        json_object_set_new(outcome->notes, "from",
                            json_of_text(lineage.source->parts[PART_LABEL]));
    if (result.trace && !sitting->examiner->signals) {
        json_object_set_new(outcome->notes, "trace",
                            json_pack("{sI}", "length", (json_int_t)result.trace->length));
        trace_free(result.trace);
        outcome->result.trace = NULL;
    }
}

// Returns the dossier, or null under --no-reuse.
static dossier_t *find_verdicts(sitting_t *sitting) {
    size_t count = sitting->goals.count;
    result_t *results = xcalloc(count, sizeof *results);
    lineage_t *lineages = xcalloc(count, sizeof *lineages);
    dossier_t *dossier = NULL;
    if (option_given(sitting->examiner->options, "no-reuse"))
        prove_alone(sitting, results);
    else
        dossier =
            family_prove(&sitting->examiner->archive, &sitting->assignment, results, lineages);
    for (size_t i = 0; i < count; i++)
        record(sitting, &sitting->subject->outcomes.items[sitting->goals.items[i]], results[i],
               lineages[i]);
    free(results);
    free(lineages);
    return dossier;
}

static void find_cores(sitting_t *sitting, dossier_t *dossier) {
    subject_t *subject = sitting->subject;
    size_t left = 0;
    for (size_t goal = 0; goal < subject->outcomes.count; goal++)
        left += subject->outcomes.items[goal].result.verdict == VERDICT_VALID;
    if (!left)
        return;
    if (dossier)
        family_recall_cores(&sitting->examiner->archive, &sitting->assignment);
    for (size_t goal = 0; goal < subject->outcomes.count; goal++) {
        outcome_t *outcome = &subject->outcomes.items[goal];
        if (outcome->result.verdict != VERDICT_VALID)
            continue;
        stop_t share = share_of(sitting->prover.stop, left--);
        prover_t prover = sitting->prover;
        prover.stop = &share;
        outcome->explanation =
            explain(&prover, subject->system->goals.items[goal].term, &outcome->result.proof,
                    subject->elements, EXPLAIN_ALL, NULL);
        sitting->examination->unfinished |= !outcome->explanation.finished && stop_due(&share);
    }
    if (dossier)
        family_note_cores(dossier, &sitting->prover);
}

// A run that was cut short does not replace what a longer one had found.
static void save(const sitting_t *sitting, const dossier_t *dossier) {
    const options_t *options = sitting->examiner->options;
    const dossier_t *cached = sitting->assignment.cached;
    if (cached && sitting->examination->unfinished &&
        cached->rulings.count > dossier->rulings.count)
        return;
    if (!cache_save(options, dossier))
        vec_push(&sitting->examination->messages,
                 xformat("gloss: warning: cannot write to the cache: %s\n", strerror(errno)));
}

static void examine_subject(sitting_t *sitting, const char *label, const stop_t *stop) {
    examiner_t *examiner = sitting->examiner;
    const options_t *options = examiner->options;
    const system_t *system = sitting->subject->system;
    dossier_t *cached = cache_load(options, label, system->name);
    // Proving leaves time for the cores of what it has proved.
    stop_t proving = share_of(stop, examiner->cores && sitting->goals.count > 1 ? 2 : 1);
    sitting->prover = (prover_t){system,
                                 examiner->smt,
                                 store_new(),
                                 &proving,
                                 .jobs = (unsigned)option_number(options, "jobs", 0),
                                 .elements = examiner->cores ? sitting->subject->elements : NULL};
    sitting->assignment = (assignment_t){label,
                                         &sitting->prover,
                                         &sitting->goals,
                                         cached,
                                         (repair_t)option_choice(options, "repair", REPAIR_LAZY),
                                         examiner->cores,
                                         examiner->to_come};
    dossier_t *dossier = find_verdicts(sitting);
    sitting->prover.stop = stop;
    if (examiner->cores)
        find_cores(sitting, dossier);
    if (dossier) {
        save(sitting, dossier);
        if (examiner->stores && !sitting->examination->store)
            sitting->examination->store = dossier_as_store(dossier);
        archive_add(&examiner->archive, dossier);
    }
    store_free(sitting->prover.store);
    dossier_free(cached);
}

static void examine_model(examiner_t *examiner, examination_t *examination, analysis_t *analysis,
                          const char *label, const stop_t *stop) {
    if (examiner->served++ % MEMBERS_PER_CONTEXT == 0) {
        if (examiner->smt)
            smt_free(examiner->smt);
        examiner->smt = smt_new();
    }
    bool finished = true;
    for (size_t i = 0; i < analysis->subjects.count; i++) {
        subject_t *subject = &analysis->subjects.items[i];
        sitting_t sitting = {examiner, examination, .subject = subject};
        for (uint32_t goal = 0; goal < subject->outcomes.count; goal++)
            if (subject->outcomes.items[goal].wanted)
                vec_push(&sitting.goals, goal);
        stop_t share = share_of(stop, analysis->subjects.count - i);
        if (sitting.goals.count)
            examine_subject(&sitting, label, &share);
        for (size_t j = 0; j < sitting.goals.count; j++)
            finished &= outcome_finished(&subject->outcomes.items[sitting.goals.items[j]]);
        vec_free(&sitting.goals);
    }
    if (!finished)
        analysis->trouble = xstrdup(examination->unfinished ? "out of time" : "the solver gave up");
}

examination_t examine(examiner_t *examiner, const member_t *member, double seconds,
                      const stop_t *stop) {
    examination_t examination = {0};
    double started = clock_seconds();
    load_options_t loading = member_loading(member, examiner->options);
    model_t *model = model_load(member->path, &loading);
    for (size_t i = 0; i < model->diagnostics.count; i++) {
        const diagnostic_t *diagnostic = &model->diagnostics.items[i];
        vec_push(&examination.messages,
                 diagnostic_format(&model->sources.items[diagnostic->span.file], diagnostic));
    }
    if (model_failed(model)) {
        examination.report = report_json_failure(model);
    } else {
        analysis_t *analysis = analysis_new(model, examiner->options);
        stop_t spell = {.deadline = seconds > 0 ? clock_seconds() + seconds : 0, .parent = stop};
        examine_model(examiner, &examination, analysis, member->label, &spell);
        analysis->started = started;
        analysis->ended = clock_seconds();
        examination.report = report_json(analysis);
        analysis_free(analysis);
    }
    model_free(model);
    return examination;
}

void examiner_free(examiner_t *examiner) {
    archive_free(&examiner->archive);
    if (examiner->smt)
        smt_free(examiner->smt);
}
