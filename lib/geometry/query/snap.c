/* The nearest point of a boundary, by branch and bound over the edge tree, as in Roussopoulos,
 * Kelley and Vincent, "Nearest Neighbor Queries" (1995).
 *
 * A transform may stretch and shear, so the target cannot be taken to mesh space. Boxes and edges
 * are taken to the target's space instead: world lengths, with the target at the origin and a ray
 * running along +z. */
#include "geometry/query/snap.h"

#include "geometry/base/job.h"
#include "geometry/bvh/edge_tree.h"
#include "geometry/mesh_internal.h"
#include "geometry/space/ray_internal.h"
#include "geometry/space/transform_internal.h"

#include <selvage/boundary.h>

#include <string.h>

/* How near the boxes of the edge tree come to a snap's target, four at a time.
 *
 * Gaps are squared, which saves the roots, and are in units of the whole search's extent, which
 * keeps the squares in range. Where a number leaves the range even so, no box is ruled out. */

/* The compiler's own vectors, of a size that every 64-bit processor has. */
typedef double sv_pair __attribute__((vector_size(16)));
typedef int64_t sv_pair_bits __attribute__((vector_size(16)));

static inline sv_pair pair_of(double value) {
    return (sv_pair){value, value};
}

static inline sv_pair pair_magnitudes(sv_pair pair) {
    return (sv_pair)((sv_pair_bits)pair & INT64_MAX);
}

/* NaN gives 0. */
static inline sv_pair pair_positive_parts(sv_pair pair) {
    return (sv_pair)((sv_pair_bits)pair & (sv_pair_bits)(pair > 0));
}

static inline sv_pair pair_dot(const sv_pair row[3], const double parts[3][EDGE_TREE_WIDTH],
                               size_t slot) {
    return row[0] * (sv_pair){parts[0][slot], parts[0][slot + 1]} +
           row[1] * (sv_pair){parts[1][slot], parts[1][slot + 1]} +
           row[2] * (sv_pair){parts[2][slot], parts[2][slot + 1]};
}

/* One axis of the target's space, as seen from mesh space. */
typedef struct sv_gauge_axis {
    sv_pair row[3];
    sv_pair spread[3]; /* how far a box reaches along it, per unit of the box's size */
    sv_pair shift;
} sv_gauge_axis;

typedef struct sv_box_gauge {
    sv_gauge_axis axes[3];
    sv_pair lengths[3]; /* of the mesh's axes */
    bool is_ray;        /* which covers all of +z */
    double unit;
    double shift_rounding;
} sv_box_gauge;

/* Relative to a box's own coordinates, so that a stray vertex widens no other box. It covers the
 * rounding of the gauge, and the distance within which an edge in the box ties with another. */
static const double BOX_ROUNDING = 64 * DBL_EPSILON;

/* Mesh space goes to the target's by `matrix` without its translation, `shift`, and `frame`.
 * `extent` bounds the terms of that sum. */
static inline void box_gauge_init(sv_box_gauge *gauge, const double matrix[16], sv_vec3 shift,
                                  const sv_vec3 frame[3], bool is_ray, double extent) {
    gauge->unit = 1 / extent;
    gauge->is_ray = is_ray;
    gauge->shift_rounding = vec3_length(shift) * gauge->unit * BOX_ROUNDING;
    for (size_t i = 0; i < 3; i++) {
        sv_gauge_axis *axis = &gauge->axes[i];
        for (size_t column = 0; column < 3; column++) {
            double entry = vec3_dot(frame[i], matrix_column(matrix, column)) * gauge->unit;
            axis->row[column] = pair_of(entry);
            axis->spread[column] = pair_of(fabs(entry));
        }
        gauge->lengths[i] = pair_of(vec3_length(matrix_column(matrix, i)) * gauge->unit);
        axis->shift = pair_of(vec3_dot(frame[i], shift) * gauge->unit);
    }
}

/* The most that a box can measure when it comes within `distance`, with the gauge's own rounding.
 */
static inline double box_gauge_cutoff(const sv_box_gauge *gauge, double distance) {
    double gap = distance * gauge->unit + gauge->shift_rounding;
    return gap * gap + DBL_MIN;
}

/* Boxes that wait their turn. A key is a squared gap's bits, which sort as it does, with the
 * box's slot in place of the last two. */
