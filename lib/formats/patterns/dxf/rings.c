#include "formats/patterns/dxf/rings.h"

enum {
    VISITS_PER_POINT = 32
};

static const double SHARP_DEGREES = 35;

typedef enum landmark {
    EVERY_POINT,
    JOINTS,
    SHARP_TURNS,
    FIRST_POINT
} landmark;

static sv_vec2 point_at(const sv_array *ring, size_t index) {
    return dxf_points(ring)[index < ring->count ? index : index - ring->count].at;
}

static double edge_length(const sv_array *ring, size_t index) {
    return vec2_distance(point_at(ring, index), point_at(ring, index + 1));
}

sv_status sv_dxf_spend_passes(dxf_file *file, const sv_array *ring, size_t passes) {
    return sv_dxf_spend(file, passes * (ring->count / VISITS_PER_POINT + 1));
}

bool sv_dxf_ring_contains(const sv_array *ring, sv_vec2 point) {
    bool is_inside = false;
    for (size_t i = 0; i < ring->count; i++) {
        sv_vec2 a = point_at(ring, i);
        sv_vec2 b = point_at(ring, i + 1);
        if ((a.y > point.y) != (b.y > point.y) &&
            (vec2_triangle_area(point, a, b) > 0) == (b.y > a.y)) {
            is_inside = !is_inside;
        }
    }
    return is_inside;
}

void sv_dxf_remove_repeats(sv_array *ring) {
    sv_drawn_point *points = ring->items;
    size_t count = 1;
    for (size_t i = 1; i < ring->count; i++) {
        if (vec2_distance(points[i].at, points[count - 1].at) > 0) {
            points[count++] = points[i];
        } else {
            points[count - 1].is_corner |= points[i].is_corner;
        }
    }
    ring->count = count - (count > 1 && vec2_distance(points[0].at, points[count - 1].at) == 0);
}

bool sv_dxf_is_sharp(const sv_array *ring, size_t index) {
    sv_vec2 before = point_at(ring, index + ring->count - 1);
    return vec2_turn(before, point_at(ring, index), point_at(ring, index + 1)) > SHARP_DEGREES;
}

size_t sv_dxf_nearest_vertex(const sv_array *ring, sv_vec2 point) {
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < ring->count; i++) {
        double distance = vec2_distance(point_at(ring, i), point);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}

static bool is_landmark(const sv_array *ring, size_t index, landmark kind) {
    return index == 0 || kind == EVERY_POINT ||
           (kind == JOINTS && dxf_points(ring)[index].is_corner) ||
           (kind == SHARP_TURNS && sv_dxf_is_sharp(ring, index));
}

static bool find_landmarks(const sv_array *ring, landmark kind, sv_array *places) {
    double along = 0;
    places->count = 0;
    for (size_t i = 0; i <= ring->count; i++) {
        bool is_end = i == ring->count;
        if ((is_end || is_landmark(ring, i, kind)) && !array_push(places, &along, sizeof along)) {
            return false;
        }
        along += is_end ? 0 : edge_length(ring, i);
    }
    return true;
}

bool sv_dxf_match_sizes(const sv_array *from, const sv_array *to, dxf_grading *grading) {
    *grading = (dxf_grading){.from = from, .to = to};
    for (int kind = EVERY_POINT; kind <= FIRST_POINT && !grading->is_matched; kind++) {
        if (!find_landmarks(from, (landmark)kind, &grading->from_places) ||
            !find_landmarks(to, (landmark)kind, &grading->to_places)) {
            return false;
        }
        size_t count = grading->from_places.count;
        grading->is_matched = count == grading->to_places.count && count > 2;
    }
    return true;
}

void sv_dxf_free_grading(dxf_grading *grading) {
    free(grading->from_places.items);
    free(grading->to_places.items);
}

static sv_vec2 point_along(const sv_array *ring, double along) {
    for (size_t i = 0; i < ring->count; i++) {
        double length = edge_length(ring, i);
        if (along < length) {
            return vec2_lerp(point_at(ring, i), point_at(ring, i + 1), along / length);
        }
        along -= length;
    }
    return point_at(ring, 0);
}

sv_vec2 sv_dxf_grade_point(const dxf_grading *grading, sv_vec2 point) {
    const double *from = grading->from_places.items;
    const double *to = grading->to_places.items;
    double along = sv_ring_nearest(grading->from, point).along;
    size_t i = 0;
    while (i + 2 < grading->from_places.count && from[i + 1] <= along) {
        i++;
    }
    double share = from[i + 1] > from[i] ? (along - from[i]) / (from[i + 1] - from[i]) : 0;
    return point_along(grading->to, to[i] + share * (to[i + 1] - to[i]));
}
