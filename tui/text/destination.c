#include "tui/text/destination.h"

#include <string.h>
#include <sys/stat.h>

const char *destination_refusal(const model_t *model, const char *path, unsigned flags) {
    if (strcmp(path, "-") == 0)
        return flags & DESTINATION_ON_SCREEN ? "standard output, which the screen needs" : NULL;
    struct stat there, file;
    if (stat(path, &there) != 0 || !S_ISREG(there.st_mode))
        return NULL;
    for (const source_t *source = model->sources.items; source <= &vec_last(&model->sources);
         source++)
        if (!stat(source->path, &file) && file.st_ino == there.st_ino &&
            file.st_dev == there.st_dev)
            return "the model's own source";
    // As in `gloss check --certificate *.lus`, where the option's own file was forgotten.
    const char *extension = strrchr(path, '.');
    bool is_model = extension && strcmp(extension, ".lus") == 0;
    return is_model && !(flags & DESTINATION_LUSTRE) ? "a Lustre model" : NULL;
}
