/* For the builder: triangles as boxes, and the ways to divide a range of them in two. */
#ifndef SELVAGE_BVH_SPLIT_H
#define SELVAGE_BVH_SPLIT_H

#include <stdbool.h>
#include <stdint.h>

/* In tree space. */
typedef struct bvh_box {
    float min[3], max[3];
} bvh_box;

typedef struct bvh_item {
    bvh_box box;
    uint32_t triangle;
} bvh_item;

/* Inside out, and beyond all of tree space. */
static inline bvh_box bvh_box_empty(void) {
    return (bvh_box){{4, 4, 4}, {-4, -4, -4}};
}

static inline void bvh_box_grow(bvh_box *box, const bvh_box *other) {
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = box->min[axis] < other->min[axis] ? box->min[axis] : other->min[axis];
        box->max[axis] = box->max[axis] > other->max[axis] ? box->max[axis] : other->max[axis];
    }
}

/* The index of the nth sample among `count` things. It steps by the golden ratio, since an even
 * stride could fall in step with a grid's rows. */
static inline uint32_t bvh_sample(uint32_t n, uint32_t count) {
    uint32_t fraction = n * 0x9E3779B9U;
    return (uint32_t)((uint64_t)fraction * count >> 32);
}

/* Reorders two items or more into two groups, in linear time, and returns the size of the first.
 * Neither is empty. A thorough split looks at every item, and not at a sample. */
uint32_t sv_bvh_split_range(bvh_item *items, uint32_t count, bool is_thorough);

/* Moves an island's items to the front, and returns their number, or 0 when it finds no island. */
uint32_t sv_bvh_split_off_island(bvh_item *items, uint32_t count);

#endif
