// Kind 2's constructs that are parsed but not flattened yet.
#include "lustre/flatten.h"

void evaluate_definitions(flattener_t *f, const statement_t *s, assignments_t *assignments) {
    if (s->kind == STATEMENT_EQUATION)
        evaluate_equation(f, s, assignments);
    else
        unsupported(f, s->keyword, "blocks");
}
stream_t evaluate_last(flattener_t *f, const expr_t *e) {
    return unsupported(f, e->span, "last");
}
void flatten_contract(flattener_t *f, bool abstracted) {
    (void)abstracted;
    unsupported(f, f->place.instance->node->label.span, "contracts");
}
stream_t read_mode(flattener_t *f, const expr_t *e) {
    return unsupported(f, e->span, "modes");
}
stream_t evaluate_quantifier(flattener_t *f, const expr_t *e, use_t use) {
    (void)use;
    return unsupported(f, e->span, "quantifiers");
}
stream_t word_operate(flattener_t *f, stream_t l, const expr_t *e, stream_t r) {
    (void)l;
    (void)r;
    return unsupported(f, e->span, "machine integers");
}
stream_t word_negate(flattener_t *f, token_kind_t op, stream_t o) {
    (void)op;
    (void)o;
    return unsupported(f, NOWHERE, "machine integers");
}
stream_t evaluate_word_cast(flattener_t *f, const expr_t *e) {
    return unsupported(f, e->span, "machine integers");
}
stream_t evaluate_bits(flattener_t *f, const expr_t *e) {
    return unsupported(f, e->span, "machine integers");
}
char *lustre_term_text(const system_t *system, term_t term) {
    (void)system;
    return xformat("term~%u", term->id);
}
char *lustre_export(const system_t *system, const bitset_t *cut, uint32_t goal) {
    (void)system;
    (void)cut;
    (void)goal;
    return xstrdup("");
}
bool model_references(const model_t *model, uint32_t file, uint32_t offset, references_t *found) {
    (void)model;
    (void)file;
    (void)offset;
    (void)found;
    return false;
}
