/* Welding finds the vertices that are the same for topology, in two steps. Equal positions are
 * found by hashing, or by sorting when the positions defeat the hash. Positions within a distance
 * are then found by a k-d tree that is searched against itself, as in March, Ram and Gray, "Fast
 * Euclidean minimum spanning tree" (2010).
 *
 * While it runs, `groups` is SV_NONE for a vertex that no triangle uses. */
#include "geometry/analysis/weld.h"

#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/base/job.h"
#include "geometry/base/sets.h"
#include "geometry/base/vector.h"
#include "geometry/space/transform_internal.h"

enum {
    PROBES_PER_VERTEX = 8, /* a sound hash averages under one */
    PREFETCH_DISTANCE = 16,
    NEARBY_STEPS_PER_VERTEX = 250, /* surfaces and clouds take under a hundred */
    NEARBY_BASE_STEPS = 400000000,
};

/* Open addressing, at most half full. A slot is 0, or holds a vertex's index plus one in the bits
 * of `index_mask` and its hash in the others, which saves reading most positions that differ. */
typedef struct position_table {
    uint32_t *slots;
    uint32_t slot_mask;
    uint32_t index_mask;
    uint64_t probes_left;
} position_table;

static int compare_positions(const sv_vec3 *a, const sv_vec3 *b) {
    if (a->x != b->x) {
        return a->x < b->x ? -1 : 1;
    }
    if (a->y != b->y) {
        return a->y < b->y ? -1 : 1;
    }
    return (a->z > b->z) - (a->z < b->z);
}

/* The first vertex at this position, which may be `vertex`. SV_NONE when the probes run out. */
static uint32_t find_or_insert(position_table *table, const sv_vec3 *vertices, uint32_t vertex,
                               uint32_t hash) {
    uint32_t tag = hash & ~table->index_mask;
    for (uint32_t at = hash; table->probes_left > 0; at++, table->probes_left--) {
        uint32_t *slot = &table->slots[at & table->slot_mask];
        if (*slot == 0) {
            *slot = tag | (vertex + 1);
            return vertex;
        }
        uint32_t other = (*slot & table->index_mask) - 1;
        if ((*slot & ~table->index_mask) == tag &&
            compare_positions(&vertices[other], &vertices[vertex]) == 0) {
            return other;
        }
    }
    return SV_NONE;
}

/* False when it gives up, for collisions or for memory, or is cancelled. */
static bool weld_by_hashing(const sv_vec3 *vertices, uint32_t count, sv_job *job,
                            uint32_t *groups) {
    position_table table = {.index_mask = 1, .probes_left = (uint64_t)count * PROBES_PER_VERTEX};
    while (table.index_mask < count) {
        table.index_mask = 2 * table.index_mask + 1;
    }
    table.slot_mask = 2 * table.index_mask + 1;
    table.slots = array_of_zeros((size_t)table.slot_mask + 1, sizeof *table.slots);
    if (table.slots == NULL) {
        return false;
    }
    /* Each hash waits in the place of its answer, so that slots can be fetched ahead. */
    for (uint32_t v = 0; v < count && job_tick(job, v); v++) {
        if (groups[v] != SV_NONE) {
            groups[v] = weld_hash(vertices[v]);
        }
    }
    for (uint32_t v = 0; v < count && table.probes_left > 0 && job_tick(job, v); v++) {
        if (v + PREFETCH_DISTANCE < count) {
            __builtin_prefetch(&table.slots[groups[v + PREFETCH_DISTANCE] & table.slot_mask]);
        }
        if (groups[v] != SV_NONE) {
            uint32_t first = find_or_insert(&table, vertices, v, groups[v]);
            groups[v] = first != SV_NONE ? first : v;
        }
    }
    free(table.slots);
    return table.probes_left > 0 && job_continues(job);
}

typedef struct vertex_reference {
    const sv_vec3 *position;
} vertex_reference;

