/* The boxes are floats, and only rule triangles out. Answers come from the triangles, as doubles.
 */
#include "geometry/drape/base/box_tree.h"

#include "geometry/drape/base/bisect.h"

/* Covers the rounding to floats, of the boxes and of what is tested against them. */
static const double ROUNDING_MARGIN = 2e-5;

enum {
    STACK_SIZE = (LANES - 1) * MOST_TREE_LEVELS + 1
};

typedef struct node_id {
    uint32_t level;
    uint32_t index;
} node_id;

static const sv_boxes *boxes_of(const sv_box_tree *tree, node_id node) {
    return &tree->nodes[tree->level_starts[node.level] + node.index];
}

static node_id child_of(node_id node, unsigned lane) {
    return (node_id){node.level - 1, LANES * node.index + lane};
}

static sv_corners corners_in(const sv_box_tree *tree, uint32_t leaf, unsigned lane) {
    return corners_of(tree->points, tree->triangles[tree->order[LANES * leaf + lane]]);
}

/* Building */

/* The first part has a power of two of the triangles, so every node but the last is full. */
static void sort_centres(sv_numbered_point *centres, uint32_t count, sv_job *job) {
    if (count <= LANES || !job_advance(job, count / LANES)) {
        return;
    }
    uint32_t low = UINT32_C(1) << (31 - __builtin_clz(count - 1));
    sv_bisect(centres, count, low);
    sort_centres(centres, low, job);
    sort_centres(centres + low, count - low, job);
}

static uint32_t plan_levels(sv_box_tree *tree) {
    uint32_t total = 0;
    uint32_t count = packs_for(tree->triangle_count);
    for (tree->level_count = 0; count > 0; count = count > 1 ? packs_for(count) : 0) {
        total += count;
        tree->level_starts[++tree->level_count] = total;
    }
    return total;
}

bool sv_box_tree_build(sv_box_tree *tree, sv_pool *pool, sv_job *job) {
    uint32_t count = tree->triangle_count;
    uint32_t node_count = plan_levels(tree);
    tree->order = pool_take(pool, count, sizeof *tree->order);
    tree->nodes = pool_take(pool, node_count, sizeof *tree->nodes);
    sv_numbered_point *centres = array_of_zeros(count, sizeof *centres);
    if (pool->has_failed || centres == NULL) {
        free(centres);
        return false;
    }
    for (uint32_t t = 0; t < count; t++) {
        sv_corners corners = corners_of(tree->points, tree->triangles[t]);
        centres[t] = numbered_point(centre_of(&corners), t);
    }
    sort_centres(centres, count, job);
    for (uint32_t place = 0; place < count; place++) {
        tree->order[place] = centres[place].number;
    }
    free(centres);
    for (uint32_t node = 0; node < node_count; node++) {
        tree->nodes[node] = (sv_boxes){x4_of(lanes_of(INFINITY)), x4_of(lanes_of(-INFINITY))};
    }
    for (uint32_t leaf = 0; leaf < packs_for(count); leaf++) {
        sv_box_tree_fit_leaf(tree, leaf, 0);
    }
    sv_box_tree_fit_branches(tree);
    return job_continues(job);
}

void sv_box_tree_fit_leaf(sv_box_tree *tree, uint32_t leaf, double margin) {
    float spare = (float)(margin + ROUNDING_MARGIN);
    for (unsigned lane = 0; lane < LANES && LANES * leaf + lane < tree->triangle_count; lane++) {
        const uint32_t *v = tree->triangles[tree->order[LANES * leaf + lane]].v;
        sv_lanes a = single_of(tree->points[v[0]]);
        sv_lanes b = single_of(tree->points[v[1]]);
        sv_lanes c = single_of(tree->points[v[2]]);
        x4_set_lane(&tree->nodes[leaf].min, lane, lanes_min(a, lanes_min(b, c)) - spare);
        x4_set_lane(&tree->nodes[leaf].max, lane, lanes_max(a, lanes_max(b, c)) + spare);
    }
}

static sv_lanes min_of(const sv_boxes *boxes) {
    return (sv_lanes){least_lane(boxes->min.x), least_lane(boxes->min.y), least_lane(boxes->min.z)};
}

static sv_lanes max_of(const sv_boxes *boxes) {
    return (sv_lanes){greatest_lane(boxes->max.x), greatest_lane(boxes->max.y),
                      greatest_lane(boxes->max.z)};
}

void sv_box_tree_fit_branches(sv_box_tree *tree) {
    for (uint32_t level = 1; level < tree->level_count; level++) {
        const sv_boxes *children = &tree->nodes[tree->level_starts[level - 1]];
        sv_boxes *parents = &tree->nodes[tree->level_starts[level]];
        for (uint32_t i = 0; children + i < parents; i++) {
            x4_set_lane(&parents[i / LANES].min, i % LANES, min_of(&children[i]));
            x4_set_lane(&parents[i / LANES].max, i % LANES, max_of(&children[i]));
        }
    }
}

/* Nearest points */

static sv_lanes squared_distances(const sv_boxes *boxes, sv_vec3x4 point) {
    sv_vec3x4 beyond = x4_max(x4_sub(boxes->min, point), x4_sub(point, boxes->max));
    beyond = x4_max(beyond, x4_of(lanes_of(0)));
    return x4_dot(beyond, beyond);
}

static void offer(sv_nearest *nearest, sv_vec3 point, sv_vec3 candidate) {
    sv_vec3 offset = vec3_sub(point, candidate);
    if (vec3_dot(offset, offset) < nearest->squared_distance) {
        *nearest = (sv_nearest){candidate, vec3_dot(offset, offset)};
    }
}

