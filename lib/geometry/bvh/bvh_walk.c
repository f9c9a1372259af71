/* Walking the tree along a ray: the slab test on a node's eight boxes at once, nearest child
 * first, as in Wald, Benthin and Boulos, "Getting Rid of Packets" (2008). At a leaf, a prefilter
 * drops the triangles that the ray surely misses, and ray_triangle.c decides on the rest.
 *
 * The box ray starts level with the mesh's centre and counts in depth, wherever the real ray
 * starts. So its numbers, and their rounding, stay small at any scale. */
#include "geometry/bvh/bvh.h"

#include <float.h>

/* In tree lengths. Keeps the margin clear of float underflow. */
static const double LEAST_MARGIN = 0x1p-60;

/* In tree lengths. From further off, subtracting the origin would blur the mesh's vertices. */
static const double DISTANT = 0x1p20;

/* Stands in for a slope of zero. It moves the ray by far less than the margin. */
static const double LEAST_SLOPE = 0x1p-30;

/* Covers the rounding of a few steps in double. */
static const double DOUBLE_SLACK = 0x1p-48;

/* In tree lengths. No slope is over 1, so a ray that passes further from the centre misses. */
static const double REACH = 2.5;

/* In tree lengths. A ray through the centre with this margin meets every box but the unused. */
static const double WIDEST_MARGIN = 3.75;

static float tree_depth(const sv_bvh_walk *walk, double depth) {
    double scaled = (depth - walk->centre_depth) * walk->scale;
    if (scaled < -REACH) {
        return (float)-REACH;
    }
    return (float)(scaled < REACH ? scaled : REACH);
}

/* Given the space's centre in the ray's frame, it covers the triangle test's rounding too. */
static double ray_margin(sv_vec3 centre, double scale) {
    double in_float = sv_larger_magnitude(centre.x, centre.y) * SV_BVH_MARGIN;
    double in_double = fabs(centre.z) * DOUBLE_SLACK + DBL_MIN;
    return (in_float + in_double) * scale + LEAST_MARGIN;
}

static inline void aim_axis(sv_box_ray *ray, unsigned axis, double origin, double slope,
                            double margin) {
    double shift = copysign(margin, slope);
    ray->entry_origin[axis] = (float)(origin + shift);
    ray->exit_origin[axis] = (float)(origin - shift);
    ray->inverse[axis] = (float)(1 / (slope + copysign(LEAST_SLOPE, slope)));
    ray->entry_wall[axis] = signbit(slope) != 0;
}

/* Puts the box ray into the space whose centre is at `centre` in the ray's frame. */
static inline void aim(sv_bvh_walk *walk, sv_vec3 centre, double scale, double margin) {
    const sv_ray_frame *frame = walk->frame;
    walk->centre_depth = centre.z;
    walk->scale = scale;
    aim_axis(&walk->ray, frame->axes[0], -centre.x * scale, frame->shear.x * frame->sign, margin);
    aim_axis(&walk->ray, frame->axes[1], -centre.y * scale, frame->shear.y * frame->sign, margin);
    aim_axis(&walk->ray, frame->axes[2], 0, frame->sign, margin);
    walk->ray.near = tree_depth(walk, walk->near);
    walk->ray.far = tree_depth(walk, walk->far);
}

bool sv_bvh_walk_start(sv_bvh_walk *walk, sv_ray_frame *frame, const sv_bvh *bvh,
                       const sv_vec3 *origin, const sv_vec3 *direction, double near, double far) {
    if (!sv_ray_frame_init(frame, origin, direction)) {
        return false;
    }
    const sv_bvh_space *space = &bvh->space;
    sv_vec3 centre = sv_ray_frame_project(frame, &space->centre);
    if (fabs(centre.z) * space->scale > DISTANT) {
        sv_ray_frame_advance(frame, &space->centre);
        centre = sv_ray_frame_project(frame, &space->centre);
    }
    if (!(fabs(centre.x * space->scale) < REACH && fabs(centre.y * space->scale) < REACH)) {
        return false;
    }
    walk->bvh = bvh;
    walk->frame = frame;
    walk->near = near * frame->speed * (1 - DOUBLE_SLACK) - frame->lead;
    walk->far = far * frame->speed * (1 + DOUBLE_SLACK) - frame->lead;
    walk->island = 0;
    aim(walk, centre, space->scale, ray_margin(centre, space->scale));
    walk->stack[0] = (sv_bvh_visit){sv_bvh_child(0, SV_BVH_BRANCH), walk->ray.near};
    walk->pending = 1;
    walk->takes_turns = false;
    return true;
}

