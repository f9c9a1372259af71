/* Counts the open connections, and closes those that are idle or too slow.
 *
 * libmicrohttpd's own timeout restarts with every byte, so it never closes a connection that sends
 * one byte at a time. */
#ifndef SERVER_WATCHDOG_H
#define SERVER_WATCHDOG_H

#include "base/fault.h"

typedef struct watchdog watchdog;

/* The progress of one connection. Within each timeout it must finish a step (see watch_note_step)
 * or transfer a minimum number of bytes. */
typedef struct watch watch;

watchdog *watchdog_start(unsigned timeout_seconds, fault *fault);

/* Every watch must have ended. `watchdog` may be NULL. */
void watchdog_stop(watchdog *watchdog);

unsigned watchdog_count(watchdog *watchdog);

/* When memory runs out, this shuts the socket down and returns NULL, which the other functions
 * accept. */
watch *watch_begin(watchdog *watchdog, int socket);

/* Call it before the socket is closed. */
void watch_end(watchdog *watchdog, watch *watch);

/* The rest are for the connection's own thread, and take no lock. */

void watch_note_bytes(watch *watch, size_t bytes);

/* The headers, the body or the answer is complete. This also ends a pause. */
void watch_note_step(watch *watch);

/* The client is waiting for the daemon, so the time does not count. */
void watch_pause(watch *watch);

/* Whether the client has closed at least its sending side. */
bool watch_client_has_stopped_sending(const watch *watch);

/* Whether the client has closed the connection, and not just its sending side. Over a network, the
 * answer turns true one round trip after the first call that follows the close. This is for the
 * worker that has the request, while no answer is being sent. */
bool watch_client_has_left(watch *watch);

#endif
