/* Checks on what a caller hands over to become a mesh: its arrays, and any stored analysis. */
#include "geometry/analysis/mesh_analysis.h"
#include "geometry/analysis/topology.h"
#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"
#include "geometry/base/vector.h"
#include "geometry/mesh_internal.h"

static sv_status check_counts(const sv_mesh_data *data, sv_error *error) {
    if (data->triangle_count == 0) {
        return SV_FAIL(error, SV_INVALID_MESH,
                       "the mesh has no triangles; points and lines alone make no surface");
    }
    if (data->triangle_count > SV_MAX_TRIANGLES || data->vertex_count > SV_MAX_VERTICES) {
        return SV_FAIL(error, SV_TOO_LARGE,
                       "a mesh holds at most %u triangles and %u vertices; split or simplify it",
                       SV_MAX_TRIANGLES, SV_MAX_VERTICES);
    }
    if (data->triangles == NULL || (data->vertices == NULL && data->vertex_count > 0) ||
        (data->uvs == NULL && data->uv_count > 0) ||
        (data->parts == NULL && data->part_count > 0)) {
        return SV_FAIL(error, SV_INVALID_MESH,
                       "an array of the mesh is NULL, but its count is not 0");
    }
    return SV_OK;
}

static sv_status check_indices(const sv_triangle *triangles, uint32_t triangle_count,
                               uint32_t limit, const char *noun, sv_error *error) {
    for (uint32_t t = 0; t < triangle_count; t++) {
        for (int k = 0; k < 3; k++) {
            if (triangles[t].v[k] >= limit) {
                return SV_FAIL(error, SV_INVALID_MESH,
                               "triangle %u uses %s %u, but there are only %u, counted from 0", t,
                               noun, triangles[t].v[k], limit);
            }
        }
    }
    return SV_OK;
}

static sv_status check_vertices(const sv_mesh_data *data, sv_error *error) {
    for (uint32_t v = 0; v < data->vertex_count; v++) {
        if (!vec3_is_finite(data->vertices[v])) {
            return SV_FAIL(error, SV_INVALID_MESH,
                           "vertex %u has a coordinate that is not a finite number", v);
        }
    }
    return check_indices(data->triangles, data->triangle_count, data->vertex_count, "vertex",
                         error);
}

static sv_status check_uvs(const sv_mesh_data *data, sv_error *error) {
    for (uint32_t i = 0; i < data->uv_count; i++) {
        if (!isfinite(data->uvs[i].x) || !isfinite(data->uvs[i].y)) {
            return SV_FAIL(error, SV_INVALID_MESH,
                           "UV %u has a coordinate that is not a finite number", i);
        }
    }
    if (data->uv_triangles != NULL) {
        return check_indices(data->uv_triangles, data->triangle_count, data->uv_count, "UV", error);
    }
    if (data->uvs != NULL && data->uv_count != data->vertex_count) {
        return SV_FAIL(error, SV_INVALID_MESH,
                       "there are %u UVs for %u vertices; give one for each vertex", data->uv_count,
                       data->vertex_count);
    }
    return SV_OK;
}

static sv_status check_parts(const sv_mesh_data *data, sv_error *error) {
    uint64_t end = 0;
    for (uint32_t p = 0; p < data->part_count; p++) {
        const sv_part *part = &data->parts[p];
        if (part->name == NULL) {
            return SV_FAIL(error, SV_INVALID_MESH, "part %u has no name", p);
        }
        if (part->first_triangle < end) {
            return SV_FAIL(error, SV_INVALID_MESH,
                           "part %u starts before the one before it ends; list parts in triangle "
                           "order, without overlap",
                           p);
        }
        end = (uint64_t)part->first_triangle + part->triangle_count;
        if (end > data->triangle_count) {
            return SV_FAIL(error, SV_INVALID_MESH, "part %u runs past the mesh's %u triangles", p,
                           data->triangle_count);
        }
    }
    return SV_OK;
}

sv_status sv_mesh_check_data(const sv_mesh_data *data, sv_error *error) {
    sv_status status = check_counts(data, error);
    if (status == SV_OK) {
        status = check_vertices(data, error);
    }
    if (status == SV_OK) {
        status = check_uvs(data, error);
    }
    return status == SV_OK ? check_parts(data, error) : status;
}

sv_status sv_mesh_check_weld(sv_weld weld, sv_error *error) {
    if (weld.mode == SV_WELD_EXACT || weld.mode == SV_WELD_NONE) {
        return SV_OK;
    }
    if (weld.mode != SV_WELD_DISTANCE) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "the weld mode must be exact, distance or none");
    }
    if (!isfinite(weld.distance) || weld.distance <= 0) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT,
                       "the weld distance must be a finite number above 0, not %g", weld.distance);
    }
    return SV_OK;
}

/* Checks on a stored analysis, whose bytes may be damaged. Each check relies on those before it. */

