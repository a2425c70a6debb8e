#include "core/smt/reasons.h"

void reasons_list(const reasons_t *reasons, reason_t reason, map_t *gates) {
    bool *used = xcalloc(reason + 1, sizeof *used);
    used[reason] = true;
    for (; reason; reason--) {
        reason_entry_t entry = reasons->items[reason - 1];
        if (used[reason] && entry.left)
            used[entry.left] = used[entry.right] = true;
        else if (used[reason])
            map_put(gates, entry.right, true);
    }
    free(used);
}
