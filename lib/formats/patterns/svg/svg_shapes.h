/* Path data and the basic shapes, as polylines in an element's own coordinates. */
#ifndef SELVAGE_PATTERNS_SVG_SHAPES_H
#define SELVAGE_PATTERNS_SVG_SHAPES_H

#include "formats/patterns/nesting.h"
#include "formats/patterns/svg/svg_document.h"

/* An element as it is drawn in one place. */
typedef struct svg_instance {
    const svg_document *document;
    const svg_element *element;
    const char *name;
    sv_vec2 viewport; /* the size that percentages refer to */
    sv_error *error;
} svg_instance;

/* Reads two attributes, such as "x" and "y", as lengths in the viewport. For one that is absent,
 * `value` stays. */
sv_status sv_svg_lengths(const svg_instance *instance, const char *x, const char *y,
                         sv_vec2 *value);

/* Appends an sv_polyline for each subpath. Takes its
 * points from `points_left`, and returns SV_TOO_LARGE without a message when they run out. */
sv_status sv_svg_trace_shape(const svg_instance *shape, size_t *points_left, sv_array *lines);

#endif
