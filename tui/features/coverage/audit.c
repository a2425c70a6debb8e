#include "tui/features/coverage/audit.h"

#include "core/explain/consistency.h"
#include "core/explain/vacuity.h"

static void take_proof(store_t *store, term_t goal, const proof_t *proof) {
    lemma_list_t facts;
    vec_copy(&facts, &proof->lemmas);
    vec_push(&facts, (lemma_t){goal, "property"});
    store_add_facts(store, facts.items, facts.count, proof->k);
    vec_free(&facts);
}

// Returns how many questions stayed open. What the analysis had settled at the start is not redone.
static size_t find_vacuity(const prover_t *prover, const subject_t *subject, double patience,
                           finding_list_t *findings) {
    const system_t *system = prover->system;
    // With no run at all, everything is vacuous, and the other job says so once.
    finding_list_t no_run = {0};
    bool runs =
        !system->constraints.count || consistency_horizon(prover, 1, &no_run) != ANSWER_UNSAT;
    finding_list_free(&no_run);
    index_list_t asked = {0}, valid = {0};
    term_list_t goals = {0};
    for (uint32_t i = 0; runs && i < system->goals.count; i++) {
        const outcome_t *outcome = &subject->outcomes.items[i];
        if (!outcome->wanted || !goal_is_requirement(&system->goals.items[i]))
            continue;
        if (outcome->result.verdict == VERDICT_UNKNOWN) {
            vec_push(&asked, i);
            vec_push(&goals, system->goals.items[i].term);
        } else if (outcome->result.verdict == VERDICT_VALID) {
            vec_push(&valid, i);
            take_proof(prover->store, system->goals.items[i].term, &outcome->result.proof);
        }
    }
    result_t *results = xcalloc(goals.count, sizeof *results);
    prove_patiently(prover, goals.items, goals.count, patience, results);
    size_t open = 0;
    for (size_t i = 0; i < asked.count; i++) {
        if (results[i].verdict == VERDICT_VALID)
            vec_push(&valid, asked.items[i]);
        open += results[i].verdict == VERDICT_UNKNOWN;
        result_free(&results[i]);
    }
    open += vacuity_check(prover, &valid, patience, findings);
    free(results);
    vec_free(&goals);
    vec_free(&asked);
    vec_free(&valid);
    return open;
}

static void put_findings(packet_t *packet, const finding_list_t *findings) {
    packet_put(packet, findings->count);
    for (size_t i = 0; i < findings->count; i++) {
        const finding_t *finding = &findings->items[i];
        packet_put(packet, finding->kind);
        packet_put(packet, finding->goal);
        packet_put(packet, finding->site);
        packet_put(packet, finding->steps);
        packet_put_trace(packet, finding->trace);
        packet_put_conflict(packet, &finding->conflict);
    }
}

static void get_findings(packet_t *packet, finding_list_t *findings) {
    for (size_t count = packet_get(packet); count > 0; count--) {
        finding_t finding = {.kind = packet_get(packet)};
        finding.goal = packet_get(packet);
        finding.site = packet_get(packet);
        finding.steps = packet_get(packet);
        finding.trace = packet_get_trace(packet);
        finding.conflict = packet_get_conflict(packet);
        vec_push(findings, finding);
    }
}

static void run_part(job_t *job, const audit_t *audit, audit_part_t part) {
    const analysis_t *analysis = audit->analysis;
    double patience = options_patience(analysis->options);
    for (size_t i = 0; i < analysis->subjects.count; i++) {
        const subject_t *subject = &analysis->subjects.items[i];
        prover_t prover = subject_prover(subject, analysis->options, job);
        finding_list_t findings = {0};
        size_t open = part == AUDIT_VACUITY ? find_vacuity(&prover, subject, patience, &findings)
                                            : !consistency_check(&prover, patience, &findings);
        packet_t packet = {0};
        packet_put(&packet, i);
        packet_put(&packet, part);
        packet_put(&packet, open);
        put_findings(&packet, &findings);
        job_send(job, &packet);
        finding_list_free(&findings);
        store_free(prover.store);
    }
}

static void run_consistency(job_t *job, void *audit) {
    run_part(job, audit, AUDIT_CONSISTENCY);
}

static void run_vacuity(job_t *job, void *audit) {
    run_part(job, audit, AUDIT_VACUITY);
}

static int by_gravity(const void *a, const void *b) {
    const finding_t *left = a, *right = b;
    if (left->kind != right->kind)
        return left->kind < right->kind ? -1 : 1;
    if (left->goal != right->goal)
        return left->goal < right->goal ? -1 : 1;
    return (left->site > right->site) - (left->site < right->site);
}

static void receive(void *context, packet_t *event) {
    audit_t *audit = context;
    audited_t *audited = &audit->subjects[packet_get(event)];
    audit_part_t part = packet_get(event);
    audit->news++;
    audited->reported[part] = true;
    audited->open[part] = packet_get(event);
    get_findings(event, &audited->findings);
    if (audited->findings.count)
        qsort(audited->findings.items, audited->findings.count, sizeof(finding_t), by_gravity);
}

void audit_start(audit_t *audit, const analysis_t *analysis, session_t *session) {
    static const job_class_t kinds[] = {
        [AUDIT_CONSISTENCY] = {"looking for dead ends", run_consistency, .receive = receive},
        [AUDIT_VACUITY] = {"looking for vacuity", run_vacuity, .receive = receive},
    };
    audit->analysis = analysis;
    audit->subjects = xcalloc(analysis->subjects.count, sizeof *audit->subjects);
    for (size_t part = 0; part < AUDIT_PARTS; part++) {
        if (session)
            session_start_job(session, &audit->jobs[part], &kinds[part], audit);
        else
            job_start(&audit->jobs[part], &kinds[part], audit, options_deadline(analysis->options));
    }
}

void audit_free(audit_t *audit) {
    for (size_t part = 0; part < AUDIT_PARTS; part++)
        job_cancel(audit->jobs[part]);
    for (size_t i = 0; audit->subjects && i < audit->analysis->subjects.count; i++)
        finding_list_free(&audit->subjects[i].findings);
    free(audit->subjects);
    *audit = (audit_t){0};
}

static bool is_answered(const audited_t *audited, audit_part_t part) {
    return audited->reported[part] && !audited->open[part];
}

bool audit_complete(const audit_t *audit, size_t subject) {
    return is_answered(&audit->subjects[subject], AUDIT_CONSISTENCY) &&
           is_answered(&audit->subjects[subject], AUDIT_VACUITY);
}

void line_add_audit_remark(line_t *line, const audit_t *audit, size_t subject) {
    static const char *const sought[] = {"a dead end", "vacuity"};
    const audited_t *audited = &audit->subjects[subject];
    if (audit_complete(audit, subject) && !audited->findings.count)
        line_add(line, STYLE_VALID, "No vacuity, and no dead end.");
    const char *space = "";
    for (audit_part_t part = 0; part < AUDIT_PARTS; part++) {
        if (is_answered(audited, part))
            continue;
        bool working = !audited->reported[part] && audit->jobs[part];
        line_format(line, STYLE_UNKNOWN,
                    working ? "%sStill looking for %s." : "%sThe search for %s did not finish.",
                    space, sought[part]);
        space = " ";
    }
}
