#include "core/family/repair.h"

#include "core/family/dossier.h"

enum { MOST_ADDED = 4, MOST_FRAMES_KEPT = 1000, MOST_VOCABULARY = 200 };
// An old cube is of use only if the bad one implies more than this share of its literals.
static const double LEAST_OVERLAP = 0.7;

// What is known of the old lemmas in the frames of one goal.
typedef struct {
    const frames_t *frames;
    unsigned *tried; // for each old cube, the last level at which it was; NONE if it is no use
    unsigned top;    // the last frame to open
    size_t next;     // the old cube to offer to that frame next
} advice_t;

typedef struct {
    term_t clause;
    unsigned level;
} kept_t;

struct repairer {
    advisor_t advisor;
    terms_t *terms;
    repair_t mode;
    VEC(cube_t) cubes;
    cube_t vocabulary; // their literals

    pthread_mutex_t lock; // for the rest, as PDR may move to another thread
    VEC(advice_t *) advices;
    map_t helped; // by goal
    VEC(kept_t) kept;
};

// Appends conjuncts whose conjunction is the formula.
static void split(terms_t *terms, term_t formula, cube_t *cube) {
    term_list_t open = {0};
    vec_push(&open, formula);
    while (open.count) {
        term_t term = vec_pop(&open);
        bool nor = term->op == TERM_NOT && term->args[0]->op == TERM_OR;
        term_t whole = nor ? term->args[0] : term;
        if (!nor && term->op != TERM_AND)
            vec_push(cube, term);
        for (size_t i = nor || term->op == TERM_AND ? whole->count : 0; i-- > 0;)
            vec_push(&open, nor ? term_not(terms, whole->args[i]) : whole->args[i]);
    }
    vec_free(&open);
}

static advice_t *advice_for(repairer_t *repairer, const frames_t *frames) {
    pthread_mutex_lock(&repairer->lock);
    advice_t *advice = NULL;
    for (size_t i = 0; i < repairer->advices.count && !advice; i++)
        if (repairer->advices.items[i]->frames == frames)
            advice = repairer->advices.items[i];
    if (!advice) {
        advice = xcalloc(1, sizeof *advice);
        *advice = (advice_t){frames, .tried = xcalloc(repairer->cubes.count, sizeof(unsigned))};
        for (size_t i = 0; i < repairer->cubes.count; i++) {
            const cube_t *cube = &repairer->cubes.items[i];
            if (!slice_covers(&frames->slice, term_all(repairer->terms, cube->items, cube->count)))
                advice->tried[i] = NONE;
        }
        vec_push(&repairer->advices, advice);
    }
    pthread_mutex_unlock(&repairer->lock);
    return advice;
}

// A literal that is false at the step which has just entered a cube, or null.
static term_t separator(frames_t *frames, const cube_t *literals) {
    for (size_t i = 0; i < literals->count; i++)
        if (!solver_holds(frames->solver, literals->items[i]))
            return literals->items[i];
    return NULL;
}

static void drop_added(frames_t *frames, cube_t *cube, const term_list_t *added, unsigned level,
                       const stop_t *stop) {
    cube_t trial = {0};
    // Without the last one it was entered.
    for (size_t i = 0; i + 1 < added->count; i++) {
        trial.count = 0;
        for (size_t j = 0; j < cube->count; j++)
            if (cube->items[j] != added->items[i])
                vec_push(&trial, cube->items[j]);
        if (trial.count < cube->count &&
            frames_enter(frames, &trial, level, stop) == ANSWER_UNSAT) {
            cube->count = 0;
            term_list_append(cube, &trial);
        }
    }
    vec_free(&trial);
}

// Narrows the cube with some of the literals until it cannot be entered.
static bool mend(frames_t *frames, cube_t *cube, const cube_t *literals, unsigned level,
                 const stop_t *stop) {
    term_list_t added = {0};
    answer_t answer;
    term_t literal;
    while ((answer = frames_enter(frames, cube, level, stop)) == ANSWER_SAT &&
           added.count < MOST_ADDED && (literal = separator(frames, literals))) {
        vec_push(cube, literal);
        vec_push(&added, literal);
    }
    if (answer == ANSWER_UNSAT)
        drop_added(frames, cube, &added, level, stop);
    vec_free(&added);
    return answer == ANSWER_UNSAT;
}

// Blocks the old cube, or a repair of it, at the level and as far above as it will go.
static bool take_over(repairer_t *repairer, frames_t *frames, const cube_t *old,
                      const cube_t *literals, unsigned level, unsigned top, const stop_t *stop) {
    cube_t cube;
    vec_copy(&cube, old);
    bool mended = mend(frames, &cube, literals, level, stop) && cube.count;
    if (mended) {
        while (level < top && frames_enter(frames, &cube, level + 1, stop) == ANSWER_UNSAT)
            level++;
        frames_block(frames, &cube, level);
        pthread_mutex_lock(&repairer->lock);
        map_put(&repairer->helped, frames->goal->id, true);
        pthread_mutex_unlock(&repairer->lock);
    }
    vec_free(&cube);
    return mended;
}

static void advise_eagerly(repairer_t *repairer, advice_t *advice, frames_t *frames, unsigned top,
                           const stop_t *stop) {
    if (advice->top != top)
        advice->next = 0;
    advice->top = top;
    for (; advice->next < repairer->cubes.count && !stop_due(stop); advice->next++) {
        const cube_t *old = &repairer->cubes.items[advice->next];
        if (advice->tried[advice->next] != NONE && !frames_exclude(frames, old, top) &&
            !take_over(repairer, frames, old, &repairer->vocabulary, top, top, stop))
            advice->tried[advice->next] = NONE;
    }
}

