/* The STL export: binary. The format has no place for UVs, parts or vertex normals. */
#include "formats/codec/codec.h"
#include "formats/write/float32.h"
#include "formats/write/output.h"
#include "geometry/base/vector.h"

static void write_facet(const sv_mesh_data *data, sv_triangle triangle, sv_output *output) {
    static const char no_attributes[2] = {0};
    sv_vec3 a = data->vertices[triangle.v[0]];
    sv_vec3 b = data->vertices[triangle.v[1]];
    sv_vec3 c = data->vertices[triangle.v[2]];
    sv_vec3 normal = {0, 0, 0}; /* stays so for a triangle without area */
    vec3_normalize(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)), &normal);
    sv_output_float32_vector(output, normal);
    sv_output_float32_vector(output, a);
    sv_output_float32_vector(output, b);
    sv_output_float32_vector(output, c);
    sv_output_bytes(output, no_attributes, sizeof no_attributes);
}

sv_status sv_stl_write(const sv_export *export, sv_output *output, sv_error *error) {
    const sv_mesh_data *data = &export->data;
    static const char header[80] = "Binary STL from Selvage";
    sv_status status = sv_float32_check(data, (sv_vec3){0, 0, 0}, "STL", error);
    if (status != SV_OK) {
        return status;
    }
    sv_output_bytes(output, header, sizeof header);
    sv_output_uint32(output, data->triangle_count);
    for (uint32_t i = 0; i < data->triangle_count && !output->failed; i++) {
        write_facet(data, data->triangles[i], output);
    }
    return SV_OK;
}
