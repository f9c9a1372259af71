/* On a mesh that fits in the cache, a ray's time goes into its instructions. This does the work of
 * raycast.c in one piece, and gives up at anything rare: a distant origin, a hit on an edge, or a
 * long search. Its boxes and its prefilter round differently, but never drop a triangle that is
 * crossed. The steps that decide and describe a hit are those of raycast.c and ray_triangle.c, in
 * the same order, so they give the same bits.
 *
 * A vector of doubles holds three axes, and a fourth lane that is ignored. */
#include "geometry/query/raycast_avx2.h"

#include "geometry/base/scalar.h"

#if defined(__x86_64__)

#include <float.h>
#include <immintrin.h>

#define TARGET __attribute__((target("avx2,fma,bmi,bmi2")))
#define INLINED TARGET __attribute__((always_inline)) static inline

enum {
    MOST_PACKS = 64
};

INLINED __m256d vector_of(const double *x, const double *y, const double *z) {
    __m256d two = _mm256_blend_pd(_mm256_broadcast_sd(x), _mm256_broadcast_sd(y), 2);
    return _mm256_blend_pd(two, _mm256_broadcast_sd(z), 4);
}

INLINED void store_vector(sv_vec3 *to, __m256d vector) {
    _mm_storeu_pd(&to->x, _mm256_castpd256_pd128(vector));
    to->z = vector[2];
}

INLINED __m256d next_lanes(__m256d vector) {
    return _mm256_permute4x64_pd(vector, _MM_SHUFFLE(0, 0, 2, 1));
}

INLINED __m256d previous_lanes(__m256d vector) {
    return _mm256_permute4x64_pd(vector, _MM_SHUFFLE(0, 1, 0, 2));
}

INLINED __m256d magnitudes(__m256d vector) {
    return _mm256_andnot_pd(_mm256_set1_pd(-0.0), vector);
}

/* A bit for each of three lanes. */
INLINED int lanes_above(__m256d a, __m256d b) {
    return _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_GT_OQ)) & 7;
}

INLINED __m256d determinants(__m256d a, __m256d b, __m256d c, __m256d d) {
    __m256d product = b * c;
    return _mm256_fmsub_pd(a, d, product) + _mm256_fnmadd_pd(b, c, product);
}

INLINED __m256d times_vector(const double matrix[16], double x, double y, double z) {
    return _mm256_loadu_pd(&matrix[0]) * x + _mm256_loadu_pd(&matrix[4]) * y +
           _mm256_loadu_pd(&matrix[8]) * z;
}

/* The ray in tree space, by axis. It meets a wall at wall * inverse - offset. */
typedef struct box_ray {
    float inverse[4];
    float entry_offset[4];
    float exit_offset[4];
    size_t entry_walls[3]; /* in bytes from a node's start */
    float near, far;
} box_ray;

/* As sv_ray_frame, with the frame's axes in the lanes. */
typedef struct ray_frame {
    const uint32_t *axes; /* for on_axes: eight halves of lanes, and then the way back */
    double origin[4];
    double direction[4];
    double shear[4];
    double intercept[4]; /* where the line of the ray has z = 0 */
} ray_frame;

/* False unless the ray is nearby, and its direction suits floats. */
INLINED bool aim(box_ray *ray, const sv_bvh_space *space, __m256d origin, __m256d direction) {
    const __m128 sign = _mm_set1_ps(-0.0F);
    __m128 from = _mm256_cvtpd_ps((origin - _mm256_loadu_pd(&space->centre.x)) * space->scale);
    __m128 along = _mm256_cvtpd_ps(direction);
    __m128 distance = _mm_andnot_ps(sign, from);
    __m128 speed = _mm_andnot_ps(sign, along);
    __m128 signs = _mm_and_ps(sign, along);
    __m128 inverse = 1.0F / _mm_or_ps(_mm_max_ps(speed, _mm_set1_ps(0x1p-80F)), signs);
    __m128 shift = _mm_or_ps((distance + 1.0F) * SV_BVH_MARGIN, signs);
    _mm_storeu_ps(ray->inverse, inverse);
    _mm_storeu_ps(ray->entry_offset, (from + shift) * inverse);
    _mm_storeu_ps(ray->exit_offset, (from - shift) * inverse);
    size_t backwards = (size_t)_mm_movemask_ps(along);
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
        ray->entry_walls[axis] = (2 * axis + (backwards >> axis & 1)) * sizeof(__m256);
    }
    __m128 is_bounded = _mm_and_ps(_mm_cmplt_ps(distance, _mm_set1_ps(SV_BVH_NEARBY)),
                                   _mm_cmplt_ps(speed, _mm_set1_ps(0x1p30F)));
    __m128 is_moving = _mm_cmpgt_ps(speed, _mm_set1_ps(0x1p-30F));
    return (_mm_movemask_ps(is_bounded) & 7) == 7 && (_mm_movemask_ps(is_moving) & 7) != 0;
}

