/* Building the tree: ranges of triangles are divided on the way down, and boxes are gathered on
 * the way up. */
#include "geometry/base/growing_array.h"
#include "geometry/base/job.h"
#include "geometry/base/memory_hints.h"
#include "geometry/bvh/bvh.h"
#include "geometry/bvh/bvh_split.h"

#include <selvage/base.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct range {
    uint32_t first;
    uint32_t count;
    bool is_island;
} range;

typedef struct builder {
    const sv_mesh_data *data;
    bvh_item *items;
    sv_array nodes;
    sv_array islands;
    size_t branch_count;
    sv_job *job;
} builder;

enum {
    MEDIAN_SAMPLES = 31,
    /* In triangles: how far ahead their vertices are asked for. */
    VERTEX_LEAD = 16,
    /* Cuts are uneven, so these are less than what would fit: in a twig, and in a branch. */
    TWIG_TRIANGLES = 84,
    USUAL_WIDTH = 6,
    /* A thorough build takes half as long again. It saves a tenth of a ray's time, but only on a
     * mesh that stays in the cache. */
    MOST_THOROUGH_TRIANGLES = 50000,
};

static double median_coordinate(const sv_mesh_data *data, unsigned axis) {
    double sorted[MEDIAN_SAMPLES];
    for (uint32_t i = 0; i < MEDIAN_SAMPLES; i++) {
        const sv_triangle *triangle = &data->triangles[bvh_sample(i, data->triangle_count)];
        double value = sv_component(&data->vertices[triangle->v[i % 3]], axis);
        uint32_t slot = i;
        for (; slot > 0 && sorted[slot - 1] > value; slot--) {
            sorted[slot] = sorted[slot - 1];
        }
        sorted[slot] = value;
    }
    return sorted[MEDIAN_SAMPLES / 2];
}

static sv_bvh_space fit_space(sv_vec3 centre, sv_box bounds) {
    double radius = fmax(sv_largest_component(vec3_sub(bounds.max, centre)),
                         sv_largest_component(vec3_sub(bounds.min, centre)));
    if (isinf(radius)) {
        return (sv_bvh_space){{0, 0, 0}, 1 / DBL_MAX};
    }
    return (sv_bvh_space){centre, 1 / fmax(radius, DBL_MIN)};
}

static inline bvh_box box_of_vertex(const sv_bvh_space *space, sv_vec3 vertex) {
    sv_vec3 point = vec3_scale(vec3_sub(vertex, space->centre), space->scale);
    float x = (float)point.x;
    float y = (float)point.y;
    float z = (float)point.z;
    return (bvh_box){{x, y, z}, {x, y, z}};
}

static inline bvh_item item_of(const sv_bvh_space *space, const sv_mesh_data *data,
                               uint32_t triangle) {
    bvh_box box = bvh_box_empty();
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++) {
        bvh_box vertex = box_of_vertex(space, data->vertices[data->triangles[triangle].v[corner]]);
        bvh_box_grow(&box, &vertex);
    }
    return (bvh_item){box, triangle};
}

static bool fill_items(const sv_bvh *bvh, const sv_mesh_data *data, sv_job *job, bvh_item *items) {
    for (uint32_t t = 0; t < data->triangle_count && job_tick(job, t); t++) {
        if (t + VERTEX_LEAD < data->triangle_count) {
            prefetch_corners(data, t + VERTEX_LEAD);
        }
        items[t] = item_of(&bvh->space, data, t);
    }
    return job_continues(job);
}

/* Fits a space to the items, and moves their boxes into it. */
static sv_bvh_space refit_items(const builder *builder, bvh_item *items, uint32_t count) {
    const sv_mesh_data *data = builder->data;
    sv_vec3 centre = data->vertices[data->triangles[items[count / 2].triangle].v[0]];
    sv_box bounds = box_around(centre);
    for (uint32_t i = 0; i < count && job_tick(builder->job, i); i++) {
        for (int corner = 0; corner < 3; corner++) {
            box_include(&bounds, data->vertices[data->triangles[items[i].triangle].v[corner]]);
        }
    }
    sv_bvh_space space = fit_space(centre, bounds);
    for (uint32_t i = 0; i < count && job_tick(builder->job, i); i++) {
        items[i] = item_of(&space, data, items[i].triangle);
    }
    return space;
}

