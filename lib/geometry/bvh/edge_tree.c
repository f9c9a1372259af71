/* Builds the edge tree by splits near the median. A leaf is a few edges that follow each other in a
 * loop: those lie together already, so there is less to sort and no list of ids to keep. */
#include "geometry/bvh/edge_tree.h"

#include "geometry/base/arrays.h"
#include "geometry/base/job.h"
#include "geometry/base/vector.h"

#include <stdlib.h>

enum {
    MAX_PARTITION_ROUNDS = 48
};

/* A leaf, while it is being sorted. */
typedef struct leaf {
    sv_vec3 centre;
    double key; /* the centre, along the axis being split */
    uint32_t index;
} leaf;

static sv_box box_of_leaf(const sv_edge_leaf *run) {
    sv_box box = box_around(run->points[0]);
    for (uint32_t i = 1; i <= run->edge_count; i++) {
        box_include(&box, run->points[i]);
    }
    return box;
}

/* How many of `count` edges go into the leaf that starts with the first. */
static uint32_t run_length(const sv_edge *edges, uint32_t count) {
    uint32_t length = 1;
    while (length < count && length < EDGE_TREE_WIDTH && edges[length].v1 == edges[length - 1].v2) {
        length++;
    }
    return length;
}

static size_t count_leaves(const sv_edge *edges, uint32_t count) {
    size_t leaf_count = 0;
    for (uint32_t edge = 0; edge < count; edge += run_length(edges + edge, count - edge)) {
        leaf_count++;
    }
    return leaf_count;
}

static bool cut_into_leaves(sv_edge_tree *tree, sv_job *job, const sv_vec3 *vertices,
                            const sv_edge *edges, uint32_t count, leaf *leaves) {
    for (uint32_t edge = 0, index = 0; edge < count && job_tick(job, index); index++) {
        sv_edge_leaf *run = &tree->leaves[index];
        run->first_edge = edge;
        run->edge_count = run_length(edges + edge, count - edge);
        run->points[0] = vertices[edges[edge].v1];
        for (uint32_t i = 1; i <= run->edge_count; i++) {
            run->points[i] = vertices[edges[edge++].v2];
        }
        sv_box box = box_of_leaf(run);
        leaves[index].centre = vec3_add(vec3_scale(box.min, 0.5), vec3_scale(box.max, 0.5));
        leaves[index].index = index;
    }
    return job_continues(job);
}

static void key_by_widest_axis(leaf *leaves, size_t count) {
    sv_box box = box_around(leaves[0].centre);
    for (size_t i = 1; i < count; i++) {
        box_include(&box, leaves[i].centre);
    }
    sv_vec3 size = vec3_sub(box.max, box.min);
    bool along_x = size.x >= size.y && size.x >= size.z;
    bool along_y = !along_x && size.y >= size.z;
    sv_vec3 axis = {along_x, along_y, !along_x && !along_y};
    for (size_t i = 0; i < count; i++) {
        leaves[i].key = vec3_dot(leaves[i].centre, axis);
    }
}

/* Hoare's partition of low..high. Returns a position below `high`: no key up to it exceeds one
 * after it. */
static size_t partition(leaf *leaves, size_t low, size_t high) {
    double pivot = leaves[low + (high - low) / 2].key;
    for (;; low++, high--) {
        while (leaves[low].key < pivot) {
            low++;
        }
        while (leaves[high].key > pivot) {
            high--;
        }
        if (low >= high) {
            return high;
        }
        leaf swapped = leaves[low];
        leaves[low] = leaves[high];
        leaves[high] = swapped;
    }
}

/* Puts the lowest keys before `position`. Any split gives right answers, so the rounds are bounded,
 * which keeps this linear when the pivots are bad. */
static void split_at(leaf *leaves, size_t count, size_t position) {
    size_t low = 0;
    size_t high = count - 1;
    for (int round = 0; low < high && round < MAX_PARTITION_ROUNDS; round++) {
        size_t last_low = partition(leaves, low, high);
        if (position <= last_low) {
            high = last_low;
        } else {
            low = last_low + 1;
        }
    }
}