INLINED __m256d on_axes(__m256d vector, const uint32_t *axes) {
    __m256i halves = _mm256_loadu_si256((const void *)axes);
    return _mm256_castps_pd(_mm256_permutevar8x32_ps(_mm256_castpd_ps(vector), halves));
}

INLINED void make_frame(ray_frame *frame, __m256d origin, __m256d direction) {
    static const uint32_t X_LEADS[16] = {2, 3, 4, 5, 0, 1, 6, 7, 4, 5, 0, 1, 2, 3, 6, 7};
    static const uint32_t Y_LEADS[16] = {4, 5, 0, 1, 2, 3, 6, 7, 2, 3, 4, 5, 0, 1, 6, 7};
    static const uint32_t Z_LEADS[16] = {0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7};
    /* By whether y is above x, z above y, and z above x. */
    static const uint32_t *const AXES[8] = {X_LEADS, Y_LEADS, X_LEADS, Y_LEADS,
                                            X_LEADS, Y_LEADS, Z_LEADS, Z_LEADS};
    __m256d speed = magnitudes(direction);
    frame->axes = AXES[lanes_above(_mm256_permute4x64_pd(speed, _MM_SHUFFLE(0, 2, 2, 1)),
                                   _mm256_permute4x64_pd(speed, _MM_SHUFFLE(0, 0, 1, 0)))];
    origin = on_axes(origin, frame->axes);
    direction = on_axes(direction, frame->axes);
    __m256d shear = direction / direction[2];
    _mm256_storeu_pd(frame->origin, origin);
    _mm256_storeu_pd(frame->direction, direction);
    _mm256_storeu_pd(frame->shear, shear);
    _mm256_storeu_pd(frame->intercept, origin - shear * origin[2]);
}

/* The walk. */

INLINED float tree_length(const sv_bvh *bvh, double length) {
    return (float)(length * bvh->space.scale);
}

INLINED __m256 reach(const sv_bvh_node *node, size_t wall, float inverse, float offset) {
    __m256 walls = _mm256_load_ps((const void *)((const char *)node + wall));
    return _mm256_fmsub_ps(walls, _mm256_set1_ps(inverse), _mm256_set1_ps(offset));
}

INLINED unsigned test_boxes(const sv_bvh_node *node, const box_ray *ray,
                            float entries[SV_BVH_WIDTH]) {
    __m256 enters[3];
    __m256 exits[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        float inverse = ray->inverse[axis];
        size_t wall = ray->entry_walls[axis];
        enters[axis] = reach(node, wall, inverse, ray->entry_offset[axis]);
        exits[axis] = reach(node, wall ^ sizeof(__m256), inverse, ray->exit_offset[axis]);
    }
    __m256 near = _mm256_max_ps(_mm256_max_ps(enters[0], _mm256_set1_ps(ray->near)),
                                _mm256_max_ps(enters[1], enters[2]));
    __m256 far = _mm256_min_ps(_mm256_min_ps(exits[0], _mm256_set1_ps(ray->far)),
                               _mm256_min_ps(exits[1], exits[2]));
    _mm256_storeu_ps(entries, near);
    return (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(near, far, _CMP_LE_OQ));
}

/* A child below the bits of its entry, which is not negative, so that visits order as integers. */
typedef int64_t visit;

INLINED visit visit_at(float entry, uint32_t child) {
    uint32_t bits;
    memcpy(&bits, &entry, sizeof bits);
    return (visit)((uint64_t)bits << 32 | child);
}

