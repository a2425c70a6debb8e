// One line of the source: its margin, and its text in the colours of syntax and class.
#include <string.h>

#include "tui/feature.h"
#include "tui/session/reader.h"

enum { TAB_STOP = 4, MARK_WIDTH = 4 };

// ---- What is on a line

// The selected call and its callers stand for their nodes. Other nodes show all their calls.
bool reader_shows_call(const session_t *session, uint32_t call) {
    const call_t *calls = session->system->calls.items;
    for (uint32_t chosen = session->call; chosen != NONE; chosen = calls[chosen].parent)
        if (calls[chosen].node_span.start == calls[call].node_span.start &&
            calls[chosen].node_span.file == calls[call].node_span.file)
            return chosen == call;
    return true;
}

static uint32_t call_of(const system_t *system, place_kind_t kind, uint32_t index) {
    return kind == PLACE_ELEMENT ? system->elements.items[index].call
           : kind == PLACE_GOAL  ? system->goals.items[index].call
                                 : index;
}

void reader_find(const session_t *session, place_kind_t kind, span_t span, index_list_t *found) {
    size_t kept = found->count;
    places_find(&session->reader->places, kind, span, found);
    for (size_t i = kept; i < found->count; i++)
        if (reader_shows_call(session, call_of(session->system, kind, found->items[i])))
            found->items[kept++] = found->items[i];
    found->count = kept;
}

uint32_t reader_call_at(const session_t *session, span_t span) {
    index_list_t calls = {0};
    reader_find(session, PLACE_CALL, span, &calls);
    uint32_t call = calls.count ? calls.items[0] : NONE;
    vec_free(&calls);
    return call;
}

// In rising order of which stands for a line that has several. A line's look then changes only
// from undecided, as an element's does.
typedef enum {
    STANDING_GIVEN,
    STANDING_IRRELEVANT,
    STANDING_MAY,
    STANDING_UNDECIDED,
    STANDING_MUST,
    STANDING_CUT,
    STANDING_KINDS,
} standing_t;

static const struct {
    const char *mark, *ascii, *word;
    style_t style;
} looks[] = {
    {"", "", "given", STYLE_PLAIN},       {"·", ".", "irrelevant", STYLE_IRRELEVANT},
    {"MAY", "MAY", "MAY", STYLE_MAY},     {"?", "?", "undecided", STYLE_UNDECIDED},
    {"MUST", "MUST", "MUST", STYLE_MUST}, {"CUT", "CUT", "cut", STYLE_CUT},
};

static standing_t standing_in(const subject_t *subject, const outcome_t *outcome,
                              uint32_t element) {
    static const standing_t standings[] = {STANDING_UNDECIDED, STANDING_MUST, STANDING_MAY,
                                           STANDING_IRRELEVANT};
    if (bitset_has(subject->cut, element))
        return STANDING_CUT;
    if (!outcome || outcome->result.verdict == VERDICT_FALSIFIED ||
        !bitset_has(subject->elements, element))
        return STANDING_GIVEN;
    return standings[outcome_class(outcome, element)];
}

static standing_t standing_of(const session_t *session, uint32_t element) {
    return standing_in(session->subject, session_outcome(session), element);
}

uint32_t reader_foremost(const session_t *session, const index_list_t *elements) {
    uint32_t foremost = NONE;
    standing_t best = STANDING_GIVEN;
    for (size_t i = 0; i < elements->count; i++) {
        standing_t standing = standing_of(session, elements->items[i]);
        if (!i || standing > best) {
            foremost = elements->items[i];
            best = standing;
        }
    }
    return foremost;
}

static bool is_class(standing_t standing) {
    return standing == STANDING_MUST || standing == STANDING_MAY || standing == STANDING_IRRELEVANT;
}

