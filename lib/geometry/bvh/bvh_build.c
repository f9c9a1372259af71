/* Building the tree: ranges of triangles are divided on the way down, and boxes are gathered on
 * the way up. A range is cut by the binned surface area heuristic of Wald, "On fast Construction of
 * SAH-based Bounding Volume Hierarchies" (2007), judged on a sample of its triangles. */
#include "geometry/base/growing_array.h"
#include "geometry/base/job.h"
#include "geometry/base/memory_hints.h"
#include "geometry/bvh/bvh.h"

#include <selvage/base.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* In tree space. */
typedef struct bvh_box {
    float min[3], max[3];
} bvh_box;

typedef struct bvh_item {
    bvh_box box;
    uint32_t triangle;
} bvh_item;

/* Inside out, and beyond all of tree space. */
static inline bvh_box bvh_box_empty(void) {
    return (bvh_box){{4, 4, 4}, {-4, -4, -4}};
}

static inline void bvh_box_grow(bvh_box *box, const bvh_box *other) {
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = box->min[axis] < other->min[axis] ? box->min[axis] : other->min[axis];
        box->max[axis] = box->max[axis] > other->max[axis] ? box->max[axis] : other->max[axis];
    }
}

/* The index of the nth sample among `count` things. It steps by the golden ratio, since an even
 * stride could fall in step with a grid's rows. */
static inline uint32_t bvh_sample(uint32_t n, uint32_t count) {
    uint32_t fraction = n * 0x9E3779B9U;
    return (uint32_t)((uint64_t)fraction * count >> 32);
}

/* Dividing one range in two. */

enum {
    BINS = 8,
    SMALL_RANGE = 32, /* cut at its middle: the heuristic would cost more than it gains */
    MIN_SAMPLES = 16,
    MAX_SAMPLES = 256,
    ITEMS_PER_SAMPLE = 16,
    SWAPS_AT_ONCE = 64,
};

/* Centres closer than this are one to every ray, and dividing by their spread could overflow. */
static const float LEAST_SPREAD = 0x1p-60F;

typedef struct cut {
    int axis;
    float position;
    float cost;
} cut;

typedef struct bin {
    bvh_box box;
    uint32_t count;
} bin;

/* Doubled, like the position of a cut. */
static float centre(const bvh_item *item, int axis) {
    return item->box.min[axis] + item->box.max[axis];
}

static bvh_box bounds_of_centres(const bvh_item *items, uint32_t count) {
    bvh_box bounds = bvh_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        float x = centre(&items[i], 0);
        float y = centre(&items[i], 1);
        float z = centre(&items[i], 2);
        bvh_box_grow(&bounds, &(bvh_box){{x, y, z}, {x, y, z}});
    }
    return bounds;
}

static float spread(const bvh_box *box, int axis) {
    return box->max[axis] - box->min[axis];
}

static cut middle_cut(const bvh_box *centres) {
    int axis = spread(centres, 1) > spread(centres, 0) ? 1 : 0;
    axis = spread(centres, 2) > spread(centres, axis) ? 2 : axis;
    return (cut){axis, (centres->min[axis] + centres->max[axis]) / 2, INFINITY};
}

/* Adds `other` to `sum`, and returns what the sum would cost as a child. */
static inline float accumulate(bin *sum, const bin *other) {
    bvh_box_grow(&sum->box, &other->box);
    sum->count += other->count;
    float x = spread(&sum->box, 0);
    float y = spread(&sum->box, 1);
    float z = spread(&sum->box, 2);
    return (x * y + y * z + z * x) * (float)sum->count;
}

