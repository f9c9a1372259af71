/* Lingering close, for a connection that was answered before its body was read.
 *
 * Closing a socket that has unread bytes resets it, and a client that is still sending then sees a
 * broken pipe instead of the answer. So a separate thread reads and discards the rest. */
#ifndef SERVER_LINGER_H
#define SERVER_LINGER_H

typedef struct linger_thread linger_thread;

/* A socket lingers for `seconds` at most. NULL when the system has no memory or threads left. */
linger_thread *linger_start(unsigned seconds);

/* Works on a duplicate, so the caller closes `socket` as usual. Never waits, and does nothing when
 * too many linger already. */
void linger_on(linger_thread *linger, int socket);

/* Closes what still lingers. `linger` may be NULL. */
void linger_stop(linger_thread *linger);

#endif
