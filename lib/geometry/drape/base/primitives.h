/* Points, segments and triangles at a garment's scale, in metres, where nothing overflows.
 *
 * A drape uses no function of libm but sqrt, which IEEE 754 defines exactly. That is why it gives
 * the same bits on every machine. */
#ifndef SELVAGE_DRAPE_PRIMITIVES_H
#define SELVAGE_DRAPE_PRIMITIVES_H

#include "geometry/base/scalar.h"
#include "geometry/base/vector.h"

static inline double clamped(double value, double least, double most) {
    return smaller(larger(value, least), most);
}

static inline double length_of(sv_vec3 a) {
    return sqrt(vec3_dot(a, a));
}

/* Zero for a vector that is too short to have a direction. */
static inline sv_vec3 direction_of(sv_vec3 a) {
    double length = length_of(a);
    return vec3_scale(a, length > 1e-30 ? 1 / length : 0);
}

static inline sv_vec3 moved(sv_vec3 point, sv_vec3 direction, double amount) {
    return vec3_add(point, vec3_scale(direction, amount));
}

static inline sv_vec3 nearest_in_box(const sv_box *box, sv_vec3 point) {
    return (sv_vec3){clamped(point.x, box->min.x, box->max.x),
                     clamped(point.y, box->min.y, box->max.y),
                     clamped(point.z, box->min.z, box->max.z)};
}

/* The part of `a` that is at right angles to a unit vector. */
static inline sv_vec3 rejection_of(sv_vec3 a, sv_vec3 unit) {
    return moved(a, unit, -vec3_dot(a, unit));
}

static inline sv_vec3 weighted_sum(const sv_vec3 *points, const uint32_t v[4],
                                   const double weights[4]) {
    sv_vec3 sum = vec3_scale(points[v[0]], weights[0]);
    for (int i = 1; i < 4; i++) {
        sum = moved(sum, points[v[i]], weights[i]);
    }
    return sum;
}

typedef struct sv_corners {
    sv_vec3 at[3];
} sv_corners;

static inline sv_corners corners_of(const sv_vec3 *points, sv_triangle triangle) {
    return (sv_corners){{points[triangle.v[0]], points[triangle.v[1]], points[triangle.v[2]]}};
}

/* As long as twice the triangle's area. */
static inline sv_vec3 area_vector(const sv_corners *triangle) {
    return vec3_cross(vec3_sub(triangle->at[1], triangle->at[0]),
                      vec3_sub(triangle->at[2], triangle->at[0]));
}

static inline sv_vec3 centre_of(const sv_corners *triangle) {
    return vec3_scale(vec3_add(vec3_add(triangle->at[0], triangle->at[1]), triangle->at[2]),
                      1.0 / 3);
}

static inline bool triangle_has(sv_triangle triangle, uint32_t vertex) {
    return triangle.v[0] == vertex || triangle.v[1] == vertex || triangle.v[2] == vertex;
}

/* The corners' weights for the point's projection into the triangle's plane. False for a triangle
 * without area. */
static inline bool project_on_triangle(sv_vec3 point, const sv_corners *triangle,
                                       double weights[3]) {
    sv_vec3 first = vec3_sub(triangle->at[1], triangle->at[0]);
    sv_vec3 second = vec3_sub(triangle->at[2], triangle->at[0]);
    sv_vec3 offset = vec3_sub(point, triangle->at[0]);
    double ff = vec3_dot(first, first);
    double fs = vec3_dot(first, second);
    double ss = vec3_dot(second, second);
    double determinant = ff * ss - fs * fs;
    if (!(determinant > 1e-12 * ff * ss)) {
        return false;
    }
    double of = vec3_dot(offset, first);
    double os = vec3_dot(offset, second);
    weights[1] = (ss * of - fs * os) / determinant;
    weights[2] = (ff * os - fs * of) / determinant;
    weights[0] = 1 - weights[1] - weights[2];
    return true;
}

/* Whether the segment passes strictly through the triangle. `share` is how far along it does. */
static inline bool segment_crosses(sv_vec3 from, sv_vec3 to, const sv_corners *triangle,
                                   double *share) {
    sv_vec3 normal = area_vector(triangle);
    double before = vec3_dot(normal, vec3_sub(from, triangle->at[0]));
    double after = vec3_dot(normal, vec3_sub(to, triangle->at[0]));
    if (before * after >= 0) {
        return false;
    }
    sv_vec3 along = vec3_sub(to, from);
    for (int i = 0; i < 3; i++) {
        sv_vec3 a = vec3_sub(triangle->at[i], from);
        sv_vec3 b = vec3_sub(triangle->at[(i + 1) % 3], from);
        if (vec3_dot(along, vec3_cross(a, b)) * after <= 0) {
            return false;
        }
    }
    *share = before / (before - after);
    return true;
}

#endif