/* Returns the nearest of the children in `met`, and stacks the others. */
INLINED uint32_t choose(const sv_bvh *bvh, const sv_bvh_node *node, unsigned met,
                        const float entries[SV_BVH_WIDTH], visit **top) {
    size_t slot = _tzcnt_u32(met);
    met = _blsr_u32(met);
    if (met == 0) {
        return node->children[slot];
    }
    visit nearest = visit_at(entries[slot], node->children[slot]);
    do {
        slot = _tzcnt_u32(met);
        visit other = visit_at(entries[slot], node->children[slot]);
        visit further = other > nearest ? other : nearest;
        nearest = other > nearest ? nearest : other;
        *(*top)++ = further;
        sv_bvh_prefetch(bvh, (uint32_t)further, 0, 1);
        met = _blsr_u32(met);
    } while (met != 0);
    return (uint32_t)nearest;
}

/* 0 when nothing up to `far` is left. */
INLINED uint32_t pop(const visit *stack, visit **top, float far) {
    while (*top > stack) {
        if (*--*top <= visit_at(far, UINT32_MAX)) {
            return (uint32_t) * *top;
        }
    }
    return 0;
}

/* The prefilter projects a pack's vertices to its grid of 16-bit integers around the ray. */

/* Adding this rounds a double to an integer, which then stands in its lowest bits. */
static const double ROUNDER = 0x1.8p52;

/* A coordinate is off by under 1.75 steps, which moves a side by under 4.5 with its own rounding.
 */
static const int16_t SIDE_ERROR_BOUND = 4;

/* A pack's coordinates on the frame's axes. */
typedef struct columns {
    const double *of[3];
} columns;

INLINED columns columns_of(const sv_bvh_pack *pack, const ray_frame *frame) {
    const char *first = (const char *)pack->coordinates;
    size_t half = pack->vertex_count * sizeof(double) / 2;
    return (columns){{(const void *)(first + frame->axes[0] * half),
                      (const void *)(first + frame->axes[2] * half),
                      (const void *)(first + frame->axes[4] * half)}};
}

/* For x (0) or y (1). Each half has eight low bytes and then their high bytes. The first half has
 * the vertices 0 1 4 5 8 9 12 13. */
INLINED __m256i project(columns at, const ray_frame *frame, int axis, __m256d grid) {
    __m256d slope = frame->shear[axis] * grid;
    __m256d start =
        _mm256_fnmadd_pd(_mm256_set1_pd(frame->intercept[axis]), grid, _mm256_set1_pd(ROUNDER));
    __m256 fours[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        __m256d level = _mm256_fnmadd_pd(_mm256_loadu_pd(&at.of[2][4 * i]), slope, start);
        fours[i] =
            _mm256_castpd_ps(_mm256_fmadd_pd(_mm256_loadu_pd(&at.of[axis][4 * i]), grid, level));
    }
    __m256i early = _mm256_castps_si256(_mm256_shuffle_ps(fours[0], fours[1], 0x88));
    __m256i late = _mm256_castps_si256(_mm256_shuffle_ps(fours[2], fours[3], 0x88));
    __m256i words = _mm256_blend_epi16(early, _mm256_slli_epi32(late, 16), 0xAA);
    __m128i order = _mm_setr_epi8(0, 4, 8, 12, 2, 6, 10, 14, 1, 5, 9, 13, 3, 7, 11, 15);
    return _mm256_shuffle_epi8(words, _mm256_set_m128i(order, order));
}

INLINED __m256i side(const __m256i x[3], const __m256i y[3], int from, int to) {
    return _mm256_subs_epi16(_mm256_mulhi_epi16(x[from], y[to]),
                             _mm256_mulhi_epi16(y[from], x[to]));
}

