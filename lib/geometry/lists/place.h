/* Finding places on loops. */
#ifndef SELVAGE_PLACE_H
#define SELVAGE_PLACE_H

#include <selvage/edge_list.h>

/* Places this near, in t along an edge, are the same. */
#define SV_SAME_PLACE 1e-9

/* How far rounding can have moved a place on a boundary edge, in the world. */
double sv_place_rounding(const sv_panel *panel, uint32_t edge);

/* SV_SAME_PLACE, or more on an edge so far from the origin that a world point cannot give t to
 * that precision. */
double sv_place_tolerance(const sv_panel *panel, uint32_t edge);

/* A place on one loop. A vertex has t = 0 on the edge that starts there, and the end of an open
 * run has the run's edge count for its offset. */
typedef struct sv_spot {
    uint32_t loop;
    uint32_t offset; /* of the edge, from the loop's first */
    double t;        /* below 1 */
} sv_spot;

/* Checks a place, and finds it on its edge's loop, or on the first loop through its vertex. */
sv_status sv_place_locate(const sv_mesh *mesh, sv_place place, sv_spot *spot, sv_error *error);

/* Finds a located place on any loop; false when that loop does not pass through it. */
bool sv_spot_on_loop(const sv_mesh *mesh, sv_spot known, uint32_t loop, sv_spot *spot);

#endif
