// The worker proves each subject's goals together, and follows up each settled goal with its
// explanation and the features' notes. Any of these chores may never end, so they take turns, in
// spells that grow, and resume from the store. A chore that is alone runs without a break.
#include "tui/analysis/worker.h"

#include <math.h>

#include "core/prove/store_text.h"
#include "tui/feature.h"

// Seconds, for a first spell: on the screen, for the selected goal there, and in the shell.
static const double QUICK_SPELL = 0.3, PREFERRED_SPELL = 2, PATIENT_SPELL = 10;
// How much longer a spell is than all before it, and how much more time the selected goal gets
// than all other chores together.
static const double GROWTH = 3, FAVOUR = 3;
// Seconds for which news of a greater depth may wait.
static const double DEPTH_DELAY = 0.05;

typedef struct shift shift_t;

typedef struct {
    shift_t *shift;
    uint32_t subject, goal; // `goal` is NONE for the chore of proving
    bool pending;
    double spent;

    // Of a goal.
    result_t result;
    explanation_t explanation;
    bool explaining;
    uint64_t annotated; // a bit for each feature that has had its say
    map_t told;         // hashes of the sets that the parent has
} chore_t;

typedef struct {
    worker_t worker;
    chore_t *chores; // one for each goal, and then that of proving
    size_t goals;
    index_list_t open; // the goals that are being proved
    double offset;     // from the start of the analysis to that of this spell
    bool learnt;       // since the store was sent
} post_t;

struct shift {
    job_t *job;
    const analysis_t *analysis;
    post_t *posts; // by subject
    chore_t *preferred;
    double credit; // seconds that the preferred chore may still run ahead
    double depth_told;
    unsigned deepest;
};

static packet_t event_about(const chore_t *chore, event_t kind) {
    packet_t event = {0};
    packet_put(&event, kind);
    packet_put(&event, chore->subject);
    packet_put(&event, chore->goal);
    return event;
}

static post_t *post_of(const chore_t *chore) {
    return &chore->shift->posts[chore->subject];
}

// The recheck of a proof then yields its quick core as well.
static prover_t explaining_prover(const worker_t *worker) {
    prover_t prover = worker->prover;
    prover.elements = worker->analysis->explains ? worker->subject->elements : NULL;
    return prover;
}

// ---- Proving

static void tell_depth(chore_t *chore, unsigned cleared) {
    shift_t *shift = chore->shift;
    chore->result.cleared = cleared;
    packet_t event = event_about(chore, EVENT_CLEARED);
    packet_put(&event, cleared);
    double now = clock_seconds();
    // The first news of each depth goes at once, so none is ever long out of date.
    if (cleared <= shift->deepest && now < shift->depth_told + DEPTH_DELAY) {
        job_queue(shift->job, &event);
        return;
    }
    shift->deepest = cleared > shift->deepest ? cleared : shift->deepest;
    shift->depth_told = now;
    job_send(shift->job, &event);
}

static void on_result(void *context, size_t index, const result_t *result) {
    post_t *post = context;
    chore_t *chore = &post->chores[post->open.items[index]];
    if (chore->pending)
        return;
    if (result->verdict == VERDICT_UNKNOWN) {
        if (result->cleared > chore->result.cleared)
            tell_depth(chore, result->cleared);
        return;
    }
    chore->pending = true;
    result_t timed = *result;
    timed.seconds += post->offset;
    packet_t event = event_about(chore, EVENT_RESULT);
    packet_put_result(&event, post->worker.subject->system, &timed);
    job_send(chore->shift->job, &event);
}

static void prove_open_goals(chore_t *proving) {
    post_t *post = post_of(proving);
    const analysis_t *analysis = proving->shift->analysis;
    const system_t *system = post->worker.subject->system;
    size_t count = post->open.count;
    term_t *terms = xcalloc(count, sizeof *terms);
    result_t *results = xcalloc(count, sizeof *results);
    for (size_t i = 0; i < count; i++)
        terms[i] = system->goals.items[post->open.items[i]].term;
    post->offset = clock_seconds() - analysis->started;
    prover_t prover = explaining_prover(&post->worker);
    prove(&prover, terms, count, &(prove_observer_t){on_result, post}, results);

    size_t still_open = 0;
    for (size_t i = 0; i < count; i++) {
        on_result(post, i, &results[i]);
        chore_t *chore = &post->chores[post->open.items[i]];
        if (results[i].verdict == VERDICT_UNKNOWN) {
            post->open.items[still_open++] = chore->goal;
            result_free(&results[i]);
        } else {
            chore->result = results[i];
            chore->explaining = analysis->explains && results[i].verdict == VERDICT_VALID;
        }
    }
    post->open.count = still_open;
    // Engines that return before they are stopped have given up.
    proving->pending = still_open > 0 && stop_due(post->worker.prover.stop);
    free(results);
    free(terms);
}

