/* Telling a list by points, which outlast a change in how edges are numbered. */
#include "geometry/base/fail.h"
#include "geometry/base/vector.h"
#include "geometry/lists/edge_list_internal.h"
#include "geometry/mesh_internal.h"

#include <selvage/list_ends.h>

/* Of the mesh's size. It allows for a mesh that has been through a file of floats. */
static const double TOLERANCE = 1e-5;

void sv_edge_list_waypoints(const sv_mesh *mesh, const sv_edge_list *list, sv_vec3 waypoints[3]) {
    sv_panel panel = {mesh, sv_transform_identity()};
    waypoints[0] = sv_edge_list_point(&panel, list, 0);
    /* Unlike the middle, this also tells the direction of a whole loop. */
    waypoints[1] = sv_edge_list_point_at(&panel, list, 1.0 / 3);
    waypoints[2] = sv_edge_list_point(&panel, list, list->count);
}

static bool has_waypoints(const sv_mesh *mesh, const sv_edge_list *list, const sv_vec3 wanted[3]) {
    if (sv_edge_list_check(mesh, list, NULL) != SV_OK) {
        return false;
    }
    sv_vec3 found[3];
    sv_edge_list_waypoints(mesh, list, found);
    sv_box bounds = mesh->analysis.bounds;
    bool is_near = true;
    for (size_t i = 0; i < 3; i++) {
        is_near &=
            vec3_distance(found[i], wanted[i]) <= TOLERANCE * vec3_distance(bounds.min, bounds.max);
    }
    return is_near;
}

/* The middle point comes first, since it chooses the loop where two of them touch. */
static bool snap_waypoints(const sv_panel *panel, const sv_vec3 waypoints[3], sv_place places[3]) {
    sv_pick_scope scope = sv_pick_default_scope();
    for (size_t step = 1; step <= 3; step++) {
        sv_pick_query query = sv_pick_by_point(waypoints[step % 3]);
        sv_cursor cursor;
        if (sv_pick_in_scope(panel, 1, &query, scope, NULL, &cursor, NULL) != SV_OK ||
            !cursor.has_snap) {
            return false;
        }
        places[step % 3] = sv_place_on_edge(cursor.snap.edge, cursor.snap.t);
        scope.own_panel = 0;
        scope.own_loop = cursor.snap.loop;
    }
    return true;
}

sv_status sv_edge_list_restore(const sv_mesh *mesh, const sv_vec3 waypoints[3], sv_edge_list *list,
                               sv_error *error) {
    if (has_waypoints(mesh, list, waypoints)) {
        return SV_OK;
    }
    sv_panel panel = {mesh, sv_transform_identity()};
    sv_place places[3];
    sv_edge_list found[2];
    if (snap_waypoints(&panel, waypoints, places) &&
        sv_edge_list_between(&panel, places[0], places[2], &places[1], &found[0], NULL) == SV_OK) {
        found[1] = sv_edge_list_reverse(mesh, &found[0]);
        for (size_t i = 0; i < 2; i++) {
            if (has_waypoints(mesh, &found[i], waypoints)) {
                *list = found[i];
                return SV_OK;
            }
        }
    }
    return SV_FAIL(error, SV_NO_CORRESPONDENCE,
                   "the mesh has no border through these points; the list is of another mesh");
}
