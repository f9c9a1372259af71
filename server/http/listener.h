/* The listening socket, and the thread that accepts from it.
 *
 * libmicrohttpd could accept by itself, but its threads race for new connections, so one of them
 * may end up with all of a burst. */
#ifndef SERVER_LISTENER_H
#define SERVER_LISTENER_H

#include "base/fault.h"
#include "http/address.h"

typedef struct listener listener;

/* Takes over a new, non-blocking socket. Runs on the listener's thread. */
typedef void connection_taker(void *context, int socket, const address *peer);

/* Binds and listens; connections wait until listener_start. NULL on failure, and the fault's
 * detail is then one line for the operator. */
listener *listener_open(const address *address, fault *fault);

/* With the port that the system chose, if port 0 was asked for. */
const address *listener_address(const listener *listener);

bool listener_start(listener *listener, connection_taker *take, void *context);

/* Hands over the connections that are already waiting, and frees the port. May be given NULL. */
void listener_close(listener *listener);

#endif
