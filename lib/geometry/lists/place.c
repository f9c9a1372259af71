#include "geometry/lists/place.h"

#include "geometry/base/fail.h"
#include "geometry/lists/edge_list_internal.h"
#include "geometry/mesh_internal.h"
#include "geometry/space/transform_internal.h"

#include <selvage/boundary.h>

/* An edge that is itself as short as rounding keeps its two ends apart. */
static const double WIDEST_TOLERANCE = 1e-3;

double sv_place_rounding(const sv_panel *panel, uint32_t edge) {
    const sv_vec3 *vertices = panel->mesh->data.vertices;
    const double *matrix = panel->transform.matrix;
    sv_edge ends = panel->mesh->analysis.edges[edge];
    sv_vec3 extent =
        vec3_add(vec3_magnitudes(vertices[ends.v1]), vec3_magnitudes(vertices[ends.v2]));
    return rounding_of_point(extent, matrix_axis_lengths(matrix)) +
           2 * rounding_of_world_point(matrix_column(matrix, 3));
}

double sv_place_tolerance(const sv_panel *panel, uint32_t edge) {
    const sv_vec3 *vertices = panel->mesh->data.vertices;
    sv_edge ends = panel->mesh->analysis.edges[edge];
    double length = world_distance(&panel->transform, vertices[ends.v1], vertices[ends.v2]);
    return fmax(SV_SAME_PLACE, fmin(sv_place_rounding(panel, edge) / length, WIDEST_TOLERANCE));
}

sv_place sv_place_at_vertex(uint32_t vertex) {
    return (sv_place){.vertex = vertex, .edge = SV_NONE};
}

sv_place sv_place_on_edge(uint32_t edge, double t) {
    return (sv_place){.vertex = SV_NONE, .edge = edge, .t = t};
}

/* `offset` may be the loop's edge count. */
static uint32_t vertex_at(const sv_mesh *mesh, const sv_loop *loop, uint32_t offset) {
    const sv_edge *edges = mesh->analysis.edges + loop->first_edge;
    return offset < loop->edge_count ? edges[offset].v1 : edges[offset - 1].v2;
}

static bool find_vertex(const sv_mesh *mesh, uint32_t loop_index, uint32_t vertex, sv_spot *spot) {
    const sv_loop *loop = &mesh->analysis.loops[loop_index];
    for (uint32_t offset = 0; offset <= loop->edge_count; offset++) {
        if (vertex_at(mesh, loop, offset) == vertex) {
            *spot = (sv_spot){loop_index, offset, 0};
            return true;
        }
    }
    return false;
}

static sv_status locate_vertex(const sv_mesh *mesh, uint32_t vertex, sv_spot *spot,
                               sv_error *error) {
    if (vertex >= mesh->data.vertex_count) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "there is no vertex %u; the mesh's vertices are 0 to %u", vertex,
                       mesh->data.vertex_count - 1);
    }
    for (uint32_t loop = 0; loop < mesh->analysis.topology.boundary_loops; loop++) {
        if (find_vertex(mesh, loop, sv_group_of(&mesh->analysis, vertex), spot)) {
            return SV_OK;
        }
    }
    return SV_FAIL(error, SV_INVALID_ARGUMENT,
                   "vertex %u is not on the boundary; give an end of a boundary edge, or a point "
                   "to snap",
                   vertex);
}

static sv_status locate_on_edge(const sv_mesh *mesh, uint32_t edge, double t, sv_spot *spot,
                                sv_error *error) {
    sv_status status = sv_edge_id_check(mesh, edge, error);
    if (status != SV_OK) {
        return status;
    }
    if (!(t >= -SV_SAME_PLACE && t <= 1 + SV_SAME_PLACE)) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "t is %g; it must be from 0 to 1", t);
    }
    uint32_t loop_index = sv_boundary_loop_of(mesh, edge);
    const sv_loop *loop = &mesh->analysis.loops[loop_index];
    *spot = (sv_spot){loop_index, edge - loop->first_edge, t <= SV_SAME_PLACE ? 0 : t};
    if (t >= 1 - SV_SAME_PLACE) {
        spot->t = 0;
        spot->offset = loop->closed ? (spot->offset + 1) % loop->edge_count : spot->offset + 1;
    }
    return SV_OK;
}

sv_status sv_place_locate(const sv_mesh *mesh, sv_place place, sv_spot *spot, sv_error *error) {
    if (place.vertex != SV_NONE) {
        return locate_vertex(mesh, place.vertex, spot, error);
    }
    return locate_on_edge(mesh, place.edge, place.t, spot, error);
}

sv_status sv_place_check(const sv_mesh *mesh, sv_place place, sv_error *error) {
    sv_spot spot;
    return sv_place_locate(mesh, place, &spot, error);
}

bool sv_spot_on_loop(const sv_mesh *mesh, sv_spot known, uint32_t loop, sv_spot *spot) {
    if (known.loop == loop) {
        *spot = known;
        return true;
    }
    uint32_t vertex = vertex_at(mesh, &mesh->analysis.loops[known.loop], known.offset);
    return known.t == 0 && find_vertex(mesh, loop, vertex, spot);
}