static int by_position_then_index(const void *left, const void *right) {
    const sv_vec3 *a = ((const vertex_reference *)left)->position;
    const sv_vec3 *b = ((const vertex_reference *)right)->position;
    int order = compare_positions(a, b);
    return order != 0 ? order : (a > b) - (a < b);
}

static bool weld_by_sorting(const sv_vec3 *vertices, uint32_t count, sv_job *job,
                            uint32_t *groups) {
    vertex_reference *sorted = array_of_zeros(count, sizeof *sorted);
    if (sorted == NULL) {
        return false;
    }
    uint32_t used = 0;
    for (uint32_t v = 0; v < count; v++) {
        if (groups[v] != SV_NONE) {
            sorted[used++].position = &vertices[v];
        }
    }
    bool done = sv_job_sort(job, sorted, used, sizeof *sorted, by_position_then_index);
    const sv_vec3 *first = NULL;
    for (uint32_t i = 0; done && i < used; i++) {
        const sv_vec3 *position = sorted[i].position;
        if (first == NULL || compare_positions(first, position) != 0) {
            first = position;
        }
        groups[position - vertices] = (uint32_t)(first - vertices);
    }
    free(sorted);
    return done;
}

/* Welding by distance. A pair of nodes is skipped when they are too far apart or already one
 * group, so a dense cluster costs no more than its size. There is no grid, and so no ratio of
 * distance to extent that overflows one.
 *
 * No method is known that takes n log n on every input in three dimensions (Erickson, "On the
 * relative complexities of some geometric problems", 1995), hence the limit on steps. */

enum {
    LEAF_SIZE = 16,
    SMALLEST_SHARE = 4, /* a child holds a quarter of its parent or more, which bounds the depth */
};

typedef struct node {
    sv_box box;
    uint32_t begin, end; /* in `members` */
    uint32_t children;   /* the first of two in a row; 0 for a leaf */
    bool one_group;
} node;

typedef struct search {
    const sv_vec3 *vertices;
    uint32_t *groups;
    uint32_t *members;
    node *nodes;
    uint32_t node_count;
    double distance;
    uint64_t steps, step_limit;
    sv_job *job;
} search;

static double coordinate(sv_vec3 point, int axis) {
    return axis == 0 ? point.x : axis == 1 ? point.y : point.z;
}

static int longest_axis(const sv_box *box) {
    sv_vec3 size = vec3_sub(box->max, box->min);
    if (size.x >= size.y && size.x >= size.z) {
        return 0;
    }
    return size.y >= size.z ? 1 : 2;
}

static double longest_side(const sv_box *box) {
    return coordinate(vec3_sub(box->max, box->min), longest_axis(box));
}

/* An integer that sorts as the number does. */
static uint64_t rank_of(double value) {
    uint64_t bits = weld_bits(value);
    return bits >> 63 != 0 ? ~bits : bits | (uint64_t)1 << 63;
}

/* Moves the members that rank at or below `pivot` to the front, and returns where they end. */
static uint32_t partition(search *s, uint32_t begin, uint32_t end, int axis, uint64_t pivot) {
    uint32_t middle = begin;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t member = s->members[i];
        s->members[i] = s->members[middle];
        s->members[middle] = member;
        middle += rank_of(coordinate(s->vertices[member], axis)) <= pivot;
    }
    return middle;
}

/* Cuts the box in half. While that is lopsided it bisects the ranks, which takes at most 64 rounds
 * however the points lie. */
static uint32_t split(search *s, const node *parent) {
    int axis = longest_axis(&parent->box);
    double min = coordinate(parent->box.min, axis);
    double max = coordinate(parent->box.max, axis);
    uint64_t low = rank_of(min);
    uint64_t high = rank_of(max);
    uint64_t pivot = rank_of(min / 2 + max / 2);
    uint32_t begin = parent->begin;
    uint32_t end = parent->end;
    uint32_t smallest = (end - begin) / SMALLEST_SHARE;
    while (low < high) {
        uint32_t middle = partition(s, begin, end, axis, pivot);
        if (middle - parent->begin < smallest) {
            begin = middle;
            low = pivot + 1;
        } else if (parent->end - middle < smallest) {
            end = middle;
            high = pivot;
        } else {
            return middle;
        }
        pivot = low + (high - low) / 2;
    }
    return parent->begin + (parent->end - parent->begin) / 2; /* the middle ones are level */
}

