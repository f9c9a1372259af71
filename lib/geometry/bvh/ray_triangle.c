/* Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013).
 *
 * A vertex projects to the same place for every triangle that uses its position, and the side of
 * each projected edge is then decided exactly. So a ray is inside one triangle of a sheet, or
 * exactly on an edge or a corner, and never in between. */
#include "geometry/bvh/ray_triangle.h"

#include <float.h>

/* x86-64 has fma() as an instruction only on newer processors, so the hot functions are compiled
 * twice. The answers are the same, since fma() rounds once either way. */
#if defined(__x86_64__)
#define WITH_FMA __attribute__((target("fma"), flatten))
#define HAS_FMA __builtin_cpu_supports("fma")
#else
#define WITH_FMA __attribute__((flatten))
#define HAS_FMA true
#endif

/* Corners of the face, edge or single corner that the ray crosses, in order of position. */
typedef struct feature {
    int count;
    int corners[3];
    double weights[3]; /* of one sign, and not yet divided by their sum */
} feature;

void sv_ray_frame_advance(sv_ray_frame *frame, const sv_vec3 *point) {
    double z = sv_component(point, frame->axes[2]);
    frame->lead += frame->sign * (z - frame->origin.z);
    /* By way of z = 0, because the difference above may round away all of a small `z`. */
    frame->origin.x =
        fma(frame->shear.x, z, fma(-frame->shear.x, frame->origin.z, frame->origin.x));
    frame->origin.y =
        fma(frame->shear.y, z, fma(-frame->shear.y, frame->origin.z, frame->origin.y));
    frame->origin.z = z;
}

/* A power of two, which scales without rounding, that brings `magnitude` near 1. */
static double normalizer(double magnitude) {
    const uint64_t bias = DBL_MAX_EXP - 1;
    const int fraction_bits = DBL_MANT_DIG - 1;
    double positive = fabs(magnitude);
    uint64_t bits;
    memcpy(&bits, &positive, sizeof bits);
    uint64_t exponent = bits >> fraction_bits;
    bits = (exponent < 2 * bias ? 2 * bias - exponent : 1) << fraction_bits;
    double factor;
    memcpy(&factor, &bits, sizeof factor);
    return factor;
}

/* a * d - b * c by Kahan's method: within two ulps, so its sign is exact. */
static double determinant(double a, double b, double c, double d) {
    double product = b * c;
    return fma(a, d, -product) + fma(-b, c, product);
}

static inline sv_vec3 scaled_edge(const sv_vec3 *from, const sv_vec3 *to) {
    sv_vec3 edge = vec3_sub(*to, *from);
    return vec3_scale(edge, normalizer(sv_largest_component(edge)) / 2);
}

static sv_vec3 careful_cross(sv_vec3 a, sv_vec3 b) {
    return (sv_vec3){determinant(a.y, a.z, b.y, b.z), determinant(a.z, a.x, b.z, b.x),
                     determinant(a.x, a.y, b.x, b.y)};
}

static sv_vec3 facing(const sv_vec3 *const corners[3]) {
    sv_vec3 plain =
        careful_cross(vec3_sub(*corners[1], *corners[0]), vec3_sub(*corners[2], *corners[0]));
    double size = sv_largest_component(plain);
    if (size > SV_LEAST_PLAIN_AREA && size < SV_MOST_PLAIN_AREA && vec3_is_finite(plain)) {
        return plain;
    }
    return careful_cross(scaled_edge(corners[0], corners[1]), scaled_edge(corners[0], corners[2]));
}

WITH_FMA static sv_vec3 facing_with_fma(const sv_vec3 *const corners[3]) {
    return facing(corners);
}

sv_vec3 sv_triangle_facing(const sv_vec3 *const corners[3]) {
    return HAS_FMA ? facing_with_fma(corners) : facing(corners);
}

static bool has_area(const sv_vec3 *const corners[3]) {
    return sv_has_rough_area(corners) || sv_largest_component(sv_triangle_facing(corners)) > 0;
}