/* An island is divided only in its own space. */
static uint32_t divisible_count(const range *part) {
    return part->is_island ? 0 : part->count;
}

/* The most triangles that a child should have, so that the lowest nodes are full ones. Spare slots
 * then gather near the root, where the nodes are few. */
static uint32_t child_capacity(uint32_t count) {
    uint32_t capacity = SV_BVH_LEAF_SIZE;
    for (uint32_t next = TWIG_TRIANGLES; next < count; next *= USUAL_WIDTH) {
        capacity = next;
    }
    return capacity;
}

/* Splits the largest part until all are small, the node is full or the job is cancelled. Returns
 * the number of parts. */
static int divide(builder *builder, range whole, int depth, range parts[SV_BVH_WIDTH]) {
    parts[0] = (range){whole.first, whole.count, false};
    int part_count = 1;
    bool is_thorough = builder->data->triangle_count <= MOST_THOROUGH_TRIANGLES;
    uint32_t capacity = is_thorough && depth < SV_BVH_SPATIAL_DEPTH ? child_capacity(whole.count)
                                                                    : SV_BVH_LEAF_SIZE;
    while (part_count < SV_BVH_WIDTH) {
        range *largest = &parts[0];
        for (int i = 1; i < part_count; i++) {
            largest = divisible_count(&parts[i]) > divisible_count(largest) ? &parts[i] : largest;
        }
        uint32_t count = divisible_count(largest);
        if (count <= capacity || !job_advance(builder->job, count)) {
            break;
        }
        uint32_t kept = count / 2;
        if (depth < SV_BVH_SPATIAL_DEPTH) {
            bvh_item *items = &builder->items[largest->first];
            uint32_t in_island = sv_bvh_split_off_island(items, count);
            largest->is_island = in_island > 0;
            kept = in_island > 0 ? in_island : sv_bvh_split_range(items, count, is_thorough);
        }
        if (kept < count) {
            parts[part_count++] = (range){largest->first + kept, count - kept, false};
            largest->count = kept;
        }
    }
    return part_count;
}

static float box_margin(const bvh_box *box) {
    float largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        largest = largest > box->max[axis] ? largest : box->max[axis];
        largest = largest > -box->min[axis] ? largest : -box->min[axis];
    }
    return largest * SV_BVH_MARGIN;
}

static void set_walls(sv_bvh_node *node, int slot, const bvh_box *box) {
    float margin = box_margin(box);
    for (int axis = 0; axis < 3; axis++) {
        node->walls[axis][0][slot] = box->min[axis] - margin;
        node->walls[axis][1][slot] = box->max[axis] + margin;
    }
}

static bvh_box box_of_range(const bvh_item *items, range part) {
    bvh_box box = bvh_box_empty();
    for (uint32_t i = part.first; i < part.first + part.count; i++) {
        bvh_box_grow(&box, &items[i].box);
    }
    return box;
}

/* Packing needs the leaves in the order of their items. */
static void sort_parts(range parts[SV_BVH_WIDTH], int count) {
    for (int i = 1; i < count; i++) {
        range part = parts[i];
        int slot = i;
        for (; slot > 0 && parts[slot - 1].first > part.first; slot--) {
            parts[slot] = parts[slot - 1];
        }
        parts[slot] = part;
    }
}

/* These three add a child and all below it to the draft, and grow `box` to hold them. They return
 * false when out of memory or cancelled. */

static bool build_node(builder *builder, range whole, int depth, bvh_box *box, uint32_t *child);

static bool build_island(builder *builder, range whole, int depth, bvh_box *box, uint32_t *child) {
    bvh_box outside = box_of_range(builder->items, whole);
    bvh_box_grow(box, &outside);
    sv_bvh_island island = {.space =
                                refit_items(builder, &builder->items[whole.first], whole.count)};
    bvh_box inside = bvh_box_empty();
    if (!build_node(builder, whole, depth, &inside, &island.root)) {
        return false;
    }
    *child = sv_bvh_child((uint32_t)builder->islands.count, SV_BVH_ISLAND);
    return array_push(&builder->islands, &island, sizeof island);
}

