/* The figure that is dressed. Nothing here relies on its winding, or on its being closed. */
#ifndef SELVAGE_DRAPE_BODY_H
#define SELVAGE_DRAPE_BODY_H

#include "geometry/drape/base/box_tree.h"

#include <selvage/drape.h>

/* From the world to a drape's own space, which is in metres, and centred on the body or
 * else on the garment. */
typedef struct sv_frame {
    sv_vec3 origin;
    double metres; /* in one unit of the world */
    sv_vec3 up;    /* of length 1 */
} sv_frame;

static inline sv_vec3 frame_from_world(const sv_frame *frame, sv_vec3 point) {
    return vec3_scale(vec3_sub(point, frame->origin), frame->metres);
}

static inline sv_vec3 frame_to_world(const sv_frame *frame, sv_vec3 point) {
    return vec3_add(vec3_divide(point, frame->metres), frame->origin);
}

/* A zeroed body is absent. */
typedef struct sv_drape_body {
    sv_pool pool;
    sv_frame frame;
    sv_box box; /* round its triangles, in that frame */

    /* Empty in a body that is too large for any cloth. */
    sv_box_tree trunk;  /* all but the arms */
    sv_box_tree arms;   /* whatever hangs down from the trunk, and ends well above the floor */
    double bottom, top; /* heights along `up` */
    double fingertips, armpits;
} sv_body;

static inline bool body_is_present(const sv_body *body) {
    return body->trunk.triangle_count > 0;
}

/* The limits on the diagonal of the cloth as placed, in metres. */
#define SMALLEST_CLOTH 0.02
#define LARGEST_CLOTH 50.0

/* In metres. */
typedef struct sv_body_extent {
    double size;     /* the diagonal of the box round its triangles */
    double distance; /* from that box to the middle of the cloth */
} sv_body_extent;

/* `cloth_middle` is in world space. */
sv_body_extent sv_body_measure(const sv_body *body, sv_vec3 cloth_middle);

/* Whether a body seems to be in the unit of cloth with that diagonal, and placed with it. */
bool sv_body_suits_cloth(sv_body_extent extent, double cloth_size);

/* For a zeroed body, and an `up` of length 1. False when memory runs out or the job is cancelled.
 * Either way, free the body's pool. */
bool sv_body_prepare(sv_body *body, const sv_panel *figure, sv_unit unit, sv_vec3 up, sv_job *job);

/* The distance is `reach`, and the point is not set, when the body is no nearer than that. */
sv_nearest sv_body_find_nearest(const sv_body *body, sv_vec3 point, double reach, bool with_arms);

/* For a point inside the body: a near point of the surface, beyond which it would be outside. */
sv_nearest sv_body_find_exit(const sv_body *body, sv_vec3 point, bool with_arms);

bool sv_body_arm_is_nearest(const sv_body *body, sv_vec3 point);
bool sv_body_blocks(const sv_body *body, sv_vec3 from, sv_vec3 to, bool with_arms);
bool sv_body_holds(const sv_body *body, sv_vec3 point);

#endif
