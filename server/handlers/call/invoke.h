/* Runs one request: sets up its call, reads its path and body, runs its handler, and cleans up. */
#ifndef SERVER_INVOKE_H
#define SERVER_INVOKE_H

#include "routing/router.h"

/* The router's `invoke`. */
void call_invoke(void *services, const request *request, task *task, response *response);

#endif