static void improve_cut(cut *best, const bvh_item *items, uint32_t count, const bvh_box *centres,
                        int axis) {
    const bin empty = {bvh_box_empty(), 0};
    bin bins[BINS];
    for (int b = 0; b < BINS; b++) {
        bins[b] = empty;
    }
    float density = BINS / spread(centres, axis);
    for (uint32_t i = 0; i < count; i++) {
        int b = (int)((centre(&items[i], axis) - centres->min[axis]) * density);
        bin *home = &bins[b < BINS ? b : BINS - 1];
        bvh_box_grow(&home->box, &items[i].box);
        home->count++;
    }
    float cost_from[BINS];
    bin above = empty;
    for (int b = BINS - 1; b > 0; b--) {
        cost_from[b] = accumulate(&above, &bins[b]);
    }
    bin below = empty;
    for (int b = 1; b < BINS; b++) {
        float cost = accumulate(&below, &bins[b - 1]) + cost_from[b];
        if (cost < best->cost) {
            *best = (cut){axis, centres->min[axis] + (float)b / density, cost};
        }
    }
}

static uint32_t take_samples(const bvh_item *items, uint32_t count, bvh_item samples[MAX_SAMPLES]) {
    uint32_t wanted = MIN_SAMPLES + count / ITEMS_PER_SAMPLE;
    wanted = wanted < MAX_SAMPLES ? wanted : MAX_SAMPLES;
    for (uint32_t i = 0; i < wanted; i++) {
        samples[i] = items[bvh_sample(i, count)];
    }
    return wanted;
}

static cut choose_cut(const bvh_item *items, uint32_t count) {
    if (count <= SMALL_RANGE) {
        bvh_box centres = bounds_of_centres(items, count);
        return middle_cut(&centres);
    }
    bvh_item samples[MAX_SAMPLES];
    uint32_t sample_count = take_samples(items, count, samples);
    bvh_box centres = bounds_of_centres(samples, sample_count);
    cut best = middle_cut(&centres);
    for (int axis = 0; axis < 3; axis++) {
        if (spread(&centres, axis) > LEAST_SPREAD) {
            improve_cut(&best, samples, sample_count, &centres, axis);
        }
    }
    return best;
}

static bool is_below(const bvh_item *item, cut chosen) {
    return centre(item, chosen.axis) < chosen.position;
}

/* Lists up to `most` items on one side of the cut, and moves `next` past them. Listing first is
 * faster than swapping behind a branch that cannot be predicted. */
static inline uint32_t list_side(bvh_item **next, const bvh_item *end, cut chosen, bool below,
                                 bvh_item **listed, uint32_t most) {
    uint32_t count = 0;
    bvh_item *item = *next;
    for (; item < end && count < most; item++) {
        listed[count] = item;
        count += is_below(item, chosen) == below;
    }
    *next = item;
    return count;
}

/* Reorders two items or more into two groups, in linear time, and returns the size of the first.
 * Neither is empty. */
static uint32_t split_range(bvh_item *items, uint32_t count) {
    cut chosen = choose_cut(items, count);
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        below += is_below(&items[i], chosen);
    }
    if (below == 0 || below == count) {
        return count / 2;
    }
    /* Each group holds as many strays as the other. */
    bvh_item *low = items;
    bvh_item *high = &items[below];
    while (low < &items[below]) {
        bvh_item *rising[SWAPS_AT_ONCE];
        bvh_item *falling[SWAPS_AT_ONCE];
        uint32_t swaps = list_side(&low, &items[below], chosen, false, rising, SWAPS_AT_ONCE);
        swaps = list_side(&high, &items[count], chosen, true, falling, swaps);
        for (uint32_t i = 0; i < swaps; i++) {
            bvh_item item = *rising[i];
            *rising[i] = *falling[i];
            *falling[i] = item;
        }
    }
    return below;
}

/* Dividing ranges into nodes. */

typedef struct range {
    uint32_t first;
    uint32_t count;
} range;

typedef struct builder {
    bvh_item *items;
    sv_array nodes;
    size_t branch_count;
    sv_job *job;
} builder;

