#include "routing/request_metrics.h"

#include "telemetry/metrics.h"

#include <stdalign.h>
#include <stdio.h>

/* The last entry of each list stands for all other values, so clients cannot create labels. */
static const char *const METHODS[] = {"POST", "GET", "HEAD", "PUT", "DELETE", "OPTIONS", "other"};
static const unsigned STATUSES[] = {200, 201, 204, 304, 400, 401, 403, 404, 405, 408,
                                    409, 412, 413, 415, 422, 499, 500, 503, 507, 0};

enum {
    METHOD_COUNT = sizeof METHODS / sizeof *METHODS,
    STATUS_COUNT = sizeof STATUSES / sizeof *STATUSES,
    SHARD_COUNT = 32, /* more threads than this share them */
    CACHE_LINE_BYTES = 64,
    LABELS_SIZE = 160,
};

typedef struct tally {
    counter by_status[STATUS_COUNT];
    histogram durations;
} tally;

/* Row 0 is for requests that match no route. Only the pages that are written to use memory. */
typedef struct shard {
    alignas(CACHE_LINE_BYTES) tally tallies[1 + MAX_METERED_ROUTES][METHOD_COUNT];
} shard;

static shard shards[SHARD_COUNT];
static atomic_uint counting_threads;

static const metric REQUESTS = {"selvage_http_requests_total", "counter", "Requests."};
static const metric DURATIONS = {"selvage_http_request_duration_seconds", "histogram",
                                 "From a request's first line until its answer is ready."};

static shard *own_shard(void) {
    static _Thread_local shard *own;
    if (own == NULL) {
        own = &shards[atomic_fetch_add(&counting_threads, 1) % SHARD_COUNT];
    }
    return own;
}

static size_t method_index(const char *method) {
    size_t index = 0;
    while (index < METHOD_COUNT - 1 && strcmp(METHODS[index], method) != 0) {
        index++;
    }
    return index;
}

static size_t status_index(unsigned status) {
    size_t index = 0;
    while (index < STATUS_COUNT - 1 && STATUSES[index] != status) {
        index++;
    }
    return index;
}

void request_metrics_count(const router *router, const request *request, unsigned status,
                           int64_t duration_us) {
    size_t row = request->route != NULL ? 1 + (size_t)(request->route - router->routes) : 0;
    tally *tally = &own_shard()->tallies[row][method_index(request->method)];
    counter_add(&tally->by_status[status_index(status)], 1);
    histogram_observe(&tally->durations, duration_us);
}

/* Adds the shards to a zeroed `total`. False when they have counted nothing. */
static bool sum_shards(size_t row, size_t method, tally *total) {
    unsigned threads = atomic_load(&counting_threads);
    bool has_any = false;
    for (unsigned i = 0; i < threads && i < SHARD_COUNT; i++) {
        const tally *part = &shards[i].tallies[row][method];
        for (size_t status = 0; status < STATUS_COUNT; status++) {
            uint64_t count = counter_read(&part->by_status[status]);
            counter_add(&total->by_status[status], count);
            has_any = has_any || count > 0;
        }
        histogram_add(&total->durations, &part->durations);
    }
    return has_any;
}

static void write_counts(buffer *out, const char *labels, const tally *tally) {
    for (size_t status = 0; status < STATUS_COUNT; status++) {
        uint64_t count = counter_read(&tally->by_status[status]);
        if (count == 0) {
            continue;
        }
        char name[16] = "other";
        if (STATUSES[status] != 0) {
            snprintf(name, sizeof name, "%u", STATUSES[status]);
        }
        char all_labels[2 * LABELS_SIZE];
        snprintf(all_labels, sizeof all_labels, "%s,status=\"%s\"", labels, name);
        metric_write_sample(out, &REQUESTS, all_labels, (double)count);
    }
}

void request_metrics_write(buffer *out, const route *routes, size_t route_count) {
    buffer durations = {0};
    metric_begin(out, &REQUESTS);
    metric_begin(&durations, &DURATIONS);
    for (size_t row = 0; row <= route_count; row++) {
        for (size_t method = 0; method < METHOD_COUNT; method++) {
            tally total = {0};
            if (!sum_shards(row, method, &total)) {
                continue;
            }
            char labels[LABELS_SIZE];
            snprintf(labels, sizeof labels, "route=\"%s\",method=\"%s\"",
                     row > 0 ? routes[row - 1].pattern : "none", METHODS[method]);
            write_counts(out, labels, &total);
            metric_write_histogram(&durations, &DURATIONS, labels, &total.durations);
        }
    }
    buffer_append(out, durations.bytes, durations.size);
    out->failed = out->failed || durations.failed;
    buffer_free(&durations);
}
