/* A pattern that has been read. pattern_read.c makes one. */
#include "formats/patterns/assembly.h"

void sv_pattern_destroy(sv_pattern *pattern) {
    if (pattern == NULL) {
        return;
    }
    for (uint32_t i = 0; i < pattern->piece_count; i++) {
        sv_piece *piece = &pattern->pieces[i];
        free(piece->name);
        sv_mesh_destroy(piece->mesh);
        free(piece->corners.items);
        free(piece->notches.items);
        sv_shape_free_rings(&piece->lines);
    }
    sv_drawing_free(&pattern->drawing);
    free(pattern->pieces);
    free(pattern->panels);
    free(pattern->panel_pieces);
    free(pattern->seams);
    free(pattern->seam_lists);
    free(pattern);
}

sv_pattern_format sv_pattern_get_format(const sv_pattern *pattern) {
    return pattern->format;
}

uint32_t sv_pattern_size_count(const sv_pattern *pattern) {
    return (uint32_t)pattern->drawing.sizes.count;
}

const char *sv_pattern_size_name(const sv_pattern *pattern, uint32_t index) {
    return ((char *const *)pattern->drawing.sizes.items)[index];
}

const char *sv_pattern_chosen_size(const sv_pattern *pattern) {
    return pattern->drawing.size;
}

uint32_t sv_pattern_warning_count(const sv_pattern *pattern) {
    return (uint32_t)pattern->drawing.warnings.count;
}

const char *sv_pattern_warning_code(const sv_pattern *pattern, uint32_t index) {
    return ((const sv_drawn_warning *)pattern->drawing.warnings.items)[index].code;
}

const char *sv_pattern_warning_detail(const sv_pattern *pattern, uint32_t index) {
    return ((const sv_drawn_warning *)pattern->drawing.warnings.items)[index].detail;
}

uint32_t sv_pattern_piece_count(const sv_pattern *pattern) {
    return pattern->piece_count;
}

const sv_piece *sv_pattern_piece(const sv_pattern *pattern, uint32_t index) {
    return &pattern->pieces[index];
}

const char *sv_piece_name(const sv_piece *piece) {
    return piece->name;
}

const sv_mesh *sv_piece_mesh(const sv_piece *piece) {
    return piece->mesh;
}

const uint32_t *sv_piece_corners(const sv_piece *piece, uint32_t *count) {
    *count = (uint32_t)piece->corners.count;
    return piece->corners.items;
}

const uint32_t *sv_piece_notches(const sv_piece *piece, uint32_t *count) {
    *count = (uint32_t)piece->notches.count;
    return piece->notches.items;
}

sv_vec2 sv_piece_grain(const sv_piece *piece) {
    return piece->grain;
}

uint32_t sv_piece_line_count(const sv_piece *piece) {
    return (uint32_t)piece->lines.count;
}

const sv_vec3 *sv_piece_line(const sv_piece *piece, uint32_t index, uint32_t *point_count) {
    const sv_array *line = (const sv_array *)piece->lines.items + index;
    *point_count = (uint32_t)line->count;
    return line->items;
}

const sv_panel *sv_pattern_panels(const sv_pattern *pattern, uint32_t *count) {
    *count = pattern->panel_count;
    return pattern->panels;
}

uint32_t sv_pattern_panel_piece(const sv_pattern *pattern, uint32_t panel) {
    return pattern->panel_pieces[panel];
}

bool sv_pattern_is_placed(const sv_pattern *pattern) {
    return pattern->is_placed;
}

const sv_seam *sv_pattern_seams(const sv_pattern *pattern, uint32_t *count) {
    *count = pattern->seam_count;
    return pattern->seams;
}
