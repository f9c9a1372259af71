/* The OBJ export: exact numbers, the mesh's own vertex numbers, and a group for each part. */
#include "formats/codec/codec.h"
#include "formats/text/ascii.h"
#include "formats/text/encoding.h"
#include "formats/write/runs.h"

/* OBJ has no escapes, and readers differ on what ends a line. */
static bool is_syntax(sv_span character) {
    unsigned char first = (unsigned char)character.start[0];
    bool is_c1_control = first == 0xC2 && (unsigned char)character.start[1] < 0xA0;
    return first < ' ' || first == 0x7F || first == '#' || first == '\\' || is_c1_control ||
           span_starts_with(character, "\u2028") || span_starts_with(character, "\u2029");
}

static void write_name(sv_output *output, const char *name) {
    const char *end = span_end(span_of(name));
    while (name < end) {
        sv_span character = {name, sv_utf8_character_size(span_between(name, end))};
        if (character.size == 0 || is_syntax(character)) {
            sv_output_text(output, "_");
        } else {
            sv_output_bytes(output, character.start, character.size);
        }
        name += character.size > 0 ? character.size : 1;
    }
}

static void write_group(sv_output *output, const sv_run *run) {
    if (run->name != NULL) {
        sv_output_text(output, "g ");
        write_name(output, run->name);
        sv_output_text(output, "\n");
    } else if (run->first_triangle > 0) {
        sv_output_text(output, "g\n");
    }
}

static void write_numbers(sv_output *output, const char *keyword, const double *numbers,
                          size_t count) {
    sv_output_text(output, keyword);
    sv_output_numbers(output, numbers, count, ' ');
    sv_output_text(output, "\n");
}

static void write_vectors(sv_output *output, const char *keyword, const sv_vec3 *vectors,
                          uint32_t count) {
    for (uint32_t i = 0; i < count && !output->failed; i++) {
        write_numbers(output, keyword, (double[]){vectors[i].x, vectors[i].y, vectors[i].z}, 3);
    }
}

static void write_face(const sv_export *export, uint32_t triangle, sv_output *output) {
    const sv_mesh_data *data = &export->data;
    const sv_triangle *uvs = data->uv_triangles != NULL ? data->uv_triangles : data->triangles;
    for (int k = 0; k < 3; k++) {
        sv_output_text(output, k == 0 ? "f " : " ");
        sv_output_number(output, data->triangles[triangle].v[k] + 1);
        if (data->uvs != NULL) {
            sv_output_text(output, "/");
            sv_output_number(output, uvs[triangle].v[k] + 1);
        }
        if (export->normals != NULL) {
            sv_output_text(output, data->uvs != NULL ? "/" : "//");
            sv_output_number(output, data->triangles[triangle].v[k] + 1);
        }
    }
    sv_output_text(output, "\n");
}

sv_status sv_obj_write(const sv_export *export, sv_output *output, sv_error *error) {
    const sv_mesh_data *data = &export->data;
    (void)error;
    write_vectors(output, "v ", data->vertices, data->vertex_count);
    for (uint32_t i = 0; data->uvs != NULL && i < data->uv_count && !output->failed; i++) {
        write_numbers(output, "vt ", (double[]){data->uvs[i].x, data->uvs[i].y}, 2);
    }
    if (export->normals != NULL) {
        write_vectors(output, "vn ", export->normals, data->vertex_count);
    }
    for (sv_run run = {0}; sv_next_run(data, &run);) {
        write_group(output, &run);
        for (uint32_t i = 0; i < run.triangle_count && !output->failed; i++) {
            write_face(export, run.first_triangle + i, output);
        }
    }
    return SV_OK;
}
