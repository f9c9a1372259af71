/* How the store and the caches are doing, over all tenants. Both functions wait for the store. */
#ifndef SERVER_HEALTH_H
#define SERVER_HEALTH_H

#include "base/buffer.h"
#include "state/state.h"

/* Reads from the store. A full one counts as healthy, since it still serves reads. */
bool health_check_store(state *state, task *task);

/* In Prometheus's text format. A store that fails shows in the figures, and is no fault. */
bool health_write_metrics(state *state, task *task, buffer *out);

#endif
