/* A mesh's UVs as writers need them. The mesh must have UVs. */
#ifndef SELVAGE_VERTEX_UVS_H
#define SELVAGE_VERTEX_UVS_H

#include <selvage/mesh.h>

static inline sv_vec2 sv_corner_uv(const sv_mesh_data *data, uint32_t triangle, int corner) {
    const sv_triangle *indices = data->uv_triangles != NULL ? data->uv_triangles : data->triangles;
    return data->uvs[indices[triangle].v[corner]];
}

/* Sets `uvs` to a malloc'ed UV for each vertex, or to NULL when some vertex has several. A vertex
 * without one gets (0, 0). */
sv_status sv_vertex_uvs(const sv_mesh_data *data, sv_vec2 **uvs, sv_error *error);

#endif
