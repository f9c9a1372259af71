/* Laplacian smoothing with a guard, as in Freitag, "On combining Laplacian and optimization-based
 * mesh smoothing techniques" (1997): a vertex moves to the mean of its neighbours only if that
 * raises the smallest angle round it. */
#include "geometry/outline/smooth.h"

#include "geometry/outline/predicates.h"

enum {
    SMOOTHING_ROUNDS = 2,
};

static void mark_uneven_vertices(sv_triangulation *mesh, double spacing) {
    double even = spacing * spacing;
    for (uint32_t edge = 0; edge < 3 * mesh->triangles.count && job_tick(mesh->job, edge); edge++) {
        if (twin_of(mesh, edge) < edge &&
            fabs(squared_edge_length(mesh, edge) - even) > 0.2 * even) {
            flat_vertex(mesh, origin_of(mesh, edge))->needs_smoothing = true;
            flat_vertex(mesh, origin_of(mesh, next_edge(edge)))->needs_smoothing = true;
        }
    }
}

/* The squared sine of the triangle's smallest angle, or 0 if it is not anticlockwise. */
static double triangle_quality(sv_vec2 a, sv_vec2 b, sv_vec2 c) {
    double doubled_area = orientation(a, b, c);
    if (doubled_area <= 0) {
        return 0;
    }
    double ab = squared_distance(a, b), bc = squared_distance(b, c), ca = squared_distance(c, a);
    double shortest = ab < bc ? ab : bc;
    shortest = ca < shortest ? ca : shortest;
    return doubled_area * doubled_area * shortest / (ab * bc * ca);
}

/* The worst quality round the origin of `first`, if that vertex were at `point`. */
static double fan_quality(const sv_triangulation *mesh, uint32_t first, sv_vec2 point) {
    double worst = 1;
    uint32_t spoke = first;
    do {
        double quality = triangle_quality(point, end_point(mesh, spoke), apex_point(mesh, spoke));
        worst = quality < worst ? quality : worst;
        spoke = next_spoke(mesh, spoke);
    } while (spoke != first);
    return worst;
}

static sv_vec2 mean_of_neighbours(const sv_triangulation *mesh, uint32_t first) {
    sv_vec2 sum = {0, 0};
    uint32_t count = 0, spoke = first;
    do {
        sv_vec2 neighbour = end_point(mesh, spoke);
        sum = (sv_vec2){sum.x + neighbour.x, sum.y + neighbour.y};
        count++;
        spoke = next_spoke(mesh, spoke);
    } while (spoke != first);
    return (sv_vec2){sum.x / count, sum.y / count};
}

static bool smooth_vertex(sv_triangulation *mesh, sv_flat_vertex *vertex) {
    uint32_t first = vertex->edge, spoke = first;
    sv_vec2 mean = mean_of_neighbours(mesh, first);
    if (fan_quality(mesh, first, mean) <= fan_quality(mesh, first, vertex->point)) {
        return true;
    }
    vertex->point = mean;
    do {
        if (!push_index(&mesh->unchecked, spoke) ||
            !push_index(&mesh->unchecked, next_edge(spoke))) {
            return false;
        }
        spoke = next_spoke(mesh, spoke);
    } while (spoke != first);
    return sv_triangulation_restore_delaunay(mesh);
}

bool sv_smooth(sv_triangulation *mesh, double spacing) {
    mark_uneven_vertices(mesh, spacing);
    bool ok = job_continues(mesh->job);
    for (int pass = 0; pass < SMOOTHING_ROUNDS; pass++) {
        for (uint32_t v = 0; ok && v < mesh->vertices.count; v++) {
            sv_flat_vertex *vertex = flat_vertex(mesh, v);
            if (vertex->needs_smoothing && !vertex->is_on_boundary) {
                ok = smooth_vertex(mesh, vertex) && job_advance(mesh->job, 1);
            }
        }
    }
    return ok;
}
