/* The JSON export, in the nested form. */
#include "formats/codec/codec.h"
#include "geometry/base/fail.h"

#include <selvage/mesh.h>

#include <stdlib.h>
#include <string.h>

static sv_vec2 corner_uv(const sv_mesh_data *data, uint32_t triangle, int corner) {
    const sv_triangle *indices = data->uv_triangles != NULL ? data->uv_triangles : data->triangles;
    return data->uvs[indices[triangle].v[corner]];
}

static bool corners_agree(const sv_mesh_data *data, const sv_vec2 *uvs) {
    for (uint32_t i = 0; i < data->triangle_count; i++) {
        for (int k = 0; k < 3; k++) {
            sv_vec2 of_corner = corner_uv(data, i, k);
            sv_vec2 of_vertex = uvs[data->triangles[i].v[k]];
            if (of_corner.x != of_vertex.x || of_corner.y != of_vertex.y) {
                return false;
            }
        }
    }
    return true;
}

/* Sets `uvs` to a malloc'ed UV for each vertex, or to NULL when some vertex has several. A vertex
 * without one gets (0, 0). The mesh must have UVs. */
static sv_status find_vertex_uvs(const sv_mesh_data *data, sv_vec2 **uvs, sv_error *error) {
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
            found[data->triangles[i].v[k]] = corner_uv(data, i, k);
        }
    }
    if (!corners_agree(data, found)) {
        free(found);
        found = NULL;
    }
    *uvs = found;
    return SV_OK;
}

static void write_item(sv_output *output, bool is_first, const double *numbers, size_t count) {
    sv_output_text(output, is_first ? "[" : ",[");
    sv_output_numbers(output, numbers, count, ',');
    sv_output_text(output, "]");
}

static void write_vectors(const sv_vec3 *vectors, uint32_t count, sv_output *output) {
    sv_output_text(output, "[");
    for (uint32_t i = 0; i < count && !output->failed; i++) {
        write_item(output, i == 0, (double[]){vectors[i].x, vectors[i].y, vectors[i].z}, 3);
    }
    sv_output_text(output, "]");
}

static void write_geometry(const sv_mesh_data *data, sv_output *output) {
    sv_output_text(output, "\"vertices\":");
    write_vectors(data->vertices, data->vertex_count, output);
    sv_output_text(output, ",\"triangles\":[");
    for (uint32_t i = 0; i < data->triangle_count && !output->failed; i++) {
        const uint32_t *corners = data->triangles[i].v;
        write_item(output, i == 0, (double[]){corners[0], corners[1], corners[2]}, 3);
    }
    sv_output_text(output, "]");
}

static void write_vertex_uvs(const sv_vec2 *uvs, uint32_t count, sv_output *output) {
    sv_output_text(output, ",\"uv\":[");
    for (uint32_t i = 0; i < count && !output->failed; i++) {
        write_item(output, i == 0, (double[]){uvs[i].x, uvs[i].y}, 2);
    }
    sv_output_text(output, "]");
}

static void write_corner_uvs(const sv_mesh_data *data, sv_output *output) {
    sv_output_text(output, ",\"corner_uv\":[");
    for (uint32_t i = 0; i < data->triangle_count && !output->failed; i++) {
        for (int k = 0; k < 3; k++) {
            sv_vec2 uv = corner_uv(data, i, k);
            write_item(output, i == 0 && k == 0, (double[]){uv.x, uv.y}, 2);
        }
    }
    sv_output_text(output, "]");
}

static void write_parts(const sv_mesh_data *data, sv_output *output) {
    sv_output_text(output, ",\"parts\":[");
    for (uint32_t i = 0; i < data->part_count; i++) {
        sv_output_text(output, i == 0 ? "{\"name\":" : ",{\"name\":");
        sv_output_json_string(output, data->parts[i].name);
        sv_output_text(output, ",\"first_triangle\":");
        sv_output_number(output, data->parts[i].first_triangle);
        sv_output_text(output, ",\"triangle_count\":");
        sv_output_number(output, data->parts[i].triangle_count);
        sv_output_text(output, "}");
    }
    sv_output_text(output, "]");
}

sv_status sv_json_write(const sv_export *export, sv_output *output, sv_error *error) {
    const sv_mesh_data *data = &export->data;
    sv_vec2 *vertex_uvs = NULL;
    sv_status status = data->uvs != NULL ? find_vertex_uvs(data, &vertex_uvs, error) : SV_OK;
    if (status != SV_OK) {
        return status;
    }
    sv_output_text(output, "{");
    write_geometry(data, output);
    if (export->normals != NULL) {
        sv_output_text(output, ",\"normals\":");
        write_vectors(export->normals, data->vertex_count, output);
    }
    if (vertex_uvs != NULL) {
        write_vertex_uvs(vertex_uvs, data->vertex_count, output);
    } else if (data->uvs != NULL) {
        write_corner_uvs(data, output);
    }
    write_parts(data, output);
    sv_output_text(output, "}\n");
    free(vertex_uvs);
    return SV_OK;
}
