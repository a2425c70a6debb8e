// The tables that features merge into must not clash.
#include <ctype.h>
#include <string.h>

#include "tests/support/unit.h"
#include "tui/feature.h"
#include "tui/session/keys.h"

static void names_are_unique(void **state) {
    (void)state;
    EACH_ENTRY (command_t, command, commands)
        if (command_find(command->name) != command || !command->help || !command->run)
            fail_msg("command %s is declared twice, or in part", command->name);
    EACH_ENTRY (subcommand_t, subcommand, subcommands)
        if (subcommand_find(subcommand->name) != subcommand)
            fail_msg("subcommand %s is declared twice", subcommand->name);
    EACH_FEATURE (feature)
        for (const view_class_t *const *kind = feature->views; kind && *kind; kind++)
            if (view_class_find((*kind)->name) != *kind)
                fail_msg("view %s is declared twice", (*kind)->name);
}

static void no_subcommand_has_two_options_of_one_name(void **state) {
    (void)state;
    EACH_ENTRY (subcommand_t, subcommand, subcommands)
        EACH_ENTRY (option_t, one, options)
            EACH_ENTRY (option_t, other, options)
                if (one != other && strcmp(one->name, other->name) == 0 &&
                    option_applies(one, subcommand) && option_applies(other, subcommand))
                    fail_msg("%s has --%s twice", subcommand->name, one->name);
}

static void check_help(const char *name, const char *help) {
    if (!isupper((unsigned char)*help) || help[strlen(help) - 1] == '.')
        fail_msg("the help of %s must begin with a capital, and end without a full stop", name);
}

static void all_help_is_in_one_style(void **state) {
    (void)state;
    EACH_ENTRY (command_t, command, commands) {
        check_help(command->name, command->help);
        assert_non_null(command_owner->title);
    }
    EACH_ENTRY (subcommand_t, subcommand, subcommands)
        check_help(subcommand->name, subcommand->help);
    EACH_ENTRY (option_t, option, options)
        check_help(option->name, option->help);
}

static bool share_a_word(const char *words, const char *others) {
    char *copy = xstrdup(words ? words : ""), *padded = xformat(" %s ", others ? others : ""),
         *rest;
    bool shared = false;
    for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        char *whole = xformat(" %s ", word);
        shared |= strstr(padded, whole) != NULL;
        free(whole);
    }
    free(copy);
    free(padded);
    return shared;
}

// Commands with a condition may share a key, since their conditions can exclude each other.
static void no_key_is_hidden_by_another(void **state) {
    (void)state;
    EACH_ENTRY (command_t, one, commands)
        EACH_ENTRY (command_t, other, commands)
            if (one != other && !one->applies && !other->applies &&
                share_a_word(one->keys, other->keys) &&
                (one->views ? share_a_word(one->views, other->views) : !other->views))
                fail_msg("%s and %s share a key", one->name, other->name);
}

static void default_keys_exist(void **state) {
    (void)state;
    EACH_ENTRY (command_t, command, commands) {
        char *keys = keys_of(command), *rest;
        for (char *key = strtok_r(keys, " ", &rest); key; key = strtok_r(NULL, " ", &rest))
            if (!key_is_valid(key))
                fail_msg("%s has the key '%s'", command->name, key);
        free(keys);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_unique),
        cmocka_unit_test(no_subcommand_has_two_options_of_one_name),
        cmocka_unit_test(no_key_is_hidden_by_another),
        cmocka_unit_test(default_keys_exist),
        cmocka_unit_test(all_help_is_in_one_style),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