// Its class before the last reload or cut, if it had one and now has another; else STANDING_GIVEN.
static standing_t former_standing(const session_t *session, uint32_t element) {
    const system_t *system = session->system;
    standing_t now = standing_of(session, element);
    const subject_t *old = analysis_find_subject(session->previous, system->name);
    if (!old || !is_class(now))
        return STANDING_GIVEN;
    uint32_t goal = system_find_goal(old->system, system->goals.items[session->goal].name);
    uint32_t same = system_find_element(old->system, system->elements.items[element].name);
    if (goal == NONE || same == NONE)
        return STANDING_GIVEN;
    standing_t then = standing_in(old, &old->outcomes.items[goal], same);
    return is_class(then) && then != now ? then : STANDING_GIVEN;
}

// ---- For decorators

void source_paint(source_line_t *line, span_t span, style_t style) {
    if (!span_touches(span, line->span))
        return;
    uint32_t start = span.start > line->span.start ? span.start : line->span.start;
    uint32_t end = span.end < line->span.end ? span.end : line->span.end;
    memset(line->styles + (start - line->span.start), style, end - start);
}

further_equation_t source_equation(const session_t *session, const source_line_t *line,
                                   uint32_t element) {
    return places_equation_at(&session->reader->places, session->system, element, line->span);
}

static void add_sites(const system_t *system, span_t span, uint32_t root, index_list_t *sites) {
    const site_t *all = system->sites.items;
    if (root == NONE || !span_touches(all[root].span, span))
        return;
    for (size_t i = 0; i < sites->count; i++)
        if (sites->items[i] == root)
            return;
    size_t next = sites->count;
    vec_push(sites, root);
    for (; next < sites->count; next++)
        for (uint32_t child = all[sites->items[next]].first_child; child != NONE;
             child = all[child].next_sibling)
            if (span_touches(all[child].span, span))
                vec_push(sites, child);
}

void source_sites(const session_t *session, const source_line_t *line, index_list_t *sites) {
    const system_t *system = session->system;
    for (size_t i = 0; i < line->elements.count; i++)
        add_sites(system, line->span, system->elements.items[line->elements.items[i]].site, sites);
    for (size_t i = 0; i < line->goals.count; i++)
        add_sites(system, line->span, system->goals.items[line->goals.items[i]].site, sites);
}

// ---- Classes and verdicts

// Of a line's elements, of which a node with many calls has thousands.
typedef struct {
    uint8_t *each;
    size_t counts[STANDING_KINDS], kinds;
} standings_t;

static standings_t standings_of(const session_t *session, const index_list_t *elements) {
    standings_t all = {.each = xcalloc(elements->count, 1)};
    for (size_t i = 0; i < elements->count; i++) {
        all.each[i] = standing_of(session, elements->items[i]);
        all.kinds += all.counts[all.each[i]]++ == 0;
    }
    return all;
}

static void paint_classes(const session_t *session, source_line_t *line, const standings_t *all) {
    // Those that stand for the line are painted last.
    for (standing_t standing = STANDING_IRRELEVANT; standing < STANDING_KINDS; standing++)
        for (size_t i = 0; all->counts[standing] && i < line->elements.count; i++)
            if (all->each[i] == standing)
                source_paint(line,
                             source_equation(session, line, line->elements.items[i]).name_span,
                             looks[standing].style);
}

// A statement whose elements are all irrelevant, or all cut, takes that look as a whole.
static void paint_statements(const session_t *session, source_line_t *line,
                             const standings_t *all) {
    const uint32_t *elements = line->elements.items;
    for (size_t first = 0, next; first < line->elements.count; first = next) {
        span_t span = source_equation(session, line, elements[first]).span;
        standing_t standing = all->each[first];
        bool alike = true;
        for (next = first; next < line->elements.count &&
                           source_equation(session, line, elements[next]).span.start == span.start;
             next++)
            alike &= all->each[next] == standing;
        if (alike && (standing == STANDING_IRRELEVANT || standing == STANDING_CUT))
            source_paint(line, span, looks[standing].style);
    }
}

