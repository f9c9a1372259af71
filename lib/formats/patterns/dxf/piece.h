/* One piece of an AAMA or ASTM file: a block whose numbered layers have fixed meanings. */
#ifndef SELVAGE_DXF_PIECE_H
#define SELVAGE_DXF_PIECE_H

#include "formats/patterns/dxf/file.h"

typedef enum dxf_role {
    DXF_CUT_LINE,
    DXF_SEW_LINE,
    DXF_CUT_OUTS,
    DXF_INTERNAL_LINES,
    DXF_DENSE_CUT_LINE,
    DXF_DENSE_SEW_LINE,
    DXF_DENSE_CUT_OUTS,
    DXF_DENSE_INTERNAL_LINES,
    DXF_TURN_POINTS,
    DXF_CURVE_POINTS,
    DXF_NOTCHES,
    DXF_FOLD,
    DXF_GRAIN,
    DXF_NO_ROLE,
} dxf_role;

dxf_role sv_dxf_layer_role(sv_span layer);

typedef struct dxf_piece {
    const dxf_block *block;
    const dxf_entity *insert; /* its first in model space; may be NULL */
    sv_span name, size;
} dxf_piece;

/* Adds `piece` to the drawing. What it lacks of corners, notches, fold, grain and quantity comes
 * from `sample`, the same piece in the sample size, which may be `piece` itself. */
sv_status sv_dxf_add_piece(dxf_file *file, const dxf_piece *piece, const dxf_piece *sample,
                           sv_drawing *drawing);

#endif
