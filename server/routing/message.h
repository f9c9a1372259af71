/* A request and its response, independent of the HTTP library and of sockets. */
#ifndef SERVER_MESSAGE_H
#define SERVER_MESSAGE_H

#include "base/buffer.h"
#include "base/caller.h"

#include <selvage/job.h>
#include <selvage/text.h>

/* The request headers that the daemon reads. */
typedef enum header {
    HEADER_ACCEPT,
    HEADER_ACCEPT_ENCODING,
    HEADER_ACCESS_CONTROL_REQUEST_HEADERS,
    HEADER_ACCESS_CONTROL_REQUEST_METHOD,
    HEADER_AUTHORIZATION,
    HEADER_CONTENT_ENCODING,
    HEADER_CONTENT_TYPE,
    HEADER_HOST,
    HEADER_IF_MATCH,
    HEADER_IF_NONE_MATCH,
    HEADER_ORIGIN,
    HEADER_X_REQUEST_ID,
    HEADER_COUNT,
} header;

#define MAX_PATH_PARAMETERS 2

#define NDJSON_TYPE "application/x-ndjson"

/* Takes lines of progress, which go out before the response's body. With the first line, the status
 * 200 is sent, and the response's own status and headers no longer reach the client. So a handler
 * that uses this must settle its response's encoding, and make its body one line. */
typedef struct line_sink {
    /* An empty buffer for the line, or NULL while the client has yet to take the previous one. */
    buffer *(*begin_line)(void *context);
    void (*end_line)(void *context);
    void *context;
    double progress; /* the last that was sent, for a handler that runs again; at first -1 */
} line_sink;

/* For sv_job_set_lender. A zeroed one lends nothing. */
typedef struct thread_lender {
    sv_lender *lend;
    void *context;
} thread_lender;

/* Start with a zeroed request. Its strings belong to the transport, and outlive it. */
typedef struct request {
    const char *method;
    const char *target;                /* the path and the query, still percent-encoded */
    const char *headers[HEADER_COUNT]; /* NULL when absent */
    sv_span body;                      /* aligned as malloc aligns */
    client_probe client;
    thread_lender lender;
    line_sink *lines; /* NULL unless the route is long and the client accepts NDJSON_TYPE */

    /* Set by router_admit. */
    const struct route *route;
    sv_span parameters[MAX_PATH_PARAMETERS]; /* the path's {id} and {name}, still encoded */
    uint64_t max_body_bytes;
    caller caller;
} request;

/* Keeps the header if it is one that the daemon reads. Letter case does not matter. */
void request_add_header(request *request, const char *name, const char *value);

/* Whether the method is GET or HEAD. */
bool request_is_read(const request *request);

#define MAX_RESPONSE_HEADERS 16

typedef struct response_header {
    const char *name; /* static */
    size_t value;     /* where it starts in `header_values` */
} response_header;

/* Start with a zeroed response. */
typedef struct response {
    unsigned status;
    const char *content_type; /* static; NULL without a body */
    buffer body;              /* the transport leaves it out of a 304 and a HEAD */
    bool encoding_is_settled; /* the handler chose it, so the router does not compress */
    response_header headers[MAX_RESPONSE_HEADERS];
    size_t header_count;
    buffer header_values;

    /* For the log. */
    const char *problem_code; /* static; NULL unless it is a problem */
    buffer cause;             /* of a 5xx, terminated; else empty */
} response;

/* Copies `value`. A failure shows in `header_values.failed`. */
void response_add_header(response *response, const char *name, const char *value);

static inline const char *response_header_value(const response *response, size_t index) {
    return response->header_values.bytes + response->headers[index].value;
}

/* Leaves the response zeroed. */
void response_free(response *response);

#endif
