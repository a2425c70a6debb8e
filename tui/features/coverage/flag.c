#include "tui/features/coverage/flag.h"

#include <math.h>
#include <string.h>

#include "core/explain/formula.h"
#include "core/explain/vacuity_glance.h"
#include "tui/features/coverage/findings.h"

// The deeper queries get this share of the time spent so far, and at least these seconds.
static const double SHARE = 0.03, SHELL_SECONDS = 0.01, SCREEN_SECONDS = 0.1;

// By subject. A worker has a process to itself.
static VEC(glance_t *) glances;

static glance_t **glance_of(const worker_t *worker) {
    size_t subject = (size_t)(worker->subject - worker->analysis->subjects.items);
    while (glances.count <= subject)
        vec_push(&glances, NULL);
    return &glances.items[subject];
}

static void add_notes(const worker_t *worker, const finding_list_t *findings, json_t *notes) {
    const model_t *model = worker->analysis->model;
    const system_t *system = worker->subject->system;
    json_t *records = json_array();
    const char *flagged = NULL;
    for (size_t i = 0; i < findings->count; i++) {
        const finding_t *finding = &findings->items[i];
        const char *word = finding_word(finding);
        line_t sentence = {0};
        line_add_finding(&sentence, model, system, finding);
        line_add(&sentence, STYLE_PLAIN, ", ");
        line_add_conflict(&sentence, system, &finding->conflict);
        notes_add(&notes, flagged && strcmp(word, flagged) == 0 ? NULL : word,
                  line_text(&sentence));
        line_free(&sentence);
        flagged = word;
        json_array_append_new(records, json_of_finding(model, system, finding));
    }
    json_object_set_new(notes, "findings", records);
}

bool flag_annotate(worker_t *worker, uint32_t goal, const result_t *result,
                   const explanation_t *explanation, json_t *notes) {
    const analysis_t *analysis = worker->analysis;
    const system_t *system = worker->subject->system;
    if (!explanation || !goal_is_requirement(&system->goals.items[goal]))
        return true;
    double spent = (clock_seconds() - analysis->started) / (double)system->goals.count;
    double budget = fmax(SHARE * spent, analysis->interactive ? SCREEN_SECONDS : SHELL_SECONDS);
    glance_t **glance = glance_of(worker);
    if (!*glance)
        *glance = glance_new(system, analysis->mode != EXPLAIN_QUICK);
    finding_list_t findings = {0};
    glance_at(*glance, &worker->prover, goal, &result->proof, budget, &findings);
    bool found = findings.count > 0;
    if (found)
        add_notes(worker, &findings, notes);
    finding_list_free(&findings);
    return found || !stop_due(worker->prover.stop);
}

void flag_finish(worker_t *worker) {
    glance_free(*glance_of(worker));
    *glance_of(worker) = NULL;
    if (worker->subject == &vec_last(&worker->analysis->subjects))
        vec_free(&glances);
}
