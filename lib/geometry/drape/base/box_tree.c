#include "geometry/drape/base/box_tree.h"

enum {
    LEAF_TRIANGLES = 4,
    MOST_UNEVEN_LEVELS = 32, /* below these, nodes are halved by count, which bounds the depth */
    STACK_SIZE = MOST_UNEVEN_LEVELS + 34,
};

static double coordinate(sv_vec3 point, int axis) {
    return axis == 0 ? point.x : axis == 1 ? point.y : point.z;
}

/* Parts the triangles at the middle of their centres' longest side, and counts the first part. */
static uint32_t partition(uint32_t *order, uint32_t count, const sv_vec3 *centres) {
    sv_box box = box_around(centres[order[0]]);
    for (uint32_t i = 1; i < count; i++) {
        box_include(&box, centres[order[i]]);
    }
    sv_vec3 size = vec3_sub(box.max, box.min);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    double middle = coordinate(box.min, axis) + coordinate(size, axis) / 2;
    uint32_t low = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t triangle = order[i];
        if (coordinate(centres[triangle], axis) < middle) {
            order[i] = order[low];
            order[low++] = triangle;
        }
    }
    return low;
}

static void split(sv_box_tree *tree, uint32_t index, const sv_vec3 *centres, int level,
                  sv_job *job) {
    sv_tree_node leaf = tree->nodes[index];
    if (leaf.count <= LEAF_TRIANGLES || !job_advance(job, leaf.count / LEAF_TRIANGLES)) {
        return;
    }
    uint32_t low =
        level < MOST_UNEVEN_LEVELS ? partition(tree->order + leaf.first, leaf.count, centres) : 0;
    low = low > 0 && low < leaf.count ? low : leaf.count / 2;
    uint32_t child = tree->node_count;
    tree->node_count += 2;
    tree->nodes[index] = (sv_tree_node){.first = child};
    tree->nodes[child] = (sv_tree_node){.first = leaf.first, .count = low};
    tree->nodes[child + 1] = (sv_tree_node){.first = leaf.first + low, .count = leaf.count - low};
    split(tree, child, centres, level + 1, job);
    split(tree, child + 1, centres, level + 1, job);
}

bool sv_box_tree_build(sv_box_tree *tree, sv_pool *pool, sv_job *job) {
    uint32_t count = tree->triangle_count;
    tree->order = pool_take(pool, count, sizeof *tree->order);
    tree->boxes = pool_take(pool, count, sizeof *tree->boxes);
    tree->nodes = pool_take(pool, 2 * (size_t)count, sizeof *tree->nodes);
    sv_vec3 *centres = array_of_zeros(count, sizeof *centres);
    bool has_memory = !pool->has_failed && centres != NULL;
    tree->node_count = 0;
    if (has_memory && count > 0) {
        for (uint32_t t = 0; t < count; t++) {
            sv_corners corners = corners_of(tree->points, tree->triangles[t]);
            centres[t] = centre_of(&corners);
            tree->order[t] = t;
        }
        tree->nodes[tree->node_count++].count = count;
        split(tree, 0, centres, 0, job);
        sv_box_tree_refit(tree, 0);
    }
    free(centres);
    return has_memory && job_continues(job);
}

static void include_box(sv_box *box, const sv_box *other) {
    box_include(box, other->min);
    box_include(box, other->max);
}

static sv_corners corners_at(const sv_box_tree *tree, uint32_t place) {
    return corners_of(tree->points, tree->triangles[tree->order[place]]);
}

/* Children come after their parent, so one pass from the end will do. */
void sv_box_tree_refit(sv_box_tree *tree, double margin) {
    sv_vec3 spare = {margin, margin, margin};
    for (uint32_t place = 0; place < tree->triangle_count; place++) {
        sv_corners corners = corners_at(tree, place);
        sv_box box = box_around(corners.at[0]);
        box_include(&box, corners.at[1]);
        box_include(&box, corners.at[2]);
        tree->boxes[place] = (sv_box){vec3_sub(box.min, spare), vec3_add(box.max, spare)};
    }
    for (uint32_t index = tree->node_count; index-- > 0;) {
        sv_tree_node *node = &tree->nodes[index];
        if (node->count == 0) {
            node->box = tree->nodes[node->first].box;
            include_box(&node->box, &tree->nodes[node->first + 1].box);
            continue;
        }
        node->box = tree->boxes[node->first];
        for (uint32_t i = 1; i < node->count; i++) {
            include_box(&node->box, &tree->boxes[node->first + i]);
        }
    }
}

/* Nearest points */

