/* A DXF file is either a style in the apparel industry's conventions, or a plain CAD drawing. */
#include "formats/patterns/dxf/paths.h"
#include "formats/patterns/dxf/piece.h"
#include "formats/patterns/dxf/style.h"
#include "formats/patterns/dxf/texts.h"
#include "formats/patterns/nesting.h"
#include "formats/text/ascii.h"
#include "formats/text/encoding.h"

static void read_unit(dxf_file *file) {
    static const struct {
        const char *name;
        double metres;
    } UNITS[] = {{"metric", 0.001}, {"english", 0.0254}, {"imperial", 0.0254}, {"mm", 0.001},
                 {"cm", 0.01},      {"inch", 0.0254},    {"inches", 0.0254}};
    sv_span name = sv_dxf_style_value(file, "units");
    for (size_t i = 0; i < sizeof UNITS / sizeof *UNITS; i++) {
        if (span_is_keyword(name, UNITS[i].name)) {
            file->metres = UNITS[i].metres;
        }
    }
}

/* Layer 0 is the default one, so a block's name says more. */
static sv_span name_of(const dxf_path *path) {
    bool is_in_named_block = path->block != NULL && !span_starts_with(path->block->head.text, "*");
    return is_in_named_block && span_is_keyword(path->layer, "0") ? path->block->head.text
                                                                  : path->layer;
}

static sv_status move_to_polyline(dxf_file *file, dxf_path *path, sv_polyline *line) {
    for (size_t i = 0; i < path->points.count; i++) {
        dxf_points(&path->points)[i].is_corner = false;
    }
    char *name = NULL;
    sv_status status = sv_dxf_copy_name(file, name_of(path), &name);
    *line = (sv_polyline){.name = name,
                          .points = path->points,
                          .is_closed = path->is_closed,
                          .is_cut_out = sv_dxf_layer_role(path->layer) == DXF_CUT_OUTS};
    path->points = (sv_array){0};
    return status == SV_OK ? sv_dxf_spend(file, name_of(path).size / sizeof(sv_drawn_point))
                           : status;
}

static sv_status nest_paths(dxf_file *file, sv_array *paths, sv_drawing *drawing) {
    sv_polyline *lines = calloc(paths->count + 1, sizeof *lines);
    if (lines == NULL) {
        return sv_dxf_allocated(file, false);
    }
    sv_status status = SV_OK;
    for (size_t i = 0; i < paths->count && status == SV_OK; i++) {
        status = move_to_polyline(file, &dxf_paths(paths)[i], &lines[i]);
    }
    if (status == SV_OK) {
        status =
            sv_nest_polylines(lines, paths->count, file->request->job, drawing, file->source.error);
    }
    for (size_t i = 0; i < paths->count; i++) {
        free((char *)lines[i].name);
        free(lines[i].points.items);
    }
    free(lines);
    return status;
}

static sv_status read_plain_drawing(dxf_file *file, sv_drawing *drawing) {
    sv_array paths = {0};
    sv_status status = sv_dxf_expand_model(file, &paths);
    status = status == SV_OK ? sv_dxf_join_paths(file, &paths) : status;
    status = status == SV_OK ? nest_paths(file, &paths, drawing) : status;
    sv_dxf_free_paths(&paths);
    return status;
}

static sv_status read_drawing(dxf_file *file, sv_drawing *drawing) {
    read_unit(file);
    drawing->metres = file->metres;
    sv_status status = sv_dxf_is_style(file) ? sv_dxf_read_style(file, drawing) : SV_OK;
    if (status == SV_OK && drawing->pieces.count == 0) {
        status = read_plain_drawing(file, drawing);
    }
    if (status == SV_OK && file->missing_insert != NULL) {
        bool is_added = sv_drawing_warn(drawing, "block_missing",
                                        "the file inserts blocks that it lacks, such as \"%s\"",
                                        sv_quote_of(file->missing_insert->text).text);
        return sv_dxf_allocated(file, is_added);
    }
    return status;
}

sv_status sv_dxf_read(const sv_drawing_request *request, sv_drawing *drawing, sv_error *error) {
    dxf_file file;
    sv_status status = sv_dxf_open(request, &file, error);
    status = status == SV_OK ? read_drawing(&file, drawing) : status;
    sv_dxf_close(&file);
    return status;
}
