/* Moving a list's ends, and keeping it off other lists. A new end is always a copy of a spot that
 * was given or of another list's end, so that lists which touch leave no gap. */
#include "geometry/base/fail.h"
#include "geometry/lists/edge_list_internal.h"
#include "geometry/lists/spot.h"
#include "geometry/mesh_internal.h"

#include <selvage/list_ends.h>

#include <math.h>

/* An end closes its list if the way on past the start is at most this share of the way back. */
static const double CLOSING_SHARE = 0.25;

/* How far one can go along a loop. */
typedef struct reach {
    sv_spot to;
    double edges;
} reach;

static double edges_in(const sv_edge_list *list) {
    return list->count - 1 + list->end_t - list->start_t;
}

static sv_status fail_covered(sv_error *error) {
    return SV_FAIL(error, SV_NOT_CONTIGUOUS,
                   "another list covers that place; aim at a free part of the border");
}

/* Shortens `most` to where the first other list begins. */
static reach free_reach(const sv_mesh *mesh, sv_spot from, bool backwards, reach most,
                        sv_edge_lists others) {
    for (uint32_t i = 0; i < others.count; i++) {
        const sv_edge_list *other = &others.lists[i];
        if (other->loop != from.loop) {
            continue;
        }
        sv_spot entry =
            other->reversed == backwards ? sv_start_spot(mesh, other) : sv_end_spot(mesh, other);
        if (sv_edges_between(mesh, entry, from, backwards) < edges_in(other) - SV_SAME_PLACE) {
            return (reach){from, 0};
        }
        double edges = sv_edges_between(mesh, from, entry, backwards);
        if (edges < most.edges - SV_SAME_PLACE) {
            most = (reach){entry, edges};
        }
    }
    return most;
}

/* False, with the list as it was, if nothing of it is left. */
static bool stop_at_others(const sv_mesh *mesh, sv_edge_lists others, sv_edge_list *list) {
    sv_spot start = sv_start_spot(mesh, list);
    reach whole = {sv_end_spot(mesh, list), edges_in(list)};
    reach found = free_reach(mesh, start, list->reversed, whole, others);
    if (found.edges > 0 && found.edges < whole.edges) {
        *list = sv_run_between(mesh, start, found.to, list->reversed);
    }
    return found.edges > 0;
}

static sv_status locate_on_loop(const sv_mesh *mesh, sv_place place, uint32_t loop, sv_spot *spot,
                                sv_error *error) {
    sv_spot found;
    sv_status status = sv_place_locate(mesh, place, &found, error);
    if (status == SV_OK && !sv_spot_on_loop(mesh, found, loop, spot)) {
        return SV_FAIL(error, SV_NOT_CONTIGUOUS, "the place is not on the list's loop");
    }
    return status;
}

sv_status sv_edge_list_keep_free_part(const sv_mesh *mesh, sv_place place, sv_edge_lists others,
                                      sv_edge_list *list, sv_error *error) {
    sv_spot spot;
    sv_status status = locate_on_loop(mesh, place, list->loop, &spot, error);
    if (status != SV_OK) {
        return status;
    }
    sv_spot start = sv_start_spot(mesh, list);
    reach behind = {start, sv_edges_between(mesh, start, spot, list->reversed)};
    reach ahead = {sv_end_spot(mesh, list), edges_in(list) - behind.edges};
    if (ahead.edges < -SV_SAME_PLACE) {
        return SV_FAIL(error, SV_INVALID_ARGUMENT, "the place is not on the list");
    }
    /* The start of a whole loop is no end of its free part. */
    if (sv_edge_list_is_closed(mesh, list)) {
        behind.edges = INFINITY;
        ahead.edges = INFINITY;
    }
    behind = free_reach(mesh, spot, !list->reversed, behind, others);
    ahead = free_reach(mesh, spot, list->reversed, ahead, others);
    if (behind.edges + ahead.edges <= SV_SAME_PLACE) {
        return fail_covered(error);
    }
    *list = sv_run_between(mesh, behind.to, ahead.to, list->reversed);
    return SV_OK;
}

sv_status sv_edge_list_avoid(const sv_mesh *mesh, sv_edge_lists others, sv_edge_list *list,
                             sv_error *error) {
    if (stop_at_others(mesh, others, list)) {
        return SV_OK;
    }
    sv_spot start = sv_start_spot(mesh, list);
    sv_spot end = sv_end_spot(mesh, list);
    reach way = {end, sv_edges_between(mesh, start, end, !list->reversed)};
    if (!mesh->analysis.loops[list->loop].closed || way.edges == 0 ||
        free_reach(mesh, start, !list->reversed, way, others).edges < way.edges) {
        return fail_covered(error);
    }
    *list = sv_run_between(mesh, start, end, !list->reversed);
    return SV_OK;
}

/* From a spot to the next vertex, with the loop if that way is free. */
static sv_status begin_list(const sv_mesh *mesh, sv_place place, sv_edge_lists others,
                            sv_edge_list *list, sv_error *error) {
    sv_spot spot;
    sv_status status = sv_place_locate(mesh, place, &spot, error);
    if (status != SV_OK) {
        return status;
    }
    const sv_loop *loop = &mesh->analysis.loops[spot.loop];
    uint32_t vertices = loop->edge_count + !loop->closed;
    uint32_t offsets[] = {spot.offset + 1, spot.offset + vertices - (spot.t == 0)};
    bool has_room[] = {spot.offset < loop->edge_count, loop->closed || spot.offset + spot.t > 0};
    for (size_t way = 0; way < 2; way++) {
        if (!has_room[way]) {
            continue;
        }
        sv_spot vertex = {spot.loop, offsets[way] % vertices, 0};
        sv_edge_list begun = sv_run_between(mesh, spot, vertex, way == 1);
        if (stop_at_others(mesh, others, &begun)) {
            *list = begun;
            return SV_OK;
        }
    }
    return fail_covered(error);
}

static sv_edge_list with_end_at(const sv_panel *panel, const sv_edge_list *list, sv_spot end) {
    const sv_mesh *mesh = panel->mesh;
    sv_spot start = sv_start_spot(mesh, list);
    bool is_at_start = sv_edges_between(mesh, start, end, false) == 0;
    if (!mesh->analysis.loops[list->loop].closed) {
        bool backwards = end.offset + end.t < start.offset + start.t;
        return is_at_start ? *list : sv_run_between(mesh, start, end, backwards);
    }
    sv_edge_list onward = sv_run_between(mesh, start, end, list->reversed);
    double wanted = is_at_start ? 0 : sv_edge_list_length(panel, &onward);
    double length = sv_edge_list_length(panel, list);
    double lap = sv_boundary_loop_length(panel, list->loop);
    if (lap - length + wanted < CLOSING_SHARE * (length - wanted)) {
        return sv_run_between(mesh, start, start, list->reversed);
    }
    if (wanted - length > length + lap - wanted) {
        return sv_run_between(mesh, start, end, !list->reversed);
    }
    return is_at_start ? *list : onward;
}

sv_status sv_edge_list_move_end(const sv_panel *panel, sv_place place, sv_edge_lists others,
                                sv_edge_list *list, sv_error *error) {
    if (list->count == 0) {
        return begin_list(panel->mesh, place, others, list, error);
    }
    sv_spot end;
    sv_status status = locate_on_loop(panel->mesh, place, list->loop, &end, error);
    if (status != SV_OK) {
        return status;
    }
    sv_edge_list moved = with_end_at(panel, list, end);
    if (!stop_at_others(panel->mesh, others, &moved)) {
        return fail_covered(error);
    }
    *list = moved;
    return SV_OK;
}
