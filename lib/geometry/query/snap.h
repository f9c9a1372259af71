/* The nearest boundary point of one panel, in world space. */
#ifndef SELVAGE_SNAP_H
#define SELVAGE_SNAP_H

#include "geometry/base/vector.h"

#include <selvage/pick.h>

typedef struct sv_snap_target {
    sv_vec3 origin;
    sv_vec3 direction; /* of unit length for a ray; zero for a point */
    double rounding;   /* how far `origin` may be off, beyond its own last digits */
} sv_snap_target;

/* The way to `point` from the target's point, or from the nearest point of its whole line. */
static inline sv_vec3 snap_target_offset(sv_snap_target target, sv_vec3 point) {
    sv_vec3 offset = vec3_sub(point, target.origin);
    return vec3_sub(offset, vec3_scale(target.direction, vec3_dot(offset, target.direction)));
}

typedef struct sv_nearest {
    sv_snap snap;
    double rounding; /* how far `snap.distance` may be off */
} sv_nearest;

/* False when no boundary is within `max_distance`. Distances that differ only by rounding tie, and
 * a tie goes to the lowest edge. Allocates nothing. The answer means nothing if the job, which may
 * be NULL, was cancelled. */
bool sv_snap_nearest(const sv_panel *panel, sv_snap_target target, double max_distance, sv_job *job,
                     sv_nearest *nearest);

#endif
