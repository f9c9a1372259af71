#include "store/encoding/mesh_encoding.h"

#include <stdio.h>

enum {
    TOPOLOGY_WORDS = 11,
    BOX_WORDS = 6,
};

_Static_assert(sizeof(sv_topology) == TOPOLOGY_WORDS * sizeof(uint32_t),
               "a change to sv_topology needs a new row version");

mesh_record mesh_record_of(const char *id, const char *format, const sv_mesh *geometry) {
    const sv_mesh_data *data = sv_mesh_get_data(geometry);
    const sv_mesh_analysis *analysis = sv_mesh_get_analysis(geometry);
    mesh_record record = {
        .weld = analysis->weld,
        .vertex_count = data->vertex_count,
        .triangle_count = data->triangle_count,
        .has_uv = data->uvs != NULL,
        .bounds = analysis->bounds,
        .area = analysis->area,
        .topology = analysis->topology,
        .crack_weld = analysis->crack_weld,
        .parts = data->parts,
        .part_count = data->part_count,
    };
    snprintf(record.id, sizeof record.id, "%s", id);
    snprintf(record.format, sizeof record.format, "%s", format);
    return record;
}

void mesh_record_encode(const mesh_record *record, buffer *row) {
    row_put_text(row, record->id);
    row_put_text(row, record->format);
    row_put_u32(row, record->weld.mode);
    row_put_double(row, record->weld.distance);
    row_put_u32(row, record->vertex_count);
    row_put_u32(row, record->triangle_count);
    row_put_u32(row, record->has_uv);
    row_put_words(row, &record->bounds, BOX_WORDS, sizeof(double));
    row_put_double(row, record->area);
    row_put_words(row, &record->topology, TOPOLOGY_WORDS, sizeof(uint32_t));
    row_put_double(row, record->crack_weld);
    row_put_u32(row, record->part_count);
    for (uint32_t i = 0; i < record->part_count; i++) {
        row_put_text(row, record->parts[i].name);
        row_put_u32(row, record->parts[i].first_triangle);
        row_put_u32(row, record->parts[i].triangle_count);
    }
    row_put_u32(row, record->t_junctions);
}

void mesh_record_decode(row_reader *reader, mesh_record *record) {
    row_get_text(reader, record->id, sizeof record->id);
    row_get_text(reader, record->format, sizeof record->format);
    record->weld.mode = (sv_weld_mode)row_get_enum(reader, SV_WELD_NONE + 1);
    record->weld.distance = row_get_double(reader);
    record->vertex_count = row_get_below(reader, SV_MAX_VERTICES + 1);
    record->triangle_count = row_get_below(reader, SV_MAX_TRIANGLES + 1);
    record->has_uv = row_get_bool(reader);
    row_get_words(reader, &record->bounds, BOX_WORDS, sizeof(double));
    record->area = row_get_double(reader);
    row_get_words(reader, &record->topology, TOPOLOGY_WORDS, sizeof(uint32_t));
    record->crack_weld = row_get_double(reader);
    record->parts = row_get_new_array(reader, &record->part_count, sizeof(sv_part));
    for (uint32_t i = 0; i < record->part_count; i++) {
        record->parts[i].name = row_get_new_text(reader);
        record->parts[i].first_triangle = row_get_u32(reader);
        record->parts[i].triangle_count = row_get_u32(reader);
    }
    record->t_junctions = reader->version >= 2 ? row_get_u32(reader) : 0;
}

void mesh_record_free_parts(mesh_record *record) {
    sv_mesh_data_free(&(sv_mesh_data){.parts = record->parts, .part_count = record->part_count});
    record->parts = NULL;
    record->part_count = 0;
}
