// Any bytes give a model or an error, and a model's export reads back.
#include <string.h>

#include "lustre/lustre.h"
#include "tests/fuzz/fuzz.h"

static void check_diagnostics(const model_t *model) {
    bool any_error = false;
    for (size_t i = 0; i < model->diagnostics.count; i++) {
        const diagnostic_t *diagnostic = &model->diagnostics.items[i];
        char *text = diagnostic_format(&model->sources.items[diagnostic->span.file], diagnostic);
        REQUIRE(!strchr(text, '\033'));
        free(text);
        any_error |= diagnostic->severity == SEVERITY_ERROR;
    }
    REQUIRE(any_error == model_failed(model));
}

static void check_export(const system_t *system) {
    char *text = lustre_export(system, NULL, NONE);
    model_t *again = model_load_text("export.lus", text, strlen(text), NULL);
    for (size_t i = 0; model_failed(again) && i < again->diagnostics.count; i++)
        fprintf(stderr, "export: %s\n", again->diagnostics.items[i].message);
    REQUIRE(!model_failed(again));
    model_free(again);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *classes = xcalloc(size, 1);
    lustre_colour((const char *)data, size, classes);
    free(classes);

    load_options_t options = {.compositional = size % 4 == 0};
    model_t *model = model_load_text("fuzz.lus", (const char *)data, size, &options);
    check_diagnostics(model);
    references_t references;
    if (!model_failed(model) && model_references(model, 0, (uint32_t)size / 2, &references))
        vec_free(&references.uses);
    for (size_t i = 0; i < model->systems.count; i++)
        check_export(model->systems.items[i]);
    model_free(model);
    return 0;
}
