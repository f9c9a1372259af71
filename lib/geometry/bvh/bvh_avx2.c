/* The engine for processors with AVX2. The only vector code that rays use. */
#include "geometry/bvh/bvh_descend.h"

#if defined(__x86_64__)

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

/* A side's two products are each off by 3 * 2^-24 of themselves, from rounding to float. */
static const float SIDE_ROUNDING = 0x1p-21F;

/* Covers underflow, since tree space keeps every factor under 8. */
static const float LEAST_DOUBT = 0x1p-120F;

/* One coordinate of a pack's sixteen vertices. */
typedef struct sixteen {
    __m256 low, high;
} sixteen;

AVX2 SV_INLINED __m256 reach(const float walls[SV_BVH_WIDTH], float origin, float inverse) {
    return (_mm256_loadu_ps(walls) - origin) * inverse;
}

AVX2 SV_INLINED unsigned test_boxes(const sv_bvh_node *node, const sv_box_ray *ray,
                                    float entries[SV_BVH_WIDTH]) {
    __m256 near = _mm256_set1_ps(ray->near);
    __m256 far = _mm256_set1_ps(ray->far);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const float *entry_walls = node->walls[axis][ray->entry_wall[axis]];
        const float *exit_walls = node->walls[axis][1 - ray->entry_wall[axis]];
        near = _mm256_max_ps(reach(entry_walls, ray->entry_origin[axis], ray->inverse[axis]), near);
        far = _mm256_min_ps(reach(exit_walls, ray->exit_origin[axis], ray->inverse[axis]), far);
    }
    _mm256_storeu_ps(entries, near);
    return (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(near, far, _CMP_LE_OQ));
}

AVX2 static const sv_bvh_pack *next(sv_bvh_walk *walk) {
    return sv_bvh_descend(walk, test_boxes);
}

/* The x (0) or y (1) that sv_ray_frame_project gives, bit for bit, and only then made a float in
 * tree lengths. So its rounding is relative to the distance from the ray. */
AVX2 SV_INLINED sixteen project(const sv_bvh_pack *pack, const sv_ray_frame *frame, unsigned axis,
                                double scale) {
    const double *across = sv_bvh_pack_axis(pack, frame->axes[axis]);
    const double *along = sv_bvh_pack_axis(pack, frame->axes[2]);
    double origin = axis == 0 ? frame->origin.x : frame->origin.y;
    double shear = axis == 0 ? frame->shear.x : frame->shear.y;
    __m128 fours[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        __m256d offset = _mm256_loadu_pd(&across[4 * i]) - origin;
        __m256d depth = _mm256_loadu_pd(&along[4 * i]) - frame->origin.z;
        fours[i] = _mm256_cvtpd_ps((offset - shear * depth) * scale);
    }
    return (sixteen){_mm256_set_m128(fours[1], fours[0]), _mm256_set_m128(fours[3], fours[2])};
}

AVX2 SV_INLINED __m256 look_up(sixteen values, const uint8_t vertices[8]) {
    __m256i indices = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)vertices));
    __m256 is_high = _mm256_castsi256_ps(_mm256_slli_epi32(indices, 28));
    return _mm256_blendv_ps(_mm256_permutevar8x32_ps(values.low, indices),
                            _mm256_permutevar8x32_ps(values.high, indices), is_high);
}

AVX2 SV_INLINED __m256 magnitude(__m256 values) {
    return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), values);
}

/* A bit for each of eight triangles that, beyond doubt, has the ray to the left of one edge and to
 * the right of another. An overflow makes the doubt infinite or NaN, and so sets no bit. */
AVX2 SV_INLINED unsigned sure_misses(const sv_bvh_pack *pack, int first, sixteen xs, sixteen ys) {
    __m256 x[3];
    __m256 y[3];
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++) {
        x[corner] = look_up(xs, &pack->corners[corner][first]);
        y[corner] = look_up(ys, &pack->corners[corner][first]);
    }
    __m256 u = x[1] * y[2] - y[1] * x[2];
    __m256 v = x[2] * y[0] - y[2] * x[0];
    __m256 w = x[0] * y[1] - y[0] * x[1];
    __m256 width = magnitude(x[0]) + magnitude(x[1]) + magnitude(x[2]);
    __m256 height = magnitude(y[0]) + magnitude(y[1]) + magnitude(y[2]);
    __m256 doubt = width * height * SIDE_ROUNDING + LEAST_DOUBT;
    __m256 left = _mm256_max_ps(_mm256_max_ps(u, v), w);
    __m256 right = -_mm256_min_ps(_mm256_min_ps(u, v), w);
    __m256 missed = _mm256_cmp_ps(_mm256_min_ps(left, right), doubt, _CMP_GT_OQ);
    return (unsigned)_mm256_movemask_ps(missed);
}

AVX2 static unsigned sift(const sv_bvh_pack *pack, const sv_ray_frame *frame, double scale) {
    sixteen xs = project(pack, frame, 0, scale);
    sixteen ys = project(pack, frame, 1, scale);
    unsigned missed = sure_misses(pack, 0, xs, ys) | sure_misses(pack, 8, xs, ys) << 8;
    return ~missed & ((1U << pack->triangle_count) - 1);
}

const sv_bvh_engine *sv_bvh_fastest_engine(void) {
    static const sv_bvh_engine avx2 = {next, sift};
    return __builtin_cpu_supports("avx2") ? &avx2 : &SV_BVH_PORTABLE_ENGINE;
}

#else

const sv_bvh_engine *sv_bvh_fastest_engine(void) {
    return &SV_BVH_PORTABLE_ENGINE;
}

#endif
