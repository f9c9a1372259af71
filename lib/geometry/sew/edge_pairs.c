/* Finding the boundary edges that lie side by side. Each edge searches a tree of all edges for
 * those within its gap. Two edges are compared by projecting both onto their mean direction. */
#include "geometry/base/arrays.h"
#include "geometry/base/job.h"
#include "geometry/bvh/edge_tree.h"
#include "geometry/sew/contacts.h"

/* Garments take about 50 steps and make one or two pairs for each edge. */
enum {
    EXPECTED_STEPS_PER_EDGE = 50,
    MAX_STEPS_PER_EDGE = 1000,
    BASE_STEPS = 50000000,
    MAX_PAIRS_PER_EDGE = 16,
    BASE_PAIRS = 100000,
};

static const double MIN_COSINE = 0.7; /* of the angle between two edges: about 45 degrees */

/* Shares of an edge's length. */
static const double DEFAULT_GAP = 0.25;
static const double ROUNDING = 1e-9;
static const double MIN_SHARED_LENGTH = 1e-6;

typedef struct search {
    const sv_borders *borders;
    const sv_edge_tree *tree;
    double max_gap;
    sv_job *job;
    sv_array *pairs;
    uint64_t steps;
    uint32_t edge;        /* the one that searches */
    sv_vec3 middle, half; /* its box, grown by its gap */
} search;

static double gap_of(const search *s, uint32_t edge) {
    double length = s->borders->edges[edge].length;
    return (s->max_gap >= 0 ? s->max_gap : DEFAULT_GAP * length) + ROUNDING * length;
}

static const sv_vec3 *ends_of(const sv_borders *borders, uint32_t edge) {
    return &borders->points[borders->ends[edge].v1];
}

/* Completes a pair that has its edges and gap. False when the edges are no pair. */
static bool measure_pair(const sv_borders *borders, sv_edge_pair *pair) {
    const sv_border_edge *a = &borders->edges[pair->edges[0]];
    const sv_border_edge *b = &borders->edges[pair->edges[1]];
    double cosine = vec3_dot(a->direction, b->direction);
    pair->is_opposed = cosine < 0;
    sv_vec3 axis = vec3_add(a->direction, vec3_scale(b->direction, pair->is_opposed ? -1 : 1));
    if (fabs(cosine) < MIN_COSINE || !vec3_normalize(axis, &axis)) {
        return false;
    }
    const sv_vec3 *ends[2] = {ends_of(borders, pair->edges[0]), ends_of(borders, pair->edges[1])};
    double along[2][2];
    for (int i = 0; i < 4; i++) {
        along[i / 2][i % 2] = vec3_dot(vec3_sub(ends[i / 2][i % 2], ends[0][0]), axis);
    }
    double shared[2] = {fmax(0, fmin(along[1][0], along[1][1])),
                        fmin(along[0][1], fmax(along[1][0], along[1][1]))};
    if (!(shared[1] - shared[0] > MIN_SHARED_LENGTH * fmin(a->length, b->length))) {
        return false;
    }
    for (int end = 0; end < 2; end++) {
        sv_vec3 points[2];
        for (int side = 0; side < 2; side++) {
            double t = (shared[end] - along[side][0]) / (along[side][1] - along[side][0]);
            pair->t[side][end] = t;
            points[side] = vec3_lerp(ends[side][0], ends[side][1], t);
        }
        pair->distances[end] = vec3_distance(points[0], points[1]);
    }
    return pair->distances[0] <= pair->gap && pair->distances[1] <= pair->gap;
}

/* Only the longer edge is sure to reach the other, so it is the one that records the pair. */
static bool try_edge(search *s, uint32_t other) {
    int order = compare_numbers(s->borders->edges[s->edge].length, s->borders->edges[other].length);
    if (order < 0 || (order == 0 && other <= s->edge)) {
        return true;
    }
    sv_edge_pair pair = {.edges = {lower_of(s->edge, other), higher_of(s->edge, other)},
                         .gap = gap_of(s, s->edge)};
    return !measure_pair(s->borders, &pair) || array_push(s->pairs, &pair, sizeof pair);
}