/* Bit 2 * slot + 1 is set for each triangle that the ray may touch. */
INLINED unsigned prefilter(const sv_bvh_pack *pack, __m256i xs, __m256i ys) {
    /* A byte shuffle looks up sixteen bytes, here for x in one half and y in the other. */
    __m256i first = _mm256_permute2x128_si256(xs, ys, 0x20);
    __m256i second = _mm256_permute2x128_si256(xs, ys, 0x31);
    __m256i low_bytes = _mm256_unpacklo_epi16(first, second);
    __m256i high_bytes = _mm256_unpackhi_epi16(first, second);
    __m256i x[3];
    __m256i y[3];
#pragma GCC unroll 3
    for (int rank = 0; rank < 3; rank++) {
        __m256i at =
            _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)pack->corners[rank]));
        __m256i low = _mm256_shuffle_epi8(low_bytes, at);
        __m256i high = _mm256_shuffle_epi8(high_bytes, at);
        __m256i early = _mm256_unpacklo_epi8(low, high);
        __m256i late = _mm256_unpackhi_epi8(low, high);
        x[rank] = _mm256_permute2x128_si256(early, late, 0x20);
        y[rank] = _mm256_permute2x128_si256(early, late, 0x31);
    }
    __m256i u = side(x, y, 1, 2);
    __m256i v = side(x, y, 2, 0);
    __m256i w = side(x, y, 0, 1);
    __m256i left = _mm256_max_epi16(_mm256_max_epi16(u, v), w);
    __m256i right = _mm256_min_epi16(_mm256_min_epi16(u, v), w);
    /* The sign bit is set where both are beyond the bound. */
    __m256i bound = _mm256_set1_epi16(SIDE_ERROR_BOUND);
    __m256i missed = _mm256_subs_epi16(bound, left) & _mm256_adds_epi16(bound, right);
    unsigned kept = ~(unsigned)_mm256_movemask_epi8(missed) & 0xAAAAAAAAU;
    return _bzhi_u32(kept, 2U * pack->triangle_count);
}

/* The exact test, for a crossing inside a face. */

typedef struct crossing {
    __m256d corners[3]; /* by rank, and on the frame's axes */
    double weights[3];  /* by rank, and not yet divided by their total */
    double total;
    double depth; /* its magnitude */
    double distance;
    const sv_bvh_pack *pack; /* NULL for none */
    size_t slot;
} crossing;

INLINED double determinant(__m128d a, __m128d b) {
    double product = a[1] * b[0];
    return fma(a[0], b[1], -product) + fma(-a[1], b[0], product);
}

INLINED sv_shortcut_result cross(const ray_frame *frame, columns at, double scale,
                                 crossing *found) {
    __m128d flat[3];
    double z[3];
#pragma GCC unroll 3
    for (unsigned rank = 0; rank < 3; rank++) {
        size_t v = sv_bvh_pack_ranked_vertex(found->pack, found->slot, rank);
        found->corners[rank] = vector_of(&at.of[0][v], &at.of[1][v], &at.of[2][v]);
        __m128d along = _mm_set1_pd(at.of[2][v]) - frame->origin[2];
        __m128d across = _mm256_castpd256_pd128(found->corners[rank]) - _mm_loadu_pd(frame->origin);
        flat[rank] = across - _mm_loadu_pd(frame->shear) * along;
        z[rank] = along[0];
    }
    double u = found->weights[0] = determinant(flat[1], flat[2]);
    double v = found->weights[1] = determinant(flat[2], flat[0]);
    double w = found->weights[2] = determinant(flat[0], flat[1]);
    double low = smaller(smaller(u, v), w);
    double high = larger(larger(u, v), w);
    if (!(larger(low, -high) > SV_LEAST_PLAIN_AREA)) {
        return smaller(-low, high) > SV_LEAST_PLAIN_AREA ? SV_SHORTCUT_MISS : SV_SHORTCUT_UNDECIDED;
    }
    found->total = u + v + w;
    double rise = z[0] + ((z[1] - z[0]) * v + (z[2] - z[0]) * w) / found->total;
    found->depth = fabs(rise);
    found->distance = rise / frame->direction[2];
    /* A depth that may be within rounding of zero is left to settled_depth. */
    bool is_clear = found->depth * scale > 16 * DBL_EPSILON * SV_BVH_NEARBY;
    return is_clear ? SV_SHORTCUT_HIT : SV_SHORTCUT_UNDECIDED;
}

