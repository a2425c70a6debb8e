#include "tui/feature.h"

const feature_t trace_feature = {.title = "Traces"};
