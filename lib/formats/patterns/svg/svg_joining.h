/* Joins an outline that is drawn as several paths, as CAD programs export it. */
#ifndef SELVAGE_PATTERNS_SVG_JOINING_H
#define SELVAGE_PATTERNS_SVG_JOINING_H

#include "formats/patterns/nesting.h"

/* Joins the open sv_polylines of `lines` by the rules for DXF. A joined line has the name and the
 * group of its first part, and its other parts are left without points. `metres` may be 0. */
sv_status sv_svg_join_lines(const sv_drawing_request *request, double metres, sv_array *lines,
                            sv_error *error);

#endif
