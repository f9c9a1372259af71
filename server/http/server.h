/* Serves a router over HTTP. I/O threads answer quick requests, and two pools of workers (the short
 * and the long lane) take those that block or run long. */
#ifndef SERVER_HTTP_SERVER_H
#define SERVER_HTTP_SERVER_H

#include "http/listener.h"
#include "routing/router.h"

typedef struct http_server http_server;

/* The requests that may wait for each kind of worker. Beyond that, one of the client with the
 * most waiting gets 503. */
enum {
    HTTP_MAX_SHORT_QUEUE = 4096,
    HTTP_MAX_LONG_QUEUE = 512,
};

typedef struct http_options {
    unsigned threads;
    unsigned timeout_seconds; /* for a connection that is idle or too slow */
    unsigned max_long_queue;  /* 0 for HTTP_MAX_LONG_QUEUE */
} http_options;

typedef struct http_load {
    unsigned connections;
    unsigned requests; /* begun, and not yet answered in full */
    unsigned short_queue;
    unsigned long_queue;
} http_load;

/* Takes over `listener`, also on failure. `router` must outlive the server. Raises the process's
 * limit on open files. NULL on failure; the fault's detail is then one line for the operator. */
http_server *http_server_start(listener *listener, const router *router, http_options options,
                               fault *fault);

/* From any thread. */
http_load http_server_load(http_server *server);

/* Writes the load and the memory budget in Prometheus's text format. `server` is an http_server;
 * the handlers that call this do not know that type. */
void http_server_write_metrics(void *server, buffer *out);

/* Stops accepting, gives the requests in flight some seconds to finish, and frees the server.
 * A handler that is still running then is cancelled, and waited for. */
void http_server_stop(http_server *server);

#endif
