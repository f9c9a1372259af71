/* Each allowance line stands in for the stretch of the seam line between the points that are
 * nearest to its two ends. */
#include "formats/patterns/svg/svg_allowance.h"

#include "formats/patterns/curves.h"
#include "geometry/base/vector2.h"

#include <math.h>

enum {
    MAX_LOOP_EDGES = 128
};

typedef struct stretch {
    const sv_array *points;
    bool is_reversed;
    sv_ring_place from, to; /* in the seam line's direction */
} stretch;

static sv_vec2 point_at(const sv_array *points, size_t index) {
    return ((const sv_drawn_point *)points->items)[index % points->count].at;
}

/* How far `to` lies ahead of `from`, in edges. */
static double ahead(const sv_array *seam, sv_ring_place from, sv_ring_place to) {
    double difference = to.position - from.position;
    return difference < 0 ? difference + (double)seam->count : difference;
}

static stretch stretch_of(const sv_array *seam, const sv_array *points) {
    sv_ring_place first = sv_ring_nearest(seam, point_at(points, 0));
    sv_ring_place last = sv_ring_nearest(seam, point_at(points, points->count - 1));
    sv_vec2 a = point_at(points, points->count / 2 - 1);
    sv_vec2 b = point_at(points, points->count / 2);
    sv_ring_place middle = sv_ring_nearest(seam, (sv_vec2){(a.x + b.x) / 2, (a.y + b.y) / 2});
    bool is_reversed = ahead(seam, first, middle) > ahead(seam, first, last);
    return (stretch){points, is_reversed, is_reversed ? last : first, is_reversed ? first : last};
}

static bool starts_within(const sv_array *seam, const stretch *inner, const stretch *outer,
                          double tolerance) {
    return ahead(seam, outer->from, inner->from) < ahead(seam, outer->from, outer->to) &&
           vec2_distance(inner->from.at, outer->to.at) > tolerance;
}

static bool is_free(const sv_array *seam, const stretch *wanted, const stretch *taken, size_t count,
                    double tolerance) {
    for (size_t i = 0; i < count; i++) {
        if (starts_within(seam, wanted, &taken[i], tolerance) ||
            starts_within(seam, &taken[i], wanted, tolerance)) {
            return false;
        }
    }
    return vec2_distance(wanted->from.at, wanted->to.at) > tolerance;
}

static int compare_starts(const void *left, const void *right) {
    double a = ((const stretch *)left)->from.position;
    double b = ((const stretch *)right)->from.position;
    return (a > b) - (a < b);
}

static bool add_stretch(sv_array *cut, const stretch *added) {
    const sv_drawn_point *points = added->points->items;
    for (size_t i = 0; i < added->points->count; i++) {
        size_t index = added->is_reversed ? added->points->count - 1 - i : i;
        if (!array_push(cut, &points[index], sizeof *points)) {
            return false;
        }
    }
    return true;
}

static bool add_seam_between(sv_array *cut, const sv_array *seam, sv_ring_place from,
                             sv_ring_place to, double tolerance) {
    if (vec2_distance(from.at, to.at) <= tolerance) {
        return true;
    }
    double end = from.position + ahead(seam, from, to);
    bool ok = from.distance <= tolerance || sv_ring_add_point(cut, from.at);
    for (size_t i = (size_t)from.position + 1; ok && (double)i < end; i++) {
        ok = sv_ring_add_point(cut, point_at(seam, i));
    }
    return ok && (to.distance <= tolerance || sv_ring_add_point(cut, to.at));
}

bool sv_trace_allowance(const sv_array *seam, const sv_polyline *const *allowance, size_t count,
                        double tolerance, sv_array *cut) {
    stretch taken[ALLOWANCE_MAX_LINES];
    size_t taken_count = 0;
    for (size_t i = 0; i < count && i < ALLOWANCE_MAX_LINES; i++) {
        stretch wanted = stretch_of(seam, &allowance[i]->points);
        if (is_free(seam, &wanted, taken, taken_count, tolerance)) {
            taken[taken_count++] = wanted;
        }
    }
    if (taken_count == 0) {
        return add_stretch(cut, &(stretch){.points = seam});
    }
    qsort(taken, taken_count, sizeof *taken, compare_starts);
    for (size_t i = 0; i < taken_count; i++) {
        sv_ring_place next = taken[(i + 1) % taken_count].from;
        if (!add_stretch(cut, &taken[i]) ||
            !add_seam_between(cut, seam, taken[i].to, next, tolerance)) {
            return false;
        }
    }
    return true;
}

static bool find_crossing(sv_vec2 a, sv_vec2 b, sv_vec2 c, sv_vec2 d, sv_vec2 *crossing) {
    sv_vec2 first = {b.x - a.x, b.y - a.y};
    sv_vec2 second = {d.x - c.x, d.y - c.y};
    double turn = first.x * second.y - first.y * second.x;
    if (turn == 0) {
        return false;
    }
    double t = ((c.x - a.x) * second.y - (c.y - a.y) * second.x) / turn;
    double u = ((c.x - a.x) * first.y - (c.y - a.y) * first.x) / turn;
    *crossing = (sv_vec2){a.x + first.x * t, a.y + first.y * t};
    return t >= 0 && t <= 1 && u >= 0 && u < 1;
}

/* How many of `count` points remain when the edge to `next` is added. A loop that it closes is
 * replaced by its crossing. */
static size_t cut_loop(sv_drawn_point *points, size_t count, sv_vec2 next, double max_length) {
    double length = 0;
    for (size_t back = 2; back < count && back < MAX_LOOP_EDGES; back++) {
        size_t end = count - back;
        length += vec2_distance(points[end].at, points[end + 1].at);
        if (length > max_length) {
            break;
        }
        sv_vec2 crossing;
        if (find_crossing(points[end - 1].at, points[end].at, points[count - 1].at, next,
                          &crossing)) {
            points[end].at = crossing;
            return end + 1;
        }
    }
    return count;
}

void sv_remove_small_loops(sv_array *ring, double max_length) {
    sv_drawn_point *points = ring->items;
    size_t count = 0;
    for (size_t i = 0; i < ring->count; i++) {
        count = cut_loop(points, count, points[i].at, max_length);
        if (count == 0 || vec2_distance(points[count - 1].at, points[i].at) > 0) {
            points[count++] = points[i];
        }
    }
    ring->count = count;
}
