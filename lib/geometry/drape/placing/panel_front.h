/* Which way a placed panel faces. */
#ifndef SELVAGE_DRAPE_PANEL_FRONT_H
#define SELVAGE_DRAPE_PANEL_FRONT_H

#include "geometry/drape/placing/body_spot.h"

/* A panel has a front if its shadow has this share of its area. */
static const double LEAST_FLATNESS = 0.05;

/* Zero for a panel that has no front. */
static inline sv_vec3 front_of(const sv_panel *panel) {
    sv_vec3 sum = {0};
    double area = 0;
    for (uint32_t t = 0; t < sv_mesh_get_data(panel->mesh)->triangle_count; t++) {
        sv_corners corners = world_corners(panel, t);
        sum = moved(sum, area_vector(&corners), panel->transform.mirrored ? -1 : 1);
        area += length_of(area_vector(&corners));
    }
    return length_of(sum) > LEAST_FLATNESS * area ? direction_of(sum) : (sv_vec3){0};
}

#endif
