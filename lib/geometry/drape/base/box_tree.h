/* A binary tree of boxes over triangles. Unlike a mesh's tree for rays, it finds nearest points and
 * close pairs, and can follow points that move. */
#ifndef SELVAGE_DRAPE_BOX_TREE_H
#define SELVAGE_DRAPE_BOX_TREE_H

#include "geometry/base/job.h"
#include "geometry/drape/base/pool.h"
#include "geometry/drape/base/primitives.h"

typedef struct sv_tree_node {
    sv_box box;
    uint32_t first; /* a leaf's start in `order`, or else the first of two children */
    uint32_t count; /* of a leaf's triangles, or else 0 */
} sv_tree_node;

typedef struct sv_box_tree {
    const sv_vec3 *points;
    const sv_triangle *triangles;
    uint32_t triangle_count; /* may be 0 */
    uint32_t *order;
    sv_box *boxes; /* of the triangles, in that order */
    sv_tree_node *nodes;
    uint32_t node_count;
} sv_box_tree;

/* For a tree with its first three fields set. It keeps those arrays. False when memory runs out or
 * the job, which may be NULL, is cancelled. */
bool sv_box_tree_build(sv_box_tree *tree, sv_pool *pool, sv_job *job);

/* Fits the boxes to the points' new places, with `margin` to spare on every side. */
void sv_box_tree_refit(sv_box_tree *tree, double margin);

typedef struct sv_nearest {
    sv_vec3 point;
    double squared_distance;
} sv_nearest;

/* Replaces `nearest` if the triangles have a nearer point, and says whether they did. */
bool sv_box_tree_find_nearest(const sv_box_tree *tree, sv_vec3 point, sv_nearest *nearest);

/* Raises `last` to the share of the way at which the segment last crosses a triangle. */
uint32_t sv_box_tree_count_crossings(const sv_box_tree *tree, sv_vec3 from, sv_vec3 to,
                                     double *last);

/* Returning false ends the search. */
typedef bool sv_pair_visitor(void *context, uint32_t triangle, uint32_t other);

/* Visits each two triangles whose boxes overlap, once. False if the visitor ended the search. */
bool sv_box_tree_visit_pairs(const sv_box_tree *tree, sv_pair_visitor *visit, void *context);

#endif