typedef struct sv_box_queue {
    uint64_t keys[EDGE_TREE_WIDTH]; /* ascending */
    uint32_t taken;
    uint32_t count;
} sv_box_queue;

/* For two boxes, from `slot` on. */
static inline sv_pair squared_gaps(const sv_gauge_axis *axis, const sv_edge_boxes *boxes,
                                   size_t slot, sv_pair rounding, bool is_along_ray) {
    sv_pair centre = pair_dot(axis->row, boxes->middle, slot) + axis->shift;
    sv_pair apart = is_along_ray ? -centre : pair_magnitudes(centre);
    sv_pair gap = pair_positive_parts(apart - pair_dot(axis->spread, boxes->half, slot) - rounding);
    return gap * gap;
}

static inline void order_keys(uint64_t *low, uint64_t *high) {
    uint64_t least = *low < *high ? *low : *high;
    *high = *low ^ *high ^ least;
    *low = least;
}

static inline sv_pair_bits squared_distances(const sv_box_gauge *gauge, const sv_edge_boxes *boxes,
                                             size_t slot) {
    sv_pair rounding = pair_of(0);
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        sv_pair middle = {boxes->middle[i][slot], boxes->middle[i][slot + 1]};
        sv_pair half = {boxes->half[i][slot], boxes->half[i][slot + 1]};
        rounding += gauge->lengths[i] * (pair_magnitudes(middle) + half);
    }
    rounding *= BOX_ROUNDING;
    return (sv_pair_bits)(squared_gaps(&gauge->axes[0], boxes, slot, rounding, false) +
                          squared_gaps(&gauge->axes[1], boxes, slot, rounding, false) +
                          squared_gaps(&gauge->axes[2], boxes, slot, rounding, gauge->is_ray));
}

static inline uint64_t key_of(int64_t square_bits, uint32_t slot, uint32_t count) {
    uint64_t key = (uint64_t)square_bits / EDGE_TREE_WIDTH * EDGE_TREE_WIDTH + slot;
    return slot < count ? key : UINT64_MAX;
}

/* Queues the first `count` boxes, nearest first, without a branch that depends on them. */
static inline void box_gauge_measure(const sv_box_gauge *gauge, const sv_edge_boxes *boxes,
                                     uint32_t count, sv_box_queue *queue) {
    sv_pair_bits first = squared_distances(gauge, boxes, 0);
    sv_pair_bits second = squared_distances(gauge, boxes, 2);
    uint64_t keys[EDGE_TREE_WIDTH] = {key_of(first[0], 0, count), key_of(first[1], 1, count),
                                      key_of(second[0], 2, count), key_of(second[1], 3, count)};
    order_keys(&keys[0], &keys[1]);
    order_keys(&keys[2], &keys[3]);
    order_keys(&keys[0], &keys[2]);
    order_keys(&keys[1], &keys[3]);
    order_keys(&keys[1], &keys[2]);
    *queue = (sv_box_queue){.keys = {keys[0], keys[1], keys[2], keys[3]}, .count = count};
}

/* Takes the nearest box that is left, unless it is beyond the cutoff. */
static inline bool box_queue_take(sv_box_queue *queue, double cutoff, uint32_t *slot) {
    if (queue->taken == queue->count) {
        return false;
    }
    uint64_t key = queue->keys[queue->taken++];
    double square;
    memcpy(&square, &key, sizeof square);
    *slot = key % EDGE_TREE_WIDTH;
    return !(square > cutoff);
}

/* The search. */

enum {
    CACHE_LINE_BYTES = 64,
    /* Of a job. A node's steps include measuring the edges of its leaves. */
    STEPS_PER_NODE = 32,
};

typedef struct candidate {
    uint32_t edge;
    const sv_vec3 *ends;
    double t;
    sv_vec3 offset; /* from the target's nearest point */
    double distance;
    double rounding;
} candidate;

typedef struct search {
    const sv_edge_tree *tree;
    const double *matrix;
    sv_vec3 shift; /* the transform's translation, from the target */
    bool is_ray;
    sv_vec3 frame[3]; /* the target space's axes */
    sv_vec3 axis_lengths;
    double target_rounding;
    double max_distance;
    candidate best;
    sv_box_gauge gauge;
    double cutoff; /* no box that the gauge puts beyond this holds a better edge */
} search;

