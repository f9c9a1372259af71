/* Which way a body faces at one spot, and which way its limb or trunk runs there. */
#ifndef SELVAGE_DRAPE_BODY_SPOT_H
#define SELVAGE_DRAPE_BODY_SPOT_H

#include "geometry/drape/placing/motion.h"

typedef struct sv_body_spot {
    sv_axes axes;     /* on the surface, with y up the limb or trunk, and z outward */
    double body_size; /* the diagonal of its box */
} sv_body_spot;

static inline sv_corners world_corners(const sv_panel *panel, uint32_t triangle) {
    const sv_mesh_data *data = sv_mesh_get_data(panel->mesh);
    sv_corners corners = corners_of(data->vertices, data->triangles[triangle]);
    for (int i = 0; i < 3; i++) {
        corners.at[i] = sv_transform_point(&panel->transform, corners.at[i]);
    }
    return corners;
}

/* For the spot nearest to `point`. `up` is of length 1, or zero to choose between +y and +z. False
 * for a body without area. With a `girth` above zero, the spot is for a tube, as placing.h
 * describes. */
bool sv_body_spot_find(const sv_panel *body, sv_vec3 point, sv_vec3 up, double girth,
                       sv_body_spot *spot);

/* The centre of the body, with x sideways and y up. False if it has no area or no front. */
bool sv_body_middle_find(const sv_panel *body, sv_vec3 up, sv_body_spot *middle);

#endif
