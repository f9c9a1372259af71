#include "http/reply.h"

enum {
    /* A larger body is sent in pieces of this size, so the watchdog can see its progress. */
    PIECE_BYTES = 64 << 10,
};

/* libmicrohttpd refuses an empty value, so such a header is left out. */
static bool add_header(struct MHD_Response *message, const char *name, const char *value) {
    return value == NULL || *value == '\0' ||
           MHD_add_response_header(message, name, value) == MHD_YES;
}

static bool add_headers(struct MHD_Response *message, const reply *reply) {
    const response *response = reply->response;
    for (size_t index = 0; index < response->header_count; index++) {
        const char *name = response->headers[index].name;
        if (!add_header(message, name, response_header_value(response, index))) {
            return false;
        }
    }
    if (reply->is_last && !add_header(message, "Connection", "close")) {
        return false;
    }
    return add_header(message, "X-Request-Id", reply->request_id) &&
           add_header(message, "Content-Type", response->content_type);
}

static ssize_t read_piece(void *context, uint64_t position, char *piece, size_t room) {
    const reply *reply = context;
    const buffer *body = &reply->response->body;
    size_t size = body->size - position < room ? body->size - position : room;
    memcpy(piece, body->bytes + position, size);
    watch_note_bytes(reply->watch, size);
    return (ssize_t)size;
}

static struct MHD_Response *create_message(reply *reply) {
    const buffer *body = &reply->response->body;
    if (body->size > PIECE_BYTES) {
        return MHD_create_response_from_callback(body->size, PIECE_BYTES, read_piece, reply, NULL);
    }
    return MHD_create_response_from_buffer(body->size, body->bytes, MHD_RESPMEM_PERSISTENT);
}

enum MHD_Result reply_queue(reply *reply, struct MHD_Connection *connection) {
    const response *response = reply->response;
    if (response->body.failed || response->header_values.failed) {
        return MHD_NO;
    }
    struct MHD_Response *message = create_message(reply);
    if (message == NULL) {
        return MHD_NO;
    }
    enum MHD_Result result = MHD_NO;
    if (add_headers(message, reply)) {
        result = MHD_queue_response(connection, response->status, message);
    }
    MHD_destroy_response(message);
    return result;
}