/* The leaves of each full child of a node over `count` leaves. */
static size_t share_of_child(size_t count) {
    size_t share = 1;
    while (share * EDGE_TREE_WIDTH < count) {
        share *= EDGE_TREE_WIDTH;
    }
    return share;
}

static size_t count_nodes(size_t leaf_count) {
    size_t share = share_of_child(leaf_count);
    size_t in_full_children = leaf_count / share * ((share - 1) / (EDGE_TREE_WIDTH - 1));
    size_t rest = leaf_count % share;
    return 1 + in_full_children + (rest > 1 ? count_nodes(rest) : 0);
}

static sv_box add_node(sv_edge_tree *tree, sv_job *job, leaf *leaves, size_t count);

static sv_box add_child(sv_edge_tree *tree, sv_job *job, sv_edge_node *node, leaf *leaves,
                        size_t count) {
    size_t slot = node->child_count++;
    sv_box box;
    if (count == 1) {
        node->index[slot] = leaves->index;
        node->is_leaf[slot] = true;
        box = box_of_leaf(&tree->leaves[leaves->index]);
    } else {
        node->index[slot] = (uint32_t)tree->node_count;
        box = add_node(tree, job, leaves, count);
    }
    edge_boxes_set(&node->boxes, slot, box.min, box.max);
    return box;
}

/* Splits the leaves until each part is at most a `share`. */
static sv_box add_children(sv_edge_tree *tree, sv_job *job, sv_edge_node *node, leaf *leaves,
                           size_t count, size_t share) {
    if (count <= share) {
        return add_child(tree, job, node, leaves, count);
    }
    if (!job_advance(job, count)) {
        return box_around(leaves->centre); /* any box, since the tree will be dropped */
    }
    size_t lower = count > 3 * share ? 2 * share : share;
    key_by_widest_axis(leaves, count);
    split_at(leaves, count, lower);
    sv_box box = add_children(tree, job, node, leaves, lower, share);
    sv_box upper = add_children(tree, job, node, leaves + lower, count - lower, share);
    box_include(&box, upper.min);
    box_include(&box, upper.max);
    return box;
}

static sv_box add_node(sv_edge_tree *tree, sv_job *job, leaf *leaves, size_t count) {
    sv_edge_node *node = &tree->nodes[tree->node_count++];
    return add_children(tree, job, node, leaves, count, share_of_child(count));
}

sv_edge_tree *sv_edge_tree_create(const sv_vec3 *vertices, const sv_edge *edges, uint32_t count,
                                  sv_job *job) {
    size_t leaf_count = count_leaves(edges, count);
    sv_edge_tree *tree = calloc(1, sizeof *tree + count_nodes(leaf_count) * sizeof(sv_edge_node));
    if (tree == NULL) {
        return NULL;
    }
    tree->leaf_count = leaf_count;
    tree->leaves = array_of_zeros(leaf_count, sizeof *tree->leaves);
    leaf *leaves = array_of_zeros(leaf_count, sizeof *leaves);
    bool is_cut = tree->leaves != NULL && leaves != NULL &&
                  cut_into_leaves(tree, job, vertices, edges, count, leaves);
    if (is_cut) {
        tree->bounds = add_node(tree, job, leaves, leaf_count);
    }
    free(leaves);
    if (!is_cut || !job_continues(job)) {
        sv_edge_tree_destroy(tree);
        return NULL;
    }
    return tree;
}

void sv_edge_tree_destroy(sv_edge_tree *tree) {
    if (tree != NULL) {
        free(tree->leaves);
        free(tree);
    }
}

size_t sv_edge_tree_memory(const sv_edge_tree *tree) {
    if (tree == NULL) {
        return 0;
    }
    return sizeof *tree + tree->node_count * sizeof(sv_edge_node) +
           tree->leaf_count * sizeof(sv_edge_leaf);
}
