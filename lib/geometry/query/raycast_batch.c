/* A batch's rays take turns in a few lanes, so that one works while the others wait for memory.
 * Each still takes the steps that it would take alone, and so gets the same answer. */
#include "geometry/query/raycast_steps.h"

#include <float.h>

enum {
    LANES = 8
};

static const sv_batch_hit MISS = {.distance = INFINITY, .triangle = SV_NONE};

typedef struct batch {
    const sv_mesh *mesh;
    const sv_raycast_options *options;
    const sv_batch_ray *rays;
    sv_batch_hit *hits;
    size_t count;
    size_t started;
} batch;

/* A ray that waits for a pack or a twig. */
typedef struct lane {
    sv_batch_hit *hit; /* NULL when there is no ray left */
    sv_ray_find nearest;
    sv_ray_search search;
} lane;

/* Starts the batch's next ray that comes near the mesh. False when there is none. */
static bool fill_lane(batch *batch, lane *lane) {
    while (batch->started < batch->count) {
        const sv_batch_ray *ray = &batch->rays[batch->started];
        sv_vec3 origin = {ray->origin[0], ray->origin[1], ray->origin[2]};
        sv_vec3 direction = {ray->direction[0], ray->direction[1], ray->direction[2]};
        lane->hit = &batch->hits[batch->started++];
        *lane->hit = MISS;
        lane->nearest.triangle = SV_NONE;
        if (vec3_normalize(direction, &direction) &&
            sv_ray_search_begin(&lane->search, batch->mesh, origin, direction, batch->options)) {
            lane->search.walk.takes_turns = true;
            sv_ray_search_reach_pack(&lane->search);
            return true;
        }
    }
    lane->hit = NULL;
    return false;
}

static sv_batch_hit batch_hit_of(const sv_ray_find *find) {
    const sv_crossing *crossing = &find->crossing;
    return (sv_batch_hit){
        .distance = crossing->distance < FLT_MAX ? (float)crossing->distance : FLT_MAX,
        .triangle = find->triangle,
        .weights = {(float)crossing->weights[1], (float)crossing->weights[2]},
    };
}

/* Moves the lane's ray on to its next wait. False when there is no ray left. */
static bool take_turn(batch *batch, lane *lane) {
    if (lane->search.pack != NULL) {
        sv_ray_search_nearest_in_pack(&lane->search, &lane->nearest);
    }
    if (sv_ray_search_reach_pack(&lane->search) || lane->search.walk.pending > 0) {
        return true;
    }
    if (sv_ray_search_conclude(&lane->search, &lane->nearest)) {
        *lane->hit = batch_hit_of(&lane->nearest);
    }
    return fill_lane(batch, lane);
}

__attribute__((flatten)) void sv_raycast_batch(const sv_mesh *mesh, const sv_batch_ray *rays,
                                               size_t count, const sv_raycast_options *options,
                                               sv_batch_hit *hits) {
    batch batch = {mesh, options, rays, hits, count, 0};
    lane lanes[LANES];
    int busy = 0;
    for (int i = 0; i < LANES; i++) {
        busy += fill_lane(&batch, &lanes[i]);
    }
    for (unsigned i = 0; busy > 0; i = (i + 1) % LANES) {
        if (lanes[i].hit != NULL && !take_turn(&batch, &lanes[i])) {
            busy--;
        }
    }
}
