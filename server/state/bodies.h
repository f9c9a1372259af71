/* Bodies that are prepared for draping. They lie in the cache of meshes, and share its size.
 * Nothing of them is stored, so one that is evicted is prepared again. */
#ifndef SERVER_BODIES_H
#define SERVER_BODIES_H

#include "state/state.h"

#include <selvage/drape.h>

/* A reference to the place of one body in the cache, which may be empty. */
typedef struct cache_entry body_slot;

/* `key` is a hash of all that the body depends on. NULL when memory runs out. */
body_slot *bodies_borrow(state *state, task *task, const char *key);
void bodies_release(state *state, body_slot *slot);

/* NULL while the slot is empty. */
const sv_drape_body *body_in(const body_slot *slot);

/* Takes over `body`. If another request filled the slot first, that copy stays. */
void bodies_fill(state *state, body_slot *slot, sv_drape_body *body);

#endif
