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

// What a new user needs first.
static const feature_t *const leading[] = {
    &start_feature,  &frame_feature, &check_feature, &properties_feature,
    &source_feature, &why_feature,   &cores_feature, &whatif_feature,
    &proof_feature,  &edit_feature,  &calls_feature, &trace_feature,
};

static bool leads(const feature_t *feature) {
    for (size_t i = 0; i < COUNT(leading); i++)
        if (leading[i] == feature)
            return true;
    return false;
}

const feature_t *const *features_listed(void) {
    static const feature_t *listed[COUNT(features)];
    size_t count = 0;
    if (listed[0])
        return listed;
    for (; count < COUNT(leading); count++)
        listed[count] = leading[count];
    EACH_FEATURE (feature)
        if (!leads(feature))
            listed[count++] = feature;
    return listed;
}