// ---- Following up

// A later spell finds again what an earlier one told.
static void tell_set(chore_t *chore, event_t kind, element_class_t element_class,
                     const bitset_t *set) {
    uint64_t hash = hash_mix(hash_mix(bitset_hash(set), kind), element_class);
    hash -= hash == UINT64_MAX;
    if (map_get(&chore->told, hash))
        return;
    map_put(&chore->told, hash, true);
    packet_t event = event_about(chore, kind);
    if (kind == EVENT_CLASSIFIED)
        packet_put(&event, element_class);
    packet_put_set(&event, set);
    job_send(chore->shift->job, &event);
}

static void on_classified(void *chore, const bitset_t *elements, element_class_t element_class) {
    tell_set(chore, EVENT_CLASSIFIED, element_class, elements);
}

static void on_quick_core(void *chore, const bitset_t *core) {
    tell_set(chore, EVENT_QUICK_CORE, CLASS_UNDECIDED, core);
}

static void on_core(void *chore, const bitset_t *core) {
    tell_set(chore, EVENT_CORE, CLASS_UNDECIDED, core);
}

static void on_cut_set(void *chore, const bitset_t *cut_set) {
    tell_set(chore, EVENT_CUT_SET, CLASS_UNDECIDED, cut_set);
}

static void explain_goal(chore_t *chore) {
    const worker_t *worker = &post_of(chore)->worker;
    explain_observer_t observer = {on_classified, on_quick_core, on_core, on_cut_set, chore};
    explanation_free(&chore->explanation);
    prover_t prover = explaining_prover(worker);
    chore->explanation =
        explain(&prover, worker->subject->system->goals.items[chore->goal].term,
                &chore->result.proof, worker->subject->elements, worker->analysis->mode, &observer);
    chore->explaining = !chore->explanation.finished && stop_due(worker->prover.stop);

    packet_t event = event_about(chore, EVENT_EXPLAINED);
    packet_put_set(&event, chore->explanation.cone);
    packet_put(&event, chore->explanation.finished);
    packet_put(&event, chore->explanation.complete);
    job_send(chore->shift->job, &event);
}

// Returns whether some feature wants to be called again.
static bool annotate_goal(chore_t *chore) {
    const explanation_t *explanation = chore->explanation.must ? &chore->explanation : NULL;
    bool again = false;
    for (size_t i = 0; features[i]; i++) {
        if (!features[i]->annotate || chore->annotated >> i & 1)
            continue;
        json_t *notes = json_object();
        if (features[i]->annotate(&post_of(chore)->worker, chore->goal, &chore->result, explanation,
                                  notes))
            chore->annotated |= (uint64_t)1 << i;
        else
            again = true;
        if (json_object_size(notes)) {
            packet_t event = event_about(chore, EVENT_NOTES);
            packet_put_json(&event, notes);
            job_send(chore->shift->job, &event);
        }
        json_decref(notes);
    }
    return again;
}

static bool owes_notes(const chore_t *chore) {
    for (size_t i = 0; features[i]; i++)
        if (features[i]->annotate && !(chore->annotated >> i & 1))
            return true;
    return false;
}

// An explanation may never end, and loses its place when it is broken off. So the notes go first,
// and only a feature that must see the cores still interrupts it.
static void annotate_unexplained(chore_t *chore) {
    size_t elements = post_of(chore)->worker.subject->elements->size;
    chore->explanation = (explanation_t){.must = bitset_new(elements),
                                         .may = bitset_new(elements),
                                         .irrelevant = bitset_new(elements)};
    annotate_goal(chore);
}

static void follow_up(chore_t *chore, stop_t *stop, double spell) {
    if (chore->explaining && !chore->explanation.must) {
        annotate_unexplained(chore);
        return;
    }
    if (chore->explaining)
        explain_goal(chore);
    // The notes have a spell of their own, or none once nothing else is left to wait for.
    if (spell > 0)
        stop->deadline = clock_seconds() + spell;
    bool again = annotate_goal(chore);
    chore->pending = chore->explaining || (again && stop_due(stop));
}

// ---- Taking turns

static void prefer(shift_t *shift, uint32_t subject, uint32_t goal) {
    bool exists = subject < shift->analysis->subjects.count && goal < shift->posts[subject].goals;
    shift->preferred = exists ? &shift->posts[subject].chores[goal] : NULL;
    shift->credit = PREFERRED_SPELL;
}

