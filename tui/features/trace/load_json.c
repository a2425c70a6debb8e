// Kind 2's JSON: an array with an object a step. Jansson reads one step at a time, so that a long
// run is never in memory as a tree.
#include <jansson.h>
#include <string.h>

#include "tui/features/trace/loader.h"

typedef struct {
    loader_t *loader;
    name_map_t column_index;
    VEC(column_t) columns;
    VEC(char) name; // of the value being read: tank.cells[0]
    arena_t texts;  // of the step's numbers
} reader_t;

static column_t current_column(reader_t *reader) {
    uint32_t index = name_map_get(&reader->column_index, reader->name.items, reader->name.count);
    if (index < reader->columns.count)
        return reader->columns.items[index];
    column_t column = loader_column(reader->loader, reader->name.items);
    name_map_put(&reader->column_index, column.name, reader->name.count,
                 (uint32_t)reader->columns.count);
    vec_push(&reader->columns, column);
    if (column.kind == COLUMN_UNKNOWN)
        loader_warn_unknown(reader->loader, 0, column.name);
    return column;
}

static const char *scalar_text(reader_t *reader, const json_t *json) {
    if (json_is_string(json))
        return json_string_value(json);
    if (!json_is_number(json))
        return json_is_null(json) ? "" : json_is_true(json) ? "true" : "false";
    char text[40];
    int length = snprintf(text, sizeof text, "%" JSON_INTEGER_FORMAT, json_integer_value(json));
    // The shortest decimal that reads as the same double is the one that was written.
    for (int places = 0; json_is_real(json) && places <= 16; places++) {
        length = snprintf(text, sizeof text, "%.*e", places, json_real_value(json));
        if (strtod(text, NULL) == json_real_value(json))
            break;
    }
    return arena_text(&reader->texts, text, (size_t)length);
}

static void extend_name(reader_t *reader, size_t length, const char *mark, const char *part) {
    vec_reserve(&reader->name, length + strlen(mark) + strlen(part) + 1);
    char *end = stpcpy(stpcpy(reader->name.items + length, mark), part);
    reader->name.count = (size_t)(end - reader->name.items);
}

// Jansson limits the depth.
static void take_value(reader_t *reader, json_t *json) {
    size_t length = reader->name.count, index;
    const char *key;
    json_t *part;
    json_object_foreach (json, key, part) {
        extend_name(reader, length, length ? "." : "", key);
        take_value(reader, part);
    }
    json_array_foreach (json, index, part) {
        char subscript[32];
        snprintf(subscript, sizeof subscript, "[%zu]", index);
        extend_name(reader, length, "", subscript);
        take_value(reader, part);
    }
    const char *text = json_is_object(json) || json_is_array(json) ? "" : scalar_text(reader, json);
    if (*text)
        vec_push(&reader->loader->cells, (cell_t){current_column(reader), text, 0});
}

static const char *skip(loader_t *loader, const char *at, size_t count) {
    const char *end = at + count + strspn(at + count, " \t\r\n");
    for (; at < end; at++)
        loader->row += *at == '\n';
    return end;
}

// Returns where the step ends, or null.
static const char *take_step(reader_t *reader, const char *at, const char *end) {
    loader_t *loader = reader->loader;
    json_error_t error;
    json_t *json =
        json_loadb(at, (size_t)(end - at),
                   JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (!json) {
        loader->row += error.line > 1 ? (size_t)error.line - 1 : 0;
        loader_fail(loader, error.line > 1 ? (uint32_t)error.column : 0, "%s", error.text);
    } else if (!json_is_object(json)) {
        loader_fail(loader, 0, "a step must be an object, such as {\"x\": \"42\", \"b\": true}");
    } else {
        reader->name.count = 0;
        take_value(reader, json);
        loader_step(loader);
    }
    json_decref(json);
    arena_free(&reader->texts);
    reader->texts = (arena_t){0};
    return loader->file.error ? NULL : skip(loader, at, (size_t)error.position);
}

void load_json(loader_t *loader, const char *text, size_t length) {
    reader_t reader = {.loader = loader};
    loader->row = 1;
    const char *at = skip(loader, text, 0);
    if (*at != '[') {
        loader_fail(loader, 0, "a JSON trace is an array with an object for each step");
        return;
    }
    at = skip(loader, at, 1);
    for (bool more = *at != ']'; more;) {
        at = take_step(&reader, at, text + length);
        more = at && *at == ',';
        at = more ? skip(loader, at, 1) : at;
    }
    if (at && *at != ']')
        loader_fail(loader, 0, "expected ',' or ']' after a step");
    else if (at && *skip(loader, at, 1))
        loader_fail(loader, 0, "there is more after the end of the array");
    name_map_free(&reader.column_index);
    vec_free(&reader.columns);
    vec_free(&reader.name);
}
