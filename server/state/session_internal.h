/* A session in the cache. */
#ifndef SERVER_SESSION_INTERNAL_H
#define SERVER_SESSION_INTERNAL_H

#include "model/session_draft.h"
#include "state/sessions.h"
#include "state/state_internal.h"

typedef struct cached_session cached_session;

struct session {
    cached_session *cached;
    session_access access;
};

/* All of it is under the entry's lock. */
struct cached_session {
    state *state;
    cache_entry *entry;
    session handles[SESSION_CHANGE + 1]; /* one for each access, so opening allocates nothing */
    session_draft draft;
    int64_t next_expiry_ms; /* if the request that has it open changes it */
};

#endif
