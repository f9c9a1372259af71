/* A job that a thread of its own does at the start, at intervals, and when asked. */
#ifndef SERVER_CHORE_H
#define SERVER_CHORE_H

#include "base/fault.h"

typedef struct chore chore;

/* Does a bounded piece of the work, and returns whether more is waiting. */
typedef bool chore_step(void *context);

chore *chore_start(chore_step *step, void *context, int interval_seconds, fault *fault);

/* Has the job done soon, without waiting for it. */
void chore_wake(chore *chore);

/* Waits for the step in hand. `chore` may be NULL. */
void chore_stop(chore *chore);

#endif
