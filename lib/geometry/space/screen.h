/* Where a camera draws points, in pixels from the pointer. */
#ifndef SELVAGE_SCREEN_H
#define SELVAGE_SCREEN_H

#include "geometry/base/vector.h"

#include <selvage/ray.h>

/* A point is drawn (x / w, y / w) pixels from the pointer. All four numbers are affine in the
 * point, so they can be interpolated along an edge. */
typedef struct sv_screen_point {
    double x, y, w;
    double depth; /* beyond the near plane, in the camera's units; negative where it is clipped */
} sv_screen_point;

/* An affine map to screen points. */
typedef struct sv_screen_map {
    sv_vec3 x, y, w, depth;
    sv_screen_point at_origin;
} sv_screen_map;

typedef struct sv_screen {
    sv_vec3 eye;
    sv_screen_map from_eye; /* takes offsets from `eye`, which keeps a distant scene's digits */
    bool is_orthographic;
    sv_vec3 backward; /* toward an orthographic camera, of unit length */
    double height;    /* of the picture in the world, where w is 1 */
} sv_screen;

sv_screen sv_screen_of(const sv_pointer *pointer);

/* The map that takes points of a mesh with this transform. */
sv_screen_map sv_screen_map_of(const sv_screen *screen, const sv_transform *transform);

static inline sv_screen_point screen_map_apply(const sv_screen_map *map, sv_vec3 point) {
    return (sv_screen_point){vec3_dot(map->x, point) + map->at_origin.x,
                             vec3_dot(map->y, point) + map->at_origin.y,
                             vec3_dot(map->w, point) + map->at_origin.w,
                             vec3_dot(map->depth, point) + map->at_origin.depth};
}

static inline sv_screen_point screen_project(const sv_screen *screen, sv_vec3 world_point) {
    return screen_map_apply(&screen->from_eye, vec3_sub(world_point, screen->eye));
}

static inline sv_screen_point screen_lerp(sv_screen_point a, sv_screen_point b, double t) {
    if (t == 1) {
        return b;
    }
    return (sv_screen_point){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.w + (b.w - a.w) * t,
                             a.depth + (b.depth - a.depth) * t};
}

/* How far from the pointer a point that is not clipped is drawn. */
static inline double screen_pixels(sv_screen_point point) {
    return vec3_length((sv_vec3){point.x, point.y, 0}) / point.w;
}

/* How far a box reaches on the screen, as a map from half of its size. */
sv_screen_map sv_screen_spread_of(const sv_screen_map *map);

/* No point of the box is drawn nearer to the pointer. INFINITY when all of it is clipped. */
static inline double screen_pixels_to_box(const sv_screen_map *map, const sv_screen_map *spread,
                                          sv_vec3 middle, sv_vec3 half) {
    sv_screen_point centre = screen_map_apply(map, middle);
    sv_screen_point reach = screen_map_apply(spread, half);
    if (centre.depth + reach.depth < 0) {
        return INFINITY;
    }
    double x = fabs(centre.x) - reach.x;
    double y = fabs(centre.y) - reach.y;
    return screen_pixels((sv_screen_point){x > 0 ? x : 0, y > 0 ? y : 0, centre.w + reach.w, 0});
}

static inline bool projection_is_orthographic(const double projection[16]) {
    return projection[3] == 0 && projection[7] == 0 && projection[11] == 0;
}

#endif
