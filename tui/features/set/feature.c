// Model sets: the subcommands, the options and the commands of the matrix.
#include <string.h>
#include <sys/stat.h>

#include "core/prove/store_text.h"
#include "tui/features/diff/comparison.h"
#include "tui/features/set/batch.h"
#include "tui/features/set/matrix.h"
#include "tui/features/set/summary.h"

// Seconds that a member gets before the others have had their turn.
static const double PATIENCE = 2;

static matrix_t *matrix_of(session_t *session) {
    return session_state(session, &set_feature);
}

static void on_news(void *session, member_t *member, json_t *report) {
    (void)member;
    (void)report;
    matrix_of(session)->news++;
    session_refresh(session);
}

static void check_all(session_t *session, bool cores) {
    matrix_t *matrix = matrix_of(session);
    double seconds = option_number(session->options, "timeout", 0);
    matrix->news++;
    runner_free(&matrix->runner);
    matrix->runner = (runner_t){&matrix->set,
                                {session->options, .cores = cores, .stores = true},
                                PATIENCE,
                                on_news,
                                .context = session};
    runner_start(&matrix->runner, seconds > 0 ? clock_seconds() + seconds : 0);
}

static bool is_report(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && (strcasecmp(dot, ".jsonl") == 0 || strcasecmp(dot, ".json") == 0);
}

