#include "http/reply.h"

enum {
    /* A larger body is sent in pieces of this size, so the watchdog can see its progress. */
    PIECE_BYTES = 64 << 10,
};

/* A week. The watchdog enforces the real timeout. */
#define UNREACHED_TIMEOUT_SECONDS (7U * 24 * 60 * 60)

/* libmicrohttpd refuses an empty value, so such a header is left out. */
static bool add_header(struct MHD_Response *message, const char *name, const char *value) {
    return value == NULL || *value == '\0' ||
           MHD_add_response_header(message, name, value) == MHD_YES;
}

/* These would describe a body that a 304 leaves out. */
static bool is_left_out(const response *response, const char *name) {
    return response->status == MHD_HTTP_NOT_MODIFIED &&
           (strcmp(name, "Content-Type") == 0 || strcmp(name, "Content-Encoding") == 0);
}

static bool add_headers(struct MHD_Response *message, const reply *reply) {
    const response *response = reply->response;
    for (size_t index = 0; index < response->header_count; index++) {
        const char *name = response->headers[index].name;
        if (!is_left_out(response, name) &&
            !add_header(message, name, response_header_value(response, index))) {
            return false;
        }
    }
    if (reply->is_last && !add_header(message, "Connection", "close")) {
        return false;
    }
    return add_header(message, "X-Request-Id", reply->request_id) &&
           (is_left_out(response, "Content-Type") ||
            add_header(message, "Content-Type", response->content_type));
}

static ssize_t read_piece(void *context, uint64_t position, char *piece, size_t room) {
    const reply *reply = context;
    const buffer *body = &reply->response->body;
    if (position >= body->size) {
        return MHD_CONTENT_READER_END_OF_STREAM;
    }
    size_t size = body->size - position < room ? body->size - position : room;
    memcpy(piece, body->bytes + position, size);
    watch_note_bytes(reply->watch, size);
    return (ssize_t)size;
}

/* A 304 may only state the length that its 200 would have (RFC 9110, section 8.6). libmicrohttpd
 * 0.9.75 leaves the length out only if it also closes the connection: in chunked mode it would
 * send a last chunk, which a 304 must not have. */
static struct MHD_Response *create_message_without_length(reply *reply) {
    struct MHD_Response *message =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 1, read_piece, reply, NULL);
    if (message != NULL) {
        MHD_set_response_options(message, MHD_RF_HTTP_VERSION_1_0_ONLY, MHD_RO_END);
    }
    return message;
}

static struct MHD_Response *create_message(reply *reply) {
    const buffer *body = &reply->response->body;
    if (reply->read_body != NULL) {
        return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, PIECE_BYTES, reply->read_body,
                                                 reply->body_context, NULL);
    }
    if (reply->response->status == MHD_HTTP_NOT_MODIFIED && body->size == 0) {
        return create_message_without_length(reply);
    }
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

/* libmicrohttpd 0.9.75 reads from a resumed connection before it asks for the answer, and closes it
 * if the client has finished sending. It asks first if the connection has a timeout of its own. */
void reply_keep_connection_open(struct MHD_Connection *connection, const watch *watch) {
    if (watch_client_has_stopped_sending(watch)) {
        MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT,
                                  UNREACHED_TIMEOUT_SECONDS);
    }
}
