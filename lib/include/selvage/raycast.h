/* Rays against meshes. Watertight: no ray slips through a shared edge or vertex. */
#ifndef SELVAGE_RAYCAST_H
#define SELVAGE_RAYCAST_H

#include <selvage/mesh.h>
#include <selvage/ray.h>

typedef enum sv_side {
    SV_SIDE_DOUBLE,
    SV_SIDE_FRONT,
    SV_SIDE_BACK,
} sv_side;

typedef struct sv_raycast_options {
    sv_side side;
    double near; /* not negative; inclusive */
    double far;  /* inclusive */
} sv_raycast_options;

/* Both sides, from 0 to infinity. Passing NULL for options means these. */
SV_API sv_raycast_options sv_raycast_default_options(void);

typedef struct sv_hit {
    sv_vec3 point;
    double distance;
    uint32_t triangle;
    bool front_face;
    sv_vec3 barycentric; /* the weights of the triangle's three vertices */
    sv_vec3 normal;      /* of unit length, on the front side; a mirror keeps the front */
    sv_vec2 uv;          /* zero when the mesh has no UVs */
} sv_hit;

/* The nearest hit; a tie goes to the lowest triangle. False on a miss. Allocates nothing. */
SV_API bool sv_raycast(const sv_panel *panel, sv_ray ray, const sv_raycast_options *options,
                       sv_hit *hit);

/* The same, with cancelling: a ray through the hub of a fan tests every triangle there. */
SV_API sv_status sv_raycast_with_job(const sv_panel *panel, sv_ray ray,
                                     const sv_raycast_options *options, sv_job *job, bool *found,
                                     sv_hit *hit, sv_error *error);

/* Start with a zeroed list. It can be used for one ray after another. */
typedef struct sv_hit_list {
    sv_hit *hits;
    size_t count;
    size_t capacity;
} sv_hit_list;

/* Replaces the list's hits with one for each crossing, nearest first: a ray through a shared edge
 * or vertex is one hit, and two layers however close are two. The first is sv_raycast's.
 * SV_TOO_LARGE when there are more than `max_hits`. Free the list even after a failure. */
SV_API sv_status sv_raycast_all(const sv_panel *panel, sv_ray ray,
                                const sv_raycast_options *options, size_t max_hits,
                                sv_hit_list *list, sv_error *error);

SV_API sv_status sv_raycast_all_with_job(const sv_panel *panel, sv_ray ray,
                                         const sv_raycast_options *options, size_t max_hits,
                                         sv_job *job, sv_hit_list *list, sv_error *error);

SV_API void sv_hit_list_free(sv_hit_list *list);

typedef struct sv_batch_ray {
    float origin[3];
    float direction[3]; /* of any length */
} sv_batch_ray;

typedef struct sv_batch_hit {
    float distance;    /* +infinity on a miss */
    uint32_t triangle; /* SV_NONE on a miss */
    float weights[2];  /* of the triangle's second and third vertex; zero on a miss */
} sv_batch_hit;

/* sv_raycast for `count` rays in mesh space. A ray that is not finite, or has no direction,
 * misses. */
SV_API void sv_raycast_batch(const sv_mesh *mesh, const sv_batch_ray *rays, size_t count,
                             const sv_raycast_options *options, sv_batch_hit *hits);

/* The same, with progress and cancelling. It calls back by the work done and not by the number of
 * rays, so also in the middle of a slow ray. After SV_CANCELLED, `hits` holds no answers.
 * A job with a lender shares the rays among its threads. */
SV_API sv_status sv_raycast_batch_with_job(const sv_mesh *mesh, const sv_batch_ray *rays,
                                           size_t count, const sv_raycast_options *options,
                                           sv_job *job, sv_batch_hit *hits, sv_error *error);

#endif
