/* A job that a thread of its own does at the start, at intervals, and when asked. */
#ifndef SERVER_PERIODIC_TASK_H
#define SERVER_PERIODIC_TASK_H

#include "base/fault.h"

typedef struct periodic_task periodic_task;

/* Does a bounded piece of the work, and returns whether more is waiting. */
typedef bool periodic_task_step(void *context);

periodic_task *periodic_task_start(periodic_task_step *step, void *context, int interval_seconds,
                                   fault *fault);

/* Has the job done soon, without waiting for it. */
void periodic_task_wake(periodic_task *task);

/* Waits for the step that is running. `task` may be NULL. */
void periodic_task_stop(periodic_task *task);

#endif
