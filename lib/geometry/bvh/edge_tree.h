/* A four-way tree of boxes over the boundary edges, in mesh space. */
#ifndef SELVAGE_EDGE_TREE_H
#define SELVAGE_EDGE_TREE_H

#include "geometry/base/vector.h"

#include <selvage/mesh.h>

enum {
    EDGE_TREE_WIDTH = 4,          /* the most children of a node, and the most edges of a leaf */
    EDGE_TREE_STEPS_PER_EDGE = 5, /* about how many steps of a job the building takes */
};

/* Boxes side by side, by axis, so that they are measured together. */
typedef struct sv_edge_boxes {
    double middle[3][EDGE_TREE_WIDTH];
    double half[3][EDGE_TREE_WIDTH];
} sv_edge_boxes;

/* Edges that follow each other. It has its own copy of their ends, which in a large mesh would each
 * be a cache miss. */
typedef struct sv_edge_leaf {
    sv_vec3 points[EDGE_TREE_WIDTH + 1]; /* zero beyond the last edge */
    uint32_t first_edge;
    uint32_t edge_count;
} sv_edge_leaf;

/* All children but one are full subtrees, so the tree is at most 16 deep. */
typedef struct sv_edge_node {
    sv_edge_boxes boxes;
    uint32_t index[EDGE_TREE_WIDTH]; /* among the leaves, or among the nodes */
    bool is_leaf[EDGE_TREE_WIDTH];
    uint32_t child_count;
} sv_edge_node;

typedef struct sv_edge_tree {
    sv_box bounds;
    size_t leaf_count;
    sv_edge_leaf *leaves;
    size_t node_count;
    sv_edge_node nodes[]; /* the root first */
} sv_edge_tree;

/* `count` is above 0. The tree keeps no pointer to the arrays. NULL when out of memory or
 * cancelled. */
sv_edge_tree *sv_edge_tree_create(const sv_vec3 *vertices, const sv_edge *edges, uint32_t count,
                                  sv_job *job);

/* Both accept NULL. */
void sv_edge_tree_destroy(sv_edge_tree *tree);
size_t sv_edge_tree_memory(const sv_edge_tree *tree);

/* The box with these opposite corners. They are halved first, so that no sum overflows. */
static inline void edge_boxes_set(sv_edge_boxes *boxes, size_t slot, sv_vec3 a, sv_vec3 b) {
    a = vec3_scale(a, 0.5);
    b = vec3_scale(b, 0.5);
    boxes->middle[0][slot] = a.x + b.x;
    boxes->middle[1][slot] = a.y + b.y;
    boxes->middle[2][slot] = a.z + b.z;
    boxes->half[0][slot] = fabs(a.x - b.x);
    boxes->half[1][slot] = fabs(a.y - b.y);
    boxes->half[2][slot] = fabs(a.z - b.z);
}

static inline sv_vec3 edge_boxes_middle(const sv_edge_boxes *boxes, size_t slot) {
    return (sv_vec3){boxes->middle[0][slot], boxes->middle[1][slot], boxes->middle[2][slot]};
}

static inline sv_vec3 edge_boxes_half(const sv_edge_boxes *boxes, size_t slot) {
    return (sv_vec3){boxes->half[0][slot], boxes->half[1][slot], boxes->half[2][slot]};
}

#endif