static bool build_child(builder *builder, range part, int depth, bvh_box *box, uint32_t *child) {
    if (part.count > SV_BVH_LEAF_SIZE) {
        return part.is_island ? build_island(builder, part, depth, box, child)
                              : build_node(builder, part, depth, box, child);
    }
    bvh_box leaf = box_of_range(builder->items, part);
    bvh_box_grow(box, &leaf);
    *child = sv_bvh_child(part.count, SV_BVH_PACK);
    return true;
}

static bool build_node(builder *builder, range whole, int depth, bvh_box *box, uint32_t *child) {
    uint32_t index = (uint32_t)builder->nodes.count;
    sv_bvh_node node = {0};
    if (!array_push(&builder->nodes, &node, sizeof node)) {
        return false;
    }
    range parts[SV_BVH_WIDTH];
    int part_count = divide(builder, whole, depth, parts);
    if (!job_continues(builder->job)) {
        return false;
    }
    sort_parts(parts, part_count);
    for (int slot = 0; slot < SV_BVH_WIDTH; slot++) {
        bvh_box child_box = bvh_box_empty();
        if (slot < part_count &&
            !build_child(builder, parts[slot], depth + 1, &child_box, &node.children[slot])) {
            return false;
        }
        set_walls(&node, slot, &child_box);
        bvh_box_grow(box, &child_box);
    }
    ((sv_bvh_node *)builder->nodes.items)[index] = node;
    bool is_branch = depth == 0 || builder->nodes.count > index + 1;
    builder->branch_count += is_branch;
    *child = sv_bvh_child(index, is_branch ? SV_BVH_BRANCH : SV_BVH_TWIG);
    return true;
}

/* The triangles, leaf by leaf. NULL when out of memory or cancelled. */
static uint32_t *arrange(builder *builder, const sv_bvh *bvh, const sv_mesh_data *data) {
    uint32_t count = data->triangle_count;
    builder->items = malloc(count * sizeof *builder->items);
    if (builder->items == NULL) {
        return NULL;
    }
    sv_prefer_huge_pages(builder->items, count * sizeof *builder->items);

    bvh_box box = bvh_box_empty();
    uint32_t *order = NULL;
    uint32_t root;
    if (fill_items(bvh, data, builder->job, builder->items) &&
        build_node(builder, (range){0, count, false}, 0, &box, &root)) {
        order = malloc(count * sizeof *order);
    }
    for (uint32_t i = 0; order != NULL && i < count; i++) {
        order[i] = builder->items[i].triangle;
    }
    free(builder->items);
    return order;
}

static bool build(sv_bvh *bvh, const sv_mesh_data *data, sv_job *job) {
    builder builder = {.data = data, .job = job};
    uint32_t *order = arrange(&builder, bvh, data);
    sv_bvh_draft draft = {builder.nodes.items, builder.islands.items, builder.branch_count, order};
    bool ok = order != NULL && sv_bvh_pack_draft(bvh, &draft, data, job);
    free(order);
    free(builder.nodes.items);
    free(builder.islands.items);
    return ok;
}

sv_bvh *sv_bvh_create(const sv_mesh_data *data, sv_box bounds, sv_job *job) {
    sv_bvh *bvh = calloc(1, sizeof *bvh);
    if (bvh == NULL) {
        return NULL;
    }
    /* A median, so that a stray vertex costs the rest no precision. */
    sv_vec3 median = {median_coordinate(data, 0), median_coordinate(data, 1),
                      median_coordinate(data, 2)};
    bvh->space = fit_space(median, bounds);
    bvh->engine = sv_bvh_fastest_engine();
    if (!build(bvh, data, job)) {
        sv_bvh_destroy(bvh);
        return NULL;
    }
    return bvh;
}

void sv_bvh_destroy(sv_bvh *bvh) {
    if (bvh != NULL) {
        free(bvh->block);
        free(bvh);
    }
}

size_t sv_bvh_memory(const sv_bvh *bvh) {
    return bvh != NULL ? sizeof *bvh + bvh->block_size : 0;
}