static sv_vec3 dot_each(const sv_vec3 rows[3], sv_vec3 v) {
    return (sv_vec3){vec3_dot(rows[0], v), vec3_dot(rows[1], v), vec3_dot(rows[2], v)};
}

static void frame_along(sv_vec3 direction, sv_vec3 frame[3]) {
    sv_vec3 aside = fabs(direction.x) < 0.5 ? (sv_vec3){1, 0, 0} : (sv_vec3){0, 1, 0};
    vec3_normalize(vec3_cross(direction, aside), &frame[0]);
    frame[1] = vec3_cross(direction, frame[0]);
    frame[2] = direction;
}

static double rounding_at(const search *s, sv_vec3 vertex) {
    return s->target_rounding + rounding_of_point(vertex, s->axis_lengths);
}

static void set_best(search *s, candidate best) {
    s->best = best;
    s->cutoff = box_gauge_cutoff(&s->gauge, best.distance + best.rounding + 4 * s->target_rounding);
}

static void start_search(search *s, const sv_panel *panel, sv_snap_target target,
                         double max_distance) {
    const double *matrix = panel->transform.matrix;
    *s = (search){
        .tree = panel->mesh->edge_tree,
        .matrix = matrix,
        .shift = vec3_sub(matrix_column(matrix, 3), target.origin),
        .is_ray = vec3_dot(target.direction, target.direction) > 0,
        .frame = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
        .axis_lengths = matrix_axis_lengths(matrix),
        .target_rounding = target.rounding + rounding_of_world_point(target.origin),
        .max_distance = max_distance,
    };
    if (s->is_ray) {
        frame_along(target.direction, s->frame);
    }
    const sv_box *bounds = &s->tree->bounds;
    sv_vec3 farthest = vec3_add(vec3_magnitudes(bounds->min), vec3_magnitudes(bounds->max));
    double extent = vec3_dot(farthest, s->axis_lengths) + vec3_length(s->shift);
    box_gauge_init(&s->gauge, s->matrix, s->shift, s->frame, s->is_ray, extent);
    set_best(s, (candidate){.edge = SV_NONE, .distance = max_distance});
}

static sv_vec3 to_target_space(const search *s, sv_vec3 vertex) {
    sv_vec3 offset = vec3_add(matrix_times_vector(s->matrix, vertex), s->shift);
    return s->is_ray ? dot_each(s->frame, offset) : offset;
}

static sv_vec3 flatten(sv_vec3 point) {
    return (sv_vec3){point.x, point.y, 0};
}

/* Where the segment from `a` to `b` comes nearest to the origin. Within rounding of an end, it is
 * that end, so that the edges at a vertex tie exactly. */
static double nearest_to_origin(sv_vec3 a, sv_vec3 b, double rounding) {
    sv_vec3 along = vec3_sub(b, a);
    double t = clamp_to_unit(-line_parameter(a, along));
    if (t == 0 || t == 1) {
        return t;
    }
    double end = t < 0.5 ? 0 : 1;
    return fabs(t - end) * vec3_length(along) <= rounding ? end : t;
}

/* The ray's origin decides for an edge that runs along the ray, or passes it behind the origin. */
static double nearest_to_ray(sv_vec3 a, sv_vec3 b, double rounding) {
    if (vec3_distance(flatten(a), flatten(b)) > rounding) {
        double t = nearest_to_origin(flatten(a), flatten(b), rounding);
        if (vec3_lerp(a, b, t).z >= 0) {
            return t;
        }
    }
    return nearest_to_origin(a, b, rounding);
}

static candidate measure_edge(const search *s, uint32_t edge, const sv_vec3 ends[2]) {
    sv_vec3 v1 = ends[0];
    sv_vec3 v2 = ends[1];
    sv_vec3 a = to_target_space(s, v1);
    sv_vec3 b = to_target_space(s, v2);
    double rounding = rounding_at(s, v1);
    double t = s->is_ray ? nearest_to_ray(a, b, rounding) : nearest_to_origin(a, b, rounding);
    sv_vec3 offset = vec3_lerp(a, b, t);
    if (s->is_ray && offset.z > 0) {
        offset = flatten(offset);
    }
    sv_vec3 magnitudes = vec3_lerp(vec3_magnitudes(v1), vec3_magnitudes(v2), t);
    return (candidate){edge, ends, t, offset, vec3_length(offset), rounding_at(s, magnitudes)};
}

static bool is_mid_edge(const candidate *c) {
    return c->t > 0 && c->t < 1;
}

