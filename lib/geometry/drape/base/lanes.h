/* Four floats that are computed at once, by SSE, NEON or plain code. Every operation is one that
 * IEEE 754 defines exactly, so all three give the same bits. SV_PORTABLE_LANES leaves out the
 * intrinsics, for the test of that. */
#ifndef SELVAGE_DRAPE_LANES_H
#define SELVAGE_DRAPE_LANES_H

#include "geometry/drape/base/primitives.h"

#if defined(__SSE__) && !defined(SV_PORTABLE_LANES)
#include <xmmintrin.h>
#define WITH_SSE
#endif

#define LANES_INLINE static inline __attribute__((always_inline))

enum {
    LANES = 4
};

/* Four separate numbers, or else one vector as x, y, z and 0. */
typedef float sv_lanes __attribute__((vector_size(16)));

/* The result of a comparison: -1 in each lane where it holds, and otherwise 0. */
typedef int32_t sv_lane_mask __attribute__((vector_size(16)));

/* One vector in each lane. */
typedef struct sv_vec3x4 {
    sv_lanes x, y, z;
} sv_vec3x4;

static inline uint32_t packs_for(uint32_t count) {
    return count / LANES + (count % LANES != 0);
}

LANES_INLINE sv_lanes lanes_of(float value) {
    return (sv_lanes){value, value, value, value};
}

LANES_INLINE sv_lanes lanes_choose(sv_lane_mask mask, sv_lanes if_set, sv_lanes otherwise) {
    return (sv_lanes)((mask & (sv_lane_mask)if_set) | (~mask & (sv_lane_mask)otherwise));
}

/* lanes_bits gives bit i for lane i. */
#ifdef WITH_SSE
LANES_INLINE sv_lanes lanes_min(sv_lanes a, sv_lanes b) {
    return _mm_min_ps(a, b);
}

LANES_INLINE sv_lanes lanes_max(sv_lanes a, sv_lanes b) {
    return _mm_max_ps(a, b);
}

LANES_INLINE sv_lanes lanes_sqrt(sv_lanes a) {
    return _mm_sqrt_ps(a);
}

LANES_INLINE unsigned lanes_bits(sv_lane_mask mask) {
    return (unsigned)_mm_movemask_ps((sv_lanes)mask);
}
#else
LANES_INLINE sv_lanes lanes_min(sv_lanes a, sv_lanes b) {
    return lanes_choose(a < b, a, b);
}

LANES_INLINE sv_lanes lanes_max(sv_lanes a, sv_lanes b) {
    return lanes_choose(a > b, a, b);
}

