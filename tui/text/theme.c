#include "tui/text/theme.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include "tui/text/file.h"
#include "tui/text/settings.h"

static const struct {
    const char *name, *text;
} builtins[] = {
#include "themes.inc"
};

#define STYLE_NAME(constant, name) name,
static const char *const style_names[] = {STYLES(STYLE_NAME)};
static const char *const colour_names[] = {"black", "red",     "green", "yellow",
                                           "blue",  "magenta", "cyan",  "white"};
static const char *const attribute_names[] = {"bold", "dim", "italic", "underline", "reverse"};

typedef struct {
    look_t rich[STYLE_COUNT], basic[STYLE_COUNT]; // for 256 colours, and for 8
} theme_t;

static theme_t current, monochrome;

static int find_word(const char *const *words, size_t count, const char *word) {
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(words[i], word) == 0)
            return (int)i;
    return -1;
}

static bool parse_colour(const char *word, int *colour) {
    bool bright = strncasecmp(word, "bright-", 7) == 0;
    int named = find_word(colour_names, COUNT(colour_names), bright ? word + 7 : word);
    char *end;
    long number = strtol(word, &end, 10);
    if (named >= 0)
        *colour = named + (bright ? 8 : 0);
    else if (strcasecmp(word, "default") == 0)
        *colour = COLOUR_DEFAULT;
    else if (!*end && number >= 0 && number <= 255)
        *colour = (int)number;
    else
        return false;
    return true;
}

// look: {attribute | colour | "on" colour}
static char *parse_look(const char *text, look_t *look) {
    *look = (look_t){COLOUR_DEFAULT, COLOUR_DEFAULT, 0};
    char *words = xstrdup(text), *rest, *problem = NULL;
    bool behind = false;
    for (char *word = strtok_r(words, " \t", &rest); word && !problem;
         word = strtok_r(NULL, " \t", &rest)) {
        int attribute = find_word(attribute_names, COUNT(attribute_names), word);
        bool on = strcasecmp(word, "on") == 0;
        if (attribute >= 0 && !behind)
            look->attributes |= 1U << attribute;
        else if (!on && !parse_colour(word, behind ? &look->background : &look->foreground))
            problem = xformat("'%s' is no colour%s", word, behind ? "" : " or attribute");
        behind = on;
    }
    free(words);
    return problem || !behind ? problem : xstrdup("'on' needs a colour after it");
}

// The nearest of the first 8 colours to one of xterm's 256. Greys become the terminal's own.
static int basic_colour(int colour) {
    if (colour < 16)
        return colour == 8 ? COLOUR_DEFAULT : colour > 8 ? colour - 8 : colour;
    int red = (colour - 16) / 36, green = (colour - 16) / 6 % 6, blue = (colour - 16) % 6;
    if (colour >= 232 || (red == green && green == blue))
        return COLOUR_DEFAULT;
    int most = red > green ? red : green;
    most = blue > most ? blue : most;
    return (2 * red > most) | (2 * green > most) << 1 | (2 * blue > most) << 2;
}

static char *read_style(void *context, const char *section, const char *name, const char *value) {
    theme_t *theme = context;
    bool rich = strcasecmp(section, "styles") == 0;
    if (!rich && strcasecmp(section, "8 colours") != 0)
        return xformat("'%s' belongs under [styles] or [8 colours]", name);
    int style = find_word(style_names, STYLE_COUNT, name);
    if (style < 0)
        return xformat("there is no style '%s'", name);
    look_t look;
    char *problem = parse_look(value, &look);
    if (problem)
        return problem;
    if (rich)
        theme->rich[style] = look;
    theme->basic[style] =
        (look_t){basic_colour(look.foreground), basic_colour(look.background), look.attributes};
    return NULL;
}

static bool read_builtin(theme_t *theme, const char *name, page_t *problems) {
    for (size_t i = 0; i < COUNT(builtins); i++) {
        if (strcmp(builtins[i].name, name) == 0) {
            settings_read(name, builtins[i].text, read_style, theme, problems);
            return true;
        }
    }
    return false;
}

static bool read_file(theme_t *theme, const char *path, page_t *problems) {
    char *text = path ? file_read(path, NULL) : NULL;
    if (!text)
        return false;
    settings_read(path, text, read_style, theme, problems);
    free(text);
    return true;
}

static bool read_named(theme_t *theme, const char *name, page_t *problems) {
    if (strpbrk(name, "/.")) {
        if (read_file(theme, name, problems))
            return true;
        page_format(problems, STYLE_ERROR, "%s: %s", name, strerror(errno));
        return false;
    }
    char *file = xformat("themes/%s.theme", name);
    char *path = settings_path("XDG_CONFIG_HOME", ".config", file);
    bool found = read_file(theme, path, problems) || read_builtin(theme, name, problems);
    if (!found) {
        line_t *line = page_format(problems, STYLE_ERROR, "there is no theme '%s'; try", name);
        for (size_t i = 0; i < COUNT(builtins); i++)
            line_format(line, STYLE_ERROR, "%s %s", i ? "," : "", builtins[i].name);
    }
    free(path);
    free(file);
    return found;
}

bool theme_use(const char *name, page_t *problems) {
    const char *no_colour = getenv("NO_COLOR");
    theme_t theme = {0};
    read_builtin(&monochrome, "monochrome", problems);
    read_builtin(&theme, !name && no_colour && *no_colour ? "monochrome" : "dark", problems);
    if (name && !read_named(&theme, name, problems))
        return false;
    current = theme;
    return true;
}

look_t theme_look(style_t style, int colours) {
    return colours >= 256 ? current.rich[style]
           : colours >= 8 ? current.basic[style]
                          : monochrome.basic[style];
}

const char *theme_builtin(size_t index) {
    return index < COUNT(builtins) ? builtins[index].name : NULL;
}
