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
    uint32_t panel; /* the index of the snap's panel, else of the hit's, else SV_NONE */
    bool has_hit;   /* false also when the ray hits another panel than the snap's first */
    bool has_snap;
    sv_hit hit;
    sv_snap snap;
} sv_cursor;

/* A ray with `max_pixels` snaps, over all panels, to the visible boundary point within the limits
 * that is drawn nearest to the pointer. A point is not visible behind cloth, or before the camera's
 * near plane. A tie goes to the point in front, then to the panel that the ray hits.
 *
 * Any other query takes the panel that the ray hits first, else the one with the nearest boundary,
 * and snaps to that panel's boundary point nearest to the hit or to the query's point, within the
 * limits. A ray that misses snaps to the boundary point that it passes closest to when the query
 * has a limit, and to nothing when it has none.
 *
 * Of borders that coincide, it takes the one whose piece lies under the pointer. Other ties go to
 * the lowest panel, then the lowest edge. Allocates nothing. */
SV_API sv_cursor sv_pick(const sv_panel *panels, uint32_t panel_count, const sv_pick_query *query);

/* The same, with cancelling: a snap from the centre of a circle measures every edge. After
 * SV_CANCELLED, the cursor has neither a hit nor a snap. */
SV_API sv_status sv_pick_with_job(const sv_panel *panels, uint32_t panel_count,
                                  const sv_pick_query *query, sv_job *job, sv_cursor *cursor,
                                  sv_error *error);

/* Panels are given by their indices. */
typedef struct sv_pick_scope {
    /* The only panel to hit and snap to, or SV_NONE for all. The others still hide its boundary
     * from a ray with `max_pixels`. */
    uint32_t only_panel;
    /* The loop that wins where borders coincide, such as that of a list which is being gathered;
     * SV_NONE for none. */
    uint32_t own_panel;
    uint32_t own_loop;
} sv_pick_scope;

/* All panels, and no loop of its own. */
SV_API sv_pick_scope sv_pick_default_scope(void);

/* sv_pick_with_job within a scope. `job` may be NULL. SV_INVALID_ARGUMENT when `only_panel` is out
 * of range. */
SV_API sv_status sv_pick_in_scope(const sv_panel *panels, uint32_t panel_count,
                                  const sv_pick_query *query, sv_pick_scope scope, sv_job *job,
                                  sv_cursor *cursor, sv_error *error);

#endif
