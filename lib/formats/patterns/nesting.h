/* Finds the pieces of a plain drawing, which has lines and says nothing of pieces. */
#ifndef SELVAGE_PATTERNS_NESTING_H
#define SELVAGE_PATTERNS_NESTING_H

#include "formats/patterns/polyline.h"

/* Adds the outermost closed lines to `drawing` as pieces, in the order given, with the lines inside
 * them as their holes and inner lines. Points that the drawing takes are zeroed in `lines`; the
 * caller frees the rest.
 *
 * An outline as small as a letter is left out with a warning, if the drawing has its unit. So is an
 * open line outside every piece, which is SV_INVALID_PATTERN if it looks
 * like an outline with a gap, or if the drawing has no piece at all. The work is bounded, and
 * SV_TOO_LARGE is for a drawing that needs more. `job` may be NULL. */
sv_status sv_nest_polylines(sv_polyline *lines, size_t count, sv_job *job, sv_drawing *drawing,
                            sv_error *error);

#endif