/* `offset` has no negative coordinate. */
static bool is_within_reach(const search *s, sv_vec3 offset) {
    return offset.x <= s->distance && offset.y <= s->distance && offset.z <= s->distance &&
           vec3_length(offset) <= s->distance;
}

static double gap_between(double min_a, double max_a, double min_b, double max_b) {
    double gap = min_a - max_b > min_b - max_a ? min_a - max_b : min_b - max_a;
    return gap > 0 ? gap : 0;
}

static bool boxes_are_near(const search *s, const sv_box *a, const sv_box *b) {
    sv_vec3 gap = {gap_between(a->min.x, a->max.x, b->min.x, b->max.x),
                   gap_between(a->min.y, a->max.y, b->min.y, b->max.y),
                   gap_between(a->min.z, a->max.z, b->min.z, b->max.z)};
    return is_within_reach(s, gap);
}

/* Joins `vertex` to those of the members begin .. end - 1 that are near it. */
static void join_to_members(search *s, uint32_t vertex, uint32_t begin, uint32_t end) {
    s->steps += end - begin;
    for (uint32_t i = begin; i < end; i++) {
        sv_vec3 offset = vec3_sub(s->vertices[vertex], s->vertices[s->members[i]]);
        if (is_within_reach(s, vec3_magnitudes(offset))) {
            sets_join(s->groups, vertex, s->members[i]);
        }
    }
}

static uint32_t group_at(search *s, uint32_t position) {
    return sets_find(s->groups, s->members[position]);
}

static bool are_one_group(search *s, const node *a, const node *b) {
    return a->one_group && b->one_group && group_at(s, a->begin) == group_at(s, b->begin);
}

static void join_across(search *s, const node *a, const node *b) {
    if (++s->steps > s->step_limit || !job_advance(s->job, 1) ||
        !boxes_are_near(s, &a->box, &b->box) || are_one_group(s, a, b)) {
        return;
    }
    bool a_is_larger = longest_side(&a->box) >= longest_side(&b->box);
    const node *larger = a_is_larger ? a : b;
    const node *smaller = a_is_larger ? b : a;
    if (larger->children != 0) {
        join_across(s, &s->nodes[larger->children], smaller);
        join_across(s, &s->nodes[larger->children + 1], smaller);
    } else if (larger->end - larger->begin > 1) {
        /* Point by point, because a wide leaf's box may touch a cluster that its points miss. */
        for (uint32_t i = larger->begin; i < larger->end; i++) {
            node point = {box_around(s->vertices[s->members[i]]), i, i + 1, 0, true};
            join_across(s, &point, smaller);
        }
    } else {
        join_to_members(s, s->members[larger->begin], smaller->begin, smaller->end);
    }
}

static void join_leaf(search *s, node *leaf) {
    for (uint32_t i = leaf->begin + 1; i < leaf->end; i++) {
        join_to_members(s, s->members[i], leaf->begin, i);
    }
    leaf->one_group = true;
    for (uint32_t i = leaf->begin + 1; i < leaf->end && leaf->one_group; i++) {
        leaf->one_group = group_at(s, i) == group_at(s, leaf->begin);
    }
}

