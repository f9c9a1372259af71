/* The GLB export. One layout tells both the JSON and the binary chunk where things lie. */
#include "formats/codec/codec.h"
#include "formats/write/float32.h"
#include "formats/write/output.h"
#include "formats/write/split.h"
#include "geometry/base/fail.h"
#include "geometry/base/vector.h"

/* glTF has no 32-bit integer attributes, and a float counts only this far. In a mesh with more
 * vertices, _VERTEX is the pair (remainder, quotient) of the index by it. */
#define GLB_INDEX_BASE (1U << 24)

/* The buffer views in their order. Each piece has an accessor into each. The normals, if any,
 * follow in the last view. */
typedef enum glb_view {
    GLB_TRIANGLES,
    GLB_POSITIONS,
    GLB_VERTEX_NUMBERS,
    GLB_UVS, /* only when the mesh has them */
} glb_view;

typedef struct glb_layout {
    sv_split split;
    const sv_vec3 *normals; /* by the mesh's vertex numbers, or NULL */
    sv_vec3 origin; /* every node's translation: one for all, so that shared vertices stay equal */
} glb_layout;

static unsigned glb_normals_view(const glb_layout *layout) {
    return layout->split.data->uvs != NULL ? GLB_UVS + 1 : GLB_UVS;
}

static unsigned glb_view_count(const glb_layout *layout) {
    return glb_normals_view(layout) + (layout->normals != NULL ? 1 : 0);
}

static bool glb_numbers_are_pairs(const glb_layout *layout) {
    return layout->split.data->vertex_count > GLB_INDEX_BASE;
}

/* The bytes of one triangle or vertex. */
static uint64_t glb_item_size(const glb_layout *layout, unsigned view) {
    if (view == GLB_VERTEX_NUMBERS) {
        return glb_numbers_are_pairs(layout) ? 8 : 4;
    }
    return view == GLB_UVS && layout->split.data->uvs != NULL ? 8 : 12;
}

/* For the view after the last, the size of the buffer. */
static uint64_t glb_view_offset(const glb_layout *layout, unsigned view) {
    const sv_split *split = &layout->split;
    uint64_t offset = 0;
    for (unsigned i = 0; i < view; i++) {
        uint32_t count = i == GLB_TRIANGLES ? split->data->triangle_count : split->vertex_count;
        offset += count * glb_item_size(layout, i);
    }
    return offset;
}

/* The JSON: a node and a mesh for each piece, in triangle order. */

typedef void item_writer(const glb_layout *layout, uint32_t index, sv_output *output);

static void write_count(sv_output *output, const char *before, uint64_t count) {
    sv_output_text(output, before);
    sv_output_number(output, (double)count);
}

static void write_vector(sv_output *output, const char *before, sv_vec3 vector) {
    sv_output_text(output, before);
    sv_output_text(output, "[");
    sv_output_numbers(output, (double[]){vector.x, vector.y, vector.z}, 3, ',');
    sv_output_text(output, "]");
}

static void write_name(sv_output *output, const sv_run *run) {
    if (run->name != NULL) {
        sv_output_text(output, ",\"name\":");
        sv_output_json_string(output, run->name);
    }
}

static void write_root(const glb_layout *layout, uint32_t piece, sv_output *output) {
    (void)layout;
    sv_output_number(output, piece);
}

static void write_node(const glb_layout *layout, uint32_t piece, sv_output *output) {
    const sv_run *run = &layout->split.pieces[piece].run;
    write_count(output, "{\"mesh\":", piece);
    write_name(output, run);
    if (vec3_length(layout->origin) > 0) {
        write_vector(output, ",\"translation\":", layout->origin);
    }
    write_count(output, ",\"extras\":{\"first_triangle\":", run->first_triangle);
    sv_output_text(output, "}}");
}

static void write_mesh(const glb_layout *layout, uint32_t piece, sv_output *output) {
    uint64_t first = (uint64_t)piece * glb_view_count(layout);
    write_count(output, "{\"primitives\":[{\"material\":0,\"indices\":", first + GLB_TRIANGLES);
    write_count(output, ",\"attributes\":{\"POSITION\":", first + GLB_POSITIONS);
    write_count(output, ",\"_VERTEX\":", first + GLB_VERTEX_NUMBERS);
    if (layout->split.data->uvs != NULL) {
        write_count(output, ",\"TEXCOORD_0\":", first + GLB_UVS);
    }
    if (layout->normals != NULL) {
        write_count(output, ",\"NORMAL\":", first + glb_normals_view(layout));
    }
    sv_output_text(output, "}}]");
    write_name(output, &layout->split.pieces[piece].run);
    sv_output_text(output, "}");
}

static void write_bounds(const glb_layout *layout, const sv_piece *piece, sv_output *output) {
    sv_box box = box_around(sv_split_position(&layout->split, piece->first_vertex));
    for (uint32_t i = 1; i < piece->vertex_count; i++) {
        box_include(&box, sv_split_position(&layout->split, piece->first_vertex + i));
    }
    write_vector(output, ",\"min\":", float32_round(vec3_sub(box.min, layout->origin)));
    write_vector(output, ",\"max\":", float32_round(vec3_sub(box.max, layout->origin)));
}

