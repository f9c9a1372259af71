/* All that the daemon holds: meshes and sessions, in caches over one store. Everything here may be
 * called from any thread. A function that fails sets the task's fault and changes nothing; one that
 * would have to wait asks task_require_pace first. A task sees its own tenant's things alone. */
#ifndef SERVER_STATE_H
#define SERVER_STATE_H

#include "base/task.h"

typedef struct state_options {
    const char *store; /* as for store_open */
    uint64_t cache_bytes;
    uint64_t max_store_bytes; /* for each tenant */
    int64_t session_ttl_ms;
    bool full_durability; /* a change is on the disk before it is answered */
} state_options;

typedef struct state state;

/* NULL when the store cannot be opened; the fault's detail is then one line for the operator. */
state *state_open(const state_options *options, fault *fault);

/* Everything borrowed must have been given back. `state` may be NULL. */
void state_close(state *state);

#endif
