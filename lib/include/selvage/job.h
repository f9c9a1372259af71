/* Following and cancelling long work. Each function whose name ends in `_with_job` takes a job, or
 * NULL for none, and gives the same result as its namesake unless it is cancelled. */
#ifndef SELVAGE_JOB_H
#define SELVAGE_JOB_H

#include <selvage/base.h>

/* Serves one call at a time, and any number in turn, also after one was cancelled. */
typedef struct sv_job sv_job;

/* What a call is doing. Later releases add values. */
typedef enum sv_phase {
    SV_PHASE_READING,
    SV_PHASE_CHECKING,
    SV_PHASE_WELDING,
    SV_PHASE_TOPOLOGY,
    SV_PHASE_SEARCH_TREES,
    SV_PHASE_STITCHING,
    SV_PHASE_SEWING,
    SV_PHASE_RAYCASTING,
    SV_PHASE_QUERYING, /* a single ray or pick */
    SV_PHASE_WRITING,
    SV_PHASE_CLOSING, /* a drape's seams */
    SV_PHASE_SETTLING,
    SV_PHASE_MEASURING,
} sv_phase;

/* Runs on the caller's thread: at the start of each phase, and then after each fixed amount of
 * work. `fraction` estimates how much of the whole call is done. It lies from 0 to 1 and never
 * falls, but need not reach 1.
 *
 * Single rays and picks are mostly too short to report. They call back only after each fixed amount
 * of work, which adds up over consecutive queries with one job, and their fraction is 0.
 *
 * Returning false cancels the call, which then fails with SV_CANCELLED and does not call back
 * again. The callback may use the library, but not this job. */
typedef bool sv_progress_callback(void *context, sv_phase phase, double fraction);

/* A call's work, which any number of threads can share. `thread` is 0 on the caller's thread. */
typedef void sv_shared_work(void *argument, unsigned thread);

/* Lends threads to the library, which starts none of its own. It must call `work(argument, 0)` on
 * the caller's thread. At the same time it may call `work` once on each of up to `helper_count`
 * other threads, numbered from 1. It returns when all those calls have returned.
 *
 * The caller's thread does whatever the helpers do not, so they may come late or not at all, and
 * the result has the same bits with any number of them. The work lasts some milliseconds, and a
 * long call borrows again and again. Helpers allocate nothing, and never call back. */
typedef void sv_lender(void *context, sv_shared_work *work, void *argument, unsigned helper_count);

/* A job without a callback or a lender. */
SV_API sv_status sv_job_create(sv_job **job, sv_error *error);

/* `job` may be NULL. */
SV_API void sv_job_destroy(sv_job *job);

/* `callback` and `context` may be NULL. */
SV_API void sv_job_set_callback(sv_job *job, sv_progress_callback *callback, void *context);

/* Drapes and batches of rays borrow threads. `lender` and `context` may be NULL. */
SV_API void sv_job_set_lender(sv_job *job, sv_lender *lender, void *context);

#endif
