// Cores across the set.
#include "tui/features/set/summary.h"

enum { INDENT = 4, NAMED_MEMBERS = 3 };

// The members in which one property is explained.
typedef struct {
    const set_t *set;
    const column_t *column;
    VEC(const member_t *) members;
    VEC(const cell_t *) cells;
    size_t (*counts)[CLASS_KINDS]; // by element
} survey_t;

// An undecided class is no evidence of a change.
static bool changes(const size_t *counts) {
    size_t kinds = 0;
    for (unsigned kind = CLASS_MUST; kind < CLASS_KINDS; kind++)
        kinds += counts[kind] > 0;
    return kinds > 1;
}

// Lists the elements that have the class throughout; or, for CLASS_UNDECIDED, that may yet.
static void add_steady(page_t *page, const survey_t *survey, element_class_t element_class) {
    line_t *line = NULL;
    size_t items = 0;
    for (size_t element = 0; element < survey->column->elements.count; element++) {
        const size_t *counts = survey->counts[element];
        if (element_class == CLASS_UNDECIDED ? !counts[CLASS_UNDECIDED] || changes(counts)
                                             : counts[element_class] < survey->cells.count)
            continue;
        if (!line) {
            line = page_format(page, STYLE_PLAIN, "  ");
            line_format(line, class_style(element_class), "%s in %s: ", class_name(element_class),
                        element_class == CLASS_UNDECIDED ? "some" : "all");
            line->gutter = INDENT;
        }
        line_separate(line, &items);
        line_add(line, STYLE_PLAIN, survey->column->elements.items[element]);
    }
}

static void add_holders(line_t *line, const survey_t *survey, uint32_t element, unsigned kind) {
    size_t named = 0;
    for (size_t i = 0; i < survey->cells.count && named <= NAMED_MEMBERS; i++) {
        if (cell_class(survey->cells.items[i], element) != kind)
            continue;
        line_add(line, STYLE_DIM, named ? "; " : " (");
        line_add(line, STYLE_DIM,
                 named++ < NAMED_MEMBERS ? member_name(survey->set, survey->members.items[i])
                                         : "...");
    }
    line_add(line, STYLE_DIM, ")");
}

static uint64_t pattern_of(const survey_t *survey, uint32_t element) {
    uint64_t hash = 0;
    for (size_t i = 0; i < survey->cells.count; i++)
        hash = hash_mix(hash, cell_class(survey->cells.items[i], element) + 1);
    return hash >> 1;
}

// For some elements that change alike.
static void add_change(page_t *page, const survey_t *survey, const index_list_t *elements) {
    static const unsigned kinds[] = {CLASS_MUST, CLASS_MAY, CLASS_IRRELEVANT, CLASS_ABSENT,
                                     CLASS_UNDECIDED};
    uint32_t element = elements->items[0];
    line_t *head = page_format(page, STYLE_PLAIN, "  ");
    for (size_t items = 0; items < elements->count;) {
        line_separate(head, &items);
        line_add(head, STYLE_STRONG, survey->column->elements.items[elements->items[items - 1]]);
    }
    line_add(head, STYLE_PLAIN, elements->count > 1 ? " change class:" : " changes class:");
    head->gutter = 2;
    for (size_t i = 0; i < COUNT(kinds); i++) {
        size_t count = survey->counts[element][kinds[i]];
        if (!count)
            continue;
        bool absent = kinds[i] == CLASS_ABSENT;
        line_t *line = page_format(page, STYLE_PLAIN, "%*s", INDENT, "");
        line_format(line, absent ? STYLE_DIM : class_style(kinds[i]), "%s in %zu",
                    absent ? "absent" : class_name(kinds[i]), count);
        line->gutter = INDENT + 2;
        add_holders(line, survey, element, kinds[i]);
    }
}

static void add_changes(page_t *page, const survey_t *survey) {
    map_t places = {0};
    VEC(index_list_t) groups = {0};
    for (uint32_t element = 0; element < survey->column->elements.count; element++) {
        if (!changes(survey->counts[element]))
            continue;
        uint64_t pattern = pattern_of(survey, element);
        if (!groups.count || !map_get(&places, pattern)) {
            vec_push(&groups, (index_list_t){0});
            map_put(&places, pattern, groups.count);
        }
        index_list_t *group = &groups.items[map_get(&places, pattern) - 1];
        vec_push(group, element);
    }
    for (size_t i = 0; i < groups.count; i++) {
        add_change(page, survey, &groups.items[i]);
        vec_free(&groups.items[i]);
    }
    vec_free(&groups);
    map_free(&places);
}

static void add_survey(page_t *page, survey_t *survey, uint32_t column) {
    size_t elements = survey->column->elements.count;
    survey->counts = xcalloc(elements, sizeof *survey->counts);
    for (size_t i = 0; i < survey->cells.count; i++)
        for (uint32_t element = 0; element < elements; element++)
            survey->counts[element][cell_class(survey->cells.items[i], element)]++;
    line_t *line = page_format(page, STYLE_HEADING, "Cores of ");
    line_add_column(line, STYLE_HEADING, survey->set, column);
    line_add(line, STYLE_PLAIN, ", over the ");
    line_add_count(line, STYLE_PLAIN, survey->cells.count, "model");
    line_add(line, STYLE_PLAIN, " where it is proved");
    add_steady(page, survey, CLASS_MUST);
    add_steady(page, survey, CLASS_MAY);
    add_steady(page, survey, CLASS_IRRELEVANT);
    add_steady(page, survey, CLASS_UNDECIDED);
    add_changes(page, survey);
    page_add(page, NONE);
    free(survey->counts);
}

void summarise_cores(const set_t *set, page_t *page) {
    for (uint32_t column = 0; column < set->columns.count; column++) {
        survey_t survey = {set, .column = &set->columns.items[column]};
        for (size_t i = 0; survey.column->elements.count && i < set->members.count; i++) {
            const cell_t *cell = member_cell(&set->members.items[i], column);
            if (cell && cell->explained) {
                vec_push(&survey.members, &set->members.items[i]);
                vec_push(&survey.cells, cell);
            }
        }
        if (survey.cells.count)
            add_survey(page, &survey, column);
        vec_free(&survey.members);
        vec_free(&survey.cells);
    }
}
