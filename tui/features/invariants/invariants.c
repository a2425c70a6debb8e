// `gloss invariants`, and its view.
#include <errno.h>
#include <string.h>

#include "tui/features/invariants/listing.h"
#include "tui/session/writing.h"

extern const feature_t invariants_feature;

static json_t *json_of_listing(const listing_t *listing) {
    json_t *json = inquiry_json(&listing->inquiry);
    json_object_set_new(json, "complete", json_boolean(listing->complete));
    json_object_set_new(json, "invariants",
                        listing->entries ? json_incref(listing->entries) : json_array());
    json_object_set_new(json, "implied", json_integer((json_int_t)listing->implied));
    return json;
}

static status_t list_node(const analysis_t *analysis, const subject_t *subject) {
    if (!option_may_write(analysis, "lemmas", DESTINATION_LUSTRE))
        return STATUS_ERROR;
    listing_t listing = {0};
    inquiry_begin(&listing.inquiry, analysis, subject, NONE);
    job_start(&listing.inquiry.job, &listing_job, &listing, options_deadline(analysis->options));
    shell_wait(NULL, NULL);

    status_t status = status_worst(inquiry_status(&listing.inquiry),
                                   listing.complete ? STATUS_OK : STATUS_UNKNOWN);
    const char *path = option_text(analysis->options, "lemmas");
    if (path && !listing_write(&listing, path))
        status = shell_fail("cannot write %s: %s", path, strerror(errno));
    if (option_given(analysis->options, "json")) {
        shell_print_json(json_of_listing(&listing));
    } else if (!options_piped(analysis->options)) {
        page_t page = {0};
        listing_page(&listing, &page);
        listing_heading(&listing, &page);
        inquiry_report(&listing.inquiry, &page);
        shell_print_page(&page);
    }
    listing_free(&listing);
    return status;
}

static status_t run_invariants(const options_t *options) {
    return inquire_from_shell(options, option_given(options, "lemmas") ? "lemmas" : NULL,
                              list_node);
}

// ---- In a session

static listing_t *listing_of(session_t *session) {
    return session_state(session, &invariants_feature);
}

static void start_listing(session_t *session) {
    listing_t *listing = listing_of(session);
    listing_free(listing);
    inquiry_begin(&listing->inquiry, session->analysis, session->subject, NONE);
    session_start_job(session, &listing->inquiry.job, &listing_job, listing);
}

static void build_view(view_t *view) {
    const listing_t *listing = listing_of(view->session);
    line_add(&view->title, STYLE_PLAIN, "Invariants");
    if (!listing->inquiry.system) {
        page_free(&view->rows);
        return;
    }
    listing_heading(listing, &view->heading);
    view_wrap_heading(view);
    if (view_renew_rows(view, listing->news))
        listing_page(listing, &view->rows);
}

// A goal's own place, or else the equation of the last variable that the fact names.
static bool find_place(const system_t *system, term_t fact, span_t *span, uint32_t *call) {
    for (size_t i = 0; i < system->goals.count; i++) {
        if (system->goals.items[i].term == fact) {
            *span = system->goals.items[i].span;
            *call = system->goals.items[i].call;
            return span->end > span->start;
        }
    }
    term_list_t parts = {0};
    map_t seen = {0};
    *span = (span_t){0};
    term_subterms(fact, &seen, &parts);
    for (size_t i = 0; i < parts.count; i++) {
        uint32_t element = parts.items[i]->op == TERM_VAR
                               ? system->variables.items[parts.items[i]->payload].element
                               : NONE;
        if (element != NONE) {
            *span = system->elements.items[element].name_span;
            *call = system->elements.items[element].call;
        }
    }
    vec_free(&parts);
    map_free(&seen);
    return span->end > span->start;
}

static void reveal_fact(view_t *view, size_t row) {
    const listing_t *listing = listing_of(view->session);
    uint32_t fact = view->rows.items[row].tag, call = 0;
    span_t span;
    if (fact < listing->facts.count &&
        find_place(view->session->system, listing->facts.items[fact].term, &span, &call))
        source_reveal(view->session, span, call);
}

static const view_class_t invariants_view = {
    "invariants",        PANE_BOTTOM,          .wraps = true,       .keeps_rows = true,
    .build = build_view, .moved = reveal_fact, .enter = reveal_fact};

static bool show_invariants(session_t *session, const char *argument) {
    (void)argument;
    const listing_t *listing = listing_of(session);
    if (!listing->complete && !listing->inquiry.job)
        start_listing(session);
    view_focus(session, &invariants_view);
    return true;
}

static bool write_lemmas(session_t *session, const char *path) {
    const listing_t *listing = listing_of(session);
    if (!listing->entries)
        return session_fail(session, "no invariants are listed yet: run `invariants` first");
    if (!command_may_write(session, path, DESTINATION_LUSTRE))
        return false;
    if (!listing_write(listing, path))
        return session_fail(session, "cannot write %s: %s", path, strerror(errno));
    session_say(session, "wrote the model with its lemmas to %s", path);
    return true;
}

static void close_listing(session_t *session) {
    listing_free(listing_of(session));
}

static void follow_changes(session_t *session, unsigned changes) {
    if (!(changes & CHANGE_SYSTEM))
        return;
    close_listing(session);
    if (session->subject && view_find(session, &invariants_view))
        start_listing(session);
}

static const subcommand_t subcommands[] = {
    {"invariants", "FILE", "List all that is known to hold, and what the proofs need of it",
     .run = run_invariants},
    {0},
};

static const option_t options[] = {
    {"lemmas", "OUT.lus", "invariants", "Write the model with each invariant as a property"},
    {"no-invariants", NULL, "abstract checker screen",
     "Run the Checker and the abstractor without the generated invariants"},
    {0},
};

static const command_t commands[] = {
    {"invariants", NULL, "I", "List all that is known to hold", .run = show_invariants},
    {"write-lemmas", "FILE", "w", "Write the model with each invariant as a property",
     .run = write_lemmas, .views = "invariants", .hint = "write"},
    {0},
};

const feature_t invariants_feature = {.title = "Invariants",
                                      .subcommands = subcommands,
                                      .options = options,
                                      .commands = commands,
                                      .views =
                                          (const view_class_t *const[]){&invariants_view, NULL},
                                      .state_size = sizeof(listing_t),
                                      .changed = follow_changes,
                                      .close = close_listing};