// Where the calls shown together, or the elements of one line, differ in class.
static void add_mixture(source_line_t *line, const standings_t *all) {
    const char *separator = "  ";
    for (standing_t standing = STANDING_KINDS;
         all->kinds > 1 && standing-- > STANDING_IRRELEVANT;) {
        if (!all->counts[standing])
            continue;
        line_add(&line->beside, STYLE_DIM, separator);
        line_format(&line->beside, looks[standing].style, "%zu %s", all->counts[standing],
                    looks[standing].word);
        separator = ", ";
    }
}

// Returns whether the line's class has changed.
static bool mark_class(const session_t *session, source_line_t *line) {
    uint32_t element = reader_foremost(session, &line->elements);
    if (element == NONE)
        return false;
    bool continued = source_equation(session, line, element).span.start < line->span.start;
    standings_t all = standings_of(session, &line->elements);
    paint_statements(session, line, &all);
    paint_classes(session, line, &all);
    if (!continued)
        add_mixture(line, &all);
    free(all.each);
    standing_t standing = standing_of(session, element);
    if (continued) {
        if (standing > STANDING_IRRELEVANT && standing != STANDING_UNDECIDED)
            line_add(&line->mark, looks[standing].style,
                     standing == STANDING_MAY ? glyph("┆", ":") : glyph("│", "|"));
        return false;
    }
    line_add(&line->mark, looks[standing].style,
             glyph(looks[standing].mark, looks[standing].ascii));
    standing_t former = former_standing(session, element);
    if (former != STANDING_GIVEN)
        line_format(&line->beside, STYLE_CHANGED, "  was %s", looks[former].word);
    return former != STANDING_GIVEN;
}

// The worst verdict among the goals that start on the line.
static void mark_verdict(const session_t *session, source_line_t *line) {
    const goal_t *worst = NULL;
    verdict_t verdict = VERDICT_UNKNOWN;
    for (size_t i = 0; i < line->goals.count; i++) {
        const goal_t *goal = &session->system->goals.items[line->goals.items[i]];
        const outcome_t *outcome = &session->subject->outcomes.items[line->goals.items[i]];
        status_t so_far = worst ? verdict_status(worst, verdict) : STATUS_OK;
        if (outcome->wanted && goal->span.start >= line->span.start &&
            (!worst ||
             status_worst(so_far, verdict_status(goal, outcome->result.verdict)) != so_far)) {
            worst = goal;
            verdict = outcome->result.verdict;
        }
    }
    if (!worst)
        return;
    style_t style = verdict_style(worst, verdict);
    if (!line->elements.count)
        line_add(&line->mark, style, verdict_glyph(worst, verdict));
    // An obligation has no statement of its own that would say what the mark is for.
    if (line->elements.count || worst->site == NONE)
        line_format(&line->beside, style, "  %s %s", verdict_glyph(worst, verdict), worst->kind);
}

// Leaves decorators with one call.
static void narrow(const session_t *session, source_line_t *line) {
    const system_t *system = session->system;
    index_list_t calls = {0};
    reader_find(session, PLACE_CALL, line->span, &calls);
    line->together = calls.count > 1;
    line->call = line->elements.count ? system->elements.items[line->elements.items[0]].call
                 : calls.count        ? calls.items[0]
                 : line->goals.count  ? system->goals.items[line->goals.items[0]].call
                                      : NONE;
    vec_free(&calls);
    index_list_t *lists[] = {[PLACE_ELEMENT] = &line->elements, [PLACE_GOAL] = &line->goals};
    for (place_kind_t kind = 0; kind < COUNT(lists); kind++) {
        size_t kept = 0;
        for (size_t i = 0; i < lists[kind]->count; i++)
            if (call_of(system, kind, lists[kind]->items[i]) == line->call)
                lists[kind]->items[kept++] = lists[kind]->items[i];
        lists[kind]->count = kept;
    }
}

// ---- Drawing

static int number_width(const source_t *source) {
    int width = 2;
    for (size_t lines = source->lines.count; lines >= 100; lines /= 10)
        width++;
    return width;
}

