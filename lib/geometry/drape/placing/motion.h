/* Rigid motions, each given by where it takes one set of axes. */
#ifndef SELVAGE_DRAPE_MOTION_H
#define SELVAGE_DRAPE_MOTION_H

#include "geometry/drape/base/primitives.h"
#include "geometry/space/transform_internal.h"

/* Right-handed, of length 1, and at right angles. */
typedef struct sv_axes {
    sv_vec3 origin;
    sv_vec3 x, y, z;
} sv_axes;

typedef struct sv_motion {
    sv_axes from, to;
} sv_motion;

static inline sv_axes axes_from(sv_vec3 origin, sv_vec3 y, sv_vec3 z) {
    return (sv_axes){origin, vec3_cross(y, z), y, z};
}

/* Some unit vector at right angles to a unit vector, and as near to +y as is safe. */
static inline sv_vec3 perpendicular_to(sv_vec3 unit) {
    sv_vec3 guess = fabs(unit.y) < 0.9 ? (sv_vec3){0, 1, 0} : (sv_vec3){0, 0, 1};
    return direction_of(rejection_of(guess, unit));
}

static inline sv_vec3 vector_in_axes(const sv_axes *axes, sv_vec3 vector) {
    return (sv_vec3){vec3_dot(vector, axes->x), vec3_dot(vector, axes->y),
                     vec3_dot(vector, axes->z)};
}

static inline sv_vec3 point_in_axes(const sv_axes *axes, sv_vec3 point) {
    return vector_in_axes(axes, vec3_sub(point, axes->origin));
}

static inline sv_vec3 vector_from_axes(const sv_axes *axes, sv_vec3 local) {
    return moved(moved(vec3_scale(axes->x, local.x), axes->y, local.y), axes->z, local.z);
}

static inline sv_vec3 point_from_axes(const sv_axes *axes, sv_vec3 local) {
    return vec3_add(axes->origin, vector_from_axes(axes, local));
}

static inline sv_vec3 motion_of_point(const sv_motion *motion, sv_vec3 point) {
    return point_from_axes(&motion->to, point_in_axes(&motion->from, point));
}

/* The transform `first`, followed by the motion. */
static inline sv_status motion_after(const sv_motion *motion, const sv_transform *first,
                                     sv_transform *both, sv_error *error) {
    double matrix[16] = {[15] = 1};
    for (size_t i = 0; i < 4; i++) {
        sv_vec3 column = matrix_column(first->matrix, i);
        column = i == 3 ? motion_of_point(motion, column)
                        : vector_from_axes(&motion->to, vector_in_axes(&motion->from, column));
        matrix[4 * i] = column.x;
        matrix[4 * i + 1] = column.y;
        matrix[4 * i + 2] = column.z;
    }
    return sv_transform_from_matrix(matrix, both, error);
}

#endif
