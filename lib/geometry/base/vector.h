/* Vector arithmetic. Lengths and directions neither overflow nor underflow at any scale. */
#ifndef SELVAGE_VECTOR_H
#define SELVAGE_VECTOR_H

#include <selvage/mesh.h>
#include <selvage/transform.h>

#include <math.h>

static inline sv_vec3 vec3_add(sv_vec3 a, sv_vec3 b) {
    return (sv_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline sv_vec3 vec3_sub(sv_vec3 a, sv_vec3 b) {
    return (sv_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline sv_vec3 vec3_scale(sv_vec3 a, double factor) {
    return (sv_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline sv_vec3 vec3_divide(sv_vec3 a, double divisor) {
    return (sv_vec3){a.x / divisor, a.y / divisor, a.z / divisor};
}

static inline double vec3_dot(sv_vec3 a, sv_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline sv_vec3 vec3_cross(sv_vec3 a, sv_vec3 b) {
    return (sv_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline bool vec3_is_finite(sv_vec3 a) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

/* Exactly `a` at 0 and exactly `b` at 1. */
static inline sv_vec3 vec3_lerp(sv_vec3 a, sv_vec3 b, double t) {
    if (t == 1) {
        return b;
    }
    return vec3_add(a, vec3_scale(vec3_sub(b, a), t));
}

static inline double vec3_length(sv_vec3 a) {
    double squared = vec3_dot(a, a);
    if (squared > 1e-280 && squared < 1e280) {
        return sqrt(squared);
    }
    return hypot(hypot(a.x, a.y), a.z);
}

static inline double vec3_distance(sv_vec3 a, sv_vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

/* False, with `unit` untouched, for a vector that is zero or not finite. */
static inline bool vec3_normalize(sv_vec3 a, sv_vec3 *unit) {
    double length = vec3_length(a);
    if (length > 1e-140 && length < 1e140) {
        *unit = vec3_divide(a, length);
        return true;
    }
    if (length == 0 || !vec3_is_finite(a)) {
        return false;
    }
    sv_vec3 scaled = vec3_divide(a, fmax(fabs(a.x), fmax(fabs(a.y), fabs(a.z))));
    *unit = vec3_divide(scaled, vec3_length(scaled));
    return true;
}

/* Growing a box around finite points. Comparisons, because fmin and fmax are library calls. */

static inline sv_box box_around(sv_vec3 point) {
    return (sv_box){point, point};
}

static inline void box_include(sv_box *box, sv_vec3 point) {
    box->min.x = box->min.x < point.x ? box->min.x : point.x;
    box->min.y = box->min.y < point.y ? box->min.y : point.y;
    box->min.z = box->min.z < point.z ? box->min.z : point.z;
    box->max.x = box->max.x > point.x ? box->max.x : point.x;
    box->max.y = box->max.y > point.y ? box->max.y : point.y;
    box->max.z = box->max.z > point.z ? box->max.z : point.z;
}

#endif
