/* Lays a polygon flat along its mean normal (Newell's), then takes the fan or clips ears. */
#include "formats/read/triangulate.h"

#include "formats/read/outline.h"
#include "geometry/base/vector.h"

#include <float.h>
#include <stdlib.h>

enum {
    CORNERS_ON_STACK = 16
};

static double larger(double a, double b) {
    return a > b ? a : b;
}

static double largest_coordinate(sv_vec3 a) {
    return larger(fabs(a.x), larger(fabs(a.y), fabs(a.z)));
}

/* Halved, so that the difference cannot overflow. */
static sv_vec3 half_offset(const sv_vec3 *corners, uint32_t index) {
    return vec3_sub(vec3_scale(corners[index], 0.5), vec3_scale(corners[0], 0.5));
}

static bool find_normal(const sv_vec3 *corners, uint32_t count, double extent, sv_vec3 *normal) {
    sv_vec3 sum = {0, 0, 0};
    sv_vec3 previous = {0, 0, 0};
    for (uint32_t i = 1; i < count; i++) {
        sv_vec3 offset = vec3_divide(half_offset(corners, i), extent);
        sum = vec3_add(sum, vec3_cross(previous, offset));
        previous = offset;
    }
    return vec3_normalize(sum, normal);
}

/* False for a polygon without area, which has no plane. */
static bool lay_flat(const sv_vec3 *corners, uint32_t count, sv_vec2 *points, sv_outline *outline) {
    double extent = 0;
    for (uint32_t i = 1; i < count; i++) {
        extent = larger(extent, largest_coordinate(half_offset(corners, i)));
    }
    sv_vec3 normal;
    if (extent == 0 || !find_normal(corners, count, extent, &normal)) {
        return false;
    }
    /* These axes are square to each other and equally long, between 0.7 and 1. */
    sv_vec3 across = fabs(normal.x) > fabs(normal.z) ? (sv_vec3){-normal.y, normal.x, 0}
                                                     : (sv_vec3){0, normal.z, -normal.y};
    sv_vec3 up = vec3_cross(normal, across);
    for (uint32_t i = 0; i < count; i++) {
        sv_vec3 offset = vec3_divide(half_offset(corners, i), extent);
        points[i] = (sv_vec2){vec3_dot(offset, across), vec3_dot(offset, up)};
    }
    double noise = DBL_EPSILON * (8 + largest_coordinate(corners[0]) / extent);
    *outline = (sv_outline){points, count, noise};
    return true;
}

/* Signed triangles always add up to the polygon, so they cover it exactly when none is flipped. */
static bool fan_covers(const sv_outline *outline) {
    const sv_vec2 *points = outline->points;
    for (uint32_t i = 2; i < outline->count; i++) {
        if (outline_side(outline, points[0], points[i - 1], points[i]) <= 0) {
            return false;
        }
    }
    return true;
}

bool sv_triangulate(const sv_vec3 *corners, uint32_t count, sv_triangle *triangles,
                    uint64_t *steps) {
    sv_vec2 few[CORNERS_ON_STACK];
    sv_vec2 *points = count <= CORNERS_ON_STACK ? few : malloc(count * sizeof *points);
    if (points == NULL) {
        return false;
    }
    bool done = true;
    sv_outline outline;
    if (lay_flat(corners, count, points, &outline) && !fan_covers(&outline)) {
        done = sv_clip_ears(&outline, triangles, steps);
    } else {
        for (uint32_t i = 2; i < count; i++) {
            triangles[i - 2] = (sv_triangle){{0, i - 1, i}};
        }
    }
    if (points != few) {
        free(points);
    }
    return done;
}
