/* The figure that is dressed. Nothing here relies on its winding, or on its being closed. */
#ifndef SELVAGE_DRAPE_BODY_H
#define SELVAGE_DRAPE_BODY_H

#include "geometry/drape/box_tree.h"

/* From the world to a drape's own space, which is in metres and centred on the garment. */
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
typedef struct sv_body {
    sv_box_tree trunk;  /* all but the arms */
    sv_box_tree arms;   /* whatever hangs down from the trunk, and ends well above the floor */
    double bottom, top; /* heights along `up` */
    double fingertips, armpits;
} sv_body;

static inline bool body_is_present(const sv_body *body) {
    return body->trunk.triangle_count > 0;
}

/* False when memory runs out. */
bool sv_body_prepare(sv_body *body, const sv_panel *figure, const sv_frame *frame, sv_pool *pool);

/* The distance is `reach`, and the point is not set, when the body is no nearer than that. */
sv_nearest sv_body_find_nearest(const sv_body *body, sv_vec3 point, double reach, bool with_arms);

bool sv_body_arm_is_nearest(const sv_body *body, sv_vec3 point);
bool sv_body_blocks(const sv_body *body, sv_vec3 from, sv_vec3 to, bool with_arms);
bool sv_body_holds(const sv_body *body, sv_vec3 point);

#endif
