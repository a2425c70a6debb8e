// The folder's record, `.gloss-tests`, has a line "gloss tests 1" and then a line for each test
// that gloss wrote: the hash of its bytes, a space, and its name. A record that cannot be read only
// means that no file is replaced.
#include "tui/features/tests/folder.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "tui/features/trace/trace_file.h"

static const char RECORD[] = ".gloss-tests", HEADER[] = "gloss tests 1\n";

typedef struct {
    const char *folder;
    word_list_t ours; // the files that are as gloss wrote them, and not yet replaced
    FILE *record;
} writer_t;

static bool hash_file(const char *folder, const char *name, uint64_t *hash) {
    char *path = xformat("%s/%s", folder, name);
    size_t length;
    char *bytes = file_read(path, &length);
    free(path);
    if (!bytes)
        return false;
    *hash = hash_bytes(bytes, length);
    free(bytes);
    return true;
}

static word_list_t read_record(const char *folder, const char *path) {
    word_list_t ours = {0};
    char *text = file_read(path, NULL);
    char *rest = text && strncmp(text, HEADER, strlen(HEADER)) == 0 ? text + strlen(HEADER) : NULL;
    for (char *line, *name; (line = strsep(&rest, "\n"));) {
        uint64_t recorded = strtoull(line, &name, 16), hash;
        if (*name++ == ' ' && !strchr(name, '/') && hash_file(folder, name, &hash) &&
            hash == recorded)
            vec_push(&ours, xstrdup(name));
    }
    free(text);
    return ours;
}

// May a test be written under this name?
static bool claim(writer_t *writer, const char *name, const char *path) {
    for (size_t i = 0; i < writer->ours.count; i++)
        if (strcmp(writer->ours.items[i], name) == 0) {
            free(writer->ours.items[i]);
            writer->ours.items[i] = vec_pop(&writer->ours);
            return true;
        }
    return access(path, F_OK) != 0;
}

static void record(const writer_t *writer, const char *name) {
    uint64_t hash;
    if (hash_file(writer->folder, name, &hash))
        fprintf(writer->record, "%016" PRIx64 " %s\n", hash, name);
}

static char *write_tests(writer_t *writer, campaign_t *campaign) {
    trace_style_t style = {.expect = true, .name_node = campaign->model->systems.count > 1};
    char *error = NULL;
    for (size_t test = 0, number = 1; test < campaign->tests.count && !error; number++) {
        char *name = campaign_test_name(campaign, number);
        char *path = xformat("%s/%s", writer->folder, name);
        if (claim(writer, name, path)) {
            error = trace_file_write(path, campaign->tests.items[test], style);
            record(writer, name);
            free(campaign->names.items[test]);
            campaign->names.items[test++] = xstrdup(name);
        }
        free(path);
        free(name);
    }
    return error;
}

char *suite_write(const char *folder, campaign_t *campaigns, size_t count) {
    char *path = xformat("%s/%s", folder, RECORD), *error = NULL;
    output_t output;
    if (!folder_make(folder) || !output_open(&output, path)) {
        free(path);
        return xformat("cannot write to %s: %s", folder, strerror(errno));
    }
    writer_t writer = {folder, read_record(folder, path), output.stream};
    fputs(HEADER, writer.record);
    for (size_t i = 0; i < count && !error; i++)
        error = write_tests(&writer, &campaigns[i]);
    for (size_t i = 0; i < writer.ours.count; i++) {
        char *stale = xformat("%s/%s", folder, writer.ours.items[i]);
        if (error || unlink(stale) != 0)
            record(&writer, writer.ours.items[i]);
        free(stale);
    }
    if (!output_commit(&output) && !error)
        error = xformat("cannot write %s: %s", path, strerror(errno));
    word_list_free(&writer.ours);
    free(path);
    return error;
}
