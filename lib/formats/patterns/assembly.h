/* A pattern, and the steps that assemble one from a drawing. */
#ifndef SELVAGE_PATTERNS_ASSEMBLY_H
#define SELVAGE_PATTERNS_ASSEMBLY_H

#include "formats/patterns/shape.h"

#include <selvage/outline.h>

struct sv_piece {
    char *name;
    sv_mesh *mesh;
    sv_array corners, notches; /* of uint32_t */
    sv_vec2 grain;
    sv_array lines; /* of sv_array of sv_vec3 */
    uint32_t first_panel;
};

struct sv_pattern {
    sv_pattern_format format;
    sv_drawing drawing; /* after reading, only its sizes and warnings */
    sv_piece *pieces;
    uint32_t piece_count;
    sv_panel *panels;
    uint32_t *panel_pieces;
    uint32_t panel_count;
    bool is_placed;
    sv_seam *seams;
    sv_seam_list *seam_lists;
    uint32_t seam_count;
};

/* A piece on its way from the drawing to its mesh. */
typedef struct sv_draft {
    bool is_stitched;
    sv_shape shape;
    sv_outline *outline;
    uint32_t point_count;
    uint32_t *vertices; /* of the shape's points, through all rings */
} sv_draft;

typedef struct sv_assembly {
    sv_pattern *pattern;
    sv_draft *drafts;
    double scale;  /* from the file's numbers to the caller's unit */
    double metres; /* in the caller's unit */
    double spacing;
    uint32_t max_triangles;
    sv_job *job;
    sv_error *error; /* never NULL */
} sv_assembly;

static inline const sv_drawn_piece *assembly_drawn_piece(const sv_assembly *assembly,
                                                         uint32_t index) {
    return (const sv_drawn_piece *)assembly->pattern->drawing.pieces.items + index;
}

/* The steps, in order. */
sv_status sv_assembly_draft_pieces(sv_assembly *assembly);
sv_status sv_assembly_match_stitches(sv_assembly *assembly);
sv_status sv_assembly_mesh_pieces(sv_assembly *assembly);
sv_status sv_assembly_lay_out(sv_assembly *assembly);
sv_status sv_assembly_make_seams(sv_assembly *assembly);

/* Puts the piece's name before the error's message, where the piece is at fault. */
sv_status sv_assembly_blame(const sv_assembly *assembly, uint32_t piece, sv_status status);

#endif
