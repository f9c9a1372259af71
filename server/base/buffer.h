/* A growing run of bytes. It remembers a failed allocation, so a writer checks once, at its end. */
#ifndef SERVER_BUFFER_H
#define SERVER_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* A zeroed buffer is empty. `bytes` comes from malloc. */
typedef struct buffer {
    char *bytes;
    size_t size;
    size_t capacity;
    bool failed;
} buffer;

/* The slow path of buffer_reserve. */
char *buffer_grow(buffer *buffer, size_t extra);

/* Room for `extra` more bytes, which count once the caller adds to `size`. NULL on failure. */
static inline char *buffer_reserve(buffer *buffer, size_t extra) {
    if (extra < buffer->capacity - buffer->size) {
        return buffer->bytes + buffer->size;
    }
    return buffer_grow(buffer, extra);
}

static inline void buffer_append(buffer *buffer, const void *bytes, size_t size) {
    char *room = buffer_reserve(buffer, size);
    if (room != NULL && size > 0) {
        memcpy(room, bytes, size);
        buffer->size += size;
    }
}

static inline void buffer_append_text(buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

/* Leaves the buffer zeroed. */
void buffer_free(buffer *buffer);

#endif
