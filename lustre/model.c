// Loading a model: its files, its includes and the constants that the user overrides.
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "core/system/thread.h"
#include "lustre/build.h"
#include "lustre/parser.h"

enum { READ_CHUNK = 1 << 16 };

typedef struct {
    model_t *model;
    const load_options_t *options;
    map_t files; // those read so far, by device and inode
    uint32_t depth;
} loader_t;

// Takes the text, which has room for a NUL after it.
static uint32_t add_source(model_t *model, const char *path, char *text, size_t length) {
    source_t source = {xstrdup(path), text, .length = (uint32_t)length};
    text[length] = '\0';
    vec_push(&source.lines, 0);
    // Files from old Macs end their lines with CR alone.
    char line_end = memchr(text, '\n', length) ? '\n' : '\r';
    for (const char *at = text; (at = memchr(at, line_end, (size_t)(text + length - at)));)
        if (++at < text + length)
            vec_push(&source.lines, (uint32_t)(at - text));
    vec_push(&model->sources, source);
    model->program->bytes += length;
    return (uint32_t)model->sources.count - 1;
}

static uint32_t add_copy(model_t *model, const char *path, const char *text, size_t length) {
    return add_source(model, path, memcpy(xrealloc(NULL, length + 1, 1), text, length), length);
}

static uint64_t file_identity(const struct stat *status) {
    return hash_mix(hash_mix(0, status->st_dev), status->st_ino) >> 1;
}

static void refuse_size(program_t *program, span_t span) {
    report_error(&program->report, span, "the model is past the limit of %d MB",
                 LIMIT_SOURCE_BYTES >> 20);
}

// Reads at most one byte more than the limit leaves. Returns 0 or an errno.
static int read_stream(FILE *file, size_t expected, size_t room, text_t *text) {
    for (size_t chunk = (expected < room ? expected : room) + 1; text->count <= room;
         chunk = READ_CHUNK) {
        vec_reserve(text, text->count + chunk + 1);
        size_t got = fread(text->items + text->count, 1, chunk, file);
        text->count += got;
        if (got < chunk)
            return ferror(file) ? errno : 0;
    }
    return EFBIG;
}

// NONE if the file has been read before, or after an error, which is put at `span`.
static uint32_t read_source(loader_t *loader, const char *path, span_t span) {
    program_t *program = loader->model->program;
    FILE *file = fopen(path, "rbe");
    struct stat status = {0};
    int error = !file || fstat(fileno(file), &status) ? errno : 0;
    uint64_t identity = file_identity(&status);
    bool known = !error && map_get(&loader->files, identity);
    text_t text = {0};
    if (!error && !known)
        error =
            read_stream(file, (size_t)status.st_size, LIMIT_SOURCE_BYTES - program->bytes, &text);
    if (file)
        fclose(file);
    if (error == EFBIG)
        refuse_size(program, span);
    else if (error)
        report_error(&program->report, span, "cannot read %s: %s",
                     span.start == NONE ? "the file" : path, strerror(error));
    if (error || !text.items) {
        vec_free(&text);
        return NONE;
    }
    map_put(&loader->files, identity, 1);
    return add_source(loader->model, path, text.items, text.count);
}

static void parse_source(loader_t *loader, uint32_t file);

typedef struct {
    loader_t *loader;
    const char *path;
} including_t;

static void include_file(void *context, label_t name) {
    const including_t *from = context;
    if (from->loader->depth >= LIMIT_CALL_DEPTH) {
        report_error(&from->loader->model->program->report, name.span,
                     "includes are nested past the limit of %d", LIMIT_CALL_DEPTH);
        return;
    }
    const char *slash = strrchr(from->path, '/');
    int folder = slash && name.name.text[0] != '/' ? (int)(slash + 1 - from->path) : 0;
    char *path = xformat("%.*s%.*s", folder, from->path, NAME(name.name));
    uint32_t file = read_source(from->loader, path, name.span);
    free(path);
    if (file != NONE)
        parse_source(from->loader, file);
}