// Fills `shared` with the old cube's literals that the bad cube implies.
static void overlap(const cube_t *old, const cube_t *bad, cube_t *shared) {
    shared->count = 0;
    for (size_t i = 0; i < old->count; i++)
        if (cube_covers(&(cube_t){&old->items[i], 1, 1}, bad))
            vec_push(shared, old->items[i]);
}

// Old cubes rank by their overlap with the bad one, and then by how many frames held them. The
// overlap of the best is mended with the bad cube's literals, so that what is blocked holds it.
static void advise_lazily(repairer_t *repairer, advice_t *advice, frames_t *frames,
                          const cube_t *bad, unsigned level, unsigned top, const stop_t *stop) {
    cube_t shared = {0};
    size_t chosen = NONE;
    double best = LEAST_OVERLAP;
    for (size_t i = 0; i < repairer->cubes.count && best < 1; i++) {
        const cube_t *old = &repairer->cubes.items[i];
        if (advice->tried[i] >= level)
            continue;
        overlap(old, bad, &shared);
        if ((double)shared.count > best * (double)old->count) {
            best = (double)shared.count / (double)old->count;
            chosen = i;
        }
    }
    if (chosen != NONE) {
        overlap(&repairer->cubes.items[chosen], bad, &shared);
        if (!take_over(repairer, frames, &shared, bad, level, top, stop) || best < 1)
            advice->tried[chosen] = level;
    }
    vec_free(&shared);
}

static void advise(void *context, frames_t *frames, const cube_t *bad, unsigned level, unsigned top,
                   const stop_t *stop) {
    repairer_t *repairer = context;
    if (!repairer->cubes.count)
        return;
    advice_t *advice = advice_for(repairer, frames);
    if (repairer->mode == REPAIR_EAGER)
        advise_eagerly(repairer, advice, frames, top, stop);
    else if (!frames_exclude(frames, bad, level))
        advise_lazily(repairer, advice, frames, bad, level, top, stop);
}

static void retire(void *context, const frames_t *frames) {
    repairer_t *repairer = context;
    pthread_mutex_lock(&repairer->lock);
    for (size_t i = 0; i < frames->lemmas.count; i++) {
        const blocked_t *lemma = &frames->lemmas.items[i];
        term_t cube = term_all(repairer->terms, lemma->cube.items, lemma->cube.count);
        vec_push(&repairer->kept, (kept_t){term_not(repairer->terms, cube), lemma->level});
    }
    for (size_t i = 0; i < repairer->advices.count; i++) {
        advice_t *advice = repairer->advices.items[i];
        if (advice->frames == frames) {
            repairer->advices.items[i] = vec_last(&repairer->advices);
            repairer->advices.count--;
            free(advice->tried);
            free(advice);
        }
    }
    pthread_mutex_unlock(&repairer->lock);
}

repairer_t *repairer_new(terms_t *terms, const lemma_list_t *old, repair_t mode) {
    repairer_t *repairer = xcalloc(1, sizeof *repairer);
    *repairer = (repairer_t){{advise, retire, repairer}, terms, .mode = mode};
    pthread_mutex_init(&repairer->lock, NULL);
    for (size_t i = 0; mode != REPAIR_NONE && i < old->count; i++) {
        // A frame speaks of one step alone.
        if (old->items[i].term->has & TERM_HAS_MEMORY)
            continue;
        cube_t cube = {0};
        split(terms, term_not(terms, old->items[i].term), &cube);
        vec_push(&repairer->cubes, cube);
        for (size_t j = 0; j < cube.count && repairer->vocabulary.count < MOST_VOCABULARY; j++)
            if (!term_list_has(&repairer->vocabulary, cube.items[j]))
                vec_push(&repairer->vocabulary, cube.items[j]);
    }
    return repairer;
}

void repairer_free(repairer_t *repairer) {
    if (!repairer)
        return;
    for (size_t i = 0; i < repairer->cubes.count; i++)
        vec_free(&repairer->cubes.items[i]);
    vec_free(&repairer->cubes);
    vec_free(&repairer->vocabulary);
    vec_free(&repairer->advices);
    vec_free(&repairer->kept);
    map_free(&repairer->helped);
    pthread_mutex_destroy(&repairer->lock);
    free(repairer);
}

const advisor_t *repairer_advisor(repairer_t *repairer) {
    return repairer->mode == REPAIR_NONE ? NULL : &repairer->advisor;
}

bool repairer_helped(const repairer_t *repairer, term_t goal) {
    return map_get(&repairer->helped, goal->id);
}

static int highest_first(const void *first, const void *second) {
    const kept_t *a = first, *b = second;
    if (a->level != b->level)
        return a->level > b->level ? -1 : 1;
    return (a->clause->id < b->clause->id) - (a->clause->id > b->clause->id);
}

void repairer_frames(repairer_t *repairer, map_t *seen, lemma_list_t *lemmas) {
    if (repairer->kept.count)
        qsort(repairer->kept.items, repairer->kept.count, sizeof(kept_t), highest_first);
    for (size_t i = 0; i < repairer->kept.count && i < MOST_FRAMES_KEPT; i++)
        lemmas_add_unseen(lemmas, seen, (lemma_t){repairer->kept.items[i].clause, "pdr"});
}
