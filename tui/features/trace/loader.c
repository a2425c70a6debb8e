#include "tui/features/trace/loader.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <string.h>

#include "tui/text/file.h"

// In `folded`, for names that differ only in case.
enum { SEVERAL = NONE / 2 };

static char *placed(const loader_t *loader, uint32_t place, const char *severity,
                    const char *message) {
    if (!loader->row)
        return xformat("%s: %s: %s", loader->path, severity, message);
    return xformat("%s:%zu:%u: %s: %s", loader->path, loader->row, place ? place : 1, severity,
                   message);
}

bool loader_fail(loader_t *loader, uint32_t place, const char *format, ...) {
    char message[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (!loader->file.error)
        loader->file.error = placed(loader, place, "error", message);
    return false;
}

void loader_warn_unknown(loader_t *loader, uint32_t place, const char *name) {
    char *message =
        xformat("'%.80s' is no signal of node %s, and is ignored", name, loader->system->name);
    vec_push(&loader->file.warnings, placed(loader, place, "warning", message));
    free(message);
}

// ---- Names

static char *lower_case(loader_t *loader, const char *name) {
    char *lower = arena_text(&loader->names, name, strlen(name));
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lower;
}

static uint32_t find_variable(loader_t *loader, const char *name) {
    const system_t *system = loader->system;
    uint32_t variable = system_find_variable(system, name);
    if (variable != NONE)
        return variable;
    for (uint32_t i = 0, fresh = !loader->folded.count; fresh && i < system->variables.count; i++) {
        char *lower = lower_case(loader, system->variables.items[i].name);
        bool first = name_map_get(&loader->folded, lower, strlen(lower)) == NONE;
        name_map_put(&loader->folded, lower, strlen(lower), first ? i : SEVERAL);
    }
    variable = name_map_get(&loader->folded, lower_case(loader, name), strlen(name));
    return variable == SEVERAL ? NONE : variable;
}

static uint32_t find_function(const system_t *system, const char *name) {
    const char *open = strchr(name, '(');
    for (uint32_t i = 0; open && i < system->functions.count; i++) {
        const char *known = system->functions.items[i].name;
        if (strlen(known) == (size_t)(open - name) && strncmp(known, name, strlen(known)) == 0)
            return i;
    }
    return NONE;
}

column_t loader_column(loader_t *loader, const char *name) {
    const system_t *system = loader->system;
    column_t column = {COLUMN_VARIABLE, find_variable(loader, name),
                       arena_text(&loader->names, name, strlen(name))};
    if (column.index != NONE)
        return column;
    if (*name == '#' || !*name)
        return (column_t){COLUMN_REMARK, NONE, column.name};
    if (strcasecmp(name, "step") == 0)
        return (column_t){COLUMN_STEP, NONE, column.name};
    if (strncasecmp(name, "node ", 5) == 0)
        return (column_t){COLUMN_NODE, strcmp(name + 5, system->name) ? NONE : 0, column.name};
    if (strncasecmp(name, "pre ", 4) == 0)
        column = (column_t){COLUMN_BEFORE, find_variable(loader, name + 4), column.name};
    else if (strncasecmp(name, "cut ", 4) == 0)
        column = (column_t){COLUMN_CUT, system_find_element(system, name + 4), column.name};
    else
        column = (column_t){COLUMN_POINT, find_function(system, name), column.name};
    if (column.index == NONE)
        column.kind = COLUMN_UNKNOWN;
    return column;
}

// ---- Cells

static bool read_cell(loader_t *loader, const cell_t *cell, const type_t *type, value_t *value) {
    text_error_t error = {0};
    if (numeral_read(type, cell->text, &loader->notation, value, &error))
        return true;
    return loader_fail(loader, cell->place, "%.100s at step %zu: %s", cell->column.name,
                       loader->step, error.message);
}

static bool read_point(loader_t *loader, const cell_t *cell, trace_t *start) {
    const function_t *function = &loader->system->functions.items[cell->column.index];
    char *list = xstrdup(strchr(cell->column.name, '(') + 1), *rest = NULL;
    value_t *values = xcalloc(function->arity + 1, sizeof *values);
    bool read = true;
    char *word = strtok_r(list, " ,)", &rest);
    size_t count = 0;
    for (; read && word && count < function->arity; count++, word = strtok_r(NULL, " ,)", &rest))
        read = read_cell(loader, &(cell_t){cell->column, word, cell->place},
                         &(type_t){.sort = function->parameters[count]}, &values[count]);
    if (read && (word || count < function->arity))
        read = loader_fail(loader, cell->place, "%s takes %u arguments", function->name,
                           function->arity);
    read = read && read_cell(loader, cell, &(type_t){.sort = function->result}, &values[count]);
    if (read)
        trace_define(start, cell->column.index, values, count, values[count]);
    free(values);
    free(list);
    return read;
}

static bool read_start_cell(loader_t *loader, const cell_t *cell, trace_t *start) {
    uint32_t index = cell->column.index;
    value_t cut = false;
    switch (cell->column.kind) {
    case COLUMN_BEFORE: {
        type_t type = given_type(&loader->system->variables.items[index]);
        return read_cell(loader, cell, &type, trace_row(start, -1) + index);
    }
    case COLUMN_POINT:
        return read_point(loader, cell, start);
    case COLUMN_CUT:
        if (!read_cell(loader, cell, &(type_t){.sort = SORT_BOOL}, &cut))
            return false;
        if (cut)
            bitset_add(start->cut, index);
        return true;
    case COLUMN_NODE:
        loader->file.other_node = index == NONE;
        return index != NONE ||
               loader_fail(loader, cell->place, "this is a run of %.100s, not of %s",
                           cell->column.name, loader->system->name);
    default:
        return true;
    }
}

// A free variable that is no input of the main node may be left out altogether.
static void find_optional(loader_t *loader) {
    const index_list_t *given = run_given(loader->file.run);
    loader->filled = bitset_new(given->count);
    loader->optional = bitset_new(given->count);
    vec_reserve(&loader->given, given->count);
    for (size_t i = 0; i < given->count; i++) {
        const variable_t *variable = &loader->system->variables.items[given->items[i]];
        loader->given.items[i] = type_default(&variable->type);
        if (!variable->definition && (variable->role != ROLE_INPUT || variable->call) &&
            !loader->place.items[given->items[i]])
            bitset_add(loader->optional, i);
    }
    for (size_t i = 0; i < loader->cells.count; i++) {
        const cell_t *cell = &loader->cells.items[i];
        uint32_t index = run_given_index(loader->file.run, cell->column.index);
        if (cell->column.kind == COLUMN_VARIABLE && index != NONE)
            bitset_remove(loader->optional, index);
    }
}

static void warn_of_defaults(loader_t *loader) {
    BITSET_EACH (i, loader->optional) {
        const variable_t *variable =
            &loader->system->variables.items[run_given(loader->file.run)->items[i]];
        if (variable->role == ROLE_INTERNAL)
            continue;
        char *value = type_value_text(&variable->type, loader->given.items[i]);
        char *message =
            xformat("the model leaves %s open and the file omits it, so it is %s at every step",
                    variable->name, value);
        vec_push(&loader->file.warnings, placed(loader, 0, "warning", message));
        free(message);
        free(value);
    }
}

static bool begin_run(loader_t *loader) {
    trace_t *start = trace_new(loader->system, 0);
    start->cut = bitset_new(loader->system->elements.count);
    bool read = true;
    // Last to first, as the name of the node comes last and explains any other trouble.
    for (size_t i = loader->cells.count; read && i-- > 0;)
        read = read_start_cell(loader, &loader->cells.items[i], start);
    if (read) {
        loader->file.run = run_new(loader->system, start);
        find_optional(loader);
        warn_of_defaults(loader);
    }
    trace_free(start);
    return read;
}

static bool check_step_number(loader_t *loader, const cell_t *cell, size_t step) {
    value_t number;
    if (!read_cell(loader, cell, &(type_t){.sort = SORT_INT}, &number))
        return false;
    if (step == 0)
        loader->first_number = value_is_small(number) ? number : 0;
    return number == loader->first_number + (long)step ||
           loader_fail(loader, cell->place,
                       "step %.40s follows step %ld: a row is missing or out of order", cell->text,
                       loader->first_number + (long)step - 1);
}

static bool read_given_cell(loader_t *loader, const cell_t *cell, size_t step) {
    if (cell->column.kind == COLUMN_STEP)
        return check_step_number(loader, cell, step);
    if (cell->column.kind > COLUMN_VARIABLE && step > 0)
        return loader_fail(loader, cell->place,
                           "'%.100s' holds for the whole run: give it at the first step only",
                           cell->column.name);
    uint32_t index = run_given_index(loader->file.run, cell->column.index);
    if (cell->column.kind != COLUMN_VARIABLE || index == NONE)
        return true;
    if (bitset_has(loader->filled, index))
        return loader_fail(loader, cell->place, "%.100s is given twice", cell->column.name);
    if (bitset_has(loader->optional, index))
        return loader_fail(loader, cell->place, "%.100s is given at step %zu, but not at step 0",
                           cell->column.name, step);
    bitset_add(loader->filled, index);
    type_t type = given_type(&loader->system->variables.items[cell->column.index]);
    return read_cell(loader, cell, &type, &loader->given.items[index]);
}

static bool check_complete(loader_t *loader, size_t step) {
    const index_list_t *given = run_given(loader->file.run);
    for (size_t i = 0; i < given->count; i++) {
        if (bitset_has(loader->filled, i) || bitset_has(loader->optional, i))
            continue;
        uint32_t variable = given->items[i];
        return loader_fail(loader, loader->place.items[variable], "%s has no value at step %zu",
                           loader->system->variables.items[variable].name, step);
    }
    return true;
}

static bool compare_cell(loader_t *loader, const cell_t *cell, const value_t *row, size_t step) {
    trace_file_t *file = &loader->file;
    uint32_t variable = cell->column.index;
    if (cell->column.kind != COLUMN_VARIABLE || run_given_index(file->run, variable) != NONE)
        return true;
    type_t type = given_type(&loader->system->variables.items[variable]);
    value_t expected;
    if (!read_cell(loader, cell, &type, &expected))
        return false;
    file->compared++;
    if (expected != row[variable] && file->differing++ < MISMATCH_LIMIT)
        vec_push(&file->mismatches,
                 (mismatch_t){(uint32_t)step, variable, expected, row[variable]});
    return true;
}

bool loader_step(loader_t *loader) {
    if (!loader->file.run && !begin_run(loader))
        return false;
    size_t step = loader->step = run_length(loader->file.run), count = loader->cells.count;
    loader->cells.count = 0;
    bitset_clear(loader->filled);
    for (size_t i = 0; i < count; i++)
        if (!read_given_cell(loader, &loader->cells.items[i], step))
            return false;
    if (!check_complete(loader, step))
        return false;
    const value_t *row = run_append(loader->file.run, loader->given.items);
    for (size_t i = 0; i < count; i++)
        if (!compare_cell(loader, &loader->cells.items[i], row, step))
            return false;
    return true;
}

// ---- Files

static void load_text(loader_t *loader, const char *text, size_t length) {
    if (memchr(text, '\0', length)) {
        loader_fail(loader, 0,
                    "this is UTF-16 or a workbook, not plain text: save it as CSV (UTF-8)");
        return;
    }
    size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    const char *extension = strrchr(loader->path, '.');
    char first = text[mark + strspn(text + mark, " \t\r\n")];
    extension = extension ? extension : "";
    if (strcasecmp(extension, ".vcd") == 0)
        loader_fail(loader, 0, "VCD is only written: give the trace as CSV or JSON");
    else if (strcasecmp(extension, ".json") == 0 ||
             (first == '[' && strcasecmp(extension, ".csv") != 0))
        load_json(loader, text + mark, length - mark);
    else
        load_csv(loader, text + mark, length - mark);
    loader->row = 0;
    if (!loader->file.run)
        loader_fail(loader, 0, "the file holds no steps");
}

static trace_file_t run_text(const char *path, const char *text, size_t length,
                             const system_t *system) {
    loader_t loader = {.path = path, .system = system};
    loader.place.items = xcalloc(system->variables.count + 1, sizeof *loader.place.items);
    load_text(&loader, text, length);
    if (loader.file.error) {
        run_free(loader.file.run);
        loader.file.run = NULL;
    }
    free(loader.filled);
    free(loader.optional);
    vec_free(&loader.place);
    vec_free(&loader.cells);
    vec_free(&loader.given);
    name_map_free(&loader.folded);
    arena_free(&loader.names);
    return loader.file;
}

char *trace_file_text(const char *path, size_t *length, char **error) {
    char *text = input_read(path, length);
    *error = text ? NULL : xformat("%s: error: cannot read it: %s", path, strerror(errno));
    return text;
}

trace_file_t trace_file_run(const char *path, const char *text, size_t length, const model_t *model,
                            const system_t *first) {
    trace_file_t file = run_text(path, text, length, first);
    for (size_t i = 0; model && !file.run && i < model->systems.count; i++) {
        if (model->systems.items[i] == first)
            continue;
        trace_file_t other = run_text(path, text, length, model->systems.items[i]);
        bool better = other.run || (file.other_node && !other.other_node);
        trace_file_free(better ? &file : &other);
        file = better ? other : file;
    }
    return file;
}

trace_file_t trace_file_read(const char *path, const model_t *model, const system_t *first) {
    trace_file_t file = {0};
    size_t length;
    char *text = trace_file_text(path, &length, &file.error);
    if (text)
        file = trace_file_run(path, text, length, model, first);
    free(text);
    return file;
}

void trace_file_free(trace_file_t *file) {
    run_free(file->run);
    free(file->error);
    for (size_t i = 0; i < file->warnings.count; i++)
        free(file->warnings.items[i]);
    vec_free(&file->warnings);
    vec_free(&file->mismatches);
    *file = (trace_file_t){0};
}
