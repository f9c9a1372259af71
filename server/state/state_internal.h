/* What the files of state/ share. */
#ifndef SERVER_STATE_INTERNAL_H
#define SERVER_STATE_INTERNAL_H

#include "base/periodic_task.h"
#include "state/cache.h"
#include "state/state.h"
#include "store/store.h"

struct state {
    store *store;
    cache *meshes;
    cache *sessions;
    cache *permits;
    periodic_task *sweeper;
    uint64_t max_store_bytes;
    int64_t session_ttl_ms;
};

cache *mesh_cache_create(uint64_t max_bytes, int64_t trust_us, fault *fault);
cache *session_cache_create(int64_t trust_us, fault *fault);
cache *permit_cache_create(int64_t trust_us, fault *fault);

/* For a session that has been deleted. */
void permits_forget_token(state *state, const char *session);

#endif
