/* Threads that work in lock step, on tasks of a few microseconds. One leads, and the others are
 * borrowed from a job. Which thread runs a task must make no difference to the result. */
#ifndef SELVAGE_DRAPE_TEAM_H
#define SELVAGE_DRAPE_TEAM_H

#include "geometry/base/job.h"

#include <stdatomic.h>

enum {
    MOST_TASKS = 32,
    /* In bytes. Processors fetch cache lines in pairs, so what two threads write lies this far
     * apart. */
    SHARING_DISTANCE = 128,
};

typedef void sv_task(void *context, uint32_t index);

typedef struct sv_task_state {
    _Alignas(SHARING_DISTANCE) _Atomic uint64_t value;
} sv_task_state;

/* What the leader writes in each round, and the helpers watch. */
typedef struct sv_team_order {
    _Alignas(SHARING_DISTANCE) _Atomic uint64_t value;
    sv_task *task;
    void *context;
} sv_team_order;

/* Lives on the leader's stack. A zeroed team with `job` and `helper_count` set is ready. */
typedef struct sv_team {
    sv_team_order order;
    sv_task_state states[MOST_TASKS];
    _Atomic unsigned size; /* one above the highest helper that came */
    unsigned helper_count;
    const sv_job *job; /* may be NULL */
} sv_team;

/* Calls `lead` on this thread, with helpers standing by, and gives its result. */
bool sv_team_gather(sv_team *team, bool (*lead)(void *context), void *context);

/* Runs the tasks from 0 to below `count`, which is from 1 to MOST_TASKS, and waits for them all.
 * They must not allocate. Outside sv_team_gather, the leader runs them alone. */
void sv_team_run(sv_team *team, uint32_t count, sv_task *task, void *context);

/* Where the share of task `index` starts, when `tasks` of them divide `count` items. */
static inline uint32_t share_start(uint32_t count, uint32_t tasks, uint32_t index) {
    return (uint32_t)((uint64_t)count * index / tasks);
}

#endif
