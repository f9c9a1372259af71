#include "store/encoding/mesh_encoding.h"

#include <stdio.h>
#include <stdlib.h>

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

static void put_indices(buffer *row, const uint32_t *indices, uint32_t count) {
    row_put_u32(row, count);
    if (count > 0) {
        row_put_words(row, indices, count, sizeof *indices);
    }
}

static void encode_marks(const mesh_marks *marks, buffer *row) {
    row_put_u32(row, marks != NULL);
    if (marks == NULL) {
        return;
    }
    put_indices(row, marks->corners, marks->corner_count);
    put_indices(row, marks->notches, marks->notch_count);
    row_put_words(row, &marks->grain, 2, sizeof(double));
    put_indices(row, marks->line_sizes, marks->line_count);
    row_put_u32(row, marks->point_count);
    for (uint32_t i = 0; i < marks->point_count; i++) {
        row_put_words(row, &marks->points[i], 3, sizeof(double));
    }
}

static uint32_t *get_indices(row_reader *reader, uint32_t *count, uint32_t limit) {
    uint32_t *indices = row_get_new_array(reader, count, sizeof *indices);
    for (uint32_t i = 0; i < *count; i++) {
        indices[i] = row_get_below(reader, limit);
    }
    return indices;
}

static sv_vec3 *get_points(row_reader *reader, uint32_t *count) {
    sv_vec3 *points = row_get_new_array(reader, count, sizeof *points);
    for (uint32_t i = 0; i < *count; i++) {
        row_get_words(reader, &points[i], 3, sizeof(double));
    }
    return points;
}

static mesh_marks *decode_marks(row_reader *reader, uint32_t vertex_count) {
    if (!row_get_bool(reader)) {
        return NULL;
    }
    mesh_marks *marks = calloc(1, sizeof *marks);
    if (marks == NULL) {
        reader->out_of_memory = true;
        return NULL;
    }
    marks->corners = get_indices(reader, &marks->corner_count, vertex_count);
    marks->notches = get_indices(reader, &marks->notch_count, vertex_count);
    row_get_words(reader, &marks->grain, 2, sizeof(double));
    marks->line_sizes = get_indices(reader, &marks->line_count, UINT32_MAX);
    marks->points = get_points(reader, &marks->point_count);
    uint64_t promised = 0;
    for (uint32_t i = 0; i < marks->line_count; i++) {
        promised += marks->line_sizes[i];
    }
    reader->damaged |= promised != marks->point_count;
    return marks;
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
    encode_marks(record->marks, row);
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
    record->marks = reader->version >= 2 ? decode_marks(reader, record->vertex_count) : NULL;
    record->t_junctions = reader->version >= 2 ? row_get_u32(reader) : 0;
}

void mesh_record_free(mesh_record *record) {
    sv_mesh_data_free(&(sv_mesh_data){.parts = record->parts, .part_count = record->part_count});
    record->parts = NULL;
    record->part_count = 0;
    mesh_marks_destroy(record->marks);
    record->marks = NULL;
}
