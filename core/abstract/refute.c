// Works backwards from the failure (Das and Dill, FMCAD 2002). A cube of concrete states in one
// abstract state either has a preimage in the one before, or is blocked there, and then the
// literals that block it are the predicates that were missing.
#include "core/abstract/refute.h"

#include "core/prove/literals.h"
#include "core/smt/least.h"

// Past this many blocked cubes the next graph is built, though the path may be in it again.
enum { MAX_BLOCKED = 12 };

typedef struct {
    term_list_t cube;     // leads to the failure
    term_list_t excluded; // the negations of the cubes blocked here
} level_t;

typedef struct {
    explorer_t *explorer;
    const index_list_t *path;
    const stop_t *stop;
    level_t *levels; // by place in the path
    term_list_t *proposed;
} refuter_t;

static void propose(const refuter_t *refuter, term_t literal) {
    const explorer_setup_t *setup = &refuter->explorer->setup;
    term_t atom = literal->op == TERM_NOT ? literal->args[0] : literal;
    uint32_t index = predicates_find(setup->predicates, atom);
    bool exact = index != NONE && (!setup->monomials || setup->predicates->items[index].split);
    if (!exact && atom->op != TERM_CONST && !term_list_has(refuter->proposed, atom))
        vec_push(refuter->proposed, atom);
}

// Literals that are predicates already go first, as the later ones are the first to be dropped.
static term_list_t candidate_literals(const refuter_t *refuter, const term_list_t *cube, int step) {
    const explorer_t *explorer = refuter->explorer;
    term_list_t literals = {0};
    for (int known = 1; known >= 0; known--)
        for (size_t i = 0; i < cube->count; i++)
            if ((predicates_find(explorer->setup.predicates, cube->items[i]) != NONE) == known)
                vec_push(&literals, term_at(explorer->question.terms, cube->items[i], step));
    return literals;
}

static void block(const refuter_t *refuter, level_t *level, const term_list_t *needed, int step) {
    terms_t *terms = refuter->explorer->question.terms;
    size_t kept = 0;
    for (size_t i = 0; i < level->cube.count; i++) {
        term_t literal = level->cube.items[i];
        if (term_list_has(needed, term_at(terms, literal, step))) {
            level->cube.items[kept++] = literal;
            propose(refuter, literal);
        }
    }
    term_t clause = term_not(terms, term_all(terms, level->cube.items, kept));
    vec_push(&level->excluded, clause);
}

// Writes each literal that says the same as a predicate as that predicate.
static void use_predicates(const explorer_t *explorer, term_list_t *cube) {
    terms_t *terms = explorer->question.terms;
    for (size_t i = 0; i < explorer->setup.predicates->count; i++) {
        term_t predicate = explorer->setup.predicates->items[i].term;
        term_t same = literal_canonical(terms, predicate), opposite = term_not(terms, same);
        for (size_t j = 0; j < cube->count; j++)
            if (cube->items[j] == same || cube->items[j] == opposite)
                cube->items[j] = term_is(terms, predicate, cube->items[j] == same);
    }
}

// Blocks the cube at this place (ANSWER_UNSAT), or gives the place before it a cube (ANSWER_SAT).
static answer_t step_back(const refuter_t *refuter, size_t place) {
    explorer_t *explorer = refuter->explorer;
    question_t *question = &explorer->question;
    level_t *level = &refuter->levels[place], *before = level - 1;
    int step = explorer_leave(explorer, refuter->path->items[place - 1], refuter->stop);
    for (size_t i = 0; i < before->excluded.count; i++)
        vec_push(&question->given, before->excluded.items[i]);
    term_list_t literals = candidate_literals(refuter, &level->cube, step);
    answer_t answer = solver_least(question->solver, &question->given, &literals, refuter->stop);
    if (answer == ANSWER_UNSAT)
        block(refuter, level, &literals, step);
    vec_free(&literals);
    if (answer != ANSWER_SAT)
        return answer;
    const task_t *task = explorer->setup.task;
    term_t target = term_all(question->terms, level->cube.items, level->cube.count);
    if (place == 1 || !cube_before(question->solver, task, target, &before->cube))
        return ANSWER_UNKNOWN;
    use_predicates(explorer, &before->cube);
    return ANSWER_SAT;
}

// The goal's atoms say more than the goal, and usually decide it.
static void propose_goal(const refuter_t *refuter, term_t goal) {
    term_list_t atoms = goal_atoms(refuter->explorer->setup.task->system, &goal, 1);
    for (size_t i = 0; i < atoms.count; i++)
        propose(refuter, atoms.items[i]);
    vec_free(&atoms);
}

void refute_path(explorer_t *explorer, const index_list_t *path, term_t goal, const stop_t *stop,
                 term_list_t *proposed) {
    size_t last = path->count - 1, place = last, blocked = 0;
    term_list_t found = {0};
    refuter_t refuter = {explorer, path, stop, xcalloc(path->count, sizeof(level_t)), &found};
    vec_push(&refuter.levels[last].cube, term_not(explorer->question.terms, goal));

    answer_t answer = ANSWER_SAT;
    while (answer != ANSWER_UNKNOWN && place <= last && blocked < MAX_BLOCKED) {
        answer = step_back(&refuter, place);
        blocked += answer == ANSWER_UNSAT;
        place = answer == ANSWER_UNSAT ? place + 1 : place - 1;
    }

    refuter.proposed = proposed;
    for (size_t i = 0; i < found.count; i++) {
        if (found.items[i] == goal || found.items[i] == term_not(explorer->question.terms, goal))
            propose_goal(&refuter, goal);
        else
            propose(&refuter, found.items[i]);
    }
    for (size_t i = 0; i < path->count; i++) {
        vec_free(&refuter.levels[i].cube);
        vec_free(&refuter.levels[i].excluded);
    }
    free(refuter.levels);
    vec_free(&found);
}
