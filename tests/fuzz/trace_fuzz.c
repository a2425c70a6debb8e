// Any bytes, read as CSV and as JSON, give a run or an error.
#include <string.h>
#include <unistd.h>

#include "lustre/lustre.h"
#include "tests/fuzz/fuzz.h"
#include "tui/features/trace/trace_file.h"

static const system_t *fixed_system(void) {
    static model_t *model;
    if (!model)
        model = model_load_text("fuzz.lus", FUZZ_MODEL, strlen(FUZZ_MODEL), NULL);
    REQUIRE(!model_failed(model));
    return model->systems.items[0];
}

static void read_as(const char *suffix, const uint8_t *data, size_t size) {
    char *path = xformat("%s/gloss-fuzz-XXXXXX%s", P_tmpdir, suffix);
    int descriptor = mkstemps(path, (int)strlen(suffix));
    REQUIRE(descriptor >= 0 && write(descriptor, data, size) == (ssize_t)size);
    close(descriptor);
    trace_file_t file = trace_file_read(path, NULL, fixed_system());
    unlink(path);
    free(path);
    REQUIRE(!file.run != !file.error);
    trace_file_free(&file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_as(".csv", data, size);
    read_as(".json", data, size);
    return 0;
}
