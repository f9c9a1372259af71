/* Counts the open connections, and closes those that are idle or too slow.
 *
 * libmicrohttpd's own timeout starts again with every byte, so a client that drips defeats it. */
#ifndef SERVER_WATCHDOG_H
#define SERVER_WATCHDOG_H

#include "base/fault.h"

typedef struct watchdog watchdog;

/* One connection. In every timeout it must finish a step or move its quota of bytes. */
typedef struct watch watch;

watchdog *watchdog_start(unsigned timeout_seconds, fault *fault);

/* Every watch must have ended. `watchdog` may be NULL. */
void watchdog_stop(watchdog *watchdog);

unsigned watchdog_count(watchdog *watchdog);

/* Without memory, it shuts the socket down and gives NULL, which the rest accept. */
watch *watch_begin(watchdog *watchdog, int socket);

/* Call it before the socket is closed. */
void watch_end(watchdog *watchdog, watch *watch);

/* The rest are for the connection's own thread, and take no lock. */

void watch_note_bytes(watch *watch, size_t bytes);

/* The headers, the body or the answer is complete. This also ends a pause. */
void watch_note_step(watch *watch);

/* The client is waiting for the daemon, so the time does not count. */
void watch_pause(watch *watch);

#endif
