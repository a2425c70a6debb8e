// Writes trace files. CSV and JSON hold the same columns, but for the outputs.
#include <csv.h>
#include <errno.h>
#include <jansson.h>
#include <string.h>

#include "core/simulate/tidy.h"
#include "tui/features/trace/trace_file.h"
#include "tui/features/trace/vcd.h"
#include "tui/text/destination.h"
#include "tui/text/file.h"
#include "tui/text/number.h"

// A variable; or with NONE, a value for the whole run, which goes at the first step.
typedef struct {
    char *name;
    uint32_t variable;
    type_t type;
    value_t value;
} field_t;

typedef VEC(field_t) field_list_t;

static bool stays_default(const run_t *run, size_t index, const type_t *type) {
    for (size_t step = 0; step < run_length(run); step++)
        if (run_given_at(run, step)[index] != type_default(type))
            return false;
    return true;
}

static void add_given(field_list_t *fields, const run_t *run) {
    const index_list_t *given = run_given(run);
    for (size_t i = 0; i < given->count; i++) {
        const variable_t *variable = &run_system(run)->variables.items[given->items[i]];
        if (variable->role != ROLE_INTERNAL || variable->definition ||
            !stays_default(run, i, &variable->type))
            vec_push(fields,
                     (field_t){xstrdup(variable->name), given->items[i], variable->type, 0});
    }
}

static void add_computed(field_list_t *fields, const run_t *run, trace_style_t style) {
    for (uint32_t i = 0; i < run_start(run)->width; i++) {
        const variable_t *variable = &run_system(run)->variables.items[i];
        bool wanted =
            variable->role == ROLE_OUTPUT || (style.locals && variable->role == ROLE_LOCAL);
        if (wanted && variable->call == 0 && run_given_index(run, i) == NONE)
            vec_push(fields, (field_t){xformat("%s%s", style.expect ? "" : "# ", variable->name), i,
                                       variable->type, 0});
    }
}

static char *point_name(const system_t *system, const trace_t *start, const point_t *point) {
    const function_t *function = &system->functions.items[point->function];
    char *name = xformat("%s(%s", function->name, point->arity ? "" : ")");
    for (size_t i = 0; i < point->arity; i++) {
        char *argument = number_exact(&(type_t){.sort = function->parameters[i]},
                                      start->arguments.items[point->first_argument + i]);
        char *longer = xformat("%s%s%c", name, argument, i + 1 < point->arity ? ' ' : ')');
        free(argument);
        free(name);
        name = longer;
    }
    return name;
}

static void add_start(field_list_t *fields, run_t *run, trace_style_t style) {
    const system_t *system = run_system(run);
    const type_t boolean = {.sort = SORT_BOOL};
    // A test may cover a condition through a value that reaches no variable.
    trace_t *start = style.expect && !style.brief ? trace_clone(run_start(run))
                                                  : run_tidy_start(run, TIDY_INEFFECTIVE);
    for (size_t i = 0; i < start->width; i++) {
        const variable_t *variable = &system->variables.items[i];
        value_t value = trace_row(start, -1)[i];
        if (value != type_default(&variable->type))
            vec_push(fields,
                     (field_t){xformat("pre %s", variable->name), NONE, variable->type, value});
    }
    for (size_t i = 0; i < start->points.count; i++) {
        const point_t *point = &start->points.items[i];
        type_t type = {.sort = system->functions.items[point->function].result};
        vec_push(fields, (field_t){point_name(system, start, point), NONE, type, point->result});
    }
    for (size_t i = 0; start->cut && i < system->elements.count; i++)
        if (bitset_has(start->cut, i))
            vec_push(fields, (field_t){xformat("cut %s", system->elements.items[i].name), NONE,
                                       boolean, true});
    if (style.name_node)
        vec_push(fields, (field_t){xformat("node %s", system->name), NONE, boolean, true});
    trace_free(start);
}

// ---- CSV

static void put_value(FILE *stream, const type_t *type, value_t value) {
    if (type->sort == SORT_BOOL) {
        fputs(value ? "true" : "false", stream);
        return;
    }
    if (type->sort == SORT_INT && !type->enumeration && value_is_small(value)) {
        fprintf(stream, "%lld", (long long)value);
        return;
    }
    char *text = number_exact(type, value);
    fputs(text, stream);
    free(text);
}

