/* The panels that a pattern's quantities call for, and their places. */
#include "formats/patterns/assembly.h"
#include "geometry/base/arrays.h"
#include "geometry/base/fail.h"

#include <math.h>

static const double GAP_METRES = 0.05;
static const double ROW_WIDTH = 1.6; /* times the side of a square with all panels' area */
static const double MAX_PLACEMENT_METRES = 1e6;

/* Rows run to the right, and each lies below the one before. */
typedef struct rows {
    double width, gap;
    double x, top, bottom;
} rows;

static sv_box bounds_of(const sv_pattern *pattern, uint32_t piece) {
    return sv_mesh_get_analysis(pattern->pieces[piece].mesh)->bounds;
}

static uint64_t copies_of(const sv_drawn_piece *piece) {
    return (uint64_t)piece->copies + piece->mirrored_copies;
}

static rows start_rows(const sv_assembly *assembly) {
    double gap = GAP_METRES / assembly->metres;
    double area = 0;
    for (uint32_t i = 0; i < assembly->pattern->piece_count; i++) {
        sv_box box = bounds_of(assembly->pattern, i);
        area += (double)copies_of(assembly_drawn_piece(assembly, i)) *
                (box.max.x - box.min.x + gap) * (box.max.y - box.min.y + gap);
    }
    return (rows){.width = fmax(ROW_WIDTH * sqrt(area), 3 / assembly->metres), .gap = gap};
}

/* A mirrored panel keeps its front, so mirroring in x leaves it facing +z. */
static sv_status place_in_row(rows *layout, sv_box box, bool is_mirrored, sv_transform *transform,
                              sv_error *error) {
    double width = box.max.x - box.min.x;
    if (layout->x > 0 && layout->x + width > layout->width) {
        layout->x = 0;
        layout->top = layout->bottom - layout->gap;
    }
    double matrix[16] = {[0] = is_mirrored ? -1 : 1, [5] = 1, [10] = 1, [15] = 1};
    matrix[12] = layout->x + (is_mirrored ? box.max.x : -box.min.x);
    matrix[13] = layout->top - box.max.y;
    layout->x += width + layout->gap;
    layout->bottom = fmin(layout->bottom, matrix[13] + box.min.y);
    return sv_transform_from_matrix(matrix, transform, error);
}

static sv_status place_as_drawn(const sv_assembly *assembly, const sv_drawn_piece *piece,
                                sv_transform *transform) {
    sv_transform placement = piece->placement;
    for (size_t i = 12; i < 15; i++) {
        placement.matrix[i] *= assembly->scale;
        if (!(fabs(placement.matrix[i]) * assembly->metres <= MAX_PLACEMENT_METRES)) {
            return SV_FAIL(assembly->error, SV_INVALID_PATTERN,
                           "it is not placed within 1,000 km of the origin");
        }
    }
    return sv_transform_from_matrix(placement.matrix, transform, assembly->error);
}

/* Pairs come first, each as drawn and then mirrored. */
static bool is_mirrored_copy(const sv_drawn_piece *piece, uint32_t copy) {
    uint32_t pairs = lower_of(piece->copies, piece->mirrored_copies);
    return copy / 2 < pairs ? copy % 2 == 1 : piece->mirrored_copies > piece->copies;
}

static sv_status add_panels(sv_assembly *assembly, uint32_t index, rows *layout) {
    sv_pattern *pattern = assembly->pattern;
    const sv_drawn_piece *drawn = assembly_drawn_piece(assembly, index);
    pattern->pieces[index].first_panel = pattern->panel_count;
    pattern->is_placed |= drawn->is_placed;
    sv_status status = SV_OK;
    for (uint32_t copy = 0; status == SV_OK && copy < copies_of(drawn); copy++) {
        pattern->panel_pieces[pattern->panel_count] = index;
        sv_panel *panel = &pattern->panels[pattern->panel_count++];
        panel->mesh = pattern->pieces[index].mesh;
        status = drawn->is_placed ? place_as_drawn(assembly, drawn, &panel->transform)
                                  : place_in_row(layout, bounds_of(pattern, index),
                                                 is_mirrored_copy(drawn, copy), &panel->transform,
                                                 assembly->error);
    }
    return sv_assembly_blame(assembly, index, status);
}

sv_status sv_assembly_lay_out(sv_assembly *assembly) {
    sv_pattern *pattern = assembly->pattern;
    uint64_t count = 0;
    for (uint32_t i = 0; i < pattern->piece_count; i++) {
        count += copies_of(assembly_drawn_piece(assembly, i));
    }
    pattern->panels = array_of_zeros(count, sizeof *pattern->panels);
    pattern->panel_pieces = array_of_none(count);
    if (pattern->panels == NULL || pattern->panel_pieces == NULL) {
        return sv_fail_out_of_memory(assembly->error);
    }
    rows layout = start_rows(assembly);
    sv_status status = SV_OK;
    for (uint32_t i = 0; status == SV_OK && i < pattern->piece_count; i++) {
        status = add_panels(assembly, i, &layout);
    }
    return status;
}
