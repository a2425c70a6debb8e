#include "tui/session/keys.h"

#include <ctype.h>
#include <string.h>

#include "tui/feature.h"

typedef struct {
    char *view; // or null
    char *key, *line;
} binding_t;

static VEC(binding_t) bindings;

bool key_is_valid(const char *key) {
    static const char named[] =
        "Enter Tab S-Tab Esc Space Backspace Delete Insert Up Down Left Right S-Up S-Down S-Left "
        "S-Right Home End PgUp PgDn F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12";
    uint32_t character;
    size_t length = strlen(key);
    return (length && text_next(key, length, &character, NULL) == length) ||
           (length == 3 && strncmp(key, "C-", 2) == 0 && islower((unsigned char)key[2])) ||
           word_place(named, key) != NONE;
}

// These would be read as the config file's own punctuation.
static const char *key_spelt(const char *key) {
    static const char *const keys[] = {":", "=", "#", ";", "["};
    unsigned place = word_place("Colon Equals Hash Semicolon Bracket", key);
    return place == NONE ? key : keys[place];
}

char *key_bind(const char *view, const char *key, const char *line) {
    key = key_spelt(key);
    if (view && !view_class_find(view))
        return xformat("there is no view '%s'", view);
    if (!key_is_valid(key))
        return xformat("there is no key '%s'", key);
    if (strcmp(line, "none") != 0 && !command_of_line(line))
        return xformat("there is no command '%.*s'", (int)strcspn(line, " "), line);
    vec_push(&bindings, (binding_t){view ? xstrdup(view) : NULL, xstrdup(key), xstrdup(line)});
    return NULL;
}

void keys_free(void) {
    for (size_t i = 0; i < bindings.count; i++) {
        free(bindings.items[i].view);
        free(bindings.items[i].key);
        free(bindings.items[i].line);
    }
    vec_free(&bindings);
}

// The user's last word on a key, in one of some views or, for null, in all.
static const binding_t *find_binding(const char *views, const char *key) {
    for (size_t i = bindings.count; i-- > 0;) {
        const binding_t *binding = &bindings.items[i];
        if (strcmp(binding->key, key) == 0 &&
            (binding->view ? word_place(views, binding->view) != NONE : !views))
            return binding;
    }
    return NULL;
}

// Unlike word_place, this takes "|" for a key.
static bool has_key(const char *keys, const char *key) {
    size_t length = strlen(key);
    for (const char *at = keys; at && (at = strstr(at, key)); at++)
        if ((at == keys || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

key_rank_t key_rank(const command_t *command) {
    return command->views ? RANK_VIEW : command->applies ? RANK_CONDITIONAL : RANK_GENERAL;
}

bool keys_work(session_t *session, const command_t *command) {
    const view_t *view = session_view(session);
    return (session->model || command->modelless) &&
           (!command->views || (view && word_place(command->views, view->kind->name) != NONE)) &&
           (!command->applies || command->applies(session));
}

static const char *find_default(session_t *session, const char *key, key_rank_t rank) {
    EACH_ENTRY (command_t, command, commands)
        if (key_rank(command) == rank && has_key(command->keys, key) && keys_work(session, command))
            return command->name;
    return NULL;
}

const char *key_lookup(session_t *session, const char *key) {
    const view_t *view = session_view(session);
    const binding_t *binding = view ? find_binding(view->kind->name, key) : NULL;
    binding = binding ? binding : find_binding(NULL, key);
    if (binding)
        return strcmp(binding->line, "none") == 0 ? NULL : binding->line;
    const char *line = NULL;
    for (key_rank_t rank = 0; !line && rank < RANK_COUNT; rank++)
        line = find_default(session, key, rank);
    return line;
}

char *keys_of(const command_t *command) {
    line_t keys = {0};
    for (size_t i = 0; i < bindings.count; i++) {
        const binding_t *binding = &bindings.items[i];
        if (strcmp(binding->line, command->name) == 0 &&
            find_binding(binding->view, binding->key) == binding)
            line_format(&keys, STYLE_PLAIN, " %s", binding->key);
    }
    char *defaults = xstrdup(command->keys ? command->keys : ""), *rest;
    for (char *key = strtok_r(defaults, " ", &rest); key; key = strtok_r(NULL, " ", &rest))
        if (!find_binding(NULL, key) && !find_binding(command->views, key))
            line_format(&keys, STYLE_PLAIN, " %s", key);
    free(defaults);
    char *text = xstrdup(line_text(&keys) + (keys.text.count > 0));
    line_free(&keys);
    return text;
}

bool key_press(session_t *session, const char *key) {
    EACH_FEATURE (feature) {
        if (feature->key && feature->key(session, key)) {
            session_refresh(session);
            return true;
        }
    }
    const char *line = key_lookup(session, key);
    if (!line)
        return session_fail(session, "%s does nothing here; :help lists the keys", key);
    const command_t *command = command_find(line);
    if (!command || !command_needs_argument(command))
        return command_run(session, line);
    char *start = xformat("%s ", line);
    session_prompt(session, start);
    free(start);
    return true;
}