static bool is_over_limit(const search *s) {
    uint64_t edges = s->borders->edge_count;
    return s->steps > BASE_STEPS + MAX_STEPS_PER_EDGE * edges ||
           s->pairs->count > BASE_PAIRS + MAX_PAIRS_PER_EDGE * edges;
}

static bool reaches(const search *s, const sv_edge_boxes *boxes, uint32_t slot) {
    sv_vec3 offset = vec3_sub(edge_boxes_middle(boxes, slot), s->middle);
    sv_vec3 reach = vec3_add(edge_boxes_half(boxes, slot), s->half);
    return fabs(offset.x) <= reach.x && fabs(offset.y) <= reach.y && fabs(offset.z) <= reach.z;
}

static bool search_node(search *s, const sv_edge_node *node) {
    bool ok = true;
    s->steps += node->child_count;
    for (uint32_t slot = 0; ok && slot < node->child_count; slot++) {
        if (!reaches(s, &node->boxes, slot)) {
            continue;
        }
        if (!node->is_leaf[slot]) {
            ok = search_node(s, &s->tree->nodes[node->index[slot]]);
            continue;
        }
        const sv_edge_leaf *leaf = &s->tree->leaves[node->index[slot]];
        s->steps += leaf->edge_count;
        for (uint32_t i = 0; ok && i < leaf->edge_count; i++) {
            ok = try_edge(s, leaf->first_edge + i);
        }
    }
    return ok;
}

static bool search_from(search *s, uint32_t edge) {
    const sv_vec3 *ends = ends_of(s->borders, edge);
    sv_vec3 half = vec3_scale(vec3_sub(ends[1], ends[0]), 0.5);
    double gap = gap_of(s, edge);
    uint64_t steps_before = s->steps;
    s->edge = edge;
    s->middle = vec3_add(ends[0], half);
    s->half = (sv_vec3){fabs(half.x) + gap, fabs(half.y) + gap, fabs(half.z) + gap};
    return search_node(s, &s->tree->nodes[0]) && job_advance(s->job, s->steps - steps_before);
}

static int by_edges(const void *left, const void *right) {
    const sv_edge_pair *a = left;
    const sv_edge_pair *b = right;
    int order = compare_indices(a->edges[0], b->edges[0]);
    return order != 0 ? order : compare_indices(a->edges[1], b->edges[1]);
}

sv_status sv_edge_pairs_find(const sv_borders *borders, double max_gap, sv_job *job,
                             sv_array *pairs, sv_error *error) {
    uint32_t count = borders->edge_count;
    if (count == 0) {
        return SV_OK;
    }
    job_begin_stage(job, SV_PHASE_SEARCH_TREES, 0.7, (uint64_t)count * EXPECTED_STEPS_PER_EDGE);
    sv_edge_tree *tree = sv_edge_tree_create(borders->points, borders->ends, count, job);
    search s = {.borders = borders, .tree = tree, .max_gap = max_gap, .job = job, .pairs = pairs};
    bool ok = tree != NULL;
    for (uint32_t edge = 0; ok && edge < count && !is_over_limit(&s); edge++) {
        ok = search_from(&s, edge);
    }
    sv_edge_tree_destroy(tree);
    if (is_over_limit(&s)) {
        return SV_FAIL(error, SV_TOO_LARGE,
                       "too many boundary edges lie near each other to find seams in reasonable "
                       "time; choose a smaller max_gap, or move stacked panels apart");
    }
    if (ok && pairs->count > 0) {
        ok = sv_job_sort(job, pairs->items, pairs->count, sizeof(sv_edge_pair), by_edges);
    }
    return ok ? SV_OK : job_fail(job, error);
}

sv_edge_pair *sv_edge_pair_of(const sv_array *pairs, uint32_t a, uint32_t b) {
    sv_edge_pair key = {.edges = {lower_of(a, b), higher_of(a, b)}};
    return bsearch(&key, pairs->items, pairs->count, sizeof key, by_edges);
}