static void write_csv(FILE *stream, run_t *run, const field_list_t *fields, bool numbered) {
    fputs(numbered ? "step" : "", stream);
    for (size_t i = 0; i < fields->count; i++) {
        const char *name = fields->items[i].name;
        fputs(i || numbered ? "," : "", stream);
        if (strpbrk(name, ",;\"\t\r\n"))
            csv_fwrite(stream, name, strlen(name));
        else
            fputs(name, stream);
    }
    for (size_t step = 0; step < run_length(run) && !ferror(stream); step++) {
        const value_t *row = run_row(run, (long)step);
        fputc('\n', stream);
        if (numbered)
            fprintf(stream, "%zu", step);
        for (const field_t *field = fields->items; field < fields->items + fields->count; field++) {
            if (field > fields->items || numbered)
                fputc(',', stream);
            if (field->variable != NONE || step == 0)
                put_value(stream, &field->type,
                          field->variable == NONE ? field->value : row[field->variable]);
        }
    }
    fputc('\n', stream);
}

// ---- JSON

// The member of `parent` that one part of a name stands for, which is set to `fresh` if missing.
// Null if the part does not fit the parent.
static json_t *member(json_t *parent, const char *part, size_t length, json_t *fresh) {
    json_t *found = NULL;
    if (*part == '[') {
        size_t index = strtoul(part + 1, NULL, 10);
        if (index == json_array_size(parent))
            json_array_append(parent, fresh);
        found = json_array_get(parent, index);
    } else {
        if (!json_object_getn(parent, part, length))
            json_object_setn(parent, part, length, fresh);
        found = json_object_getn(parent, part, length);
    }
    json_decref(fresh);
    return found;
}

// Records become objects and arrays arrays, as Kind 2 reads them.
static void put_nested(json_t *step, const char *name, json_t *value) {
    json_t *at = step;
    for (const char *part = name; at && *part;) {
        size_t length = 1 + strcspn(part + 1, ".[");
        char next = part[length];
        at = member(at, part, length,
                    next == '.'   ? json_object()
                    : next == '[' ? json_array()
                                  : json_incref(value));
        part += length + (next == '.');
    }
    if (at != value)
        json_object_set(step, name, value);
    json_decref(value);
}

static json_t *json_of_value(const type_t *type, value_t value) {
    if (type->sort == SORT_BOOL)
        return json_boolean(value);
    char *text = number_exact(type, value);
    json_t *json = json_string(text);
    free(text);
    return json;
}

static void write_json(FILE *stream, run_t *run, const field_list_t *fields) {
    fputc('[', stream);
    for (size_t step = 0; step < run_length(run) && !ferror(stream); step++) {
        json_t *json = json_object();
        for (const field_t *field = fields->items; field < fields->items + fields->count; field++) {
            if (field->variable == NONE) {
                if (step == 0)
                    json_object_set_new(json, field->name,
                                        json_of_value(&field->type, field->value));
                continue;
            }
            const variable_t *variable = &run_system(run)->variables.items[field->variable];
            json_t *value = json_of_value(&field->type, run_row(run, (long)step)[field->variable]);
            if (variable->role == ROLE_INPUT && variable->call == 0)
                put_nested(json, field->name, value);
            else
                json_object_set_new(json, field->name, value);
        }
        fputs(step ? ",\n  " : "\n  ", stream);
        json_dumpf(json, stream, 0);
        json_decref(json);
    }
    fputs("\n]\n", stream);
}

// ---- Files

static void write_fields(FILE *stream, run_t *run, trace_style_t style, bool as_json) {
    field_list_t fields = {0};
    vec_reserve(&fields, 1);
    add_given(&fields, run);
    bool numbered = !fields.count && system_find_variable(run_system(run), "step") == NONE;
    if (!as_json)
        add_computed(&fields, run, style);
    add_start(&fields, run, style);
    if (as_json)
        write_json(stream, run, &fields);
    else
        write_csv(stream, run, &fields, numbered);
    for (size_t i = 0; i < fields.count; i++)
        free(fields.items[i].name);
    vec_free(&fields);
}

char *trace_file_write(const char *path, run_t *run, trace_style_t style) {
    const char *extension = strrchr(path, '.');
    output_t output;
    if (output_open(&output, path)) {
        if (extension && strcasecmp(extension, ".vcd") == 0)
            vcd_write(output.stream, run);
        else
            write_fields(output.stream, run, style, extension && !strcasecmp(extension, ".json"));
        if (output_commit(&output))
            return NULL;
    }
    return xformat("cannot write %s: %s", path, strerror(errno));
}

char *trace_file_save(const model_t *model, const char *path, run_t *run, trace_style_t style) {
    const char *refusal = destination_refusal(model, path, 0);
    style.name_node = model->systems.count > 1;
    return refusal ? xformat("%s is %s", path, refusal) : trace_file_write(path, run, style);
}
