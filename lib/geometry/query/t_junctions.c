/* Finds T-junctions: boundary vertices that lie inside another boundary edge, where the surface
 * goes on across that edge. Each vertex looks for such an edge in the edge tree. */
#include <selvage/boundary.h>

#include "geometry/analysis/mesh_analysis.h"
#include "geometry/bvh/edge_tree.h"
#include "geometry/mesh_internal.h"

/* Cosines: edges within about 2.5 degrees run along each other, and triangles within about 25
 * degrees of each other are layers of cloth. */
static const double PARALLEL = 0.999;
static const double LAYERED = 0.9;

/* A triangle that is not this many gaps wide may be a ribbon, with the vertex on its far side. */
static const double LEAST_WIDTH_PER_GAP = 4;

/* The visits to nodes that a search may make, so that heaps of overlapping edges stay cheap. */
enum {
    BASE_VISITS = 1 << 20,
    VISITS_PER_EDGE = 64,
};

typedef struct search {
    const sv_mesh *mesh;
    double reach;
    uint64_t visits;
    sv_vec3 point;        /* the vertex in question */
    sv_edge own_edges[2]; /* that start and end there */
} search;

static uint32_t part_of(const sv_mesh_data *data, uint32_t triangle) {
    uint32_t low = 0;
    uint32_t high = data->part_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const sv_part *part = &data->parts[middle];
        if (triangle < part->first_triangle) {
            high = middle;
        } else if (triangle - part->first_triangle >= part->triangle_count) {
            low = middle + 1;
        } else {
            return middle;
        }
    }
    return SV_NONE;
}

/* An edge's direction, and the direction across it into its triangle. False when the triangle is
 * too narrow beside `gap`. */
static bool frame_of(const sv_mesh *mesh, sv_edge edge, double gap, sv_vec3 *along,
                     sv_vec3 *inward) {
    const sv_vec3 *vertices = mesh->data.vertices;
    if (!vec3_normalize(vec3_sub(vertices[edge.v2], vertices[edge.v1]), along)) {
        return false;
    }
    sv_vec3 across = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        uint32_t corner = mesh->data.triangles[edge.triangle].v[k];
        uint32_t group = sv_group_of(&mesh->analysis, corner);
        if (group != edge.v1 && group != edge.v2) {
            across = vec3_sub(vertices[corner], vertices[edge.v1]);
        }
    }
    across = vec3_sub(across, vec3_scale(*along, vec3_dot(across, *along)));
    return vec3_length(across) > LEAST_WIDTH_PER_GAP * gap && vec3_normalize(across, inward);
}

static bool surface_continues(const sv_mesh *mesh, sv_edge a, sv_edge b, double gap) {
    sv_vec3 along[2];
    sv_vec3 inward[2];
    return part_of(&mesh->data, a.triangle) == part_of(&mesh->data, b.triangle) &&
           frame_of(mesh, a, gap, &along[0], &inward[0]) &&
           frame_of(mesh, b, gap, &along[1], &inward[1]) &&
           fabs(vec3_dot(along[0], along[1])) > PARALLEL &&
           vec3_dot(inward[0], inward[1]) < LAYERED;
}

static bool lies_in_leaf(const search *query, const sv_edge_leaf *leaf) {
    for (uint32_t i = 0; i < leaf->edge_count; i++) {
        sv_vec3 along = vec3_sub(leaf->points[i + 1], leaf->points[i]);
        sv_vec3 offset = vec3_sub(query->point, leaf->points[i]);
        double t = vec3_dot(offset, along) / vec3_dot(along, along);
        /* A vertex that is nearer to an end makes a hairline crack, which a weld closes. */
        if (!(t > MAX_GAP_PER_EDGE && t < 1 - MAX_GAP_PER_EDGE)) {
            continue;
        }
        double gap = vec3_distance(offset, vec3_scale(along, t));
        sv_edge edge = query->mesh->analysis.edges[leaf->first_edge + i];
        if (gap <= query->reach && gap <= MAX_GAP_PER_EDGE * vec3_length(along) &&
            (surface_continues(query->mesh, edge, query->own_edges[0], gap) ||
             surface_continues(query->mesh, edge, query->own_edges[1], gap))) {
            return true;
        }
    }
    return false;
}

static bool reaches_box(const search *query, const sv_edge_boxes *boxes, uint32_t slot) {
    return fabs(query->point.x - boxes->middle[0][slot]) <= boxes->half[0][slot] + query->reach &&
           fabs(query->point.y - boxes->middle[1][slot]) <= boxes->half[1][slot] + query->reach &&
           fabs(query->point.z - boxes->middle[2][slot]) <= boxes->half[2][slot] + query->reach;
}

static bool lies_under_node(search *query, uint32_t index) {
    const sv_edge_tree *tree = query->mesh->edge_tree;
    const sv_edge_node *node = &tree->nodes[index];
    query->visits++;
    for (uint32_t slot = 0; slot < node->child_count; slot++) {
        if (reaches_box(query, &node->boxes, slot) &&
            (node->is_leaf[slot] ? lies_in_leaf(query, &tree->leaves[node->index[slot]])
                                 : lies_under_node(query, node->index[slot]))) {
            return true;
        }
    }
    return false;
}

/* Whether the vertex where the edge `id` starts is a T-junction. */
static bool starts_at_junction(search *query, uint32_t id) {
    const sv_mesh_analysis *analysis = &query->mesh->analysis;
    sv_loop loop = analysis->loops[sv_boundary_loop_of(query->mesh, id)];
    uint32_t before_first = loop.closed ? id + loop.edge_count - 1 : id;
    query->own_edges[0] = analysis->edges[id];
    query->own_edges[1] = analysis->edges[id > loop.first_edge ? id - 1 : before_first];
    query->point = query->mesh->data.vertices[analysis->edges[id].v1];
    return lies_under_node(query, 0);
}

uint32_t sv_boundary_count_t_junctions(const sv_mesh *mesh) {
    const sv_mesh_analysis *analysis = &mesh->analysis;
    double diagonal = vec3_distance(analysis->bounds.min, analysis->bounds.max);
    /* Without welding, borders that touch are apart on purpose. */
    if (analysis->weld.mode == SV_WELD_NONE || !isfinite(diagonal)) {
        return 0;
    }
    uint32_t edge_count = analysis->topology.boundary_edges;
    uint64_t most_visits = BASE_VISITS + (uint64_t)VISITS_PER_EDGE * edge_count;
    search query = {.mesh = mesh, .reach = MAX_GAP_PER_DIAGONAL * diagonal};
    uint32_t count = 0;
    for (uint32_t id = 0; id < edge_count && query.visits < most_visits; id++) {
        count += starts_at_junction(&query, id);
    }
    return count;
}
