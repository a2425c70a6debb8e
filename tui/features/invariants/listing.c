#include "tui/features/invariants/listing.h"

#include <string.h>

#include "core/abstract/facts.h"

// Of the time left, and the seconds without --timeout: for generating, and then for proving.
static const double STAGE_SHARE = 0.5, STAGE_SECONDS = 20;
enum { ORIGIN_WIDTH = 19, NEEDED_WIDTH = 8 };

void listing_free(listing_t *listing) {
    inquiry_end(&listing->inquiry);
    vec_free(&listing->facts);
    json_decref(listing->entries);
    *listing = (listing_t){.news = listing->news + 1};
}

// ---- In the job

static index_list_t goals_where(const inquiry_t *inquiry, bool only_valid) {
    index_list_t goals = {0};
    for (uint32_t i = 0; i < inquiry->subject.outcomes.count; i++) {
        const outcome_t *outcome = &inquiry->subject.outcomes.items[i];
        if (only_valid ? outcome->result.verdict == VERDICT_VALID
                       : outcome->wanted || goal_is_obligation(&inquiry->system->goals.items[i]))
            vec_push(&goals, i);
    }
    return goals;
}

static bool mark_needed(const inquiry_t *inquiry, const prover_t *prover, const lemma_list_t *facts,
                        uint32_t index, json_t *entries) {
    const goal_t *goal = &inquiry->system->goals.items[index];
    bitset_t *needed = facts_needed(prover, facts, goal->term);
    if (!needed)
        return false;
    BITSET_EACH (fact, needed)
        json_array_append_new(json_object_get(json_array_get(entries, fact), "needed_by"),
                              json_of_text(goal->name));
    free(needed);
    return true;
}

static void send_facts(job_t *job, const inquiry_t *inquiry, const prover_t *prover,
                       bool complete) {
    index_list_t valid = goals_where(inquiry, true);
    term_list_t kept = inquiry_terms(inquiry, &valid);
    lemma_list_t facts = {0};
    store_facts(prover->store, 0, &facts);
    size_t known = facts.count;
    facts.count = 0;
    complete &= facts_list(prover, &kept, &facts);

    json_t *entries = json_array();
    for (size_t i = 0; i < facts.count; i++) {
        json_t *entry = json_of_lemma(inquiry, facts.items[i]);
        json_object_set_new(entry, "needed_by", json_array());
        json_array_append_new(entries, entry);
    }
    for (size_t i = 0; i < valid.count; i++)
        if (inquiry->subject.outcomes.items[valid.items[i]].wanted)
            complete &= mark_needed(inquiry, prover, &facts, valid.items[i], entries);

    packet_t event = inquiry_event(inquiry);
    packet_put_lemmas(&event, inquiry->system, &facts);
    packet_put_json(&event, entries);
    packet_put(&event, known - facts.count);
    packet_put(&event, complete);
    job_send(job, &event);
    json_decref(entries);
    vec_free(&facts);
    vec_free(&kept);
    vec_free(&valid);
}

// The generated facts go out first, as proving may take long.
static void find_facts(job_t *job, void *context) {
    inquiry_t *inquiry = context;
    prover_t prover = inquiry_prover(inquiry, job), staged = prover;
    stop_t generating = inquiry_stage(&prover, STAGE_SHARE, STAGE_SECONDS);
    staged.stop = &generating;
    bool generated = facts_generate(&staged, NULL);
    send_facts(job, inquiry, &prover, false);

    index_list_t goals = goals_where(inquiry, false);
    stop_t proving = inquiry_stage(&prover, STAGE_SHARE, STAGE_SECONDS);
    staged.stop = &proving;
    inquiry_prove(inquiry, &staged, &goals);
    send_facts(job, inquiry, &prover, generated);
    vec_free(&goals);
    store_free(prover.store);
}

// ---- In the parent

