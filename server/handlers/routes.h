/* The one route table. */
#ifndef SERVER_ROUTES_H
#define SERVER_ROUTES_H

#include "handlers/call/services.h"

/* A router over every route. The caller sets its keys, hosts, origins and upload limit. */
router routes_create_router(services *services);

#endif
