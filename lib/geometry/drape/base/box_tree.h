/* A tree of boxes over triangles. Unlike a mesh's tree for rays, it finds nearest points and close
 * pairs, and can follow points that move. Lengths are in metres. */
#ifndef SELVAGE_DRAPE_BOX_TREE_H
#define SELVAGE_DRAPE_BOX_TREE_H

#include "geometry/base/job.h"
#include "geometry/drape/base/lanes.h"
#include "geometry/drape/base/pool.h"

enum {
    MOST_TREE_LEVELS = 16
};

/* The boxes of a node's four children. One that is missing is inside out. */
typedef struct sv_boxes {
    sv_vec3x4 min, max;
} sv_boxes;

/* Node i of a level has the children 4i to 4i + 3 of the level below. The nodes of level 0 are the
 * leaves, and their children are places in `order`. */
typedef struct sv_box_tree {
    const sv_vec3 *points;
    const sv_triangle *triangles;
    uint32_t triangle_count; /* may be 0 */
    uint32_t *order;
    sv_boxes *nodes;
    uint32_t level_starts[MOST_TREE_LEVELS + 1];
    uint32_t level_count;
} sv_box_tree;

/* For a tree with its first three fields set. It keeps those arrays. False when memory runs out or
 * the job, which may be NULL, is cancelled. */
bool sv_box_tree_build(sv_box_tree *tree, sv_pool *pool, sv_job *job);

/* To follow the points, fit every leaf, with `margin` to spare on all sides, and then the rest. */
void sv_box_tree_fit_leaf(sv_box_tree *tree, uint32_t leaf, double margin);
void sv_box_tree_fit_branches(sv_box_tree *tree);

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
typedef bool sv_leaf_visitor(void *context, uint32_t leaf, uint32_t other);

/* Visits `leaf` and the later leaves whose boxes overlap its own. False if the visitor ended the
 * search. */
bool sv_box_tree_visit_near(const sv_box_tree *tree, uint32_t leaf, sv_leaf_visitor *visit,
                            void *context);

/* A bit for each of the boxes that overlaps the one from `min` to `max`. */
LANES_INLINE unsigned boxes_overlapping(const sv_boxes *boxes, sv_vec3x4 min, sv_vec3x4 max) {
    return lanes_bits((min.x <= boxes->max.x) & (boxes->min.x <= max.x) & (min.y <= boxes->max.y) &
                      (boxes->min.y <= max.y) & (min.z <= boxes->max.z) & (boxes->min.z <= max.z));
}

#endif
