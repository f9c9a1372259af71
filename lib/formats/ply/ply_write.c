/* The PLY export: binary, in doubles or floats. The format has no place for parts. */
#include "formats/codec/codec.h"
#include "formats/write/float32.h"
#include "formats/write/output.h"
#include "formats/write/split.h"

static void write_properties(const sv_export *export, const char *const *names, size_t count,
                             sv_output *output) {
    bool is_single = export->precision == SV_PRECISION_SINGLE;
    for (size_t i = 0; i < count; i++) {
        sv_output_text(output, is_single ? "\nproperty float " : "\nproperty double ");
        sv_output_text(output, names[i]);
    }
}

static void write_header(const sv_export *export, const sv_split *split, sv_output *output) {
    sv_output_text(output, "ply\nformat binary_little_endian 1.0\nelement vertex ");
    sv_output_number(output, split->vertex_count);
    write_properties(export, (const char *[]){"x", "y", "z"}, 3, output);
    if (export->normals != NULL) {
        write_properties(export, (const char *[]){"nx", "ny", "nz"}, 3, output);
    }
    if (export->data.uvs != NULL) {
        write_properties(export, (const char *[]){"s", "t"}, 2, output);
    }
    sv_output_text(output, "\nelement face ");
    sv_output_number(output, export->data.triangle_count);
    sv_output_text(output, "\nproperty list uchar int vertex_indices\nend_header\n");
}

static void write_values(const sv_export *export, const double *values, size_t count,
                         sv_output *output) {
    for (size_t i = 0; i < count; i++) {
        if (export->precision == SV_PRECISION_SINGLE) {
            sv_output_float32(output, values[i]);
        } else {
            sv_output_float64(output, values[i]);
        }
    }
}

static void write_vertex(const sv_export *export, const sv_split *split, uint32_t vertex,
                         sv_output *output) {
    sv_vec3 position = sv_split_position(split, vertex);
    write_values(export, (double[]){position.x, position.y, position.z}, 3, output);
    if (export->normals != NULL) {
        sv_vec3 normal = export->normals[split->vertices[vertex].vertex];
        write_values(export, (double[]){normal.x, normal.y, normal.z}, 3, output);
    }
    if (export->data.uvs != NULL) {
        sv_vec2 uv = sv_split_uv(split, vertex);
        write_values(export, (double[]){uv.x, uv.y}, 2, output);
    }
}

static void write_elements(const sv_export *export, const sv_split *split, sv_output *output) {
    static const unsigned char corner_count = 3;
    for (uint32_t i = 0; i < split->vertex_count && !output->failed; i++) {
        write_vertex(export, split, i, output);
    }
    for (uint32_t i = 0; i < export->data.triangle_count && !output->failed; i++) {
        sv_output_bytes(output, &corner_count, 1);
        sv_output_triangle(output, split->triangles[i]);
    }
}

sv_status sv_ply_write(const sv_export *export, sv_output *output, sv_error *error) {
    sv_split split;
    sv_status status = sv_split_create(&export->data, false, &split, error);
    if (status == SV_OK && export->precision == SV_PRECISION_SINGLE) {
        status =
            sv_float32_check_split(&split, (sv_vec3){0, 0, 0}, "a single-precision PLY", error);
    }
    if (status == SV_OK) {
        write_header(export, &split, output);
        write_elements(export, &split, output);
    }
    sv_split_free(&split);
    return status;
}
