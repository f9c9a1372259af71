/* One ray's way through the packs whose boxes it meets, roughly nearest first. */
#ifndef SELVAGE_BVH_WALK_H
#define SELVAGE_BVH_WALK_H

#include "geometry/bvh/bvh.h"
#include "geometry/bvh/ray_triangle.h"

/* A ray in tree space. It meets a wall at (wall - origin) * inverse, which is always finite. */
typedef struct sv_box_ray {
    float entry_origin[3]; /* shifted forward, which widens every box */
    float exit_origin[3];  /* shifted back, likewise */
    float inverse[3];
    unsigned entry_wall[3]; /* 0 for the low wall, 1 for the high one */
    float near, far;
} sv_box_ray;

typedef struct sv_bvh_visit {
    uint32_t child;
    float entry;
} sv_bvh_visit;

typedef struct sv_bvh_walk {
    const sv_bvh *bvh;
    sv_box_ray ray;
    double centre_depth; /* of the mesh's centre, in the ray's frame */
    bool takes_turns;    /* with other walks, and so pauses where it would wait for memory */
    uint32_t pending;    /* 0 once there is no next pack */
    sv_bvh_visit stack[SV_BVH_MAX_DEPTH * SV_BVH_WIDTH];
} sv_bvh_walk;

/* The inner loops, for one kind of processor. Every engine visits the same packs in the same order.
 * Their sieves may let different misses through, so all lead to the same answers. */
typedef struct sv_bvh_engine {
    const sv_bvh_pack *(*next)(sv_bvh_walk *walk);
    unsigned (*sift)(const sv_bvh_pack *pack, const sv_ray_frame *frame, double scale);
} sv_bvh_engine;

extern const sv_bvh_engine SV_BVH_PORTABLE_ENGINE;

const sv_bvh_engine *sv_bvh_fastest_engine(void);

/* Makes the frame of a mesh-space ray, and starts a walk that reaches every triangle which the
 * frame crosses from `near` to `far`. Those count in lengths of `direction`, which may have any.
 * False when the ray is invalid or passes far from the mesh. */
bool sv_bvh_walk_start(sv_bvh_walk *walk, sv_ray_frame *frame, const sv_bvh *bvh,
                       const sv_vec3 *origin, const sv_vec3 *direction, double near, double far);

/* NULL at the end, and at a pause. The pack may still be on its way from memory, which leaves time
 * for other work. Sift it before asking for another. */
static inline const sv_bvh_pack *sv_bvh_walk_next(sv_bvh_walk *walk) {
    return walk->bvh->engine->next(walk);
}

/* A bit for each slot of the pack whose triangle the frame's line may touch. */
static inline unsigned sv_bvh_walk_sift(sv_bvh_walk *walk, const sv_bvh_pack *pack,
                                        const sv_ray_frame *frame) {
    walk->stack[walk->pending] = (sv_bvh_visit){pack->next, walk->ray.near};
    walk->pending += pack->next != 0;
    return walk->bvh->engine->sift(pack, frame, walk->bvh->scale);
}

/* Lets the walk skip what lies deeper than `depth`. Ties are still reached. */
void sv_bvh_walk_shorten(sv_bvh_walk *walk, double depth);

#endif
