// Where a name is declared, defined and used.
#include "lustre/syntax.h"

// The label in the declaration that a mention stands for, or null.
static const label_t *resolve(const model_t *model, const mention_t *mention) {
    const program_t *program = model->program;
    span_t span = mention->span;
    name_t name = {model->sources.items[span.file].text + span.start, span.end - span.start};
    if (mention->space == SPACE_NODE || mention->space == SPACE_CONTRACT) {
        const node_t *node = program_find_node(program, name, mention->space == SPACE_CONTRACT);
        return node ? &node->label : NULL;
    }
    const node_t *node = mention->node == NONE || mention->space == SPACE_TYPE
                             ? NULL
                             : program->nodes.items[mention->node];
    const table_t *tables[] = {
        node && mention->in_contract ? &node->ghosts : NULL, node ? &node->table : NULL,
        mention->space == SPACE_TYPE ? &program->types : &program->constants};
    for (size_t i = 0; i < COUNT(tables); i++) {
        uint32_t index = tables[i] ? table_find_start(tables[i], &name) : NONE;
        if (index != NONE)
            return &tables[i]->declarations.items[index].label;
    }
    return NULL;
}

static bool starts_with(const model_t *model, span_t span, name_t name) {
    return span.end - span.start >= name.length &&
           memcmp(model->sources.items[span.file].text + span.start, name.text, name.length) == 0;
}

bool model_references(const model_t *model, uint32_t file, uint32_t offset, references_t *found) {
    const program_t *program = model->program;
    const label_t *label = NULL;
    for (size_t i = 0; i < program->mentions.count && !label; i++) {
        span_t span = program->mentions.items[i].span;
        if (span.file == file && span.start <= offset && offset < span.end)
            label = resolve(model, &program->mentions.items[i]);
    }
    if (!label)
        return false;
    *found = (references_t){.declaration = label->span, .definition = label->span};
    bool defined = false;
    for (size_t i = 0; i < program->mentions.count; i++) {
        const mention_t *mention = &program->mentions.items[i];
        span_t span = mention->span;
        if (!starts_with(model, span, label->name) || resolve(model, mention) != label ||
            (span.file == label->span.file && span.start == label->span.start))
            continue;
        span.end = span.start + label->name.length;
        if (mention->defines && !defined)
            found->definition = span;
        else
            vec_push(&found->uses, span);
        defined |= mention->defines;
    }
    return true;
}
