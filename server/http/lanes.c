#include "http/lanes.h"

#include "routing/url.h"

#include <stdio.h>

enum {
    EXTRA_SHORT_WORKERS = 12,
    LONG_LANE_NICENESS = 5,
};

/* Requests without a tenant share this name, which no tenant can have. */
#define NO_TENANT ""

/* Short jobs mostly wait, so they get many more threads than there are CPUs. Writers get only half
 * of them, so that reading goes on while the store's write lock is held. */
workers_options short_lane_options(unsigned threads, unsigned max_queued) {
    unsigned count = 2 * threads + EXTRA_SHORT_WORKERS;
    return (workers_options){
        .name = "short-worker",
        .count = count,
        .limits = {.total = {.max_writers = count / 2},
                   .tenant = {.max_running = count * 3 / 4, .max_writers = count * 3 / 8},
                   .caller = {.max_running = count / 4},
                   .max_queued = max_queued},
    };
}

/* One caller can keep every CPU busy. The other workers let other clients start at once, and the
 * kernel then shares the CPUs among them. */
workers_options long_lane_options(unsigned threads, unsigned max_queued) {
    unsigned cpus = threads < 2 ? 2 : threads;
    return (workers_options){
        .name = "long-worker",
        .count = 2 * cpus,
        .niceness = LONG_LANE_NICENESS,
        .limits = {.tenant = {.max_running = cpus + cpus / 2},
                   .caller = {.max_running = cpus},
                   .max_queued = max_queued},
    };
}

unsigned long_lane_helper_count(unsigned threads, unsigned cpus) {
    return (threads < cpus ? threads : cpus) - 1;
}

static void assign(job *job, const char *tenant, const char *role, const char *id, job_kind kind) {
    snprintf(job->tenant, sizeof job->tenant, "%s", tenant);
    snprintf(job->caller, sizeof job->caller, "%s %s", role, id);
    job->kind = kind;
}

/* A POST that starts on an I/O thread is a query, such as a pick. */
static bool may_write(const route *route) {
    return strcmp(route->method, "GET") != 0 && route->pace != PACE_INSTANT;
}

void lanes_assign_request(job *job, const request *request, pace pace) {
    const route *route = request->route;
    const caller *caller = &request->caller;
    char session[SESSION_ID_SIZE];
    if (route->access == ACCESS_PROBE || route->access == ACCESS_OPEN) {
        assign(job, NO_TENANT, route->access == ACCESS_PROBE ? "probe" : "page", "", JOB_PLAIN);
    } else if (route->access == ACCESS_SESSION &&
               url_decode(request->parameters[0], session, sizeof session)) {
        /* This mirrors the session's lock, so that requests wait for it without a worker. Long work
         * is left out, because a sew or a drape holds the lock only while it begins. */
        bool is_change = pace == PACE_SHORT && may_write(route);
        assign(job, caller->tenant, "session", session, is_change ? JOB_EXCLUSIVE : JOB_PLAIN);
    } else if (pace == PACE_LONG) {
        assign(job, caller->tenant, "session", caller->session, JOB_PLAIN);
    } else if (may_write(route)) {
        assign(job, caller->tenant, "writer", caller->session, JOB_WRITER);
    } else {
        assign(job, caller->tenant, "reader", caller->session, JOB_PLAIN);
    }
}

void lanes_assign_token_lookup(job *job) {
    assign(job, NO_TENANT, "token", "", JOB_PLAIN);
}
