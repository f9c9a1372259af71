/* What an SVG draws, as polylines in the numbers of its outermost element, with y turned up. */
#ifndef SELVAGE_PATTERNS_SVG_SCENE_H
#define SELVAGE_PATTERNS_SVG_SCENE_H

#include "formats/patterns/nesting.h"
#include "formats/patterns/svg/svg_document.h"

/* The group of one FreeSewing part. Its `use` elements are symbols, and are not drawn. */
typedef struct svg_part {
    const svg_element *element;
    const char *name;
    size_t first_line, line_count;
    sv_array notches; /* of sv_vec2 */
} svg_part;

/* It borrows from the document. Each drawn shape is one group of lines, numbered from 1. */
typedef struct svg_scene {
    double metres;   /* in one unit; 0 when the file does not say */
    sv_vec2 page;    /* its size; 0 when the file does not say */
    sv_array lines;  /* of sv_polyline */
    sv_array shapes; /* of const svg_element *, one for each group */
    sv_array parts;  /* of svg_part */
} svg_scene;

/* `scene` starts zeroed. The caller frees it, also after a failure. Warnings go to `drawing`. */
sv_status sv_svg_draw(const sv_drawing_request *request, const svg_document *document,
                      svg_scene *scene, sv_drawing *drawing, sv_error *error);
void sv_svg_scene_free(svg_scene *scene);

static inline const svg_element *svg_shape_of(const svg_scene *scene, const sv_polyline *line) {
    return ((const svg_element *const *)scene->shapes.items)[line->group - 1];
}

#endif
