#include "formats/patterns/curves.h"

#include <math.h>

static const double TOLERANCE = 1e-4;
static const double FULL_TURN = 6.283185307179586;

static sv_vec2 between(sv_vec2 a, sv_vec2 b, double t) {
    return (sv_vec2){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t};
}

static double distance(sv_vec2 a, sv_vec2 b) {
    return hypot(b.x - a.x, b.y - a.y);
}

/* Also for NaN, which an overflow gives. */
static int clamp_count(double count) {
    return count > 1 ? (int)fmin(ceil(count), CURVE_MAX_POINTS) : 1;
}

bool sv_ring_add_point(sv_array *ring, sv_vec2 point) {
    return array_push(ring, &(sv_drawn_point){.at = point}, sizeof(sv_drawn_point));
}

bool sv_ring_add_quadratic(sv_array *ring, sv_vec2 start, sv_vec2 control, sv_vec2 end) {
    sv_vec2 first = between(start, control, 2.0 / 3);
    sv_vec2 second = between(end, control, 2.0 / 3);
    return sv_ring_add_cubic(ring, start, first, second, end);
}

/* With n equal steps, the error is at most 3/4 of the largest second difference over n squared. */
bool sv_ring_add_cubic(sv_array *ring, sv_vec2 start, sv_vec2 first, sv_vec2 second, sv_vec2 end) {
    double size = distance(start, first) + distance(first, second) + distance(second, end);
    double second_difference = 2 * fmax(distance(first, between(start, second, 0.5)),
                                        distance(second, between(first, end, 0.5)));
    int count = clamp_count(sqrt(0.75 * second_difference / (TOLERANCE * size)));
    for (int i = 1; i < count; i++) {
        double t = (double)i / count;
        sv_vec2 middle = between(first, second, t);
        sv_vec2 before = between(between(start, first, t), middle, t);
        sv_vec2 after = between(middle, between(second, end, t), t);
        if (!sv_ring_add_point(ring, between(before, after, t))) {
            return false;
        }
    }
    return sv_ring_add_point(ring, end);
}

sv_vec2 sv_ellipse_point(sv_ellipse ellipse, double angle) {
    double along = cos(angle);
    double across = sin(angle);
    return (sv_vec2){ellipse.centre.x + ellipse.major.x * along + ellipse.minor.x * across,
                     ellipse.centre.y + ellipse.major.y * along + ellipse.minor.y * across};
}

bool sv_ring_add_arc(sv_array *ring, sv_ellipse ellipse, double start_angle, double sweep) {
    int count = clamp_count(fabs(sweep) / sqrt(8 * TOLERANCE));
    for (int i = 1; i <= count; i++) {
        if (!sv_ring_add_point(ring, sv_ellipse_point(ellipse, start_angle + sweep * i / count))) {
            return false;
        }
    }
    return true;
}

/* Works where the ellipse is a unit circle, and the chord's middle is the origin. */
bool sv_ring_add_endpoint_arc(sv_array *ring, const sv_endpoint_arc *arc) {
    sv_vec2 radii = {fabs(arc->radii.x), fabs(arc->radii.y)};
    sv_vec2 axis = {cos(arc->rotation), sin(arc->rotation)};
    sv_vec2 half = {(arc->start.x - arc->end.x) / 2, (arc->start.y - arc->end.y) / 2};
    sv_vec2 start = {(axis.x * half.x + axis.y * half.y) / radii.x,
                     (axis.x * half.y - axis.y * half.x) / radii.y};
    double half_chord = hypot(start.x, start.y);
    if (!isfinite(half_chord) || half_chord == 0) {
        return sv_ring_add_point(ring, arc->end);
    }
    double growth = fmax(half_chord, 1);
    radii = (sv_vec2){radii.x * growth, radii.y * growth};
    double short_sweep = 2 * asin(half_chord / growth);
    double sweep = arc->is_large ? FULL_TURN - short_sweep : short_sweep;
    sweep = arc->angle_rises ? sweep : -sweep;

    /* The radius to the arc's middle is at a right angle to the chord. */
    double middle_angle = atan2(start.y, start.x) + copysign(FULL_TURN / 4, sweep);
    double start_angle = middle_angle - sweep / 2;
    sv_ellipse ellipse = {.major = {axis.x * radii.x, axis.y * radii.x},
                          .minor = {-axis.y * radii.y, axis.x * radii.y}};
    sv_vec2 offset = sv_ellipse_point(ellipse, start_angle);
    ellipse.centre = (sv_vec2){arc->start.x - offset.x, arc->start.y - offset.y};
    if (!sv_ring_add_arc(ring, ellipse, start_angle, sweep)) {
        return false;
    }
    ((sv_drawn_point *)ring->items)[ring->count - 1].at = arc->end;
    return true;
}
