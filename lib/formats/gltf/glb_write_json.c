/* The JSON of an exported GLB: a node and a mesh for each piece, in triangle order. */
#include "formats/gltf/glb_layout.h"
#include "formats/write/float32.h"
#include "geometry/base/vector.h"

typedef void item_writer(const sv_glb_layout *layout, uint32_t index, sv_output *output);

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

static void write_root(const sv_glb_layout *layout, uint32_t piece, sv_output *output) {
    (void)layout;
    sv_output_number(output, piece);
}

static void write_node(const sv_glb_layout *layout, uint32_t piece, sv_output *output) {
    const sv_run *run = &layout->split.pieces[piece].run;
    write_count(output, "{\"mesh\":", piece);
    write_name(output, run);
    if (vec3_length(layout->origin) > 0) {
        write_vector(output, ",\"translation\":", layout->origin);
    }
    write_count(output, ",\"extras\":{\"first_triangle\":", run->first_triangle);
    sv_output_text(output, "}}");
}

static void write_mesh(const sv_glb_layout *layout, uint32_t piece, sv_output *output) {
    uint64_t first = (uint64_t)piece * glb_view_count(layout);
    write_count(output, "{\"primitives\":[{\"material\":0,\"indices\":", first + SV_GLB_TRIANGLES);
    write_count(output, ",\"attributes\":{\"POSITION\":", first + SV_GLB_POSITIONS);
    write_count(output, ",\"_VERTEX\":", first + SV_GLB_VERTEX_NUMBERS);
    if (layout->split.data->uvs != NULL) {
        write_count(output, ",\"TEXCOORD_0\":", first + SV_GLB_UVS);
    }
    sv_output_text(output, "}}]");
    write_name(output, &layout->split.pieces[piece].run);
    sv_output_text(output, "}");
}

static void write_bounds(const sv_glb_layout *layout, const sv_piece *piece, sv_output *output) {
    sv_box box = box_around(sv_split_position(&layout->split, piece->first_vertex));
    for (uint32_t i = 1; i < piece->vertex_count; i++) {
        box_include(&box, sv_split_position(&layout->split, piece->first_vertex + i));
    }
    write_vector(output, ",\"min\":", float32_round(vec3_sub(box.min, layout->origin)));
    write_vector(output, ",\"max\":", float32_round(vec3_sub(box.max, layout->origin)));
}

static void write_accessor(const sv_glb_layout *layout, uint32_t index, sv_output *output) {
    enum {
        UNSIGNED_INT = 5125,
        FLOAT = 5126
    };
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3"};
    const sv_piece *piece = &layout->split.pieces[index / glb_view_count(layout)];
    unsigned view = index % glb_view_count(layout);
    uint64_t size = glb_item_size(layout, view);
    bool indices = view == SV_GLB_TRIANGLES;
    write_count(output, "{\"bufferView\":", view);
    write_count(output, ",\"byteOffset\":",
                size * (indices ? piece->run.first_triangle : piece->first_vertex));
    write_count(output,
                ",\"count\":", indices ? 3 * piece->run.triangle_count : piece->vertex_count);
    write_count(output, ",\"componentType\":", indices ? UNSIGNED_INT : FLOAT);
    sv_output_text(output, ",\"type\":");
    sv_output_json_string(output, types[indices ? 0 : size / sizeof(float) - 1]);
    if (view == SV_GLB_POSITIONS) {
        write_bounds(layout, piece, output);
    }
    sv_output_text(output, "}");
}

static void write_view(const sv_glb_layout *layout, uint32_t view, sv_output *output) {
    enum {
        ARRAY_BUFFER = 34962,
        ELEMENT_ARRAY_BUFFER = 34963
    };
    uint64_t offset = glb_view_offset(layout, view);
    bool indices = view == SV_GLB_TRIANGLES;
    write_count(output, "{\"buffer\":0,\"byteOffset\":", offset);
    write_count(output, ",\"byteLength\":", glb_view_offset(layout, view + 1) - offset);
    if (!indices) {
        write_count(output, ",\"byteStride\":", glb_item_size(layout, view));
    }
    write_count(output, ",\"target\":", indices ? ELEMENT_ARRAY_BUFFER : ARRAY_BUFFER);
    sv_output_text(output, "}");
}

static void write_array(const sv_glb_layout *layout, const char *before, uint32_t count,
                        item_writer *write, sv_output *output) {
    sv_output_text(output, before);
    for (uint32_t i = 0; i < count && !output->failed; i++) {
        sv_output_text(output, i == 0 ? "[" : ",");
        write(layout, i, output);
    }
    sv_output_text(output, "]");
}

void sv_glb_write_json(const sv_glb_layout *layout, sv_output *output) {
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