void sv_bvh_walk_shorten(sv_bvh_walk *walk, double depth) {
    walk->far = depth;
    walk->ray.far = tree_depth(walk, depth);
}

/* Moves the box ray to the space of an island, or of the whole tree for 0. False, with nothing
 * changed, when the ray passes far from it. */
static bool change_space(sv_bvh_walk *walk, uint32_t child) {
    const sv_bvh_island *island = sv_bvh_at(walk->bvh, child);
    const sv_bvh_space *space = child != 0 ? &island->space : &walk->bvh->space;
    sv_vec3 centre = sv_ray_frame_project(walk->frame, &space->centre);
    double margin = ray_margin(centre, space->scale);
    if (sv_larger_magnitude(centre.x, centre.y) * space->scale > REACH + margin) {
        return false;
    }
    if (margin < WIDEST_MARGIN) {
        aim(walk, centre, space->scale, margin);
    } else { /* from so far off, rounding could put the ray anywhere in the island */
        aim(walk, (sv_vec3){0, 0, 0}, 0, WIDEST_MARGIN);
    }
    walk->island = child;
    return true;
}

/* An island is visited twice: to enter it, and to leave it once all within it is done. Returns an
 * empty pack, so that the walk's loop starts again with the new box ray. */
__attribute__((noinline, cold)) static const sv_bvh_pack *visit_island(sv_bvh_walk *walk,
                                                                       uint32_t child) {
    static const union {
        char lines[SV_BVH_FULL_PACK_LINES * SV_BVH_LINE];
        sv_bvh_pack pack;
    } empty = {{0}};
    const sv_bvh_island *island = sv_bvh_at(walk->bvh, child);
    if (walk->island == child) {
        change_space(walk, island->outer);
    } else if (change_space(walk, child)) {
        walk->stack[walk->pending++] = (sv_bvh_visit){child, -INFINITY};
        walk->stack[walk->pending++] = (sv_bvh_visit){island->root, walk->ray.near};
    }
    return &empty.pack;
}

/* The walk's loop. Each engine compiles it around its own box test. */

#define INLINED __attribute__((always_inline)) static inline

/* Returns a bit for each child whose box the ray meets, and stores where it enters them. */
typedef unsigned box_test(const sv_bvh_node *node, const sv_box_ray *ray,
                          float entries[SV_BVH_WIDTH]);

/* Returns the nearest of the children in `met`, and stacks the others with the nearest on top. */
INLINED uint32_t choose(sv_bvh_walk *walk, const sv_bvh_node *node, unsigned met,
                        const float entries[SV_BVH_WIDTH]) {
    unsigned nearest = (unsigned)__builtin_ctz(met);
    uint32_t bottom = walk->pending;
    for (met &= met - 1; met != 0; met &= met - 1) {
        unsigned other = (unsigned)__builtin_ctz(met);
        /* Arithmetic, because no processor can predict which is nearer. */
        unsigned swap = (nearest ^ other) * (entries[other] < entries[nearest]);
        nearest ^= swap;
        other ^= swap;
        uint32_t slot = walk->pending++;
        for (; slot > bottom && walk->stack[slot - 1].entry < entries[other]; slot--) {
            walk->stack[slot] = walk->stack[slot - 1];
        }
        walk->stack[slot] = (sv_bvh_visit){node->children[other], entries[other]};
        sv_bvh_prefetch(walk->bvh, node->children[other], 0, SV_BVH_NODE_LINES);
        if (sv_bvh_child_kind(node->children[other]) == SV_BVH_PACK) {
            sv_bvh_prefetch(walk->bvh, node->children[other], SV_BVH_NODE_LINES,
                            SV_BVH_FULL_PACK_LINES);
        }
    }
    return node->children[nearest];
}

