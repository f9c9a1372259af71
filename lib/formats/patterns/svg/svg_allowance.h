/* The cut line of a piece whose seam allowance is drawn along only some of its edges. */
#ifndef SELVAGE_PATTERNS_SVG_ALLOWANCE_H
#define SELVAGE_PATTERNS_SVG_ALLOWANCE_H

#include "formats/patterns/nesting.h"

/* The point of a ring that is nearest to another. */
typedef struct sv_ring_place {
    sv_vec2 at;
    double distance;
    double position; /* the index of its edge, plus the share of that edge */
} sv_ring_place;

/* `ring` has at least one sv_drawn_point. */
sv_ring_place sv_ring_nearest(const sv_array *ring, sv_vec2 point);

#define ALLOWANCE_MAX_LINES 32

/* Fills the zeroed `cut` with a ring that follows the open lines of `allowance`, and `seam` where
 * there is none. Of two lines along the same edge, the earlier one counts. Ends within `tolerance`
 * meet. False when memory runs out. */
bool sv_trace_allowance(const sv_array *seam, const sv_polyline *const *allowance, size_t count,
                        double tolerance, sv_array *cut);

/* Cuts off, in place, the loops of at most `max_length` that offsetting leaves at inner corners. */
void sv_remove_small_loops(sv_array *ring, double max_length);

#endif
