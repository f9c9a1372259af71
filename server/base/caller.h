/* Who a request is from. */
#ifndef SERVER_CALLER_H
#define SERVER_CALLER_H

#include <stdbool.h>

/* Both sizes include the terminator. */
#define TENANT_SIZE 65
#define SESSION_ID_SIZE 33 /* 32 lower-case hex digits */

/* The tenant of a daemon without keys. A key that is later issued to this tenant can reach the data
 * that was stored before. */
#define DEFAULT_TENANT "default"

typedef struct caller {
    char tenant[TENANT_SIZE];
    char session[SESSION_ID_SIZE]; /* the one that its token is for; "" with a key, or no keys */
    bool can_upload;               /* read only with a token */
} caller;

/* Tells whether anyone still waits for a request's answer. A zeroed one always waits. */
typedef struct client_probe {
    bool (*is_gone)(void *context); /* cheap, and only for the thread that runs the request */
    void *context;
} client_probe;

static inline bool caller_has_token(const caller *caller) {
    return caller->session[0] != '\0';
}

#endif
