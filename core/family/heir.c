#include "core/family/heir.h"

const goal_t *heir_goal(const heir_t *heir, size_t goal) {
    return &heir->system->goals.items[heir->assignment->goals->items[goal]];
}

const ruling_t *heir_ruling(const heir_t *heir, size_t goal) {
    const ruling_t *ruling =
        heir->own ? dossier_ruling(heir->own, heir_goal(heir, goal)->name) : NULL;
    return ruling && digest_equal(&ruling->slice, &heir->slices[goal]) ? ruling : NULL;
}

bool heir_is_unchanged(const heir_t *heir) {
    size_t standing = 0;
    for (size_t goal = 0; goal < heir->task->count; goal++)
        standing += heir_ruling(heir, goal) != NULL;
    return heir->own && standing == heir->own->rulings.count;
}

void heir_hopeful_goals(const heir_t *heir, index_list_t *goals) {
    task_open_goals(heir->task, goals);
    size_t kept = 0;
    for (size_t i = 0; i < goals->count; i++)
        if (!bitset_has(heir->vouched, goals->items[i]) &&
            !bitset_has(heir->doomed, goals->items[i]))
            goals->items[kept++] = goals->items[i];
    goals->count = kept;
}

static void add_source(dossier_list_t *list, const dossier_t *dossier, part_t part) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == dossier)
            return;
    if (dossier && dossier->parts[part])
        vec_push(list, dossier);
}

dossier_list_t heir_sources(const heir_t *heir, part_t part, size_t most) {
    dossier_list_t list = {0};
    add_source(&list, heir->own, part);
    for (size_t goal = 0; goal < heir->task->count && list.count < most; goal++)
        if (!bitset_has(heir->vouched, goal) && task_is_open(heir->task, goal))
            add_source(&list, heir->twins[goal], part);
    archive_latest(heir->archive, heir->system->name, part, most, &list);
    return list;
}
