/* Files draw a notch on the cut line or the sew line, and often twice. Each goes to the nearest
 * place on the outline that is meshed. */
#include "formats/patterns/shape.h"
#include "geometry/base/job.h"
#include "geometry/base/vector2.h"

/* In millimetres. The widest distance is a deep hem's allowance. */
static const double MAX_DISTANCE = 50;
static const double SAME_NOTCH = 1;
static const double SAME_POINT = 0.05;

typedef struct nearest {
    size_t edge;
    sv_vec2 at;
    double distance;
} nearest;

static nearest find_nearest(const sv_array *ring, sv_vec2 notch) {
    const sv_shape_point *points = ring->items;
    nearest best = {.distance = INFINITY};
    for (size_t i = 0; i < ring->count; i++) {
        sv_vec2 start = points[i].at;
        sv_vec2 edge = vec2_sub(points[i + 1 < ring->count ? i + 1 : 0].at, start);
        double t = vec2_dot(vec2_sub(notch, start), edge) / vec2_dot(edge, edge);
        sv_vec2 at = vec2_add(start, vec2_scale(edge, fmin(fmax(t, 0), 1)));
        double distance = vec2_distance(at, notch);
        if (distance < best.distance) {
            best = (nearest){i, at, distance};
        }
    }
    return best;
}

/* The nearest point, along the outline, that can stand for the notch without leaving a tiny edge
 * beside it. NULL when there is none. */
static sv_shape_point *find_existing(sv_array *ring, nearest place, double millimetre) {
    sv_shape_point *points = ring->items;
    sv_shape_point *best = NULL;
    double best_score = INFINITY;
    for (size_t forwards = 0; forwards < 2; forwards++) {
        for (size_t step = 0; step < ring->count; step++) {
            size_t index = forwards ? place.edge + 1 + step : place.edge + ring->count - step;
            sv_shape_point *point = &points[index % ring->count];
            double distance = vec2_distance(point->at, place.at) / millimetre;
            if (distance > SAME_NOTCH) {
                break;
            }
            bool is_vertex = point->is_corner || point->is_notch || point->is_kept;
            double score = is_vertex ? distance : distance + SAME_NOTCH;
            if ((is_vertex || distance <= SAME_POINT) && score < best_score) {
                best = point;
                best_score = score;
            }
        }
    }
    return best;
}

static bool mark_notch(sv_array *ring, nearest place, double millimetre) {
    sv_shape_point *existing = find_existing(ring, place, millimetre);
    if (existing != NULL) {
        existing->is_notch = true;
        return true;
    }
    sv_shape_point notch = {.at = place.at, .is_notch = true};
    if (!array_push(ring, &notch, sizeof notch)) {
        return false;
    }
    sv_shape_point *slot = (sv_shape_point *)ring->items + place.edge + 1;
    memmove(slot + 1, slot, (ring->count - place.edge - 2) * sizeof *slot);
    *slot = notch;
    return true;
}

bool sv_shape_place_notches(sv_shape *shape, double millimetre, sv_job *job) {
    sv_array *outline = shape->rings.items;
    for (size_t i = 0; i < shape->notches.count; i++) {
        nearest place = find_nearest(outline, ((const sv_vec2 *)shape->notches.items)[i]);
        if (place.distance > MAX_DISTANCE * millimetre) {
            shape->stray_notches++;
        } else if (!mark_notch(outline, place, millimetre)) {
            return false;
        }
        if (!job_advance(job, outline->count)) {
            return false;
        }
    }
    return true;
}
