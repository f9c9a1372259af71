/* Dividing a range of triangles in two, for the tree's builder. */
#ifndef SELVAGE_BVH_SPLIT_H
#define SELVAGE_BVH_SPLIT_H

#include <selvage/base.h>

/* In tree space. */
typedef struct sv_bvh_box {
    float min[3], max[3];
} sv_bvh_box;

typedef struct sv_bvh_item {
    sv_bvh_box box;
    uint32_t triangle;
} sv_bvh_item;

/* Inside out, and beyond all of tree space. */
static inline sv_bvh_box sv_bvh_box_empty(void) {
    return (sv_bvh_box){{4, 4, 4}, {-4, -4, -4}};
}

static inline void sv_bvh_box_grow(sv_bvh_box *box, const sv_bvh_box *other) {
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = box->min[axis] < other->min[axis] ? box->min[axis] : other->min[axis];
        box->max[axis] = box->max[axis] > other->max[axis] ? box->max[axis] : other->max[axis];
    }
}

/* The index of the nth sample among `count` things. It steps by the golden ratio, since an even
 * stride could fall in step with a grid's rows. */
static inline uint32_t sv_bvh_sample(uint32_t n, uint32_t count) {
    uint32_t fraction = n * 0x9E3779B9U;
    return (uint32_t)((uint64_t)fraction * count >> 32);
}

/* Reorders two items or more into two groups, in linear time, and returns the size of the first.
 * Neither is empty. */
uint32_t sv_bvh_split(sv_bvh_item *items, uint32_t count);

#endif
