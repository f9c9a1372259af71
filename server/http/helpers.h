/* Threads that a long request borrows, a few milliseconds at a time. */
#ifndef SERVER_HELPERS_H
#define SERVER_HELPERS_H

#include <selvage/job.h>

typedef struct helpers helpers;

/* `count` may be 0. `niceness` is added to the process's own. NULL when the system has no memory or
 * threads left. */
helpers *helpers_start(unsigned count, int niceness);

/* Runs `work` as sv_lender describes, with at most `wanted` helpers. Each helper always gets the
 * same number. They serve one caller at a time, and any other works alone. */
void helpers_share(helpers *helpers, sv_shared_work *work, void *argument, unsigned wanted);

/* No work may be under way. `helpers` may be NULL. */
void helpers_stop(helpers *helpers);

#endif
