#include "tui/features/coverage/findings.h"

static const struct {
    const char *word, *reason;
} kinds[] = {
    [FINDING_NO_RUN] = {"inconsistent", "no-run"}, [FINDING_FINITE] = {"dead-end", "every-run"},
    [FINDING_DEAD_END] = {"dead-end", "some-run"}, [FINDING_ANTECEDENT] = {"vacuous", "antecedent"},
    [FINDING_ASSUMED] = {"vacuous", "assertions"}, [FINDING_SUBFORMULA] = {"vacuous", "subformula"},
};

const char *finding_word(const finding_t *finding) {
    return kinds[finding->kind].word;
}

static void add_site(line_t *line, const model_t *model, const system_t *system, uint32_t index) {
    const site_t *site = &system->sites.items[index];
    line_add_quote(line, model, site->span);
    line_add(line, STYLE_DIM, " (");
    line_add_place(line, model, system, site->span, site->call);
    line_add(line, STYLE_DIM, ")");
}

void line_add_finding(line_t *line, const model_t *model, const system_t *system,
                      const finding_t *finding) {
    switch (finding->kind) {
    case FINDING_NO_RUN:
        line_add(line, STYLE_PLAIN, "the assertions admit no run, so every property holds");
        break;
    case FINDING_FINITE:
        line_add(line, STYLE_PLAIN, "the assertions end every run after at most ");
        line_add_count(line, STYLE_PLAIN, finding->steps, "step");
        break;
    case FINDING_DEAD_END:
        line_add(line, STYLE_PLAIN, "the assertions can leave a run with no way on after ");
        line_add_count(line, STYLE_PLAIN, finding->steps, "step");
        break;
    case FINDING_ANTECEDENT:
        line_add(line, STYLE_PLAIN, "the antecedent ");
        add_site(line, model, system, finding->site);
        line_add(line, STYLE_PLAIN, " never holds");
        break;
    case FINDING_ASSUMED:
        line_add(line, STYLE_PLAIN, "it follows from assertions alone");
        break;
    case FINDING_SUBFORMULA:
        add_site(line, model, system, finding->site);
        line_add(line, STYLE_PLAIN, " does not matter");
        break;
    }
}

json_t *json_of_finding(const model_t *model, const system_t *system, const finding_t *finding) {
    line_t message = {0};
    line_add_finding(&message, model, system, finding);
    json_t *json = json_pack("{ss ss so ss}", "kind", finding_word(finding), "reason",
                             kinds[finding->kind].reason, "node", json_of_text(system->name),
                             "message", line_text(&message));
    line_free(&message);
    if (finding->goal != NONE)
        json_object_set_new(json, "property",
                            json_of_text(system->goals.items[finding->goal].name));
    else
        json_object_set_new(json, "steps", json_integer(finding->steps));
    if (finding->site != NONE)
        json_set_place(json, model, system->sites.items[finding->site].span);
    json_set_conflict(json, "elements", system, &finding->conflict);
    if (finding->trace)
        json_object_set_new(json, "trace", json_of_trace(system, finding->trace));
    return json;
}
