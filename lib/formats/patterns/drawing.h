/* What a reader finds in a pattern file: pieces as polylines, in the file's numbers, with y up.
 * pattern.c then converts units, cleans and unfolds the outlines, places the notches, meshes the
 * pieces and lays them out, in the same way for every format. */
#ifndef SELVAGE_PATTERNS_DRAWING_H
#define SELVAGE_PATTERNS_DRAWING_H

#include "geometry/base/growing_array.h"

#include <selvage/pattern.h>

typedef struct sv_drawn_point {
    sv_vec2 at;
    bool is_corner; /* by the file; in a ring that has none, corners are found from the shape */
} sv_drawn_point;

/* Curves are flattened finely, by curves.h. A ring may run either way, and may
 * repeat points, its first included. */
typedef struct sv_drawn_piece {
    char *name;       /* UTF-8; need not be unique */
    sv_array outline; /* of sv_drawn_point: the closed ring of the chosen line, sew or cut */
    sv_array holes;   /* of sv_array of sv_drawn_point */
    sv_array lines;   /* of sv_array of sv_drawn_point: other lines inside the piece */
    sv_array notches; /* of sv_vec2, each on or near the outline; there may be doubles */
    sv_vec2 grain;    /* any length; zero for none */
    bool has_fold;    /* the piece is a half, and part of its outline runs along the fold */
    sv_vec2 fold[2];
    uint32_t copies; /* as drawn */
    uint32_t mirrored_copies;
    bool keeps_winding; /* its triangles wind as the outline runs, and not anticlockwise */
    bool is_placed;
    sv_transform placement; /* in the file's numbers */
} sv_drawn_piece;

/* The stretch of a piece's outline from one of its corners onwards to another. */
typedef struct sv_drawn_side {
    uint32_t piece;
    uint32_t from, to; /* indices in `outline` */
} sv_drawn_side;

typedef struct sv_drawn_stitch {
    sv_drawn_side a, b;
    bool flip; /* the start of `a` meets the end of `b` */
} sv_drawn_stitch;

typedef struct sv_drawn_warning {
    const char *code;
    char detail[400];
} sv_drawn_warning;

/* A zeroed drawing is empty. It owns all that it points to, allocated with malloc. */
typedef struct sv_drawing {
    double metres;     /* in one of the file's units; 0 when the file does not say */
    sv_array sizes;    /* of char * */
    char *size;        /* the one that was read; may be NULL */
    sv_array pieces;   /* of sv_drawn_piece */
    sv_array stitches; /* of sv_drawn_stitch */
    sv_array warnings; /* of sv_drawn_warning */
} sv_drawing;

typedef struct sv_drawing_request {
    const char *bytes;
    size_t size;
    const char *size_name; /* NULL for the sample size */
    bool use_cut_line;
    size_t max_points; /* in the whole drawing, and in all that is expanded on the way to it */
    sv_job *job;       /* may be NULL */
} sv_drawing_request;

/* Appends a zeroed piece with one copy and a copy of `name`. NULL when memory runs out. */
sv_drawn_piece *sv_drawing_add_piece(sv_drawing *drawing, const char *name);

/* `code` is a literal. False when memory runs out. */
bool sv_drawing_warn(sv_drawing *drawing, const char *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void sv_drawing_free(sv_drawing *drawing);

/* The readers. The caller frees the drawing, also after a failure. */
bool sv_dxf_detect(const char *bytes, size_t size);
sv_status sv_dxf_read(const sv_drawing_request *request, sv_drawing *drawing, sv_error *error);

bool sv_svg_detect(const char *bytes, size_t size);
sv_status sv_svg_read(const sv_drawing_request *request, sv_drawing *drawing, sv_error *error);

bool sv_garmentcode_detect(const char *bytes, size_t size);
sv_status sv_garmentcode_read(const sv_drawing_request *request, sv_drawing *drawing,
                              sv_error *error);

#endif
