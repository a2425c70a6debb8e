// The view of what is wrong: with the latest save, and with the config and theme.
#include <string.h>

#include "tui/session/command.h"
#include "tui/session/reader.h"

static void add_diagnostic(page_t *page, const model_t *model, uint32_t index) {
    const diagnostic_t *diagnostic = &model->diagnostics.items[index];
    style_t style = diagnostic->severity == SEVERITY_ERROR ? STYLE_ERROR : STYLE_WARNING;
    char *text = diagnostic_format(&model->sources.items[diagnostic->span.file], diagnostic);
    for (const char *at = text; *at; at += *at == '\n') {
        size_t length = strcspn(at, "\n");
        line_add_bytes(page_add(page, index), at == text ? style : STYLE_PLAIN, at, length);
        at += length;
    }
    free(text);
}

static void build(view_t *view) {
    const session_t *session = view->session;
    const model_t *model = session->broken ? session->broken : session->model;
    line_add(&view->title, STYLE_PLAIN, session->broken ? "Errors" : "Warnings");
    for (uint32_t i = 0; model && i < model->diagnostics.count; i++)
        add_diagnostic(&view->rows, model, i);
    for (size_t i = 0; i < session->problems.count; i++)
        line_append(page_add(&view->rows, NONE), &session->problems.items[i].line);
    if (!view->rows.count)
        page_format(&view->rows, STYLE_DIM, "There are none.");
}

// The source pane has the last good text, so an error's place is in the editor only.
static void enter(view_t *view, size_t row) {
    session_t *session = view->session;
    uint32_t index = view->rows.items[row].tag;
    if (index != NONE && session->broken)
        command_run(session, "edit");
    else if (index != NONE)
        source_reveal(session, session->model->diagnostics.items[index].span, NONE);
}

const view_class_t errors_view = {"errors", PANE_BOTTOM, .wraps = true, .build = build,
                                  .enter = enter};
