#include "http/server.h"

#include "base/clock.h"
#include "base/json_writer.h"
#include "base/machine.h"
#include "http/exchange.h"
#include "http/lanes.h"
#include "memory/budget.h"
#include "telemetry/log.h"
#include "telemetry/metrics.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/resource.h>

enum {
    MIN_CONNECTIONS = 4608,
    MAX_CONNECTIONS = 16384,
    /* A connection takes up to 64 KiB that the budget does not count. */
    BUDGET_BYTES_PER_CONNECTION = 512 << 10,
    SPARE_DESCRIPTORS = 128, /* for the store, the log and lingering sockets */

    /* These add up to less than the ten seconds that Docker waits before SIGKILL. */
    GRACE_MS = 8000,
    LAST_ANSWERS_MS = 1000,
    POLL_MS = 10,
};

struct http_server {
    listener *listener;
    struct MHD_Daemon *daemon;
    traffic traffic;
};

static unsigned at_least(unsigned least, unsigned count) {
    return count < least ? least : count;
}

static unsigned affordable_connections(void) {
    uint64_t count = budget_capacity() / BUDGET_BYTES_PER_CONNECTION;
    return count < MAX_CONNECTIONS ? at_least(MIN_CONNECTIONS, (unsigned)count) : MAX_CONNECTIONS;
}

/* Raises the limit on open files, and returns how many connections fit in it. */
static unsigned make_room_for_connections(unsigned threads) {
    /* Each I/O thread has an epoll descriptor and a wake-up descriptor. */
    rlim_t spare = SPARE_DESCRIPTORS + 2 * threads;
    rlim_t wanted = affordable_connections() + spare;
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    struct rlimit raised = {wanted < limit.rlim_max ? wanted : limit.rlim_max, limit.rlim_max};
    if (raised.rlim_cur <= limit.rlim_cur || setrlimit(RLIMIT_NOFILE, &raised) == 0) {
        limit = raised;
    }
    rlim_t files = limit.rlim_cur < wanted ? limit.rlim_cur : wanted;
    rlim_t room = files > 2 * spare ? files - spare : files / 2;
    return at_least(threads, (unsigned)room);
}

static bool start_lanes(traffic *traffic, http_options options) {
    unsigned long_queue = options.max_long_queue > 0 ? options.max_long_queue : HTTP_MAX_LONG_QUEUE;
    traffic->short_lane = workers_start(short_lane_options(options.threads, HTTP_MAX_SHORT_QUEUE));
    workers_options long_lane = long_lane_options(options.threads, long_queue);
    traffic->long_lane = workers_start(long_lane);
    unsigned helper_count = long_lane_helper_count(options.threads, machine_cpu_count());
    traffic->helpers = helpers_start(helper_count, long_lane.niceness);
    return traffic->short_lane != NULL && traffic->long_lane != NULL && traffic->helpers != NULL;
}

static void watch_connection(void *watchdog, struct MHD_Connection *connection, void **slot,
                             enum MHD_ConnectionNotificationCode event) {
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *slot = watch_begin(watchdog, exchange_socket(connection));
    } else {
        watch_end(watchdog, *slot);
    }
}

/* The router reads the target as it was sent, so decoding it here would be wasted. */
static size_t leave_encoded(void *context, struct MHD_Connection *connection, char *text) {
    (void)context;
    (void)connection;
    return strlen(text);
}

