#include "tui/session/writing.h"

#include "tui/shell/shell.h"

bool option_may_write(const analysis_t *analysis, const char *option, unsigned flags) {
    const char *path = option_text(analysis->options, option);
    const char *refusal = path ? destination_refusal(analysis->model, path, flags) : NULL;
    if (refusal)
        shell_fail("--%s: %s is %s: give another file", option, path, refusal);
    return !refusal;
}

bool command_may_write(session_t *session, const char *path, unsigned flags) {
    flags |= session->scripted ? 0 : DESTINATION_ON_SCREEN;
    const char *refusal = destination_refusal(session->model, path, flags);
    return !refusal || session_fail(session, "%s is %s: give another file", path, refusal);
}
