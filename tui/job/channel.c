#include "tui/job/channel.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

enum { HEADER = 2 * sizeof(uint64_t), READ_SIZE = 1 << 18 };

void frame_put(packet_t *stream, frame_t frame, const packet_t *packet) {
    packet_put(stream, frame);
    packet_put_bytes(stream, packet->bytes.items, packet->bytes.count);
}

bool frame_take(packet_t *stream, frame_t *frame, packet_t *packet) {
    size_t left = stream->bytes.count - stream->read;
    if (left < HEADER)
        return false;
    uint64_t header[2];
    memcpy(header, stream->bytes.items + stream->read, HEADER);
    if (header[1] > left - HEADER)
        return false;
    *frame = (frame_t)header[0];
    *packet = (packet_t){.bytes = {stream->bytes.items + stream->read + HEADER, header[1], 0}};
    stream->read += HEADER + header[1];
    return true;
}

ssize_t stream_fill(packet_t *stream, int socket, int flags) {
    if (stream->read) {
        stream->bytes.count -= stream->read;
        memmove(stream->bytes.items, stream->bytes.items + stream->read, stream->bytes.count);
        stream->read = 0;
    }
    vec_reserve(&stream->bytes, stream->bytes.count + READ_SIZE);
    ssize_t got;
    do
        got = recv(socket, stream->bytes.items + stream->bytes.count, READ_SIZE, flags);
    while (got < 0 && errno == EINTR);
    if (got > 0)
        stream->bytes.count += (size_t)got;
    return got;
}

bool stream_flush(packet_t *stream, int socket, int flags) {
    while (stream->read < stream->bytes.count) {
        ssize_t sent = send(socket, stream->bytes.items + stream->read,
                            stream->bytes.count - stream->read, flags | MSG_NOSIGNAL);
        if (sent >= 0)
            stream->read += (size_t)sent;
        else if (errno != EINTR)
            return errno == EAGAIN;
    }
    stream->read = stream->bytes.count = 0;
    return true;
}
