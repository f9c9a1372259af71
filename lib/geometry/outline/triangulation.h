/* A triangulation of part of the plane as half-edges, and the changes that keep it Delaunay.
 *
 * Triangle t has the half-edges 3t, 3t + 1 and 3t + 2, anticlockwise. A half-edge on the boundary
 * has no twin. A function that returns false has run out of memory, been cancelled, or reached
 * `max_triangles`; sv_triangulation_fail tells which. */
#ifndef SELVAGE_OUTLINE_TRIANGULATION_H
#define SELVAGE_OUTLINE_TRIANGULATION_H

#include "geometry/base/growing_array.h"
#include "geometry/base/job.h"

#include <selvage/mesh.h>

#define NO_INDEX UINT32_MAX

typedef struct sv_flat_vertex {
    sv_vec2 point;
    uint32_t edge; /* any half-edge that starts here */
    bool is_on_boundary;
    bool needs_smoothing;
} sv_flat_vertex;

typedef struct sv_half_edge {
    uint32_t origin;
    uint32_t twin;
} sv_half_edge;

/* The triangles that a new point would replace: those whose circumcircles contain it. */
typedef struct sv_cavity {
    sv_vec2 point;
    sv_array triangles; /* uint32_t; after filling, the new triangles */
    sv_array rim;       /* sv_rim_edge, anticlockwise */
    bool splits_boundary;
    bool can_be_filled; /* every edge of the rim faces the point */
    uint32_t nearest_vertex;
    double nearest_squared_distance;
} sv_cavity;

typedef struct sv_rim_edge {
    uint32_t edge, from, to, twin;
} sv_rim_edge;

typedef struct sv_triangulation {
    sv_array vertices;  /* sv_flat_vertex */
    sv_array triangles; /* three sv_half_edge each */
    sv_array unchecked; /* uint32_t: half-edges that wait for the circle test */
    sv_cavity cavity;
    uint32_t max_triangles;
    bool is_too_large;
    sv_job *job;
} sv_triangulation;

static inline uint32_t next_edge(uint32_t edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static inline uint32_t previous_edge(uint32_t edge) {
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

static inline sv_half_edge *half_edge(const sv_triangulation *mesh, uint32_t edge) {
    return (sv_half_edge *)mesh->triangles.items + edge;
}

static inline sv_flat_vertex *flat_vertex(const sv_triangulation *mesh, uint32_t vertex) {
    return (sv_flat_vertex *)mesh->vertices.items + vertex;
}

static inline uint32_t twin_of(const sv_triangulation *mesh, uint32_t edge) {
    return half_edge(mesh, edge)->twin;
}

static inline uint32_t origin_of(const sv_triangulation *mesh, uint32_t edge) {
    return half_edge(mesh, edge)->origin;
}

static inline sv_vec2 start_point(const sv_triangulation *mesh, uint32_t edge) {
    return flat_vertex(mesh, origin_of(mesh, edge))->point;
}

static inline sv_vec2 end_point(const sv_triangulation *mesh, uint32_t edge) {
    return start_point(mesh, next_edge(edge));
}

/* The corner of the half-edge's triangle that lies opposite it. */
static inline sv_vec2 apex_point(const sv_triangulation *mesh, uint32_t edge) {
    return start_point(mesh, previous_edge(edge));
}

/* The next half-edge anticlockwise round the origin, or NO_INDEX at the boundary. */
static inline uint32_t next_spoke(const sv_triangulation *mesh, uint32_t edge) {
    return twin_of(mesh, previous_edge(edge));
}

/* The two boundary edges at the origin of `spoke`, which is on the boundary. */

static inline uint32_t boundary_edge_leaving(const sv_triangulation *mesh, uint32_t spoke) {
    while (twin_of(mesh, spoke) != NO_INDEX) {
        spoke = next_edge(twin_of(mesh, spoke));
    }
    return spoke;
}

static inline uint32_t boundary_edge_arriving(const sv_triangulation *mesh, uint32_t spoke) {
    while (next_spoke(mesh, spoke) != NO_INDEX) {
        spoke = next_spoke(mesh, spoke);
    }
    return previous_edge(spoke);
}

static inline double squared_distance(sv_vec2 a, sv_vec2 b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

static inline double squared_edge_length(const sv_triangulation *mesh, uint32_t edge) {
    return squared_distance(start_point(mesh, edge), end_point(mesh, edge));
}

/* The dot and cross products of the vectors from `corner` to `a` and to `b`. */

static inline double dot_at(sv_vec2 corner, sv_vec2 a, sv_vec2 b) {
    return (a.x - corner.x) * (b.x - corner.x) + (a.y - corner.y) * (b.y - corner.y);
}

static inline double cross_at(sv_vec2 corner, sv_vec2 a, sv_vec2 b) {
    return (a.x - corner.x) * (b.y - corner.y) - (a.y - corner.y) * (b.x - corner.x);
}

static inline sv_vec2 point_along(sv_vec2 a, sv_vec2 b, double share) {
    return (sv_vec2){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static inline bool push_index(sv_array *stack, uint32_t index) {
    return array_push(stack, &index, sizeof index);
}

static inline uint32_t pop_index(sv_array *stack) {
    return ((uint32_t *)stack->items)[--stack->count];
}

void sv_triangulation_free(sv_triangulation *mesh);
sv_status sv_triangulation_fail(const sv_triangulation *mesh, sv_error *error);

/* Appends a vertex that no triangle uses yet. */
bool sv_triangulation_add_vertex(sv_triangulation *mesh, sv_vec2 point, bool is_on_boundary);

/* Walks from `triangle` to the triangle that holds `point`. If the boundary is in the way, returns
 * NO_INDEX and sets `blocking_edge`. The walk ends if the triangulation is Delaunay, or if it is
 * constrained Delaunay and the first triangle's circumcircle contains the point. */
uint32_t sv_triangulation_locate(sv_triangulation *mesh, uint32_t triangle, sv_vec2 point,
                                 uint32_t *blocking_edge);

/* Replaces an inner edge by the other diagonal of its two triangles, which must be convex. */
void sv_triangulation_flip(sv_triangulation *mesh, uint32_t edge);

/* Removes a vertex from a straight part of the boundary, unless that would turn a triangle over.
 * The last vertex, also on the boundary, takes its index. The mesh does not stay Delaunay. */
void sv_triangulation_remove_vertex(sv_triangulation *mesh, uint32_t vertex);

/* Flips the `unchecked` edges, and those that this affects, until all are locally Delaunay. */
bool sv_triangulation_restore_delaunay(sv_triangulation *mesh);

/* Finds the cavity of a point in `triangle`, or on a boundary edge. Neither changes the mesh. */
bool sv_cavity_find(sv_triangulation *mesh, uint32_t triangle, sv_vec2 point);
bool sv_cavity_find_on_boundary(sv_triangulation *mesh, uint32_t edge, sv_vec2 point);

/* Replaces the cavity, which `can_be_filled`, by a fan round `vertex`, which is at its point. */
bool sv_cavity_fill(sv_triangulation *mesh, uint32_t vertex);

#endif
