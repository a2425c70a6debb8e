#include "tui/shell/config.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include "tui/text/file.h"
#include "tui/text/settings.h"
#include "tui/text/theme.h"

typedef struct {
    config_t config;
    binder_t bind;
    page_t *problems;
    bool themed; // by the command line, or by NO_COLOR
} loading_t;

static char *read_switch(const char *name, const char *value, bool *setting) {
    bool on = strcasecmp(value, "on") == 0;
    if (!on && strcasecmp(value, "off") != 0)
        return xformat("%s is 'on' or 'off', not '%s'", name, value);
    *setting = on;
    return NULL;
}

static char *read_theme(loading_t *loading, const char *name) {
    if (loading->themed || theme_use(name, loading->problems))
        return NULL;
    // The reason is reported at the line that names the theme.
    row_t reason = vec_pop(loading->problems);
    char *problem = xstrdup(line_text(&reason.line));
    line_free(&reason.line);
    return problem;
}

static char *read_setting(void *context, const char *section, const char *name, const char *value) {
    loading_t *loading = context;
    if (strncasecmp(section, "keys", 4) == 0 && (!section[4] || section[4] == ' '))
        return loading->bind ? loading->bind(section[4] ? section + 5 : NULL, name, value) : NULL;
    if (strcasecmp(section, "screen") != 0)
        return xformat("'%s' belongs under [screen], [keys] or [keys VIEW]", name);
    if (strcasecmp(name, "theme") == 0)
        return read_theme(loading, value);
    if (strcasecmp(name, "mouse") == 0)
        return read_switch(name, value, &loading->config.mouse);
    if (strcasecmp(name, "reload") == 0)
        return read_switch(name, value, &loading->config.reload);
    return xformat("there is no setting '%s'", name);
}

config_t config_load(const options_t *options, binder_t bind, page_t *problems) {
    const char *theme = option_text(options, "theme"), *no_colour = getenv("NO_COLOR");
    loading_t loading = {{.mouse = true, .reload = true}, bind, problems, no_colour && *no_colour};
    if (theme && theme_use(theme, problems))
        loading.themed = true;
    else
        theme_use(NULL, problems);

    char *path = settings_path("XDG_CONFIG_HOME", ".config", "config");
    char *text = path ? file_read(path, NULL) : NULL;
    if (text)
        settings_read(path, text, read_setting, &loading, problems);
    else if (path && errno != ENOENT && errno != ENOTDIR)
        page_format(problems, STYLE_ERROR, "%s: %s", path, strerror(errno));
    free(text);
    free(path);
    return loading.config;
}
