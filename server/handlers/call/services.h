/* What all calls share, for as long as the daemon runs. */
#ifndef SERVER_SERVICES_H
#define SERVER_SERVICES_H

#include "routing/router.h"
#include "state/state.h"

#include <stdatomic.h>

typedef struct services {
    state *state;
    uint32_t max_triangles;
    uint32_t max_drape_triangles;
    unsigned drape_timeout_seconds;
    int64_t started_at_ms;

    /* Set by routes_create_router, for the request metrics. */
    const route *routes;
    size_t route_count;

    /* NULL until the transport has started, which may be after its first request. */
    _Atomic(void *) transport;
    void (*write_transport_metrics)(void *transport, buffer *out);
} services;

#endif
