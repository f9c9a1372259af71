/* The builder's last step: from leaves that list triangles to the tree's one block of memory. */
#ifndef SELVAGE_BVH_PACK_H
#define SELVAGE_BVH_PACK_H

#include "geometry/bvh/bvh.h"

typedef struct sv_bvh_draft {
    /* In place of a line, their children have an index here, or a leaf's number of triangles. */
    const sv_bvh_node *nodes;
    size_t branch_count;
    const uint32_t *order; /* triangle indices, leaf by leaf, depth first */
} sv_bvh_draft;

/* Sets the tree's block and lines. False when out of memory, and the block is then still the
 * tree's to free. */
bool sv_bvh_pack_draft(sv_bvh *bvh, const sv_bvh_draft *draft, const sv_mesh_data *data);

#endif
