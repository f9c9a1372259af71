/* Rays, cameras, planes and segments. The constructors answer SV_INVALID_ARGUMENT for numbers
 * that are not finite and for input that defines no direction. */
#ifndef SELVAGE_RAY_H
#define SELVAGE_RAY_H

#include <selvage/transform.h>

typedef struct sv_ray {
    sv_vec3 origin;
    sv_vec3 direction; /* of unit length */
} sv_ray;

SV_API sv_status sv_ray_from_direction(sv_vec3 origin, sv_vec3 direction, sv_ray *ray,
                                       sv_error *error);

/* From `start`, through `end` and beyond. */
SV_API sv_status sv_ray_from_points(sv_vec3 start, sv_vec3 end, sv_ray *ray, sv_error *error);

/* A pointer over a three.js camera's picture. */
typedef struct sv_pointer {
    sv_transform camera;   /* the camera's matrixWorld */
    double projection[16]; /* its projectionMatrix, perspective or orthographic */
    sv_vec2 ndc;           /* the pointer, from -1 to 1 */
    sv_vec2 viewport;      /* width and height in pixels; read only for snapping by pixels */
} sv_pointer;

/* The ray of three.js's Raycaster.setFromCamera. */
SV_API sv_status sv_ray_from_pointer(const sv_pointer *pointer, sv_ray *ray, sv_error *error);

typedef struct sv_plane {
    sv_vec3 point;
    sv_vec3 normal; /* of unit length */
    /* An error bound: how far rounding of its points can have moved `normal`, or zero. */
    sv_vec3 normal_doubt;
} sv_plane;

/* The normal is (b - a) x (c - a). Collinear points are refused. */
SV_API sv_status sv_plane_from_points(sv_vec3 a, sv_vec3 b, sv_vec3 c, sv_plane *plane,
                                      sv_error *error);
SV_API sv_status sv_plane_from_normal(sv_vec3 point, sv_vec3 normal, sv_plane *plane,
                                      sv_error *error);

/* The plane Ax + By + Cz + D = 0. */
SV_API sv_status sv_plane_from_coefficients(const double coefficients[4], sv_plane *plane,
                                            sv_error *error);

/* The plane in world space. Its front stays its front, under a mirror too. */
SV_API sv_plane sv_plane_transform(sv_plane plane, const sv_transform *transform);

typedef enum sv_plane_relation {
    SV_PLANE_HIT,
    SV_PLANE_BEHIND, /* the line meets the plane before the ray's origin */
    SV_PLANE_PARALLEL,
    SV_PLANE_COPLANAR,
} sv_plane_relation;

typedef struct sv_plane_hit {
    sv_plane_relation relation;
    double distance; /* negative when behind; unset, like `point`, when parallel or coplanar */
    sv_vec3 point;
} sv_plane_hit;

SV_API sv_plane_hit sv_plane_raycast(sv_plane plane, sv_ray ray);

/* The same for a ray that was made from its origin and `end`, whose rounding may have tilted it. */
SV_API sv_plane_hit sv_plane_raycast_through(sv_plane plane, sv_ray ray, sv_vec3 end);

typedef struct sv_segment_projection {
    sv_vec3 point;        /* the nearest point of the segment */
    double t;             /* where that is, from 0 at `a` to 1 at `b` */
    double distance;      /* to `point` */
    double line_distance; /* to the infinite line */
    double length;        /* of the segment */
} sv_segment_projection;

/* A segment of no length gives `a`, and t = 0. */
SV_API sv_segment_projection sv_segment_project(sv_vec3 point, sv_vec3 a, sv_vec3 b);

#endif
