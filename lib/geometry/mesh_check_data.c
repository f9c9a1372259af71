/* Checks on what a caller hands over to become a mesh. */
#include "geometry/analysis/mesh_analysis.h"
#include "geometry/base/fail.h"
#include "geometry/base/vector.h"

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
