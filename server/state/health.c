#include "state/health.h"

#include "base/clock.h"
#include "state/state_internal.h"
#include "store/tables/stored_totals.h"
#include "telemetry/log.h"
#include "telemetry/metrics.h"

bool health_check_store(state *state, task *task) {
    if (!task_require_pace(task, PACE_SHORT)) {
        return false;
    }
    fault cause = {.code = FAULT_NONE};
    if (stored_tables_are_readable(state->store, &cause)) {
        return true;
    }
    /* Anyone may ask, and the cause may name paths or hosts. */
    log_event(LEVEL_ERROR, "the store cannot be read", "cause", cause.detail);
    return FAIL(&task->fault, FAULT_STORE_UNAVAILABLE,
                "the store cannot be read; the daemon's log gives the cause");
}

static void write_store(buffer *out, store *store) {
    fault cause = {.code = FAULT_NONE};
    stored_totals totals = {0};
    int64_t size = 0;
    bool is_up = stored_totals_read(store, clock_wall_ms(), &totals, &cause) &&
                 store_read_size(store, &size, &cause);
    metric_write_gauge(out, "selvage_store_up", "1 if this scrape could read the store.", is_up);
    if (is_up) {
        metric_write_gauge(out, "selvage_store_size_bytes", "The database, free pages included.",
                           (double)size);
        metric_write_gauge(out, "selvage_store_mesh_bytes", "What the stored meshes take.",
                           (double)totals.mesh_bytes);
        metric_write_gauge(out, "selvage_meshes", "Stored meshes.", (double)totals.meshes);
        metric_write_gauge(out, "selvage_sessions", "Stored sessions that have not expired.",
                           (double)totals.sessions);
    }
    store_write_metrics(store, out);
}

static const metric CACHE_METRICS[CACHE_FIGURE_COUNT] = {
    [CACHE_USED_BYTES] = {"selvage_cache_bytes", "gauge", "Memory that the entries take."},
    [CACHE_MAX_BYTES] = {"selvage_cache_limit_bytes", "gauge", "Past this, entries are evicted."},
    [CACHE_ENTRIES] = {"selvage_cache_entries", "gauge", "Entries."},
    [CACHE_HITS] = {"selvage_cache_hits_total", "counter", "Lookups that found a copy in memory."},
    [CACHE_MISSES] = {"selvage_cache_misses_total", "counter", "Loads from the store."},
    [CACHE_EVICTIONS] = {"selvage_cache_evictions_total", "counter",
                         "Entries pushed out for room."},
};

static void write_caches(buffer *out, state *state) {
    const struct {
        const char *labels;
        cache_figures figures;
    } caches[] = {
        {"cache=\"meshes\"", cache_read_figures(state->meshes)},
        {"cache=\"sessions\"", cache_read_figures(state->sessions)},
        {"cache=\"permits\"", cache_read_figures(state->permits)},
    };
    for (size_t figure = 0; figure < CACHE_FIGURE_COUNT; figure++) {
        metric_begin(out, &CACHE_METRICS[figure]);
        for (size_t i = 0; i < sizeof caches / sizeof *caches; i++) {
            double value = (double)caches[i].figures.values[figure];
            metric_write_sample(out, &CACHE_METRICS[figure], caches[i].labels, value);
        }
    }
}

bool health_write_metrics(state *state, task *task, buffer *out) {
    if (!task_require_pace(task, PACE_SHORT)) {
        return false;
    }
    write_caches(out, state);
    write_store(out, state->store);
    return true;
}