static void offer_triangle(sv_nearest *nearest, sv_vec3 point, const sv_corners *triangle) {
    const sv_vec3 *at = triangle->at;
    double weights[3] = {-1, -1, -1};
    project_on_triangle(point, triangle, weights);
    if (weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0) {
        sv_vec3 projection = moved(at[0], vec3_sub(at[1], at[0]), weights[1]);
        offer(nearest, point, moved(projection, vec3_sub(at[2], at[0]), weights[2]));
        return;
    }
    for (int i = 0; i < 3; i++) {
        if (weights[i] < 0) {
            sv_vec3 start = at[(i + 1) % 3];
            sv_vec3 edge = vec3_sub(at[(i + 2) % 3], start);
            double share = vec3_dot(vec3_sub(point, start), edge) / (vec3_dot(edge, edge) + 1e-30);
            offer(nearest, point, moved(start, edge, clamped(share, 0, 1)));
        }
    }
}

/* Opens the nearest box first, which is the likeliest to rule out the others. */
static void find_nearest_in(const sv_box_tree *tree, node_id node, sv_vec3 point,
                            sv_nearest *nearest) {
    sv_lanes distances = squared_distances(boxes_of(tree, node), x4_of(single_of(point)));
    for (float least; (least = least_lane(distances)) < nearest->squared_distance;) {
        unsigned bits = lanes_bits(distances == least);
        unsigned lane = take_lane(&bits);
        distances = lanes_choose((sv_lane_mask){0, 1, 2, 3} == (int32_t)lane, lanes_of(INFINITY),
                                 distances);
        if (node.level > 0) {
            find_nearest_in(tree, child_of(node, lane), point, nearest);
        } else {
            sv_corners corners = corners_in(tree, node.index, lane);
            offer_triangle(nearest, point, &corners);
        }
    }
}

bool sv_box_tree_find_nearest(const sv_box_tree *tree, sv_vec3 point, sv_nearest *nearest) {
    double before = nearest->squared_distance;
    if (tree->level_count > 0) {
        find_nearest_in(tree, (node_id){tree->level_count - 1, 0}, point, nearest);
    }
    return nearest->squared_distance < before;
}

/* Segments */

static unsigned boxes_on_segment(const sv_boxes *boxes, sv_vec3x4 from, sv_vec3x4 inverse_span) {
    sv_vec3x4 low = x4_sub(boxes->min, from);
    sv_vec3x4 high = x4_sub(boxes->max, from);
    low = (sv_vec3x4){low.x * inverse_span.x, low.y * inverse_span.y, low.z * inverse_span.z};
    high = (sv_vec3x4){high.x * inverse_span.x, high.y * inverse_span.y, high.z * inverse_span.z};
    sv_vec3x4 near = x4_min(low, high);
    sv_vec3x4 far = x4_max(low, high);
    sv_lanes enters = lanes_max(lanes_max(near.x, near.y), lanes_max(near.z, lanes_of(0)));
    sv_lanes leaves = lanes_min(lanes_min(far.x, far.y), lanes_min(far.z, lanes_of(1)));
    return lanes_bits((enters <= leaves) & (boxes->min.x <= boxes->max.x));
}

static double inverse_of(double span) {
    return fabs(span) > 1e-20 ? 1 / span : 1e20;
}

uint32_t sv_box_tree_count_crossings(const sv_box_tree *tree, sv_vec3 from, sv_vec3 to,
                                     double *last) {
    sv_vec3 span = vec3_sub(to, from);
    sv_vec3 inverse = {inverse_of(span.x), inverse_of(span.y), inverse_of(span.z)};
    sv_vec3x4 inverse_span = x4_of(single_of(inverse));
    sv_vec3x4 start = x4_of(single_of(from));
    uint32_t crossings = 0;
    node_id stack[STACK_SIZE];
    stack[0] = (node_id){tree->level_count - 1, 0};
    for (uint32_t depth = tree->level_count > 0; depth > 0;) {
        node_id node = stack[--depth];
        unsigned bits = boxes_on_segment(boxes_of(tree, node), start, inverse_span);
        while (bits != 0 && node.level > 0) {
            stack[depth++] = child_of(node, take_lane(&bits));
        }
        while (bits != 0) {
            sv_corners corners = corners_in(tree, node.index, take_lane(&bits));
            double share = 0;
            crossings += segment_crosses(from, to, &corners, &share);
            *last = larger(*last, share);
        }
    }
    return crossings;
}

/* Pairs */

/* Starts from the leaf's later siblings at each level, so earlier leaves are never met. */
bool sv_box_tree_visit_near(const sv_box_tree *tree, uint32_t leaf, sv_leaf_visitor *visit,
                            void *context) {
    sv_vec3x4 min = x4_of(min_of(&tree->nodes[leaf]));
    sv_vec3x4 max = x4_of(max_of(&tree->nodes[leaf]));
    node_id stack[STACK_SIZE + LANES * MOST_TREE_LEVELS];
    uint32_t depth = 0;
    stack[depth++] = (node_id){0, leaf};
    for (uint32_t level = 1, index = leaf; level < tree->level_count; level++, index /= LANES) {
        node_id parent = {level, index / LANES};
        unsigned later = ~1U << index % LANES;
        for (unsigned bits = boxes_overlapping(boxes_of(tree, parent), min, max) & later; bits;) {
            stack[depth++] = child_of(parent, take_lane(&bits));
        }
    }
    while (depth > 0) {
        node_id node = stack[--depth];
        if (node.level == 0) {
            if (!visit(context, leaf, node.index)) {
                return false;
            }
            continue;
        }
        for (unsigned bits = boxes_overlapping(boxes_of(tree, node), min, max); bits != 0;) {
            stack[depth++] = child_of(node, take_lane(&bits));
        }
    }
    return true;
}
