/* What the files of state/ share. */
#ifndef SERVER_STATE_INTERNAL_H
#define SERVER_STATE_INTERNAL_H

#include "base/periodic_task.h"
#include "state/cache.h"
#include "state/state.h"
#include "store/store.h"

#define DELETION_SLOTS 1024

struct state {
    store *store;
    cache *meshes;
    cache *sessions;
    cache *permits;
    _Atomic int64_t mesh_deleted_at_us[DELETION_SLOTS]; /* see permits_forget_mesh */
    periodic_task *sweeper;
    uint64_t max_store_bytes;
    int64_t session_ttl_ms;
};

cache *mesh_cache_create(uint64_t max_bytes, int64_t trust_us, fault *fault);
cache *session_cache_create(int64_t trust_us, fault *fault);
cache *permit_cache_create(int64_t trust_us, fault *fault);

/* For a session that has been deleted. */
void permits_forget_token(state *state, const char *session);

/* For a mesh that has been deleted. The first calls the second. */
void meshes_forget(state *state, task *task, const char *id);
void permits_forget_mesh(state *state, const char *mesh);

#endif
