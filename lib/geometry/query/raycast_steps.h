/* The steps of a search, inline so that single rays and batches can each make a loop of them. */
#ifndef SELVAGE_RAYCAST_STEPS_H
#define SELVAGE_RAYCAST_STEPS_H

#include "geometry/query/raycast_search.h"

static const sv_raycast_options SV_DEFAULT_RAYCAST = {
    .side = SV_SIDE_DOUBLE, .near = 0, .far = INFINITY};

/* sv_ray_search_start for a ray in mesh space, whose direction may have any length. */
static inline bool sv_ray_search_begin(sv_ray_search *search, const sv_mesh *mesh, sv_vec3 origin,
                                       sv_vec3 direction, const sv_raycast_options *options) {
    options = options != NULL ? options : &SV_DEFAULT_RAYCAST;
    search->mesh = mesh;
    search->options = *options;
    search->origin = origin;
    search->direction = direction;
    search->crack = SV_NONE;
    search->candidates = 0;
    return sv_bvh_walk_start(&search->walk, &search->frame, mesh->bvh, &origin, &direction,
                             options->near, options->far);
}

static inline bool sv_is_wanted(const sv_crossing *crossing, const sv_raycast_options *options) {
    sv_side unwanted = crossing->front_face ? SV_SIDE_BACK : SV_SIDE_FRONT;
    return options->side != unwanted && crossing->distance >= options->near &&
           crossing->distance <= options->far;
}

static inline void sv_corners_of_find(const sv_ray_find *find, sv_vec3 corners[3]) {
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = sv_bvh_pack_vertex(find->pack, find->pack->corners[corner][find->slot]);
    }
}

/* False at the end, or at a pause of a walk that takes turns. */
static inline bool sv_ray_search_reach_pack(sv_ray_search *search) {
    search->pack = sv_bvh_walk_next(&search->walk);
    return search->pack != NULL;
}

static inline void sv_ray_search_sift(sv_ray_search *search) {
    search->candidates = sv_bvh_walk_sift(&search->walk, search->pack, &search->frame);
}

static inline bool sv_ray_search_next_in_pack(sv_ray_search *search, sv_ray_find *find) {
    while (search->candidates != 0) {
        find->pack = search->pack;
        find->slot = (unsigned)__builtin_ctz(search->candidates);
        find->triangle = search->pack->triangles[find->slot];
        search->candidates &= search->candidates - 1;
        sv_vec3 at[3];
        sv_corners_of_find(find, at);
        const sv_vec3 *corners[3] = {&at[0], &at[1], &at[2]};
        if (sv_cross_triangle(&search->frame, corners, &find->crossing) &&
            sv_is_wanted(&find->crossing, &search->options)) {
            return true;
        }
        if (find->crossing.in_crack) {
            search->crack = find->triangle;
        }
    }
    return false;
}

/* Sifts and searches the pack that was reached. `nearest` has the triangle SV_NONE until there is a
 * find. */
static inline void sv_ray_search_nearest_in_pack(sv_ray_search *search, sv_ray_find *nearest) {
    sv_ray_search_sift(search);
    for (sv_ray_find find; sv_ray_search_next_in_pack(search, &find);) {
        if (nearest->triangle == SV_NONE || sv_compare_finds(&find, nearest) < 0) {
            *nearest = find;
            sv_bvh_walk_shorten(&search->walk, find.crossing.depth);
        }
    }
}

/* After the last pack: looks beside a crack, if the ray fell into one. False on a miss. */
bool sv_ray_search_conclude(sv_ray_search *search, sv_ray_find *nearest);

#endif
