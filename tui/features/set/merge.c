// Reads the JSON lines of earlier runs, or of the shards of one, back into a set.
#include <errno.h>
#include <string.h>

#include "tui/features/set/set.h"

typedef struct {
    set_t *set;
    name_map_t labels; // to members
    bool keep;
} merger_t;

static member_t *member_for(merger_t *merger, json_t *report, const char *path) {
    set_t *set = merger->set;
    VEC(override_t) overrides = {0};
    const char *name;
    const json_t *value;
    json_object_foreach (json_object_get(report, "variant"), name, value)
        if (json_is_string(value))
            vec_push(&overrides, (override_t){name, json_string_value(value)});
    json_int_t number = json_integer_value(json_object_get(report, "member"));
    const char *label = set_add_member(set, path, overrides.items, overrides.count,
                                       number > 0 ? (size_t)number - 1 : set->members.count)
                            ->label;
    vec_free(&overrides);
    // A file that is named twice is two members.
    char *text = xformat("%lld %s", (long long)number, label);
    const char *key = set_text(set, text);
    free(text);
    uint32_t known = name_map_get(&merger->labels, key, strlen(key));
    if (known != NONE) {
        set->members.count--;
        return &set->members.items[known];
    }
    name_map_put(&merger->labels, key, strlen(key), (uint32_t)set->members.count - 1);
    return &vec_last(&set->members);
}

// Of two lines about one member the later counts, unless it is less complete than the earlier.
static bool take_report(merger_t *merger, json_t *report) {
    set_t *set = merger->set;
    const char *path = json_string_value(json_object_get(report, "file"));
    if (!path || !json_is_array(json_object_get(report, "properties")))
        return false;
    json_int_t whole = json_integer_value(json_object_get(report, "members"));
    if (whole > (json_int_t)set->whole)
        set->whole = (size_t)whole;
    member_t *member = member_for(merger, report, path);
    if (member->state == MEMBER_DONE && !member->trouble && json_object_get(report, "stopped"))
        return true;
    member_take_report(set, member, report);
    json_decref(member->report);
    member->report = merger->keep ? json_incref(report) : NULL;
    return true;
}

static bool read_lines(merger_t *merger, FILE *in, const char *path) {
    char *line = NULL;
    size_t room = 0;
    bool good = true;
    ssize_t length;
    for (size_t number = 1; good && (length = getline(&line, &room, in)) > 0; number++) {
        const char *text = line + (strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
        if (!text[strspn(text, " \t\r\n")])
            continue;
        json_t *report = json_loads(text, 0, NULL);
        if (!report && line[length - 1] != '\n' && *text == '{')
            shell_warn("%s:%zu: the last line is cut short, and left out", path, number);
        else if (!(good = take_report(merger, report)))
            shell_fail("%s:%zu: this is not a line that 'gloss set --json' prints", path, number);
        json_decref(report);
    }
    free(line);
    return good;
}

static bool read_file(merger_t *merger, const char *path) {
    bool piped = strcmp(path, "-") == 0;
    FILE *in = piped ? stdin : fopen(path, "re");
    bool good = in && read_lines(merger, in, path);
    if (!in || ferror(in)) {
        shell_fail("cannot read %s: %s", path, strerror(errno));
        good = false;
    }
    if (in && !piped)
        fclose(in);
    return good;
}

static int by_place(const void *first, const void *second) {
    const member_t *a = first, *b = second;
    return a->place == b->place ? strverscmp(a->label, b->label) : a->place < b->place ? -1 : 1;
}

bool set_from_reports(set_t *set, const options_t *options, bool keep) {
    merger_t merger = {set, .keep = keep};
    bool good = true;
    for (size_t i = 0; good && i < options->files.count; i++)
        good = read_file(&merger, options->files.items[i]);
    name_map_free(&merger.labels);
    if (good && !set->members.count)
        shell_fail("the reports are empty");
    if (!good || !set->members.count)
        return false;
    qsort(set->members.items, set->members.count, sizeof(member_t), by_place);
    for (uint32_t i = 0; i < set->members.count; i++)
        vec_push(&set->order, i);
    set->whole = set->whole > set->members.count ? set->whole : set->members.count;
    return true;
}