static bool same_point(sv_vec3 a, sv_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool measures_fit(const sv_mesh_data *data, const sv_mesh_analysis *analysis) {
    sv_box bounds = sv_mesh_bounds(data);
    return same_point(bounds.min, analysis->bounds.min) &&
           same_point(bounds.max, analysis->bounds.max) && analysis->area >= 0 &&
           analysis->crack_weld >= 0;
}

static bool counts_fit(const sv_mesh_data *data, const sv_topology *counts) {
    uint64_t triangles =
        (uint64_t)counts->triangles + counts->degenerate_triangles + counts->duplicate_triangles;
    uint64_t odd_edges =
        (uint64_t)counts->boundary_edges + counts->non_manifold_edges + counts->inconsistent_edges;
    return triangles == data->triangle_count && counts->vertices <= data->vertex_count &&
           counts->edges <= 3 * counts->triangles && odd_edges <= counts->edges &&
           counts->components <= counts->triangles &&
           counts->boundary_loops <= counts->boundary_edges &&
           counts->euler == (int64_t)counts->vertices - counts->edges + counts->triangles;
}

static bool groups_fit(const sv_mesh_data *data, const uint32_t *groups) {
    for (uint32_t v = 0; groups != NULL && v < data->vertex_count; v++) {
        if (groups[v] > v || groups[groups[v]] != groups[v]) {
            return false;
        }
    }
    return true;
}

static bool duplicates_fit(const sv_mesh_data *data, const sv_mesh_analysis *analysis) {
    const uint32_t *duplicates = analysis->duplicates;
    for (uint32_t i = 0; i < analysis->topology.duplicate_triangles; i++) {
        if (duplicates == NULL || duplicates[i] >= data->triangle_count ||
            (i > 0 && duplicates[i] <= duplicates[i - 1])) {
            return false;
        }
    }
    return true;
}

/* Which side of its triangle an edge is, as one of three bits; 0 when it is none. */
static uint8_t side_bit(const sv_mesh_data *data, const sv_mesh_analysis *analysis, sv_edge edge) {
    sv_triangle welded = weld_triangle(analysis->groups, data->triangles[edge.triangle]);
    for (int k = 0; k < 3 && !is_degenerate(welded); k++) {
        uint32_t a = welded.v[k];
        uint32_t b = welded.v[(k + 1) % 3];
        if ((a == edge.v1 && b == edge.v2) || (a == edge.v2 && b == edge.v1)) {
            return (uint8_t)(1U << k);
        }
    }
    return 0;
}

/* `taken` has a zero for each triangle. */
static bool edges_fit(const sv_mesh_data *data, const sv_mesh_analysis *analysis, uint8_t *taken) {
    for (uint32_t i = 0; i < analysis->topology.duplicate_triangles; i++) {
        taken[analysis->duplicates[i]] = UINT8_MAX;
    }
    for (uint32_t e = 0; e < analysis->topology.boundary_edges; e++) {
        if (analysis->edges == NULL || analysis->edges[e].triangle >= data->triangle_count) {
            return false;
        }
        sv_edge edge = analysis->edges[e];
        uint8_t side = side_bit(data, analysis, edge);
        if (side == 0 || (taken[edge.triangle] & side) != 0) {
            return false;
        }
        taken[edge.triangle] |= side;
    }
    return true;
}

/* `last_loop` holds, for each vertex, the first edge of the last loop that visited it. */
static bool is_simple_run(const sv_edge *edges, sv_loop loop, uint32_t *last_loop) {
    uint32_t start = edges[loop.first_edge].v1;
    uint32_t at = start;
    for (uint32_t i = 0; i < loop.edge_count; i++) {
        sv_edge edge = edges[loop.first_edge + i];
        if (edge.v1 != at || last_loop[at] == loop.first_edge) {
            return false;
        }
        last_loop[at] = loop.first_edge;
        at = edge.v2;
    }
    return loop.closed ? at == start : last_loop[at] != loop.first_edge;
}

static bool loops_fit(const sv_mesh_analysis *analysis, uint32_t *last_loop) {
    uint32_t edge_count = analysis->topology.boundary_edges;
    uint32_t next_edge = 0;
    for (uint32_t i = 0; i < analysis->topology.boundary_loops; i++) {
        if (analysis->loops == NULL) {
            return false;
        }
        sv_loop loop = analysis->loops[i];
        if (loop.first_edge != next_edge || loop.edge_count == 0 ||
            loop.edge_count > edge_count - next_edge ||
            !is_simple_run(analysis->edges, loop, last_loop)) {
            return false;
        }
        next_edge += loop.edge_count;
    }
    return next_edge == edge_count;
}

/* Names the first part that does not fit, or gives NULL. */
static const char *find_damage(const sv_mesh_data *data, const sv_mesh_analysis *analysis,
                               uint8_t *taken, uint32_t *last_loop) {
    if (sv_mesh_check_weld(analysis->weld, NULL) != SV_OK || !groups_fit(data, analysis->groups)) {
        return "welded groups";
    }
    if (!measures_fit(data, analysis)) {
        return "bounds and area";
    }
    if (!counts_fit(data, &analysis->topology)) {
        return "topology counts";
    }
    if (!duplicates_fit(data, analysis)) {
        return "duplicate triangles";
    }
    if (!edges_fit(data, analysis, taken)) {
        return "boundary edges";
    }
    return loops_fit(analysis, last_loop) ? NULL : "boundary loops";
}

sv_status sv_mesh_check_analysis(const sv_mesh_data *data, const sv_mesh_analysis *analysis,
                                 sv_error *error) {
    uint8_t *taken = array_of_zeros(data->triangle_count, sizeof *taken);
    uint32_t *last_loop = array_of_none(data->vertex_count);
    bool allocated = taken != NULL && last_loop != NULL;
    const char *damage = allocated ? find_damage(data, analysis, taken, last_loop) : NULL;
    free(taken);
    free(last_loop);
    if (damage != NULL) {
        return SV_FAIL(error, SV_INVALID_MESH,
                       "the saved %s do not fit the mesh; build it again from its file", damage);
    }
    return allocated ? SV_OK : sv_fail_out_of_memory(error);
}
