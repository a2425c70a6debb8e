// The four modes (after Ghassabani, Gacek and Whalen, FSE 2016 and FMCAD 2017). Each starts from
// the quick core, which bounds MUST.
#include "core/explain/rounds.h"
#include "core/system/reduce.h"

// From the quick core, drops each element that the goal can do without.
static void find_one_core(const inquiry_t *inquiry, probe_t *probe) {
    ledger_t *ledger = inquiry->ledger;
    bitset_t *core = bitset_clone(ledger->result.quick), *trial = bitset_clone(core);
    probe_fix_must(probe);
    probe_drop_outside_quick(probe);
    bool pending = true, open = true;
    double seconds = FIRST_TRIAL_SECONDS;
    while (pending && !stop_due(inquiry->prover->stop)) {
        pending = open = false;
        BITSET_EACH (element, core) {
            if (ledger_needs(ledger, core, element))
                continue;
            bitset_assign(trial, core);
            bitset_remove(trial, element);
            finding_t finding = probe_examine(probe, trial, EXPECT_BROKEN, seconds);
            if (finding == FINDING_ADEQUATE)
                bitset_assign(core, trial);
            pending |= finding == FINDING_PENDING;
            open |= finding_is_open(finding);
        }
        seconds *= 2;
    }
    ledger->result.finished = !open && ledger_claim_core(ledger, core, true);
    free(core);
    free(trial);
}

static bool read_quick_core(const inquiry_t *inquiry, probe_t *probe, const proof_t *proof,
                            const bitset_t *elements) {
    bitset_t *core = bitset_clone(inquiry->ledger->result.cone);
    const bitset_t *checked = inquiry->prover->elements;
    bool known = proof->unused && checked && bitset_equal(checked, elements);
    if (known)
        bitset_subtract(core, proof->unused);
    bool read = known || probe_read_core(probe, core);
    if (read)
        ledger_set_quick(inquiry->ledger, core);
    free(core);
    return read;
}

static void run(inquiry_t *inquiry, probe_t *probe, const proof_t *proof, explain_mode_t mode) {
    ledger_t *ledger = inquiry->ledger;
    if (mode == EXPLAIN_QUICK) {
        ledger->result.finished = true;
    } else {
        probe_replay_store(probe);
        rounds_run(inquiry, probe, proof, mode);
        if (mode == EXPLAIN_MINIMAL)
            find_one_core(inquiry, probe);
    }
    // In any mode, MUST may turn out to be the one core.
    if (!ledger->result.complete && ledger_claim_core(ledger, ledger->result.must, true))
        ledger_complete(ledger);
}

explanation_t explain(const prover_t *prover, term_t goal, const proof_t *proof,
                      const bitset_t *elements, explain_mode_t mode,
                      const explain_observer_t *observer) {
    system_t *reduced = system_reduce(prover->system, elements);
    prover_t own = *prover;
    own.system = reduced ? reduced : prover->system;
    inquiry_t inquiry = {&own, goal, slice_of(own.system, NULL, &goal, 1), NULL, store_new()};
    bitset_t *cone = bitset_clone(elements);
    bitset_intersect(cone, inquiry.slice.elements);
    inquiry.ledger = ledger_new(elements, cone, observer);
    probe_t *probe = probe_new(&inquiry, prover->smt, proof);
    if (read_quick_core(&inquiry, probe, proof, elements))
        run(&inquiry, probe, proof, mode);
    probe_free(probe);
    slice_free(&inquiry.slice);
    store_free(inquiry.lemmas);
    system_free(reduced);
    return ledger_close(inquiry.ledger);
}
