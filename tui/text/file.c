#include "tui/text/file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/system/memory.h"

char *file_read(const char *path, size_t *length) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return NULL;
    VEC(char) bytes = {0};
    do {
        vec_reserve(&bytes, bytes.count + BUFSIZ + 1);
        bytes.count +=
            fread(bytes.items + bytes.count, 1, bytes.capacity - bytes.count - 1, stream);
    } while (!feof(stream) && !ferror(stream));
    int error = ferror(stream) ? errno : 0;
    fclose(stream);
    if (error) {
        vec_free(&bytes);
        errno = error;
        return NULL;
    }
    bytes.items[bytes.count] = '\0';
    if (length)
        *length = bytes.count;
    return bytes.items;
}

char *input_read(const char *path, size_t *length) {
    return file_read(strcmp(path, "-") == 0 ? "/dev/stdin" : path, length);
}

static mode_t new_file_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

bool output_open(output_t *output, const char *path) {
    *output = (output_t){0};
    if (strcmp(path, "-") == 0) {
        output->stream = stdout;
        return true;
    }
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        output->stream = fopen(path, "we");
        return output->stream != NULL;
    }
    if (exists && access(path, W_OK) != 0)
        return false;
    // Through a link, it is the target that is replaced.
    output->path = exists ? realpath(path, NULL) : xstrdup(path);
    if (!output->path)
        return false;
    output->temporary = xformat("%s.XXXXXX", output->path);
    int descriptor = mkstemp(output->temporary);
    if (descriptor >= 0) {
        fchmod(descriptor, exists ? old.st_mode & 0777 : new_file_mode());
        output->stream = fdopen(descriptor, "w");
    }
    if (!output->stream)
        output_discard(output);
    return output->stream != NULL;
}

void output_discard(output_t *output) {
    int error = errno;
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    free(output->temporary);
    free(output->path);
    *output = (output_t){0};
    errno = error;
}

bool output_commit(output_t *output) {
    bool written = fflush(output->stream) == 0 && !ferror(output->stream);
    if (written && output->temporary) {
        written = fclose(output->stream) == 0 && rename(output->temporary, output->path) == 0;
        output->stream = NULL;
    }
    if (written) {
        free(output->temporary);
        output->temporary = NULL;
    }
    output_discard(output);
    return written;
}

bool file_write(const char *path, const void *bytes, size_t length) {
    output_t output;
    if (!output_open(&output, path))
        return false;
    if (length)
        fwrite(bytes, 1, length, output.stream);
    return output_commit(&output);
}

bool folder_make(const char *path) {
    char *partial = xstrdup(path);
    for (char *slash = partial; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(partial, 0777);
        *slash = '/';
    }
    free(partial);
    if (mkdir(path, 0777) == 0)
        return true;
    struct stat there;
    if (errno != EEXIST || stat(path, &there) != 0)
        return false;
    errno = ENOTDIR;
    return S_ISDIR(there.st_mode);
}
