/* The cut line of a piece whose seam allowance is drawn along only some of its edges. */
#ifndef SELVAGE_PATTERNS_SVG_ALLOWANCE_H
#define SELVAGE_PATTERNS_SVG_ALLOWANCE_H

#include "formats/patterns/polyline.h"

#define ALLOWANCE_MAX_LINES 32

/* Fills the zeroed `cut` with a ring that follows the open lines of `allowance`, and `seam` where
 * there is none. Of two lines along the same edge, the earlier one counts. Ends within `tolerance`
 * meet. False when memory runs out. */
bool sv_trace_allowance(const sv_array *seam, const sv_polyline *const *allowance, size_t count,
                        double tolerance, sv_array *cut);

/* Cuts off, in place, the loops of at most `max_length` that offsetting leaves at inner corners. */
void sv_remove_small_loops(sv_array *ring, double max_length);

#endif
