/* The engine for any processor. */
#include "geometry/bvh/bvh_descend.h"

/* The slab method. */
SV_INLINED unsigned test_boxes(const sv_bvh_node *node, const sv_box_ray *ray,
                               float entries[SV_BVH_WIDTH]) {
    unsigned met = 0;
    for (unsigned child = 0; child < SV_BVH_WIDTH; child++) {
        float near = ray->near;
        float far = ray->far;
        for (int axis = 0; axis < 3; axis++) {
            float entry_wall = node->walls[axis][ray->entry_wall[axis]][child];
            float exit_wall = node->walls[axis][1 - ray->entry_wall[axis]][child];
            float enters = (entry_wall - ray->entry_origin[axis]) * ray->inverse[axis];
            float exits = (exit_wall - ray->exit_origin[axis]) * ray->inverse[axis];
            near = enters > near ? enters : near;
            far = exits < far ? exits : far;
        }
        entries[child] = near;
        met |= (unsigned)(near <= far) << child;
    }
    return met;
}

static const sv_bvh_pack *next(sv_bvh_walk *walk) {
    return sv_bvh_descend(walk, test_boxes);
}

static unsigned sift(const sv_bvh_pack *pack, const sv_ray_frame *frame, double scale) {
    (void)scale;
    sv_vec3 projected[SV_BVH_PACK_SIZE];
    for (unsigned vertex = 0; vertex < pack->vertex_count; vertex++) {
        sv_vec3 point = sv_bvh_pack_vertex(pack, vertex);
        projected[vertex] = sv_ray_frame_project(frame, &point);
    }
    unsigned kept = 0;
    for (unsigned slot = 0; slot < pack->triangle_count; slot++) {
        bool missed =
            sv_is_plain_miss(projected[pack->corners[0][slot]], projected[pack->corners[1][slot]],
                             projected[pack->corners[2][slot]]);
        kept |= (unsigned)!missed << slot;
    }
    return kept;
}

const sv_bvh_engine SV_BVH_PORTABLE_ENGINE = {next, sift};
