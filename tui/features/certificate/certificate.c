// --certificate and the command of that name. `check` certifies the model, and `explain` a core.
#include <errno.h>
#include <string.h>

#include "core/explain/reprove.h"
#include "core/prove/certificate.h"
#include "tui/feature.h"
#include "tui/session/writing.h"

// The note in which the worker hands over the script for a core.
static const char SCRIPT_NOTE[] = "certificate_script";

static const bitset_t *smallest_core(const explanation_t *explanation) {
    return explanation->cores.count ? explanation->cores.items[0] : explanation->quick;
}

static bool certify_core(worker_t *worker, uint32_t index, const result_t *result,
                         const explanation_t *explanation, json_t *notes) {
    if (!explanation || !option_given(worker->analysis->options, "certificate"))
        return true;
    const bitset_t *core = smallest_core(explanation);
    if (!core)
        return false;
    const goal_t *goal = &worker->subject->system->goals.items[index];
    bitset_t *cut = bitset_minus(worker->subject->elements, core);
    system_t *reduced = system_clone(worker->subject->system);
    system_cut(reduced, cut);
    prover_t prover = prover_for_copy(&worker->prover, reduced);
    result_t again = reprove(&prover, goal->term, result);
    bool proved = again.verdict == VERDICT_VALID;
    if (proved) {
        char *script =
            certificate_text(reduced, cut, &(claim_t){goal->name, goal->term, &again.proof}, 1);
        json_object_set_new(notes, SCRIPT_NOTE, json_string(script));
        json_object_set_new(notes, "certified_core", json_of_elements(reduced, core));
        free(script);
    }
    result_free(&again);
    store_free(prover.store);
    system_free(reduced);
    free(cut);
    return proved && explanation->finished;
}

static const char BETWEEN_SCRIPTS[] = "\n(reset)\n\n";

typedef struct {
    VEC(char) text; // the scripts so far, without a final NUL
    size_t claims;
} bundle_t;

static void add_text(bundle_t *bundle, const char *text) {
    size_t length = strlen(text);
    vec_reserve(&bundle->text, bundle->text.count + length);
    memcpy(bundle->text.items + bundle->text.count, text, length);
    bundle->text.count += length;
}

static void add_script(bundle_t *bundle, const char *script, size_t claims) {
    add_text(bundle, bundle->claims ? BETWEEN_SCRIPTS : "");
    add_text(bundle, script);
    bundle->claims += claims;
}

static void add_model(bundle_t *bundle, const subject_t *subject) {
    VEC(claim_t) claims = {0};
    for (size_t i = 0; i < subject->outcomes.count; i++) {
        const goal_t *goal = &subject->system->goals.items[i];
        const result_t *result = &subject->outcomes.items[i].result;
        if (result->verdict == VERDICT_VALID)
            vec_push(&claims, (claim_t){goal->name, goal->term, &result->proof});
    }
    if (claims.count) {
        char *script = certificate_text(subject->system, subject->cut, claims.items, claims.count);
        add_script(bundle, script, claims.count);
        free(script);
    }
    vec_free(&claims);
}

static status_t add_cores(bundle_t *bundle, subject_t *subject) {
    status_t status = STATUS_OK;
    for (size_t i = 0; i < subject->outcomes.count; i++) {
        outcome_t *outcome = &subject->outcomes.items[i];
        const char *script = json_string_value(json_object_get(outcome->notes, SCRIPT_NOTE));
        if (script) {
            add_script(bundle, script, 1);
            json_object_del(outcome->notes, SCRIPT_NOTE);
        } else if (outcome->result.verdict == VERDICT_VALID) {
            notes_add(&outcome->notes, NULL, "No core was proved in time for the certificate.");
            status = STATUS_UNKNOWN;
        }
    }
    return status;
}

// The scripts of a later file join those of the earlier ones.
static bool write_or_append(const char *path, const bundle_t *bundle) {
    static bool begun;
    if (!begun)
        return begun = file_write(path, bundle->text.items, bundle->text.count);
    FILE *stream = strcmp(path, "-") == 0 ? stdout : fopen(path, "a");
    if (!stream)
        return false;
    bool written = fputs(BETWEEN_SCRIPTS, stream) >= 0 &&
                   fwrite(bundle->text.items, bundle->text.count, 1, stream) == 1;
    return (stream == stdout || fclose(stream) == 0) && written;
}

static status_t write_certificate(analysis_t *analysis) {
    const char *path = option_text(analysis->options, "certificate");
    if (!path)
        return STATUS_OK;
    bundle_t bundle = {0};
    status_t status = STATUS_OK;
    for (size_t i = 0; i < analysis->subjects.count; i++) {
        if (analysis->explains)
            status = status_worst(status, add_cores(&bundle, &analysis->subjects.items[i]));
        else
            add_model(&bundle, &analysis->subjects.items[i]);
    }
    if (!option_may_write(analysis, "certificate", 0)) {
        status = STATUS_ERROR;
    } else if (!bundle.claims) {
        shell_warn("%s: no proof to write to %s", analysis->model->sources.items[0].path, path);
    } else if (write_or_append(path, &bundle)) {
        analysis->notes = analysis->notes ? analysis->notes : json_object();
        json_object_set_new(analysis->notes, "certificate", json_of_text(path));
    } else {
        status = shell_fail("cannot write %s: %s", path, strerror(errno));
    }
    vec_free(&bundle.text);
    return status;
}

static bool run_certificate(session_t *session, const char *path) {
    if (!command_may_write(session, path, 0))
        return false;
    bundle_t bundle = {0};
    add_model(&bundle, session->subject);
    if (!bundle.claims)
        return session_fail(session, "nothing is proved yet, so there is no certificate");
    bool written = file_write(path, bundle.text.items, bundle.text.count);
    if (written)
        session_say(session, "wrote the proof of %zu %s to %s", bundle.claims,
                    bundle.claims == 1 ? "property" : "properties", path);
    else
        session_fail(session, "cannot write %s: %s", path, strerror(errno));
    vec_free(&bundle.text);
    return written;
}

static const option_t options[] = {
    {"certificate", "OUT.smt2", "check explain",
     "Write the proofs for any SMT solver to check; with explain, each on its smallest core"},
    {0},
};

static const command_t commands[] = {
    {"certificate", "FILE", NULL, "Write the proofs, with the present cuts, as SMT-LIB 2",
     .run = run_certificate},
    {0},
};

const feature_t certificate_feature = {.title = "Certificates",
                                       .options = options,
                                       .commands = commands,
                                       .annotate = certify_core,
                                       .conclude = write_certificate};
