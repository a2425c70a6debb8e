#include <math.h>
#include <string.h>

#include "core/family/heir.h"
#include "core/prove/engine.h"
#include "core/prove/store_text.h"
#include "core/system/term_text.h"

enum { MOST_FACTS_KEPT = 500, CORE_HINTS_KEPT = 300, CORE_TRACES_KEPT = 200, MOST_CARRIED = 8 };
// The share of the engines' time that failed attempts at reuse may add to it.
static const double TOLERATED_WASTE = 0.05;

const char *reuse_name(reuse_t reuse) {
    static const char *const names[] = {"none",           "same slice", "cache",
                                        "old invariant",  "old trace",  "old lemmas",
                                        "shifted lemmas", "old frames", "range proof"};
    return names[reuse];
}

// A twin of this run vouches for a proof. A file does not: its proof is checked again. Either
// vouches that no counterexample is shorter, and the counterexample itself is replayed.
static void match_slices(heir_t *heir) {
    for (size_t goal = 0; goal < heir->task->count; goal++) {
        const ruling_t *ruling;
        heir->twins[goal] = archive_twin(heir->archive, &heir->slices[goal], &ruling);
        if (!heir->twins[goal])
            ruling = heir_ruling(heir, goal);
        if (ruling && ruling->verdict == VERDICT_FALSIFIED)
            task_clear(heir->task, goal, ruling->steps - 1);
        else if (heir->twins[goal] && !heir->assignment->needs_proofs)
            bitset_add(heir->vouched, goal);
    }
}

static bool rests_on_old_lemma(const proof_t *proof) {
    for (size_t i = 0; i < proof->lemmas.count; i++)
        if (proof->lemmas.items[i].origin == ORIGIN_REUSED)
            return true;
    return false;
}

static lineage_t lineage_after_engines(const heir_t *heir, size_t goal, const result_t *result,
                                       const repairer_t *repairer) {
    if (result->verdict == VERDICT_UNKNOWN)
        return (lineage_t){0};
    if (bitset_has(heir->doomed, goal) && strcmp(result->engine, "replay") == 0)
        return heir->lineages[goal];
    if (strcmp(result->engine, pdr_engine.name) == 0 &&
        repairer_helped(repairer, heir->task->goals[goal]))
        return (lineage_t){REUSE_FRAMES, heir->mentor};
    if (rests_on_old_lemma(&result->proof))
        return (lineage_t){REUSE_LEMMAS, heir->mentor};
    return (lineage_t){0};
}

static repairer_t *prepare_repair(heir_t *heir) {
    map_t seen = {0};
    for (size_t i = 0; i < heir->broken.count; i++)
        map_put(&seen, heir->broken.items[i].term->id, true);
    dossier_list_t sources = heir_sources(heir, PART_FRAMES, 1);
    // Frames about other constants mostly still hold, but are weaker than those that PDR would
    // find.
    drift_t drift = sources.count ? drift_since(sources.items[0], &heir->constants) : (drift_t){0};
    if (sources.count && !drift.count && heir->assignment->repair != REPAIR_NONE) {
        dossier_get_lemmas(sources.items[0], PART_FRAMES, heir->system, &seen, &heir->broken);
        heir->mentor = heir->mentor ? heir->mentor : sources.items[0];
    }
    vec_free(&drift);
    vec_free(&sources);
    map_free(&seen);
    return repairer_new(heir->system->terms, &heir->broken, heir->assignment->repair);
}

// Stops the engines once only goals that a twin vouches for are open.
typedef struct {
    const heir_t *heir;
    const index_list_t *goals;
    size_t needed;
    stop_t stop;
} watch_t;

static void on_result(void *context, size_t index, const result_t *result) {
    watch_t *watch = context;
    if (result->verdict != VERDICT_UNKNOWN &&
        !bitset_has(watch->heir->vouched, watch->goals->items[index]) && --watch->needed == 0)
        watch->stop.requested = true;
}

// Gives the portfolio what is still open. Goals that a twin vouches for go too, unless the rest
// are sure to fail: they may be the lemmas that the rest need. Null if there was nothing to do.
static repairer_t *run_engines(heir_t *heir) {
    static const engine_t *const refuters[] = {&bmc_engine, &pdr_engine, NULL};
    task_t *task = heir->task;
    index_list_t open = {0};
    heir_hopeful_goals(heir, &open);
    bool hopeful = open.count > 0;
    task_open_goals(task, &open);
    term_list_t goals = {0};
    watch_t watch = {heir, &open, .stop.parent = heir->assignment->prover->stop};
    for (size_t i = 0; i < open.count; i++) {
        bool vouched = bitset_has(heir->vouched, open.items[i]);
        if (vouched && !hopeful)
            continue;
        watch.needed += !vouched;
        open.items[goals.count] = open.items[i];
        vec_push(&goals, task->goals[open.items[i]]);
    }
    repairer_t *repairer = goals.count ? prepare_repair(heir) : NULL;
    result_t *results = xcalloc(goals.count, sizeof *results);
    double offset = clock_seconds() - task->started;
    if (repairer) {
        prover_t prover = *heir->assignment->prover;
        prover.advisor = repairer_advisor(repairer);
        prover.engines = hopeful || prover.engines ? prover.engines : refuters;
        prover.stop = &watch.stop;
        prove(&prover, goals.items, goals.count, &(prove_observer_t){on_result, &watch}, results);
    }
    for (size_t i = 0; i < goals.count; i++) {
        results[i].seconds += offset;
        task->results[open.items[i]] = results[i];
        heir->lineages[open.items[i]] =
            lineage_after_engines(heir, open.items[i], &results[i], repairer);
    }
    free(results);
    vec_free(&goals);
    vec_free(&open);
    return repairer;
}

