#include "tui/features/set/set.h"

#include <string.h>

static void drop_cells(member_t *member) {
    for (size_t i = 0; i < member->cells.count; i++)
        vec_free(&member->cells.items[i].classes);
    vec_free(&member->cells);
}

void set_free(set_t *set) {
    for (size_t i = 0; i < set->members.count; i++) {
        drop_cells(&set->members.items[i]);
        json_decref(set->members.items[i].report);
        free(set->members.items[i].store);
    }
    for (size_t i = 0; i < set->columns.count; i++) {
        vec_free(&set->columns.items[i].elements);
        name_map_free(&set->columns.items[i].element_names);
    }
    vec_free(&set->members);
    vec_free(&set->order);
    vec_free(&set->columns);
    vec_free(&set->texts);
    name_map_free(&set->column_names);
    name_map_free(&set->text_names);
    arena_free(&set->arena);
}

const char *set_text(set_t *set, const char *text) {
    if (!text)
        return NULL;
    size_t length = strlen(text);
    uint32_t index = name_map_get(&set->text_names, text, length);
    if (index != NONE)
        return set->texts.items[index];
    const char *copy = arena_text(&set->arena, text, length);
    name_map_put(&set->text_names, copy, length, (uint32_t)set->texts.count);
    vec_push(&set->texts, copy);
    return copy;
}

member_t *set_add_member(set_t *set, const char *path, const override_t *overrides, size_t count,
                         size_t place) {
    override_t *copies = arena_alloc(&set->arena, (count + 1) * sizeof *copies);
    char *label = xstrdup(path);
    for (size_t i = 0; i < count; i++) {
        copies[i] =
            (override_t){set_text(set, overrides[i].name), set_text(set, overrides[i].text)};
        char *longer = xformat("%s %s=%s", label, copies[i].name, copies[i].text);
        free(label);
        label = longer;
    }
    member_t member = {set_text(set, path), set_text(set, label), copies, count, .place = place};
    vec_push(&set->members, member);
    free(label);
    return &vec_last(&set->members);
}

load_options_t member_loading(const member_t *member, const options_t *options) {
    load_options_t loading = options_for_loading(options);
    loading.overrides = member->overrides;
    loading.override_count = member->override_count;
    return loading;
}

void member_sign(const set_t *set, const member_t *member, json_t *report) {
    json_t *variant = json_object();
    for (size_t i = 0; i < member->override_count; i++)
        json_object_set_new(variant, member->overrides[i].name,
                            json_of_text(member->overrides[i].text));
    json_object_set_new(report, "variant", variant);
    json_object_set_new(report, "member", json_integer((json_int_t)member->place + 1));
    json_object_set_new(report, "members", json_integer((json_int_t)set->whole));
}

// ---- Reading reports, which may hold anything

static const char *optional_field(set_t *set, const json_t *object, const char *key) {
    return set_text(set, json_string_value(json_object_get(object, key)));
}

static uint32_t column_for(set_t *set, const json_t *property, bool several_nodes) {
    const char *name = json_text_of(property, "name"), *node = json_text_of(property, "node");
    bool witness = json_is_true(json_object_get(property, "witness"));
    char *text = xformat("%d%s %s", witness, several_nodes ? node : "", name);
    const char *key = set_text(set, text);
    free(text);
    uint32_t index = name_map_get(&set->column_names, key, strlen(key));
    if (index != NONE)
        return index;
    column_t column = {set_text(set, node), .goal = {set_text(set, name), .witness = witness}};
    name_map_put(&set->column_names, key, strlen(key), (uint32_t)set->columns.count);
    vec_push(&set->columns, column);
    return (uint32_t)set->columns.count - 1;
}

static void classify(set_t *set, cell_t *cell, const char *name, element_class_t element_class) {
    column_t *column = &set->columns.items[cell->column];
    uint32_t element = name_map_get(&column->element_names, name, strlen(name));
    if (element == NONE) {
        element = (uint32_t)column->elements.count;
        name = set_text(set, name);
        name_map_put(&column->element_names, name, strlen(name), element);
        vec_push(&column->elements, name);
    }
    while (cell->classes.count <= element)
        vec_push(&cell->classes, CLASS_ABSENT);
    cell->classes.items[element] = (uint8_t)element_class;
}

static void take_explanation(set_t *set, cell_t *cell, const json_t *explanation) {
    static const char *const keys[] = {"undecided", "must", "may", "irrelevant"};
    cell->explained = true;
    cell->incomplete = !json_is_true(json_object_get(explanation, "finished"));
    for (size_t i = 0; i < COUNT(keys); i++) {
        size_t index;
        const json_t *name;
        json_array_foreach (json_object_get(explanation, keys[i]), index, name)
            if (json_is_string(name))
                classify(set, cell, json_string_value(name), (element_class_t)i);
    }
}