static void parse_source(loader_t *loader, uint32_t file) {
    program_t *program = loader->model->program;
    source_t source = loader->model->sources.items[file];
    if (memchr(source.text, '\0', source.length)) {
        bool wide =
            strncmp(source.text, "\xFF\xFE", 2) == 0 || strncmp(source.text, "\xFE\xFF", 2) == 0;
        report_error(&program->report, (span_t){file, NONE, NONE},
                     wide ? "this file is UTF-16: save it as UTF-8"
                          : "this is a binary file, not Lustre text");
        return;
    }
    loader->depth++;
    parse_file(program, &source, file, include_file, &(including_t){loader, source.path});
    loader->depth--;
}

static bool is_global(const void *program, name_t name) {
    return table_find(&((const program_t *)program)->constants, name) != NONE;
}

static void override_constant(model_t *model, const override_t *override) {
    program_t *program = model->program;
    uint32_t index = table_find(&program->constants, name_of(override->name));
    if (index == NONE || program->constants.declarations.items[index].folded) {
        report_error(&program->report, NOWHERE, "the model has no constant '%s'", override->name);
        return;
    }
    char *path = xformat("<value of %s>", override->name);
    uint32_t file = add_copy(model, path, override->text, strlen(override->text));
    free(path);
    name_t text = {model->sources.items[file].text, model->sources.items[file].length};
    program->constants.declarations.items[index].value =
        parse_lone_expression(program, text, file, is_global, program);
}

static loader_t start_loading(void) {
    model_t *model = xcalloc(1, sizeof *model);
    model->program = xcalloc(1, sizeof *model->program);
    return (loader_t){.model = model};
}

static void free_systems(model_t *model) {
    for (size_t i = 0; i < model->systems.count; i++)
        system_free(model->systems.items[i]);
    vec_free(&model->systems);
}

// Runs on a stack of its own, which has room for the deepest nesting that the limits allow.
static void *compile(void *context) {
    loader_t *loader = context;
    model_t *model = loader->model;
    report_t *report = &model->program->report;
    parse_source(loader, 0);
    if (!report->errors && !model->program->tokens)
        report_error(report, NOWHERE, "the file %s",
                     model->sources.items[0].length ? "has no Lustre in it" : "is empty");
    for (size_t i = 0; i < loader->options->override_count && !report->errors; i++)
        override_constant(model, &loader->options->overrides[i]);
    if (!report->errors)
        build_systems(model, loader->options);
    return NULL;
}

static model_t *finish_loading(loader_t *loader, const load_options_t *options) {
    static const load_options_t defaults = {0};
    model_t *model = loader->model;
    report_t *report = &model->program->report;
    loader->options = options ? options : &defaults;
    pthread_t thread;
    if (!report->errors && thread_start(&thread, THREAD_DEEP_STACK, compile, loader))
        pthread_join(thread, NULL);
    else if (!report->errors)
        report_error(report, NOWHERE, "there is not enough memory to read the model");
    map_free(&loader->files);
    if (report->errors)
        free_systems(model);
    report_sort(report);
    vec_copy(&model->diagnostics, &report->diagnostics);
    return model;
}

model_t *model_load(const char *path, const load_options_t *options) {
    loader_t loader = start_loading();
    if (read_source(&loader, path, NOWHERE) == NONE)
        add_copy(loader.model, path, "", 0);
    return finish_loading(&loader, options);
}

model_t *model_load_text(const char *path, const char *text, size_t length,
                         const load_options_t *options) {
    loader_t loader = start_loading();
    struct stat status;
    if (stat(path, &status) == 0)
        map_put(&loader.files, file_identity(&status), 1);
    if (length > LIMIT_SOURCE_BYTES) {
        refuse_size(loader.model->program, NOWHERE);
        length = 0;
    }
    add_copy(loader.model, path, text, length);
    return finish_loading(&loader, options);
}

void model_free(model_t *model) {
    if (!model)
        return;
    free_systems(model);
    for (size_t i = 0; i < model->sources.count; i++) {
        source_t *source = &model->sources.items[i];
        free((char *)source->path);
        free((char *)source->text);
        vec_free(&source->lines);
    }
    vec_free(&model->sources);
    vec_free(&model->diagnostics);
    program_free(model->program);
    free(model);
}
