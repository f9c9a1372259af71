/* The values of SVG attributes: numbers, lengths, transforms and viewports. */
#ifndef SELVAGE_PATTERNS_SVG_VALUES_H
#define SELVAGE_PATTERNS_SVG_VALUES_H

#include "formats/patterns/drawing.h"
#include "formats/text/ascii.h"

#define SVG_PIXELS_PER_METRE (96 / 0.0254)
#define SVG_HALF_TURN 3.141592653589793

/* Moves past blanks and commas, and tells whether anything is left. */
bool sv_svg_skip_separators(sv_span *text);

/* Reads a finite number after any separators, and moves past it. */
bool sv_svg_read_number(sv_span *text, double *value);

typedef struct svg_length {
    double value; /* in pixels, or as a share of the whole */
    bool is_share;
    bool is_physical;
} svg_length;

bool sv_svg_parse_length(sv_span text, svg_length *length);

/* A point becomes x_axis * x + y_axis * y + origin. */
typedef struct svg_matrix {
    sv_vec2 x_axis, y_axis, origin;
} svg_matrix;

static inline svg_matrix svg_translation(sv_vec2 offset) {
    return (svg_matrix){{1, 0}, {0, 1}, offset};
}

sv_vec2 sv_svg_apply(svg_matrix matrix, sv_vec2 point);
svg_matrix sv_svg_multiply(svg_matrix outer, svg_matrix inner);

/* Multiplies `matrix` by a list such as "translate(1 2) rotate(30)", on the inner side. */
bool sv_svg_parse_transform(sv_span text, svg_matrix *matrix);

typedef struct svg_box {
    sv_vec2 origin, size;
} svg_box;

/* False unless there are four numbers and the size is positive. */
bool sv_svg_parse_view_box(sv_span text, svg_box *box);

/* Fits `view` into `port` as the attribute preserveAspectRatio says. */
svg_matrix sv_svg_fit(svg_box view, svg_box port, const char *aspect);

#endif
