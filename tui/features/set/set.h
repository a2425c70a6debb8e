// A model set, and what is known of each member. It is filled from the members' lines of JSON,
// whether those come from a worker or from saved reports, and keeps little of each.
#ifndef TUI_FEATURES_SET_SET_H
#define TUI_FEATURES_SET_SET_H

#include "core/family/family.h"
#include "tui/feature.h"

enum { MOST_MEMBERS = 100000 };

// The class of an element that a variant lacks; the others are element_class_t.
enum { CLASS_ABSENT = CLASS_IRRELEVANT + 1, CLASS_KINDS };

// One property of one member.
typedef struct {
    uint32_t column;
    verdict_t verdict; // as in result_t, so a witness that is reached is falsified
    reuse_t reuse;
    unsigned steps;            // of the counterexample, or cleared
    const char *engine, *from; // or null
    VEC(uint8_t) classes;      // by the column's elements; see cell_class
    bool explained, incomplete;
} cell_t;

typedef struct {
    const char *node;
    goal_t goal; // its name, and whether it is a witness
    VEC(const char *) elements;
    name_map_t element_names;
} column_t;

typedef enum { MEMBER_WAITING, MEMBER_WORKING, MEMBER_DONE, MEMBER_BROKEN } member_state_t;

// One file with one value for each constant that is varied.
typedef struct {
    const char *path, *label;
    const override_t *overrides;
    size_t override_count;
    size_t place; // in the whole set, of which this may be a shard

    member_state_t state;
    VEC(cell_t) cells;
    const char *trouble; // why it is broken or was cut short, or null
    double seconds;
    json_t *report; // while it is still needed
    char *store;    // what the explorer can start from, or null
} member_t;

// All zeroes is the empty one.
typedef struct {
    VEC(member_t) members; // by place
    size_t whole;          // the number of members in all shards
    index_list_t order;    // in which to check them
    VEC(column_t) columns;
    bool several_nodes; // in one member; else columns go by the property's name alone

    name_map_t column_names, text_names;
    VEC(const char *) texts;
    arena_t arena;
} set_t;

void set_free(set_t *set);
// One copy of the text, which lasts as long as the set. Null for null.
const char *set_text(set_t *set, const char *text);
// Copies the path and the overrides.
member_t *set_add_member(set_t *set, const char *path, const override_t *overrides, size_t count,
                         size_t place);

// The members that the command line's files, folders, --vary and --shard make. False after an
// error, which it prints.
bool set_from_options(set_t *set, const options_t *options);
// The same from files of JSON lines. With `keep`, each member's `report` is its line.
bool set_from_reports(set_t *set, const options_t *options, bool keep);

// Adds the fields that say which member a report is about.
void member_sign(const set_t *set, const member_t *member, json_t *report);
// Replaces the member's cells, time and trouble, and makes it done or broken.
void member_take_report(set_t *set, member_t *member, const json_t *report);
// Puts into `report` each property of `earlier` that had got further.
void report_keep_best(json_t *report, const json_t *earlier);
load_options_t member_loading(const member_t *member, const options_t *options);

// Null if the member has no such property.
const cell_t *member_cell(const member_t *member, uint32_t column);
unsigned cell_class(const cell_t *cell, uint32_t element);
status_t member_status(const set_t *set, const member_t *member);

#endif
