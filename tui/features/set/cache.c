#include "tui/features/set/cache.h"

#include <string.h>

#include "tui/text/file.h"

// Runs that ask for different properties keep different entries, so neither undoes the other's.
static char *entry_path(const options_t *options, const char *label, const char *node) {
    char *key = xformat("%s\n%s\n", label + (strncmp(label, "./", 2) == 0 ? 2 : 0), node);
    const char *property;
    for (size_t i = 0; (property = option_nth(options, "property", i)); i++) {
        char *longer = xformat("%s%s\n", key, property);
        free(key);
        key = longer;
    }
    digest_t digest = digest_of_bytes(key, strlen(key));
    free(key);
    return xformat("%s/%s.v%d", option_text(options, "cache"), digest_text(&digest).digits,
                   DOSSIER_VERSION);
}

dossier_t *cache_load(const options_t *options, const char *label, const char *node) {
    if (!option_given(options, "cache"))
        return NULL;
    char *path = entry_path(options, label, node), *text = file_read(path, NULL);
    dossier_t *dossier = text ? dossier_decode(text) : NULL;
    free(text);
    free(path);
    return dossier;
}

bool cache_save(const options_t *options, const dossier_t *dossier) {
    if (!option_given(options, "cache"))
        return true;
    char *path = entry_path(options, dossier->parts[PART_LABEL], dossier->parts[PART_NODE]);
    char *text = dossier_encode(dossier);
    bool written = file_write(path, text, strlen(text));
    free(text);
    free(path);
    return written;
}
