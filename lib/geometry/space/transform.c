#include "geometry/base/fail.h"
#include "geometry/space/transform_internal.h"

#include <float.h>
#include <string.h>

/* What inverting and multiplying matrices, in single precision too, can leave in the last row. */
static const double LAST_ROW_ROUNDING = 1e-6;
static const double MAX_PERSPECTIVE = 1e-9;

sv_transform sv_transform_identity(void) {
    return (sv_transform){.matrix = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                          .inverse = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
}

/* Each entry is held against its column, so that a row-major matrix is noticed at any scale. */
static bool is_affine(const double matrix[16]) {
    for (size_t column = 0; column < 3; column++) {
        double rounding = LAST_ROW_ROUNDING * vec3_length(matrix_column(matrix, column));
        if (fabs(matrix[4 * column + 3]) > fmin(rounding, MAX_PERSPECTIVE)) {
            return false;
        }
    }
    return fabs(matrix[15] - 1) <= LAST_ROW_ROUNDING;
}

/* Fills `inverse` and `mirrored`. Dividing the axes by powers of two loses nothing, and keeps the
 * determinant in range. */
static bool invert(sv_transform *transform) {
    sv_vec3 axes[3];
    double scales[3];
    for (size_t i = 0; i < 3; i++) {
        sv_vec3 axis = matrix_column(transform->matrix, i);
        double length = vec3_length(axis);
        if (!isnormal(length)) {
            return false;
        }
        scales[i] = ldexp(1, ilogb(length));
        axes[i] = vec3_divide(axis, scales[i]);
    }
    double determinant = vec3_dot(axes[0], vec3_cross(axes[1], axes[2]));
    double terms = vec3_dot(vec3_magnitudes(axes[0]), vec3_cross_magnitudes(axes[1], axes[2]));
    if (fabs(determinant) <= 64 * DBL_EPSILON * terms) {
        return false;
    }
    for (size_t i = 0; i < 3; i++) {
        sv_vec3 cofactors = vec3_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
        sv_vec3 row = vec3_divide(vec3_divide(cofactors, determinant), scales[i]);
        transform->inverse[i] = row.x;
        transform->inverse[4 + i] = row.y;
        transform->inverse[8 + i] = row.z;
        transform->inverse[12 + i] = -vec3_dot(row, matrix_column(transform->matrix, 3));
    }
    transform->mirrored = determinant < 0;
    return numbers_are_finite(transform->inverse, 16);
}

sv_status sv_transform_from_matrix(const double matrix[16], sv_transform *transform,
                                   sv_error *error) {
    if (!numbers_are_finite(matrix, 16)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "the transform's numbers must all be finite");
    }
    if (!is_affine(matrix)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the transform is not affine: its last row is %g, %g, %g, %g and must be "
                       "0, 0, 0, 1; give it column-major, with the translation at 12, 13 and 14",
                       matrix[3], matrix[7], matrix[11], matrix[15]);
    }
    sv_transform result = sv_transform_identity();
    memcpy(result.matrix, matrix, sizeof result.matrix);
    if (!invert(&result)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the transform is not invertible; give it three independent axes, with no "
                       "scale of zero");
    }
    *transform = result;
    return SV_OK;
}

/* The rotated x, y and z axes. Dividing by the squared norm last keeps quarter turns exact. */
static void rotate_axes(sv_quaternion q, sv_vec3 axes[3]) {
    double s = 2 / (q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    axes[0] = (sv_vec3){1 - s * (q.y * q.y + q.z * q.z), s * (q.x * q.y + q.z * q.w),
                        s * (q.x * q.z - q.y * q.w)};
    axes[1] = (sv_vec3){s * (q.x * q.y - q.z * q.w), 1 - s * (q.x * q.x + q.z * q.z),
                        s * (q.y * q.z + q.x * q.w)};
    axes[2] = (sv_vec3){s * (q.x * q.z + q.y * q.w), s * (q.y * q.z - q.x * q.w),
                        1 - s * (q.x * q.x + q.y * q.y)};
}

sv_status sv_transform_from_parts(sv_vec3 position, sv_quaternion rotation, sv_vec3 scale,
                                  sv_transform *transform, sv_error *error) {
    sv_quaternion q = rotation;
    double largest = fmax(fmax(fabs(q.x), fabs(q.y)), fmax(fabs(q.z), fabs(q.w)));
    if (largest == 0) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the rotation is a zero quaternion; no rotation is 0, 0, 0, 1");
    }
    sv_vec3 axes[3];
    rotate_axes((sv_quaternion){q.x / largest, q.y / largest, q.z / largest, q.w / largest}, axes);
    const sv_vec3 columns[4] = {vec3_scale(axes[0], scale.x), vec3_scale(axes[1], scale.y),
                                vec3_scale(axes[2], scale.z), position};
    double matrix[16] = {[15] = 1};
    for (size_t i = 0; i < 4; i++) {
        /* Adding zero turns the -0 that a mirror leaves into 0. */
        matrix[4 * i] = columns[i].x + 0.0;
        matrix[4 * i + 1] = columns[i].y + 0.0;
        matrix[4 * i + 2] = columns[i].z + 0.0;
    }
    return sv_transform_from_matrix(matrix, transform, error);
}

sv_vec3 sv_transform_point(const sv_transform *transform, sv_vec3 point) {
    return vec3_add(matrix_times_vector(transform->matrix, point),
                    matrix_column(transform->matrix, 3));
}
