/* From an imported file to stored meshes, one for each piece. */
#include "handlers/import/import.h"
#include "handlers/meshes/publish.h"

#include <stdio.h>

/* The unit that a session gets if it has none. */
static const sv_unit DEFAULT_UNIT = SV_UNIT_CENTIMETRE;

/* A dart's legs may touch, and must stay apart. */
static const sv_weld NO_WELD = {SV_WELD_NONE, 0};

static sv_unit target_unit(const import *import) {
    return import->session_unit != SV_UNIT_NONE ? import->session_unit : DEFAULT_UNIT;
}

static bool allocate_pieces(call *call, import *import) {
    import->pieces = call_allocate(call, import->piece_count, sizeof *import->pieces);
    import->panels = call_allocate(call, import->panel_count, sizeof *import->panels);
    return call_ok(call);
}

/* Patterns */

static sv_status run_pattern_reader(call *call, import *import, sv_span file, sv_error *error) {
    const import_options *given = &import->options;
    sv_pattern_options *options = NULL;
    sv_status status = sv_pattern_options_create(&options, error);
    if (status != SV_OK) {
        return status;
    }
    sv_pattern_options_set_format(options, given->pattern_format);
    sv_pattern_options_set_file_unit(options, given->file_unit);
    sv_pattern_options_set_unit(options, import->unit);
    sv_pattern_options_set_size(options, given->size[0] != '\0' ? given->size : NULL);
    sv_pattern_options_set_cut_line(options, given->use_cut_line);
    sv_pattern_options_set_max_triangles(options, call->services->max_triangles);
    sv_pattern_options_set_max_panels(options, MAX_PANELS);
    if (given->spacing > 0) {
        sv_pattern_options_set_spacing(options, given->spacing);
    }
    status = sv_pattern_read(file.start, file.size, options, call->job, &import->pattern, error);
    sv_pattern_options_destroy(options);
    return status;
}

static bool read_pattern(call *call, import *import, sv_span file) {
    import->unit = target_unit(import);
    sv_error error;
    sv_status status = run_pattern_reader(call, import, file, &error);
    if (status == SV_UNIT_NEEDED) {
        fault_set(call->fault, FAULT_INVALID_FIELD, "%s; add unit=mm, cm, m or in to the query",
                  error.message);
        call->fault->has_pointer = true;
        snprintf(call->fault->pointer, sizeof call->fault->pointer, "/unit");
        return false;
    }
    if (!library_succeeded(call->fault, status, &error)) {
        return false;
    }
    const sv_pattern *pattern = import->pattern;
    const sv_panel *panels = sv_pattern_panels(pattern, &import->panel_count);
    import->format = sv_pattern_format_name(sv_pattern_get_format(pattern));
    import->piece_count = sv_pattern_piece_count(pattern);
    import->seams = sv_pattern_seams(pattern, &import->seam_count);
    if (!allocate_pieces(call, import)) {
        return false;
    }
    for (uint32_t i = 0; i < import->piece_count; i++) {
        import_clean_name(sv_piece_name(sv_pattern_piece(pattern, i)), import->pieces[i].name);
    }
    for (uint32_t i = 0; i < import->panel_count; i++) {
        import->panels[i].piece = sv_pattern_panel_piece(pattern, i);
        import->panels[i].transform = panels[i].transform;
    }
    return true;
}

static void *copy_to_call(call *call, const void *array, size_t count, size_t size) {
    void *copy = call_allocate(call, count, size);
    if (copy != NULL && count > 0) {
        memcpy(copy, array, count * size);
    }
    return copy;
}

static bool collect_marks(call *call, const sv_piece *piece, mesh_marks *marks) {
    *marks = (mesh_marks){.grain = sv_piece_grain(piece), .line_count = sv_piece_line_count(piece)};
    const uint32_t *corners = sv_piece_corners(piece, &marks->corner_count);
    const uint32_t *notches = sv_piece_notches(piece, &marks->notch_count);
    marks->corners = copy_to_call(call, corners, marks->corner_count, sizeof *corners);
    marks->notches = copy_to_call(call, notches, marks->notch_count, sizeof *notches);
    marks->line_sizes = call_allocate(call, marks->line_count, sizeof *marks->line_sizes);
    for (uint32_t i = 0; marks->line_sizes != NULL && i < marks->line_count; i++) {
        sv_piece_line(piece, i, &marks->line_sizes[i]);
        marks->point_count += marks->line_sizes[i];
    }
    marks->points = call_allocate(call, marks->point_count, sizeof *marks->points);
    sv_vec3 *next = marks->points;
    for (uint32_t i = 0; next != NULL && i < marks->line_count; i++) {
        uint32_t size = 0;
        const sv_vec3 *points = sv_piece_line(piece, i, &size);
        for (uint32_t point = 0; point < size; point++) {
            *next++ = points[point];
        }
    }
    return call_ok(call);
}

