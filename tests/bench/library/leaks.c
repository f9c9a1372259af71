#include "bench/library/leaks.h"

#include "geometry/base/vector.h"
#include "support/random.h"
#include "support/shapes.h"

#include <stdlib.h>

#define START_HEIGHT 0.5
#define FARTHEST_HIT                                                                               \
    1.5 /* in lengths or in directions, as engines differ; layers are further apart */

static bool *mark_boundary(const sv_mesh *mesh) {
    const sv_mesh_analysis *analysis = sv_mesh_get_analysis(mesh);
    bool *on_boundary = must_allocate(sv_mesh_get_data(mesh)->vertex_count, sizeof *on_boundary);
    for (uint32_t e = 0; e < analysis->topology.boundary_edges; e++) {
        on_boundary[analysis->edges[e].v1] = true;
    }
    return on_boundary;
}

static sv_vec3 rounded(sv_vec3 point) {
    /* Through memory, because gcc's vectoriser can drop a cast to float and back. */
    volatile float coordinates[3] = {(float)point.x, (float)point.y, (float)point.z};
    return (sv_vec3){coordinates[0], coordinates[1], coordinates[2]};
}

static sv_batch_ray ray_to(sv_vec3 target, random_source *source) {
    sv_vec3 offset = random_point(source, START_HEIGHT / 2);
    offset.z = random_below(source, 2) ? START_HEIGHT : -START_HEIGHT;
    sv_vec3 origin = rounded(vec3_add(target, offset));
    sv_vec3 direction = vec3_sub(target, origin);
    return (sv_batch_ray){{(float)origin.x, (float)origin.y, (float)origin.z},
                          {(float)direction.x, (float)direction.y, (float)direction.z}};
}

void aim_at_joints(const sv_mesh *mesh, bool as_floats, sv_batch_ray *rays, size_t count) {
    const sv_mesh_data *data = sv_mesh_get_data(mesh);
    bool *on_boundary = mark_boundary(mesh);
    random_source source = {3};
    for (size_t made = 0; made < count;) {
        const uint32_t *v = data->triangles[random_below(&source, data->triangle_count)].v;
        uint32_t corner = random_below(&source, 3);
        if (on_boundary[v[corner]]) {
            continue;
        }
        sv_vec3 from = data->vertices[v[corner]];
        sv_vec3 to = data->vertices[v[(corner + 1) % 3]];
        if (as_floats) {
            from = rounded(from);
            to = rounded(to);
        }
        double along = made % 2 == 0 ? 0 : 0.5;
        rays[made++] = ray_to(vec3_add(from, vec3_scale(vec3_sub(to, from), along)), &source);
    }
    free(on_boundary);
}

size_t count_leaks(const sv_batch_hit *hits, size_t count) {
    size_t leaks = 0;
    for (size_t i = 0; i < count; i++) {
        leaks += hits[i].triangle == SV_NONE || hits[i].distance > FARTHEST_HIT;
    }
    return leaks;
}
