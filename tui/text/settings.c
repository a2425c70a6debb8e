#include "tui/text/settings.h"

#include <ini.h>
#include <string.h>

typedef struct {
    setting_reader_t read;
    void *context;
    char *section, *problem;
} reading_t;

static int take_setting(void *user, const char *section, const char *name, const char *value) {
    (void)section;
    reading_t *reading = user;
    if (!reading->problem)
        reading->problem = reading->read(reading->context, reading->section, name, value);
    return 1;
}

static int take_section(void *user, const char *section, const char *name, const char *value) {
    (void)name, (void)value;
    reading_t *reading = user;
    free(reading->section);
    reading->section = xstrdup(section);
    return 1;
}

// inih names only a file's first bad line, and joins indented lines, so it gets one at a time.
static void read_line(reading_t *reading, const char *text, int length) {
    bool opens = text[0] == '[';
    char *line = xformat("%.*s\n%s", length, text, opens ? "in=it" : "");
    if (ini_parse_string(line, opens ? take_section : take_setting, reading) && !reading->problem)
        reading->problem = xstrdup("expected 'name = value' or '[section]'");
    free(line);
}

void settings_read(const char *path, const char *text, setting_reader_t read, void *context,
                   page_t *problems) {
    reading_t reading = {.read = read, .context = context, .section = xstrdup("")};
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        text += 3;
    for (unsigned number = 1; *text; number++) {
        text += strspn(text, " \t");
        size_t length = strcspn(text, "\n");
        if (*text != '#' && *text != ';')
            read_line(&reading, text, (int)length);
        if (reading.problem)
            page_format(problems, STYLE_ERROR, "%s:%u: %s", path, number, reading.problem);
        free(reading.problem);
        reading.problem = NULL;
        text += length + (text[length] == '\n');
    }
    free(reading.section);
}

char *settings_path(const char *variable, const char *fallback, const char *name) {
    const char *folder = getenv(variable), *home = getenv("HOME");
    if (folder && folder[0] == '/')
        return xformat("%s/gloss/%s", folder, name);
    return home && home[0] ? xformat("%s/%s/gloss/%s", home, fallback, name) : NULL;
}
