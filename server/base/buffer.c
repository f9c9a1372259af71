#include "base/buffer.h"

#include <stdint.h>
#include <stdlib.h>

/* Holds a pick's answer, and is still in malloc's per-thread cache. */
enum {
    FIRST_CAPACITY = 1024
};

char *buffer_grow(buffer *buffer, size_t extra) {
    if (buffer->failed || extra > SIZE_MAX / 4 - buffer->size) {
        buffer->failed = true;
        return NULL;
    }
    size_t capacity =
        buffer->capacity == 0 ? FIRST_CAPACITY : buffer->capacity + buffer->capacity / 2;
    if (capacity <= buffer->size + extra) {
        capacity = buffer->size + extra + 1;
    }
    char *bytes = realloc(buffer->bytes, capacity);
    if (bytes == NULL) {
        buffer->failed = true;
        return NULL;
    }
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return bytes + buffer->size;
}

void buffer_free(buffer *buffer) {
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
