/* One attempt at a request: whose it is, how long it may take, and how it failed. */
#ifndef SERVER_TASK_H
#define SERVER_TASK_H

#include "base/caller.h"
#include "base/fault.h"

/* The kind of thread that a request runs on. */
typedef enum pace {
    PACE_INSTANT, /* an I/O thread: may not wait for anything, the store included */
    PACE_SHORT,   /* a worker that may wait for the store or for a session's lock */
    PACE_LONG,    /* a worker that may work for seconds */
} pace;

typedef struct task {
    const char *tenant;
    pace pace;
    client_probe client;
    uint64_t reloaded_elements; /* of the cold meshes that it has asked for; starts at 0 */
    fault fault;
} task;

static inline bool task_is_abandoned(const task *task) {
    return task->client.is_gone != NULL && task->client.is_gone(task->client.context);
}

/* Call this between the steps of long work, and before its result is stored. */
static inline bool task_require_client(task *task) {
    return !task_is_abandoned(task) ||
           FAIL(&task->fault, FAULT_BUSY, "the request was cancelled; try again shortly");
}

/* Call this before anything slow, and before any effect. When it fails, the request is started
 * again on a thread of that pace. */
static inline bool task_require_pace(task *task, pace needed) {
    if (task->pace >= needed) {
        return true;
    }
    return FAIL(&task->fault, needed == PACE_LONG ? FAULT_NEEDS_LONG_PACE : FAULT_NEEDS_SHORT_PACE,
                "needs a worker");
}

#endif
