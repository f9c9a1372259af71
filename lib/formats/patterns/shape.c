/* A ring's first point comes from the file's order and never from its coordinates. The sizes of a
 * graded piece share that order, so their corners correspond however much they differ in shape. */
#include "formats/patterns/shape.h"

#include "geometry/base/arrays.h"
#include "geometry/base/job.h"
#include "geometry/base/vector2.h"

#include <selvage/outline.h>

static const double MAX_COORDINATE = 1e9; /* in millimetres */

enum {
    MAX_NOTCHES = 1000
};

sv_array *sv_shape_add_ring(sv_array *rings) {
    if (!array_push(rings, &(sv_array){0}, sizeof(sv_array))) {
        return NULL;
    }
    return (sv_array *)rings->items + rings->count - 1;
}

void sv_shape_free_rings(sv_array *rings) {
    for (size_t i = 0; i < rings->count; i++) {
        free(((sv_array *)rings->items)[i].items);
    }
    free(rings->items);
    *rings = (sv_array){0};
}

void sv_shape_free(sv_shape *shape) {
    sv_shape_free_rings(&shape->rings);
    sv_shape_free_rings(&shape->lines);
    free(shape->notches.items);
    *shape = (sv_shape){0};
}

double sv_shape_ring_area(const sv_array *ring) {
    const sv_shape_point *points = ring->items;
    double area = 0;
    for (size_t i = 2; i < ring->count; i++) {
        area += vec2_triangle_area(points[0].at, points[i - 1].at, points[i].at);
    }
    return area;
}

