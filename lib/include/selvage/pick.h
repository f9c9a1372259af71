/* Picking: where a point or a ray meets a set of panels, and the boundary point nearest to it. */
#ifndef SELVAGE_PICK_H
#define SELVAGE_PICK_H

#include <selvage/raycast.h>

typedef struct sv_pick_query {
    bool by_ray; /* whether `ray` or `point` is meant */
    sv_ray ray;
    sv_vec3 point;
    double max_distance; /* inclusive; INFINITY for no limit */
    double max_pixels;   /* likewise; a limit needs a ray made from `pointer` */
    sv_pointer pointer;  /* read only when `max_pixels` is finite */
} sv_pick_query;

/* Queries without limits. */
SV_API sv_pick_query sv_pick_by_point(sv_vec3 point);
SV_API sv_pick_query sv_pick_by_ray(sv_ray ray);

typedef struct sv_snap {
    sv_vec3 point;
    double distance; /* from the query's point, from the hit, or from a ray that missed */
    uint32_t loop;
    uint32_t edge;
    double t; /* from the edge's v1 to its v2 */
} sv_snap;

typedef struct sv_cursor {
    uint32_t panel; /* index of the panel; SV_NONE with neither a hit nor a snap */
    bool has_hit;
    bool has_snap;
    sv_hit hit;
    sv_snap snap;
} sv_cursor;

/* Takes the panel that the ray hits first, else the one with the nearest boundary, and snaps to
 * that panel's boundary point nearest to the hit or to the query's point, within the limits.
 * A ray that misses snaps to the boundary point that it passes closest to when the query has a
 * limit, and to nothing when it has none. Ties go to the lowest panel, then the lowest edge.
 * Allocates nothing. */
SV_API sv_cursor sv_pick(const sv_panel *panels, uint32_t panel_count, const sv_pick_query *query);

/* The same, with cancelling: a snap from the centre of a circle measures every edge. After
 * SV_CANCELLED, the cursor has neither a hit nor a snap. */
SV_API sv_status sv_pick_with_job(const sv_panel *panels, uint32_t panel_count,
                                  const sv_pick_query *query, sv_job *job, sv_cursor *cursor,
                                  sv_error *error);

#endif
