/* Projections that picking and snapping share with rays and segments. */
#ifndef SELVAGE_RAY_INTERNAL_H
#define SELVAGE_RAY_INTERNAL_H

#include "geometry/base/vector.h"

#include <selvage/ray.h>

/* How many pixels from the pointer a point is drawn; INFINITY when it is behind the camera. */
double sv_pixels_from_pointer(const sv_pointer *pointer, sv_vec3 point);

/* The multiple of `along` that is nearest to `offset`, at any scale: exactly 1 when they are equal,
 * and 0 when `along` is zero. */
static inline double line_parameter(sv_vec3 offset, sv_vec3 along) {
    double squared = vec3_dot(along, along);
    if (squared > 1e-200 && squared < 1e200) {
        return vec3_dot(offset, along) / squared;
    }
    sv_vec3 unit;
    return vec3_normalize(along, &unit) ? vec3_dot(offset, unit) / vec3_dot(along, unit) : 0;
}

/* NaN gives 0. */
static inline double clamp_to_unit(double t) {
    if (t >= 1) {
        return 1;
    }
    return t > 0 ? t : 0;
}

#endif
