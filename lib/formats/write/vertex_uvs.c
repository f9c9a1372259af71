#include "formats/write/vertex_uvs.h"

#include "geometry/base/fail.h"

#include <stdlib.h>
#include <string.h>

static bool corners_agree(const sv_mesh_data *data, const sv_vec2 *uvs) {
    for (uint32_t i = 0; i < data->triangle_count; i++) {
        for (int k = 0; k < 3; k++) {
            sv_vec2 of_corner = sv_corner_uv(data, i, k);
            sv_vec2 of_vertex = uvs[data->triangles[i].v[k]];
            if (of_corner.x != of_vertex.x || of_corner.y != of_vertex.y) {
                return false;
            }
        }
    }
    return true;
}

sv_status sv_vertex_uvs(const sv_mesh_data *data, sv_vec2 **uvs, sv_error *error) {
    sv_vec2 *found = calloc(data->vertex_count, sizeof *found);
    if (found == NULL) {
        return sv_fail_out_of_memory(error);
    }
    if (data->uv_triangles == NULL) {
        memcpy(found, data->uvs, data->vertex_count * sizeof *found);
        *uvs = found;
        return SV_OK;
    }
    for (uint32_t i = 0; i < data->triangle_count; i++) {
        for (int k = 0; k < 3; k++) {
            found[data->triangles[i].v[k]] = sv_corner_uv(data, i, k);
        }
    }
    if (!corners_agree(data, found)) {
        free(found);
        found = NULL;
    }
    *uvs = found;
    return SV_OK;
}