/* Builds the tree over the members begin .. end - 1, and joins those that are near each other. */
static void join_within(search *s, node *parent, uint32_t begin, uint32_t end) {
    if (!job_advance(s->job, end - begin)) {
        return;
    }
    *parent = (node){.box = box_around(s->vertices[s->members[begin]]), .begin = begin, .end = end};
    for (uint32_t i = begin + 1; i < end; i++) {
        box_include(&parent->box, s->vertices[s->members[i]]);
    }
    if (end - begin <= LEAF_SIZE) {
        join_leaf(s, parent);
        return;
    }
    uint32_t middle = split(s, parent);
    parent->children = s->node_count;
    s->node_count += 2;
    node *children = &s->nodes[parent->children];
    join_within(s, &children[0], begin, middle);
    join_within(s, &children[1], middle, end);
    join_across(s, &children[0], &children[1]);
    parent->one_group = are_one_group(s, &children[0], &children[1]);
}

sv_status sv_weld_nearby(const sv_mesh_data *data, double distance, uint64_t step_limit,
                         sv_job *job, uint32_t *groups, sv_error *error) {
    search s = {.vertices = data->vertices,
                .groups = groups,
                .members = array_of_zeros(data->vertex_count, sizeof(uint32_t)),
                .node_count = 1,
                .distance = distance,
                .step_limit = step_limit,
                .job = job};
    uint32_t count = 0;
    for (uint32_t v = 0; s.members != NULL && v < data->vertex_count; v++) {
        if (groups[v] == v) {
            s.members[count++] = v;
        }
    }
    size_t most_leaves = count / (LEAF_SIZE / SMALLEST_SHARE) + 1;
    s.nodes = array_of_zeros(2 * most_leaves, sizeof *s.nodes);
    bool allocated = s.members != NULL && s.nodes != NULL;
    if (allocated) {
        join_within(&s, &s.nodes[0], 0, count);
        sets_flatten(groups, data->vertex_count);
    }
    free(s.members);
    free(s.nodes);
    if (!allocated || !job_continues(job)) {
        return job_fail(job, error);
    }
    if (s.steps > step_limit) {
        return SV_FAIL(error, SV_TOO_LARGE,
                       "too many vertices lie just over %g apart to weld them in reasonable time; "
                       "choose a smaller weld distance",
                       distance);
    }
    return SV_OK;
}

static sv_status weld_used_vertices(const sv_mesh_data *data, sv_weld weld, sv_job *job,
                                    uint32_t *groups, sv_error *error) {
    for (uint32_t t = 0; t < data->triangle_count; t++) {
        for (int k = 0; k < 3; k++) {
            groups[data->triangles[t].v[k]] = 0;
        }
    }
    bool welded = weld_by_hashing(data->vertices, data->vertex_count, job, groups);
    if (!welded && job_continues(job)) {
        welded = weld_by_sorting(data->vertices, data->vertex_count, job, groups);
    }
    if (!welded) {
        return job_fail(job, error);
    }
    if (weld.mode == SV_WELD_EXACT) {
        return SV_OK;
    }
    uint64_t steps = NEARBY_BASE_STEPS + (uint64_t)data->vertex_count * NEARBY_STEPS_PER_VERTEX;
    return sv_weld_nearby(data, weld.distance, steps, job, groups, error);
}

/* Gives unused vertices groups of their own, and tells whether any vertex is in another's. */
static bool finish_groups(uint32_t *groups, uint32_t count) {
    bool any_welded = false;
    for (uint32_t v = 0; v < count; v++) {
        if (groups[v] == SV_NONE) {
            groups[v] = v;
        }
        any_welded |= groups[v] != v;
    }
    return any_welded;
}

sv_status sv_weld_vertices(const sv_mesh_data *data, sv_weld weld, sv_job *job, uint32_t **groups,
                           sv_error *error) {
    *groups = NULL;
    if (weld.mode == SV_WELD_NONE) {
        return SV_OK;
    }
    uint32_t *found = array_of_none(data->vertex_count);
    if (found == NULL) {
        return sv_fail_out_of_memory(error);
    }
    sv_status status = weld_used_vertices(data, weld, job, found, error);
    if (status == SV_OK && finish_groups(found, data->vertex_count)) {
        *groups = found;
    } else {
        free(found);
    }
    return status;
}