/* False when nothing within the ray's range is left. */
INLINED bool pop(sv_bvh_walk *walk, uint32_t *child) {
    while (walk->pending > 0) {
        sv_bvh_visit visit = walk->stack[--walk->pending];
        if (visit.entry <= walk->ray.far) {
            *child = visit.child;
            return true;
        }
    }
    return false;
}

/* An engine's `next`. A walk that takes turns pauses before each twig. */
INLINED const sv_bvh_pack *descend(sv_bvh_walk *walk, box_test *test_boxes) {
    uint32_t child;
    if (!pop(walk, &child)) {
        return NULL;
    }
    const sv_box_ray ray = walk->ray; /* a copy can stay in registers */
    const sv_bvh *bvh = walk->bvh;
    while (sv_bvh_child_is_node(child)) {
        const sv_bvh_node *node = sv_bvh_at(bvh, child);
        float entries[SV_BVH_WIDTH];
        __builtin_prefetch(node->children);
        unsigned met = test_boxes(node, &ray, entries);
        if (met == 0) {
            if (!pop(walk, &child)) {
                return NULL;
            }
            continue;
        }
        child = choose(walk, node, met, entries);
        if (sv_bvh_child_kind(child) == SV_BVH_TWIG) {
            if (walk->takes_turns) {
                sv_bvh_prefetch(bvh, child, 0, SV_BVH_NODE_LINES);
                walk->stack[walk->pending++] = (sv_bvh_visit){child, ray.near};
                return NULL;
            }
            sv_bvh_prefetch(bvh, child, 0, SV_BVH_TWIG_LINES);
        }
    }
    if (sv_bvh_child_kind(child) == SV_BVH_ISLAND) {
        return visit_island(walk, child);
    }
    sv_bvh_prefetch(bvh, child, 0, SV_BVH_FULL_PACK_LINES);
    return sv_bvh_at(bvh, child);
}

/* The engine for any processor. */

/* The slab method. */
INLINED unsigned test_boxes_portable(const sv_bvh_node *node, const sv_box_ray *ray,
                                     float entries[SV_BVH_WIDTH]) {
    unsigned met = 0;
    for (unsigned child = 0; child < SV_BVH_WIDTH; child++) {
        float near = ray->near;
        float far = ray->far;
        for (int axis = 0; axis < 3; axis++) {
            float entry_wall = node->walls[axis][ray->entry_wall[axis]][child];
            float exit_wall = node->walls[axis][1 - ray->entry_wall[axis]][child];
            float enters = (entry_wall - ray->entry_origin[axis]) * ray->inverse[axis];
            float exits = (exit_wall - ray->exit_origin[axis]) * ray->inverse[axis];
            near = enters > near ? enters : near;
            far = exits < far ? exits : far;
        }
        entries[child] = near;
        met |= (unsigned)(near <= far) << child;
    }
    return met;
}

static const sv_bvh_pack *next_portable(sv_bvh_walk *walk) {
    return descend(walk, test_boxes_portable);
}

static unsigned prefilter_portable(const sv_bvh_pack *pack, const sv_ray_frame *frame,
                                   double scale) {
    (void)scale;
    sv_vec3 projected[SV_BVH_PACK_SIZE];
    for (unsigned vertex = 0; vertex < pack->vertex_count; vertex++) {
        sv_vec3 point = sv_bvh_pack_vertex(pack, vertex);
        projected[vertex] = sv_ray_frame_project(frame, &point);
    }
    unsigned kept = 0;
    for (unsigned slot = 0; slot < pack->triangle_count; slot++) {
        bool missed = sv_is_plain_miss(projected[sv_bvh_pack_ranked_vertex(pack, slot, 0)],
                                       projected[sv_bvh_pack_ranked_vertex(pack, slot, 1)],
                                       projected[sv_bvh_pack_ranked_vertex(pack, slot, 2)]);
        kept |= (unsigned)!missed << slot;
    }
    return kept;
}

