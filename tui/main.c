#include <locale.h>

#include "tui/feature.h"
#include "tui/version.h"

static status_t run(const options_t *options) {
    if (option_given(options, "help")) {
        shell_print_help(options);
    } else if (option_given(options, "version")) {
        char *solver = smt_version();
        printf("gloss %s (Z3 %s)\n", GLOSS_VERSION, solver);
        free(solver);
    } else {
        return options->subcommand->run(options);
    }
    return STATUS_OK;
}

int main(int count, char **arguments) {
    // Only the character set follows the locale: numbers read and print the same everywhere.
    setlocale(LC_CTYPE, "");
    options_t options;
    status_t status = STATUS_ERROR;
    if (options_parse(&options, count, arguments)) {
        shell_begin(&options);
        status = shell_end(run(&options));
    }
    options_free(&options);
    return (int)status;
}
