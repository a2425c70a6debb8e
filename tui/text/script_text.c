#include "tui/text/script_text.h"

#include <errno.h>
#include <string.h>

#include "core/system/memory.h"
#include "tui/text/file.h"

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF", SPACE[] = " \t";

char *script_text_read(const char *path, char **fault) {
    size_t length;
    char *text = input_read(path, &length);
    if (text && strlen(text) == length)
        return text;
    *fault = xformat("cannot read %s: %s", path,
                     text ? "it has a NUL byte; save it as UTF-8 text" : strerror(errno));
    free(text);
    return NULL;
}

char *script_text_next(script_text_t *text) {
    if (!text->number && strncmp(text->rest, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text->rest += strlen(BYTE_ORDER_MARK);
    while (*text->rest) {
        const char *start = text->rest + strspn(text->rest, SPACE);
        const char *end = start + strcspn(start, "\r\n");
        text->rest = end + (*end == '\r');
        text->rest += *text->rest == '\n';
        text->number++;
        while (end > start && strchr(SPACE, end[-1]))
            end--;
        if (end > start && *start != '#')
            return xformat("%.*s", (int)(end - start), start);
    }
    return NULL;
}
