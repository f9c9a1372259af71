/* Evening out the triangles of a constrained Delaunay triangulation by moving inner vertices. */
#ifndef SELVAGE_OUTLINE_SMOOTH_H
#define SELVAGE_OUTLINE_SMOOTH_H

#include "geometry/outline/triangulation.h"

/* Leaves alone the vertices whose edges are all about `spacing` long. The triangulation stays
 * constrained Delaunay, and its smallest angle does not fall. */
bool sv_smooth(sv_triangulation *mesh, double spacing);

#endif
