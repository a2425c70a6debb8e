// The why pane and the list of cut sets.
#ifndef TUI_FEATURES_WHY_VIEWS_H
#define TUI_FEATURES_WHY_VIEWS_H

#include "tui/session/session.h"

extern const view_class_t why_view, cut_sets_view;

// What to cut to see the goal fail for want of the selected element: that alone if it is MUST, with
// all that can stand in for it if it is MAY. Null where no such set is known. The caller frees it.
bitset_t *telling_cut(const session_t *session);

// Opens the run that the why pane speaks of. Fails with the reason where there is none.
bool open_telling_run(session_t *session);

#endif
