/* One ray against one triangle, watertight and in double. All of it is in mesh space. */
#ifndef SELVAGE_RAY_TRIANGLE_H
#define SELVAGE_RAY_TRIANGLE_H

#include "geometry/base/vector.h"

#include <string.h>

/* Sheared coordinates in which the ray runs from the origin along z, which is called depth. */
typedef struct sv_ray_frame {
    unsigned axes[3]; /* the mesh axes behind x, y and z; the ray runs most along the last */
    sv_vec3 origin;   /* on those axes */
    sv_vec2 shear;
    double sign;  /* of the direction on the last axis */
    double speed; /* depth for each length of the direction */
    double lead;  /* the depth by which `origin` is ahead of the ray's own */
} sv_ray_frame;

typedef struct sv_crossing {
    /* Triangles that share the corner, edge or face that is crossed agree on these bit for bit. */
    double depth;
    double distance; /* from the ray's own origin, in lengths of its direction */
    sv_vec3 point;
    bool on_outline; /* exactly on an edge or a corner */

    /* The only member that a miss sets. The triangle has no area, and the ray is within rounding
     * of it, so its neighbours may leave a gap there or overlap. */
    bool in_crack;

    bool front_face;
    double weights[3];
} sv_crossing;

static inline double sv_component(const sv_vec3 *vector, unsigned axis) {
    double value;
    memcpy(&value, (const char *)vector + axis * sizeof value, sizeof value);
    return value;
}

static inline double sv_larger_magnitude(double a, double b) {
    return fabs(a) > fabs(b) ? fabs(a) : fabs(b);
}

static inline double sv_largest_component(sv_vec3 a) {
    return sv_larger_magnitude(a.x, sv_larger_magnitude(a.y, a.z));
}

/* False for a ray that is not finite or has no direction. */
static inline bool sv_ray_frame_init(sv_ray_frame *frame, const sv_vec3 *origin,
                                     const sv_vec3 *direction) {
    static const unsigned char AXES[4][3] = {{1, 2, 0}, {2, 0, 1}, {0, 1, 2}, {0, 1, 2}};
    bool y_leads = fabs(direction->y) > fabs(direction->x);
    bool z_leads = fabs(direction->z) > sv_larger_magnitude(direction->x, direction->y);
    unsigned x = AXES[y_leads + 2 * z_leads][0];
    unsigned y = AXES[y_leads + 2 * z_leads][1];
    unsigned z = AXES[y_leads + 2 * z_leads][2];
    double along = sv_component(direction, z);
    if (along == 0 || !vec3_is_finite(*origin) || !vec3_is_finite(*direction)) {
        return false;
    }
    *frame = (sv_ray_frame){
        .axes = {x, y, z},
        .origin = {sv_component(origin, x), sv_component(origin, y), sv_component(origin, z)},
        .shear = {sv_component(direction, x) / along, sv_component(direction, y) / along},
        .sign = copysign(1, along),
        .speed = fabs(along),
    };
    return true;
}

/* Moves the frame's origin along the ray to the depth of `point`. Distances stay as they were. */
void sv_ray_frame_advance(sv_ray_frame *frame, const sv_vec3 *point);

static inline sv_vec3 sv_ray_frame_project(const sv_ray_frame *frame, const sv_vec3 *point) {
    double x = sv_component(point, frame->axes[0]) - frame->origin.x;
    double y = sv_component(point, frame->axes[1]) - frame->origin.y;
    double z = sv_component(point, frame->axes[2]) - frame->origin.z;
    return (sv_vec3){x - frame->shear.x * z, y - frame->shear.y * z, frame->sign * z};
}

static inline bool sv_signs_differ(double u, double v, double w) {
    int negative = (u < 0) + (v < 0) + (w < 0);
    int positive = (u > 0) + (v > 0) + (w > 0);
    return negative * positive != 0;
}

/* Rounding keeps the order of two products, so a plain difference never has the wrong sign. */
static inline bool sv_is_plain_miss(sv_vec3 a, sv_vec3 b, sv_vec3 c) {
    return sv_signs_differ(b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x);
}

/* Areas between these need no scaling to keep their digits. */
#define SV_LEAST_PLAIN_AREA 0x1p-200
#define SV_MOST_PLAIN_AREA 0x1p200

/* Where the ray's whole line crosses the triangle, outline included. False for a triangle without
 * area, or seen edge on. */
bool sv_cross_triangle(const sv_ray_frame *frame, const sv_vec3 *const corners[3],
                       sv_crossing *crossing);

/* False for every triangle without area, and for some slivers. */
static inline bool sv_has_rough_area(const sv_vec3 *const corners[3]) {
    sv_vec3 rough =
        vec3_cross(vec3_sub(*corners[1], *corners[0]), vec3_sub(*corners[2], *corners[0]));
    return sv_largest_component(rough) > 0;
}

/* Whether a ray can be `in_crack` at it: its corners differ, but lie on a line. */
bool sv_triangle_is_crack(const sv_vec3 *const corners[3]);

/* Points to the front, with a length that neither overflows nor underflows. Zero without area. */
sv_vec3 sv_triangle_facing(const sv_vec3 *const corners[3]);

/* Orders by x, then y, then z, like strcmp. */
int sv_compare_positions(const sv_vec3 *a, const sv_vec3 *b);

/* Without a branch on the usual case, which no processor could predict. */
static inline bool sv_comes_after(const sv_vec3 *a, const sv_vec3 *b) {
    return a->x != b->x ? a->x > b->x : sv_compare_positions(a, b) > 0;
}

/* Gives each corner its place in the order of positions. True when that order reverses the
 * triangle's winding. */
static inline bool sv_rank_corners(const sv_vec3 *const corners[3], unsigned ranks[3]) {
    unsigned swap_01 = sv_comes_after(corners[0], corners[1]);
    unsigned swap_02 = sv_comes_after(corners[0], corners[2]);
    unsigned swap_12 = sv_comes_after(corners[1], corners[2]);
    ranks[0] = swap_01 + swap_02;
    ranks[1] = 1 - swap_01 + swap_12;
    ranks[2] = 2 - swap_02 - swap_12;
    return (swap_01 + swap_02 + swap_12) % 2 == 1;
}

/* The same, but lists the corners in that order. */
bool sv_order_corners(const sv_vec3 *const corners[3], int order[3]);

#endif