const sv_bvh_engine SV_BVH_PORTABLE_ENGINE = {next_portable, prefilter_portable};

/* The engine for processors with AVX2. */

#if defined(__x86_64__)

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

/* A side's two products are each off by 3 * 2^-24 of themselves, from rounding to float. */
static const float SIDE_ROUNDING = 0x1p-21F;

/* Covers underflow, since tree space keeps every factor under 16. */
static const float LEAST_ERROR_BOUND = 0x1p-120F;

/* One coordinate of a pack's sixteen vertices. */
typedef struct sixteen {
    __m256 low, high;
} sixteen;

AVX2 INLINED __m256 reach(const float walls[SV_BVH_WIDTH], float origin, float inverse) {
    return (_mm256_loadu_ps(walls) - origin) * inverse;
}

AVX2 INLINED unsigned test_boxes_avx2(const sv_bvh_node *node, const sv_box_ray *ray,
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

AVX2 static const sv_bvh_pack *next_avx2(sv_bvh_walk *walk) {
    return descend(walk, test_boxes_avx2);
}

/* The x (0) or y (1) that sv_ray_frame_project gives, bit for bit, and only then made a float in
 * tree lengths. So its rounding is relative to the distance from the ray. */
AVX2 INLINED sixteen project(const sv_bvh_pack *pack, const sv_ray_frame *frame, unsigned axis,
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

AVX2 INLINED __m256 look_up(sixteen values, const uint8_t vertices[8]) {
    __m256i indices = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)vertices));
    __m256 is_high = _mm256_castsi256_ps(_mm256_slli_epi32(indices, 28));
    return _mm256_blendv_ps(_mm256_permutevar8x32_ps(values.low, indices),
                            _mm256_permutevar8x32_ps(values.high, indices), is_high);
}

AVX2 INLINED __m256 magnitude(__m256 values) {
    return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), values);
}

/* A bit for each of eight triangles that, beyond rounding, has the ray to the left of one edge and
 * to the right of another. An overflow makes the error bound infinite or NaN, and so sets no bit.
 */
AVX2 INLINED unsigned sure_misses(const sv_bvh_pack *pack, int first, sixteen xs, sixteen ys) {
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
    __m256 error_bound = width * height * SIDE_ROUNDING + LEAST_ERROR_BOUND;
    __m256 left = _mm256_max_ps(_mm256_max_ps(u, v), w);
    __m256 right = -_mm256_min_ps(_mm256_min_ps(u, v), w);
    __m256 missed = _mm256_cmp_ps(_mm256_min_ps(left, right), error_bound, _CMP_GT_OQ);
    return (unsigned)_mm256_movemask_ps(missed);
}

AVX2 static unsigned prefilter_avx2(const sv_bvh_pack *pack, const sv_ray_frame *frame,
                                    double scale) {
    sixteen xs = project(pack, frame, 0, scale);
    sixteen ys = project(pack, frame, 1, scale);
    unsigned missed = sure_misses(pack, 0, xs, ys) | sure_misses(pack, 8, xs, ys) << 8;
    return ~missed & ((1U << pack->triangle_count) - 1);
}

const sv_bvh_engine *sv_bvh_fastest_engine(void) {
    static const sv_bvh_engine avx2 = {next_avx2, prefilter_avx2};
    /* Processors with AVX2 have the others too, and query/raycast_avx2.c relies on them. */
    bool has_all = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                   __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    return has_all ? &avx2 : &SV_BVH_PORTABLE_ENGINE;
}

#else

const sv_bvh_engine *sv_bvh_fastest_engine(void) {
    return &SV_BVH_PORTABLE_ENGINE;
}

#endif
