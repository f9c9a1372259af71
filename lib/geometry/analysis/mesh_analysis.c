/* A mesh's measures, and the order of the steps that analyse it. */
#include "geometry/analysis/mesh_analysis.h"

#include "geometry/analysis/topology.h"
#include "geometry/analysis/weld.h"
#include "geometry/base/fail.h"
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
static void measure(const sv_mesh_data *data, sv_mesh_analysis *analysis) {
    sv_box bounds = box_around(data->vertices[data->triangles[0].v[0]]);
    double area = 0;
    for (uint32_t t = 0; t < data->triangle_count; t++) {
        prefetch_corners_after(data, t);
        const uint32_t *v = data->triangles[t].v;
        box_include(&bounds, data->vertices[v[0]]);
        box_include(&bounds, data->vertices[v[1]]);
        box_include(&bounds, data->vertices[v[2]]);
        area += triangle_area(data->vertices[v[0]], data->vertices[v[1]], data->vertices[v[2]]);
    }
    analysis->bounds = bounds;
    analysis->area = area;
}

sv_status sv_mesh_analyze(const sv_mesh_data *data, sv_weld weld, sv_mesh_analysis *analysis,
                          sv_error *error) {
    *analysis = (sv_mesh_analysis){.weld = weld};
    measure(data, analysis);
    sv_status status = sv_weld_vertices(data, weld, &analysis->groups, error);
    if (status == SV_OK &&
        !(sv_topology_analyze(data, analysis) && sv_find_cracks(data, analysis))) {
        status = sv_fail_out_of_memory(error);
    }
    if (status != SV_OK) {
        sv_mesh_analysis_free(analysis);
    }
    return status;
}
