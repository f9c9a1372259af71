/* Adding vertices to a constrained Delaunay triangulation until it is fit for cloth. */
#ifndef SELVAGE_OUTLINE_REFINE_H
#define SELVAGE_OUTLINE_REFINE_H

#include "geometry/outline/triangulation.h"

/* The fields mean what those of sv_region do, in the triangulation's coordinates. */
typedef struct sv_mesh_quality {
    double spacing;
    double min_angle;
    bool keeps_boundary;
} sv_mesh_quality;

bool sv_refine(sv_triangulation *mesh, sv_mesh_quality quality);

#endif