static bool names_a_set(const options_t *options) {
    if (options->files.count != 1)
        return options->files.count > 1;
    for (const option_t *option = set_feature.options; option->name; option++)
        if (option_given(options, option->name))
            return true;
    struct stat status;
    const char *path = options->files.items[0];
    return is_report(path) || (stat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

static bool start(session_t *session) {
    const options_t *options = session->options;
    if (!names_a_set(options))
        return false;
    set_t *set = &matrix_of(session)->set;
    bool saved = is_report(options->files.items[0]);
    if (!(saved ? set_from_reports(set, options, false) : set_from_options(set, options))) {
        session_close(session);
        return true;
    }
    session->title =
        xformat("%s%s", options->files.items[0], options->files.count > 1 ? " ..." : "");
    view_focus(session, &set_matrix_view);
    if (!saved)
        check_all(session, option_given(options, "cores"));
    return true;
}

static void close_set(session_t *session) {
    runner_free(&matrix_of(session)->runner);
    set_free(&matrix_of(session)->set);
}

static void prepare(worker_t *worker) {
    if (!matrix_seed())
        return;
    char *text = xstrdup(matrix_seed());
    FILE *in = fmemopen(text, strlen(text), "r");
    if (in) {
        store_load(in, worker->prover.store, worker->prover.system);
        fclose(in);
    }
    free(text);
}

// ---- Commands

// Null, with a message, where the session shows no set.
static view_t *need_matrix(session_t *session) {
    if (matrix_of(session)->set.members.count)
        return view_focus(session, &set_matrix_view);
    session_fail(session, "this is no set: start gloss on several files, a folder or --vary");
    return NULL;
}

// The member that is named, or for "" the one under the cursor. Null, with a message, if none is.
static const member_t *member_named(session_t *session, const char *name) {
    const view_t *view = need_matrix(session);
    const set_t *set = &matrix_of(session)->set;
    if (!view || !*name)
        return view ? &set->members.items[view->cursor] : NULL;
    for (size_t i = 0; i < set->members.count; i++) {
        const member_t *member = &set->members.items[i];
        const char *slash = strrchr(member->label, '/');
        if (strcmp(member->label, name) == 0 || strcmp(member_name(set, member), name) == 0 ||
            (slash && strcmp(slash + 1, name) == 0))
            return member;
    }
    session_fail(session, "the set has no model '%s'", name);
    return NULL;
}

static bool run_variant(session_t *session, const char *argument) {
    const member_t *member = member_named(session, argument);
    if (!member)
        return false;
    view_t *view = view_find(session, &set_matrix_view);
    view_update(view);
    view_select(view, (size_t)(member - matrix_of(session)->set.members.items));
    return true;
}

static bool run_mark(session_t *session, const char *argument) {
    const member_t *member = member_named(session, argument);
    matrix_t *matrix = matrix_of(session);
    if (member)
        matrix->marked = matrix->marked == member ? NULL : member;
    return member != NULL;
}

static side_t side_of(session_t *session, const member_t *member) {
    return (side_t){member->path, member_name(&matrix_of(session)->set, member),
                    member_loading(member, session->options)};
}

static bool run_compare(session_t *session, const char *argument) {
    const member_t *member = member_named(session, argument);
    if (!member)
        return false;
    const matrix_t *matrix = matrix_of(session);
    const member_t *other = matrix->marked;
    if (!other && member > matrix->set.members.items)
        other = member - 1;
    if (!other || other == member)
        return session_fail(session, "mark another model first, to compare this one with");
    const set_t *set = &matrix->set;
    return comparison_open(session, side_of(session, other), side_of(session, member),
                           set->columns.count ? set->columns.items[matrix->column].goal.name
                                              : NULL);
}

static bool has_cores(const set_t *set) {
    for (size_t i = 0; i < set->columns.count; i++)
        if (set->columns.items[i].elements.count)
            return true;
    return false;
}

static bool show_cores(session_t *session) {
    if (!need_matrix(session))
        return false;
    const matrix_t *matrix = matrix_of(session);
    if (!matrix->runner.examiner.cores && !has_cores(&matrix->set))
        check_all(session, true);
    view_focus(session, &set_cores_view);
    return true;
}

static bool check_again(session_t *session) {
    if (!need_matrix(session))
        return false;
    check_all(session, has_cores(&matrix_of(session)->set));
    return true;
}

SIMPLE_COMMAND(run_matrix, need_matrix(session) != NULL)
SIMPLE_COMMAND(run_cores, show_cores(session))
SIMPLE_COMMAND(run_again, check_again(session))

static const command_t commands[] = {
    {"variants", NULL, NULL, "Show the set's models against their properties", run_matrix,
     .modelless = true},
    {"variant", "NAME", NULL, "Move to a model of the set", run_variant, .modelless = true},
    {"mark-variant", "[NAME]", "m Space", "Mark a model to compare others with", run_mark,
     "variants", .hint = "mark", .modelless = true},
    {"compare-variants", "[NAME]", "d", "Show a model beside the marked one, or the one above",
     run_compare, "variants", .hint = "compare", .modelless = true},
    {"set-cores", NULL, "c", "Show which classes change across the set", run_cores, "variants",
     .hint = "cores", .modelless = true},
    {"check-set", NULL, "R", "Check the set again", run_again, "variants set-cores",
     .modelless = true},
    {0},
};

static const subcommand_t subcommands[] = {
    {"set", "FILE...", "Check related models together, reusing each proof for the next",
     .run = batch_check},
    {"merge", "REPORT...", "Join the JSON lines of a set's shards into one report", batch_merge,
     .ignores = MODEL_OPTIONS},
    {0},
};

static const option_t options[] = {
    {"vary", "NAME=VALUES", "set screen",
     "Check each value of a constant, as in N=1..8 or ON=true,false; may be repeated"},
    {"cores", NULL, "set screen", "Also find which classes change across the set"},
    {"cache", "DIR", "set screen", "Keep results there, and resume from them"},
    {"shard", "I/N", "set screen", "Check only part I of N, of similar models"},
    {"no-reuse", NULL, "set screen", "Check each model alone"},
    {"order", "similar|given", "set screen", "Choose the order in which models are checked"},
    {"repair", "none|lazy|eager", "set screen", "Choose whether and when PDR repairs old lemmas"},
    {0},
};

static const view_class_t *const views[] = {&set_matrix_view, &set_cores_view, NULL};

const feature_t set_feature = {
    "Model sets",   subcommands,        options,           commands, views, sizeof(matrix_t),
    .start = start, .close = close_set, .prepare = prepare};
