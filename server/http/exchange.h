/* libmicrohttpd's callbacks, which take one request from its first line to its answer. */
#ifndef SERVER_EXCHANGE_H
#define SERVER_EXCHANGE_H

#include "http/helpers.h"
#include "http/linger.h"
#include "http/watchdog.h"
#include "http/workers.h"
#include "routing/router.h"

#include <microhttpd.h>
#include <stdatomic.h>

/* What all exchanges share. It is the `context` of each callback. */
typedef struct traffic {
    const router *router;
    workers *short_lane;
    workers *long_lane;
    helpers *helpers;
    watchdog *watchdog;
    linger_thread *linger;

    atomic_uint in_flight; /* begun, and not yet sent in full */
    atomic_uint suspended; /* with a worker, or queued for one */
    atomic_bool draining;  /* each answer closes its connection */
    atomic_bool closed;    /* work on a worker is cancelled, and nothing more is suspended */
} traffic;

int exchange_socket(struct MHD_Connection *connection);

/* For MHD_OPTION_URI_LOG_CALLBACK, the only place that sees the target before it is decoded. */
void *exchange_begin(void *context, const char *target, struct MHD_Connection *connection);

/* The MHD_AccessHandlerCallback. */
enum MHD_Result exchange_advance(void *context, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *piece,
                                 size_t *piece_size, void **slot);

/* For MHD_OPTION_NOTIFY_COMPLETED. */
void exchange_end(void *context, struct MHD_Connection *connection, void **slot,
                  enum MHD_RequestTerminationCode reason);

#endif