INLINED bool is_front(const crossing *found, const ray_frame *frame) {
    return (found->total * frame->direction[2] < 0) !=
           sv_bvh_pack_is_reversed(found->pack, found->slot);
}

INLINED bool is_wanted(const crossing *found, const ray_frame *frame,
                       const sv_raycast_options *options) {
    return found->distance >= options->near && found->distance <= options->far &&
           (options->side == SV_SIDE_DOUBLE ||
            options->side != (is_front(found, frame) ? SV_SIDE_BACK : SV_SIDE_FRONT));
}

INLINED bool is_nearer(const crossing *found, const crossing *best) {
    return best->pack == NULL || found->depth < best->depth ||
           (found->depth == best->depth &&
            found->pack->triangles[found->slot] < best->pack->triangles[best->slot]);
}

/* False when the full search must decide. */
INLINED bool search_pack(const sv_bvh *bvh, const sv_bvh_pack *pack, const ray_frame *frame,
                         const sv_raycast_options *options, box_ray *ray, crossing *best) {
    columns at = columns_of(pack, frame);
    __m256d grid = _mm256_set1_pd(sv_bvh_pack_grid(pack));
    unsigned kept = prefilter(pack, project(at, frame, 0, grid), project(at, frame, 1, grid));
    for (; kept != 0; kept = _blsr_u32(kept)) {
        crossing found;
        found.pack = pack;
        found.slot = _tzcnt_u32(kept) / 2;
        sv_shortcut_result result = cross(frame, at, bvh->space.scale, &found);
        if (result == SV_SHORTCUT_UNDECIDED) {
            return false;
        }
        if (result == SV_SHORTCUT_HIT && is_wanted(&found, frame, options) &&
            is_nearer(&found, best)) {
            *best = found;
            ray->far = tree_length(bvh, found.distance);
        }
    }
    return true;
}

/* Describing the hit. */

INLINED __m128d sums_of(__m256d a, __m256d b) {
    __m256d pairs = _mm256_hadd_pd(a, b);
    return _mm256_castpd256_pd128(pairs) + _mm256_extractf128_pd(pairs, 1);
}

/* The fourth lane of `front` must be zero. */
INLINED bool write_normal(const double inverse[16], __m256d front, sv_vec3 *normal) {
    __m256d for_z = _mm256_loadu_pd(&inverse[8]) * front;
    __m128d xy =
        sums_of(_mm256_loadu_pd(&inverse[0]) * front, _mm256_loadu_pd(&inverse[4]) * front);
    __m128d z = sums_of(for_z, for_z);
    __m128d squares = xy * xy;
    __m128d squared = _mm_hadd_pd(squares, squares) + z * z;
    store_vector(normal, _mm256_set_m128d(z, xy) / _mm_sqrt_pd(squared)[0] + 0.0);
    return squared[0] > 1e-280 && squared[0] < 1e280;
}

INLINED bool describe(const sv_transform *transform, const ray_frame *frame, const crossing *best,
                      sv_hit *hit) {
    const sv_bvh_pack *pack = best->pack;
    const uint32_t *mesh_axes = &frame->axes[8];
    const __m256d *ranked = best->corners;
    size_t ranks[3] = {sv_bvh_pack_rank(pack, best->slot, 0), sv_bvh_pack_rank(pack, best->slot, 1),
                       sv_bvh_pack_rank(pack, best->slot, 2)};
    const double *weights = best->weights;
    __m256d step = (ranked[1] - ranked[0]) * weights[1] + (ranked[2] - ranked[0]) * weights[2];
    __m256d point = on_axes(ranked[0] + step / best->total, mesh_axes);
    store_vector(&hit->point, times_vector(transform->matrix, point[0], point[1], point[2]) +
                                  _mm256_loadu_pd(&transform->matrix[12]));
    store_vector(&hit->barycentric,
                 vector_of(&weights[ranks[0]], &weights[ranks[1]], &weights[ranks[2]]) /
                     best->total);
    hit->distance = best->distance;
    hit->triangle = pack->triangles[best->slot];
    hit->front_face = is_front(best, frame);
    __m256d a = ranked[ranks[1]] - ranked[ranks[0]];
    __m256d b = ranked[ranks[2]] - ranked[ranks[0]];
    __m256d front =
        determinants(next_lanes(a), previous_lanes(a), next_lanes(b), previous_lanes(b));
    return lanes_above(magnitudes(front), _mm256_set1_pd(SV_LEAST_PLAIN_AREA)) != 0 &&
           write_normal(transform->inverse, on_axes(front, mesh_axes), &hit->normal);
}

