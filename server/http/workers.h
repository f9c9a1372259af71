/* A fixed set of threads that run jobs in the order that a fair_queue gives. */
#ifndef SERVER_WORKERS_H
#define SERVER_WORKERS_H

#include "http/fair_queue.h"

typedef struct workers_options {
    const char *name; /* the threads' name in top and in debuggers: static, at most 15 bytes */
    unsigned count;
    int niceness; /* added to the process's own */
    fair_limits limits;
} workers_options;

typedef struct workers workers;

/* NULL when the system has no memory or threads left. */
workers *workers_start(workers_options options);

/* From any thread, and never waits for a worker. Returns NULL, or a job that will not run, which
 * need not be this one: see fair_queue_add. */
job *workers_submit(workers *workers, job *job);

/* The jobs that are waiting for a thread. */
unsigned workers_queued(workers *workers);

/* The jobs that are running or waiting. */
unsigned workers_load(workers *workers);

/* Runs all that was submitted, then frees `workers`, which may be NULL. */
void workers_stop(workers *workers);

#endif
