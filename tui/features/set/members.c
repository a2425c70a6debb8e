// From the command line to the members of a set, their order and their shards.
#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

#include "core/family/order.h"
#include "tui/features/set/vary.h"

enum { ORDER_SIMILAR, ORDER_GIVEN };

typedef VEC(const char *) path_list_t;

typedef struct {
    path_list_t paths;
    axis_list_t axes;
    size_t *sizes, *point; // by axis
    size_t variants;       // of each file
    size_t shard, shards;  // from 0, and how many
} plan_t;

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

// Hidden files and folders are passed over. What cannot be read becomes a member, to be reported.
static bool add_folder(set_t *set, path_list_t *paths, const char *folder) {
    size_t before = paths->count;
    char *root = xstrdup(folder);
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        const char *dot = strrchr(entry->fts_name, '.');
        bool is_folder = entry->fts_info == FTS_D || entry->fts_info == FTS_DP;
        if (entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR || (!is_folder && dot && strcasecmp(dot, ".lus") == 0))
            vec_push(paths, set_text(set, entry->fts_path));
    }
    if (walk)
        fts_close(walk);
    free(root);
    if (paths->count == before)
        shell_fail("%s holds no .lus file", folder);
    return paths->count > before;
}

static bool read_paths(set_t *set, plan_t *plan, const options_t *options) {
    for (size_t i = 0; i < options->files.count; i++) {
        const char *path = options->files.items[i];
        struct stat status;
        if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
            vec_push(&plan->paths, set_text(set, path));
        else if (!add_folder(set, &plan->paths, path))
            return false;
    }
    return true;
}

static bool read_shard(plan_t *plan, const char *text) {
    if (!text)
        return true;
    char *slash, *end;
    long shard = strtol(text, &slash, 10);
    long shards = *slash == '/' ? strtol(slash + 1, &end, 10) : 0;
    if (shard < 1 || shard > shards || shards > MOST_MEMBERS || *end) {
        shell_fail("--shard takes I/N with I from 1 to N, such as 2/8, not '%s'", text);
        return false;
    }
    plan->shard = (size_t)shard - 1;
    plan->shards = (size_t)shards;
    return true;
}

static bool measure(set_t *set, plan_t *plan) {
    plan->sizes = xcalloc(plan->axes.count, sizeof *plan->sizes);
    plan->point = xcalloc(plan->axes.count, sizeof *plan->point);
    for (size_t i = 0; i < plan->axes.count && plan->variants <= MOST_MEMBERS; i++)
        plan->variants *= plan->sizes[i] = plan->axes.items[i].values.count;
    set->whole = plan->paths.count * plan->variants;
    if (set->whole > MOST_MEMBERS)
        shell_fail("a set may have at most %d models", MOST_MEMBERS);
    return set->whole <= MOST_MEMBERS;
}

static profile_t profile_of_file(const char *path) {
    struct stat status;
    size_t length = 0;
    // A pipe can be read only once.
    char *text =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? file_read(path, &length) : NULL;
    profile_t profile = profile_of(text, text ? length : 0);
    free(text);
    return profile;
}

static int by_path(const void *a, const void *b) {
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static index_list_t order_files(plan_t *plan, const options_t *options) {
    size_t count = plan->paths.count;
    bool similar = count > 2 && option_choice(options, "order", ORDER_SIMILAR) == ORDER_SIMILAR &&
                   (!option_given(options, "no-reuse") || option_given(options, "shard"));
    // Hosts must agree on the shards, however their shells sort file names.
    if (option_given(options, "shard") && count)
        qsort(plan->paths.items, count, sizeof *plan->paths.items, by_path);
    profile_t *profiles = xcalloc(count, sizeof *profiles);
    for (size_t i = 0; similar && i < count; i++)
        profiles[i] = profile_of_file(plan->paths.items[i]);
    index_list_t order = order_by_similarity(profiles, count);
    free(profiles);
    return order;
}

// The places of this shard's members, in the order for checking: a stretch of the whole path.
static index_list_t walk_shard(const set_t *set, plan_t *plan, const options_t *options) {
    index_list_t files = order_files(plan, options), places = {0};
    bool snake = option_choice(options, "order", ORDER_SIMILAR) == ORDER_SIMILAR;
    size_t end = (plan->shard + 1) * set->whole / plan->shards;
    for (size_t step = plan->shard * set->whole / plan->shards; step < end; step++) {
        size_t file = files.items[step / plan->variants], variant = step % plan->variants;
        order_snake(plan->sizes, plan->axes.count, variant, plan->point);
        for (size_t i = 0; snake && i < plan->axes.count; i++)
            variant = (i ? variant * plan->sizes[i] : 0) + plan->point[i];
        vec_push(&places, (uint32_t)(file * plan->variants + variant));
    }
    vec_free(&files);
    return places;
}

static void add_member(set_t *set, const plan_t *plan, size_t place) {
    override_t *overrides = xcalloc(plan->axes.count, sizeof *overrides);
    size_t rest = place;
    for (size_t i = plan->axes.count; i-- > 0; rest /= plan->sizes[i]) {
        const axis_t *axis = &plan->axes.items[i];
        overrides[i] = (override_t){axis->name, axis->values.items[rest % plan->sizes[i]]};
    }
    set_add_member(set, plan->paths.items[rest], overrides, plan->axes.count, place);
    free(overrides);
}

static void add_members(set_t *set, plan_t *plan, const options_t *options) {
    set->order = walk_shard(set, plan, options);
    size_t *turns = xcalloc(set->whole, sizeof *turns);
    for (size_t i = 0; i < set->order.count; i++)
        turns[set->order.items[i]] = i + 1;
    for (size_t place = 0; place < set->whole && set->members.count < set->order.count; place++) {
        if (!turns[place])
            continue;
        set->order.items[turns[place] - 1] = (uint32_t)set->members.count;
        add_member(set, plan, place);
    }
    free(turns);
}

static bool open_cache(const char *folder) {
    if (!folder || folder_make(folder))
        return true;
    shell_fail("cannot make the cache folder %s: %s", folder, strerror(errno));
    return false;
}

bool set_from_options(set_t *set, const options_t *options) {
    if (option_given(options, "no-reuse") && option_given(options, "cache")) {
        shell_fail("--no-reuse and --cache exclude each other");
        return false;
    }
    plan_t plan = {.variants = 1, .shards = 1};
    bool read = read_shard(&plan, option_text(options, "shard")) &&
                axes_read(&plan.axes, set, options) && read_paths(set, &plan, options) &&
                measure(set, &plan) && open_cache(option_text(options, "cache"));
    if (read)
        add_members(set, &plan, options);
    vec_free(&plan.paths);
    axes_free(&plan.axes);
    free(plan.sizes);
    free(plan.point);
    return read;
}