static verdict_t verdict_of(const json_t *property) {
    const char *word = json_text_of(property, "verdict");
    return strcmp(word, verdict_name(VERDICT_VALID)) == 0       ? VERDICT_VALID
           : strcmp(word, verdict_name(VERDICT_FALSIFIED)) == 0 ? VERDICT_FALSIFIED
                                                                : VERDICT_UNKNOWN;
}

static cell_t cell_of(set_t *set, const json_t *property, bool several_nodes) {
    cell_t cell = {column_for(set, property, several_nodes),
                   .engine = optional_field(set, property, "engine"),
                   .from = optional_field(set, property, "from")};
    cell.verdict = verdict_asked(&set->columns.items[cell.column].goal, verdict_of(property));
    for (reuse_t reuse = 0; reuse < REUSE_COUNT; reuse++)
        if (strcmp(json_text_of(property, "reuse"), reuse_name(reuse)) == 0)
            cell.reuse = reuse;
    const json_t *trace = json_object_get(property, "trace");
    cell.steps = (unsigned)json_integer_value(trace ? json_object_get(trace, "length")
                                                    : json_object_get(property, "cleared"));
    const json_t *explanation = json_object_get(property, "explanation");
    if (explanation)
        take_explanation(set, &cell, explanation);
    return cell;
}

void member_take_report(set_t *set, member_t *member, const json_t *report) {
    const json_t *properties = json_object_get(report, "properties"), *property;
    const json_t *error = json_array_get(json_object_get(report, "errors"), 0);
    bool several_nodes = false;
    size_t index;
    json_array_foreach (properties, index, property)
        several_nodes |= strcmp(json_text_of(property, "node"),
                                json_text_of(json_array_get(properties, 0), "node")) != 0;
    set->several_nodes |= several_nodes;
    drop_cells(member);
    member->cells.items = xcalloc(json_array_size(properties), sizeof(cell_t));
    member->cells.count = member->cells.capacity = json_array_size(properties);
    json_array_foreach (properties, index, property)
        member->cells.items[index] = cell_of(set, property, several_nodes);
    member->state = error ? MEMBER_BROKEN : MEMBER_DONE;
    member->trouble = error ? set_text(set, json_text_of(error, "message"))
                            : optional_field(set, report, "stopped");
    member->seconds = json_number_value(json_object_get(report, "seconds"));
}

// Grows with the depth cleared, then the verdict, then the classes that are known.
static double headway(const json_t *property) {
    const json_t *explanation = json_object_get(property, "explanation");
    if (verdict_of(property) == VERDICT_UNKNOWN)
        return -1 / (1 + json_number_value(json_object_get(property, "cleared")));
    if (!explanation)
        return 0;
    return 1 / (1 + (double)json_array_size(json_object_get(explanation, "undecided"))) +
           json_is_true(json_object_get(explanation, "finished"));
}

void report_keep_best(json_t *report, const json_t *earlier) {
    json_t *properties = json_object_get(report, "properties"), *old;
    bool empty = json_array_size(properties) == 0 && !json_object_get(report, "errors");
    size_t index;
    json_array_foreach (json_object_get(earlier, "properties"), index, old) {
        const json_t *new = json_array_get(properties, index);
        if (empty)
            json_array_append(properties, old);
        else if (strcmp(json_text_of(old, "name"), json_text_of(new, "name")) == 0 &&
                 headway(old) >= headway(new))
            json_array_set(properties, index, old);
    }
}

const cell_t *member_cell(const member_t *member, uint32_t column) {
    if (column < member->cells.count && member->cells.items[column].column == column)
        return &member->cells.items[column];
    for (size_t i = 0; i < member->cells.count; i++)
        if (member->cells.items[i].column == column)
            return &member->cells.items[i];
    return NULL;
}

unsigned cell_class(const cell_t *cell, uint32_t element) {
    return element < cell->classes.count ? cell->classes.items[element] : CLASS_ABSENT;
}

status_t member_status(const set_t *set, const member_t *member) {
    if (member->state == MEMBER_BROKEN)
        return STATUS_ERROR;
    status_t status = member->state != MEMBER_DONE || (member->trouble && !member->cells.count)
                          ? STATUS_UNKNOWN
                          : STATUS_OK;
    for (size_t i = 0; i < member->cells.count; i++) {
        const cell_t *cell = &member->cells.items[i];
        status = status_worst(status, cell->incomplete ? STATUS_UNKNOWN : STATUS_OK);
        status = status_worst(
            status, verdict_status(&set->columns.items[cell->column].goal, cell->verdict));
    }
    return status;
}