int sv_compare_positions(const sv_vec3 *a, const sv_vec3 *b) {
    if (a->x != b->x) {
        return a->x < b->x ? -1 : 1;
    }
    if (a->y != b->y) {
        return a->y < b->y ? -1 : 1;
    }
    return (a->z > b->z) - (a->z < b->z);
}

bool sv_order_corners(const sv_vec3 *const corners[3], int order[3]) {
    unsigned ranks[3];
    bool is_reversed = sv_rank_corners(corners, ranks);
    order[ranks[0]] = 0;
    order[ranks[1]] = 1;
    order[ranks[2]] = 2;
    return is_reversed;
}

static double offset_from_ray(sv_vec3 projected) {
    return sv_larger_magnitude(projected.x, projected.y);
}

/* Each corner's weight is twice the signed area between the ray and the opposite edge. */
static void weigh_corners(const sv_vec3 projected[3], const int order[3], double weights[3]) {
    double factor = normalizer(
        sv_largest_component((sv_vec3){offset_from_ray(projected[0]), offset_from_ray(projected[1]),
                                       offset_from_ray(projected[2])}));
    sv_vec3 a = vec3_scale(projected[order[0]], factor);
    sv_vec3 b = vec3_scale(projected[order[1]], factor);
    sv_vec3 c = vec3_scale(projected[order[2]], factor);
    weights[0] = determinant(b.x, b.y, c.x, c.y);
    weights[1] = determinant(c.x, c.y, a.x, a.y);
    weights[2] = determinant(a.x, a.y, b.x, b.y);
}

static feature feature_of(const sv_vec3 projected[3], const int order[3], const double weights[3]) {
    feature crossed = {0};
    for (int i = 0; i < 3; i++) {
        if (weights[i] != 0) {
            crossed.corners[crossed.count] = order[i];
            crossed.weights[crossed.count++] = weights[i];
        }
    }
    if (crossed.count == 2) {
        /* Weighed again without the third corner, which a neighbour does not share. */
        crossed.weights[0] = offset_from_ray(projected[crossed.corners[1]]);
        crossed.weights[1] = offset_from_ray(projected[crossed.corners[0]]);
    }
    double factor = normalizer(crossed.weights[0] + crossed.weights[1] + crossed.weights[2]) / 4;
    for (int i = 0; i < 3; i++) {
        crossed.weights[i] *= factor;
    }
    return crossed;
}

/* A ray that starts on a slope must not find it a rounding error behind. */
static double settled_depth(double depth, double deepest) {
    return fabs(depth) > 8 * DBL_EPSILON * deepest ? depth : 0;
}

/* Steps from the first corner and divides last, so flat faces and round numbers come out exact. */
static void interpolate(const feature *crossed, const sv_vec3 *const corners[3],
                        const sv_vec3 projected[3], sv_crossing *crossing) {
    int first = crossed->corners[0];
    double total = crossed->weights[0] + crossed->weights[1] + crossed->weights[2];
    sv_vec3 step = {0, 0, 0};
    double depth_step = 0;
    double deepest = 0;
    for (int i = 0; i < crossed->count; i++) {
        int corner = crossed->corners[i];
        double weight = crossed->weights[i];
        step = vec3_add(step, vec3_scale(vec3_sub(*corners[corner], *corners[first]), weight));
        depth_step += (projected[corner].z - projected[first].z) * weight;
        deepest = sv_larger_magnitude(deepest, projected[corner].z);
        crossing->weights[corner] = weight / total;
    }
    crossing->point = vec3_add(*corners[first], vec3_divide(step, total));
    crossing->depth = settled_depth(projected[first].z + depth_step / total, deepest);
}

static bool are_distinct(const sv_vec3 *const corners[3]) {
    return sv_compare_positions(corners[0], corners[1]) != 0 &&
           sv_compare_positions(corners[1], corners[2]) != 0 &&
           sv_compare_positions(corners[2], corners[0]) != 0;
}

bool sv_triangle_is_crack(const sv_vec3 *const corners[3]) {
    return !has_area(corners) && are_distinct(corners);
}

