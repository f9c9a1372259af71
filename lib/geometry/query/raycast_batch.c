/* A batch of rays, shared among threads. Each takes the next few rays that nobody has taken. A
 * ray's answer does not depend on the others, so it does not matter who casts it. */
#include "geometry/base/job.h"
#include "geometry/query/raycast_search.h"

#include <stdatomic.h>

enum {
    /* Ordinary rays get through a run without a report. */
    RAYS_PER_RUN = 256,
    /* The caller's runs in one loan of threads: some milliseconds. */
    RUNS_PER_LOAN = 32,
    MAX_HELPERS = 31,
};

typedef struct batch {
    size_t count;
    sv_ray_run own;                    /* the caller's, whose steps add up from run to run */
    sv_ray_run template;               /* for the helpers */
    size_t abandoned[1 + MAX_HELPERS]; /* by thread: the end of a run that it gave up, or 0 */
    atomic_size_t taken;
    atomic_bool is_loan_over;
} batch;

/* The fraction follows the rays that have started, and not the steps. */
static bool report_progress(const sv_ray_run *run) {
    const batch *batch = run->context;
    return job_report(run->job, (double)run->next / (double)batch->count);
}

/* The caller cannot report or be cancelled while it waits, so a helper gives up a slow run. */
static bool loan_continues(const sv_ray_run *run) {
    const batch *batch = run->context;
    return !atomic_load(&batch->is_loan_over);
}

/* False when no ray is left, or the run ended early. */
static bool cast_next_run(batch *batch, sv_ray_run *run) {
    size_t first = atomic_fetch_add(&batch->taken, RAYS_PER_RUN);
    if (first >= batch->count) {
        return false;
    }
    run->next = first;
    run->end = batch->count - first > RAYS_PER_RUN ? first + RAYS_PER_RUN : batch->count;
    sv_cast_run(run);
    return !run->was_ended;
}

static void cast_share(void *argument, unsigned thread) {
    batch *batch = argument;
    if (thread == 0) {
        sv_ray_run own = batch->own; /* a copy shares no cache line with the helpers */
        for (int runs = 0; runs < RUNS_PER_LOAN && cast_next_run(batch, &own);) {
            runs++;
        }
        atomic_store(&batch->is_loan_over, true);
        batch->own = own;
        return;
    }
    sv_ray_run run = batch->template;
    while (loan_continues(&run) && cast_next_run(batch, &run)) {
        run.steps = 0;
    }
    batch->abandoned[thread] = run.was_ended ? run.end : 0;
}

static void cast_abandoned_runs(batch *batch) {
    for (unsigned thread = 1; thread <= MAX_HELPERS; thread++) {
        size_t end = batch->abandoned[thread];
        batch->abandoned[thread] = 0;
        if (end > 0 && job_continues(batch->own.job)) {
            batch->own.next = (end - 1) / RAYS_PER_RUN * RAYS_PER_RUN;
            batch->own.end = end;
            sv_cast_run(&batch->own);
        }
    }
}

sv_status sv_raycast_batch_with_job(const sv_mesh *mesh, const sv_batch_ray *rays, size_t count,
                                    const sv_raycast_options *options, sv_job *job,
                                    sv_batch_hit *hits, sv_error *error) {
    sv_panel panel = {mesh, sv_transform_identity()};
    batch batch = {.count = count};
    batch.template = (sv_ray_run){.panel = &panel,
                                  .options = options,
                                  .rays = rays,
                                  .hits = hits,
                                  .report = loan_continues,
                                  .context = &batch};
    batch.own = batch.template;
    batch.own.job = job;
    batch.own.report = report_progress;

    job_start(job);
    job_begin_stage(job, SV_PHASE_RAYCASTING, 1, INT64_MAX);
    while (job_continues(job) && atomic_load(&batch.taken) < count) {
        size_t other_runs = (count - atomic_load(&batch.taken) - 1) / RAYS_PER_RUN;
        atomic_store(&batch.is_loan_over, false);
        job_share(job, cast_share, &batch,
                  other_runs < MAX_HELPERS ? (unsigned)other_runs : MAX_HELPERS);
        cast_abandoned_runs(&batch);
    }
    return job_continues(job) ? SV_OK : job_fail(job, error);
}

void sv_raycast_batch(const sv_mesh *mesh, const sv_batch_ray *rays, size_t count,
                      const sv_raycast_options *options, sv_batch_hit *hits) {
    sv_raycast_batch_with_job(mesh, rays, count, options, NULL, hits, NULL);
}
