/* The PLY export: binary, in doubles. The format has no place for parts. */
#include "formats/codec/codec.h"
#include "formats/write/output.h"
#include "formats/write/split.h"

static void write_header(const sv_split *split, sv_output *output) {
    sv_output_text(output, "ply\nformat binary_little_endian 1.0\nelement vertex ");
    sv_output_number(output, split->vertex_count);
    sv_output_text(output, "\nproperty double x\nproperty double y\nproperty double z\n");
    if (split->data->uvs != NULL) {
        sv_output_text(output, "property double s\nproperty double t\n");
    }
    sv_output_text(output, "element face ");
    sv_output_number(output, split->data->triangle_count);
    sv_output_text(output, "\nproperty list uchar int vertex_indices\nend_header\n");
}

static void write_vertex(const sv_split *split, uint32_t vertex, sv_output *output) {
    sv_vec3 position = sv_split_position(split, vertex);
    sv_output_float64(output, position.x);
    sv_output_float64(output, position.y);
    sv_output_float64(output, position.z);
    if (split->data->uvs != NULL) {
        sv_vec2 uv = sv_split_uv(split, vertex);
        sv_output_float64(output, uv.x);
        sv_output_float64(output, uv.y);
    }
}

sv_status sv_ply_write(const sv_mesh_data *data, sv_output *output, sv_error *error) {
    static const unsigned char corner_count = 3;
    sv_split split;
    sv_status status = sv_split_create(data, false, &split, error);
    if (status != SV_OK) {
        return status;
    }
    write_header(&split, output);
    for (uint32_t i = 0; i < split.vertex_count && !output->failed; i++) {
        write_vertex(&split, i, output);
    }
    for (uint32_t i = 0; i < data->triangle_count && !output->failed; i++) {
        sv_output_bytes(output, &corner_count, 1);
        sv_output_triangle(output, split.triangles[i]);
    }
    sv_split_free(&split);
    return SV_OK;
}
