/* The steps from welded triangles to counts and loops. Each returns false when out of memory or
 * cancelled, and leaves what it allocated in the structs that it was given. */
#ifndef SELVAGE_TOPOLOGY_H
#define SELVAGE_TOPOLOGY_H

#include <selvage/mesh.h>

#include <string.h>

_Static_assert(sizeof(sv_triangle) == 3 * sizeof(uint32_t), "corners must lie in one row");

/* Half-edge 3t + k runs from corner k of triangle t to the next corner. */
typedef struct sv_surface {
    const sv_triangle *triangles; /* with each vertex replaced by its group */
    bool *ignored;                /* for each triangle: it is degenerate or a duplicate */
    uint32_t *boundary;           /* the half-edges that have no partner, ascending */
    /* Boundary edge i has the ends 2i, where its half-edge starts, and 2i + 1. For each end, the
     * end of another edge where the outline goes on, or SV_NONE. */
    uint32_t *links;
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t boundary_count;
    sv_job *job;
} sv_surface;

/* Fills the topology, duplicates, edges and loops of an analysis that has its groups. */
bool sv_topology_analyze(const sv_mesh_data *data, sv_job *job, sv_mesh_analysis *analysis);

/* Fills `links`. */
bool sv_boundary_link(sv_surface *surface);

/* Follows `links` to fill the analysis's edges and loops. */
bool sv_boundary_trace(const sv_surface *surface, sv_mesh_analysis *analysis);

/* `groups` may be NULL. */
static inline sv_triangle weld_triangle(const uint32_t *groups, sv_triangle triangle) {
    if (groups == NULL) {
        return triangle;
    }
    return (sv_triangle){{groups[triangle.v[0]], groups[triangle.v[1]], groups[triangle.v[2]]}};
}

static inline bool is_degenerate(sv_triangle triangle) {
    const uint32_t *v = triangle.v;
    return v[0] == v[1] || v[1] == v[2] || v[2] == v[0];
}

static inline uint32_t half_edge_next(uint32_t half_edge) {
    return half_edge % 3 == 2 ? half_edge - 2 : half_edge + 1;
}

static inline uint32_t half_edge_start(const sv_surface *surface, uint32_t half_edge) {
    uint32_t vertex; /* copied as bytes, which spares a division by three */
    memcpy(&vertex, (const char *)surface->triangles + half_edge * sizeof vertex, sizeof vertex);
    return vertex;
}

static inline uint32_t vertex_at_end(const sv_surface *surface, uint32_t end) {
    uint32_t half_edge = surface->boundary[end / 2];
    return half_edge_start(surface, end % 2 == 0 ? half_edge : half_edge_next(half_edge));
}

static inline void link_ends(sv_surface *surface, uint32_t a, uint32_t b) {
    surface->links[a] = b;
    surface->links[b] = a;
}

#endif
