// The features, from the list of their folders that the Makefile writes.
#include "tui/feature.h"

#define FEATURE(name) extern const feature_t name##_feature;
#include "features.inc"
#undef FEATURE

#define FEATURE(name) &name##_feature,
const feature_t *const features[] = {
#include "features.inc" // NOLINT(readability-duplicate-include)
    NULL,
};
