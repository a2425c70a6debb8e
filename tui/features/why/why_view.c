// The why pane: in a few sentences, why the selected element has its class.
#include "tui/features/cores/choice.h"
#include "tui/features/cores/listing.h"
#include "tui/features/trace/open.h"
#include "tui/features/why/failure.h"
#include "tui/features/why/views.h"

enum { NAMES_SHOWN = 6, RANGES_SHOWN = 8, CUT_SETS_SHOWN = 20 };

static const goal_t *goal_of(const session_t *session) {
    return &session->system->goals.items[session->goal];
}

bitset_t *telling_cut(const session_t *session) {
    const explanation_t *explanation = session_explanation(session);
    if (!explanation || session->element == NONE)
        return NULL;
    bitset_t *cut = bitset_new(explanation->must->size);
    if (bitset_has(explanation->must, session->element))
        bitset_add(cut, session->element);
    for (size_t i = 0; i < explanation->cut_sets.count; i++)
        if (bitset_has(explanation->cut_sets.items[i], session->element))
            bitset_unite(cut, explanation->cut_sets.items[i]);
    if (bitset_has(cut, session->element))
        return cut;
    free(cut);
    return NULL;
}

static void add_how(line_t *line, const session_t *session) {
    line_add(line, STYLE_PLAIN, session->scripted ? "." : ": ");
    if (session->scripted)
        return;
    line_add(line, STYLE_KEY, "Enter");
    line_add(line, STYLE_PLAIN, " shows how.");
}

static void add_failure(page_t *page, session_t *session, const bitset_t *cut) {
    const failure_t *failure = failure_find(session, cut);
    size_t count = bitset_count(cut);
    line_t *line = count > 2 ? page_format(page, STYLE_PLAIN, "With all %zu cut, ", count)
                             : page_format(page, STYLE_PLAIN, "With %s cut, ",
                                           count == 2 ? "both" : "only it");
    line_format(line, STYLE_PLAIN, "%s fails", goal_of(session)->name);
    if (failure && failure->trace)
        line_format(line, STYLE_PLAIN, " %s step %zu", failure->shortest ? "at" : "by",
                    failure->trace->length - 1);
    add_how(line, session);
}

// "1, 4-6", for the cores that hold the element.
static void add_core_numbers(line_t *line, const bitset_list_t *cores, uint32_t element) {
    size_t ranges = 0;
    for (size_t first = 0, end; first < cores->count; first = end + 1) {
        for (end = first; end < cores->count && bitset_has(cores->items[end], element);)
            end++;
        if (end == first)
            continue;
        line_add(line, STYLE_PLAIN, ranges ? ", " : "");
        if (ranges++ == RANGES_SHOWN) {
            line_add(line, STYLE_PLAIN, glyph("…", "..."));
            return;
        }
        line_format(line, STYLE_PLAIN, "%zu", first + 1);
        if (end > first + 1)
            line_format(line, STYLE_PLAIN, "-%zu", end);
    }
}

static void add_cores_holding(line_t *line, const explanation_t *explanation, uint32_t element) {
    size_t holding = 0;
    for (size_t i = 0; i < explanation->cores.count; i++)
        holding += bitset_has(explanation->cores.items[i], element);
    if (!holding) {
        line_add(line, STYLE_PLAIN, "in some core that is not found yet.");
        return;
    }
    line_format(line, STYLE_PLAIN, "in %zu of ", holding);
    line_add_count(line, STYLE_PLAIN, explanation->cores.count, "core");
    line_format(line, STYLE_PLAIN, "%s (%s ", explanation->complete ? "" : " so far",
                holding == 1 ? "core" : "cores");
    add_core_numbers(line, &explanation->cores, element);
    line_add(line, STYLE_PLAIN, ").");
}

// The rows are tagged with their cut sets' places.
static void add_cut_sets(page_t *page, const session_t *session, const bitset_list_t *cut_sets,
                         size_t count) {
    page_format(page, STYLE_DIM, "It also fails with it and only these cut:");
    for (uint32_t i = 0, shown = 0; i < cut_sets->count && shown < CUT_SETS_SHOWN; i++) {
        if (!bitset_has(cut_sets->items[i], session->element))
            continue;
        bitset_t *others = bitset_clone(cut_sets->items[i]);
        bitset_remove(others, session->element);
        line_t *line = page_add(page, i);
        line_add(line, STYLE_DIM, glyph("• ", "* "));
        line->gutter = line_width(line);
        line_add_elements(line, STYLE_LINK, session->system, others);
        free(others);
        shown++;
    }
    if (count > CUT_SETS_SHOWN)
        page_format(page, STYLE_DIM, "and %zu more in :cut-sets", count - CUT_SETS_SHOWN);
}

