/* How near the boxes of the edge tree come to a snap's target, four at a time.
 *
 * Gaps are squared, which saves the roots, and are in units of the whole search's extent, which
 * keeps the squares in range. Where a number leaves the range even so, no box is ruled out. */
#ifndef SELVAGE_SNAP_BOXES_H
#define SELVAGE_SNAP_BOXES_H

#include "geometry/query/edge_tree.h"
#include "geometry/space/transform_internal.h"

#include <string.h>

/* The compiler's own vectors, of a size that every 64-bit processor has. */
typedef double sv_pair __attribute__((vector_size(16)));
typedef int64_t sv_pair_bits __attribute__((vector_size(16)));

static inline sv_pair pair_of(double value) {
    return (sv_pair){value, value};
}

static inline sv_pair pair_magnitudes(sv_pair pair) {
    return (sv_pair)((sv_pair_bits)pair & INT64_MAX);
}

/* NaN gives 0. */
static inline sv_pair pair_positive_parts(sv_pair pair) {
    return (sv_pair)((sv_pair_bits)pair & (sv_pair_bits)(pair > 0));
}

static inline sv_pair pair_dot(const sv_pair row[3], const double parts[3][EDGE_TREE_WIDTH],
                               size_t slot) {
    return row[0] * (sv_pair){parts[0][slot], parts[0][slot + 1]} +
           row[1] * (sv_pair){parts[1][slot], parts[1][slot + 1]} +
           row[2] * (sv_pair){parts[2][slot], parts[2][slot + 1]};
}

/* One axis of the target's space, as seen from mesh space. */
typedef struct sv_gauge_axis {
    sv_pair row[3];
    sv_pair spread[3]; /* how far a box reaches along it, per unit of the box's size */
    sv_pair shift;
} sv_gauge_axis;

typedef struct sv_box_gauge {
    sv_gauge_axis axes[3];
    bool is_ray; /* which covers all of +z */
    double unit;
} sv_box_gauge;

/* Mesh space goes to the target's by `matrix` without its translation, `shift`, and `frame`.
 * `extent` bounds the terms of that sum. */
static inline void box_gauge_init(sv_box_gauge *gauge, const double matrix[16], sv_vec3 shift,
                                  const sv_vec3 frame[3], bool is_ray, double extent) {
    gauge->unit = 1 / extent;
    gauge->is_ray = is_ray;
    for (size_t i = 0; i < 3; i++) {
        sv_gauge_axis *axis = &gauge->axes[i];
        for (size_t column = 0; column < 3; column++) {
            double entry = vec3_dot(frame[i], matrix_column(matrix, column)) * gauge->unit;
            axis->row[column] = pair_of(entry);
            axis->spread[column] = pair_of(fabs(entry));
        }
        axis->shift = pair_of(vec3_dot(frame[i], shift) * gauge->unit);
    }
}

/* The most that a box can measure when it comes within `distance`, with the gauge's own rounding.
 */
static inline double box_gauge_cutoff(const sv_box_gauge *gauge, double distance) {
    double gap = distance * gauge->unit + 32 * DBL_EPSILON;
    return gap * gap;
}

/* Boxes that wait their turn. A key is a squared gap's bits, which sort as it does, with the
 * box's slot in place of the last two. */
typedef struct sv_box_queue {
    uint64_t keys[EDGE_TREE_WIDTH]; /* ascending */
    uint32_t taken;
    uint32_t count;
} sv_box_queue;

/* For two boxes, from `slot` on. */
static inline sv_pair squared_gaps(const sv_gauge_axis *axis, const sv_edge_boxes *boxes,
                                   size_t slot, bool is_along_ray) {
    sv_pair centre = pair_dot(axis->row, boxes->middle, slot) + axis->shift;
    sv_pair apart = is_along_ray ? -centre : pair_magnitudes(centre);
    sv_pair gap = pair_positive_parts(apart - pair_dot(axis->spread, boxes->half, slot));
    return gap * gap;
}

static inline void order_keys(uint64_t *low, uint64_t *high) {
    uint64_t least = *low < *high ? *low : *high;
    *high = *low ^ *high ^ least;
    *low = least;
}

static inline sv_pair_bits squared_distances(const sv_box_gauge *gauge, const sv_edge_boxes *boxes,
                                             size_t slot) {
    return (sv_pair_bits)(squared_gaps(&gauge->axes[0], boxes, slot, false) +
                          squared_gaps(&gauge->axes[1], boxes, slot, false) +
                          squared_gaps(&gauge->axes[2], boxes, slot, gauge->is_ray));
}

static inline uint64_t key_of(int64_t square_bits, uint32_t slot, uint32_t count) {
    uint64_t key = (uint64_t)square_bits / EDGE_TREE_WIDTH * EDGE_TREE_WIDTH + slot;
    return slot < count ? key : UINT64_MAX;
}

/* Queues the first `count` boxes, nearest first, without a branch that depends on them. */
static inline void box_gauge_measure(const sv_box_gauge *gauge, const sv_edge_boxes *boxes,
                                     uint32_t count, sv_box_queue *queue) {
    sv_pair_bits first = squared_distances(gauge, boxes, 0);
    sv_pair_bits second = squared_distances(gauge, boxes, 2);
    uint64_t keys[EDGE_TREE_WIDTH] = {key_of(first[0], 0, count), key_of(first[1], 1, count),
                                      key_of(second[0], 2, count), key_of(second[1], 3, count)};
    order_keys(&keys[0], &keys[1]);
    order_keys(&keys[2], &keys[3]);
    order_keys(&keys[0], &keys[2]);
    order_keys(&keys[1], &keys[3]);
    order_keys(&keys[1], &keys[2]);
    *queue = (sv_box_queue){.keys = {keys[0], keys[1], keys[2], keys[3]}, .count = count};
}

/* Takes the nearest box that is left, unless it is beyond the cutoff. */
static inline bool box_queue_take(sv_box_queue *queue, double cutoff, uint32_t *slot) {
    if (queue->taken == queue->count) {
        return false;
    }
    uint64_t key = queue->keys[queue->taken++];
    double square;
    memcpy(&square, &key, sizeof square);
    *slot = key % EDGE_TREE_WIDTH;
    return !(square > cutoff);
}

#endif
