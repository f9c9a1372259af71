/* Applying parts of a transform, and bounding what rounding does to the result. */
#ifndef SELVAGE_TRANSFORM_INTERNAL_H
#define SELVAGE_TRANSFORM_INTERNAL_H

#include "geometry/base/vector.h"

#include <float.h>

/* Columns 0 to 2 are the axes, and 3 is the translation. */
static inline sv_vec3 matrix_column(const double matrix[16], size_t column) {
    return (sv_vec3){matrix[4 * column], matrix[4 * column + 1], matrix[4 * column + 2]};
}

/* Without the translation, so a difference of points keeps its precision far from the origin. */
static inline sv_vec3 matrix_times_vector(const double m[16], sv_vec3 v) {
    return (sv_vec3){m[0] * v.x + m[4] * v.y + m[8] * v.z, m[1] * v.x + m[5] * v.y + m[9] * v.z,
                     m[2] * v.x + m[6] * v.y + m[10] * v.z};
}

static inline bool numbers_are_finite(const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i])) {
            return false;
        }
    }
    return true;
}

static inline sv_vec3 vec3_magnitudes(sv_vec3 a) {
    return (sv_vec3){fabs(a.x), fabs(a.y), fabs(a.z)};
}

/* A cross product with every term counted as positive: what its rounding is relative to. */
static inline sv_vec3 vec3_cross_magnitudes(sv_vec3 a, sv_vec3 b) {
    return (sv_vec3){fabs(a.y * b.z) + fabs(a.z * b.y), fabs(a.z * b.x) + fabs(a.x * b.z),
                     fabs(a.x * b.y) + fabs(a.y * b.x)};
}

/* How much each mesh axis is stretched. */
static inline sv_vec3 matrix_axis_lengths(const double matrix[16]) {
    return (sv_vec3){vec3_length(matrix_column(matrix, 0)), vec3_length(matrix_column(matrix, 1)),
                     vec3_length(matrix_column(matrix, 2))};
}

/* Between two points of a mesh, in the world. The translation plays no part, and adds no rounding.
 */
static inline double world_distance(const sv_transform *transform, sv_vec3 from, sv_vec3 to) {
    return vec3_length(matrix_times_vector(transform->matrix, vec3_sub(to, from)));
}

/* How far rounding can have moved a point, given the axis lengths of its transform. */
static inline double rounding_of_point(sv_vec3 point, sv_vec3 axis_lengths) {
    return 2 * DBL_EPSILON * vec3_dot(vec3_magnitudes(point), axis_lengths);
}

static inline double rounding_of_world_point(sv_vec3 point) {
    return rounding_of_point(point, (sv_vec3){1, 1, 1});
}

#endif
