/* The walk's loop. Each engine compiles it around its own box test. */
#ifndef SELVAGE_BVH_DESCEND_H
#define SELVAGE_BVH_DESCEND_H

#include "geometry/bvh/bvh_walk.h"

#define SV_INLINED __attribute__((always_inline)) static inline

enum {
    /* A twig and its first packs. A ray that waits for them together waits only once. */
    SV_BVH_TWIG_LINES = 24
};

/* Returns a bit for each child whose box the ray meets, and stores where it enters them. */
typedef unsigned sv_box_test(const sv_bvh_node *node, const sv_box_ray *ray,
                             float entries[SV_BVH_WIDTH]);

SV_INLINED void sv_bvh_prefetch(const sv_bvh *bvh, uint32_t child, int first_line, int end_line) {
    const char *start = sv_bvh_at(bvh, child);
#pragma GCC unroll 8
    for (int line = first_line; line < end_line; line++) {
        __builtin_prefetch(start + line * SV_BVH_LINE);
    }
}

/* Returns the nearest of the children in `met`, and stacks the others with the nearest on top. */
SV_INLINED uint32_t sv_bvh_choose(sv_bvh_walk *walk, const sv_bvh_node *node, unsigned met,
                                  const float entries[SV_BVH_WIDTH]) {
    unsigned nearest = (unsigned)__builtin_ctz(met);
    uint32_t bottom = walk->pending;
    for (met &= met - 1; met != 0; met &= met - 1) {
        unsigned other = (unsigned)__builtin_ctz(met);
        /* Arithmetic, because no processor can predict which is nearer. */
        unsigned swap = (nearest ^ other) * (entries[other] < entries[nearest]);
        nearest ^= swap;
        other ^= swap;
        uint32_t slot = walk->pending++;
        for (; slot > bottom && walk->stack[slot - 1].entry < entries[other]; slot--) {
            walk->stack[slot] = walk->stack[slot - 1];
        }
        walk->stack[slot] = (sv_bvh_visit){node->children[other], entries[other]};
        sv_bvh_prefetch(walk->bvh, node->children[other], 0, SV_BVH_NODE_LINES);
        if (sv_bvh_child_kind(node->children[other]) == SV_BVH_PACK) {
            sv_bvh_prefetch(walk->bvh, node->children[other], SV_BVH_NODE_LINES,
                            SV_BVH_FULL_PACK_LINES);
        }
    }
    return node->children[nearest];
}

/* False when nothing within the ray's range is left. */
SV_INLINED bool sv_bvh_pop(sv_bvh_walk *walk, uint32_t *child) {
    while (walk->pending > 0) {
        sv_bvh_visit visit = walk->stack[--walk->pending];
        if (visit.entry <= walk->ray.far) {
            *child = visit.child;
            return true;
        }
    }
    return false;
}

/* An engine's `next`. A walk that takes turns pauses before each twig. */
SV_INLINED const sv_bvh_pack *sv_bvh_descend(sv_bvh_walk *walk, sv_box_test *test_boxes) {
    uint32_t child;
    if (!sv_bvh_pop(walk, &child)) {
        return NULL;
    }
    const sv_box_ray ray = walk->ray; /* a copy can stay in registers */
    const sv_bvh *bvh = walk->bvh;
    while (sv_bvh_child_kind(child) != SV_BVH_PACK) {
        const sv_bvh_node *node = sv_bvh_at(bvh, child);
        float entries[SV_BVH_WIDTH];
        __builtin_prefetch(node->children);
        unsigned met = test_boxes(node, &ray, entries);
        if (met == 0) {
            if (!sv_bvh_pop(walk, &child)) {
                return NULL;
            }
            continue;
        }
        child = sv_bvh_choose(walk, node, met, entries);
        if (sv_bvh_child_kind(child) == SV_BVH_TWIG) {
            if (walk->takes_turns) {
                sv_bvh_prefetch(bvh, child, 0, SV_BVH_NODE_LINES);
                walk->stack[walk->pending++] = (sv_bvh_visit){child, ray.near};
                return NULL;
            }
            sv_bvh_prefetch(bvh, child, 0, SV_BVH_TWIG_LINES);
        }
    }
    sv_bvh_prefetch(bvh, child, 0, SV_BVH_FULL_PACK_LINES);
    return sv_bvh_at(bvh, child);
}

#endif