static struct MHD_Daemon *start_io_threads(traffic *traffic, unsigned threads) {
    /* Turbo reads from a new connection without asking epoll first. */
    unsigned flags = MHD_USE_EPOLL_INTERNAL_THREAD | MHD_USE_NO_LISTEN_SOCKET |
                     MHD_ALLOW_SUSPEND_RESUME | MHD_USE_TURBO;
    struct MHD_OptionItem numbers[] = {
        {MHD_OPTION_CONNECTION_LIMIT, make_room_for_connections(threads), NULL},
        {threads > 1 ? MHD_OPTION_THREAD_POOL_SIZE : MHD_OPTION_END, threads, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    return MHD_start_daemon(flags, 0, NULL, NULL, exchange_advance, traffic,
                            MHD_OPTION_URI_LOG_CALLBACK, exchange_begin, traffic,
                            MHD_OPTION_NOTIFY_COMPLETED, exchange_end, traffic,
                            MHD_OPTION_NOTIFY_CONNECTION, watch_connection, traffic->watchdog,
                            MHD_OPTION_UNESCAPE_CALLBACK, leave_encoded, NULL, MHD_OPTION_ARRAY,
                            numbers, MHD_OPTION_END);
}

/* libmicrohttpd picks the thread by the socket's number, and closes a socket it has no room for. */
static void take_connection(void *daemon, int socket, const address *peer) {
    MHD_add_connection(daemon, socket, &peer->any, address_size(peer));
}

/* No connection may be suspended: libmicrohttpd would abort the process. */
static void destroy(http_server *server) {
    listener_close(server->listener);
    if (server->daemon != NULL) {
        MHD_stop_daemon(server->daemon);
    }
    workers_stop(server->traffic.short_lane);
    workers_stop(server->traffic.long_lane);
    helpers_stop(server->traffic.helpers);
    linger_stop(server->traffic.linger);
    watchdog_stop(server->traffic.watchdog);
    free(server);
}

http_server *http_server_start(listener *listener, const router *router, http_options options,
                               fault *fault) {
    http_server *server = calloc(1, sizeof *server);
    if (server == NULL) {
        listener_close(listener);
        fail_out_of_memory(fault);
        return NULL;
    }
    server->listener = listener;
    server->traffic.router = router;
    server->traffic.watchdog = watchdog_start(options.timeout_seconds, fault);
    server->traffic.linger = linger_start(options.timeout_seconds);
    if (server->traffic.watchdog != NULL && server->traffic.linger != NULL &&
        start_lanes(&server->traffic, options)) {
        server->daemon = start_io_threads(&server->traffic, options.threads);
    }
    if (server->daemon == NULL || !listener_start(listener, take_connection, server->daemon)) {
        fault_set(fault, FAULT_INTERNAL,
                  "cannot start the threads for --threads %u; lower it, or raise the limits on "
                  "processes, open files and memory",
                  options.threads);
        destroy(server);
        return NULL;
    }
    return server;
}

http_load http_server_load(http_server *server) {
    const traffic *traffic = &server->traffic;
    return (http_load){
        .connections = watchdog_count(traffic->watchdog),
        .requests = atomic_load(&traffic->in_flight),
        .short_queue = workers_queued(traffic->short_lane),
        .long_queue = workers_queued(traffic->long_lane),
    };
}

static const metric QUEUED = {"selvage_queue_requests", "gauge",
                              "Requests that wait for a worker."};
static const metric QUEUE_LIMIT = {"selvage_queue_limit_requests", "gauge",
                                   "The most that may wait."};

static void write_queues(buffer *out, const metric *metric, unsigned of_short, unsigned of_long) {
    metric_begin(out, metric);
    metric_write_sample(out, metric, "queue=\"short\"", of_short);
    metric_write_sample(out, metric, "queue=\"long\"", of_long);
}

void http_server_write_metrics(void *server, buffer *out) {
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

/* Polls, so that requests need not signal when they end. It sleeps before the first check, so that
 * a request that has just arrived is counted. */
static void wait_for_zero(const atomic_uint *count, int64_t limit_ms) {
    int64_t start_us = clock_steady_us();
    do {
        poll(NULL, 0, POLL_MS);
    } while (atomic_load(count) > 0 && (clock_steady_us() - start_us) / 1000 < limit_ms);
}

static void log_unfinished(unsigned count) {
    buffer line = {0};
    log_begin(&line, LEVEL_WARNING, "dropping unfinished requests");
    json_write_integer(&line, "count", count);
    log_end(&line);
}

void http_server_stop(http_server *server) {
    traffic *traffic = &server->traffic;
    atomic_store(&traffic->draining, true);
    listener_close(server->listener);
    server->listener = NULL;
    wait_for_zero(&traffic->in_flight, GRACE_MS);

    atomic_store(&traffic->closed, true);
    wait_for_zero(&traffic->suspended, INT64_MAX);
    wait_for_zero(&traffic->in_flight, LAST_ANSWERS_MS);

    unsigned unfinished = atomic_load(&traffic->in_flight);
    if (unfinished > 0) {
        log_unfinished(unfinished);
    }
    destroy(server);
}
