/* Joins an outline that is drawn as several lines, as CAD programs export it. */
#ifndef SELVAGE_PATTERNS_JOINING_H
#define SELVAGE_PATTERNS_JOINING_H

#include "formats/patterns/polyline.h"

/* Joins the open sv_polylines of `lines` whose ends meet, in any order and direction. Where lines
 * branch, their outer boundary becomes a closed line. A joined line has the index, direction, name
 * and group of its first part, and is marked as a corner at each joint. Its other parts are left
 * without points, as are lines that are drawn twice or have no length.
 *
 * `metres` is the drawing's unit, and may be 0. `job` may be NULL. */
sv_status sv_join_polylines(sv_array *lines, double metres, sv_job *job, sv_error *error);

#endif
