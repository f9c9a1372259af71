/* Vector arithmetic in the plane, for coordinates whose squares do not overflow. */
#ifndef SELVAGE_VECTOR2_H
#define SELVAGE_VECTOR2_H

#include <selvage/transform.h>

#include <math.h>

static inline sv_vec2 vec2_add(sv_vec2 a, sv_vec2 b) {
    return (sv_vec2){a.x + b.x, a.y + b.y};
}

static inline sv_vec2 vec2_sub(sv_vec2 a, sv_vec2 b) {
    return (sv_vec2){a.x - b.x, a.y - b.y};
}

static inline sv_vec2 vec2_scale(sv_vec2 a, double factor) {
    return (sv_vec2){a.x * factor, a.y * factor};
}

static inline double vec2_dot(sv_vec2 a, sv_vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline double vec2_cross(sv_vec2 a, sv_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

static inline double vec2_length(sv_vec2 a) {
    return sqrt(vec2_dot(a, a));
}

static inline double vec2_distance(sv_vec2 a, sv_vec2 b) {
    return vec2_length(vec2_sub(a, b));
}

static inline sv_vec2 vec2_lerp(sv_vec2 a, sv_vec2 b, double t) {
    return vec2_add(a, vec2_scale(vec2_sub(b, a), t));
}

/* Positive when the triangle runs anticlockwise. */
static inline double vec2_triangle_area(sv_vec2 a, sv_vec2 b, sv_vec2 c) {
    return vec2_cross(vec2_sub(b, a), vec2_sub(c, a)) / 2;
}

/* By how many degrees, from 0 to 180, the way from `a` to `c` turns at `b`. */
static inline double vec2_turn(sv_vec2 a, sv_vec2 b, sv_vec2 c) {
    sv_vec2 in = vec2_sub(b, a);
    sv_vec2 out = vec2_sub(c, b);
    return atan2(fabs(vec2_cross(in, out)), vec2_dot(in, out)) * 57.29577951308232;
}

#endif
