/* Reporting progress from inside the library. Every function here accepts a NULL job.
 *
 * A public call starts its job, and divides its work into stages. A stage counts steps, each about
 * one visit to a triangle or a vertex, and the callback runs once in JOB_STEPS_PER_REPORT of them.
 * A function that returns false has been cancelled. Its caller unwinds as it does when memory runs
 * out, and job_fail tells the two apart at the end.
 *
 * Inline, so that libselvage-io needs no private symbol of libselvage. The two libraries therefore
 * share this struct, and must come from the same release. */
#ifndef SELVAGE_BASE_JOB_H
#define SELVAGE_BASE_JOB_H

#include "geometry/base/fail.h"

#include <selvage/job.h>

enum {
    JOB_STEPS_PER_REPORT = 1 << 14,
    JOB_STEPS_PER_TICK = 1 << 10,
};

typedef struct sv_job_stage {
    sv_phase phase;
    double start, end; /* as fractions of the whole call */
    double fraction;   /* the highest that was reported */
    uint64_t expected_steps;
    uint64_t steps, reported_steps;
} sv_job_stage;

struct sv_job {
    sv_progress_callback *callback;
    void *context;
    sv_lender *lender;
    void *lender_context;
    sv_job_stage stage;
    bool is_cancelled;
};

/* Forgets the previous call. */
static inline void job_start(sv_job *job) {
    if (job != NULL) {
        job->stage = (sv_job_stage){0};
        job->is_cancelled = false;
    }
}

/* Starts a single ray or pick, which counts on from the steps of the query before it. */
static inline void job_start_query(sv_job *job) {
    if (job != NULL) {
        if (job->stage.phase != SV_PHASE_QUERYING) {
            job->stage = (sv_job_stage){.phase = SV_PHASE_QUERYING};
        }
        job->is_cancelled = false;
    }
}

static inline bool job_continues(const sv_job *job) {
    return job == NULL || !job->is_cancelled;
}

/* Calls back at once. `share` is how much of the stage is done. */
static inline bool job_report(sv_job *job, double share) {
    if (job != NULL && job->callback != NULL && !job->is_cancelled) {
        sv_job_stage *stage = &job->stage;
        double fraction = stage->start + share * (stage->end - stage->start);
        fraction = fraction < stage->end ? fraction : stage->end;
        stage->fraction = fraction > stage->fraction ? fraction : stage->fraction;
        job->is_cancelled = !job->callback(job->context, stage->phase, stage->fraction);
    }
    return job_continues(job);
}

/* Begins a stage, which takes the call from where the previous one ended to the fraction `end`.
 * Steps beyond those expected still call back, but no longer raise the fraction. */
static inline bool job_begin_stage(sv_job *job, sv_phase phase, double end,
                                   uint64_t expected_steps) {
    if (job != NULL) {
        job->stage = (sv_job_stage){
            .phase = phase, .start = job->stage.end, .end = end, .expected_steps = expected_steps};
    }
    return job_report(job, 0);
}

static inline bool job_advance(sv_job *job, uint64_t steps) {
    if (job == NULL) {
        return true;
    }
    sv_job_stage *stage = &job->stage;
    stage->steps += steps;
    if (stage->steps - stage->reported_steps < JOB_STEPS_PER_REPORT) {
        return !job->is_cancelled;
    }
    stage->reported_steps = stage->steps;
    return job_report(job, (double)stage->steps / (double)(stage->expected_steps + 1));
}

/* One step of a loop that counts `index` up by one. It looks at the job only once in a while, so
 * after a loop that it may have ended, ask job_continues. */
static inline bool job_tick(sv_job *job, uint64_t index) {
    return __builtin_expect((index + 1) % JOB_STEPS_PER_TICK != 0, 1) ||
           job_advance(job, JOB_STEPS_PER_TICK);
}

/* Runs `work` as sv_lender describes, on this thread alone if the job has no lender. */
static inline void job_share(const sv_job *job, sv_shared_work *work, void *argument,
                             unsigned helper_count) {
    if (job != NULL && job->lender != NULL && helper_count > 0) {
        job->lender(job->lender_context, work, argument, helper_count);
    } else {
        work(argument, 0);
    }
}

/* The failure of work that was either cancelled or out of memory. */
static inline sv_status job_fail(const sv_job *job, sv_error *error) {
    return job_continues(job) ? sv_fail_out_of_memory(error)
                              : SV_FAIL(error, SV_CANCELLED, "the work was cancelled");
}

/* A qsort that can be cancelled, and then leaves the items in any order. Equal items may come in
 * either order. Not for libselvage-io. */
bool sv_job_sort(sv_job *job, void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *));

#endif
