#include "lustre/text.h"

#include <stdarg.h>
#include <stdio.h>

name_t name_shorten(name_t name) {
    while (name.length && name.text[--name.length] != '.' && name.text[name.length] != '[')
        continue;
    return name;
}

void text_add(text_t *text, const char *format, ...) {
    for (size_t needed = 32;;) {
        vec_reserve(text, text->count + needed + 1);
        va_list values;
        va_start(values, format);
        needed = (size_t)vsnprintf(text->items + text->count, text->capacity - text->count, format,
                                   values);
        va_end(values);
        if (text->count + needed < text->capacity) {
            text->count += needed;
            return;
        }
    }
}
