/* A turn is measured between the chords to the points a short span away, so that a tiny edge
 * neither makes a corner nor hides one. */
#include "geometry/base/vector2.h"

#include <selvage/boundary.h>
#include <selvage/outline.h>

static const double SPAN = 1.0 / 4000;      /* of the ring's length */
static const double ANGLE_ROUNDING = 0.001; /* so that a regular 12-gon's turns all count alike */

/* Goes round and round a ring. */
typedef struct walker {
    const sv_vec2 *points;
    uint32_t count;
    uint32_t index;
    double distance;
} walker;

static walker step(walker from) {
    walker to = from;
    to.index = (from.index + 1) % from.count;
    to.distance += vec2_distance(from.points[from.index], from.points[to.index]);
    return to;
}

typedef struct corner {
    uint32_t index;
    double distance;
    double turn;
} corner;

/* Unmarks the blunter of two corners, and returns the other. */
static corner keep_sharper(corner a, corner b, bool *is_corner) {
    is_corner[b.turn > a.turn ? a.index : b.index] = false;
    return b.turn > a.turn ? b : a;
}

static void mark_corners(walker behind, walker here, bool *is_corner) {
    double length = here.distance;
    double span = SPAN * length;
    walker ahead = here;
    corner first = {.index = SV_NONE};
    corner last = first;
    for (uint32_t i = 0; i < here.count; i++, here = step(here)) {
        while (step(behind).distance <= here.distance - span) {
            behind = step(behind);
        }
        while (ahead.distance < here.distance + span) {
            ahead = step(ahead);
        }
        const sv_vec2 *points = here.points;
        corner found = {i, here.distance,
                        vec2_turn(points[behind.index], points[i], points[ahead.index])};
        if (found.turn > SV_DEFAULT_CORNER_ANGLE + ANGLE_ROUNDING) {
            is_corner[i] = true;
            bool is_near = last.index != SV_NONE && found.distance - last.distance < span;
            bool replaces_first = is_near ? last.index == first.index : last.index == SV_NONE;
            last = is_near ? keep_sharper(last, found, is_corner) : found;
            first = replaces_first ? last : first;
        }
    }
    if (first.index != last.index && first.distance + length - last.distance < span) {
        keep_sharper(first, last, is_corner);
    }
}

void sv_outline_find_corners(const sv_vec2 *points, uint32_t count, bool *is_corner) {
    walker start = {.points = points, .count = count};
    walker second_lap = start;
    for (uint32_t i = 0; i < count; i++) {
        is_corner[i] = false;
        second_lap = step(second_lap);
    }
    if (isnormal(second_lap.distance)) {
        mark_corners(start, second_lap, is_corner);
    }
}
