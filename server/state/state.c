#include "state/state_internal.h"

#include "base/clock.h"
#include "state/claims.h"
#include "store/tables/stored_chunks.h"
#include "store/tables/stored_sessions.h"
#include "telemetry/log.h"

#include <stdlib.h>

enum {
    SWEEP_SECONDS = 60
};

typedef bool sweep_step(state *state, bool *has_more, fault *fault);

static bool sweep_chunks(state *state, bool *has_more, fault *fault) {
    return chunks_sweep(state->store, clock_wall_ms(), has_more, fault);
}

static bool sweep_sessions(state *state, bool *has_more, fault *fault) {
    return stored_sessions_sweep(state->store, clock_wall_ms(), has_more, fault);
}

/* Returns whether more is waiting. */
static bool sweep_with(state *state, sweep_step *step) {
    fault fault = {.code = FAULT_NONE};
    bool has_more = false;
    bool swept = step(state, &has_more, &fault) ||
                 (fault_dismiss(&fault, FAULT_STORE_FULL) && step(state, &has_more, &fault));
    if (!swept) {
        log_event(LEVEL_WARNING, "cannot sweep the store", "detail", fault.detail);
    }
    return swept && has_more;
}

/* Frees the space of deleted and half-written meshes, then of expired sessions, and then deletes
 * the meshes that no session needs any more, whose space the next round frees. */
static bool sweep(void *context) {
    return sweep_with(context, sweep_chunks) || sweep_with(context, sweep_sessions) ||
           sweep_with(context, claims_collect);
}

/* With a short lifetime the sweep runs sooner, so that expired sessions do not pile up. */
static int sweep_interval_seconds(int64_t session_ttl_ms) {
    int64_t ttl_seconds = session_ttl_ms > 1000 ? session_ttl_ms / 1000 : 1;
    return ttl_seconds < SWEEP_SECONDS ? (int)ttl_seconds : SWEEP_SECONDS;
}

static bool start(state *state, const state_options *options, fault *fault) {
    state->max_store_bytes = options->max_store_bytes;
    state->session_ttl_ms = options->session_ttl_ms;
    state->store = store_open(
        options->store, options->full_durability ? DURABILITY_FULL : DURABILITY_NORMAL, fault);
    if (state->store == NULL) {
        return false;
    }
    int64_t trust_us = store_trust_us(state->store);
    state->meshes = mesh_cache_create(options->cache_bytes, trust_us, fault);
    state->sessions = session_cache_create(trust_us, fault);
    state->permits = permit_cache_create(trust_us, fault);
    state->sweeper =
        periodic_task_start(sweep, state, sweep_interval_seconds(state->session_ttl_ms), fault);
    return state->meshes != NULL && state->sessions != NULL && state->permits != NULL &&
           state->sweeper != NULL;
}

state *state_open(const state_options *options, fault *fault) {
    state *state = calloc(1, sizeof *state);
    if (state == NULL) {
        fail_out_of_memory(fault);
        return NULL;
    }
    if (!start(state, options, fault)) {
        state_close(state);
        return NULL;
    }
    return state;
}

void state_close(state *state) {
    if (state == NULL) {
        return;
    }
    periodic_task_stop(state->sweeper);
    cache_destroy(state->permits);
    cache_destroy(state->sessions);
    cache_destroy(state->meshes);
    store_close(state->store);
    free(state);
}