/* The next pack within the ray's range, from `child` on. 0 when there is none. */
INLINED uint32_t descend(const sv_bvh *bvh, const box_ray *aimed, uint32_t child,
                         const visit *stack, visit **top) {
    const box_ray ray = *aimed;
    while (sv_bvh_child_is_node(child)) {
        const sv_bvh_node *node = sv_bvh_at(bvh, child);
        if (!sv_bvh_is_small(bvh) && sv_bvh_child_kind(child) == SV_BVH_TWIG) {
            sv_bvh_prefetch(bvh, child, 0, SV_BVH_TWIG_LINES);
        }
        __builtin_prefetch(node->children);
        float entries[SV_BVH_WIDTH];
        unsigned met = test_boxes(node, &ray, entries);
        child = met != 0 ? choose(bvh, node, met, entries, top) : pop(stack, top, ray.far);
        if (met == 0 && child == 0) {
            break;
        }
    }
    return child;
}

/* Counts the packs that it tests. False when the full search must decide. */
INLINED bool walk(const sv_bvh *bvh, box_ray *ray, const ray_frame *frame,
                  const sv_raycast_options *options, crossing *best, unsigned *packs) {
    visit stack[SV_BVH_MAX_DEPTH * SV_BVH_WIDTH];
    visit *top = stack;
    uint32_t child = sv_bvh_child(0, SV_BVH_BRANCH);
    do {
        child = descend(bvh, ray, child, stack, &top);
        if (child == 0) {
            break;
        }
        const sv_bvh_pack *pack = sv_bvh_at(bvh, child);
        sv_bvh_prefetch(bvh, child, 1, SV_BVH_FULL_PACK_LINES - 1);
        if (++*packs > MOST_PACKS || !search_pack(bvh, pack, frame, options, ray, best)) {
            return false;
        }
        child = pack->next != 0 ? pack->next : pop(stack, &top, ray->far);
    } while (child != 0);
    return true;
}

TARGET sv_shortcut_result sv_shortcut_first_hit(const sv_panel *panel, const sv_ray *ray,
                                                const sv_raycast_options *options, sv_hit *hit,
                                                unsigned *packs) {
    const sv_bvh *bvh = panel->mesh->bvh;
    const double *inverse = panel->transform.inverse;
    const double *position = &panel->transform.matrix[12];
    __m256d origin = times_vector(inverse, ray->origin.x - position[0], ray->origin.y - position[1],
                                  ray->origin.z - position[2]);
    __m256d direction = times_vector(inverse, ray->direction.x, ray->direction.y, ray->direction.z);
    *packs = 0;
    box_ray boxes;
    boxes.near = tree_length(bvh, options->near);
    boxes.far = tree_length(bvh, options->far);
    if (!aim(&boxes, &bvh->space, origin, direction) || !(options->near >= 0)) {
        return SV_SHORTCUT_UNDECIDED;
    }
    ray_frame frame;
    make_frame(&frame, origin, direction);
    crossing best;
    best.pack = NULL;
    best.slot = 0;
    best.depth = INFINITY;
    if (!walk(bvh, &boxes, &frame, options, &best, packs)) {
        return SV_SHORTCUT_UNDECIDED;
    }
    if (best.pack == NULL) {
        return SV_SHORTCUT_MISS;
    }
    return describe(&panel->transform, &frame, &best, hit) ? SV_SHORTCUT_HIT
                                                           : SV_SHORTCUT_UNDECIDED;
}

#else

sv_shortcut_result sv_shortcut_first_hit(const sv_panel *panel, const sv_ray *ray,
                                         const sv_raycast_options *options, sv_hit *hit,
                                         unsigned *packs) {
    (void)panel, (void)ray, (void)options, (void)hit;
    *packs = 0;
    return SV_SHORTCUT_UNDECIDED;
}

#endif
