/* A ring that runs along the fold falls into chains that leave the fold and come back to it. Each
 * chain and its mirror image make a whole ring. Of the outline's, the largest is the new outline,
 * and the others are holes that were cut on the fold. */
#include "formats/patterns/shape.h"
#include "geometry/base/vector2.h"

#include <selvage/boundary.h>

/* How far from the fold, in millimetres, an outline may run and still be on it. The wider limit is
 * tried when nothing lies within the first. */
static const double FOLD_TOLERANCES[] = {0.5, 3};

typedef struct fold_line {
    sv_vec2 origin, direction;
    double tolerance;
} fold_line;

static double offset_from(const fold_line *fold, sv_vec2 point) {
    return vec2_cross(fold->direction, vec2_sub(point, fold->origin));
}

/* Moves a point towards the fold: onto it with a factor of 1, and to its mirror image with 2. */
static sv_vec2 move_across(const fold_line *fold, sv_vec2 point, double factor) {
    sv_vec2 normal = {-fold->direction.y, fold->direction.x};
    return vec2_sub(point, vec2_scale(normal, factor * offset_from(fold, point)));
}

static sv_shape_point point_of(const sv_array *ring, size_t index) {
    return ((const sv_shape_point *)ring->items)[index % ring->count];
}

/* The short edges of a curve that meets the fold are near it too, but run across it. */
static bool edge_is_on(const fold_line *fold, const sv_array *ring, size_t index) {
    sv_vec2 a = point_of(ring, index).at;
    sv_vec2 b = point_of(ring, index + 1).at;
    double from = offset_from(fold, a);
    double to = offset_from(fold, b);
    return fabs(from) <= fold->tolerance && fabs(to) <= fold->tolerance &&
           fabs(to - from) <= 0.1 * vec2_distance(a, b);
}

static bool starts_chain(const fold_line *fold, const sv_array *ring, size_t index) {
    return edge_is_on(fold, ring, index + ring->count - 1) && !edge_is_on(fold, ring, index);
}

static bool has_chain(const fold_line *fold, const sv_array *ring) {
    for (size_t i = 0; i < ring->count; i++) {
        if (starts_chain(fold, ring, i)) {
            return true;
        }
    }
    return false;
}

static bool lies_on_one_side(const fold_line *fold, const sv_array *ring) {
    bool has_left = false;
    bool has_right = false;
    for (size_t i = 0; i < ring->count; i++) {
        double offset = offset_from(fold, point_of(ring, i).at);
        has_left |= offset > fold->tolerance;
        has_right |= offset < -fold->tolerance;
    }
    return has_left != has_right;
}

/* Where the halves meet there is always a vertex, but a corner only if the outline turns. */
static void join_halves(const fold_line *fold, sv_shape_point *end, sv_vec2 neighbour) {
    end->at = move_across(fold, end->at, 1);
    end->is_kept = true;
    end->is_corner =
        vec2_turn(neighbour, end->at, move_across(fold, neighbour, 2)) > SV_DEFAULT_CORNER_ANGLE;
}

static bool add_whole_ring(const fold_line *fold, const sv_array *half, size_t start,
                           sv_array *rings) {
    size_t edges = 1;
    while (!edge_is_on(fold, half, start + edges)) {
        edges++;
    }
    sv_array *whole = sv_shape_add_ring(rings);
    if (whole == NULL || !array_reserve(whole, 2 * edges, sizeof(sv_shape_point))) {
        return false;
    }
    sv_shape_point *points = whole->items;
    whole->count = 2 * edges;
    for (size_t i = 0; i <= edges; i++) {
        points[i] = point_of(half, start + i);
    }
    join_halves(fold, &points[0], points[1].at);
    join_halves(fold, &points[edges], points[edges - 1].at);
    for (size_t i = 1; i < edges; i++) {
        points[2 * edges - i] = points[i];
        points[2 * edges - i].at = move_across(fold, points[i].at, 2);
    }
    return true;
}

/* A factor of 0 copies the points, and 2 mirrors them. */
static bool add_copy(const fold_line *fold, sv_array ring, double factor, sv_array *rings) {
    sv_array *copy = sv_shape_add_ring(rings);
    for (size_t i = 0; copy != NULL && i < ring.count; i++) {
        sv_shape_point point = point_of(&ring, i);
        point.at = move_across(fold, point.at, factor);
        if (!array_push(copy, &point, sizeof point)) {
            return false;
        }
    }
    return copy != NULL;
}

static bool unfold_ring(const fold_line *fold, const sv_array *half, sv_array *rings) {
    if (!has_chain(fold, half)) {
        /* A hole that is drawn across the fold is already whole. */
        return add_copy(fold, *half, 0, rings) &&
               (!lies_on_one_side(fold, half) || add_copy(fold, *half, 2, rings));
    }
    for (size_t i = 0; i < half->count; i++) {
        if (starts_chain(fold, half, i) && !add_whole_ring(fold, half, i, rings)) {
            return false;
        }
    }
    return true;
}

static void move_largest_first(sv_array *rings) {
    sv_array *items = rings->items;
    size_t largest = 0;
    double largest_area = 0;
    for (size_t i = 0; i < rings->count; i++) {
        double area = fabs(sv_shape_ring_area(&items[i]));
        if (area > largest_area) {
            largest = i;
            largest_area = area;
        }
    }
    if (largest > 0) {
        sv_array first = items[0];
        items[0] = items[largest];
        items[largest] = first;
    }
}

static bool unfold_rings(const fold_line *fold, sv_shape *shape) {
    sv_array halves = shape->rings;
    shape->rings = (sv_array){0};
    bool ok = unfold_ring(fold, halves.items, &shape->rings);
    move_largest_first(&shape->rings);
    for (size_t i = 1; ok && i < halves.count; i++) {
        ok = unfold_ring(fold, (sv_array *)halves.items + i, &shape->rings);
    }
    sv_shape_free_rings(&halves);
    return ok;
}

static bool mirror_marks(const fold_line *fold, sv_shape *shape) {
    bool ok = true;
    for (size_t i = 0, count = shape->lines.count; ok && i < count; i++) {
        sv_array line = ((sv_array *)shape->lines.items)[i];
        ok = !lies_on_one_side(fold, &line) || add_copy(fold, line, 2, &shape->lines);
    }
    for (size_t i = 0, count = shape->notches.count; ok && i < count; i++) {
        sv_vec2 *notch = (sv_vec2 *)shape->notches.items + i;
        if (fabs(offset_from(fold, *notch)) <= fold->tolerance) {
            *notch = move_across(fold, *notch, 1);
        } else {
            sv_vec2 image = move_across(fold, *notch, 2);
            ok = array_push(&shape->notches, &image, sizeof image);
        }
    }
    return ok;
}

bool sv_shape_unfold(sv_shape *shape, const sv_vec2 fold[2], double millimetre) {
    double length = vec2_distance(fold[0], fold[1]);
    for (size_t i = 0; length > 0 && i < sizeof FOLD_TOLERANCES / sizeof *FOLD_TOLERANCES; i++) {
        fold_line line = {fold[0], vec2_scale(vec2_sub(fold[1], fold[0]), 1 / length),
                          FOLD_TOLERANCES[i] * millimetre};
        if (has_chain(&line, shape->rings.items) && lies_on_one_side(&line, shape->rings.items)) {
            return unfold_rings(&line, shape) && mirror_marks(&line, shape);
        }
    }
    shape->ignored_fold = true;
    return true;
}
