/* Places that have been found on a loop. */
#ifndef SELVAGE_SPOT_H
#define SELVAGE_SPOT_H

#include <selvage/edge_list.h>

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

sv_spot sv_start_spot(const sv_mesh *mesh, const sv_edge_list *list);
sv_spot sv_end_spot(const sv_mesh *mesh, const sv_edge_list *list);

/* How many edges, and parts of edges, lie between two spots of a loop. It is 0 for two that are the
 * same but for rounding. An open run counts as closed by one edge more. */
double sv_edges_between(const sv_mesh *mesh, sv_spot from, sv_spot to, bool backwards);

/* Right round the loop when the spots are equal. On an open run, `to` must lie that way. */
sv_edge_list sv_run_between(const sv_mesh *mesh, sv_spot from, sv_spot to, bool backwards);

#endif