static double squared_distance_to_box(const sv_box *box, sv_vec3 point) {
    sv_vec3 offset = {point.x - clamped(point.x, box->min.x, box->max.x),
                      point.y - clamped(point.y, box->min.y, box->max.y),
                      point.z - clamped(point.z, box->min.z, box->max.z)};
    return vec3_dot(offset, offset);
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

bool sv_box_tree_find_nearest(const sv_box_tree *tree, sv_vec3 point, sv_nearest *nearest) {
    double before = nearest->squared_distance;
    uint32_t stack[STACK_SIZE];
    stack[0] = 0;
    for (uint32_t depth = tree->node_count > 0; depth > 0;) {
        const sv_tree_node *node = &tree->nodes[stack[--depth]];
        if (squared_distance_to_box(&node->box, point) >= nearest->squared_distance) {
            continue;
        }
        if (node->count == 0) {
            const sv_tree_node *children = &tree->nodes[node->first];
            bool second_is_nearer = squared_distance_to_box(&children[1].box, point) <
                                    squared_distance_to_box(&children[0].box, point);
            stack[depth++] = node->first + !second_is_nearer;
            stack[depth++] = node->first + second_is_nearer;
        }
        for (uint32_t place = node->first; place < node->first + node->count; place++) {
            if (squared_distance_to_box(&tree->boxes[place], point) < nearest->squared_distance) {
                sv_corners corners = corners_at(tree, place);
                offer_triangle(nearest, point, &corners);
            }
        }
    }
    return nearest->squared_distance < before;
}

/* Segments */

static bool segment_meets_box(const sv_box *box, sv_vec3 from, sv_vec3 inverse_span) {
    double enters = 0;
    double leaves = 1;
    for (int axis = 0; axis < 3; axis++) {
        double start = coordinate(from, axis);
        double low = (coordinate(box->min, axis) - start) * coordinate(inverse_span, axis);
        double high = (coordinate(box->max, axis) - start) * coordinate(inverse_span, axis);
        enters = larger(enters, smaller(low, high));
        leaves = smaller(leaves, larger(low, high));
    }
    return enters <= leaves + 1e-9;
}

static double inverse_of(double span) {
    return fabs(span) > 1e-30 ? 1 / span : 1e30;
}

uint32_t sv_box_tree_count_crossings(const sv_box_tree *tree, sv_vec3 from, sv_vec3 to,
                                     double *last) {
    sv_vec3 span = vec3_sub(to, from);
    sv_vec3 inverse_span = {inverse_of(span.x), inverse_of(span.y), inverse_of(span.z)};
    uint32_t crossings = 0;
    uint32_t stack[STACK_SIZE];
    stack[0] = 0;
    for (uint32_t depth = tree->node_count > 0; depth > 0;) {
        const sv_tree_node *node = &tree->nodes[stack[--depth]];
        if (!segment_meets_box(&node->box, from, inverse_span)) {
            continue;
        }
        if (node->count == 0) {
            stack[depth++] = node->first;
            stack[depth++] = node->first + 1;
        }
        for (uint32_t place = node->first; place < node->first + node->count; place++) {
            sv_corners corners = corners_at(tree, place);
            double share = 0;
            crossings += segment_crosses(from, to, &corners, &share);
            *last = larger(*last, share);
        }
    }
    return crossings;
}

/* Pairs */

typedef struct pair_search {
    const sv_box_tree *tree;
    sv_pair_visitor *visit;
    void *context;
} pair_search;

/* Without branches, which would be mispredicted half of the time. */
static bool boxes_overlap(const sv_box *a, const sv_box *b) {
    return (a->min.x <= b->max.x) & (b->min.x <= a->max.x) & (a->min.y <= b->max.y) &
           (b->min.y <= a->max.y) & (a->min.z <= b->max.z) & (b->min.z <= a->max.z);
}

static bool visit_leaves(const pair_search *search, const sv_tree_node *a, const sv_tree_node *b) {
    const sv_box_tree *tree = search->tree;
    for (uint32_t i = a->first; i < a->first + a->count; i++) {
        for (uint32_t j = a == b ? i + 1 : b->first; j < b->first + b->count; j++) {
            if (boxes_overlap(&tree->boxes[i], &tree->boxes[j]) &&
                !search->visit(search->context, tree->order[i], tree->order[j])) {
                return false;
            }
        }
    }
    return true;
}

static double girth_of(const sv_box *box) {
    sv_vec3 size = vec3_sub(box->max, box->min);
    return size.x + size.y + size.z;
}

static bool visit_between(const pair_search *search, const sv_tree_node *a, const sv_tree_node *b) {
    if (a->count > 0 && b->count > 0) {
        return visit_leaves(search, a, b);
    }
    bool opens_a = b->count > 0 || (a->count == 0 && girth_of(&a->box) > girth_of(&b->box));
    const sv_tree_node *children = &search->tree->nodes[opens_a ? a->first : b->first];
    const sv_tree_node *other = opens_a ? b : a;
    for (int i = 0; i < 2; i++) {
        if (boxes_overlap(&children[i].box, &other->box) &&
            !visit_between(search, &children[i], other)) {
            return false;
        }
    }
    return true;
}

bool sv_box_tree_visit_pairs(const sv_box_tree *tree, sv_pair_visitor *visit, void *context) {
    pair_search search = {tree, visit, context};
    bool goes_on = true;
    for (uint32_t index = 0; goes_on && index < tree->node_count; index++) {
        const sv_tree_node *node = &tree->nodes[index];
        goes_on = node->count > 0 ? visit_leaves(&search, node, node)
                                  : visit_between(&search, &tree->nodes[node->first],
                                                  &tree->nodes[node->first + 1]);
    }
    return goes_on;
}
