/* The search that the first-hit and all-hits queries share. */
#ifndef SELVAGE_RAYCAST_SEARCH_H
#define SELVAGE_RAYCAST_SEARCH_H

#include "geometry/bvh/bvh.h"
#include "geometry/mesh_internal.h"

#include <selvage/raycast.h>

/* What a search costs, in steps of a job. */
enum {
    RAY_STEPS_PER_START = 4,
    RAY_STEPS_PER_PACK = 4,
    RAY_STEPS_PER_TRIANGLE = 6,
};

typedef struct sv_ray_search {
    const sv_mesh *mesh;
    sv_raycast_options options;
    sv_vec3 origin, direction; /* in mesh space */
    uint32_t crack;            /* a triangle without area that the ray fell into, or SV_NONE */
    sv_ray_frame frame;
    const sv_bvh_pack *pack;
    unsigned candidates; /* a bit for each of the pack's slots that is yet to be tested */
    sv_bvh_walk walk;
} sv_ray_search;

typedef struct sv_ray_find {
    sv_crossing crossing;
    uint32_t triangle;
    unsigned slot; /* the same triangle in the tree */
    const sv_bvh_pack *pack;
} sv_ray_find;

/* Takes a world ray. `options` may be NULL. False when there is nothing to find. */
bool sv_ray_search_start(sv_ray_search *search, const sv_panel *panel, const sv_ray *ray,
                         const sv_raycast_options *options);

/* The next triangle that is crossed within the options, in no set order. False at the end, and
 * when the job is cancelled. */
bool sv_ray_search_next(sv_ray_search *search, sv_job *job, sv_ray_find *find);

/* sv_raycast within a job that has started. The answer means nothing if the job was cancelled. */
bool sv_ray_first_hit(const sv_panel *panel, const sv_ray *ray, const sv_raycast_options *options,
                      sv_job *job, sv_hit *hit);

/* Consecutive rays of a batch, which one thread casts. */
typedef struct sv_ray_run {
    const sv_panel *panel; /* untransformed */
    const sv_raycast_options *options;
    const sv_batch_ray *rays;
    sv_batch_hit *hits;
    size_t next, end; /* the rays that have yet to start */
    sv_job *job;      /* NULL on a borrowed thread */
    size_t steps;     /* since the last report */
    /* Called after each JOB_STEPS_PER_REPORT steps. False ends the run, with any hits unwritten. */
    bool (*report)(const struct sv_ray_run *run);
    const void *context;
    bool was_ended;
} sv_ray_run;

void sv_cast_run(sv_ray_run *run);

/* After a search that fell into a crack, such as a T-junction plugged by a triangle without area:
 * starts again a few roundings to one side. False when there was no crack, or the
 * ray is too coarse for so small a step. */
bool sv_ray_search_sidestep(sv_ray_search *search);

/* How near in depth to `find` another must be for the two to be one crossing of that crack. */
double sv_crack_depth(const sv_mesh *mesh, uint32_t crack, const sv_ray_find *find);

/* Nearest first, then lowest triangle first, like strcmp. */
static inline int sv_compare_finds(const sv_ray_find *a, const sv_ray_find *b) {
    if (a->crossing.depth != b->crossing.depth) {
        return a->crossing.depth < b->crossing.depth ? -1 : 1;
    }
    return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

sv_hit sv_hit_of_find(const sv_panel *panel, const sv_ray_find *find);

static inline void sv_corners_of(const sv_mesh_data *data, uint32_t triangle,
                                 const sv_vec3 *corners[3]) {
    const uint32_t *v = data->triangles[triangle].v;
    corners[0] = &data->vertices[v[0]];
    corners[1] = &data->vertices[v[1]];
    corners[2] = &data->vertices[v[2]];
}

#endif
