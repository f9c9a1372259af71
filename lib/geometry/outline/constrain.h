/* The constrained Delaunay triangulation of a region's own points. */
#ifndef SELVAGE_OUTLINE_CONSTRAIN_H
#define SELVAGE_OUTLINE_CONSTRAIN_H

#include "geometry/outline/delaunay.h"
#include "geometry/outline/triangulation.h"

/* Positive for a ring that runs anticlockwise. */
double sv_region_ring_area(const sv_region *region, uint32_t ring);

/* Fills an empty `mesh` with the inside of the region, with every coordinate multiplied by `scale`.
 * Afterwards the rings are its boundary, and every vertex has one fan of triangles or none.
 * Points within SV_TOUCHING_DISTANCE, after scaling, are moved to one place. */
sv_status sv_triangulate_rings(const sv_region *region, double scale, sv_triangulation *mesh,
                               sv_error *error);

#define SV_TOUCHING_DISTANCE 1e-6

#endif
