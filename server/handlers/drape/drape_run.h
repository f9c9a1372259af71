/* Simulating a drape: within --drape-timeout, for as long as the client waits, and with lines of
 * progress if the request takes them. */
#ifndef SERVER_DRAPE_RUN_H
#define SERVER_DRAPE_RUN_H

#include "handlers/drape/drape_request.h"

/* The caller destroys the drape. NULL with the fault set. Needs PACE_LONG. The body is
 * prepared only if the cache has none under `body_key`. */
sv_drape *run_drape(call *call, const drape_request *request, const char *body_key);

#endif
