/* Who a request is from. */
#ifndef SERVER_CALLER_H
#define SERVER_CALLER_H

#include <stdbool.h>

/* Each counts a terminator. */
#define TENANT_SIZE 65
#define SESSION_ID_SIZE 33 /* 32 lower-case hex digits */

/* Owns everything on a daemon without keys, so that a key given to it later reaches those things.
 */
#define DEFAULT_TENANT "default"

typedef struct caller {
    char tenant[TENANT_SIZE];
    char session[SESSION_ID_SIZE]; /* the one that its token is for; "" with a key, or no keys */
    bool can_upload;               /* read only with a token */
} caller;

static inline bool caller_has_token(const caller *caller) {
    return caller->session[0] != '\0';
}

#endif
