#ifndef SELVAGE_DXF_SPLINES_H
#define SELVAGE_DXF_SPLINES_H

#include "formats/patterns/dxf/file.h"

/* Appends the sv_drawn_points of a SPLINE, its start included, and counts them against the limit.
 */
sv_status sv_dxf_flatten_spline(dxf_file *file, const dxf_entity *entity, bool is_closed,
                                sv_array *points);

#endif
