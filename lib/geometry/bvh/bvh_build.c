/* Building the tree: ranges are divided on the way down, and boxes gathered on the way up. */
#include "geometry/base/growing_array.h"
#include "geometry/base/huge_pages.h"
#include "geometry/base/prefetch.h"
#include "geometry/bvh/bvh_pack.h"
#include "geometry/bvh/bvh_split.h"
#include "geometry/bvh/bvh_walk.h"

#include <float.h>
#include <stdlib.h>

typedef struct range {
    uint32_t first;
    uint32_t count;
} range;

typedef struct builder {
    sv_bvh_item *items;
    sv_array nodes;
    size_t branch_count;
} builder;

enum {
    MEDIAN_SAMPLES = 31,
    /* In triangles: how far ahead their vertices are asked for. */
    VERTEX_LEAD = 16,
};

static double median_coordinate(const sv_mesh_data *data, unsigned axis) {
    double sorted[MEDIAN_SAMPLES];
    for (uint32_t i = 0; i < MEDIAN_SAMPLES; i++) {
        const sv_triangle *triangle = &data->triangles[sv_bvh_sample(i, data->triangle_count)];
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

static inline sv_bvh_box box_of_vertex(const sv_bvh *bvh, sv_vec3 vertex) {
    sv_vec3 point = vec3_scale(vec3_sub(vertex, bvh->centre), bvh->scale);
    float x = (float)point.x;
    float y = (float)point.y;
    float z = (float)point.z;
    return (sv_bvh_box){{x, y, z}, {x, y, z}};
}

static void fill_items(const sv_bvh *bvh, const sv_mesh_data *data, sv_bvh_item *items) {
    for (uint32_t t = 0; t < data->triangle_count; t++) {
        if (t + VERTEX_LEAD < data->triangle_count) {
            prefetch_corners(data, t + VERTEX_LEAD);
        }
        sv_bvh_box box = sv_bvh_box_empty();
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++) {
            sv_bvh_box vertex = box_of_vertex(bvh, data->vertices[data->triangles[t].v[corner]]);
            sv_bvh_box_grow(&box, &vertex);
        }
        items[t] = (sv_bvh_item){box, t};
    }
}

/* Splits the largest part until all are small or the node is full. Returns the number of parts. */
static int divide(sv_bvh_item *items, range whole, int depth, range parts[SV_BVH_WIDTH]) {
    bool spatial = depth < SV_BVH_SPATIAL_DEPTH;
    parts[0] = whole;
    int part_count = 1;
    for (; part_count < SV_BVH_WIDTH; part_count++) {
        range *largest = &parts[0];
        for (int i = 1; i < part_count; i++) {
            largest = parts[i].count > largest->count ? &parts[i] : largest;
        }
        if (largest->count <= SV_BVH_LEAF_SIZE) {
            break;
        }
        uint32_t kept =
            spatial ? sv_bvh_split(&items[largest->first], largest->count) : largest->count / 2;
        parts[part_count] = (range){largest->first + kept, largest->count - kept};
        largest->count = kept;
    }
    return part_count;
}

static float box_margin(const sv_bvh_box *box) {
    float largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        largest = largest > box->max[axis] ? largest : box->max[axis];
        largest = largest > -box->min[axis] ? largest : -box->min[axis];
    }
    return largest * SV_BVH_MARGIN;
}

static void set_walls(sv_bvh_node *node, int slot, const sv_bvh_box *box) {
    float margin = box_margin(box);
    for (int axis = 0; axis < 3; axis++) {
        node->walls[axis][0][slot] = box->min[axis] - margin;
        node->walls[axis][1][slot] = box->max[axis] + margin;
    }
}

static sv_bvh_box box_of_range(const sv_bvh_item *items, range part) {
    sv_bvh_box box = sv_bvh_box_empty();
    for (uint32_t i = part.first; i < part.first + part.count; i++) {
        sv_bvh_box_grow(&box, &items[i].box);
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

/* Adds a node and all below it to the draft, and grows `box` to hold them. False when out of
 * memory. */
static bool build_node(builder *builder, range whole, int depth, sv_bvh_box *box, uint32_t *child) {
    uint32_t index = (uint32_t)builder->nodes.count;
    sv_bvh_node node = {0};
    if (!array_push(&builder->nodes, &node, sizeof node)) {
        return false;
    }
    range parts[SV_BVH_WIDTH];
    int part_count = divide(builder->items, whole, depth, parts);
    sort_parts(parts, part_count);
    for (int slot = 0; slot < SV_BVH_WIDTH; slot++) {
        sv_bvh_box child_box = sv_bvh_box_empty();
        if (slot < part_count && parts[slot].count <= SV_BVH_LEAF_SIZE) {
            node.children[slot] = sv_bvh_child(parts[slot].count, SV_BVH_PACK);
            child_box = box_of_range(builder->items, parts[slot]);
        } else if (slot < part_count &&
                   !build_node(builder, parts[slot], depth + 1, &child_box, &node.children[slot])) {
            return false;
        }
        set_walls(&node, slot, &child_box);
        sv_bvh_box_grow(box, &child_box);
    }
    ((sv_bvh_node *)builder->nodes.items)[index] = node;
    bool is_branch = depth == 0 || builder->nodes.count > index + 1;
    builder->branch_count += is_branch;
    *child = sv_bvh_child(index, is_branch ? SV_BVH_BRANCH : SV_BVH_TWIG);
    return true;
}

/* The triangles, leaf by leaf. NULL when out of memory. */
static uint32_t *arrange(builder *builder, const sv_bvh *bvh, const sv_mesh_data *data) {
    uint32_t count = data->triangle_count;
    builder->items = malloc(count * sizeof *builder->items);
    if (builder->items == NULL) {
        return NULL;
    }
    sv_prefer_huge_pages(builder->items, count * sizeof *builder->items);
    fill_items(bvh, data, builder->items);
    sv_bvh_box box = sv_bvh_box_empty();
    uint32_t *order = NULL;
    uint32_t root;
    if (build_node(builder, (range){0, count}, 0, &box, &root)) {
        order = malloc(count * sizeof *order);
    }
    for (uint32_t i = 0; order != NULL && i < count; i++) {
        order[i] = builder->items[i].triangle;
    }
    free(builder->items);
    return order;
}

static bool build(sv_bvh *bvh, const sv_mesh_data *data) {
    builder builder = {0};
    uint32_t *order = arrange(&builder, bvh, data);
    sv_bvh_draft draft = {builder.nodes.items, builder.branch_count, order};
    bool ok = order != NULL && sv_bvh_pack_draft(bvh, &draft, data);
    free(order);
    free(builder.nodes.items);
    return ok;
}

sv_bvh *sv_bvh_create(const sv_mesh_data *data, sv_box bounds) {
    sv_bvh *bvh = calloc(1, sizeof *bvh);
    if (bvh == NULL) {
        return NULL;
    }
    fit_tree_space(bvh, data, bounds);
    bvh->engine = sv_bvh_fastest_engine();
    if (!build(bvh, data)) {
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