static void write_accessor(const glb_layout *layout, uint32_t index, sv_output *output) {
    enum {
        UNSIGNED_INT = 5125,
        FLOAT = 5126
    };
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3"};
    const sv_piece *piece = &layout->split.pieces[index / glb_view_count(layout)];
    unsigned view = index % glb_view_count(layout);
    uint64_t size = glb_item_size(layout, view);
    bool indices = view == GLB_TRIANGLES;
    write_count(output, "{\"bufferView\":", view);
    write_count(output, ",\"byteOffset\":",
                size * (indices ? piece->run.first_triangle : piece->first_vertex));
    write_count(output,
                ",\"count\":", indices ? 3 * piece->run.triangle_count : piece->vertex_count);
    write_count(output, ",\"componentType\":", indices ? UNSIGNED_INT : FLOAT);
    sv_output_text(output, ",\"type\":");
    sv_output_json_string(output, types[indices ? 0 : size / sizeof(float) - 1]);
    if (view == GLB_POSITIONS) {
        write_bounds(layout, piece, output);
    }
    sv_output_text(output, "}");
}

static void write_view(const glb_layout *layout, uint32_t view, sv_output *output) {
    enum {
        ARRAY_BUFFER = 34962,
        ELEMENT_ARRAY_BUFFER = 34963
    };
    uint64_t offset = glb_view_offset(layout, view);
    bool indices = view == GLB_TRIANGLES;
    write_count(output, "{\"buffer\":0,\"byteOffset\":", offset);
    write_count(output, ",\"byteLength\":", glb_view_offset(layout, view + 1) - offset);
    if (!indices) {
        write_count(output, ",\"byteStride\":", glb_item_size(layout, view));
    }
    write_count(output, ",\"target\":", indices ? ELEMENT_ARRAY_BUFFER : ARRAY_BUFFER);
    sv_output_text(output, "}");
}

static void write_array(const glb_layout *layout, const char *before, uint32_t count,
                        item_writer *write, sv_output *output) {
    sv_output_text(output, before);
    for (uint32_t i = 0; i < count && !output->failed; i++) {
        sv_output_text(output, i == 0 ? "[" : ",");
        write(layout, i, output);
    }
    sv_output_text(output, "]");
}

/* Without padding. */
static void write_json(const glb_layout *layout, sv_output *output) {
    uint32_t pieces = layout->split.piece_count;
    unsigned views = glb_view_count(layout);
    sv_output_text(output, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Selvage\"}");
    write_array(layout, ",\"scene\":0,\"scenes\":[{\"nodes\":", pieces, write_root, output);
    write_array(layout, "}],\"nodes\":", pieces, write_node, output);
    write_array(layout, ",\"meshes\":", pieces, write_mesh, output);
    /* The default material is metal, and hides the back of the cloth. */
    sv_output_text(output, ",\"materials\":[{\"doubleSided\":true,"
                           "\"pbrMetallicRoughness\":{\"metallicFactor\":0}}]");
    write_array(layout, ",\"accessors\":", pieces * views, write_accessor, output);
    write_array(layout, ",\"bufferViews\":", views, write_view, output);
    write_count(output, ",\"buffers\":[{\"byteLength\":", glb_view_offset(layout, views));
    sv_output_text(output, "}]}");
}

/* The container and its binary chunk. */

enum {
    HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    VERSION = 2,
};

static sv_vec3 local_position(const glb_layout *layout, uint32_t vertex) {
    return vec3_sub(sv_split_position(&layout->split, vertex), layout->origin);
}

static bool count_bytes(void *total, const void *bytes, size_t size) {
    (void)bytes;
    *(uint64_t *)total += size;
    return true;
}

static uint64_t measure_json(const glb_layout *layout) {
    uint64_t size = 0;
    sv_output counter = {.sink = {count_bytes, &size}};
    write_json(layout, &counter);
    sv_output_flush(&counter);
    return size;
}

static void write_vertex_number(const glb_layout *layout, uint32_t number, sv_output *output) {
    uint32_t quotient = number / GLB_INDEX_BASE;
    sv_output_float32(output, number % GLB_INDEX_BASE);
    if (glb_numbers_are_pairs(layout)) {
        sv_output_float32(output, quotient);
    }
}

static void write_buffer(const glb_layout *layout, sv_output *output) {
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
    for (uint32_t i = 0; layout->normals != NULL && i < split->vertex_count; i++) {
        sv_output_float32_vector(output, layout->normals[split->vertices[i].vertex]);
    }
}

static sv_status write_container(const glb_layout *layout, sv_output *output, sv_error *error) {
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
    write_json(layout, output);
    sv_output_bytes(output, "   ", padding);

    sv_output_uint32(output, (uint32_t)buffer_size);
    sv_output_bytes(output, "BIN", sizeof "BIN");
    write_buffer(layout, output);
    return SV_OK;
}

sv_status sv_glb_write(const sv_export *export, sv_output *output, sv_error *error) {
    const sv_mesh_data *data = &export->data;
    glb_layout layout = {.normals = export->normals, .origin = sv_float32_origin(data)};
    sv_status status = sv_split_create(data, true, &layout.split, error);
    if (status == SV_OK) {
        status = sv_float32_check_split(&layout.split, layout.origin, "GLB", error);
    }
    if (status == SV_OK) {
        status = write_container(&layout, output, error);
    }
    sv_split_free(&layout.split);
    return status;
}