uint32_t sv_shape_find_drawn(const sv_shape *shape, uint32_t drawn) {
    const sv_array *outline = shape->rings.items;
    const sv_shape_point *points = outline->items;
    uint32_t low = 0;
    uint32_t high = drawn < shape->drawn_ending ? (uint32_t)outline->count : 0;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (points[middle].drawn <= drawn) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static sv_status convert_point(sv_vec2 drawn, const sv_shape_request *request, sv_vec2 *point,
                               sv_error *error) {
    *point = vec2_scale(drawn, request->scale);
    double limit = MAX_COORDINATE * request->millimetre;
    if (!(fabs(point->x) <= limit && fabs(point->y) <= limit)) {
        return SV_FAIL(error, SV_INVALID_PATTERN,
                       "the point (%g, %g) is not within 1,000 km of the origin", drawn.x, drawn.y);
    }
    return SV_OK;
}

static sv_status convert_rings(const sv_array *drawn, size_t count, const sv_shape_request *request,
                               sv_array *rings, sv_error *error) {
    for (size_t i = 0; i < count; i++) {
        sv_array *ring = sv_shape_add_ring(rings);
        if (ring == NULL || !array_reserve(ring, drawn[i].count, sizeof(sv_shape_point))) {
            return sv_fail_out_of_memory(error);
        }
        const sv_drawn_point *from = drawn[i].items;
        sv_shape_point *to = ring->items;
        for (uint32_t k = 0; k < drawn[i].count; k++) {
            to[ring->count++] = (sv_shape_point){.drawn = k, .is_corner = from[k].is_corner};
            sv_status status = convert_point(from[k].at, request, &to[k].at, error);
            if (status != SV_OK) {
                return status;
            }
        }
    }
    return SV_OK;
}

static sv_status convert_piece(const sv_drawn_piece *piece, const sv_shape_request *request,
                               sv_shape *shape, sv_error *error) {
    if (piece->notches.count > MAX_NOTCHES) {
        return SV_FAIL(error, SV_TOO_LARGE, "it has %zu notches, and the limit is %d",
                       piece->notches.count, MAX_NOTCHES);
    }
    sv_status status = convert_rings(&piece->outline, 1, request, &shape->rings, error);
    if (status == SV_OK) {
        status =
            convert_rings(piece->holes.items, piece->holes.count, request, &shape->rings, error);
    }
    if (status == SV_OK) {
        status =
            convert_rings(piece->lines.items, piece->lines.count, request, &shape->lines, error);
    }
    for (size_t i = 0; status == SV_OK && i < piece->notches.count; i++) {
        sv_vec2 notch;
        status = convert_point(((const sv_vec2 *)piece->notches.items)[i], request, &notch, error);
        if (status == SV_OK && !array_push(&shape->notches, &notch, sizeof notch)) {
            status = sv_fail_out_of_memory(error);
        }
    }
    return status;
}

/* Keeps the first point first. */
static void reverse_ring(sv_array *ring) {
    sv_shape_point *points = ring->items;
    for (size_t low = 1, high = ring->count - 1; low < high; low++, high--) {
        sv_shape_point point = points[low];
        points[low] = points[high];
        points[high] = point;
    }
}

/* A hole of which nothing is left is dropped. */
static sv_status clean_rings(sv_shape *shape, bool keeps_winding, const sv_shape_request *request,
                             sv_error *error) {
    sv_array *rings = shape->rings.items;
    shape->drawn_ending = sv_shape_clean_ring(&rings[0], true, request);
    if (rings[0].count < 3) {
        return SV_FAIL(error, SV_INVALID_PATTERN, "its outline encloses no area");
    }
    shape->is_clockwise = keeps_winding && sv_shape_ring_area(&rings[0]) < 0;
    size_t count = 1;
    for (size_t i = 1; i < shape->rings.count; i++) {
        sv_shape_clean_ring(&rings[i], false, request);
        if (rings[i].count < 3) {
            free(rings[i].items);
        } else {
            rings[count++] = rings[i];
        }
    }
    shape->rings.count = count;
    for (size_t i = keeps_winding ? 1 : 0; i < count; i++) {
        if (sv_shape_ring_area(&rings[i]) < 0) {
            reverse_ring(&rings[i]);
        }
    }
    return SV_OK;
}

static bool has_corners(const sv_array *ring) {
    for (size_t i = 0; i < ring->count; i++) {
        if (((const sv_shape_point *)ring->items)[i].is_corner) {
            return true;
        }
    }
    return false;
}

/* Sharp turns always become vertices. They are the corners too, unless the file marks its own. */
static bool mark_turns(sv_array *ring) {
    sv_shape_point *points = ring->items;
    sv_vec2 *positions = array_of_zeros(ring->count, sizeof *positions);
    bool *is_sharp = array_of_zeros(ring->count, sizeof *is_sharp);
    bool ok = positions != NULL && is_sharp != NULL;
    if (ok) {
        for (size_t i = 0; i < ring->count; i++) {
            positions[i] = points[i].at;
        }
        sv_outline_find_corners(positions, (uint32_t)ring->count, is_sharp);
        bool is_marked = has_corners(ring);
        for (size_t i = 0; i < ring->count; i++) {
            points[i].is_kept |= is_sharp[i];
            points[i].is_corner |= is_sharp[i] && !is_marked;
        }
    }
    free(positions);
    free(is_sharp);
    return ok;
}

static sv_status unfold(const sv_drawn_piece *piece, const sv_shape_request *request,
                        sv_shape *shape, sv_error *error) {
    sv_vec2 fold[2];
    for (size_t i = 0; i < 2; i++) {
        sv_status status = convert_point(piece->fold[i], request, &fold[i], error);
        if (status != SV_OK) {
            return status;
        }
    }
    if (!sv_shape_unfold(shape, fold, request->millimetre)) {
        return sv_fail_out_of_memory(error);
    }
    return clean_rings(shape, piece->keeps_winding, request, error);
}

sv_status sv_shape_make(const sv_drawn_piece *piece, const sv_shape_request *request,
                        sv_shape *shape, sv_error *error) {
    sv_status status = convert_piece(piece, request, shape, error);
    if (status == SV_OK) {
        status = clean_rings(shape, piece->keeps_winding, request, error);
    }
    if (status != SV_OK || request->is_stitched) {
        return status;
    }
    for (size_t i = 0; i < shape->rings.count; i++) {
        if (!mark_turns((sv_array *)shape->rings.items + i)) {
            return sv_fail_out_of_memory(error);
        }
    }
    if (piece->has_fold) {
        status = unfold(piece, request, shape, error);
    }
    if (status == SV_OK && !sv_shape_place_notches(shape, request->millimetre, request->job)) {
        status = job_fail(request->job, error);
    }
    return status;
}
