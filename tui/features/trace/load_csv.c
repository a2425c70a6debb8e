// CSV as spreadsheets save it. The header is the row, among the first, that names most signals, and
// the separator the one that makes it do so.
#include <csv.h>
#include <string.h>

#include "tui/features/trace/loader.h"

enum { HEADER_SEARCH_LINES = 50 };

typedef struct {
    loader_t *loader;
    VEC(column_t) columns;
    VEC(char) texts;      // of the row's fields, each ending in a NUL
    index_list_t offsets; // where each field starts
    char separator;
    bool after_return; // the last line ended in a CR, and nothing has come since
} sheet_t;

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

static void take_field(void *bytes, size_t length, void *context) {
    sheet_t *sheet = context;
    const char *text = bytes;
    for (; length && is_blank(*text); length--)
        text++;
    while (length && is_blank(text[length - 1]))
        length--;
    vec_push(&sheet->offsets, (uint32_t)sheet->texts.count);
    vec_reserve(&sheet->texts, sheet->texts.count + length + 1);
    if (length)
        memcpy(sheet->texts.items + sheet->texts.count, text, length);
    sheet->texts.count += length;
    vec_push(&sheet->texts, '\0');
}

static const char *field(const sheet_t *sheet, size_t index) {
    return sheet->texts.items + sheet->offsets.items[index];
}

static int is_space(unsigned char byte) {
    return byte == ' ';
}

// False if a quotation mark is left open.
static bool parse(sheet_t *sheet, const char *text, size_t length, void (*take_row)(int, void *)) {
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)sheet->separator);
    csv_set_space_func(&parser, is_space);
    sheet->texts.count = sheet->offsets.count = 0;
    csv_parse(&parser, text, length, take_field, take_row, sheet);
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    bool closed = csv_fini(&parser, take_field, take_row, sheet) == 0;
    csv_free(&parser);
    return closed;
}

// ---- The header

static size_t count_names(sheet_t *sheet, const char *line, size_t length) {
    parse(sheet, line, length, NULL);
    size_t known = 0;
    for (size_t i = 0; i < sheet->offsets.count; i++)
        known += loader_column(sheet->loader, field(sheet, i)).kind > COLUMN_REMARK;
    return known;
}

// Sets the separator and the loader's row, and returns where the header starts; or null.
static const char *find_header(sheet_t *sheet, const char *line) {
    const char *header = NULL;
    size_t most = 0;
    char best = ',';
    for (size_t row = 1; *line && row <= HEADER_SEARCH_LINES; row++) {
        size_t length = strcspn(line, "\r\n");
        // The semicolon is first so that a lone column may hold decimal commas.
        for (const char *separator = ";,\t|"; *separator; separator++) {
            sheet->separator = *separator;
            size_t known = count_names(sheet, line, length);
            if (known <= most)
                continue;
            most = known;
            best = *separator;
            header = line;
            sheet->loader->row = row;
        }
        line += length + (line[length] == '\r');
        line += *line == '\n';
    }
    sheet->separator = best;
    return header;
}

static bool check_inputs(sheet_t *sheet) {
    loader_t *loader = sheet->loader;
    const char *stranger = NULL;
    for (const column_t *column = &vec_last(&sheet->columns) + 1;
         column-- > sheet->columns.items;) {
        if (column->kind == COLUMN_NODE && column->index == NONE)
            return true;
        stranger = column->kind == COLUMN_UNKNOWN ? column->name : stranger;
    }
    for (size_t i = 0; i < loader->system->variables.count; i++) {
        const variable_t *variable = &loader->system->variables.items[i];
        if (variable->definition || variable->role != ROLE_INPUT || variable->call ||
            loader->place.items[i])
            continue;
        uint32_t place = (uint32_t)sheet->columns.count + 1;
        if (!stranger)
            return loader_fail(loader, place, "the header lacks the input %s", variable->name);
        return loader_fail(loader, place,
                           "the header lacks the input %s, and '%.80s' is no signal (names go "
                           "across the first row, and each later row is a step)",
                           variable->name, stranger);
    }
    return true;
}

static void take_header(sheet_t *sheet) {
    loader_t *loader = sheet->loader;
    loader->notation.comma_is_decimal = sheet->separator == ';' && sheet->offsets.count > 1;
    for (uint32_t place = 1; place <= sheet->offsets.count; place++) {
        column_t column = loader_column(loader, field(sheet, place - 1));
        vec_push(&sheet->columns, column);
        if (column.kind == COLUMN_UNKNOWN)
            loader_warn_unknown(loader, place, column.name);
        if (column.kind != COLUMN_VARIABLE)
            continue;
        if (loader->place.items[column.index])
            loader_fail(loader, place, "%.100s heads column %u too", column.name,
                        loader->place.items[column.index]);
        loader->place.items[column.index] = place;
    }
    check_inputs(sheet);
}

// ---- The steps

static void take_step(sheet_t *sheet) {
    loader_t *loader = sheet->loader;
    if (*field(sheet, 0) == '#' && sheet->columns.items[0].kind != COLUMN_REMARK &&
        strchr(" ", field(sheet, 0)[1]))
        return;
    for (uint32_t i = 0; i < sheet->offsets.count; i++) {
        const char *text = field(sheet, i);
        if (*text && i >= sheet->columns.count) {
            loader_fail(loader, i + 1, "the row has more values than the header has names%s",
                        sheet->separator == ',' ? "; a decimal comma needs quotation marks" : "");
            return;
        }
        if (*text)
            vec_push(&loader->cells, (cell_t){sheet->columns.items[i], text, i + 1});
    }
    if (loader->cells.count)
        loader_step(loader);
}

static void take_row(int ending, void *context) {
    sheet_t *sheet = context;
    bool same_line = ending == '\n' && sheet->after_return && !sheet->offsets.count;
    if (sheet->offsets.count && !sheet->loader->file.error)
        (sheet->columns.count ? take_step : take_header)(sheet);
    sheet->loader->row += !same_line;
    sheet->after_return = ending == '\r';
    sheet->texts.count = sheet->offsets.count = 0;
}

void load_csv(loader_t *loader, const char *text, size_t length) {
    sheet_t sheet = {.loader = loader};
    const char *header = find_header(&sheet, text);
    if (!header && text[strspn(text, " \t\r\n")])
        loader_fail(loader, 0,
                    "no row names a signal of node %s: the file needs a header of names, with "
                    "commas, semicolons or tabs between them",
                    loader->system->name);
    if (header && !parse(&sheet, header, length - (size_t)(header - text), take_row))
        loader_fail(loader, (uint32_t)sheet.offsets.count + 1, "a quotation mark is never closed");
    vec_free(&sheet.columns);
    vec_free(&sheet.texts);
    vec_free(&sheet.offsets);
}
