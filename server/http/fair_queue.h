/* Decides which waiting job runs next. It takes no lock and starts no thread.
 *
 * Each job belongs to a tenant, and to a caller within that tenant. The next job comes from the
 * tenant with the fewest running jobs, and within it from the caller with the fewest. Equals take
 * turns, and a caller's jobs start in the order in which they were added. */
#ifndef SERVER_FAIR_QUEUE_H
#define SERVER_FAIR_QUEUE_H

#include "base/caller.h"

#define JOB_OWNER_SIZE TENANT_SIZE

typedef enum job_kind {
    JOB_PLAIN,
    JOB_WRITER,    /* also counts against `max_writers` */
    JOB_EXCLUSIVE, /* a writer that runs beside no other job of its caller */
} job_kind;

/* Lives inside its owner. `run` may free it, or submit it again. */
typedef struct job {
    void (*run)(void *context);
    void *context;
    char tenant[JOB_OWNER_SIZE];
    char caller[JOB_OWNER_SIZE];
    job_kind kind;
    struct job *prev;
    struct job *next;
} job;

/* The most jobs that may run at once. 0 is no limit. */
typedef struct job_limit {
    unsigned max_running;
    unsigned max_writers;
} job_limit;

typedef struct fair_limits {
    job_limit total;
    job_limit tenant;
    job_limit caller;
    unsigned max_queued; /* 0 is no limit */
} fair_limits;

/* The jobs of the whole queue, of a tenant or of a caller. The last two exist only while they have
 * a job that waits or runs. */
typedef struct job_group {
    char name[JOB_OWNER_SIZE];
    job_limit limit;
    unsigned queued;
    unsigned running;
    unsigned writers;
    bool is_exclusive;
    job *jobs;                  /* only in a caller's group */
    struct job_group *children; /* the one that was served last comes last */
    struct job_group *parent;
    struct job_group *prev;
    struct job_group *next;
} job_group;

/* Start with one that is zeroed except for its limits. An idle queue holds no memory. */
typedef struct fair_queue {
    fair_limits limits;
    job_group all;
} fair_queue;

/* A running job's place, which outlives the job itself. */
typedef struct job_turn {
    job_group *caller;
    job_kind kind;
} job_turn;

/* Returns NULL, or a job that will not run. In a full queue, that is the newest job of the tenant
 * and caller with the most waiting, which may be `added`. Without memory, it is `added`. */
job *fair_queue_add(fair_queue *queue, job *added);

/* Whether the limits let any waiting job start. */
bool fair_queue_is_ready(const fair_queue *queue);

/* NULL when no job may start. Otherwise the job counts as running until its turn is ended. */
job *fair_queue_begin_turn(fair_queue *queue, job_turn *turn);

void fair_queue_end_turn(job_turn turn);

#endif
