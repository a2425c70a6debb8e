// The flattener's bookkeeping: errors, limits, sites and guards.
#include "lustre/flatten.h"

void flattener_start(flattener_t *f, const program_t *program, system_t *system,
                     purpose_t purpose) {
    *f = (flattener_t){.program = program,
                       .purpose = purpose,
                       .system = system,
                       .terms = system->terms,
                       .open_site = NONE,
                       .last_site = NONE};
    f->shapes = &f->scratch;
    f->globals = *scope_new(f, &program->constants, "", NULL);
    f->base =
        (timing_t){term_bool(f->terms, true), term_bool(f->terms, false), term_init(f->terms)};
    f->place = (place_t){.scope = &f->globals, .timing = &f->base, .quiet = true};
    guard_barrier(f);
}

void flattener_finish(flattener_t *f) {
    map_t *maps[] = {&f->types_begun,   &f->call_counts,    &f->shared_calls,  &f->functions,
                     &f->held_terms,    &f->held_variables, &f->goal_terms,    &f->goal_places,
                     &f->name_clashes,  &f->firsts,         &f->step_counters, &f->refusals,
                     &f->restart_values};
    for (size_t i = 0; i < COUNT(maps); i++)
        map_free(maps[i]);
    name_map_free(&f->goal_names);
    vec_free(&f->instances);
    vec_free(&f->guards);
    vec_free(&f->name);
    vec_free(&f->equations);
    vec_free(&f->open_sizes);
    vec_free(&f->bare_pres);
    arena_free(&f->scratch);
}

stream_t fail(flattener_t *f, span_t span, const char *format, ...) {
    va_list values;
    va_start(values, format);
    report_add(f->report, SEVERITY_ERROR, span, format, values);
    va_end(values);
    return NO_STREAM;
}

stream_t unsupported(flattener_t *f, span_t span, const char *feature) {
    // The first place says it all, and the others tend to follow from it.
    uint64_t key = hash_bytes(feature, strlen(feature)) >> 1;
    if (f->purpose != PURPOSE_CHECK && !map_get(&f->refusals, key))
        fail(f, span, "unsupported feature: %s", feature);
    map_put(&f->refusals, key, 1);
    if (f->place.instance)
        f->place.instance->node->needs_caller = true;
    return NO_STREAM;
}

bool spend(flattener_t *f, uint64_t amount, span_t span) {
    if (f->growth > LIMIT_GROWTH)
        return false;
    f->growth += amount;
    if (f->growth <= LIMIT_GROWTH)
        return true;
    fail(f, span, "the model grows past the limit of %d expressions after inlining", LIMIT_GROWTH);
    return false;
}

bool enter(flattener_t *f, span_t span) {
    uint32_t deepest = f->purpose == PURPOSE_PROMPT ? LIMIT_TYPED_NESTING : LIMIT_NESTING;
    if (f->depth < deepest) {
        f->depth++;
        return true;
    }
    if (f->growth <= LIMIT_GROWTH)
        fail(f, span, "nesting is past the limit of %u levels", deepest);
    f->growth = LIMIT_GROWTH + 1; // nothing more is worth doing
    return false;
}

const shape_t *within_limits(flattener_t *f, const shape_t *shape, span_t span) {
    if (shape->width > LIMIT_SCALARS)
        fail(f, span, "this is past the limit of %d scalars in one value", LIMIT_SCALARS);
    else if (shape->depth > LIMIT_TYPE_DEPTH)
        fail(f, span, "this type is nested past the limit of %d levels", LIMIT_TYPE_DEPTH);
    else
        return shape;
    return NULL;
}

uint32_t site_open(flattener_t *f, site_kind_t kind, span_t span) {
    if (f->place.quiet)
        return NONE;
    uint32_t site = (uint32_t)f->system->sites.count, parent = f->open_site;
    vec_push(&f->system->sites,
             (site_t){kind, NULL, parent, NONE, NONE, f->place.instance->call, span, NULL});
    site_t *sites = f->system->sites.items;
    if (parent != NONE)
        *(f->last_site == NONE ? &sites[parent].first_child : &sites[f->last_site].next_sibling) =
            site;
    f->last_site = NONE;
    return f->open_site = site;
}

static void keep_parts(system_t *system, site_t *site, stream_t value) {
    // Reading one member of a large variable must not cost a copy of all.
    bool named = site->first_child == NONE;
    if (named && site->parent != NONE && system->sites.items[site->parent].kind == SITE_OTHER)
        return;
    term_t *parts = arena_alloc(&system->arena, (value.shape->width + 1) * sizeof *parts);
    memcpy(parts, value.terms, value.shape->width * sizeof *parts);
    parts[value.shape->width] = NULL;
    site->parts = parts;
}

void site_close(flattener_t *f, uint32_t site, stream_t value) {
    if (site == NONE)
        return;
    if (value.shape && shape_is_scalar(value.shape))
        f->system->sites.items[site].term = value.terms[0];
    else if (value.shape && value.shape->width)
        keep_parts(f->system, &f->system->sites.items[site], value);
    f->open_site = f->system->sites.items[site].parent;
    f->last_site = site;
}

void guard_push(flattener_t *f, term_t term, bool holds) {
    bool dead = guard_is_dead(f) || (holds ? term_is_false(term) : term_is_true(term));
    vec_push(&f->guards, (guard_t){term, holds, dead, NULL});
}

void guard_barrier(flattener_t *f) {
    bool dead = guard_is_dead(f);
    vec_push(&f->guards, (guard_t){.dead = dead, .all = term_bool(f->terms, !dead)});
}

void guard_restart(flattener_t *f) {
    vec_push(&f->guards, (guard_t){.all = term_bool(f->terms, true)});
}

term_t guard_term(flattener_t *f) {
    guard_t *last = &vec_last(&f->guards), *known = last;
    while (!known->all)
        known--;
    for (guard_t *guard = known + 1; guard <= last; guard++)
        guard->all =
            term_and(f->terms, guard[-1].all, term_is(f->terms, guard->term, guard->holds));
    return last->all;
}

bool guard_is_dead(const flattener_t *f) {
    return f->guards.count && vec_last(&f->guards).dead;
}
