/* Projection onto a line, shared by segments and snapping. */
#ifndef SELVAGE_SEGMENT_H
#define SELVAGE_SEGMENT_H

#include "geometry/base/vector.h"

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
