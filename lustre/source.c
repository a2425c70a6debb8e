// Places in a source file.
#include "lustre/text.h"
#include "lustre/token.h"

uint32_t source_line(const source_t *source, uint32_t offset) {
    size_t low = 1, high = source->lines.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (source->lines.items[middle] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

span_t source_line_span(const source_t *source, uint32_t line) {
    span_t span = {.start = line > 1 ? source->lines.items[line - 1]
                                     : byte_order_mark(source->text, source->length),
                   .end = line < source->lines.count ? source->lines.items[line] : source->length};
    while (span.end > span.start &&
           (source->text[span.end - 1] == '\n' || source->text[span.end - 1] == '\r'))
        span.end--;
    return span;
}

position_t source_position(const source_t *source, uint32_t offset) {
    position_t position = {source_line(source, offset), 1};
    for (uint32_t at = source_line_span(source, position.line).start;
         at < offset && at < source->length; at++)
        position.column += !continues_character(source->text[at]);
    return position;
}
