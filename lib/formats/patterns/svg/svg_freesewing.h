/* FreeSewing's SVG, in which classes, markers and symbols say what each line of a part is. */
#ifndef SELVAGE_PATTERNS_SVG_FREESEWING_H
#define SELVAGE_PATTERNS_SVG_FREESEWING_H

#include "formats/patterns/svg/svg_scene.h"

/* Adds a piece for each part that has a seam line. The scene's lines are used up. */
sv_status sv_svg_add_parts(const sv_drawing_request *request, const svg_document *document,
                           svg_scene *scene, sv_drawing *drawing, sv_error *error);

#endif
