/* The same arithmetic twice, four and eight springs wide, with the same bits. A spring's strain is
 * taken to first order, without a square root (Jakobsen, "Advanced Character Physics"). Since
 * pull >= push, the larger of the two shares is the one for the strain's sign. */
#include "geometry/drape/solver/springs.h"

LANES_INLINE sv_lanes *slot_at(sv_lanes *points, uint32_t bytes) {
    return (sv_lanes *)(void *)((char *)points + bytes);
}

LANES_INLINE sv_lanes span_of(const sv_spring_pack *pack, int spring, sv_lanes *points) {
    return *slot_at(points, pack->to[spring]) - *slot_at(points, pack->from[spring]);
}

void sv_springs_rebase(sv_spring_pack *packs, uint32_t count, sv_lanes *anchors) {
    for (sv_spring_pack *pack = packs; pack < packs + count; pack++) {
        for (int spring = 0; spring < SPRINGS_PER_PACK; spring++) {
            pack->base[spring % LANES][spring / LANES] = span_of(pack, spring, anchors);
        }
    }
}

LANES_INLINE void draw_together(const sv_spring_pack *pack, int spring, sv_lanes change,
                                sv_lanes *offsets) {
    *slot_at(offsets, pack->from[spring]) += change;
    *slot_at(offsets, pack->to[spring]) -= change;
}

LANES_INLINE void relax_four(const sv_spring_pack *pack, int half, sv_lanes *offsets) {
    int first = LANES * half;
    sv_lanes a = span_of(pack, first, offsets) + pack->base[0][half];
    sv_lanes b = span_of(pack, first + 1, offsets) + pack->base[1][half];
    sv_lanes c = span_of(pack, first + 2, offsets) + pack->base[2][half];
    sv_lanes d = span_of(pack, first + 3, offsets) + pack->base[3][half];
    sv_vec3x4 squares = x4_from_singles(a * a, b * b, c * c, d * d);
    sv_lanes squared = squares.x + squares.y + squares.z;
    sv_lanes strain = (squared - pack->squared_rest[half]) / (squared + pack->squared_rest[half]);
    sv_lanes share = lanes_max(strain * pack->pull[half], strain * pack->push[half]);
    draw_together(pack, first, a * share[0], offsets);
    draw_together(pack, first + 1, b * share[1], offsets);
    draw_together(pack, first + 2, c * share[2], offsets);
    draw_together(pack, first + 3, d * share[3], offsets);
}

#ifdef WITH_SSE
#include <immintrin.h>

#define AVX __attribute__((target("avx")))

AVX LANES_INLINE __m256 both_halves(const sv_lanes halves[2]) {
    return _mm256_loadu_ps((const float *)halves);
}

/* The springs of one lane, in both halves. */
typedef struct spring_pair {
    float *from_low, *from_high, *to_low, *to_high;
    __m256 from, to, span;
} spring_pair;

AVX LANES_INLINE spring_pair load_pair(const sv_spring_pack *pack, int lane, sv_lanes *offsets) {
    spring_pair pair = {
        .from_low = (float *)slot_at(offsets, pack->from[lane]),
        .from_high = (float *)slot_at(offsets, pack->from[LANES + lane]),
        .to_low = (float *)slot_at(offsets, pack->to[lane]),
        .to_high = (float *)slot_at(offsets, pack->to[LANES + lane]),
    };
    pair.from = _mm256_loadu2_m128(pair.from_high, pair.from_low);
    pair.to = _mm256_loadu2_m128(pair.to_high, pair.to_low);
    pair.span = (pair.to - pair.from) + both_halves(pack->base[lane]);
    return pair;
}

AVX LANES_INLINE void store_pair(spring_pair pair, __m256 share) {
    _mm256_storeu2_m128(pair.from_high, pair.from_low, pair.from + pair.span * share);
    _mm256_storeu2_m128(pair.to_high, pair.to_low, pair.to - pair.span * share);
}

AVX LANES_INLINE __m256 squared_lengths(__m256 a, __m256 b, __m256 c, __m256 d) {
    __m256 low_ab = _mm256_unpacklo_ps(a * a, b * b);
    __m256 low_cd = _mm256_unpacklo_ps(c * c, d * d);
    __m256 high_ab = _mm256_unpackhi_ps(a * a, b * b);
    __m256 high_cd = _mm256_unpackhi_ps(c * c, d * d);
    return _mm256_shuffle_ps(low_ab, low_cd, 0x44) + _mm256_shuffle_ps(low_ab, low_cd, 0xEE) +
           _mm256_shuffle_ps(high_ab, high_cd, 0x44);
}

AVX static void relax_with_avx(const sv_spring_pack *packs, uint32_t count, sv_lanes *offsets) {
    for (const sv_spring_pack *pack = packs; pack < packs + count; pack++) {
        spring_pair a = load_pair(pack, 0, offsets);
        spring_pair b = load_pair(pack, 1, offsets);
        spring_pair c = load_pair(pack, 2, offsets);
        spring_pair d = load_pair(pack, 3, offsets);
        __m256 squared = squared_lengths(a.span, b.span, c.span, d.span);
        __m256 rest = both_halves(pack->squared_rest);
        __m256 strain = (squared - rest) / (squared + rest);
        __m256 share =
            _mm256_max_ps(strain * both_halves(pack->pull), strain * both_halves(pack->push));
        store_pair(a, _mm256_permute_ps(share, 0x00));
        store_pair(b, _mm256_permute_ps(share, 0x55));
        store_pair(c, _mm256_permute_ps(share, 0xAA));
        store_pair(d, _mm256_permute_ps(share, 0xFF));
    }
}
#endif

void sv_springs_relax(const sv_spring_pack *packs, uint32_t count, sv_lanes *offsets) {
#ifdef WITH_SSE
    if (__builtin_cpu_supports("avx")) {
        relax_with_avx(packs, count, offsets);
        return;
    }
#endif
    for (const sv_spring_pack *pack = packs; pack < packs + count; pack++) {
        relax_four(pack, 0, offsets);
        relax_four(pack, 1, offsets);
    }
}
