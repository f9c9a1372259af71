/* Pairing the marks inside the sides of two matched contours, so that a list that ends on a notch
 * ends on it again. The match bends only near such a notch, and other ends keep their shares. */
#include "geometry/lists/contour_match.h"

#include "geometry/base/arrays.h"

#include <math.h>

/* As shares of a side: how far a mark may move when the sides have as many marks, and when not. */
static const double FARTHEST_IN_ORDER = 0.3;
static const double FARTHEST_BY_PLACE = 0.05;

/* The match bends over this many times a mark's shift, on either side of it. */
static const double BEND_WIDTH = 3;

typedef struct marks {
    double *positions; /* rising */
    size_t count;
} marks;

typedef struct pinning {
    const sv_contour_match *corners;
    const double *ends;
    size_t end_count;
    sv_knot *knots;
    uint32_t count;
    double bend_end; /* where the last pinned mark's bend ends */
} pinning;

/* The positions of a contour's marks of one kind, from `start` on and once round. */
static marks list_marks(const sv_contour *contour, uint8_t kind, double start, double *positions) {
    marks found = {positions, 0};
    uint32_t first = sv_contour_locate(contour, start).edge + 1;
    double lap = floor(start + SV_SAME_POSITION);
    for (uint32_t i = first; i < first + contour->edge_count; i++) {
        const sv_contour_vertex *vertex = &contour->vertices[i % contour->edge_count];
        if ((vertex->marks & kind) != 0) {
            positions[found.count++] = vertex->position + lap + (i >= contour->edge_count);
        }
    }
    return found;
}

static size_t count_below(const double *sorted, size_t count, double limit) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (sorted[middle] < limit) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

static marks marks_between(marks all, double low, double high) {
    size_t first = count_below(all.positions, all.count, low + SV_SAME_POSITION);
    size_t end = count_below(all.positions, all.count, high - SV_SAME_POSITION);
    return (marks){all.positions + first, end > first ? end - first : 0};
}

/* There must be at least one. */
static double nearest_mark(marks set, double position) {
    size_t next = count_below(set.positions, set.count - 1, position);
    double before = set.positions[next > 0 ? next - 1 : 0];
    return position - before < set.positions[next] - position ? before : set.positions[next];
}

static bool has_end_at(const pinning *p, double position) {
    position -= floor(position);
    size_t next = count_below(p->ends, p->end_count, position - SV_SAME_POSITION);
    return next < p->end_count && p->ends[next] <= position + SV_SAME_POSITION;
}

static bool precedes(sv_knot a, sv_knot b) {
    return a.from < b.from && a.to < b.to;
}

/* Adds a knot that keeps its share of the side, if it fits between the last knot and `next`. */
static void add_plain_knot(pinning *p, double position, sv_knot next) {
    sv_knot knot = {position, sv_match_position(p->corners, position)};
    if (precedes(p->knots[p->count - 1], knot) && precedes(knot, next)) {
        p->knots[p->count++] = knot;
    }
}

static void pin(pinning *p, sv_knot mark, double width) {
    if (!precedes(p->knots[p->count - 1], mark)) {
        return;
    }
    if (p->bend_end < mark.from - width) {
        add_plain_knot(p, p->bend_end, mark);
        add_plain_knot(p, mark.from - width, mark);
    }
    p->knots[p->count++] = mark;
    p->bend_end = mark.from + width;
}

/* The counterpart of a mark within the side from `side[0]` to `side[1]`, or NAN. */
static double counterpart(const pinning *p, const sv_knot *side, marks from, marks to,
                          double position) {
    from = marks_between(from, side[0].from, side[1].from);
    to = marks_between(to, side[0].to, side[1].to);
    size_t index = count_below(from.positions, from.count, position);
    if (to.count == 0 || index == from.count || from.positions[index] != position) {
        return NAN;
    }
    double length = side[1].to - side[0].to;
    double expected = sv_match_position(p->corners, position);
    if (from.count == to.count &&
        fabs(to.positions[index] - expected) <= FARTHEST_IN_ORDER * length) {
        return to.positions[index];
    }
    double found = nearest_mark(to, expected);
    double back = side[0].from + (found - side[0].to) / length * (side[1].from - side[0].from);
    bool is_mutual = nearest_mark(from, back) == position;
    return is_mutual && fabs(found - expected) <= FARTHEST_BY_PLACE * length ? found : NAN;
}

/* `from` and `to` hold the notches, then the corners. `all` has both kinds of `from`. */
static void pin_side(pinning *p, const sv_knot *side, marks all, const marks from[2],
                     const marks to[2]) {
    marks inside = marks_between(all, side[0].from, side[1].from);
    double scale = (side[1].from - side[0].from) / (side[1].to - side[0].to);
    p->bend_end = side[0].from;
    for (size_t i = 0; i < inside.count; i++) {
        double position = inside.positions[i];
        double found = NAN;
        for (int kind = 0; kind < 2 && isnan(found) && has_end_at(p, position); kind++) {
            found = counterpart(p, side, from[kind], to[kind], position);
        }
        if (!isnan(found)) {
            double shift = fabs(found - sv_match_position(p->corners, position));
            pin(p, (sv_knot){position, found}, BEND_WIDTH * shift * scale);
        }
    }
    add_plain_knot(p, p->bend_end, side[1]);
    p->knots[p->count++] = side[1];
}

bool sv_match_pin_marks(sv_contour_match *match, const sv_contour *from, const sv_contour *to,
                        const double *ends, size_t end_count) {
    size_t room = higher_of(from->edge_count, to->edge_count);
    double *positions = array_of_zeros(5 * room, sizeof *positions);
    sv_knot *knots = array_of_zeros(2 * (size_t)match->count + 3 * room, sizeof *knots);
    if (positions == NULL || knots == NULL) {
        free(positions);
        free(knots);
        return false;
    }
    sv_knot start = match->knots[0];
    marks all = list_marks(from, SV_MARK_NOTCH | SV_MARK_CORNER, start.from, positions);
    marks from_marks[2] = {list_marks(from, SV_MARK_NOTCH, start.from, positions + room),
                           list_marks(from, SV_MARK_CORNER, start.from, positions + 2 * room)};
    marks to_marks[2] = {list_marks(to, SV_MARK_NOTCH, start.to, positions + 3 * room),
                         list_marks(to, SV_MARK_CORNER, start.to, positions + 4 * room)};
    pinning p = {match, ends, end_count, knots, 1, 0};
    knots[0] = start;
    for (uint32_t i = 0; i + 1 < match->count; i++) {
        pin_side(&p, &match->knots[i], all, from_marks, to_marks);
    }
    free(positions);
    free(match->knots);
    match->knots = knots;
    match->count = p.count;
    return true;
}
