/* The GLB export: the container and its binary chunk. */
#include "formats/formats.h"
#include "formats/gltf/glb_layout.h"
#include "formats/write/float32.h"
#include "formats/write/output_binary.h"
#include "geometry/base/fail.h"
#include "geometry/base/vector.h"

enum {
    HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    VERSION = 2,
};

static sv_vec3 local_position(const sv_glb_layout *layout, uint32_t vertex) {
    return vec3_sub(sv_split_position(&layout->split, vertex), layout->origin);
}

/* Unused vertices are written too, so the triangles' corners do not settle this. */
static sv_status check_ranges(const sv_glb_layout *layout, sv_error *error) {
    for (uint32_t i = 0; i < layout->split.vertex_count; i++) {
        sv_vec2 uv = sv_split_uv(&layout->split, i);
        if (!float32_has_range_for(uv.x) || !float32_has_range_for(1 - uv.y)) {
            return sv_float32_fail_range("GLB", "a UV", error);
        }
        if (!float32_has_range_for_vector(local_position(layout, i))) {
            return sv_float32_fail_range("GLB", "a coordinate", error);
        }
    }
    return sv_float32_check(layout->split.data, layout->origin, "GLB", error);
}

static bool count_bytes(void *total, const void *bytes, size_t size) {
    (void)bytes;
    *(uint64_t *)total += size;
    return true;
}

static uint64_t measure_json(const sv_glb_layout *layout) {
    uint64_t size = 0;
    sv_output counter = {.sink = {count_bytes, &size}};
    sv_glb_write_json(layout, &counter);
    sv_output_flush(&counter);
    return size;
}

static void write_vertex_number(const sv_glb_layout *layout, uint32_t number, sv_output *output) {
    uint32_t quotient = number / SV_GLB_INDEX_BASE;
    sv_output_float32(output, number % SV_GLB_INDEX_BASE);
    if (glb_numbers_are_pairs(layout)) {
        sv_output_float32(output, quotient);
    }
}

static void write_buffer(const sv_glb_layout *layout, sv_output *output) {
    const sv_split *split = &layout->split;
    for (uint32_t i = 0; i < split->data->triangle_count; i++) {
        sv_output_triangle(output, split->triangles[i]);
    }
    for (uint32_t i = 0; i < split->vertex_count; i++) {
        sv_output_float32_vector(output, local_position(layout, i));
    }
    for (uint32_t i = 0; i < split->vertex_count; i++) {
        write_vertex_number(layout, split->vertices[i].vertex, output);
    }
    for (uint32_t i = 0; split->data->uvs != NULL && i < split->vertex_count; i++) {
        sv_vec2 uv = sv_split_uv(split, i);
        sv_output_float32(output, uv.x);
        sv_output_float32(output, 1 - uv.y);
    }
}

static sv_status write_container(const sv_glb_layout *layout, sv_output *output, sv_error *error) {
    uint64_t json_size = measure_json(layout);
    size_t padding = (4 - json_size % 4) % 4;
    uint64_t buffer_size = glb_view_offset(layout, glb_view_count(layout));
    uint64_t total = HEADER_SIZE + 2 * CHUNK_HEADER_SIZE + json_size + padding + buffer_size;
    if (total > UINT32_MAX) {
        return SV_FAIL(error, SV_TOO_LARGE,
                       "a GLB holds at most 4 GiB, and this mesh needs more; export it as ply");
    }
    sv_output_text(output, "glTF");
    sv_output_uint32(output, VERSION);
    sv_output_uint32(output, (uint32_t)total);

    sv_output_uint32(output, (uint32_t)(json_size + padding));
    sv_output_text(output, "JSON");
    sv_glb_write_json(layout, output);
    sv_output_bytes(output, "   ", padding);

    sv_output_uint32(output, (uint32_t)buffer_size);
    sv_output_bytes(output, "BIN", sizeof "BIN");
    write_buffer(layout, output);
    return SV_OK;
}

sv_status sv_glb_write(const sv_mesh_data *data, sv_output *output, sv_error *error) {
    sv_glb_layout layout = {.origin = sv_float32_origin(data)};
    sv_status status = sv_split_create(data, true, &layout.split, error);
    if (status == SV_OK) {
        status = check_ranges(&layout, error);
    }
    if (status == SV_OK) {
        status = write_container(&layout, output, error);
    }
    sv_split_free(&layout.split);
    return status;
}