// Settles the goals that were vouched for, and says which others needed nothing new either.
static void credit_slices(heir_t *heir) {
    bool come_true = false;
    for (size_t goal = 0; goal < heir->task->count; goal++) {
        result_t *result = &heir->task->results[goal];
        lineage_t *lineage = &heir->lineages[goal];
        if (bitset_has(heir->vouched, goal) && result->verdict == VERDICT_UNKNOWN) {
            *result = (result_t){VERDICT_VALID, "reuse", .proof.k = heir->twins[goal]->k};
            lineage->reuse = REUSE_SLICE;
        }
        if (lineage->reuse == REUSE_NONE || result->verdict == VERDICT_UNKNOWN)
            *lineage = (lineage_t){0};
        else if (heir->own == heir->assignment->cached && heir_ruling(heir, goal))
            *lineage = (lineage_t){REUSE_CACHE, NULL};
        else if (heir->twins[goal])
            *lineage = (lineage_t){heir->twins[goal]->is_forecast ? REUSE_RANGE : REUSE_SLICE,
                                   heir->twins[goal]};
        come_true |= heir->twins[goal] && heir->twins[goal]->is_forecast;
    }
    if (come_true) {
        heir->archive->come_true++;
        heir->archive->chances = 0;
    }
}

// ---- The new dossier

static void note_traces(const heir_t *heir, dossier_t *dossier) {
    FILE *out = NULL;
    size_t length;
    map_t written = {0};
    for (size_t goal = 0; goal < heir->task->count; goal++) {
        const trace_t *trace = heir->task->results[goal].trace;
        if (!trace)
            continue;
        uint64_t key = hash_bytes(trace->values.items, trace->values.count * sizeof(value_t)) >> 1;
        out = out ? out : dossier_write_part(dossier, PART_TRACES, &length);
        if (!map_get(&written, key))
            trace_write(out, heir->system, trace);
        map_put(&written, key, true);
    }
    if (out)
        fclose(out);
    map_free(&written);
}

// The lemmas of all proofs, also of those that were left with a twin.
static void note_invariant(const heir_t *heir, dossier_t *dossier, map_t *seen) {
    lemma_list_t lemmas = {0};
    map_t carried = {0};
    bool some = false;
    for (size_t goal = 0; goal < heir->task->count; goal++) {
        const result_t *result = &heir->task->results[goal];
        const dossier_t *twin = heir->twins[goal];
        if (result->verdict != VERDICT_VALID)
            continue;
        some = true;
        dossier->k = result->proof.k > dossier->k ? result->proof.k : dossier->k;
        for (size_t i = 0; i < result->proof.lemmas.count; i++)
            lemmas_add_unseen(&lemmas, seen, result->proof.lemmas.items[i]);
        if (bitset_has(heir->vouched, goal) && carried.count < MOST_CARRIED &&
            !map_get(&carried, (uintptr_t)twin)) {
            map_put(&carried, (uintptr_t)twin, true);
            dossier_get_lemmas(twin, PART_INVARIANT, heir->system, seen, &lemmas);
        }
    }
    if (some)
        dossier_put_lemmas(dossier, PART_INVARIANT, heir->system, &lemmas);
    vec_free(&lemmas);
    map_free(&carried);
}

static void note_spare_lemmas(const heir_t *heir, repairer_t *repairer, dossier_t *dossier,
                              map_t *seen) {
    lemma_list_t facts = {0}, spare = {0};
    store_facts(heir->task->store, 0, &facts);
    for (size_t i = facts.count; i-- > 0 && spare.count < MOST_FACTS_KEPT;)
        lemmas_add_unseen(&spare, seen, facts.items[i]);
    if (spare.count)
        dossier_put_lemmas(dossier, PART_FACTS, heir->system, &spare);
    spare.count = 0;
    repairer_frames(repairer, seen, &spare);
    if (spare.count)
        dossier_put_lemmas(dossier, PART_FRAMES, heir->system, &spare);
    vec_free(&spare);
    vec_free(&facts);
}

