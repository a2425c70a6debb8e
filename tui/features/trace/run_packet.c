#include "tui/features/trace/run_packet.h"

typedef enum { RUN_SAME, RUN_LATER_STEPS, RUN_WHOLE } run_change_t;

static void put(void *packet, value_t value) {
    packet_put_value(packet, value);
}

static value_t get(void *packet) {
    return packet_get_value(packet);
}

void packet_put_run(packet_t *packet, const run_t *run) {
    packet_put_trace(packet, run_start(run));
    run_pack(run, 0, (value_sink_t){put, packet});
}

run_t *packet_get_run(packet_t *packet, const system_t *system, const run_t *like) {
    trace_t *start = packet_get_trace(packet);
    run_t *run = like ? run_anew(like, start) : run_new(system, start);
    trace_free(start);
    run_unpack(run, (value_source_t){get, packet});
    return run;
}

void packet_put_run_change(packet_t *packet, const run_t *old, const run_t *fresh) {
    size_t same = run_common_length(old, fresh);
    run_change_t change = run_start(old) != run_start(fresh)                   ? RUN_WHOLE
                          : same < run_length(old) || same < run_length(fresh) ? RUN_LATER_STEPS
                                                                               : RUN_SAME;
    packet_put(packet, change);
    if (change == RUN_WHOLE)
        packet_put_run(packet, fresh);
    else if (change == RUN_LATER_STEPS)
        run_pack(fresh, same, (value_sink_t){put, packet});
}

bool packet_apply_run_change(packet_t *packet, run_t **run) {
    run_change_t change = (run_change_t)packet_get(packet);
    if (change == RUN_WHOLE) {
        run_t *old = *run;
        *run = packet_get_run(packet, run_system(old), old);
        run_free(old);
    } else if (change == RUN_LATER_STEPS) {
        run_unpack(*run, (value_source_t){get, packet});
    }
    return change != RUN_SAME;
}