// Without printf, as a search draws every line.
static void add_number(line_t *line, const source_t *source, uint32_t number) {
    char digits[sizeof "4294967295"];
    size_t width = (size_t)number_width(source);
    for (size_t i = width; i-- > 0; number /= 10)
        digits[i] = number ? (char)('0' + number % 10) : ' ';
    line_add_bytes(line, STYLE_LINE_NUMBER, digits, width);
}

size_t reader_gutter(const source_t *source) {
    return (size_t)number_width(source) + 1 + MARK_WIDTH + 1;
}

// Steps over one character of source text that stands at `*cell`.
static size_t advance(const char *text, size_t length, size_t *cell) {
    uint32_t character;
    size_t cells, size = text_next(text, length, &character, &cells);
    *cell += *text == '\t' ? TAB_STOP - *cell % TAB_STOP : cells;
    return size;
}

uint32_t reader_offset_at(const source_t *source, uint32_t number, size_t cell) {
    span_t span = source_line_span(source, number);
    for (size_t reached = 0; span.start < span.end;) {
        size_t size = advance(source->text + span.start, span.end - span.start, &reached);
        if (reached > cell)
            break;
        span.start += size;
    }
    return span.start;
}

static void add_text(line_t *line, const char *text, const uint8_t *styles, size_t length,
                     size_t wanted, size_t *wanted_at) {
    size_t base = line->text.count, plain = text_plain_length(text, length);
    line_add_bytes(line, STYLE_PLAIN, text, plain);
    memcpy(line->styles.items + base, styles, plain);
    if (wanted < plain && wanted_at)
        *wanted_at = base + wanted;
    for (size_t at = plain, end, cell = plain; at < length; at = end) {
        if (at == wanted && wanted_at)
            *wanted_at = line->text.count;
        size_t start = cell;
        end = at + advance(text + at, length - at, &cell);
        if (text[at] == '\t') {
            line_add_bytes(line, styles[at], "    ", cell - start);
            continue;
        }
        while (end < length && styles[end] == styles[at] && text[end] != '\t' && end != wanted) {
            bool simple = text_is_plain(text[end]);
            cell += simple;
            end += simple ? 1 : advance(text + end, length - end, &cell);
        }
        line_add_bytes(line, styles[at], text + at, end - at);
    }
}

void reader_draw_line(session_t *session, uint32_t file, uint32_t number, span_t name, line_t *line,
                      size_t *name_at) {
    const source_t *source = &session->model->sources.items[file];
    source_line_t drawn = {.span = source_line_span(source, number)};
    drawn.span.file = file;
    size_t length = drawn.span.end - drawn.span.start;
    drawn.styles = xcalloc(length + 1, 1);
    syntax_to_styles(reader_colours(session, file) + drawn.span.start, drawn.styles, length);

    reader_find(session, PLACE_ELEMENT, drawn.span, &drawn.elements);
    reader_find(session, PLACE_GOAL, drawn.span, &drawn.goals);
    bool changed = mark_class(session, &drawn);
    mark_verdict(session, &drawn);
    narrow(session, &drawn);
    EACH_FEATURE (feature)
        if (feature->decorate)
            feature->decorate(session, &drawn);
    source_paint(&drawn, name, STYLE_LINK);

    add_number(line, source, number);
    line_add(line, changed ? STYLE_CHANGED : STYLE_LINE_NUMBER, changed ? "*" : " ");
    line_append(line, &drawn.mark);
    line->gutter = reader_gutter(source);
    line_pad(line, line->gutter);
    add_text(line, source->text + drawn.span.start, drawn.styles, length,
             name.start - drawn.span.start, name_at);
    line->trailer = drawn.beside.text.count ? line->text.count : 0;
    line_append(line, &drawn.beside);

    vec_free(&drawn.elements);
    vec_free(&drawn.goals);
    line_free(&drawn.mark);
    line_free(&drawn.beside);
    free(drawn.styles);
}