static dossier_t *compile_dossier(const heir_t *heir, repairer_t *repairer) {
    dossier_t *dossier = dossier_new(heir->assignment->label, heir->system->name);
    dossier->cost = clock_seconds() - heir->task->started;
    dossier->forecasts = heir->forecasts;
    for (size_t goal = 0; goal < heir->task->count; goal++) {
        const result_t *result = &heir->task->results[goal];
        const lineage_t *lineage = &heir->lineages[goal];
        const dossier_t *source = lineage->reuse == REUSE_CACHE ? heir->own : lineage->source;
        dossier->cost = fmax(dossier->cost, source ? source->cost : 0);
        if (result->verdict != VERDICT_UNKNOWN)
            dossier_add_ruling(dossier, heir_goal(heir, goal)->name,
                               (ruling_t){NULL, heir->slices[goal], result->verdict,
                                          result->trace ? (unsigned)result->trace->length : 0});
    }
    map_t seen = {0};
    note_invariant(heir, dossier, &seen);
    if (repairer)
        note_spare_lemmas(heir, repairer, dossier, &seen);
    for (part_t part = PART_FACTS; !repairer && heir->own && part <= PART_FRAMES; part++)
        dossier->parts[part] = heir->own->parts[part] ? xstrdup(heir->own->parts[part]) : NULL;
    map_free(&seen);
    note_traces(heir, dossier);
    size_t length;
    FILE *out = dossier_write_part(dossier, PART_CONSTANTS, &length);
    constants_write(out, &heir->constants);
    fclose(out);
    return dossier;
}

static const dossier_t *own_dossier(const archive_t *archive, const assignment_t *assignment) {
    const dossier_t *own =
        archive_own(archive, assignment->label, assignment->prover->system->name);
    return own ? own : assignment->cached;
}

static dossier_t *settle(heir_t *heir) {
    match_slices(heir);
    replay_old_traces(heir);
    double before = clock_seconds();
    inherit_old_lemmas(heir);
    double between = clock_seconds();
    repairer_t *repairer = run_engines(heir);
    double after = clock_seconds();
    credit_slices(heir);
    dossier_t *dossier = compile_dossier(heir, repairer);
    // What was saved is what the model would have cost, less what it did.
    heir->archive->credit +=
        dossier->cost - (after - heir->task->started) +
        (repairer ? TOLERATED_WASTE * (after - between) - between + before : 0);
    repairer_free(repairer);
    return dossier;
}

dossier_t *family_prove(archive_t *archive, const assignment_t *assignment, result_t *results,
                        lineage_t *lineages) {
    size_t count = assignment->goals->count;
    heir_t heir = {archive,
                   assignment,
                   assignment->prover->system,
                   own_dossier(archive, assignment),
                   .lineages = lineages,
                   .slices = xcalloc(count, sizeof *heir.slices),
                   .twins = xcalloc(count, sizeof *heir.twins),
                   .vouched = bitset_new(count),
                   .doomed = bitset_new(count)};
    term_t *goals = xcalloc(count, sizeof *goals);
    for (size_t i = 0; i < count; i++) {
        goals[i] = heir_goal(&heir, i)->term;
        lineages[i] = (lineage_t){0};
    }
    heir.task = task_new(assignment->prover, NULL, goals, count, NULL, results);
    heir.constants = constants_of(heir.system, &heir.task->slice);
    digest_slices(heir.system, goals, count, heir.slices);
    dossier_t *dossier = settle(&heir);
    task_free(heir.task);
    vec_free(&heir.constants);
    vec_free(&heir.broken);
    free(heir.slices);
    free(heir.twins);
    free(heir.vouched);
    free(heir.doomed);
    free(goals);
    return dossier;
}

// ---- Cores

void family_recall_cores(const archive_t *archive, const assignment_t *assignment) {
    const prover_t *prover = assignment->prover;
    const dossier_t *own = own_dossier(archive, assignment);
    dossier_list_t sources = {0};
    if (own && own->parts[PART_CORES])
        vec_push(&sources, own);
    archive_latest(archive, prover->system->name, PART_CORES, 1, &sources);
    FILE *in = sources.count ? dossier_read_part(sources.items[0], PART_CORES) : NULL;
    if (in) {
        store_load(in, prover->store, prover->system);
        fclose(in);
    }
    vec_free(&sources);
}

void family_note_cores(dossier_t *dossier, const prover_t *prover) {
    store_t *latest = store_new();
    lemma_list_t hints = {0};
    store_hints(prover->store, 0, &hints);
    for (size_t i = hints.count > CORE_HINTS_KEPT ? hints.count - CORE_HINTS_KEPT : 0;
         i < hints.count; i++)
        store_add_hint(latest, hints.items[i]);
    size_t traces = 0, length;
    while (store_trace(prover->store, traces))
        traces++;
    for (size_t i = traces > CORE_TRACES_KEPT ? traces - CORE_TRACES_KEPT : 0; i < traces; i++)
        store_add_trace(latest, trace_clone(store_trace(prover->store, i)));
    FILE *out = dossier_write_part(dossier, PART_CORES, &length);
    store_save(out, latest, prover->system);
    fclose(out);
    vec_free(&hints);
    store_free(latest);
}