static void receive_facts(void *context, packet_t *event) {
    listing_t *listing = context;
    inquiry_receive(&listing->inquiry, event);
    vec_free(&listing->facts);
    json_decref(listing->entries);
    listing->facts = packet_get_lemmas(event, listing->inquiry.system);
    listing->entries = packet_get_json(event);
    listing->implied = packet_get(event);
    listing->complete = packet_get(event);
    listing->news++;
}

const job_class_t listing_job = {.title = "finding invariants",
                                 .run = find_facts,
                                 .receive = receive_facts,
                                 .ended = inquiry_ended};

static void add_fact(const listing_t *listing, const json_t *entry, line_t *line) {
    const json_t *needed_by = json_object_get(entry, "needed_by");
    const json_t *place = json_object_get(entry, "line");
    line_add_field(line, STYLE_MUST, json_array_size(needed_by) ? "needed" : "", NEEDED_WIDTH);
    line_add_field(line, STYLE_DIM, json_text_of(entry, "origin"), ORIGIN_WIDTH);
    line->gutter = NEEDED_WIDTH + ORIGIN_WIDTH;
    line_add_lustre(line, json_text_of(entry, "text"));
    if (place)
        line_format(line, STYLE_DIM, "  -- line %lld", json_integer_value(place));
    for (size_t i = 0; listing->inquiry.system->goals.count > 1 && i < json_array_size(needed_by);
         i++)
        line_format(line, STYLE_DIM, "%s%s",
                    i       ? ", "
                    : place ? ", for "
                            : "  -- for ",
                    json_string_value(json_array_get(needed_by, i)));
}

static bool is_needed(const listing_t *listing, size_t fact) {
    return json_array_size(json_object_get(json_array_get(listing->entries, fact), "needed_by"));
}

void listing_page(const listing_t *listing, page_t *page) {
    for (int needed = 1; needed >= 0; needed--)
        for (uint32_t i = 0; i < listing->facts.count; i++)
            if (is_needed(listing, i) == needed)
                add_fact(listing, json_array_get(listing->entries, i), page_add(page, i));
}

void listing_heading(const listing_t *listing, page_t *page) {
    size_t needed = 0;
    for (size_t i = 0; i < listing->facts.count; i++)
        needed += is_needed(listing, i);
    const inquiry_t *inquiry = &listing->inquiry;
    line_t *line = page_add(page, NONE);
    line_add_count(line, STYLE_STRONG, listing->facts.count, "invariant");
    line_format(line, STYLE_PLAIN, " of node %s", inquiry->system->name);
    if (needed || listing->complete)
        line_format(line, STYLE_PLAIN, ", %zu needed", needed);
    if (listing->implied)
        line_format(line, STYLE_PLAIN, "; %zu more follow from these", listing->implied);
    if (inquiry->job)
        line_add(line, STYLE_UNKNOWN, " (still looking)");
    else if (!listing->complete)
        page_format(page, STYLE_UNKNOWN,
                    "Incomplete (%s): all of these hold, but more may, and more may be needed.",
                    inquiry->trouble ? inquiry->trouble : "out of time");
}

bool listing_write(const listing_t *listing, const char *path) {
    system_t *system = system_clone(listing->inquiry.system);
    size_t number = 0;
    for (size_t i = 0; i < listing->facts.count; i++) {
        if (json_object_get(json_array_get(listing->entries, i), "name"))
            continue;
        char name[32];
        do
            snprintf(name, sizeof name, "lemma_%zu", ++number);
        while (system_find_variable(system, name) != NONE ||
               system_find_goal(system, name) != NONE);
        uint32_t lemma =
            system_add_variable(system, (variable_t){.name = name,
                                                     .role = ROLE_LOCAL,
                                                     .definition = listing->facts.items[i].term,
                                                     .element = NONE});
        vec_push(&system->goals, (goal_t){system->variables.items[lemma].name, "property",
                                          system_var(system, lemma), .site = NONE});
    }
    char *text = lustre_export(system, NULL, NONE);
    bool written = file_write(path, text, strlen(text));
    free(text);
    system_free(system);
    return written;
}