// The preferred chore while it has credit, else the one that has had least time, proving first.
static chore_t *next_chore(shift_t *shift, size_t *pending) {
    uint64_t nudge;
    if (job_take_nudge(shift->job, &nudge))
        prefer(shift, (uint32_t)(nudge >> 32), (uint32_t)nudge);
    chore_t *next = NULL;
    *pending = 0;
    for (size_t subject = 0; subject < shift->analysis->subjects.count; subject++) {
        post_t *post = &shift->posts[subject];
        for (size_t i = 0; i <= post->goals; i++) {
            chore_t *chore = &post->chores[i];
            if (!chore->pending)
                continue;
            ++*pending;
            if (!next || chore->spent < next->spent ||
                (chore->spent == next->spent && chore->goal == NONE && next->goal != NONE))
                next = chore;
        }
    }
    chore_t *preferred = shift->preferred;
    return preferred && preferred->pending && shift->credit > 0 ? preferred : next;
}

// In seconds, or 0 for no limit.
static double spell_for(const chore_t *chore, size_t pending) {
    const shift_t *shift = chore->shift;
    const analysis_t *analysis = shift->analysis;
    bool holds_up = chore->goal == NONE ? analysis->explains && post_of(chore)->open.count > 1
                                        : chore->explaining && owes_notes(chore);
    if (pending == 1 && !holds_up)
        return 0;
    double first = PATIENT_SPELL, deadline = job_stop(shift->job)->deadline;
    if (analysis->interactive)
        first = chore == shift->preferred ? PREFERRED_SPELL : QUICK_SPELL;
    if (deadline > 0)
        first = fmin(first, fmax(deadline - clock_seconds(), 0.01) / (double)(pending + 1));
    return fmax(first, GROWTH * chore->spent);
}

static void send_store(post_t *post) {
    chore_t *proving = &post->chores[post->goals];
    if (!post->learnt || !proving->shift->analysis->interactive)
        return;
    post->learnt = false;
    packet_t event = event_about(proving, EVENT_STORE);
    FILE *stream = packet_writer(&event);
    store_save(stream, post->worker.prover.store, post->worker.subject->system);
    fclose(stream);
    job_send(proving->shift->job, &event);
}

static void take_turn(chore_t *chore, double spell) {
    shift_t *shift = chore->shift;
    post_t *post = post_of(chore);
    double started = clock_seconds();
    // Proving serves every goal, so a change of selection does not break into it.
    stop_t stop = {.deadline = spell > 0 ? started + spell : 0,
                   .parent = chore->goal == NONE ? job_stop(shift->job) : job_nudged(shift->job)};
    post->worker.prover.stop = &stop;
    if (chore->goal == NONE)
        prove_open_goals(chore);
    else
        follow_up(chore, &stop, spell);
    post->worker.prover.stop = job_stop(shift->job);
    post->learnt = true;

    double spent = clock_seconds() - started;
    chore->spent += spent;
    shift->credit += chore == shift->preferred ? -spent : FAVOUR * spent;
    if (chore == shift->preferred || spent > QUICK_SPELL)
        send_store(post);
}

static void open_post(shift_t *shift, uint32_t index) {
    const subject_t *subject = &shift->analysis->subjects.items[index];
    post_t *post = &shift->posts[index];
    post->worker = (worker_t){shift->analysis, subject,
                              subject_prover(subject, shift->analysis->options, shift->job)};
    post->goals = subject->outcomes.count;
    post->chores = xcalloc(post->goals + 1, sizeof *post->chores);
    for (uint32_t goal = 0; goal < post->goals; goal++) {
        post->chores[goal] = (chore_t){shift, index, .goal = goal};
        if (subject->outcomes.items[goal].wanted)
            vec_push(&post->open, goal);
    }
    post->chores[post->goals] = (chore_t){shift, index, NONE, .pending = post->open.count > 0};
    EACH_FEATURE (feature)
        if (feature->prepare)
            feature->prepare(&post->worker);
}

static void close_post(post_t *post) {
    EACH_FEATURE (feature)
        if (feature->finish)
            feature->finish(&post->worker);
    send_store(post);
    for (size_t goal = 0; goal < post->goals; goal++) {
        result_free(&post->chores[goal].result);
        explanation_free(&post->chores[goal].explanation);
        map_free(&post->chores[goal].told);
    }
    free(post->chores);
    vec_free(&post->open);
    store_free(post->worker.prover.store);
}

void worker_run(job_t *job, void *context) {
    const analysis_t *analysis = context;
    size_t subjects = analysis->subjects.count, pending;
    shift_t shift = {job, analysis, .posts = xcalloc(subjects, sizeof *shift.posts)};
    for (uint32_t i = 0; i < subjects; i++)
        open_post(&shift, i);
    prefer(&shift, analysis->first_subject, analysis->first_goal);
    for (chore_t *chore; !stop_due(job_stop(job)) && (chore = next_chore(&shift, &pending));)
        take_turn(chore, spell_for(chore, pending));
    for (size_t i = 0; i < subjects; i++)
        close_post(&shift.posts[i]);
    free(shift.posts);
}
