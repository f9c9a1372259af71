#include "http/stream.h"

#include "http/reply.h"

#include <pthread.h>
#include <stdlib.h>

struct stream {
    struct MHD_Connection *connection;
    watch *watch;
    line_sink sink;
    buffer line; /* the I/O thread's while `has_line` is set, and else the worker's */

    pthread_mutex_t lock; /* covers the rest */
    bool has_begun;
    bool has_line;
    bool is_suspended;
    bool is_closed;
    const buffer *last_line; /* NULL until the worker has done */
    size_t sent;             /* of the line that is being sent */

    char strings[];
};

/* The worker's side */

static buffer *begin_line(void *context) {
    stream *stream = context;
    pthread_mutex_lock(&stream->lock);
    bool is_free = !stream->has_line;
    pthread_mutex_unlock(&stream->lock);
    if (!is_free) {
        return NULL;
    }
    if (stream->line.failed) {
        buffer_free(&stream->line);
    }
    stream->line.size = 0;
    return &stream->line;
}

/* A suspended connection cannot end, so it is safe to use once the lock is released. */
static void unlock_and_resume(stream *stream) {
    struct MHD_Connection *suspended = stream->is_suspended ? stream->connection : NULL;
    stream->is_suspended = false;
    pthread_mutex_unlock(&stream->lock);
    if (suspended != NULL) {
        MHD_resume_connection(suspended);
    }
}

static void end_line(void *context) {
    stream *stream = context;
    buffer_append_text(&stream->line, "\n");
    if (stream->line.failed) {
        return;
    }
    if (!stream_has_begun(stream)) {
        reply_keep_connection_open(stream->connection, stream->watch);
    }
    pthread_mutex_lock(&stream->lock);
    stream->has_begun = true;
    stream->has_line = true;
    unlock_and_resume(stream);
}

bool stream_finish(stream *stream, const buffer *last_line) {
    pthread_mutex_lock(&stream->lock);
    stream->last_line = last_line;
    bool is_later = stream->is_closed;
    unlock_and_resume(stream);
    return is_later;
}

size_t stream_capacity(const stream *stream) {
    return stream != NULL ? stream->line.capacity : 0;
}

/* The I/O thread's side */

static ssize_t copy_piece(stream *stream, const buffer *line, char *piece, size_t room) {
    if (stream->sent == 0) {
        watch_note_step(stream->watch);
    }
    size_t size = line->size - stream->sent < room ? line->size - stream->sent : room;
    memcpy(piece, line->bytes + stream->sent, size);
    watch_note_bytes(stream->watch, size);
    stream->sent += size;
    return (ssize_t)size;
}

static ssize_t read_locked(stream *stream, char *piece, size_t room) {
    if (stream->has_line) {
        ssize_t size = copy_piece(stream, &stream->line, piece, room);
        if (stream->sent == stream->line.size) {
            stream->has_line = false;
            stream->sent = 0;
        }
        return size;
    }
    const buffer *last_line = stream->last_line;
    if (last_line == NULL) {
        watch_pause(stream->watch);
        stream->is_suspended = true;
        MHD_suspend_connection(stream->connection);
        return 0;
    }
    if (last_line->failed || last_line->size == 0) {
        return MHD_CONTENT_READER_END_WITH_ERROR;
    }
    return stream->sent < last_line->size ? copy_piece(stream, last_line, piece, room)
                                          : MHD_CONTENT_READER_END_OF_STREAM;
}

ssize_t stream_read(void *context, uint64_t position, char *piece, size_t room) {
    (void)position;
    stream *stream = context;
    pthread_mutex_lock(&stream->lock);
    ssize_t result = read_locked(stream, piece, room);
    pthread_mutex_unlock(&stream->lock);
    return result;
}

bool stream_close(stream *stream) {
    pthread_mutex_lock(&stream->lock);
    stream->is_closed = true;
    bool is_later = stream->last_line != NULL;
    pthread_mutex_unlock(&stream->lock);
    return is_later;
}

/* Both sides */

static bool read_flag(stream *stream, const bool *flag) {
    pthread_mutex_lock(&stream->lock);
    bool value = *flag;
    pthread_mutex_unlock(&stream->lock);
    return value;
}

bool stream_has_begun(stream *stream) {
    return stream != NULL && read_flag(stream, &stream->has_begun);
}

bool stream_is_closed(stream *stream) {
    return read_flag(stream, &stream->is_closed);
}

/* Returns where the next string goes. */
static char *move_string(const char **string, char *place) {
    if (*string == NULL) {
        return place;
    }
    size_t size = strlen(*string) + 1;
    *string = memcpy(place, *string, size);
    return place + size;
}

stream *stream_create(request *request, struct MHD_Connection *connection, watch *watch) {
    size_t string_bytes = strlen(request->method) + 1;
    for (size_t i = 0; i < HEADER_COUNT; i++) {
        string_bytes += request->headers[i] != NULL ? strlen(request->headers[i]) + 1 : 0;
    }
    stream *stream = calloc(1, sizeof *stream + string_bytes);
    if (stream == NULL) {
        return NULL;
    }
    char *place = move_string(&request->method, stream->strings);
    for (size_t i = 0; i < HEADER_COUNT; i++) {
        place = move_string(&request->headers[i], place);
    }
    stream->connection = connection;
    stream->watch = watch;
    stream->sink = (line_sink){
        .begin_line = begin_line, .end_line = end_line, .context = stream, .progress = -1};
    stream->is_suspended = true;
    pthread_mutex_init(&stream->lock, NULL);
    request->lines = &stream->sink;
    return stream;
}

void stream_destroy(stream *stream) {
    if (stream != NULL) {
        pthread_mutex_destroy(&stream->lock);
        buffer_free(&stream->line);
        free(stream);
    }
}