static bool beats(const candidate *a, const candidate *b) {
    double rounding = a->rounding + b->rounding;
    if (fabs(a->distance - b->distance) > rounding) {
        return a->distance < b->distance;
    }
    /* Distance hardly changes around its minimum, so a vertex just beside the nearest point seems
     * to tie with it. It does not: only points that coincide, or lie well apart, do. */
    double apart = vec3_distance(a->offset, b->offset);
    if (apart > rounding && apart <= 2 * sqrt(a->distance) * sqrt(rounding)) {
        if (is_mid_edge(a) != is_mid_edge(b)) {
            return is_mid_edge(a);
        }
        if (a->distance != b->distance) {
            return a->distance < b->distance;
        }
    }
    return a->edge < b->edge;
}

static void try_edge(search *s, const sv_edge_leaf *leaf, uint32_t slot) {
    candidate found = measure_edge(s, leaf->first_edge + slot, &leaf->points[slot]);
    bool in_reach = isfinite(found.distance) && found.distance <= s->max_distance + found.rounding;
    if (in_reach && (s->best.edge == SV_NONE || beats(&found, &s->best))) {
        set_best(s, found);
    }
}

/* Measuring an edge costs several times as much as its box. */
static void search_leaf(search *s, const sv_edge_leaf *leaf) {
    sv_edge_boxes boxes;
    for (uint32_t slot = 0; slot < EDGE_TREE_WIDTH; slot++) {
        edge_boxes_set(&boxes, slot, leaf->points[slot], leaf->points[slot + 1]);
    }
    sv_box_queue queue;
    box_gauge_measure(&s->gauge, &boxes, leaf->edge_count, &queue);
    for (uint32_t slot = 0; box_queue_take(&queue, s->cutoff, &slot);) {
        try_edge(s, leaf, slot);
    }
}

/* Inlined by force, or gcc takes it for a function without effect and drops the call. */
__attribute__((always_inline)) static inline void prefetch_bytes(const void *start, size_t size) {
    for (size_t offset = 0; offset < size; offset += CACHE_LINE_BYTES) {
        __builtin_prefetch((const char *)start + offset);
    }
    __builtin_prefetch((const char *)start + size - 1);
}

/* Between two snaps, a server's other work pushes much of the tree out of the cache. */
__attribute__((always_inline)) static inline void prefetch_children(const sv_edge_tree *tree,
                                                                    const sv_edge_node *node) {
    for (uint32_t slot = 0; slot < node->child_count; slot++) {
        if (node->is_leaf[slot]) {
            prefetch_bytes(&tree->leaves[node->index[slot]], sizeof(sv_edge_leaf));
        } else {
            prefetch_bytes(&tree->nodes[node->index[slot]], sizeof(sv_edge_node));
        }
    }
}

static void search_node(search *s, const sv_edge_node *node, sv_job *job) {
    if (!job_advance(job, STEPS_PER_NODE)) {
        return;
    }
    prefetch_children(s->tree, node);
    sv_box_queue queue;
    box_gauge_measure(&s->gauge, &node->boxes, node->child_count, &queue);
    for (uint32_t slot = 0; box_queue_take(&queue, s->cutoff, &slot);) {
        if (node->is_leaf[slot]) {
            search_leaf(s, &s->tree->leaves[node->index[slot]]);
        } else {
            search_node(s, &s->tree->nodes[node->index[slot]], job);
        }
    }
}

bool sv_snap_nearest(const sv_panel *panel, sv_snap_target target, double max_distance, sv_job *job,
                     sv_nearest *nearest) {
    const sv_mesh *mesh = panel->mesh;
    if (mesh->analysis.topology.boundary_edges == 0) {
        return false;
    }
    search s;
    start_search(&s, panel, target, max_distance);
    search_node(&s, mesh->edge_tree->nodes, job);
    if (s.best.edge == SV_NONE) {
        return false;
    }
    sv_vec3 point = vec3_lerp(s.best.ends[0], s.best.ends[1], s.best.t);
    nearest->rounding = s.best.rounding;
    nearest->snap = (sv_snap){
        .point = sv_transform_point(&panel->transform, point),
        .distance = s.best.distance,
        .loop = sv_boundary_loop_of(mesh, s.best.edge),
        .edge = s.best.edge,
        .t = s.best.t,
    };
    return true;
}