LANES_INLINE sv_lanes lanes_sqrt(sv_lanes a) {
    return (sv_lanes){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

LANES_INLINE unsigned lanes_bits(sv_lane_mask mask) {
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}
#endif

/* Removes the lowest lane from `bits`, which must have one, and gives it. */
LANES_INLINE unsigned take_lane(unsigned *bits) {
    unsigned lane = (unsigned)__builtin_ctz(*bits);
    *bits &= *bits - 1;
    return lane;
}

LANES_INLINE float least_lane(sv_lanes a) {
    return lanes_min(lanes_min(a, lanes_of(a[1])), lanes_min(lanes_of(a[2]), lanes_of(a[3])))[0];
}

LANES_INLINE float greatest_lane(sv_lanes a) {
    return -least_lane(-a);
}

/* One vector */

LANES_INLINE sv_lanes single_of(sv_vec3 a) {
    return (sv_lanes){(float)a.x, (float)a.y, (float)a.z, 0};
}

LANES_INLINE sv_vec3 double_of(sv_lanes a) {
    return (sv_vec3){a[0], a[1], a[2]};
}

LANES_INLINE float single_dot(sv_lanes a, sv_lanes b) {
    sv_lanes products = a * b;
    return products[0] + products[1] + products[2];
}

/* Four vectors */

LANES_INLINE sv_lanes low_lanes_in_turn(sv_lanes a, sv_lanes b) {
    return (sv_lanes){a[0], b[0], a[1], b[1]};
}

LANES_INLINE sv_lanes high_lanes_in_turn(sv_lanes a, sv_lanes b) {
    return (sv_lanes){a[2], b[2], a[3], b[3]};
}

LANES_INLINE sv_lanes low_halves(sv_lanes a, sv_lanes b) {
    return (sv_lanes){a[0], a[1], b[0], b[1]};
}

LANES_INLINE sv_lanes high_halves(sv_lanes a, sv_lanes b) {
    return (sv_lanes){a[2], a[3], b[2], b[3]};
}

LANES_INLINE sv_vec3x4 x4_from_singles(sv_lanes a, sv_lanes b, sv_lanes c, sv_lanes d) {
    sv_lanes first = low_lanes_in_turn(a, b);
    sv_lanes second = low_lanes_in_turn(c, d);
    return (sv_vec3x4){low_halves(first, second), high_halves(first, second),
                       low_halves(high_lanes_in_turn(a, b), high_lanes_in_turn(c, d))};
}

typedef struct sv_singles {
    sv_lanes a, b, c, d;
} sv_singles;

LANES_INLINE sv_singles x4_to_singles(sv_vec3x4 v) {
    sv_lanes low = low_lanes_in_turn(v.x, v.y);
    sv_lanes high = high_lanes_in_turn(v.x, v.y);
    sv_lanes low_z = low_lanes_in_turn(v.z, lanes_of(0));
    sv_lanes high_z = high_lanes_in_turn(v.z, lanes_of(0));
    return (sv_singles){low_halves(low, low_z), high_halves(low, low_z), low_halves(high, high_z),
                        high_halves(high, high_z)};
}

LANES_INLINE sv_vec3x4 x4_load(const sv_lanes singles[LANES]) {
    return x4_from_singles(singles[0], singles[1], singles[2], singles[3]);
}

LANES_INLINE void x4_store(sv_lanes singles[LANES], sv_vec3x4 v) {
    sv_singles parted = x4_to_singles(v);
    singles[0] = parted.a;
    singles[1] = parted.b;
    singles[2] = parted.c;
    singles[3] = parted.d;
}

LANES_INLINE sv_vec3x4 x4_of(sv_lanes single) {
    return (sv_vec3x4){lanes_of(single[0]), lanes_of(single[1]), lanes_of(single[2])};
}

LANES_INLINE sv_lanes x4_lane(const sv_vec3x4 *v, unsigned lane) {
    return (sv_lanes){v->x[lane], v->y[lane], v->z[lane], 0};
}

LANES_INLINE void x4_set_lane(sv_vec3x4 *v, unsigned lane, sv_lanes single) {
    v->x[lane] = single[0];
    v->y[lane] = single[1];
    v->z[lane] = single[2];
}

LANES_INLINE sv_vec3x4 x4_add(sv_vec3x4 a, sv_vec3x4 b) {
    return (sv_vec3x4){a.x + b.x, a.y + b.y, a.z + b.z};
}

LANES_INLINE sv_vec3x4 x4_sub(sv_vec3x4 a, sv_vec3x4 b) {
    return (sv_vec3x4){a.x - b.x, a.y - b.y, a.z - b.z};
}

LANES_INLINE sv_vec3x4 x4_scale(sv_vec3x4 a, sv_lanes factor) {
    return (sv_vec3x4){a.x * factor, a.y * factor, a.z * factor};
}

LANES_INLINE sv_vec3x4 x4_moved(sv_vec3x4 point, sv_vec3x4 direction, sv_lanes amount) {
    return x4_add(point, x4_scale(direction, amount));
}

LANES_INLINE sv_lanes x4_dot(sv_vec3x4 a, sv_vec3x4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

LANES_INLINE sv_vec3x4 x4_cross(sv_vec3x4 a, sv_vec3x4 b) {
    return (sv_vec3x4){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

LANES_INLINE sv_vec3x4 x4_min(sv_vec3x4 a, sv_vec3x4 b) {
    return (sv_vec3x4){lanes_min(a.x, b.x), lanes_min(a.y, b.y), lanes_min(a.z, b.z)};
}

LANES_INLINE sv_vec3x4 x4_max(sv_vec3x4 a, sv_vec3x4 b) {
    return (sv_vec3x4){lanes_max(a.x, b.x), lanes_max(a.y, b.y), lanes_max(a.z, b.z)};
}

/* Never quite zero, so it is safe to divide by. */
LANES_INLINE sv_lanes x4_length(sv_vec3x4 a) {
    return lanes_sqrt(x4_dot(a, a) + 1e-30F);
}

#endif
