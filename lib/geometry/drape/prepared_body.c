/* The public face of a body that is prepared once, for many drapes. */
#include "geometry/drape/body/body.h"
#include "geometry/drape/options.h"
#include "geometry/mesh_internal.h"

enum {
    STEPS_PER_BODY_TRIANGLE = 16 /* of the job, roughly */
};

sv_status sv_drape_body_prepare(const sv_drape_options *options, sv_job *job, sv_drape_body **body,
                                sv_error *error) {
    *body = NULL;
    if (options->body.mesh == NULL) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the options have no body to prepare; call sv_drape_options_set_body");
    }
    sv_body *prepared = calloc(1, sizeof *prepared);
    job_start(job);
    uint64_t triangles = options->body.mesh->data.triangle_count;
    if (prepared == NULL ||
        !job_begin_stage(job, SV_PHASE_SEARCH_TREES, 1, STEPS_PER_BODY_TRIANGLE * triangles) ||
        !sv_body_prepare(prepared, &options->body, options->unit, options->up, job)) {
        sv_drape_body_destroy(prepared);
        return job_fail(job, error);
    }
    *body = prepared;
    return SV_OK;
}

size_t sv_drape_body_memory(const sv_drape_body *body) {
    return sizeof *body + body->pool.bytes;
}

void sv_drape_body_destroy(sv_drape_body *body) {
    if (body != NULL) {
        pool_free(&body->pool);
        free(body);
    }
}