static bool store_pattern_piece(call *call, publication *publication, const sv_piece *piece,
                                char id[MESH_ID_SIZE]) {
    const sv_mesh_data *data = sv_mesh_get_data(sv_piece_mesh(piece));
    mesh_marks marks;
    return collect_marks(call, piece, &marks) &&
           mesh_id_of_content(call, "pattern", data, &marks, id) &&
           publish_marked_mesh(call, publication, id, "pattern", data, NO_WELD, &marks);
}

/* Meshes */

static void convert_unit(sv_mesh_data *data, sv_unit from, sv_unit to) {
    double factor = sv_unit_metres(from) / sv_unit_metres(to);
    for (uint32_t i = 0; i < data->vertex_count; i++) {
        sv_vec3 vertex = data->vertices[i];
        data->vertices[i] = (sv_vec3){vertex.x * factor, vertex.y * factor, vertex.z * factor};
    }
}

static sv_status split_mesh(call *call, import *import, sv_span file, sv_error *error) {
    sv_read_options options = sv_read_default_options();
    options.format = import->options.mesh_format;
    options.max_triangles = call->services->max_triangles;
    sv_status status = SV_OK;
    if (options.format == SV_FORMAT_UNKNOWN) {
        status = sv_format_detect(file.start, file.size, &options.format, error);
    }
    sv_mesh_data data;
    if (status == SV_OK) {
        status = sv_read_with_job(file.start, file.size, &options, call->job, &data, error);
    }
    if (status != SV_OK) {
        return status;
    }
    import->format = sv_format_name(options.format);
    if (import->options.file_unit != SV_UNIT_NONE) {
        import->unit = target_unit(import);
        convert_unit(&data, import->options.file_unit, import->unit);
    }
    status = sv_pieces_split(&data, MAX_PANELS, call->job, &import->mesh_pieces, error);
    sv_mesh_data_free(&data);
    return status;
}

static bool read_mesh(call *call, import *import, sv_span file) {
    sv_error error;
    if (!library_succeeded(call->fault, split_mesh(call, import, file, &error), &error)) {
        return false;
    }
    import->piece_count = sv_pieces_count(import->mesh_pieces);
    import->panel_count = import->piece_count;
    if (!allocate_pieces(call, import)) {
        return false;
    }
    for (uint32_t i = 0; i < import->piece_count; i++) {
        import_clean_name(sv_pieces_name(import->mesh_pieces, i), import->pieces[i].name);
        import->panels[i].piece = i;
        import->panels[i].transform = sv_transform_identity();
    }
    return true;
}

static bool store_mesh_piece(call *call, publication *publication, const char *format,
                             sv_mesh_data *data, char id[MESH_ID_SIZE]) {
    return mesh_id_of_content(call, format, data, NULL, id) &&
           publish_mesh(call, publication, id, format, data, NO_WELD);
}

/* Both */

bool import_read_file(call *call, import *import, sv_span file) {
    import_options *options = &import->options;
    if (call_job(call) == NULL) {
        return false;
    }
    if (options->pattern_format == SV_PATTERN_UNKNOWN &&
        options->mesh_format == SV_FORMAT_UNKNOWN) {
        options->pattern_format = sv_pattern_format_detect(file.start, file.size);
    }
    return options->pattern_format != SV_PATTERN_UNKNOWN ? read_pattern(call, import, file)
                                                         : read_mesh(call, import, file);
}

bool import_store_pieces(call *call, import *import) {
    publication publication = publication_of_result(call, false, NULL);
    for (uint32_t i = 0; i < import->piece_count && call_ok(call); i++) {
        char *id = import->pieces[i].mesh;
        if (import->pattern != NULL) {
            store_pattern_piece(call, &publication, sv_pattern_piece(import->pattern, i), id);
        } else {
            store_mesh_piece(call, &publication, import->format,
                             sv_pieces_data(import->mesh_pieces, i), id);
        }
    }
    return call_ok(call);
}

void import_free(import *import) {
    sv_pattern_destroy(import->pattern);
    sv_pieces_destroy(import->mesh_pieces);
}
