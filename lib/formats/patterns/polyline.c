#include "formats/patterns/polyline.h"

#include "geometry/base/vector2.h"

void sv_polylines_free(sv_array *lines) {
    for (size_t i = 0; i < lines->count; i++) {
        free(((sv_polyline *)lines->items)[i].points.items);
    }
    free(lines->items);
}

static sv_vec2 point_at(const sv_array *ring, size_t index) {
    return ((const sv_drawn_point *)ring->items)[index < ring->count ? index : 0].at;
}

double sv_ring_length(const sv_array *ring) {
    double length = 0;
    for (size_t i = 0; i < ring->count; i++) {
        length += vec2_distance(point_at(ring, i), point_at(ring, i + 1));
    }
    return length;
}

double sv_ring_area(const sv_array *ring) {
    double area = 0;
    for (size_t i = 2; i < ring->count; i++) {
        area += vec2_triangle_area(point_at(ring, 0), point_at(ring, i - 1), point_at(ring, i));
    }
    return isfinite(area) ? fabs(area) : 0;
}

sv_ring_place sv_ring_nearest(const sv_array *ring, sv_vec2 point) {
    sv_ring_place nearest = {.at = point_at(ring, 0), .distance = INFINITY};
    double along = 0;
    for (size_t i = 0; i < ring->count; i++) {
        sv_vec2 a = point_at(ring, i);
        sv_vec2 b = point_at(ring, i + 1);
        double length = vec2_distance(a, b);
        double dot = vec2_dot(vec2_sub(point, a), vec2_sub(b, a));
        double share = dot > 0 ? fmin(dot / (length * length), 1) : 0;
        sv_vec2 at = vec2_lerp(a, b, share);
        double distance = vec2_distance(at, point);
        if (distance < nearest.distance) {
            double position = fmod((double)i + share, (double)ring->count);
            nearest = (sv_ring_place){at, distance, position, along + share * length};
        }
        along += length;
    }
    return nearest;
}
