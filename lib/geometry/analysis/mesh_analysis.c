/* A mesh's measures, and the order of the steps that analyse it. */
#include "geometry/analysis/mesh_analysis.h"

#include "geometry/analysis/topology.h"
#include "geometry/analysis/weld.h"
#include "geometry/base/fail.h"
#include "geometry/base/job.h"
#include "geometry/base/memory_hints.h"
#include "geometry/base/vector.h"

sv_box sv_mesh_bounds(const sv_mesh_data *data) {
    sv_box bounds = box_around(data->vertices[data->triangles[0].v[0]]);
    for (uint32_t t = 0; t < data->triangle_count; t++) {
        prefetch_corners_after(data, t);
        for (int k = 0; k < 3; k++) {
            box_include(&bounds, data->vertices[data->triangles[t].v[k]]);
        }
    }
    return bounds;
}

static inline double plain_area(sv_vec3 a, sv_vec3 b, sv_vec3 c) {
    return vec3_length(vec3_cross(vec3_sub(b, a), vec3_sub(c, a))) / 2;
}

/* Infinite when no double can hold it, and never NaN. */
static double triangle_area(sv_vec3 a, sv_vec3 b, sv_vec3 c) {
    double area = plain_area(a, b, c);
    if (isfinite(area)) {
        return area;
    }
    const double shrink = 0x1p-520;
    area = plain_area(vec3_scale(a, shrink), vec3_scale(b, shrink), vec3_scale(c, shrink));
    return area / shrink / shrink;
}

/* Bounds and area share a pass, since fetching the corners is most of the work. */
static bool measure(const sv_mesh_data *data, sv_job *job, sv_mesh_analysis *analysis) {
    sv_box bounds = box_around(data->vertices[data->triangles[0].v[0]]);
    double area = 0;
    for (uint32_t t = 0; t < data->triangle_count && job_tick(job, t); t++) {
        prefetch_corners_after(data, t);
        const uint32_t *v = data->triangles[t].v;
        box_include(&bounds, data->vertices[v[0]]);
        box_include(&bounds, data->vertices[v[1]]);
        box_include(&bounds, data->vertices[v[2]]);
        area += triangle_area(data->vertices[v[0]], data->vertices[v[1]], data->vertices[v[2]]);
    }
    analysis->bounds = bounds;
    analysis->area = area;
    return job_continues(job);
}

/* About how many steps of a job each stage takes. */
enum {
    EXACT_WELD_STEPS_PER_VERTEX = 2,
    NEARBY_WELD_STEPS_PER_VERTEX = 50,
    TOPOLOGY_STEPS_PER_TRIANGLE = 7,
};

sv_status sv_mesh_analyze(const sv_mesh_data *data, sv_weld weld, sv_job *job,
                          sv_mesh_analysis *analysis, sv_error *error) {
    *analysis = (sv_mesh_analysis){.weld = weld};
    uint64_t triangles = data->triangle_count;
    uint64_t vertex_passes =
        weld.mode == SV_WELD_DISTANCE ? NEARBY_WELD_STEPS_PER_VERTEX : EXACT_WELD_STEPS_PER_VERTEX;
    uint64_t weld_steps = triangles + vertex_passes * data->vertex_count;
    if (!job_begin_stage(job, SV_PHASE_WELDING, 0.15, weld_steps) ||
        !measure(data, job, analysis)) {
        return job_fail(job, error);
    }
    sv_status status = sv_weld_vertices(data, weld, job, &analysis->groups, error);
    if (status == SV_OK &&
        !(job_begin_stage(job, SV_PHASE_TOPOLOGY, 0.4, TOPOLOGY_STEPS_PER_TRIANGLE * triangles) &&
          sv_topology_analyze(data, job, analysis) && sv_find_cracks(data, job, analysis))) {
        status = job_fail(job, error);
    }
    if (status != SV_OK) {
        sv_mesh_analysis_free(analysis);
    }
    return status;
}
