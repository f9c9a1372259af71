/* The shape from which every mannequin is scaled, in centimetres. */
#ifndef SELVAGE_FIGURE_H
#define SELVAGE_FIGURE_H

#include <selvage/mesh.h>

/* Roughly the distance to the surface, and negative inside. It is symmetric about x = 0. */
double sv_figure_distance(sv_vec3 point);

/* A box with room to spare round the half at x >= 0. */
sv_box sv_figure_half_bounds(void);

#endif
