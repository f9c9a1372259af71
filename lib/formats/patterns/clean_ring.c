/* Removing what drawing programs leave in a ring: repeated points, and spikes of no width. A deep
 * spike into the cloth is a slit or a closed dart, and stays. */
#include "formats/patterns/shape.h"
#include "geometry/base/vector2.h"

/* In millimetres. Files in inches round to 0.025, and real edges can be as short as 0.13. */
static const double SAME_POINT = 0.03;
static const double SPIKE_WIDTH = 0.005;
static const double MIN_SLIT_DEPTH = 15; /* shallower ones are notches, drawn into the outline */

/* Looking for a slit takes time in the ring's size. */
enum {
    MAX_SLIT_CANDIDATES = 256
};

typedef struct cleaning {
    double millimetre;
    bool removes_spikes;
} cleaning;

/* Whether the way from `a` to `c` runs out to `b` and back along itself. */
static bool is_spike(sv_vec2 a, const sv_shape_point *b, sv_vec2 c, const cleaning *rules) {
    sv_vec2 back = vec2_sub(a, b->at);
    sv_vec2 on = vec2_sub(c, b->at);
    return rules->removes_spikes && !b->ends_slit && vec2_dot(back, on) > 0 &&
           fabs(vec2_cross(back, on)) <=
               SPIKE_WIDTH * rules->millimetre * fmax(vec2_length(back), vec2_length(on));
}

/* Merges `repeat` into `point` if they are in the same place. */
static bool absorb(sv_shape_point *point, sv_shape_point repeat, const cleaning *rules) {
    if (vec2_distance(point->at, repeat.at) > SAME_POINT * rules->millimetre) {
        return false;
    }
    point->is_corner |= repeat.is_corner;
    point->is_kept |= repeat.is_kept;
    return true;
}

/* Where a line overshoots a corner and comes back, the nearer neighbour is the real corner. */
static void pass_on_corner(sv_shape_point *before, sv_shape_point tip, sv_shape_point *after) {
    double lead = vec2_distance(before->at, tip.at) - vec2_distance(after->at, tip.at);
    if (lead != 0) {
        (lead < 0 ? before : after)->is_corner |= tip.is_corner;
    }
}

/* Cleans the place where a ring closes, and returns the `drawn` of the last point that went. */
static uint32_t clean_closure(sv_array *ring, const cleaning *rules) {
    sv_shape_point *first = ring->items;
    sv_shape_point *last = first + ring->count - 1;
    uint32_t ending = SV_NONE;
    while (last - first >= 2) {
        if (absorb(first, *last, rules)) {
            ending = (last--)->drawn;
        } else if (is_spike(last[-1].at, last, first->at, rules)) {
            pass_on_corner(last - 1, *last, first);
            last--;
        } else if (is_spike(last->at, first, first[1].at, rules)) {
            pass_on_corner(last, *first, first + 1);
            first++;
        } else {
            break;
        }
    }
    ring->count = (size_t)(last - first) + 1;
    memmove(ring->items, first, ring->count * sizeof *first);
    return ending;
}

/* Returns as clean_closure does. */
static uint32_t clean_ring(sv_array *ring, const cleaning *rules) {
    sv_shape_point *points = ring->items;
    size_t count = 0;
    for (size_t i = 0; i < ring->count; i++) {
        sv_shape_point point = points[i];
        bool is_repeat = count > 0 && absorb(&points[count - 1], point, rules);
        while (!is_repeat && count >= 2 &&
               is_spike(points[count - 2].at, &points[count - 1], point.at, rules)) {
            count--;
            pass_on_corner(&points[count - 1], points[count], &point);
            is_repeat = absorb(&points[count - 1], point, rules);
        }
        if (!is_repeat) {
            points[count++] = point;
        }
    }
    ring->count = count;
    return count > 0 ? clean_closure(ring, rules) : SV_NONE;
}

static sv_vec2 *position(const sv_array *ring, size_t index) {
    return &((sv_shape_point *)ring->items)[index % ring->count].at;
}

static bool encloses(const sv_array *ring, sv_vec2 point) {
    bool is_inside = false;
    for (size_t i = 0; i < ring->count; i++) {
        sv_vec2 a = *position(ring, i);
        sv_vec2 b = *position(ring, i + 1);
        if ((a.y > point.y) != (b.y > point.y)) {
            is_inside ^= (vec2_triangle_area(a, b, point) > 0) == (b.y > a.y);
        }
    }
    return is_inside;
}

/* For how many points the ring retraces its way after turning at `tip`. */
static size_t count_retraced(const sv_array *ring, size_t tip, double millimetre) {
    size_t count = 0;
    while (2 * (count + 1) < ring->count &&
           vec2_distance(*position(ring, tip + ring->count - count - 1),
                         *position(ring, tip + count + 1)) <= SAME_POINT * millimetre) {
        count++;
    }
    return count;
}

static bool is_slit(const sv_array *ring, size_t tip, size_t retraced, double millimetre) {
    sv_vec2 end = *position(ring, tip);
    sv_vec2 way = vec2_sub(end, *position(ring, tip + 1));
    sv_vec2 beyond = vec2_add(end, vec2_scale(way, SAME_POINT * millimetre / vec2_length(way)));
    return vec2_distance(end, *position(ring, tip + retraced)) >= MIN_SLIT_DEPTH * millimetre &&
           encloses(ring, beyond);
}

/* Also makes each slit's legs equal, so that rounding does not cross them. */
static void mark_slits(sv_array *outline, double millimetre) {
    size_t candidates = 0;
    for (size_t tip = 0; tip < outline->count && candidates < MAX_SLIT_CANDIDATES; tip++) {
        size_t retraced = count_retraced(outline, tip, millimetre);
        candidates += retraced > 0;
        if (retraced > 0 && is_slit(outline, tip, retraced, millimetre)) {
            ((sv_shape_point *)outline->items)[tip].ends_slit = true;
            for (size_t i = 1; i <= retraced; i++) {
                *position(outline, tip + i) = *position(outline, tip + outline->count - i);
            }
        }
    }
}

uint32_t sv_shape_clean_ring(sv_array *ring, bool is_outline, const sv_shape_request *request) {
    cleaning rules = {.millimetre = request->millimetre};
    uint32_t ending = clean_ring(ring, &rules);
    if (!request->is_stitched) {
        if (is_outline) {
            mark_slits(ring, request->millimetre);
        }
        rules.removes_spikes = true;
        clean_ring(ring, &rules);
    }
    return ending;
}