static void explain_may(page_t *page, session_t *session, const bitset_t *cut) {
    const bitset_list_t *cut_sets = &session_explanation(session)->cut_sets;
    size_t holding = 0;
    bool pairs = true;
    for (size_t i = 0; i < cut_sets->count; i++) {
        if (bitset_has(cut_sets->items[i], session->element)) {
            holding++;
            pairs &= bitset_count(cut_sets->items[i]) == 2;
        }
    }
    bitset_t *others = bitset_clone(cut);
    bitset_remove(others, session->element);
    line_t *line = page_add(page, NONE);
    line_add(line, STYLE_PLAIN, holding > 1 && !pairs ? "Some of " : "");
    line_add_names(line, STYLE_MAY, session->system, others, holding == 1 ? "or" : "and",
                   NAMES_SHOWN);
    line_format(line, STYLE_PLAIN, "%s can stand in for it.",
                holding > 1 && pairs ? " together" : "");
    free(others);
    add_failure(page, session, cut);
    if (holding > 1)
        add_cut_sets(page, session, cut_sets, holding);
}

static void explain_class(page_t *page, session_t *session) {
    const explanation_t *explanation = session_explanation(session);
    element_class_t element_class = outcome_class(session_outcome(session), session->element);
    const char *goal = goal_of(session)->name;
    line_t *line = page_format(page, class_style(element_class), "%s", class_name(element_class));
    line_add(line, STYLE_PLAIN, ": ");
    bitset_t *cut = telling_cut(session);
    if (element_class == CLASS_MUST && cut) {
        line_add(line, STYLE_PLAIN, "in every core.");
        add_failure(page, session, cut);
    } else if (element_class == CLASS_MAY || cut) {
        add_cores_holding(line, explanation, session->element);
        if (cut)
            explain_may(page, session, cut);
        else
            page_format(page, STYLE_PLAIN, "What can stand in for it is not known yet.");
    } else if (element_class == CLASS_UNDECIDED) {
        line_add(line, STYLE_PLAIN,
                 session->analysis->job ? "still being worked out." : "the search ended first.");
        if (explanation && explanation->quick)
            page_format(page, STYLE_PLAIN, "%s",
                        bitset_has(explanation->quick, session->element)
                            ? "The proof uses it, but another may not."
                            : "The proof does not use it, so it is not MUST.");
    } else if (!within_cone(session, session->element)) {
        line_format(line, STYLE_PLAIN, "outside the cone of %s.", goal);
        page_format(page, STYLE_PLAIN, "Neither %s nor an assertion depends on it.", goal);
    } else {
        line_format(line, STYLE_PLAIN, "inside the cone of %s, but not needed.", goal);
        page_format(page, STYLE_PLAIN, "No minimal core holds it.");
    }
    free(cut);
}

static void build(view_t *view) {
    session_t *session = view->session;
    const outcome_t *outcome = session_outcome(session);
    page_t *page = &view->rows;
    line_add(&view->title, STYLE_TITLE, "Why");
    if (outcome && outcome->result.verdict != VERDICT_VALID)
        line_format(&view->title, STYLE_TITLE, " %s", goal_of(session)->name);
    else if (session->element != NONE)
        line_format(&view->title, STYLE_TITLE, " %s",
                    session->system->elements.items[session->element].name);
    if (session->element != NONE && bitset_has(session->subject->cut, session->element))
        page_format(page, STYLE_CUT, "You have cut %s.",
                    session->system->elements.items[session->element].name);
    if (!outcome) {
        page_format(page, STYLE_DIM, "No property is selected.");
    } else if (outcome->result.trace) {
        add_how(page_format(page, STYLE_PLAIN, "%s is %s at step %zu", goal_of(session)->name,
                            verdict_word(goal_of(session), VERDICT_FALSIFIED),
                            outcome->result.trace->length - 1),
                session);
    } else if (outcome->result.verdict == VERDICT_UNKNOWN) {
        page_format(page, STYLE_PLAIN,
                    "%s is unknown, so it has no cores. :proof shows its bounded core and its "
                    "counterexample to induction.",
                    goal_of(session)->name);
    } else if (session->element == NONE) {
        page_format(page, STYLE_DIM, "Move to an equation or an assertion.");
    } else if (bitset_has(session->subject->cut, session->element)) {
        page_format(page, STYLE_PLAIN, "%s holds without it.", goal_of(session)->name);
    } else if (!bitset_has(session->subject->elements, session->element)) {
        page_format(page, STYLE_PLAIN,
                    "It is given: every core keeps it. To weigh it too, use --elements all.");
    } else {
        explain_class(page, session);
    }
}

bool open_telling_run(session_t *session) {
    const outcome_t *outcome = session_outcome(session);
    if (outcome && outcome->result.trace)
        return command_run(session, "trace");
    if (!require_explanation(session) || session_element_named(session, "") == NONE)
        return false;
    bitset_t *cut = telling_cut(session);
    if (!cut)
        return session_fail(session, "no cut set is known that holds %s",
                            session->system->elements.items[session->element].name);
    failure_open(session, cut);
    free(cut);
    return true;
}

static void enter(view_t *view, size_t row) {
    uint32_t place = view->rows.items[row].tag;
    if (place == NONE)
        open_telling_run(view->session);
    else
        failure_open(view->session, session_explanation(view->session)->cut_sets.items[place]);
}

const view_class_t why_view = {
    .name = "why", .pane = PANE_DETAIL, .wraps = true, .build = build, .enter = enter};