enum {
    MEDIAN_SAMPLES = 31,
    /* In triangles: how far ahead their vertices are asked for. */
    VERTEX_LEAD = 16,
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

static void fit_tree_space(sv_bvh *bvh, const sv_mesh_data *data, sv_box bounds) {
    bvh->centre = (sv_vec3){median_coordinate(data, 0), median_coordinate(data, 1),
                            median_coordinate(data, 2)};
    double radius = fmax(sv_largest_component(vec3_sub(bounds.max, bvh->centre)),
                         sv_largest_component(vec3_sub(bounds.min, bvh->centre)));
    if (isinf(radius)) {
        bvh->centre = (sv_vec3){0, 0, 0};
        radius = DBL_MAX;
    }
    bvh->scale = 1 / fmax(radius, DBL_MIN);
}

static inline bvh_box box_of_vertex(const sv_bvh *bvh, sv_vec3 vertex) {
    sv_vec3 point = vec3_scale(vec3_sub(vertex, bvh->centre), bvh->scale);
    float x = (float)point.x;
    float y = (float)point.y;
    float z = (float)point.z;
    return (bvh_box){{x, y, z}, {x, y, z}};
}

static bool fill_items(const sv_bvh *bvh, const sv_mesh_data *data, sv_job *job, bvh_item *items) {
    for (uint32_t t = 0; t < data->triangle_count && job_tick(job, t); t++) {
        if (t + VERTEX_LEAD < data->triangle_count) {
            prefetch_corners(data, t + VERTEX_LEAD);
        }
        bvh_box box = bvh_box_empty();
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++) {
            bvh_box vertex = box_of_vertex(bvh, data->vertices[data->triangles[t].v[corner]]);
            bvh_box_grow(&box, &vertex);
        }
        items[t] = (bvh_item){box, t};
    }
    return job_continues(job);
}

/* Splits the largest part until all are small, the node is full or the job is cancelled. Returns
 * the number of parts. */
static int divide(builder *builder, range whole, int depth, range parts[SV_BVH_WIDTH]) {
    bool spatial = depth < SV_BVH_SPATIAL_DEPTH;
    parts[0] = whole;
    int part_count = 1;
    for (; part_count < SV_BVH_WIDTH; part_count++) {
        range *largest = &parts[0];
        for (int i = 1; i < part_count; i++) {
            largest = parts[i].count > largest->count ? &parts[i] : largest;
        }
        if (largest->count <= SV_BVH_LEAF_SIZE || !job_advance(builder->job, largest->count)) {
            break;
        }
        uint32_t kept = spatial ? split_range(&builder->items[largest->first], largest->count)
                                : largest->count / 2;
        parts[part_count] = (range){largest->first + kept, largest->count - kept};
        largest->count = kept;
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

/* Adds a node and all below it to the draft, and grows `box` to hold them. False when out of memory
 * or cancelled. */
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
        if (slot < part_count && parts[slot].count <= SV_BVH_LEAF_SIZE) {
            node.children[slot] = sv_bvh_child(parts[slot].count, SV_BVH_PACK);
            child_box = box_of_range(builder->items, parts[slot]);
        } else if (slot < part_count &&
                   !build_node(builder, parts[slot], depth + 1, &child_box, &node.children[slot])) {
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
        build_node(builder, (range){0, count}, 0, &box, &root)) {
        order = malloc(count * sizeof *order);
    }
    for (uint32_t i = 0; order != NULL && i < count; i++) {
        order[i] = builder->items[i].triangle;
    }
    free(builder->items);
    return order;
}

static bool build(sv_bvh *bvh, const sv_mesh_data *data, sv_job *job) {
    builder builder = {.job = job};
    uint32_t *order = arrange(&builder, bvh, data);
    sv_bvh_draft draft = {builder.nodes.items, builder.branch_count, order};
    bool ok = order != NULL && sv_bvh_pack_draft(bvh, &draft, data, job);
    free(order);
    free(builder.nodes.items);
    return ok;
}

sv_bvh *sv_bvh_create(const sv_mesh_data *data, sv_box bounds, sv_job *job) {
    sv_bvh *bvh = calloc(1, sizeof *bvh);
    if (bvh == NULL) {
        return NULL;
    }
    fit_tree_space(bvh, data, bounds);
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