__attribute__((noinline)) static bool
cross_anywhere(const sv_ray_frame *frame, const sv_vec3 *const corners[3], sv_crossing *crossing) {
    sv_vec3 projected[3] = {sv_ray_frame_project(frame, corners[0]),
                            sv_ray_frame_project(frame, corners[1]),
                            sv_ray_frame_project(frame, corners[2])};
    if (sv_is_plain_miss(projected[0], projected[1], projected[2])) {
        return false;
    }
    int order[3] = {0};
    bool reversed = sv_order_corners(corners, order);
    double weights[3];
    weigh_corners(projected, order, weights);
    double area = weights[0] + weights[1] + weights[2];
    if (sv_signs_differ(weights[0], weights[1], weights[2])) {
        return false;
    }
    if (!has_area(corners)) {
        crossing->in_crack = are_distinct(corners);
        return false;
    }
    if (!(fabs(area) > 0)) {
        return false;
    }
    feature crossed = feature_of(projected, order, weights);
    *crossing = (sv_crossing){
        .on_outline = crossed.count < 3,
        .front_face = (area * frame->sign < 0) != reversed,
    };
    interpolate(&crossed, corners, projected, crossing);
    crossing->distance = (frame->lead + crossing->depth) / frame->speed;
    return isfinite(crossing->distance);
}

/* Nearly every crossing is inside a face of ordinary size. This takes the steps of cross_anywhere
 * for that case, in a straight line, and leaves the rest to it. */
static bool cross(const sv_ray_frame *frame, const sv_vec3 *const corners[3],
                  sv_crossing *crossing) {
    int order[3] = {0};
    bool reversed = sv_order_corners(corners, order);
    const sv_vec3 *first = corners[order[0]];
    sv_vec3 a = sv_ray_frame_project(frame, first);
    sv_vec3 b = sv_ray_frame_project(frame, corners[order[1]]);
    sv_vec3 c = sv_ray_frame_project(frame, corners[order[2]]);
    double u = determinant(b.x, b.y, c.x, c.y);
    double v = determinant(c.x, c.y, a.x, a.y);
    double w = determinant(a.x, a.y, b.x, b.y);
    double area = u + v + w;
    double side = copysign(1, area);
    if (!(u * side > SV_LEAST_PLAIN_AREA && v * side > SV_LEAST_PLAIN_AREA &&
          w * side > SV_LEAST_PLAIN_AREA && fabs(area) < SV_MOST_PLAIN_AREA && has_area(corners))) {
        return cross_anywhere(frame, corners, crossing);
    }
    double depth = a.z + ((b.z - a.z) * v + (c.z - a.z) * w) / area;
    crossing->depth = settled_depth(depth, sv_largest_component((sv_vec3){a.z, b.z, c.z}));
    crossing->distance = (frame->lead + crossing->depth) / frame->speed;
    sv_vec3 step = vec3_add(vec3_scale(vec3_sub(*corners[order[1]], *first), v),
                            vec3_scale(vec3_sub(*corners[order[2]], *first), w));
    crossing->point = vec3_add(*first, vec3_divide(step, area));
    crossing->weights[order[0]] = u / area;
    crossing->weights[order[1]] = v / area;
    crossing->weights[order[2]] = w / area;
    crossing->on_outline = false;
    crossing->front_face = (area * frame->sign < 0) != reversed;
    /* The weights were not scaled, so a very long triangle can overflow. */
    return (isfinite(crossing->distance) && vec3_is_finite(crossing->point)) ||
           cross_anywhere(frame, corners, crossing);
}

WITH_FMA static bool cross_with_fma(const sv_ray_frame *frame, const sv_vec3 *const corners[3],
                                    sv_crossing *crossing) {
    return cross(frame, corners, crossing);
}

bool sv_cross_triangle(const sv_ray_frame *frame, const sv_vec3 *const corners[3],
                       sv_crossing *crossing) {
    crossing->in_crack = false;
    return HAS_FMA ? cross_with_fma(frame, corners, crossing) : cross(frame, corners, crossing);
}
