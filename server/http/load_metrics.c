#include "http/load_metrics.h"

#include "http/server.h"
#include "memory/budget.h"
#include "telemetry/metrics.h"

static const metric QUEUED = {"selvage_queue_requests", "gauge",
                              "Requests that wait for a worker."};
static const metric QUEUE_LIMIT = {"selvage_queue_limit_requests", "gauge",
                                   "The most that may wait."};

static void write_queues(buffer *out, const metric *metric, unsigned of_short, unsigned of_long) {
    metric_begin(out, metric);
    metric_write_sample(out, metric, "queue=\"short\"", of_short);
    metric_write_sample(out, metric, "queue=\"long\"", of_long);
}

void load_metrics_write(void *server, buffer *out) {
    http_load load = http_server_load(server);
    metric_write_gauge(out, "selvage_http_connections", "Open connections.", load.connections);
    metric_write_gauge(out, "selvage_http_requests_in_flight",
                       "Requests begun and not yet answered in full.", load.requests);
    write_queues(out, &QUEUED, load.short_queue, load.long_queue);
    write_queues(out, &QUEUE_LIMIT, HTTP_MAX_SHORT_QUEUE, HTTP_MAX_LONG_QUEUE);
    metric_write_gauge(out, "selvage_budget_bytes", "Memory granted to the requests in flight.",
                       (double)budget_used_by_others());
    metric_write_gauge(out, "selvage_budget_limit_bytes", "The memory budget.",
                       (double)budget_capacity());
}
