/* The visible boundary point that is drawn nearest to the pointer. */
#ifndef SELVAGE_SCREEN_SNAP_H
#define SELVAGE_SCREEN_SNAP_H

#include "geometry/query/snap.h"
#include "geometry/query/visibility.h"

typedef struct sv_screen_snap {
    uint32_t panel; /* SV_NONE until a point is found */
    double pixels;  /* from the pointer; start with the limit */
    double depth;
    uint32_t edge;
    double t;
    sv_vec3 point;
} sv_screen_snap;

/* Replaces `best` if the view's panel of this index has a better point within `max_distance` of
 * `target`. A tie goes to the point in front, then to the panel that was searched first, then to
 * the lowest edge. Allocates nothing. The answer means nothing if the job was cancelled. */
void sv_screen_snap_search(sv_view *view, uint32_t panel, sv_snap_target target,
                           double max_distance, sv_screen_snap *best);

#endif
